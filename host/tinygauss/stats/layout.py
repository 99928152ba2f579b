"""The cells, scores and lengths that one run counts with, chosen from its first block.

Accumulators that share a layout can be merged. The layout decides only how finely the battery
sees: expected counts are exact for any layout, so a poor guess costs power, never a false alarm.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy import special

from tinygauss.errors import InputError
from tinygauss.stats.arrays import Floats, Integers, Samples
from tinygauss.stats.grids import FLOAT64, Grid, StepGrid
from tinygauss.stats.laws import LARGEST, Claim, Distribution, Normal, masses
from tinygauss.stats.rounding import find_grid, grid_with_step

MOST_CELLS = 20_480  # for a normal: ±10σ in cells of σ/512 to σ/1024
LONGEST_SEGMENT = 1024
PAIR_CLASSES = 16
ANCHOR_SHARE = 1 / 256  # of samples, the largest ones, that start a fingerprinted run
RUN_BITS = 100  # how unlikely it is that two runs agree by chance
LONGEST_RUN = 1024


class Layout:
    def __init__(self, first_block: Samples, claim: Claim) -> None:
        self.claim = claim
        head = first_block.astype(np.float64)
        self.head = head[np.isfinite(head)]
        bulk = _bulk(self.head)
        levels = np.unique(bulk)
        self.is_constant = len(levels) < 2
        self.grid: Grid = (
            find_grid(levels) if claim.step is None else grid_with_step(levels, claim.step)
        )
        self.grid_range = (levels[0], levels[-1]) if len(levels) else (0.0, 0.0)
        self.law: Distribution = claim.distribution or self._guess_normal(bulk)
        self._lay_cells()
        self._lay_serial_tests(masses(self.law, self.boundaries))

    def cells_of(self, codes: Samples, *, clip: bool = True) -> Integers:
        """Each code's cell. The width is a power of two, so no sample is rounded over an edge."""
        if not 2.0**-100 < self.width < 2.0**100:
            codes = codes.astype(np.float64)
        cells = codes * (1 / self.width)
        np.floor(cells, out=cells)
        cells -= self.first_cell
        if clip:
            np.clip(cells, 0, self.cell_count - 1, out=cells)
        return cells.astype(np.int64)

    def head_cells(self) -> Integers:
        codes = self.grid.codes(self.head)
        return self.cells_of(np.rint(codes) if isinstance(self.grid, StepGrid) else codes)

    def _guess_normal(self, bulk: Floats) -> Normal:
        mean, sigma = self.claim.mean, self.claim.sigma
        if mean is None:
            mean = float(np.sum(bulk / max(len(bulk), 1)))
        if sigma is None and self.is_constant:
            sigma = max(abs(mean), 1.0)
        elif sigma is None:
            unit = float(np.abs(bulk - mean).max())
            sigma = max(unit * math.sqrt(np.mean(((bulk - mean) / unit) ** 2)), 1 / LARGEST)
            if isinstance(self.grid, StepGrid):
                sigma = max(sigma, 0.3 * self.grid.step)
        return Normal(float(mean), float(sigma))

    def _lay_cells(self) -> None:
        lower, self.centre, upper = map(float, self.law.ppf(np.array([0.25, 0.5, 0.75])))
        self.scale = self.law.sigma if isinstance(self.law, Normal) else (upper - lower) / 1.349
        if not 0 < self.scale < math.inf:
            raise InputError("the distribution has no spread: check its parameters")
        if self.grid == FLOAT64 and self.scale < abs(self.centre) * 2.0**-40:
            raise InputError(
                f"float64 cannot resolve σ {self.scale:g} around {self.centre:g}: "
                "generate the samples without the mean"
            )
        unit = self.grid.step if isinstance(self.grid, StepGrid) else 1.0
        origin = self.grid.origin if isinstance(self.grid, StepGrid) else 0.0
        low, high = ((end - origin) / unit for end in self._span())
        # A few samples cannot use many cells, and are done sooner without them.
        wanted = min(MOST_CELLS, 2048 + 64 * math.isqrt(len(self.head)))
        quantum = float(self.grid.quantum(np.array([self.centre]))[0]) / unit
        width = max((high - low) / wanted, quantum, abs(low) * 2.0**-50)
        if not width < math.inf:
            raise InputError("the samples' step is out of all proportion to σ: check the units")
        self.width = 2.0 ** math.ceil(math.log2(width))
        self.first_cell = math.floor(low / self.width) - 4
        self.cell_count = math.ceil(high / self.width) + 4 - self.first_cell
        if not isinstance(self.grid, StepGrid):  # it is subtracted in the samples' precision
            self.first_cell = int(self.grid.codes(np.array([float(self.first_cell)]))[0])

        edges = (float(self.first_cell) + np.arange(self.cell_count + 1)) * self.width
        boundaries = self.grid.boundaries(edges)
        self.midpoints = boundaries[:-1] + np.diff(boundaries) / 2
        self.finite_boundaries = boundaries.copy()
        boundaries[[0, -1]] = -np.inf, np.inf
        if self.claim.limits:  # what lies beyond a limit lands on it
            boundaries[boundaries <= self.claim.limits[0]] = -np.inf
            boundaries[boundaries >= self.claim.limits[1]] = np.inf
        self.boundaries = boundaries

    def _span(self) -> tuple[float, float]:
        """The stretch to cover with cells. The first and last cell take all that lies beyond."""
        if isinstance(self.law, Normal):
            return self.centre - 10 * self.scale, self.centre + 10 * self.scale
        least, low, high, most = self.law.ppf(np.array([1e-15, 0.01, 0.99, 1 - 1e-15]))
        return (
            float(np.fmax(least, min(low, self.centre - 64 * self.scale))),
            float(np.fmin(most, max(high, self.centre + 64 * self.scale))),
        )

    def _lay_serial_tests(self, mass: Floats) -> None:
        count = max(len(self.head), 1)
        below = np.cumsum(mass)
        # Normal scores give the serial tests one null distribution for every law, and keep a wild
        # sample from passing for a correlation.
        scores = special.ndtri(np.clip(below - mass / 2, 1e-7, 1 - 1e-7))
        self.scores = (scores - mass @ scores).astype(np.float32)
        self.segment = min(max(1 << (count // 64).bit_length(), 8), LONGEST_SEGMENT)

        rarest = min(max(math.sqrt(20 / count), 0.01), 0.4)  # 20 pairs in the emptiest corner
        reach = -special.ndtri(1.05 * rarest)
        targets = special.ndtr(np.linspace(-reach, reach, PAIR_CLASSES - 1))
        starts = group_starts(mass, [0.5] if rarest > 0.3 else targets, rarest)
        self.classes = (np.searchsorted(starts, np.arange(len(mass)), "right") - 1).astype(np.uint8)

        self.anchor_cell = int(np.searchsorted(below, 1 - ANCHOR_SHARE))
        bits_a_sample = max(-math.log2(mass.max()), RUN_BITS / LONGEST_RUN)
        self.run_length = math.ceil(RUN_BITS / bits_a_sample)
        # Coarse rounding makes runs long and large samples common; several in a row are rare.
        anchor_bits = max(-math.log2(mass[self.anchor_cell :].sum()), 0.25)
        self.anchor_length = math.ceil(math.log2(4 * self.run_length) / anchor_bits)


def group_starts(mass: Floats, targets: Iterable[float], least: float) -> Integers:
    """Cut cells into groups near the cumulative masses `targets`, each of at least `least`."""
    below = np.cumsum(mass)
    starts, taken = [0], 0.0
    cuts = np.searchsorted(below - mass / 2, np.fromiter(targets, float))
    cuts = cuts[(cuts > 0) & (below[-1] - below[cuts - 1] >= least)]
    for cut, reached in zip(cuts.tolist(), below[cuts - 1].tolist(), strict=True):
        if reached - taken >= least:
            starts.append(cut)
            taken = reached
    return np.array(starts)


def _bulk(values: Floats) -> Floats:
    """The values without wild ones, which would spoil the guess at the scale and the step."""
    values = values[np.abs(values) <= LARGEST]
    if not len(values):
        return values
    low, high = np.quantile(values[:: len(values) // 4096 + 1], [0.02, 0.98])
    margin = 3 * (high - low)
    return values[(values >= low - margin) & (values <= high + margin)] if margin else values
