"""What parts the columns, and what marks the decimals."""

import re
from itertools import pairwise
from typing import Literal

from tinygauss.errors import InputError
from tinygauss.files.samples import Line, excerpt
from tinygauss.files.text.cells import LETTER, TIMESTAMP, Dialect

Decimal = Literal["point", "comma"]

_COMMA_NUMBER = re.compile(r"(?<![\d.,])([-+]?\d+),(\d+)(?![\d.,])")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}((,\d{3})+\.|(\.\d{3})+,|([ ']\d{3})+[.,])\d")
_QUOTED = re.compile(r'"[^"]*"')


def find_dialect(
    name: str, lines: list[Line], decimal: Decimal | None, *, several_columns: bool
) -> Dialect:
    """Judge from `lines`. `several_columns` says that the user expects more than one."""
    if decimal not in (None, "point", "comma"):
        raise InputError(f"Unknown decimal mark {decimal!r}. Give --decimal point or comma.")
    data = _likely_data(lines)
    if 2 * sum('":' in line.text for line in data) > len(data):
        return Dialect(None, ".")  # a JSON object on each line
    unquoted = [_QUOTED.sub("0", line.text).strip() for line in data]
    separator = next(
        (mark for mark in ";\t," if 2 * sum(mark in text for text in unquoted) > len(data)), None
    )
    widths = {len(text.split()) for text in unquoted}
    if separator == "\t" and len(widths) == 1 < len({line.text.count("\t") for line in data}):
        separator = None  # tabs that only line the columns up
    if decimal:
        comma = decimal == "comma"
        if comma and separator == "," and not any('"' in line.text for line in data):
            separator = None
    elif separator == ",":
        if _commas_are_decimal(name, lines, data, several_columns):
            return Dialect(None, ",")
        quoted = [Line(line.number, " ".join(_QUOTED.findall(line.text))) for line in data]
        comma = _uses_decimal_commas(name, quoted)
    else:
        comma = _uses_decimal_commas(name, data)
    return Dialect(separator, "," if comma else ".")


def refuse_thousands(name: str, line: Line, dialect: Dialect) -> None:
    """Explain an unreadable row, if thousands separators are the cause."""
    if any(_THOUSANDS.search(field) for field in dialect.fields(line.text)):
        raise InputError(
            f"{name}, line {line.number}: {excerpt(line.text)!r} has a thousands separator. "
            "Save the file without them."
        )


def _likely_data(lines: list[Line]) -> list[Line]:
    """The lines with digits, less their timestamps; of those, the wordless if there are some."""
    unstamped = [Line(line.number, re.sub(TIMESTAMP, "0", line.text)) for line in lines]
    digits = [line for line in unstamped if re.search(r"\d", line.text)]
    wordless = [line for line in digits if not re.search(rf"(?![eE][-+\d]){LETTER}", line.text)]
    return wordless if len(wordless) >= max(2, len(digits) / 10) else digits


def _uses_decimal_commas(name: str, data: list[Line]) -> bool:
    """For commas that part no columns: do they mark decimals, rather than thousands?"""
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


def _commas_are_decimal(name: str, lines: list[Line], data: list[Line], several: bool) -> bool:
    """Is "12,5" one number or two?"""
    rest = [_COMMA_NUMBER.sub("0", line.text) for line in data]
    against = sum(bool(re.search(r',|\d\.\d|"', text)) for text in rest)
    if against > len(data) / 10:
        return False
    pairs = [_COMMA_NUMBER.findall(line.text) for line in data]
    if 2 * sum(len(re.findall(r"(?<![\w+-])[-+]?\d+", text)) > 1 for text in rest) > len(data):
        if all(re.fullmatch(r"[-+\d\seE]*", text) for text in rest) or any(
            len(found) > 1 for found in pairs
        ):
            return True  # "0,5 12" or "x 0,5 y 1,25"
    elif several:
        return False
    left, right = zip(*(found[0] for found in pairs if found), strict=True)
    if len(left) > 4 and all(int(a) < int(b) for a, b in pairwise(left)):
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
