"""Cuts a distribution into fine cells between float32 values. Knots are chosen from their ends."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.profiles.format import LARGEST_KNOT, LEAST_KNOT
from tinygauss.profiles.piecewise import Floats, PiecewiseLinear
from tinygauss.stats.distributions import Distribution, describe

# A table ends where the probability beyond is 2^-33, which 32 random bits cannot reach.
_TAILS = 0.5 ** np.arange(1, 34)
_MOST_ADDED_CELLS = 1 << 15  # ends the search where a cdf is noisy


@dataclass(frozen=True)
class SourceGrid:
    """The cells' ends and middles in turn, and the probability below each of these points."""

    points: Floats
    below: Floats
    fixed: NDArray[np.bool_]
    """For each end, whether it borders on a stretch of zero and so must be a knot."""

    def rounding_error(self) -> float:
        """Estimates the u-error that rounding to float32 causes by itself.

        That is the probability of half a float step, at the place where this is largest.
        """
        ends = self.points[::2]
        steps = _step(np.maximum(np.abs(ends[:-1]), np.abs(ends[1:])))
        return float(np.max(np.diff(self.below[::2]) * np.minimum(steps / np.diff(ends), 1)) / 2)


def make_grid(distribution: Distribution, gaps: Floats, tolerance: float) -> SourceGrid:
    """Make cells in which the cdf is a parabola, to about `tolerance` × √(the cell's mass)."""
    low, high = distribution.support()
    tails = np.concatenate([distribution.ppf(_TAILS), distribution.ppf(1 - _TAILS)])
    if not low < high or np.isnan(tails).all():
        raise InputError(f"{describe(distribution)} is not defined. Check its parameters.")
    first = max(_knot_toward(np.array([low]), 1)[0], _knot_toward(np.nanmin(tails), -1))
    last = min(_knot_toward(np.array([high]), -1)[0], _knot_toward(np.nanmax(tails), 1))
    # Round each gap's ends outwards, so that no float inside a gap falls in a cell with mass.
    gaps = np.column_stack([_knot_toward(gaps[:, 0], -1), _knot_toward(gaps[:, 1], 1)])
    seeds = (
        distribution.positions
        if isinstance(distribution, PiecewiseLinear)
        else tails[~np.isnan(tails)]
    )
    ends = np.unique(np.concatenate([_knot(seeds), gaps.ravel(), [first, last]]))
    ends = _refine(distribution, ends[(ends >= first) & (ends <= last)], tolerance)

    middles = (ends[:-1] + ends[1:]) / 2
    empty = np.searchsorted(gaps[:, 0], middles) > np.searchsorted(gaps[:, 1], middles)
    if empty.all():
        raise InputError(
            f"float32 cannot resolve {describe(distribution)}, which lies between "
            f"{np.nanmin(tails):.12g} and {np.nanmax(tails):.12g}. Measure positions from its "
            "centre, in units near its width."
        )
    lit = np.flatnonzero(~empty)
    ends, empty = ends[lit[0] : lit[-1] + 2], empty[lit[0] : lit[-1] + 1]
    points = np.interp(np.arange(2 * len(ends) - 1) / 2, np.arange(len(ends)), ends)
    below = np.clip(distribution.cdf(points), 0, 1)
    if np.isnan(below).any():
        raise InputError(
            f"{describe(distribution)} has no cdf at {points[np.isnan(below)][0]:g}. "
            "Check its parameters."
        )
    fixed = np.diff(empty, prepend=True, append=True)
    return SourceGrid(points, _level_gaps(distribution, points, below, fixed), fixed)


def _refine(distribution: Distribution, ends: Floats, tolerance: float) -> Floats:
    """Halve each cell until the cdf at its quarters fits a parabola through its other points."""
    left, right = ends[:-1], ends[1:]
    if isinstance(distribution, PiecewiseLinear):  # cells with less mass are accurate enough
        heavy = np.diff(distribution.cdf(ends)) > 4 * tolerance
        left, right = left[heavy], right[heavy]
    found, room = [ends], _MOST_ADDED_CELLS
    while len(left) and room > 0:
        a, b, c, d, e = distribution.cdf(np.linspace(left, right, 5))
        miss = np.maximum(np.abs(b - (3 * a + 6 * c - e) / 8), np.abs(d - (3 * e + 6 * c - a) / 8))
        miss = np.maximum(miss, np.abs(c - (a + e) / 2) - (e - a) / 4)  # a density below zero
        middle = _knot((left + right) / 2)
        halve = (miss > tolerance * np.sqrt(np.abs(e - a)) + 1e-12) & (left < middle)
        halve &= middle < right
        found.append(middle[halve])
        room -= len(found[-1])
        left, right = np.append(left[halve], found[-1]), np.append(found[-1], right[halve])
    return np.unique(np.concatenate(found))


def _level_gaps(
    distribution: Distribution, points: Floats, below: Floats, fixed: NDArray[np.bool_]
) -> Floats:
    """Give the mass that rounding left outside the ends, or in a gap, to the nearest cell."""
    borders = 2 * np.flatnonzero(fixed)[1:-1].reshape(-1, 2)
    levels = distribution.cdf(points[borders].mean(axis=1))
    for (start, stop), level in zip(borders.tolist(), levels.tolist(), strict=True):
        below[start : stop + 1] = level
    below[[0, -1]] = 0, 1
    return np.maximum.accumulate(np.minimum(below, 1))


def _knot(x: Floats) -> Floats:
    """The nearest value that a knot may have."""
    near = np.clip(x, -LARGEST_KNOT, LARGEST_KNOT).astype(np.float32).astype(np.float64)
    return np.where(np.abs(near) < LEAST_KNOT, 0.0, near)


def _knot_toward(x: Floats, direction: int) -> Floats:
    near = _knot(np.asarray(x))
    following = np.nextafter(near.astype(np.float32), np.float32(direction * np.inf))
    further = np.where(near == 0, direction * LEAST_KNOT, _knot(following))
    return np.where((x - near) * direction > 0, further, near)


def _step(x: Floats) -> Floats:
    return np.spacing(x.astype(np.float32)).astype(np.float64)
