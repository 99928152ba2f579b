"""Chooses the knots. Starts from all the cells of the grid, and joins those that add least error.

Each piece between two knots has exactly the distribution's mass, so errors never add up from piece
to piece. Within a piece, the share of its mass below t in [0, 1] is t + lean t (1 − t). A lean of 1
is a falling triangle, and −1 a rising one.
"""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from tinygauss.profiles.grid import SourceGrid
from tinygauss.profiles.piecewise import Floats, Integers

# Among n samples, the count in a piece of mass m varies by √(n m). A long test would therefore see
# an error in a light piece, as in a tail, that the u-error allows. So such pieces are held to a
# smaller error.
_FULL_MASS = 0.1
_LEAST_MASS = 1e-9


@dataclass(frozen=True)
class Pieces:
    masses: Floats
    leans: Floats
    errors: Floats

    @property
    def strict_errors(self) -> Floats:
        return self.errors / np.sqrt(np.clip(self.masses, _LEAST_MASS, _FULL_MASS) / _FULL_MASS)

    def triangles(self) -> Floats:
        return (
            np.column_stack([1 + self.leans, 1 - self.leans]) * self.masses[:, None]
        ).ravel() / 2


def choose_knots(cells: SourceGrid, limit: float, ample: int, most: int) -> Integers:
    """Indices of points that keep each piece's error under `limit`, if `most` pieces can.

    The stricter limit for light pieces applies only as long as `ample` pieces are enough for it.
    """
    knots = np.arange(0, len(cells.points), 2)
    knots = _thin(cells, knots, 1, limit, strict=True)
    knots = _thin(cells, knots, ample, limit, strict=False)
    return _thin(cells, knots, most, np.inf, strict=False)


def fit(cells: SourceGrid, knots: Integers) -> Pieces:
    """The least-squares lean between each two knots, and the largest error that it leaves."""
    sizes, starts = np.diff(knots), knots[:-1] - knots[0]
    x, below = cells.points[knots], cells.below[knots]
    masses = np.diff(below)
    inside = slice(knots[0], knots[-1])
    t = (cells.points[inside] - x[:-1].repeat(sizes)) / np.diff(x).repeat(sizes)
    miss = cells.below[inside] - below[:-1].repeat(sizes) - masses.repeat(sizes) * t
    bow = t * (1 - t)
    sag = np.add.reduceat(miss * bow, starts) / np.add.reduceat(bow * bow, starts)
    sag = np.clip(sag, -masses, masses)
    miss -= sag.repeat(sizes) * bow
    errors = np.maximum.reduceat(np.abs(miss), starts)
    return Pieces(masses, sag / np.where(masses > 0, masses, 1), errors)


def _thin(
    cells: SourceGrid, knots: Integers, wanted: int, limit: float, *, strict: bool
) -> Integers:
    """Drop knots until `wanted` pieces are left, or until the error would pass `limit`.

    Each pass tries every second knot, since dropping one changes the cost of its neighbours.
    """
    idle_passes = 0
    for offset in cycle((0, 1)):
        excess = len(knots) - 1 - wanted
        if excess <= 0 or idle_passes == 2:
            break
        idle_passes += 1
        tried = np.arange(offset + 1, len(knots) - 1, 2)
        if not len(tried):
            continue
        joined = fit(cells, knots[offset : tried[-1] + 2 : 2])
        costs = joined.strict_errors if strict else joined.errors
        allowed = np.flatnonzero((costs <= limit) & ~cells.fixed[knots[tried] // 2])
        # The cheapest go first, which leaves knots on a profile's corners.
        trifling = np.count_nonzero(costs[allowed] < limit / 256) if strict else 0
        count = max(trifling, min(len(tried) // 2, excess // 3), 1)
        if count < len(allowed):
            allowed = allowed[np.argpartition(costs[allowed], count)[:count]]
        if len(allowed):
            knots, idle_passes = np.delete(knots, tried[allowed]), 0
    return knots
