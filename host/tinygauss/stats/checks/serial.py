"""Does a sample depend on those before it?

These checks take the samples' own distribution as given, so a wrong shape does not fail them.
"""

import math

import numpy as np
from scipy import fft, special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.checks import Evidence
from tinygauss.stats.layout import PAIR_CLASSES
from tinygauss.stats.pvalues import (
    at_least_once,
    divergence,
    near_normal_two_sided,
    skewness_and_kurtosis,
)
from tinygauss.stats.windows import window_sums, windows

NEAR_LAGS = 8  # most faults are here, so these lags get half of the check's alpha
FEWEST_FOR_LONG_LAGS = 4096


class Spectrum:
    """The periodograms of all segments, summed, and the circular autocorrelation that they give."""

    def __init__(self, totals: Accumulator) -> None:
        self.length = totals.layout.segment
        self.count, total, _ = totals.stretches.totals.sum(axis=1)
        segments = self.count / self.length
        # The sum of squares and its degrees of freedom at each frequency, the mean taken out.
        self.energy = 2 * totals.power
        self.energy[[0, -1]] /= 2
        self.energy[0] = max(self.energy[0] - total**2 / max(segments, 1), 0)
        self.freedom = np.full(len(self.energy), 2 * segments)
        self.freedom[[0, -1]] = segments - 1, segments
        self.is_usable = segments >= 4 and self.energy.sum() > 1e-6 * totals.power.sum()

    def correlations(self) -> Floats:
        """The correlations at lags 1, 2 and so on. Subtracting the mean biases them by -1/n, which
        is corrected here.
        """
        power = self.energy.copy()
        power[[0, -1]] *= 2
        sums: Floats = fft.irfft(power)
        return sums[1 : self.length // 2] / float(sums[0]) + 1 / float(self.count - 1)

    def low_frequency_gain(self) -> float:
        """Power at low frequencies over the average. It multiplies the variance of a long mean."""
        if not self.is_usable:
            return 1.0
        level = self.energy.sum() / self.freedom.sum()
        return float(self.energy[1:5].sum() / self.freedom[1:5].sum() / level)

    def has_tone(self) -> bool:
        """Does the highest peak stand alone, as hum does and a filter's pass band does not?"""
        density = self.energy / self.freedom
        excess, peak = density - np.median(density), int(density.argmax())
        sides = excess[np.clip([peak - 4, peak + 4], 0, len(excess) - 1)]
        return bool(excess[peak] > 8 * sides.max())


def autocorrelation(totals: Accumulator, spectrum: Spectrum) -> Evidence:
    correlations = spectrum.correlations()
    shape = skewness_and_kurtosis(totals.layout.scores, totals.cell_counts)
    p_values = _correlation_p_values(correlations, spectrum.count, *shape)
    tries = np.full(len(p_values), float(len(p_values)))
    if len(tries) > 2 * NEAR_LAGS:
        tries[:NEAR_LAGS], tries[NEAR_LAGS:] = 2 * NEAR_LAGS, 2 * (len(tries) - NEAR_LAGS)
    worst = int(np.lexsort((-np.abs(correlations), p_values * tries))[0])
    # The segments' correlation is circular, which makes a real one look a little weaker.
    shown, head = correlations[worst], totals.layout.head
    if len(head) == totals.count and not totals.beyond_cells[0]:
        values = (head - totals.layout.origin) / totals.layout.unit
        shown = np.corrcoef(values[: -worst - 1], values[worst + 1 :])[0, 1]
    return Evidence(
        "autocorrelation",
        float(correlations[worst]),
        at_least_once(p_values[worst], tries[worst]),
        f"of lags 1 to {len(tries)}, lag {worst + 1} stands out most, "
        f"with a correlation of {shown:.{2 if abs(shown) < 0.99 else 4}g}",
        "Samples are correlated",
        weight=2,
    )


def long_lags(totals: Accumulator) -> Evidence | None:
    """Test lags that are longer than a segment, such as a buffer's length, in the first block."""
    cells = totals.layout.head_cells()
    scores, count = totals.layout.scores[cells], len(cells)
    if count < FEWEST_FOR_LONG_LAGS or scores.min() == scores.max():
        return None
    scores -= scores.mean()
    size = fft.next_fast_len(count + count // 2, real=True)
    sums = fft.irfft(np.abs(fft.rfft(scores, size)) ** 2, size)
    lags = np.arange(totals.layout.segment // 2, count // 2)
    pairs = (count - lags).astype(np.float64)
    correlations = sums[lags] / pairs / (sums[0] / count)
    worst = int(np.argmax(correlations**2 * pairs))
    counts = np.bincount(cells, minlength=totals.layout.cell_count)
    shape = skewness_and_kurtosis(totals.layout.scores, counts)
    p_value = _correlation_p_values(correlations[worst], pairs[worst], *shape)
    return Evidence(
        "long-lag autocorrelation",
        float(correlations[worst]),
        at_least_once(float(p_value), len(lags)),
        f"of lags {lags[0]:,} to {lags[-1]:,} in the first {count:,} samples, lag {lags[worst]:,} "
        f"stands out most, with a correlation of {correlations[worst]:.2g}",
        "Samples far apart are correlated",
        weight=0.5,
    )


def flatness(spectrum: Spectrum) -> Evidence:
    """Test single frequencies to find tones, and ever wider bands to find coloured noise."""
    total, all_freedom = spectrum.energy.sum(), spectrum.freedom.sum()
    first, last, tries = windows(len(spectrum.energy), growth=8)
    share = np.clip(window_sums(spectrum.energy, first, last) / total, 0, 1)
    freedom = window_sums(spectrum.freedom, first, last)
    shape = freedom / 2, (all_freedom - freedom) / 2
    p_values = 2 * np.minimum(
        special.betainc(*shape, share), special.betainc(*shape[::-1], 1 - share)
    )
    ratios = share * all_freedom / freedom
    worst = int(np.lexsort((-ratios, p_values * tries))[0])
    low, high = first[worst] / spectrum.length, (last[worst] - 1) / spectrum.length
    band = f"at {low:.4g}" if low == high else f"from {low:.4g} to {high:.4g}"
    return Evidence(
        "spectral flatness",
        float(ratios[worst]),
        at_least_once(p_values[worst], tries[worst]),
        f"the power {band} cycles a sample is {ratios[worst]:.5g} times the average",
        "Samples are correlated, so that the spectrum is not flat",
    )


def neighbour_pairs(totals: Accumulator) -> Evidence | None:
    """Sort the samples into a few classes, and test that each class is independent of the next."""
    table = totals.pair_counts.reshape(PAIR_CLASSES, PAIR_CLASSES).astype(np.float64)
    least = math.sqrt(5 * max(table.sum(), 1))  # so that every entry expects five pairs
    used = np.flatnonzero(np.minimum(table.sum(axis=0), table.sum(axis=1)) >= least)
    table = table[np.ix_(used, used)]
    if len(used) < 2 or not (table.sum(axis=0).all() and table.sum(axis=1).all()):
        return None
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    statistic = max(divergence(table, expected), 0.0)
    one, then = divmod(int(np.argmax((table - expected) ** 2 / expected)), len(used))

    def span(index: int) -> str:
        cells = np.searchsorted(totals.layout.classes, [used[index], used[index] + 1])
        return " to ".join(map(totals.layout.position, totals.layout.boundaries[cells]))

    return Evidence(
        "neighbouring pairs",
        statistic,
        float(special.chdtrc((len(used) - 1) ** 2, statistic)),
        f"a sample from {span(one)} is followed by one from {span(then)} "
        f"{int(table[one, then]):,} times where {expected[one, then]:,.0f} are expected",
        "A sample depends on the one before",
    )


def _correlation_p_values(
    correlations: Floats, pairs: Floats | float, skewness: float, kurtosis: float
) -> Floats:
    """Two-sided p-values. The skewness and kurtosis of a correlation are taken over all the orders
    in which the same samples could have come.
    """
    z = correlations * np.sqrt(pairs)
    return near_normal_two_sided(z, skewness**2 / np.sqrt(pairs), kurtosis**2 / pairs)
