"""The two columns of a measured profile. Unlike samples, no row of it may be left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.files.output import StrPath
from tinygauss.files.samples import Line, PassedOver, excerpt
from tinygauss.files.source import display_name, open_input
from tinygauss.files.text.cells import COMMENT, Form
from tinygauss.files.text.columns import Column
from tinygauss.files.text.dialect import Decimal, refuse_thousands
from tinygauss.files.text.layout import LONGEST_ROW, Layout
from tinygauss.files.text.table import ENCODING, Table, text_blocks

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
    passed_over: PassedOver
    notes: tuple[str, ...]


def read_profile(
    path: StrPath,
    *,
    columns: Sequence[Column] | None = None,
    decimal: Decimal | None = None,
    encoding: str = ENCODING,
) -> ProfileRows:
    """Read a text of up to MOST_PROFILE_ROWS rows, passing over its header and footer.

    `columns` gives the position's and the intensity's, by name or by number from 1.
    """
    name = display_name(path)
    if columns is not None and (isinstance(columns, str) or len(columns) != 2):
        raise InputError("A profile has two columns. Give --columns POSITION,INTENSITY.")
    table = Table(name, 2, columns, decimal)
    values, lines, rows = [], [], 0
    passed_over = PassedOver()
    stray: Line | None = None  # the first line after a row that is neither row nor comment
    with open_input(path) as (stream, kind):
        if kind != "other":
            raise InputError(f"{name} is not text. Save the profile as CSV, in two columns.")
        for block in table.read(text_blocks(name, stream, encoding)):
            values.append(block.values)
            lines.append(block.lines)
            rows += len(block.lines)
            passed_over = passed_over.plus(block.others)
            if rows + passed_over.count > MOST_PROFILE_ROWS:
                raise InputError(f"{name} has over {MOST_PROFILE_ROWS:,} rows. Thin it out.")
            start = lines[0][0]
            for line in block.others:
                if line.number >= start - 1 and _is_broken_row(line, table.layout):
                    raise _unreadable(name, stray or line, table.layout)
                if line.number > start and not re.match(COMMENT, line.text):
                    stray = stray or line
            if stray and len(block.lines) and block.lines[-1] > stray.number:
                raise _unreadable(name, stray, table.layout)
    pairs, numbers = np.concatenate(values), np.concatenate(lines)
    if not (finite := np.isfinite(pairs).all(axis=1)).all():
        row = finite.argmin()
        value = next(value for value in pairs[row] if not np.isfinite(value))
        raise InputError(
            f"{name}, line {numbers[row]}: {'NaN' if np.isnan(value) else value} is not a finite "
            "number. Correct or remove the row."
        )
    notes = table.layout.notes()
    if columns is None and _named_in_reverse(table.layout):
        pairs = pairs[:, ::-1]
        notes += ("Read the second column as the position, going by the columns' names.",)
    return ProfileRows(pairs[:, 0].copy(), pairs[:, 1].copy(), numbers, passed_over, notes)


def _is_broken_row(line: Line, layout: Layout) -> bool:
    """Tells a damaged first or last row, which still has one of its numbers, from a footer."""
    if len(line.text) > LONGEST_ROW or re.match(COMMENT, line.text):
        return False
    cells, index = layout.dialect.fields(line.text), min(layout.chosen)
    if (
        len(cells) == len(layout.example.forms)
        and _LOST_NUMBER.fullmatch(cells[index])
        and re.fullmatch(layout.dialect.number, cells[max(layout.chosen)])
    ):
        return True
    if len(cells) < 2 and line.number < layout.example.lines[0].number:
        return False  # a header that gives the number of rows
    if layout.dialect.separator is None and len(cells) > len(layout.example.forms):
        # Unless it is a sentence that opens with a number.
        return all(re.fullmatch(layout.dialect.number, cell) for cell in cells[:2])
    opens = index < len(cells) and re.fullmatch(layout.dialect.number, cells[index])
    return bool(opens) and layout.example.forms[index] == Form()


def _unreadable(name: str, line: Line, layout: Layout) -> InputError:
    refuse_thousands(name, Line(line.number, line.text[:LONGEST_ROW]), layout.dialect)
    return InputError(
        f"{name}, line {line.number}: {excerpt(line.text)!r} is not a row like "
        f"{excerpt(layout.example.lines[0].text)!r}. Correct or remove it."
    )


def _named_in_reverse(layout: Layout) -> bool:
    first, second = (" ".join(layout.example.names[index]) for index in layout.chosen)
    return bool(
        _INTENSITY.search(first) and _POSITION.search(second) and not _INTENSITY.search(second)
    )
