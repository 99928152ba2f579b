"""Checks of the mean, variance, skewness and kurtosis.

Each is the sample mean of one of the distribution's first four orthonormal polynomials. These are
uncorrelated with one another and with whatever was fitted. So each check answers one question, and
fitting needs no further correction.
"""

import math
from collections.abc import Iterator

import numpy as np

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.checks import Evidence
from tinygauss.stats.pvalues import mean_two_sided
from tinygauss.stats.tally import Tally

NAMES = "mean", "variance", "skewness", "kurtosis"
MEASURES = "the mean", "the standard deviation", "skewness", "excess kurtosis"
FAULTS = (
    "The samples are off centre",
    "The spread is wrong",
    "The distribution is lopsided",
    "The tails have the wrong weight",
)
# Values are clipped at the point beyond which this many samples are expected. Otherwise one sample
# would dominate the fourth power. The tail checks look at what lies further out.
EXPECTED_BEYOND = 2


def moments(totals: Accumulator, tally: Tally) -> Iterator[Evidence]:
    claim, mass = totals.layout.claim, tally.mass
    share = EXPECTED_BEYOND / tally.count
    low, high = np.sum(tally.below < share), np.sum(tally.above >= share)
    values = np.clip(tally.values, tally.values[low], tally.values[max(low, high)])
    values -= mass @ values

    seen, expected = _seen(totals, tally), expected_moments(totals, tally)
    basis = np.vstack([np.ones_like(mass), tally.fitted_directions()])
    power = np.ones_like(mass)
    for order, is_fitted in enumerate([claim.fits_mean, claim.fits_sigma, False, False]):
        power = power * values
        polynomial = power - (basis @ (mass * power)) @ basis
        variance = mass @ polynomial**2
        if is_fitted or variance <= 1e-6 * (mass @ power**2):
            continue
        polynomial /= math.sqrt(variance)
        basis = np.vstack([basis, polynomial])
        mean = float(tally.counts @ polynomial) / tally.count
        unit = expected[1] if order < 2 else 1.0
        error = unit / math.sqrt(tally.count)
        yield Evidence(
            NAMES[order],
            mean * math.sqrt(tally.count),
            mean_two_sided(polynomial, mass, mean, tally.count),
            f"{MEASURES[order]} is {_rounded(seen[order], error)} "
            f"where {_rounded(expected[order], error)} is expected",
            FAULTS[order],
        )


def expected_moments(totals: Accumulator, tally: Tally) -> list[float]:
    """The distribution's mean, σ, skewness and excess kurtosis, rounding included."""
    return _describe(totals, tally.values, tally.mass)


def _seen(totals: Accumulator, tally: Tally) -> list[float]:
    layout = totals.layout
    values = (layout.midpoints - layout.centre) / layout.scale
    weights = totals.cell_counts.astype(np.float64)
    strays, total, squares = totals.beyond_cells
    # Replace the samples in the end cells by two points with the same mean and variance.
    if strays:
        mean = total / strays
        spread = math.sqrt(max(squares / strays - mean**2, 0))
        values[[0, -1]] = mean - spread, mean + spread
        weights[[0, -1]] = strays / 2
    return [*totals.mean_and_sigma(), *_describe(totals, values, weights / tally.count)[2:]]


def _describe(totals: Accumulator, values: Floats, mass: Floats) -> list[float]:
    mean = float(mass @ values)
    spread = math.sqrt(mass @ (values - mean) ** 2)
    z = (values - mean) / spread if spread else 0 * values
    centre, scale = totals.layout.centre, totals.layout.scale
    cubes = mass * z * z * z
    return [centre + scale * mean, scale * spread, float(cubes.sum()), float(cubes @ z) - 3]


def _rounded(value: float, error: float) -> str:
    """The value to the decimal place that its standard error supports."""
    return f"{round(value, 1 - math.floor(math.log10(error))) + 0.0:.15g}"
