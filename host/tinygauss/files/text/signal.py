"""One column of a text as samples: stray lines are passed over, but never so as to bias it."""

import re
from collections.abc import Iterable
from itertools import chain

from tinygauss.errors import InputError
from tinygauss.files.samples import Chunks, Line, Samples, excerpt
from tinygauss.files.text.cells import COMMENT, LETTER, TIMESTAMP
from tinygauss.files.text.columns import Column
from tinygauss.files.text.dialect import Decimal, refuse_thousands
from tinygauss.files.text.layout import LONGEST_ROW, Layout
from tinygauss.files.text.table import Table

# A noisy line garbles a few rows at random. More than this is a way of writing some values, and
# leaving those out would change the distribution.
_GARBLED_SHARE = 0.02
_GARBLED_ALLOWANCE = 3
_FEWEST_TO_TELL_A_CUT = 10


def text_samples(
    samples: Samples, texts: Iterable[str], column: Column | None, decimal: Decimal | None
) -> Chunks:
    table = Table(samples.name, 1, None if column is None else [column], decimal)
    blocks = table.read(texts)
    first = next(blocks)
    layout = table.layout
    samples.notes += layout.notes()
    start = first.lines[0]
    garbled = _Garbled(samples.name, layout)
    for block in chain([first], blocks):
        values, others = block.values[:, 0], block.others
        garbled.check([line for line in others if line.number > start], len(values))
        if block.unfinished and _is_cut(block.unfinished, layout):
            values, others = values[:-1], [*others, block.unfinished]
        top = layout.example.lines[0]
        if block is first and top.number == 1 and _is_cut(top, layout):
            values, others = values[1:], [top, *others]
        samples.passed_over = samples.passed_over.plus(others)
        if len(values):
            yield values


class _Garbled:
    """Keeps watch on the lines that were meant as rows, but cannot be read."""

    def __init__(self, name: str, layout: Layout) -> None:
        self._name = name
        self._example = excerpt(layout.example.lines[-1].text)
        self._nearly_a_row = re.compile(layout.row(loose=True))
        self._dialect = layout.dialect
        self._first: Line | None = None
        self._count = self._rows = 0

    def check(self, others: list[Line], rows: int) -> None:
        self._rows += rows
        for line in filter(self._meant_as_row, others):
            if self._nearly_a_row.fullmatch(line.text):
                refuse_thousands(self._name, line, self._dialect)
            self._first = self._first or line
            self._count += 1
        if self._first and self._count > _GARBLED_ALLOWANCE + _GARBLED_SHARE * self._rows:
            raise InputError(
                f"{self._name}, line {self._first.number}: cannot read "
                f"{excerpt(self._first.text)!r} and {self._count - 1:,} more lines; leaving them "
                f"out would bias the test. Write every row like {self._example!r}."
            )

    def _meant_as_row(self, line: Line) -> bool:
        if len(line.text) > LONGEST_ROW or re.match(COMMENT, line.text):
            return False
        if self._nearly_a_row.fullmatch(line.text):
            return True
        text = re.sub(TIMESTAMP, "", line.text)
        return bool(re.search(r"\d", text)) and not re.search(rf"(?![eE][-+\d]){LETTER}", text)


def _is_cut(line: Line, layout: Layout) -> bool:
    """Is this first or last number less complete than all the others, as "53" among "-0.53"?"""
    index, rows = layout.chosen[0], layout.example
    cells = layout.dialect.cells(line.text)
    if index >= len(cells) or not re.search(r"\d", text := cells[index].text):
        return False
    others = [
        row[index].text
        for other, row in zip(rows.lines, rows.cells, strict=True)
        if other.number != line.number and re.search(r"\d", row[index].text)
    ]
    if len(others) < _FEWEST_TO_TELL_A_CUT:
        return False
    if line.number == 1:  # a monitor opened in the middle of a number
        mark = layout.dialect.decimal
        whole = line.text.strip().isdecimal() and float(text) > max(map(_size, others))
        return whole and all(mark in other for other in others)
    # Only where every number is written to the same length does a shorter one prove a cut.
    lengths = {_length(other) for other in others}
    return line.text.endswith(text) and len(lengths) == 1 and _length(text) < min(lengths)


def _size(number: str) -> float:
    return abs(float(number.replace(",", ".").partition("#")[0]))


def _length(number: str) -> tuple[bool, int]:
    """Whether there is a decimal mark, and how many characters follow it, or else the sign."""
    parts = re.split("[.,]", number.lstrip("+-"))
    return len(parts) > 1, len(parts[-1])
