"""The curves that a report draws."""

import math

import numpy as np
from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.checks.serial import Spectrum
from tinygauss.stats.checks.tails import count_tails
from tinygauss.stats.result import Band, Curves, Histogram, Quantiles, Series
from tinygauss.stats.tally import Tally

BAND_TAIL = 0.005  # on each side
MOST_BARS = 120
QUANTILE_POINTS = 161


def curves(totals: Accumulator, tally: Tally, spectrum: Spectrum) -> Curves:
    return Curves(
        _histogram(totals, tally),
        _quantiles(totals, tally),
        _tail_ratio(tally),
        _autocorrelation(spectrum),
        _spectrum(spectrum),
    )


def _series(values: Floats) -> Series:
    return tuple(np.nan_to_num(values).tolist())


def _histogram(totals: Accumulator, tally: Tally) -> Histogram:
    layout, mass = totals.layout, tally.layout_mass
    share = max(0.5 / tally.count, 1e-6)
    low, high = np.searchsorted(np.cumsum(mass), [share, 1 - share])
    bars = min(MOST_BARS, round(4 * tally.count ** (1 / 3)))
    width = math.ceil((high + 1 - low) / bars)
    cuts = np.arange(low, high + 1 + width, width).clip(1, layout.cell_count - 1)
    edges, first = np.unique(layout.finite_boundaries[cuts], return_index=True)
    cuts = cuts[first]
    seen = np.add.reduceat(totals.cell_counts, cuts)[:-1]
    expected = np.add.reduceat(mass, cuts)[:-1] * tally.count
    area = np.diff(edges) * tally.count
    residuals = (seen - expected) / np.sqrt(np.maximum(expected * (1 - expected / tally.count), 1))
    return Histogram(*map(_series, (edges, seen / area, expected / area, residuals)))


def _quantiles(totals: Accumulator, tally: Tally) -> Quantiles:
    depth = -special.ndtri(0.5 / tally.count)
    shares = special.ndtr(np.linspace(-depth, depth, QUANTILE_POINTS))
    ranks = np.unique(np.clip(np.rint(shares * tally.count + 0.5), 1, tally.count))
    midpoints = totals.layout.midpoints
    observed = midpoints[np.searchsorted(np.cumsum(totals.cell_counts), ranks)]
    observed[[0, -1]] = totals.lowest[0], totals.highest[0]
    observed = np.clip(observed, totals.lowest[0], totals.highest[0])
    expected = tally.midpoints[np.searchsorted(tally.below, (ranks - 0.5) / tally.count)]
    return Quantiles(_series(expected), _series(observed))


def _tail_ratio(tally: Tally) -> Band:
    lower, upper = count_tails(tally, np.arange(0.5, 9, 0.125), 1.0)
    depths = np.r_[special.ndtri(lower.probability[::-1]), -special.ndtri(upper.probability)]
    seen, probability = (
        np.r_[lower.seen[::-1], upper.seen],
        np.r_[lower.probability[::-1], upper.probability],
    )
    expected = tally.count * probability
    # Binomial quantiles by Cornish and Fisher, rounded to whole counts.
    z = -special.ndtri(BAND_TAIL)
    centre = expected + (z * z - 1) * (1 - 2 * probability) / 6
    spread = z * np.sqrt(expected * (1 - probability))
    low, high = np.maximum(np.rint(centre - spread), 0), np.rint(centre + spread)
    return Band(
        _series(depths),
        _series(seen / expected),
        _series(low / expected),
        _series(high / expected),
        "depth of the tail (σ of a normal)",
        "samples beyond, observed / expected",
    )


def _autocorrelation(spectrum: Spectrum) -> Band:
    values = spectrum.correlations() if spectrum.is_usable else np.empty(0)
    limit = np.full(len(values), -special.ndtri(BAND_TAIL) / math.sqrt(max(spectrum.count, 1)))
    lags = np.arange(1.0, len(values) + 1)
    return Band(
        _series(lags), _series(values), _series(-limit), _series(limit), "lag", "correlation"
    )


def _spectrum(spectrum: Spectrum) -> Band:
    used = slice(None if spectrum.is_usable else 0)
    energy, freedom = spectrum.energy[used], spectrum.freedom[used]
    return Band(
        _series(np.arange(len(energy)) / spectrum.length),
        _series(energy / freedom * freedom.sum() / energy.sum()),
        _series(special.chdtri(freedom, 1 - BAND_TAIL) / freedom),
        _series(special.chdtri(freedom, BAND_TAIL) / freedom),
        "frequency (cycles a sample)",
        "power / average",
    )
