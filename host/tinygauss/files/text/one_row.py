"""Samples that were saved as one long row, as from a row vector or a printed list."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from tinygauss.files.samples import Samples

_NUMBER = re.compile(r"(?<![\w.+-])(?:[-+−]?\.?\d|(?i:-?nan|-?inf)\b)")
_FEWEST_NUMBERS = 20
_MOST_LINES = 50  # the row, and the title and notes around it


def as_column(samples: Samples, pieces: Iterator[str]) -> Iterator[str]:
    """Put each cell on a line of its own if the text has a single row. Pieces may end anywhere."""
    first = next(pieces, "")
    lines = first.split("\n", _MOST_LINES)
    wide = [index for index, line in enumerate(lines) if _is_wide(line)]
    if len(lines) > _MOST_LINES or len(wide) != 1:
        yield from chain([first], pieces)
        return
    samples.notes += (
        f"Read the cells of line {wide[0] + 1} as samples, and counted each as a line.",
    )
    row = lines[wide[0]]
    separator = _separator(row)
    number = _NUMBER.search(row)
    assert number
    opening = row[: number.start()].strip(' \t"[({')
    if separator != " " and separator.strip(" ") in opening:
        opening, start = "", 0  # cells come before the first number: a name, or missing values
    else:
        start = number.start() - row[: number.start()].endswith('"')
    yield "".join(f"{line}\n" for line in [*lines[: wide[0]], *filter(None, [opening])])
    rest = "\n".join([row[start:], *lines[wide[0] + 1 :]])
    yield from _cells(chain([rest], pieces), separator)


def _is_wide(line: str) -> bool:
    return len(list(islice(_NUMBER.finditer(line), _FEWEST_NUMBERS))) == _FEWEST_NUMBERS


def _separator(row: str) -> str:
    """The first mark that stands between most of the numbers. A comma may still mark decimals."""
    numbers = len(_NUMBER.findall(row))
    return next((mark for mark in (";", "\t", ", ", " ") if 3 * row.count(mark) > numbers), ",")


def _cells(pieces: Iterator[str], separator: str) -> Iterator[str]:
    empty = "" if separator == " " else '""'
    unfinished = ""
    for piece in chain(pieces, ["\n"]):
        row, end, below = (unfinished + piece).partition("\n")
        cells = (row.rstrip(" \t,;])}") if end else row).split(separator)
        unfinished = "" if end or len(cells) == 1 else cells.pop()
        yield "".join(f"{cell.strip() or empty}\n" for cell in cells if cells != [""])
        if end:
            yield from chain([below], pieces)
            return
