"""Finds lines above or below a profile that look like points, but are column numbers or counts."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tinygauss.files.samples import TextLine
from tinygauss.files.text.row_format import RowFormat

_MOST_HEADER_LINES = 3
_FEWEST_TO_TELL_A_JUMP = 8  # a short profile typed by hand may have any spacing
_JUMP = 3  # times the largest step between the other rows


def false_points(
    positions: NDArray[np.float64],
    numbers: NDArray[np.int64],
    row_format: RowFormat,
    last: TextLine,
) -> Iterator[TextLine]:
    """The first and last rows that are written in whole numbers and do not fit the others."""
    count = len(positions)
    if count < 3:
        return
    top = [
        line for line in row_format.example.lines[:_MOST_HEADER_LINES] if line.number in numbers[:3]
    ]
    steps = np.diff(positions)
    is_long = count > _FEWEST_TO_TELL_A_JUMP
    for index, line in enumerate(top if is_long else top[:1]):
        cells = _numbers_in(line, row_format)
        is_whole = all(map(_is_whole, cells))
        is_numbering = cells in ([str(n + base) for n in range(len(cells))] for base in (0, 1))
        is_count = any(str(count - rows) in cells for rows in (index, index + 1))
        if not (is_whole or is_count):
            break
        # Compare with the steps below any further header lines, whose large steps would hide this
        # one.
        body = steps[_MOST_HEADER_LINES:-1] if is_long else steps[1:]
        is_suspect = is_count or (is_numbering and not any(row_format.example.names))
        may_jump = is_suspect or is_long
        if (may_jump and _jumps(steps[index], body)) or (
            is_suspect and is_whole and _others_have_decimals(row_format, index)
        ):
            yield from top[: index + 1]
            break
    if str(count - 1) in _numbers_in(last, row_format) and _jumps(steps[-1], steps[:-1]):
        yield last


def _numbers_in(line: TextLine, row_format: RowFormat) -> list[str]:
    return [cell.text for cell in row_format.dialect.cells(line.text) if cell.form]


def _is_whole(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+", text))


def _jumps(step: float, others: NDArray[np.float64]) -> bool:
    """Does a step go in the other direction than the others, or much further than they do?"""
    return bool(
        len(others) and (step * others.sum() < 0 or abs(step) > _JUMP * np.abs(others).max())
    )


def _others_have_decimals(row_format: RowFormat, index: int) -> bool:
    """Do the rows below write even a whole number with decimals, as in 600.0?"""
    rows = row_format.example.cells[index + 1 :]
    for column in row_format.chosen:
        texts = [cells[column].text for cells in rows]
        if not any(map(_is_whole, texts)) and any(re.search(r"[.,]\d*0$", text) for text in texts):
            return True
    return False
