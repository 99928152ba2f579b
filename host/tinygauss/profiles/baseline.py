"""Takes a detector's offset from a profile, and the noise that lies about it.

Subtracting the offset is not enough. Clipped at zero, a long stretch of noise has an area of its
own, and far from the peak that widens the distribution a great deal.
"""

import math
from numbers import Real
from typing import Literal

import numpy as np

from tinygauss.errors import InputError
from tinygauss.profiles.piecewise import Floats

Baseline = float | Literal["auto"]

_END = 0.1  # of the rows, at each end, from which the level and the noise are measured
_FEWEST_END_ROWS = 4
_SIGNAL = 6  # standard errors from the baseline
_NEGLIGIBLE = 0.01  # of the peak's area


def without_baseline(
    x: Floats, y: Floats, baseline: Baseline, *, radial: bool, name: str
) -> tuple[Floats, str]:
    """The intensities above the baseline, and a note of what was done. `x` must rise."""
    if baseline != "auto" and not (isinstance(baseline, Real) and math.isfinite(baseline)):
        raise InputError(f"the baseline must be a finite number or 'auto', not {baseline!r}")
    rows = max(round(_END * len(y)), _FEWEST_END_ROWS)
    if len(y) < 4 * rows:
        if baseline == "auto":
            raise InputError(f"{name} has too few rows to show a baseline. Give --baseline VALUE.")
        level, above, words = baseline, y - baseline, ""
    else:
        ends = [_Noise(y[-rows:])] if radial else [_Noise(y[:rows]), _Noise(y[-rows:])]
        ends.sort(key=lambda end: end.level)
        level = _level_of_ends(x, y, ends, name) if baseline == "auto" else baseline
        noise = min(ends, key=lambda end: end.sigma)
        # The ends show which rows are quiet, and all of those then give better figures.
        if len(quiet := y[_signal(y - level, noise) == 0]) > rows:
            noise = _Noise(quiet)
            level = noise.level if baseline == "auto" else baseline
        above = _signal(y - level, noise)
        zeroed = np.count_nonzero((above == 0) & (y != level))
        words = f", and set to zero {zeroed:,} rows that hold only noise of σ {noise.sigma:.2g}"
        words *= bool(zeroed)
    if not (above > 0).any():
        raise InputError(
            f"{name}: no intensity stands clear of a baseline of {level:.6g}. Give a lower "
            "--baseline, or a --range that leaves out noisy ends."
        )
    return above, f"Subtracted a baseline of {level:.6g}{words}."


class _Noise:
    """The level, slope and scatter of rows that hold no signal."""

    def __init__(self, y: Floats) -> None:
        from scipy import stats

        along = np.linspace(-0.5, 0.5, len(y))
        kept = np.isin(y, stats.sigmaclip(y, 3.5, 3.5).clipped)  # without lines and spikes
        self.rise, _ = np.polyfit(along[kept], y[kept], 1)
        self.level = float(y[kept].mean())
        rest = y[kept] - self.level - self.rise * (along[kept] - along[kept].mean())
        self.sigma = float(rest.std())
        # Smoothed noise averages out more slowly, as if it had fewer rows.
        lag_1 = np.clip(rest[1:] @ rest[:-1] / (rest @ rest), 0, 0.99) if self.sigma else 0
        self._rows_as_one = (1 + lag_1) / (1 - lag_1)
        self.error = self.noise_of_mean(len(y))

    def noise_of_mean(self, rows: int) -> float:
        return self.sigma * math.sqrt(min(self._rows_as_one / rows, 1))


def _level_of_ends(x: Floats, y: Floats, ends: list[_Noise], name: str) -> float:
    """Refuses unless the ends show one flat level, since a wrong one gives a wrong table."""
    low, high = ends[0], ends[-1]
    height = y.max() - low.level
    # An error of this size in the level, over the whole profile, has a negligible area.
    slack = _NEGLIGIBLE * float(np.trapezoid(y - low.level, x)) / (x[-1] - x[0])
    # A profile may well peak at one end, as a decay does.
    is_one_sided = high.level - low.level > height / 4
    advice = "Give --baseline VALUE, or a --range whose ends hold no signal"
    is_uneven = not is_one_sided and high.sigma > max(4 * low.sigma, height / 20)
    if -low.level > y.max():
        problem = "its intensities are mostly negative, as decibels are"
        advice = "Convert them to linear units or, if they are linear, give --baseline VALUE"
    elif low.sigma > height / _SIGNAL or is_uneven or high.sigma > height / 2:
        problem, advice = "an end is too noisy", "Cut it off with --range LOW HIGH"
    elif abs(low.rise) > max(slack, 4 * math.sqrt(12) * low.error):
        problem = f"its lower end, near {low.level:.6g}, is not flat"
    elif not is_one_sided and high.level - low.level > max(2 * slack, 6 * low.error):
        problem = f"its ends lie at different levels, {low.level:.6g} and {high.level:.6g}"
    else:
        return low.level if is_one_sided else (low.level + high.level) / 2
    raise InputError(f"Cannot find the baseline of {name}: {problem}. {advice}.")


def _signal(y: Floats, noise: _Noise) -> Floats:
    """`y` where it differs from zero by more than noise, and zero elsewhere.

    A stretch that stands out reaches as far as it keeps its sign. One that stands out only on
    average, such as a faint halo, is replaced by that average. Negative stretches are kept too, so
    that a baseline which is too high is reported and not hidden.
    """
    from scipy import ndimage

    signal, rest, width = np.zeros_like(y), y, 1
    while width == 1 or width <= _END * len(y):
        smooth = ndimage.uniform_filter1d(rest, width, mode="constant") if width > 1 else rest
        is_clear = np.abs(smooth) > _SIGNAL * noise.noise_of_mean(width)
        stretch = np.cumsum(np.diff(np.sign(smooth), prepend=0) != 0)
        is_new = np.isin(stretch, stretch[is_clear]) & (signal == 0)
        signal[is_new] = smooth[is_new]
        rest = np.where(is_new, 0, rest)
        width *= 4
    return signal
