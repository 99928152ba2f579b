"""A measured profile: its rows checked, put in order and cleared of baseline noise."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tinygauss.errors import InputError
from tinygauss.profiles.format import LARGEST_KNOT
from tinygauss.profiles.law import Floats, LinearLaw

MOST_NEGATIVE_AREA = 0.01

Where = Callable[[int], str]


class Profile(LinearLaw):
    """Relative intensities at rising or falling positions, linear between them.

    radial: the positions are radii, and each intensity counts for the whole ring.
    lines: where the rows are in their file, for messages.
    """

    def __init__(
        self,
        positions: ArrayLike,
        intensities: ArrayLike,
        *,
        radial: bool = False,
        name: str = "the profile",
        lines: ArrayLike | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        x, y = _columns(positions, intensities, name)
        numbers = np.arange(1, len(x) + 1) if lines is None else np.asarray(lines)
        unit = "row" if lines is None else "line"

        def where(row: int) -> str:
            return f"{name}, {unit} {numbers[row]}"

        span = f"{name}, {unit}s {numbers[0]} to {numbers[-1]}"
        _check_values(x, y, radial, where)
        if _falls(x, where, span):
            x, y, numbers = x[::-1], y[::-1], numbers[::-1]
        if not y.any():
            raise InputError(f"{span}: every intensity is zero. Check the file, or give --columns.")
        self.radial = radial
        self.clipped_share = _negative_share(x, y, radial, where)
        """The area below zero, over that above it."""
        self.clipped_positions: Floats = x[y < 0]
        super().__init__(x, np.maximum(y, 0), f"{name}, radial" if radial else name, radial=radial)
        if not self._area > 0:
            raise InputError(
                f"{where(int(y.argmax()))}: the intensity is above zero only over no width. "
                "Give it rows at two different positions."
            )
        self.notes = tuple(notes)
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


def _check_values(x: Floats, y: Floats, radial: bool, where: Where) -> None:
    unusable = "is not a finite number. Correct or remove the row."
    for values, bad, words in (
        (x, ~np.isfinite(x), unusable),
        (y, ~np.isfinite(y), unusable),
        (x, np.abs(x) > LARGEST_KNOT, "is too far out for float32. Use larger units."),
        (x, (x < 0) & radial, "is no radius. Keep the rows from 0 outwards, or drop --radial."),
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
        raise InputError(
            f"{where(row)}: position {x[row]:.10g} turns back after {x[row - 1]:.10g}. "
            "Keep one sweep and sort it by position, or give --columns."
        )
    return bool(direction < 0)


def _negative_share(x: Floats, y: Floats, radial: bool, where: Where) -> float:
    if y.min() >= 0:
        return 0.0
    scaled = y / np.abs(y).max() * (x if radial else 1)
    below, above = (float(np.trapezoid(np.maximum(side, 0), x)) for side in (-scaled, scaled))
    if below >= MOST_NEGATIVE_AREA * above:
        amount = f"{100 * below / above:.3g}% of the area" if above else "all of the area"
        raise InputError(
            f"{where(int(y.argmin()))}: intensity {y.min():g} is the lowest, and {amount} lies "
            f"below zero. Under {MOST_NEGATIVE_AREA:.0%} is clipped as noise. Correct the "
            "baseline, or convert decibels to linear units."
        )
    return below / above
