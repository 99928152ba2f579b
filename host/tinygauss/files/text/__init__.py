"""Tables of numbers in text, as serial monitors, instruments and spreadsheets save them.

`dialect` finds the separator and the decimal mark, and `cells` splits a line. `row_format` learns
from the start of the text what a row looks like, and `rows` reads every line of that form. For
samples, `other_lines` and `lookalikes` decide what each remaining line is.
"""
