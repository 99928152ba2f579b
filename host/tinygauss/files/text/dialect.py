"""Finds the separator between columns, and the decimal mark."""

import re
from itertools import pairwise
from typing import Literal

from tinygauss.errors import InputError
from tinygauss.files.samples import TextLine, excerpt
from tinygauss.files.text.cells import LETTER, TIMESTAMP, Dialect

Decimal = Literal["point", "comma"]

_COMMA_NUMBER = re.compile(r"(?<![\d.,])([-+]?\d+),(\d+)(?![\d.]|,\S)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}((,\d{3})+\.|(\.\d{3})+,|([ ']\d{3})+[.,])\d")
_QUOTED = re.compile(r'"[^"]*"')


def find_dialect(
    name: str, lines: list[TextLine], decimal: Decimal | None, *, several_columns: bool
) -> Dialect:
    """Judge from `lines`. `several_columns` says that the user expects more than one."""
    if decimal not in (None, "point", "comma"):
        raise InputError(f"Unknown decimal mark {decimal!r}. Give --decimal point or comma.")
    data = _likely_data(lines)
    if 2 * sum('":' in line.text for line in data) > len(data):
        return Dialect(None, ".")  # a JSON object on each line
    unquoted = [_QUOTED.sub("0", line.text).strip() for line in data]
    # A table may be followed by a longer block of single numbers, whose commas mark decimals.
    least = {";": 0.1, "\t": 0.1, ",": 0.5} if several_columns else dict.fromkeys(";\t,", 0.5)
    shares = {mark: sum(mark in text for text in unquoted) / max(len(data), 1) for mark in least}
    separator = next((mark for mark in least if shares[mark] > least[mark]), None)
    widths = {len(text.split()) for text in unquoted}
    if separator == "\t" and len(widths) == 1 < len({line.text.count("\t") for line in data}):
        separator = None  # tabs that only line the columns up
    if decimal:
        comma = decimal == "comma"
        if comma and separator == "," and not any('"' in line.text for line in data):
            if run_on := [line for line in data if re.search(r"\d,\d+,[-+]?\d", line.text)]:
                raise _commas_for_both(name, run_on[0])
            separator = None
    elif separator == ",":
        if _commas_are_decimal(name, lines, data, several_columns):
            return Dialect(None, ",")
        quoted = [TextLine(line.number, " ".join(_QUOTED.findall(line.text))) for line in data]
        comma = _uses_decimal_commas(name, quoted)
    else:
        comma = _uses_decimal_commas(name, data)
    return Dialect(separator, "," if comma else ".")


def refuse_thousands(name: str, line: TextLine, dialect: Dialect) -> None:
    """Explain an unreadable row, if thousands separators are the cause."""
    if any(_THOUSANDS.search(field) for field in dialect.fields(line.text)):
        raise InputError(
            f"{name}, line {line.number}: {excerpt(line.text)!r} has a thousands separator. "
            "Save the file without them."
        )


def refuse_commas_for_both(name: str, rows: list[TextLine]) -> None:
    """In "400,05,20,3", the 05 shows that commas mark the decimals as well as part the numbers."""
    if all(re.fullmatch(r"[-+]?\d+(?:,[-+]?\d+){2,},?", line.text.strip()) for line in rows):
        for line in rows:
            if re.search(r",0\d", line.text):
                raise _commas_for_both(name, line)


def _commas_for_both(name: str, line: TextLine) -> InputError:
    return InputError(
        f"{name}, line {line.number}: in {excerpt(line.text)!r}, commas seem to part the columns "
        "and to mark decimals too. Save the file with semicolons between the columns; or, if all "
        "its numbers are whole, give --decimal point."
    )


def _likely_data(lines: list[TextLine]) -> list[TextLine]:
    """The lines with digits besides a timestamp. If enough of them have no words, only those."""
    unstamped = [TextLine(line.number, re.sub(TIMESTAMP, "@", line.text)) for line in lines]
    digits = [line for line in unstamped if re.search(r"\d", line.text)]
    wordless = [line for line in digits if not re.search(rf"(?![eE][-+\d]){LETTER}", line.text)]
    return wordless if len(wordless) >= max(2, len(digits) / 10) else digits


def _uses_decimal_commas(name: str, data: list[TextLine]) -> bool:
    """For commas that do not separate columns: do they mark decimals, and not thousands?"""
    commas = [(line, match) for line in data for match in _COMMA_NUMBER.finditer(line.text)]
    if len(commas) <= sum(len(re.findall(r"\d\.\d", line.text)) for line in data):
        return False
    if all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", match[0]) for _, match in commas):
        line, match = commas[0]
        raise InputError(
            f"{name}, line {line.number}: the comma in {match[0]!r} may mark decimals or "
            "thousands. Give --decimal comma, or save the file without thousands separators."
        )
    return True


def _commas_are_decimal(
    name: str, lines: list[TextLine], data: list[TextLine], several: bool
) -> bool:
    """Is "12,5" one number or two?"""
    rest = [_COMMA_NUMBER.sub("0", line.text) for line in data]
    pairs = [_COMMA_NUMBER.findall(line.text) for line in data]
    # In "400,5, 20,3" a comma and a space part the numbers.
    is_spaced = 10 * sum(", " in text for text in rest) >= 9 * len(data)
    rest = [text.replace(", ", " ") for text in rest] if is_spaced else rest
    against = sum(bool(re.search(r',|\d\.\d|"', text)) for text in rest)
    if against > len(data) / 10 or 10 * sum(map(bool, pairs)) < len(data):
        return False
    if is_spaced:
        if any(len(found) != 1 for found in pairs):
            return True
    elif 2 * sum(len(re.findall(r"(?<![\w+-])[-+]?\d+", text)) > 1 for text in rest) > len(data):
        if all(re.fullmatch(r"[-+\d\seE]*", text) for text in rest) or any(
            len(found) > 1 for found in pairs
        ):
            return True  # "0,5 12" or "x 0,5 y 1,25"
    elif several:
        return False
    left, right = zip(*(found[0] for found in pairs if found), strict=True)
    if len(left) > 4 and not is_spaced and all(int(a) < int(b) for a, b in pairwise(left)):
        return False  # a counter, then a reading
    if "-0" in left or any(re.match(r"0\d", digits) for digits in right):
        return True  # nobody writes a whole number as -0 or 05
    first = next(line for line, found in zip(data, pairs, strict=True) if found)
    above = [line.text for line in lines if line.number < first.number]
    if above and re.fullmatch(r"[^,]+,[^ ,][^,]*", above[-1].strip()):
        return False  # under two column names
    raise InputError(
        f"{name}, line {first.number}: {excerpt(first.text)!r} may be one number or two. "
        "Give --decimal comma for one, or --decimal point and --column for two."
    )
