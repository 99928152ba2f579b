"""One column of a text as samples: stray lines are passed over, but never so as to bias it."""

import re
from collections.abc import Iterable
from itertools import chain, takewhile

import numpy as np

from tinygauss.errors import InputError
from tinygauss.files.samples import Chunks, Line, Samples, excerpt
from tinygauss.files.text.cells import COMMENT, LETTER, TIMESTAMP
from tinygauss.files.text.columns import Column
from tinygauss.files.text.dialect import Decimal, refuse_thousands
from tinygauss.files.text.layout import LONGEST_ROW, Layout
from tinygauss.files.text.table import Block, Table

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
        if block is first and (strays := _leading_strays(block, layout)):
            values = values[len(strays) :]
            others = sorted([*strays, *others], key=lambda line: line.number)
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


def _leading_strays(block: Block, layout: Layout) -> list[Line]:
    """Whole numbers ahead of decimals, and outside their range, that are no samples.

    They are a banner's "115200", or the "53" of a "-0.53" in which a monitor was opened.
    """
    lines = layout.example.lines
    strays = list(takewhile(lambda line: line.text.strip().isdecimal(), lines))
    rest = [line.text for line in lines[len(strays) :] if re.search(r"\d", line.text)]
    if not strays or len(rest) < _FEWEST_TO_TELL_A_CUT:
        return []
    if [line.number for line in strays] != block.lines[: len(strays)].tolist():
        return []
    gap = range(strays[-1].number, lines[len(strays)].number)
    apart = strays[-1].number == 1 or any(line.number in gap for line in block.others)
    leading, others = np.split(block.values[:, 0], [len(strays)])
    outside = all((others < value).all() or (others > value).all() for value in leading)
    decimals = all(layout.dialect.decimal in text for text in rest)
    return strays if apart and outside and decimals else []


def _is_cut(line: Line, layout: Layout) -> bool:
    """Is this last number shorter than the others, which are all written to the same length?"""
    index, rows = layout.chosen[0], layout.example
    cells = layout.dialect.cells(line.text)
    if index >= len(cells) or not re.fullmatch(r"[-+\d.,eE]+", text := cells[index].text):
        return False
    lengths = [
        _length(row[index].text)
        for other, row in zip(rows.lines, rows.cells, strict=True)
        if other.number != line.number and re.search(r"\d", row[index].text)
    ]
    fixed = len(lengths) >= _FEWEST_TO_TELL_A_CUT and len(set(lengths)) == 1
    return fixed and line.text.endswith(text) and _length(text) < lengths[0]


def _length(number: str) -> tuple[bool, int]:
    """Whether there is a decimal mark, and how many characters follow it, or else the sign."""
    parts = re.split("[.,]", number.lstrip("+-"))
    return len(parts) > 1, len(parts[-1])
