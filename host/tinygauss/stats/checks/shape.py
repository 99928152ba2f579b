"""Kolmogorov-Smirnov, Anderson-Darling and chi-square tests on the cells.

They are valid whether the mean and σ are stated or fitted.
"""

import math
from itertools import pairwise

import numpy as np
from scipy import special

from tinygauss.stats.arrays import Floats, Integers
from tinygauss.stats.checks import Evidence
from tinygauss.stats.layout import group_starts
from tinygauss.stats.pvalues import divergence, smallest_of, weighted_chi_square_tail
from tinygauss.stats.tally import Tally, orthonormal

LEAST_EXPECTED = 15  # in a chi-square bin
MOST_BINS = 256
MOST_BINS_IN_REGION = 128
REGION_CUTS = special.ndtr(np.arange(-4.0, 5.0))
EIGENVALUE_POINTS = 48
# Where fitting leaves less than this share of the variance, nothing is left to test.
NO_VARIANCE = 1e-9


class Deviation:
    """√n times the gap between the samples' distribution function and the expected one.

    It is taken at each boundary between cells. For good samples it is a Brownian bridge, less the
    directions that fitting removes (Durbin, 1973).
    """

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        excess = tally.counts / tally.count - tally.mass
        self.path = math.sqrt(tally.count) * _running_sum(excess, tally)
        self.removed = np.array(
            [_running_sum(row * tally.mass, tally) for row in tally.fitted_directions()]
        ).reshape(-1, len(self.path))
        self.bridge_variance = tally.below * tally.above
        self.variance = self.bridge_variance - np.sum(self.removed**2, axis=0)
        self.free = self.variance > NO_VARIANCE * self.bridge_variance
        # Under coarse rounding the gap may depend on one rare level, whose count is not normal.
        needed = 5 if tally.mass.max() < 0.2 else 200
        self.is_gaussian = self.variance.max(initial=0) * tally.count >= needed


def kolmogorov_smirnov(deviation: Deviation) -> Evidence | None:
    if not deviation.is_gaussian:
        return None
    tally, free = deviation.tally, deviation.free
    worst = int(np.abs(deviation.path).argmax())
    height = max(abs(float(deviation.path[worst])), 1e-9)
    distance = height / math.sqrt(tally.count)
    # The expected number of first crossings of that height. Siegmund's factor corrects for looking
    # only at the boundaries. For a bridge that is seen everywhere, this is exp(-2 height²).
    variance, mass = deviation.variance[free], _boundary_mass(tally.mass)[free]
    half = height * np.sqrt(mass) / variance / 2
    siegmund = special.erf(half / math.sqrt(2)) / (2 * half)
    siegmund /= half * special.ndtr(half) + _density(half)
    rate = height / (2 * variance**1.5) * _density(height / np.sqrt(variance))
    crossings = float(np.sum(rate * mass * siegmund))
    is_low = height**2 < variance.max()
    equivalent = math.sqrt(-math.log(min(max(crossings, 1e-320), 1)) / 2)
    side = "many" if deviation.path[worst] > 0 else "few"
    return Evidence(
        "Kolmogorov-Smirnov",
        distance,
        1.0 if is_low else float(special.kolmogorov(equivalent)),
        f"the largest gap is {distance:.2g} of the samples too {side} "
        f"below {tally.position(tally.boundaries[worst + 1])}",
        "The distribution function is off",
        weight=0.5,
    )


def anderson_darling(deviation: Deviation) -> Evidence | None:
    if not deviation.is_gaussian:
        return None
    tally = deviation.tally
    # Weigh each boundary by the harmonic mean of the cells beside it. With the plain mean, a rare
    # level next to a common one would get far too much weight.
    mass = 2 / (1 / tally.mass[:-1] + 1 / tally.mass[1:])
    weights = mass / deviation.bridge_variance
    terms = weights * deviation.path**2
    statistic = float(terms.sum())

    # For good samples the statistic is a weighted sum of χ²₁ variables. The large weights decide
    # its tail, and a few points are enough to find them. The small ones add nearly a constant,
    # which follows from the known mean.
    targets = np.sin(np.linspace(0, np.pi / 2, EIGENVALUE_POINTS + 1)[1:-1]) ** 2
    starts = group_starts(mass / mass.sum(), targets, 1e-6)
    points = np.rint(np.add.reduceat(mass * np.arange(len(mass)), starts) / _sums(mass, starts))
    at = points.astype(int)
    covariance = np.minimum.outer(tally.below[at], tally.below[at])
    covariance *= np.minimum.outer(tally.above[at], tally.above[at])
    covariance -= deviation.removed[:, at].T @ deviation.removed[:, at]
    root = np.sqrt(_sums(mass, starts) / deviation.bridge_variance[at])
    eigenvalues = np.maximum(np.linalg.eigvalsh(covariance * np.outer(root, root)), 0)
    worst = tally.boundaries[np.argmax(terms / mass) + 1]
    constant = weights @ deviation.variance - eigenvalues.sum()
    return Evidence(
        "Anderson-Darling",
        statistic,
        weighted_chi_square_tail(eigenvalues, statistic - constant),
        f"the weighted gap is largest near {tally.position(worst)}",
        "The distribution function is off",
        weight=0.5,
    )


