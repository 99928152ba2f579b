"""Tables of numbers in text, as serial monitors, instruments and spreadsheets save them.

`dialect` finds the separator and decimal mark, `cells` splits a line, `row_format` learns from the
start of the text what a row looks like, and `table` reads every row of that form. For
samples, `skipped` and `lookalikes` account for each line that has another form.
"""
