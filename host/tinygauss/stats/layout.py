"""How one run is counted: its cells, scores and segment length, chosen from its first block.

Accumulators that share a layout can be merged. Expected counts are exact for any layout, so a poor
choice can hide a fault but cannot fail good samples.
"""

import copy
import math
from collections.abc import Iterable

import numpy as np
from scipy import special

from tinygauss.errors import InputError
from tinygauss.stats.arrays import Floats, Integers, Values
from tinygauss.stats.claim import LARGEST, Claim
from tinygauss.stats.distributions import Distribution, Normal, masses
from tinygauss.stats.grids import FLOAT64, FloatGrid, Grid, Printing, StepGrid
from tinygauss.stats.rounding import find_grid, grid_with_step, is_evident, possible_sources

MOST_CELLS = 20_480  # for a normal: ±10σ in cells of σ/512 to σ/1024
LONGEST_SEGMENT = 1024
PAIR_CLASSES = 16


class Layout:
    def __init__(self, first_block: Values, claim: Claim) -> None:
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
        self.distribution: Distribution = claim.distribution or self._guess_normal(bulk)
        self.printings = self._possible_printings(levels)
        self.printing = self.printings[0]
        # The samples are summed as (sample - origin) / unit. Both come from the samples, so the
        # sums stay accurate even if the stated mean and σ are far off.
        self.origin = float(bulk[0]) if len(bulk) else 0.0
        self.unit = float(levels[-1] - levels[0]) if len(levels) > 1 else 1.0
        self._lay_cells()
        self.mass = masses(self.distribution, self.boundaries)
        self._lay_serial_tests(self.mass)

    def printed_as(self, printing: Printing | None) -> "Layout":
        """The same cells, with the boundaries that they have under another of `printings`."""
        other = copy.copy(self)
        other.printing = printing
        other.boundaries = other._true_boundaries()
        return other

    def quantum(self, values: Floats) -> Floats:
        """The spacing of the values that a sample can take."""
        quantum = self.grid.quantum(values)
        return (
            np.maximum(quantum, self.printing.source.quantum(values)) if self.printing else quantum
        )

    def position(self, value: float, digits: int = 6) -> str:
        """Format a value with `digits` digits after the leading ones that all samples share."""
        common = math.log10(max(abs(self.centre) / self.scale, 1))
        return f"{value:.{min(digits + math.floor(common), 17)}g}"

    def cells_of(self, codes: Values, *, clip: bool = True) -> Integers:
        """The cell of each code. The width is a power of two, so this arithmetic is exact."""
        if not 2.0**-100 < self.width < 2.0**100:
            codes = codes.astype(np.float64)
        cells = codes * (1 / self.width)
        np.floor(cells, out=cells)
        cells -= self.first_cell
        if clip:
            np.clip(cells, 0, self.cell_count - 1, out=cells)
        return cells.astype(np.int64)

    def cells_of_values(self, values: Values) -> Integers:
        codes = self.grid.codes(values)
        return self.cells_of(np.rint(codes) if isinstance(self.grid, StepGrid) else codes)

    def head_cells(self) -> Integers:
        return self.cells_of_values(self.head)

    def _possible_printings(self, levels: Floats) -> list[Printing | None]:
        """The float formats that the samples may have had before they were printed.

        None stands for no earlier rounding.
        """
        is_stated_count = self.claim.step is not None and self.claim.step >= 1
        sources = [] if self.is_constant or is_stated_count else possible_sources(levels, self.grid)
        evident = [source for source in sources if is_evident(levels, self.grid, source)][:1]
        printings = [
            Printing(source, even) for source in evident or sources for even in (True, False)
        ]
        return [*printings] if evident else [None, *printings]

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
        lower, self.centre, upper = map(float, self.distribution.ppf(np.array([0.25, 0.5, 0.75])))
        self.scale = (
            self.distribution.sigma
            if isinstance(self.distribution, Normal)
            else (upper - lower) / 1.349
        )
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
        # A short run gains nothing from many cells, and is quicker with fewer.
        wanted = min(MOST_CELLS, 2048 + 64 * math.isqrt(len(self.head)))
        quantum = float(self.grid.quantum(np.array([self.centre]))[0]) / unit
        if isinstance(self.grid, FloatGrid) and self.grid.base == 10:
            quantum /= 10  # the spacing may be ten times finer nearby
        width = max((high - low) / wanted, quantum, abs(low) * 2.0**-50)
        if not width < math.inf:
            raise InputError("the samples' step is out of all proportion to σ: check the units")
        self.width = 2.0 ** math.ceil(math.log2(width))
        self.first_cell = math.floor(low / self.width) - 4
        self.cell_count = math.ceil(high / self.width) + 4 - self.first_cell
        # Round it to the type in which `cells_of` subtracts it.
        if not isinstance(self.grid, StepGrid):
            self.first_cell = int(self.grid.code_type(self.first_cell))

        edges = (float(self.first_cell) + np.arange(self.cell_count + 1)) * self.width
        boundaries = self.grid.boundaries(edges)
        self.midpoints = boundaries[:-1] + np.diff(boundaries) / 2
        self.finite_boundaries = boundaries
        self.boundaries = self._true_boundaries()

    def _true_boundaries(self) -> Floats:
        """Which real numbers, before any rounding, end in each cell."""
        boundaries = self.finite_boundaries.copy()
        if self.printing:
            boundaries = self.printing.boundaries(self.grid, boundaries)
        boundaries[[0, -1]] = -np.inf, np.inf
        if self.claim.limits:  # what lies beyond a limit lands on it
            boundaries[boundaries <= self.claim.limits[0]] = -np.inf
            boundaries[boundaries >= self.claim.limits[1]] = np.inf
        return boundaries

    def _span(self) -> tuple[float, float]:
        """The stretch to cover with cells. The first and last cell take all that lies beyond."""
        if isinstance(self.distribution, Normal):
            return self.centre - 10 * self.scale, self.centre + 10 * self.scale
        least, low, high, most = self.distribution.ppf(np.array([1e-15, 0.01, 0.99, 1 - 1e-15]))
        return (
            float(np.fmax(least, min(low, self.centre - 64 * self.scale))),
            float(np.fmin(most, max(high, self.centre + 64 * self.scale))),
        )

    def _lay_serial_tests(self, mass: Floats) -> None:
        count = max(len(self.head), 1)
        below = np.cumsum(mass)
        # The tests of independence use each cell's *normal score*, the N(0,1) quantile of its
        # middle. So they work alike for every distribution, and one wild sample cannot look like a
        # correlation.
        scores = special.ndtri(np.clip(below - mass / 2, 1e-7, 1 - 1e-7))
        self.scores = (scores - mass @ scores).astype(np.float32)
        self.segment = min(max(1 << (count // 64).bit_length(), 8), LONGEST_SEGMENT)

        rarest = min(
            max(math.sqrt(20 / count), 0.01), 0.4
        )  # so that every pair of classes expects 20
        reach = -special.ndtri(1.05 * rarest)
        targets = special.ndtr(np.linspace(-reach, reach, PAIR_CLASSES - 1))
        starts = group_starts(mass, [0.5] if rarest > 0.3 else targets, rarest)
        self.classes = (np.searchsorted(starts, np.arange(len(mass)), "right") - 1).astype(np.uint8)


def group_starts(mass: Floats, targets: Iterable[float], least: float) -> Integers:
    """Group neighbouring cells, and return the first cell of each group.

    The cuts lie near the cumulative probabilities `targets`. Each group has a probability of at
    least `least`.
    """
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
