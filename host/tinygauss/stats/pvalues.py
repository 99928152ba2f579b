"""Tail probabilities that stay accurate at 1e-5 and below, where a normal approximation is not."""

import math
from typing import Any

import numpy as np
from scipy import special

from tinygauss.stats.arrays import Floats, Values


def smallest_of(p_values: Floats) -> tuple[int, float]:
    """The index of the smallest p-value, and its value corrected for their number (Šidák)."""
    worst = int(np.argmin(p_values))
    return worst, at_least_once(float(p_values[worst]), len(p_values))


def at_least_once(probability: float, tries: float) -> float:
    return -math.expm1(tries * math.log1p(-probability)) if probability < 1 else 1.0


def binomial_two_sided(seen: Floats, count: int, probability: Floats) -> Floats:
    """Exact binomial p-values. Where so few are expected that even none is no surprise, the test is
    one-sided.
    """
    at_least = np.where(
        seen > 0, special.betainc(np.maximum(seen, 1), count - seen + 1, probability), 1
    )
    at_most = special.betaincc(seen + 1, np.maximum(count - seen, 1e-9), probability)
    return np.where(
        count * probability < 10, at_least, np.minimum(2 * np.minimum(at_least, at_most), 1)
    )


def near_normal_two_sided(z: Floats, skewness: Any, excess_kurtosis: Any) -> Floats:
    """p-values for a standardised sum that is not quite normal.

    Its tail is taken from the gamma distribution with the same skewness. Any kurtosis beyond that
    gamma's is counted as more skewness, at the rate that Cornish-Fisher gives near z = 5.
    """
    spare_kurtosis = np.maximum(excess_kurtosis - 1.5 * skewness**2, 0)
    skew = np.maximum(np.sign(z) * skewness, 0) + 1.2 * spare_kurtosis
    # Wilson and Hilferty's cube root turns the gamma into a normal.
    skew = np.clip(skew, 1e-6, 2)
    normal = 6 / skew * (np.cbrt(1 + skew * np.abs(z) / 2) - 1) + skew / 6
    p_values: Floats = np.minimum(2 * special.ndtr(-normal), 1)
    return p_values


def mean_two_sided(values: Floats, mass: Floats, mean: float, count: int) -> float:
    """The p-value of the mean of `count` draws of `values`, which have mean 0 and variance 1.

    It uses the saddlepoint approximation.
    """
    z = abs(mean) * math.sqrt(count)
    if z < 1:
        return float(2 * special.ndtr(-z))
    values, mean = math.copysign(1, mean) * values, abs(mean)
    top = values.max()
    low, high, tilt = 0.0, math.inf, min(mean, 1.0)
    for _ in range(60):  # Newton's method, kept within a bracket
        weights = mass * np.exp(tilt * (values - top))
        total = weights.sum()
        tilted_mean = weights @ values / total
        variance = max(weights @ (values - tilted_mean) ** 2 / total, 1e-300)
        exponent = count * (tilt * (mean - top) - math.log(total))
        if exponent > 700:
            return 0.0
        if abs(tilted_mean - mean) < 1e-4 * mean:
            tail = _saddlepoint_tail(exponent, tilt * math.sqrt(count * variance))
            return min(2 * tail, 2 * math.exp(-exponent), 1.0)
        low, high = (tilt, high) if tilted_mean < mean else (low, tilt)
        tilt = min(tilt + (mean - tilted_mean) / variance, 4 * tilt)
        if not low < tilt < high:
            tilt = (low + high) / 2
    return min(2 * math.exp(-max(exponent, 0)), 1.0)  # Chernoff's bound holds at any tilt


def weighted_chi_square_tail(weights: Floats, value: float) -> float:
    """P(Σ weights · χ²₁ > value), by the saddlepoint."""
    value, weights = value / weights.max(), weights / weights.max()
    if value <= 1e-9:
        return 1.0
    # The slope of the cumulant function is convex, so Newton's method from above cannot overshoot.
    tilt = (1 - 1 / value) / 2
    for _ in range(100):
        terms = weights / (1 - 2 * tilt * weights)
        curvature = 2 * terms @ terms
        if terms.sum() - value < 1e-9 * value:
            break
        tilt -= (terms.sum() - value) / curvature
    exponent = tilt * value + np.log1p(-2 * tilt * weights).sum() / 2
    if exponent < 1e-6:  # at the mean, where the formula is 0/0
        return 0.5 - float(np.sum(weights**3) / (3 * math.sqrt(math.pi * (weights @ weights) ** 3)))
    return _saddlepoint_tail(exponent, tilt * math.sqrt(curvature))


def _saddlepoint_tail(exponent: float, standardised_tilt: float) -> float:
    """Barndorff-Nielsen's r* formula."""
    root = math.copysign(math.sqrt(2 * max(exponent, 1e-12)), standardised_tilt)
    return float(special.ndtr(-root - math.log(standardised_tilt / root) / root))


def divergence(seen: Any, expected: Floats) -> float:
    """Cressie and Read's statistic. It is like Pearson's, but closer to χ² at small counts."""
    excess = seen - expected
    terms = seen * np.expm1(np.log1p(np.maximum(excess / expected, -1 + 1e-15)) * (2 / 3))
    return float(1.8 * np.sum(terms - excess * (2 / 3)))


def skewness_and_kurtosis(values: Values, weights: Values) -> tuple[float, float]:
    """The kurtosis is the excess over a normal's."""
    mass = weights / weights.sum()
    centred = values - mass @ values
    squares = centred * centred
    variance = max(mass @ squares, 1e-100)
    return mass @ (squares * centred) / variance**1.5, mass @ squares**2 / variance**2 - 3
