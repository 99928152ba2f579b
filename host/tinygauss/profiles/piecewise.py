"""The distribution of an intensity that is linear between points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class PiecewiseLinear:
    """Has the methods of a frozen SciPy distribution that the battery uses.

    Positions never fall; a repeated one makes a step. With `radial`, the density is the intensity
    times the position.
    """

    def __init__(self, positions: Floats, intensities: Floats, name: str, *, radial: bool = False):
        self.name = name
        self.positions = positions
        self._widths = np.diff(positions)
        self._heights = intensities / intensities.max()
        self._weights = positions / positions[-1] if radial else None
        self._masses = self._mass_from_end(np.arange(len(self._widths)), 1.0)
        self._area = float(self._masses.sum())
        # Summed from each end, so that both tails keep their digits.
        self._below = np.concatenate([[0], np.cumsum(self._masses)])
        self._above = np.concatenate([np.cumsum(self._masses[::-1])[::-1], [0]])

    def __str__(self) -> str:
        return self.name

    def support(self) -> tuple[float, float]:
        lit = np.flatnonzero(self._masses)
        return float(self.positions[lit[0]]), float(self.positions[lit[-1] + 1])

    def gaps(self) -> Floats:
        """The start and end of each stretch of zero inside the support."""
        lit = np.flatnonzero(self._masses)
        ends = np.column_stack([self.positions[lit[:-1] + 1], self.positions[lit[1:]]])
        gaps: Floats = ends[ends[:, 0] < ends[:, 1]]
        return gaps

    def pdf(self, x: Any, /) -> Any:
        weight = 1.0 if self._weights is None else np.asarray(x) / self.positions[-1]
        return np.interp(x, self.positions, self._heights, 0, 0) * weight / self._area

    def cdf(self, x: Any, /) -> Any:
        cell, share = self._place(x)
        return np.minimum((self._below[cell] + self._mass_from_end(cell, share)) / self._area, 1)

    def sf(self, x: Any, /) -> Any:
        cell, share = self._place(x)
        mass = self._mass_from_end(cell, 1 - share, from_right=True)
        return np.minimum((self._above[cell + 1] + mass) / self._area, 1)

    def ppf(self, q: Any, /) -> Any:
        mass = np.maximum(np.asarray(q, np.float64) * self._below[-1], np.finfo(float).tiny)
        cell = np.searchsorted(self._below[1:-1], mass)
        rest = mass - self._below[cell]
        share = np.zeros_like(rest)
        for step in 0.5 ** np.arange(1, 54):
            share = share + step * (self._mass_from_end(cell, share + step) <= rest)
        return self.positions[cell] + share * self._widths[cell]

    def _place(self, x: Any) -> tuple[Any, Any]:
        """The cell that holds x, and how far across it x lies."""
        x = np.asarray(x, np.float64)
        cell = np.searchsorted(self.positions[1:-1], x, side="right")
        width = self._widths[cell]
        inside = np.clip(x - self.positions[cell], 0, width)
        return cell, inside / np.where(width > 0, width, 1)

    def _mass_from_end(self, cell: Any, share: Any, *, from_right: bool = False) -> Any:
        near, far = (cell + 1, cell) if from_right else (cell, cell + 1)
        height = self._heights[near]
        rise = (self._heights[far] - height) * share
        mean = height + rise / 2
        if self._weights is not None:
            weight = self._weights[near]
            mean = mean * weight + (self._weights[far] - weight) * share * (height / 2 + rise / 3)
        return mean * share * self._widths[cell]
