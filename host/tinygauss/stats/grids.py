"""The sets of values that samples can be rounded to.

Every sample is rounded somehow, if only to float32, and enough samples will show it. A grid says
which real numbers end up on each side of a bin edge, so that the expected counts are exact.
Samples are binned by their *code*: the number of steps on a StepGrid, the value on a FloatGrid.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tinygauss.stats.arrays import Floats, Values

# Printing moves a value slightly off its grid. One that is off by more than this share of a step is
# not on the grid at all.
STEP_TOLERANCE = 0.25


@dataclass(frozen=True)
class StepGrid:
    """origin + k * step, for whole k: counts, fixed point, a fixed number of decimals."""

    step: float
    origin: float = 0.0

    def codes(self, values: Values) -> Floats:
        codes: Floats = np.subtract(values, self.origin, dtype=np.float64)
        codes /= self.step
        return codes

    def values(self, codes: Floats) -> Floats:
        return self.origin + codes * self.step

    def quantum(self, values: Floats) -> Floats:
        return np.full_like(values, self.step)

    def boundaries(self, edges: Floats) -> Floats:
        """For each edge, the least real number that rounds to a code at or above it."""
        return self.values(np.ceil(edges) - 0.5)


@dataclass(frozen=True)
class FloatGrid:
    """Numbers with a fixed count of significant digits: binary floats, or text from %g or %e."""

    base: int
    digits: int
    name: str = ""  # of a binary format
    finest: float = 0.0  # the spacing of its subnormal numbers, where samples can reach them

    @property
    def code_type(self) -> type[np.floating[Any]]:
        return np.float32 if self.base == 2 and self.digits <= FLOAT32.digits else np.float64

    def codes(self, values: Values) -> Values:
        if self in SHORT_FLOATS:
            values = self.nearest(values)  # they may have been printed in decimals
        return values.astype(self.code_type, copy=False)

    def nearest(self, values: Values) -> Floats:
        """Round to this grid, which must be a binary format."""
        fraction, exponent = np.frexp(values.astype(np.float64, copy=False))
        whole = np.rint(fraction * 2.0**self.digits)
        rounded: Floats = np.ldexp(whole, exponent - self.digits)
        if self.finest:
            tiny = np.abs(rounded) < self.finest * 2.0**self.digits
            rounded[tiny] = np.rint(values[tiny] / self.finest) * self.finest
        return rounded

    def values(self, codes: Floats) -> Floats:
        return codes

    def quantum(self, values: Floats) -> Floats:
        size = np.maximum(np.abs(values), 1e-290)
        exponent = np.frexp(size)[1] if self.base == 2 else np.floor(np.log10(size) + 1e-13) + 1
        quantum: Floats = np.maximum(float(self.base) ** (exponent - self.digits), self.finest)
        return quantum

    def boundaries(self, edges: Floats) -> Floats:
        """For each edge, the least real number that rounds to a value at or above it."""
        # The spacing changes at powers of the base; the one just below the edge is what counts.
        quantum = self.quantum(edges - np.abs(edges) * 1e-11)
        steps = edges / quantum
        if self.base == 10:
            steps -= np.abs(steps) * 1e-14  # a decimal spacing is not exact in binary
        return np.where(edges == 0, 0.0, (np.ceil(steps) - 0.5) * quantum)


Grid = StepGrid | FloatGrid

BFLOAT16 = FloatGrid(2, 8, "bfloat16")
FLOAT16 = FloatGrid(2, 11, "float16", 2.0**-24)
FLOAT32 = FloatGrid(2, 24, "float32")
FLOAT64 = FloatGrid(2, 53, "float64")
SHORT_FLOATS = BFLOAT16, FLOAT16


@dataclass(frozen=True)
class Printing:
    """Samples were binary floats before they were printed, so they were rounded twice.

    Where the two spacings are alike, some printed values stand for two floats and others for one.
    """

    source: FloatGrid
    ties_to_even: bool = True  # as C's printf does; Java's and JavaScript's go away from zero

    def boundaries(self, printed: Grid, halfway: Floats) -> Floats:
        """Move the printed grid's boundaries to those between the floats that print differently."""
        below = np.floor(halfway / printed.quantum(halfway))
        tie_goes_up = below % 2 == 1 if self.ties_to_even else halfway > 0
        nudge = np.abs(halfway) * 2.0**-48
        return self.source.boundaries(halfway + np.where(tie_goes_up, -nudge, nudge))