def chi_square(tally: Tally) -> Evidence | None:
    found = _chi_square(tally, slice(0, len(tally.mass)), MOST_BINS)
    if found is None:
        return None
    return Evidence("chi-square", *found, "The histogram has the wrong shape")


def chi_square_by_region(tally: Tally) -> Evidence | None:
    """Test each region of one σ by itself, in finer bins, so that a local fault stands out."""
    starts = group_starts(tally.mass, REGION_CUTS, 4 * LEAST_EXPECTED / tally.count)
    regions = [slice(*ends) for ends in pairwise([*starts, len(tally.mass)])]
    found = [one for region in regions if (one := _chi_square(tally, region, MOST_BINS_IN_REGION))]
    if len(starts) < 2 or not found:
        return None
    worst, p_value = smallest_of(np.array([p_value for _, p_value, _ in found]))
    statistic, _, observation = found[worst]
    return Evidence(
        "chi-square by region", statistic, p_value, observation, "One region has the wrong shape"
    )


def _chi_square(tally: Tally, cells: slice, most_bins: int) -> tuple[float, float, str] | None:
    """Statistic, p-value and words for the shape within `cells`, given their total."""
    mass, counts = tally.mass[cells], tally.counts[cells]
    total, share = int(counts.sum()), mass / mass.sum()
    planned = tally.count * mass.sum()
    bins = int(min(most_bins, 2 * planned**0.4, planned / (1.3 * LEAST_EXPECTED)))
    starts = group_starts(share, np.arange(1, bins) / max(bins, 1), LEAST_EXPECTED / planned)
    if not total or len(starts) < 2:
        return None
    seen, probability = _sums(counts, starts), _sums(share, starts)
    expected = total * probability
    residuals = (seen - expected) / np.sqrt(expected)

    # Leaving out the directions in which a fit moves the bins restores the χ² distribution exactly
    # (Dzhaparidze and Nikulin, 1974).
    slopes = np.add.reduceat(tally.fitted_scores[:, cells] * share, starts, axis=1)
    slopes -= np.outer(slopes.sum(axis=1), probability)
    fitted = orthonormal(slopes / np.sqrt(probability))
    freedom = len(starts) - 1 - len(fitted)
    if freedom < 1:
        return None
    kept = 1 - np.sum((fitted @ residuals) ** 2) / (residuals @ residuals + 1e-300)
    statistic = max(divergence(seen, expected) * float(kept), 0.0)

    worst = int(np.abs(residuals).argmax())
    edges = tally.boundaries[cells.start + np.r_[starts, len(mass)]]
    first, last, low, high = map(tally.position, edges[[0, -1, worst, worst + 1]])
    observation = (
        f"of {len(starts)} bins from {first} to {last}, the worst, "
        f"{low} to {high}, holds {int(seen[worst]):,} samples "
        f"where {expected[worst]:,.0f} are expected"
    )
    return statistic, float(special.chdtrc(freedom, statistic)), observation


def _running_sum(terms: Floats, tally: Tally) -> Floats:
    """Partial sums of terms that add up to zero, each from the nearer end for precision."""
    return np.where(tally.below < 0.5, np.cumsum(terms)[:-1], -np.cumsum(terms[::-1])[::-1][1:])


def _sums(values: Floats | Integers, starts: Integers) -> Floats:
    return np.add.reduceat(values, starts).astype(np.float64)


def _boundary_mass(mass: Floats) -> Floats:
    return (mass[:-1] + mass[1:]) / 2


def _density(z: Floats) -> Floats:
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
