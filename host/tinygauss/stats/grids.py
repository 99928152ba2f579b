"""The sets of values that samples can be rounded to.

Every sample is rounded somehow, if only to float32, and enough samples will show it. A grid says
which real numbers end up on each side of a bin edge, so that the expected counts are exact.
Samples are binned by their *code*: the number of steps on a StepGrid, the value on a FloatGrid.
"""

from dataclasses import dataclass

import numpy as np

from tinygauss.stats.arrays import Floats, Samples

# Printing moves a value off its grid. Beyond this share of a step it is not on the grid at all.
STEP_TOLERANCE = 0.25


@dataclass(frozen=True)
class StepGrid:
    """origin + k * step, for whole k: counts, fixed point, a fixed number of decimals."""

    step: float
    origin: float = 0.0

    def codes(self, values: Samples) -> Floats:
        codes: Floats = np.subtract(values, self.origin, dtype=np.float64)
        codes /= self.step
        return codes

    def values(self, codes: Floats) -> Floats:
        return self.origin + codes * self.step

    def quantum(self, values: Floats) -> Floats:
        return np.full_like(values, self.step)

    def boundaries(self, edges: Floats) -> Floats:
        """The real numbers from which rounding gives a code of at least `edges`."""
        return self.values(np.ceil(edges) - 0.5)


@dataclass(frozen=True)
class FloatGrid:
    """Numbers of so many significant digits: binary floats, or text printed with %g or %e."""

    base: int
    digits: int

    def codes(self, values: Samples) -> Samples:
        fits_float32 = self.base == 2 and self.digits <= FLOAT32.digits
        return values.astype(np.float32 if fits_float32 else np.float64, copy=False)

    def values(self, codes: Floats) -> Floats:
        return codes

    def quantum(self, values: Floats) -> Floats:
        size = np.maximum(np.abs(values), 1e-290)
        exponent = np.frexp(size)[1] if self.base == 2 else np.floor(np.log10(size) + 1e-13) + 1
        quantum: Floats = float(self.base) ** (exponent - self.digits)
        return quantum

    def boundaries(self, edges: Floats) -> Floats:
        """The real numbers from which rounding gives a value of at least `edges`."""
        # The spacing changes at powers of the base; the one just below the edge is what counts.
        quantum = self.quantum(edges - np.abs(edges) * 1e-11)
        steps = edges / quantum
        if self.base == 10:
            steps -= np.abs(steps) * 1e-14  # a decimal quantum is itself rounded
        return np.where(edges == 0, 0.0, (np.ceil(steps) - 0.5) * quantum)


Grid = StepGrid | FloatGrid

FLOAT16 = FloatGrid(2, 11)
FLOAT32 = FloatGrid(2, 24)
FLOAT64 = FloatGrid(2, 53)
