"""The one pass over the samples: everything that the checks need, in constant memory."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import fft

from tinygauss.stats.arrays import Floats, Integers, Samples
from tinygauss.stats.blocks import BLOCK
from tinygauss.stats.grids import STEP_TOLERANCE, StepGrid
from tinygauss.stats.layout import LONGEST_RUN, PAIR_CLASSES, Layout

STRETCHES = 1024
KEPT_FINGERPRINTS = 1 << 14
HASH_WEIGHTS = np.random.PCG64(0).random_raw(LONGEST_RUN).view(np.int64) | 1


@dataclass
class Sightings:
    """How often something wrong was seen, and where first."""

    count: int = 0
    first: int = 0

    def add(self, seen: Samples, position: int) -> None:
        if seen.any():
            self.merge(Sightings(int(seen.sum()), position + int(seen.argmax())))

    def merge(self, later: "Sightings") -> None:
        self.first = self.first if self.count else later.first
        self.count += later.count


class Stretches:
    """Count, sum and sum of squares along the run. Stretches double in length as it grows."""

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


class Fingerprints:
    """Hashes of runs of samples. Only the smallest are kept, so a run that comes again is kept
    again, however far apart the two are and whichever worker sees them."""

    def __init__(self) -> None:
        self.seen = 0
        self.hashes = np.empty(0, np.int64)
        self.positions = np.empty(0, np.int64)
        self._ceiling = np.iinfo(np.int64).max

    def add(self, hashes: Integers, positions: Integers, seen: int) -> None:
        self.seen += seen
        small = hashes <= self._ceiling
        self.hashes = np.concatenate([self.hashes, hashes[small]])
        self.positions = np.concatenate([self.positions, positions[small]])
        if len(self.hashes) > 2 * KEPT_FINGERPRINTS:
            self.sort()

    def sort(self) -> None:
        order = np.argsort(self.hashes, kind="stable")[:KEPT_FINGERPRINTS]
        self.hashes, self.positions = self.hashes[order], self.positions[order]
        if len(order) == KEPT_FINGERPRINTS:
            self._ceiling = int(self.hashes[-1])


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
        self.beyond_cells = np.zeros(3)  # count, sum and sum of squares, standardised
        self.pair_counts = np.zeros(PAIR_CLASSES**2, np.int64)
        self.power = np.zeros(layout.segment // 2 + 1)
        self.stretches = Stretches(layout.segment)
        self.fingerprints = Fingerprints()

    def add(self, block: Samples) -> None:
        position = self.start + self.count
        self.count += len(block)
        block = self._add_extremes(block, position)
        if len(block):
            cells = self._add_cells(block, position)
            self._add_pairs(cells)
            self._add_segments(cells, position)
            self._add_runs(cells, position)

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
        runs = later.fingerprints
        self.fingerprints.add(runs.hashes, runs.positions, runs.seen)

    def _add_extremes(self, block: Samples, position: int) -> Samples:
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

    def _add_cells(self, block: Samples, position: int) -> Integers:
        layout = self.layout
        codes = layout.grid.codes(block)
        if isinstance(layout.grid, StepGrid):
            unrounded, codes = codes, np.rint(codes)
            unrounded -= codes
            if max(unrounded.max(), -unrounded.min()) > STEP_TOLERANCE:
                # Beyond the values that the step was found from, it is not known as well.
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
        # float32 within a block, float64 across blocks: errors stay near 1e-7 at any length.
        parts = fft.rfft(scores).view(np.float32)
        squares = np.einsum("ij,ij->j", parts, parts).astype(np.float64)
        self.power += squares[::2] + squares[1::2]
        totals = np.array([np.full(count, length), parts[:, 0], np.vecdot(scores, scores)], float)
        self.stretches.add(position + length * np.arange(count), totals)

    def _add_runs(self, cells: Integers, position: int) -> None:
        layout, length = self.layout, self.layout.run_length
        ends = np.flatnonzero(cells[: -length - layout.anchor_length] >= layout.anchor_cell)
        for _ in range(1, layout.anchor_length):
            ends = ends[cells[ends + 1] >= layout.anchor_cell] + 1
        ends = ends[: BLOCK // 2 // length]  # bounds the work on faulty samples
        hashes = cells[ends[:, None] + np.arange(1, length + 1)] @ HASH_WEIGHTS[:length]
        self.fingerprints.add(hashes, position + ends, len(ends))
