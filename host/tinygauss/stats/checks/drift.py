"""Do the mean and the spread stay the same from the start of the run to its end?"""

import math
from collections.abc import Iterator

import numpy as np
from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.checks import Outcome
from tinygauss.stats.pvalues import at_least_once, near_normal_two_sided, skewness_and_kurtosis
from tinygauss.stats.windows import window_sums, windows

SHORTEST_STRETCH = 32


def drift(totals: Accumulator) -> Iterator[Outcome]:
    """A steady trend, and stretches of every length, against the run as a whole."""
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
        # A window is a draw without replacement from the run.
        z = window_sums(excess, first, last) / np.sqrt(sizes * rest)
        skew = skewness * (2 * rest - 1) / np.sqrt(sizes * rest)
        p_values = near_normal_two_sided(z, skew, kurtosis * np.maximum(6 * rest - 5, 0) / sizes)
        # The trend comes last, and gets half of the level.
        z = np.append(z, time @ excess / math.sqrt(counts @ time**2))
        p_values = np.append(p_values, 2 * special.ndtr(-abs(z[-1])))
        shares = np.append(2 * tries, 2 if len(tries) else 1)
        worst = int(np.lexsort((-np.abs(z), p_values * shares))[0])
        if worst == len(tries):
            change = f"{'rises' if z[worst] > 0 else 'falls'} over the run"
        else:
            start, end = (used[[first[worst], last[worst] - 1]] + (0, 1)) * totals.stretches.length
            change = (
                f"of samples {start + 1:,} to {min(end, totals.count):,} is "
                f"{'above' if z[worst] > 0 else 'below'} the rest"
            )
        yield Outcome(
            f"drift of the {name}",
            float(z[worst]),
            at_least_once(p_values[worst], shares[worst]),
            f"the {name} {change} by {abs(z[worst]):.1f} standard errors",
            f"The {name} drifts",
        )
