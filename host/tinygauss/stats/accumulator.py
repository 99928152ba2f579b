"""The one pass over the samples: everything that the checks need, in constant memory."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import fft

from tinygauss.stats.arrays import Floats, Integers, Values
from tinygauss.stats.grids import STEP_TOLERANCE, StepGrid
from tinygauss.stats.layout import PAIR_CLASSES, Layout
from tinygauss.stats.repetition import Copies, Streaks

STRETCHES = 1024
# Samples further out than this count as if they lay here, so that their squares stay finite.
_WILDEST = 1e150


@dataclass
class Sightings:
    """How often something wrong was seen, and where first."""

    count: int = 0
    first: int = 0

    def add(self, seen: Values, position: int) -> None:
        if seen.any():
            self.merge(Sightings(int(seen.sum()), position + int(seen.argmax())))

    def merge(self, later: "Sightings") -> None:
        self.first = self.first if self.count else later.first
        self.count += later.count


class Stretches:
    """The count, sum and sum of squares of each stretch of the run, in order.

    The number of stretches is fixed. When the run outgrows them, neighbours are joined.
    """

    def __init__(self, length: int) -> None:
        self.length = length
        self.totals = np.zeros((3, STRETCHES))

    def add(self, positions: Integers, totals: Floats) -> None:
        while positions[-1] >= self.length * STRETCHES:
            halved = self.totals[:, ::2] + self.totals[:, 1::2]
            self.totals = np.hstack([halved, np.zeros_like(halved)])
            self.length *= 2
        for mine, new in zip(self.totals, totals, strict=True):
            mine += np.bincount(positions // self.length, new, STRETCHES)

    def merge(self, later: "Stretches") -> None:
        used = np.flatnonzero(later.totals[0])
        if len(used):
            self.add(used * later.length, later.totals[:, used])


class Accumulator:
    """Totals over the samples from position `start` on. `merge` appends those that follow."""

    def __init__(self, layout: Layout, start: int = 0) -> None:
        self.layout = layout
        self.start = start
        self.count = 0
        self.non_finite = Sightings()
        self.off_grid = Sightings()
        self.lowest, self.highest = (math.inf, 0), (-math.inf, 0)  # value and position
        self.cell_counts = np.zeros(layout.cell_count, np.int64)
        # Count, sum and sum of squares of the samples in the two end cells, in standard units.
        self.beyond_cells = np.zeros(3)
        self.pair_counts = np.zeros(PAIR_CLASSES**2, np.int64)
        self.power = np.zeros(layout.segment // 2 + 1)
        self.stretches = Stretches(layout.segment)
        self.sums = np.zeros(2)  # of (sample - layout.origin) / layout.unit, and of its square
        self.streaks = Streaks(layout)
        self.copies = Copies(layout)

    def add(self, block: Values) -> None:
        position = self.start + self.count
        self.count += len(block)
        self.streaks.add(block, position)
        block = self._add_extremes(block, position)
        if len(block):
            self._add_sums(block)
            cells = self._add_cells(block, position)
            self._add_pairs(cells)
            self._add_segments(cells, position)
            self.copies.add(cells.astype(np.uint16), position)

    def merge(self, later: "Accumulator") -> None:
        self.count += later.count
        self.non_finite.merge(later.non_finite)
        self.off_grid.merge(later.off_grid)
        self.lowest = min(self.lowest, later.lowest, key=lambda extreme: extreme[0])
        self.highest = max(self.highest, later.highest, key=lambda extreme: extreme[0])
        self.cell_counts += later.cell_counts
        self.beyond_cells += later.beyond_cells
        self.pair_counts += later.pair_counts
        self.power += later.power
        self.stretches.merge(later.stretches)
        self.sums += later.sums
        self.streaks.merge(later.streaks)
        self.copies.merge(later.copies)

    def mean_and_sigma(self) -> tuple[float, float]:
        """The plain mean and σ of all the finite samples, with no binning and no fit."""
        mean, square = self.sums / max(self.count - self.non_finite.count, 1)
        origin, unit = self.layout.origin, self.layout.unit
        return origin + unit * float(mean), unit * math.sqrt(max(square - mean * mean, 0))

    def _add_sums(self, block: Values) -> None:
        shifted = block.astype(np.float64)
        shifted -= self.layout.origin
        shifted *= 1 / self.layout.unit
        squares = shifted @ shifted
        if not squares < _WILDEST**2:
            shifted = np.nan_to_num(shifted).clip(-_WILDEST, _WILDEST)
            squares = shifted @ shifted
        self.sums += shifted.sum(), squares

    def _add_extremes(self, block: Values, position: int) -> Values:
        """Note the extremes, and return the finite samples."""
        finite = block
        low, high = float(block.min()), float(block.max())
        if not (math.isfinite(low) and math.isfinite(high)):
            is_finite = np.isfinite(block)
            self.non_finite.add(~is_finite, position)
            finite = block[is_finite]
            low, high = float(finite.min(initial=np.inf)), float(finite.max(initial=-np.inf))
        if low < self.lowest[0]:
            self.lowest = low, position + int((block == low).argmax())
        if high > self.highest[0]:
            self.highest = high, position + int((block == high).argmax())
        return finite

    def _add_cells(self, block: Values, position: int) -> Integers:
        layout = self.layout
        codes = layout.grid.codes(block)
        if isinstance(layout.grid, StepGrid):
            unrounded, codes = codes, np.rint(codes)
            unrounded -= codes
            if max(unrounded.max(), -unrounded.min()) > STEP_TOLERANCE:
                # The step is known only approximately, and its error adds up with distance. So only
                # samples within the range that it was found from are held to it.
                known = (block >= layout.grid_range[0]) & (block <= layout.grid_range[1])
                self.off_grid.add(known & (np.abs(unrounded) > STEP_TOLERANCE), position)
        low, high = layout.midpoints[[1, -2]]
        has_strays = self.lowest[0] < low or self.highest[0] > high
        cells = layout.cells_of(codes, clip=has_strays)
        if has_strays:
            strays = block[(cells == 0) | (cells == layout.cell_count - 1)].astype(np.float64)
            strays = np.clip((strays - layout.centre) / layout.scale, -1e100, 1e100)
            self.beyond_cells += len(strays), strays.sum(), strays @ strays
        self.cell_counts += np.bincount(cells, minlength=layout.cell_count)
        return cells

    def _add_pairs(self, cells: Integers) -> None:
        classes = self.layout.classes.take(cells, mode="wrap")
        pairs = classes[:-1] * np.uint8(PAIR_CLASSES)
        pairs += classes[1:]
        self.pair_counts += np.bincount(pairs, minlength=PAIR_CLASSES**2)

    def _add_segments(self, cells: Integers, position: int) -> None:
        length = self.layout.segment
        count = len(cells) // length
        if not count:
            return
        scores = self.layout.scores.take(cells[: count * length], mode="wrap").reshape(-1, length)
        # Sums are in float32 within a block and float64 across blocks, so their relative error
        # stays near 1e-7 however long the run is.
        parts = fft.rfft(scores).view(np.float32)
        squares = np.einsum("ij,ij->j", parts, parts).astype(np.float64)
        self.power += squares[::2] + squares[1::2]
        totals = np.array([np.full(count, length), parts[:, 0], np.vecdot(scores, scores)], float)
        self.stretches.add(position + length * np.arange(count), totals)
