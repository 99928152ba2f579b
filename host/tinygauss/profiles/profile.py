"""A measured profile: its rows checked, put in order and cleared of baseline noise."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tinygauss.errors import InputError
from tinygauss.profiles.baseline import Baseline, without_baseline
from tinygauss.profiles.format import LARGEST_KNOT
from tinygauss.profiles.piecewise import Floats, PiecewiseLinear
from tinygauss.stats.claim import is_range

MOST_NEGATIVE_AREA = 0.01

Where = Callable[[int], str]


class Profile(PiecewiseLinear):
    """A measured distribution: intensities at some positions, and straight lines between them.

    It has `pdf`, `cdf`, `sf`, `ppf` and `support`, like a frozen SciPy distribution.

    Parameters
    ----------
    positions : array_like
        They may rise or fall, but not turn back. A repeated one makes a step.
    intensities : array_like
        In any unit. A little noise below zero is clipped.
    radial : bool
        The positions are radii, and each intensity counts for its whole ring.
    range : (float, float), optional
        Only the rows at these positions and between them count.
    baseline : float or "auto", optional
        A level to subtract; "auto" takes it from the profile's ends. Rows that then hold only
        noise are set to zero.
    name, lines, notes : optional
        For messages: the file's name, each row's line number, and what the reader has noted.

    Examples
    --------
    >>> float(Profile([0, 1, 2], [0, 5, 0]).cdf(1))
    0.5
    """

    def __init__(
        self,
        positions: ArrayLike,
        intensities: ArrayLike,
        *,
        radial: bool = False,
        range: tuple[float, float] | None = None,
        baseline: Baseline | None = None,
        name: str = "the profile",
        lines: ArrayLike | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        x, y = _columns(positions, intensities, name)
        numbers = np.arange(1, len(x) + 1) if lines is None else np.asarray(lines)
        unit = "row" if lines is None else "line"

        def where(row: int) -> str:
            return f"{name}, {unit} {numbers[row]}"

        self.notes = tuple(notes)
        if range is not None:
            inside = _inside(x, range, name)
            self.notes += (f"Kept the {inside.sum():,} of {len(x):,} rows within the range.",)
            x, y, numbers = x[inside], y[inside], numbers[inside]
        span = f"{name}, {unit}s {numbers[0]} to {numbers[-1]}"
        _check_values(x, y, radial, where)
        if _falls(x, where, span):
            x, y, numbers = x[::-1], y[::-1], numbers[::-1]
        if not y.any():
            raise InputError(f"{span}: every intensity is zero. Check the file, or give --columns.")
        if baseline is not None:
            y, note = without_baseline(x, y, baseline, radial=radial, name=name)
            self.notes += (note,)
        self.radial = radial
        self.clipped_share = _negative_share(x, y, radial, where)
        """The area below zero, as a share of all the area between the profile and zero."""
        self.clipped_positions: Floats = x[y < 0]
        super().__init__(x, np.maximum(y, 0), f"{name}, radial" if radial else name, radial=radial)
        if not self._area > 0:
            raise InputError(
                f"{where(int(y.argmax()))}: the intensity is above zero only over no width. "
                "Give it rows at two different positions."
            )
        if len(self.clipped_positions):
            self.notes += (
                f"Clipped {len(self.clipped_positions):,} of {len(x):,} intensities to zero: "
                f"{100 * self.clipped_share:.2g}% of the area lay below it. The lowest is "
                f"{y.min():g}, on {unit} {numbers[y.argmin()]}.",
            )


def _columns(positions: ArrayLike, intensities: ArrayLike, name: str) -> tuple[Floats, Floats]:
    try:
        x, y = np.array(positions, np.float64), np.array(intensities, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: positions and intensities must be numbers ({error}).") from None
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError(f"{name}: give two columns of one length, not {x.shape} and {y.shape}.")
    if len(x) < 2:
        raise InputError(f"{name} has too few rows. A profile needs two or more.")
    return x, y


def check_range(ends: Any) -> None:
    if not (is_range(ends)):
        raise InputError(f"the range must be two positions, LOW below HIGH, not {ends!r}")


def _inside(x: Floats, ends: tuple[float, float], name: str) -> NDArray[np.bool_]:
    check_range(ends)
    inside = ~((x < ends[0]) | (x > ends[1]))  # NaN stays, to be reported
    if inside.sum() < 2:
        raise InputError(
            f"{name} has under two rows from {ends[0]:.10g} to {ends[1]:.10g}. Its positions run "
            f"from {x.min():.10g} to {x.max():.10g}; give a --range within those."
        )
    return inside


def _check_values(x: Floats, y: Floats, radial: bool, where: Where) -> None:
    unusable = "is not a finite number. Correct or remove the row."
    for values, bad, words in (
        (x, ~np.isfinite(x), unusable),
        (y, ~np.isfinite(y), unusable),
        (x, np.abs(x) > LARGEST_KNOT, "is too far out for float32. Use larger units."),
        (x, (x < 0) & radial, "is no radius. Give a --range from 0 outwards, or drop --radial."),
    ):
        if bad.any():
            row = int(bad.argmax())
            raise InputError(f"{where(row)}: {values[row]:g} {words}")


def _falls(x: Floats, where: Where, span: str) -> bool:
    directions = np.sign(np.diff(x))
    if not directions.any():
        raise InputError(f"{span}: every position is {x[0]:g}. Check the file, or give --columns.")
    direction = np.sign(directions.sum()) or directions[directions != 0][0]
    if (back := directions == -direction).any():
        row = int(back.argmax()) + 1
        # Sorting would mix several sweeps into one wrong profile, so advise it only for one.
        is_shuffled = 10 * np.count_nonzero(back) > len(x) and len(np.unique(x)) == len(x)
        remedy = "Sort the rows by position" if is_shuffled else "Keep one sweep only"
        raise InputError(
            f"{where(row)}: position {x[row]:.10g} turns back after {x[row - 1]:.10g}. "
            f"{remedy} or, if these are not the positions, give --columns."
        )
    # Only the first and the last row at a position have any effect.
    if 2 * np.count_nonzero((directions[:-1] == 0) & (directions[1:] == 0)) > len(x) > 8:
        raise InputError(
            f"{span}: most rows repeat a position, as in a map of two dimensions. Keep one line "
            "through it, or give --columns, or save the positions with more digits."
        )
    return bool(direction < 0)


def _negative_share(x: Floats, y: Floats, radial: bool, where: Where) -> float:
    if y.min() >= 0:
        return 0.0
    scaled = y / np.abs(y).max() * (x if radial else 1)
    below, above = (float(np.trapezoid(np.maximum(side, 0), x)) for side in (-scaled, scaled))
    share = below / (below + above) if below else 0.0
    if share >= MOST_NEGATIVE_AREA:
        amount = f"{100 * share:.3g}% of the area" if above else "all of the area"
        raise InputError(
            f"{where(int(y.argmin()))}: intensity {y.min():g} is the lowest, and {amount} lies "
            f"below zero; under {MOST_NEGATIVE_AREA:.0%} is clipped as noise. Convert decibels to "
            "linear units, cut off noisy ends with --range LOW HIGH, or take away an offset with "
            "--baseline VALUE or --baseline auto."
        )
    return share
