"""Reads the two columns of a measured profile. A row that cannot be read is always an error."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.files.false_points import false_points
from tinygauss.files.output import StrPath
from tinygauss.files.samples import SkippedLines, TextLine, excerpt
from tinygauss.files.source import display_name, open_input
from tinygauss.files.text.cells import COMMENT, Form
from tinygauss.files.text.columns import Column
from tinygauss.files.text.dialect import Decimal, refuse_thousands
from tinygauss.files.text.row_format import LONGEST_ROW, RowFormat
from tinygauss.files.text.rows import ENCODING, RowReader, decoded, whole_lines

MOST_PROFILE_ROWS = 5_000_000
_LOST_NUMBER = re.compile(r"(?i)|n/?a|null|#.*|-+|.*\d[.,]\d+")
_POSITION = re.compile(r"(?i)^[xyzr](?![a-z])|pos|radi(?!a[nt])|dist|angle|wavel|offset")
_INTENSITY = re.compile(r"(?i)intens|radian[ct]|power|count|weight|densit|signal|amplit")


@dataclass(frozen=True)
class ProfileRows:
    """Finite positions and intensities in the file's order, and the line that each is on."""

    positions: NDArray[np.float64]
    intensities: NDArray[np.float64]
    lines: NDArray[np.int64]
    passed_over: SkippedLines
    notes: tuple[str, ...]


def read_profile(
    path: StrPath,
    *,
    columns: Sequence[Column] | None = None,
    decimal: Decimal | None = None,
    encoding: str = ENCODING,
    range: tuple[float, float] | None = None,
) -> ProfileRows:
    """Read the positions and intensities in a text file, skipping its header and footer.

    Parameters
    ----------
    path : str or Path
    columns : pair of str or int, optional
        The position's column and the intensity's, by name or by position from 1.
    decimal, encoding
        As for `read_samples`.
    range : (float, float), optional
        A row whose position is outside it may have an intensity that is not finite.

    Returns
    -------
    ProfileRows
        The rows in the file's order, at most MOST_PROFILE_ROWS of them.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("beam.csv").write_text("x;I\\n0,5;2\\n1,5;7\\n")
    >>> read_profile("beam.csv").positions
    array([0.5, 1.5])
    """
    name = display_name(path)
    if columns is not None and (isinstance(columns, str) or len(columns) != 2):
        raise InputError("A profile has two columns. Give --columns POSITION,INTENSITY.")
    table = RowReader(name, 2, columns, decimal)
    with open_input(path) as (stream, kind):
        if kind != "other":
            raise InputError(f"{name} is not text. Save the profile as CSV, in two columns.")
        texts = whole_lines(name, decoded(name, stream, encoding, may_be_raw=False))
        pairs, numbers, passed_over, last = _rows(name, table, texts)
    notes = table.row_format.notes()
    if columns is None and _named_in_reverse(table.row_format):
        pairs = pairs[:, ::-1]
        notes += ("Read the second column as the position, going by the columns' names.",)
    low, high = range or (-np.inf, np.inf)
    is_outside = (pairs[:, 0] < low) | (pairs[:, 0] > high)
    if not (usable := np.isfinite(pairs).all(axis=1) | is_outside).all():
        row = usable.argmin()
        value = next(value for value in pairs[row] if not np.isfinite(value))
        raise InputError(
            f"{name}, line {numbers[row]}: {'NaN' if np.isnan(value) else value} is not a finite "
            "number. Correct or remove the row, or leave it outside --range LOW HIGH."
        )
    for line in false_points(pairs[:, 0], numbers, table.row_format, last):
        if not is_outside[numbers == line.number].all():
            raise InputError(
                f"{name}, line {line.number}: {excerpt(line.text)!r} does not fit the other rows, "
                "and may be a header or a count. If so, remove it or start it with '# '. If it is "
                "a point, write its numbers with decimals."
            )
    finite = np.isfinite(pairs).all(axis=1)
    pairs, numbers = pairs[finite], numbers[finite]
    return ProfileRows(pairs[:, 0].copy(), pairs[:, 1].copy(), numbers, passed_over, notes)


def _rows(
    name: str, table: RowReader, texts: Iterable[str]
) -> tuple[NDArray[np.float64], NDArray[np.int64], SkippedLines, TextLine]:
    """The rows, their line numbers, the other lines, and the text of the last row."""
    values, lines, rows = [], [], 0
    passed_over = SkippedLines()
    end: TextLine | None = None  # the first line after a row that is neither row nor comment
    for block in table.read(texts):
        values.append(block.values)
        lines.append(block.lines)
        rows += len(block.lines)
        passed_over = passed_over.plus(block.others)
        if rows + passed_over.count > MOST_PROFILE_ROWS:
            raise InputError(f"{name} has over {MOST_PROFILE_ROWS:,} rows. Thin it out.")
        start = lines[0][0]
        # After the table's end anything may follow, even numbers, but no more rows.
        for line in block.others:
            if end is None and line.number >= start - 1 and _is_broken_row(line, table.row_format):
                raise _unreadable(name, line, table.row_format)
            if end is None and line.number > start and not re.match(COMMENT, line.text):
                end = line
        if block.last_row:
            last = block.last_row
        if end and last.number > end.number:
            raise InputError(
                f"{name}, line {end.number}: {excerpt(end.text)!r} stands between rows. If a "
                "second table starts there, keep only one of the two. Otherwise correct or remove "
                "the line."
            )
    return np.concatenate(values), np.concatenate(lines), passed_over, last


def _is_broken_row(line: TextLine, row_format: RowFormat) -> bool:
    """Is this a damaged row that still has one of its numbers, and not a header or footer?"""
    if len(line.text) > LONGEST_ROW or re.match(COMMENT, line.text):
        return False
    cells, index = row_format.dialect.fields(line.text), min(row_format.chosen)
    if (
        len(cells) == len(row_format.example.forms)
        and _LOST_NUMBER.fullmatch(cells[index])
        and re.fullmatch(row_format.dialect.number, cells[max(row_format.chosen)])
    ):
        return True
    if len(cells) < 2 and line.number < row_format.example.lines[0].number:
        return False  # a header that gives the number of rows
    if row_format.dialect.separator is None and len(cells) > len(row_format.example.forms):
        # A row with extra cells opens with two numbers. A sentence may open with one.
        return all(re.fullmatch(row_format.dialect.number, cell) for cell in cells[:2])
    opens = index < len(cells) and re.fullmatch(row_format.dialect.number, cells[index])
    return bool(opens) and row_format.example.forms[index] == Form()


def _unreadable(name: str, line: TextLine, row_format: RowFormat) -> InputError:
    refuse_thousands(name, TextLine(line.number, line.text[:LONGEST_ROW]), row_format.dialect)
    return InputError(
        f"{name}, line {line.number}: {excerpt(line.text)!r} is not a row like "
        f"{excerpt(row_format.example.lines[0].text)!r}. Correct or remove it."
    )


def _named_in_reverse(row_format: RowFormat) -> bool:
    first, second = (" ".join(row_format.example.names[index]) for index in row_format.chosen)
    return bool(
        _INTENSITY.search(first) and _POSITION.search(second) and not _INTENSITY.search(second)
    )
