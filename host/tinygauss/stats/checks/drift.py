"""Do the mean and the spread stay the same from the start of the run to its end?"""

import math
from collections.abc import Iterator

import numpy as np
from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.checks import Evidence
from tinygauss.stats.pvalues import at_least_once, near_normal_two_sided, skewness_and_kurtosis
from tinygauss.stats.windows import window_sums, windows

SHORTEST_STRETCH = 32
# In z². An interval's ends are chosen to fit the noise, so it must beat a trend by this much.
_TREND_BONUS = 5
_SHIFTS = {"mean": "The level shifts", "spread": "The spread changes"}


def drift(totals: Accumulator) -> Iterator[Evidence]:
    """Test for a steady trend, and test windows of every length against the rest of the run."""
    used = np.flatnonzero(totals.stretches.totals[0])
    counts, sums, squares = totals.stretches.totals[:, used]
    count = counts.sum()
    first, last, tries = windows(len(used), 2, math.ceil(SHORTEST_STRETCH / counts[0]))
    sizes = window_sums(counts, first, last)
    rest = 1 - sizes / count
    time = used - counts @ used / count
    scores = totals.layout.scores.astype(np.float64)
    if len(used) < 2:
        return
    for name, values, totalled in ("mean", scores, sums), ("spread", scores**2, squares):
        variance = float(np.cov(values, aweights=totals.cell_counts, ddof=0))
        if variance < 1e-9:
            continue
        skewness, kurtosis = skewness_and_kurtosis(values, totals.cell_counts)
        excess = (totalled - counts * totalled.sum() / count) / math.sqrt(variance)
        # With no drift, a window is a random draw without replacement from the whole run.
        z = window_sums(excess, first, last) / np.sqrt(sizes * rest)
        skew = skewness * (2 * rest - 1) / np.sqrt(sizes * rest)
        p_values = near_normal_two_sided(z, skew, kurtosis * np.maximum(6 * rest - 5, 0) / sizes)
        # Append the trend to the windows. It gets half of this check's share of alpha.
        z = np.append(z, time @ excess / math.sqrt(counts @ time**2))
        p_values = np.append(p_values, 2 * special.ndtr(-abs(z[-1])))
        shares = np.append(2 * tries, 2 if len(tries) else 1)
        worst = int(np.lexsort((-np.abs(z), p_values * shares))[0])
        p_value = at_least_once(p_values[worst], shares[worst])
        # The test tries only a few windows. To describe a likely fault, search all intervals.
        if p_value < 0.01:
            start, end, height = _best_interval(excess, counts)
            is_trend = z[-1] ** 2 + _TREND_BONUS > height**2
        elif not (is_trend := worst == len(tries)):
            start, end, height = first[worst], last[worst], z[worst]
        if is_trend:
            height, change = z[-1], f"{'rises' if z[-1] > 0 else 'falls'} over the run"
        else:
            start, end = (used[[start, end - 1]] + (0, 1)) * totals.stretches.length
            end = totals.count if end > used[-1] * totals.stretches.length else end
            side = "above" if height > 0 else "below"
            change = f"of samples {start + 1:,} to {end:,} is {side} the rest"
        yield Evidence(
            f"drift of the {name}",
            float(z[worst]),
            p_value,
            f"the {name} {change} by {abs(height):.1f} standard errors",
            f"The {name} drifts" if is_trend else _SHIFTS[name],
        )


def _best_interval(excess: Floats, counts: Floats) -> tuple[int, int, float]:
    """Find the interval of stretches that differs most from the rest.

    Returns its start, its end (exclusive), and the difference in standard errors.
    """
    sums, sizes = (np.subtract.outer(*[np.r_[0, np.cumsum(row)]] * 2) for row in (excess, counts))
    share = sizes / counts.sum()
    # An interval at one end of the run and the remainder differ equally. Keep the shorter.
    share[-1], share[:, 0] = (np.where(part > 0.5, 0, part) for part in (share[-1], share[:, 0]))
    z = np.divide(sums, np.sqrt(np.abs(sizes) * (1 - share)), out=0 * sums, where=share > 0)
    end, start = np.unravel_index(np.abs(z).argmax(), z.shape)
    return int(start), int(end), float(z[end, start])
