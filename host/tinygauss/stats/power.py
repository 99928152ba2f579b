"""Decides whether there are enough samples for a pass to mean something.

The yardstick is uniform noise that is rounded like the samples, and is as close to them as the
stated mean and σ allow. Wherever a pass is possible, such noise fails at least 99 times in 100. The
constants here are set by `benchmarks/uniform_noise.py`, which measures that.
"""

import math
from itertools import combinations

import numpy as np

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.distributions import Normal
from tinygauss.stats.grids import FLOAT32, FLOAT64
from tinygauss.stats.tally import Tally

FEWEST_TO_CHECK = 100  # below this the p-values of the large-sample checks do not hold
FEWEST_OFF_THE_MODE = 50  # coarse rounding leaves little to learn from most samples
COARSEST_FOUND_STEP = 1.5  # in σ. Beyond it, three levels hold nearly all the samples.
# When one value has a higher probability than this, rounding hides part of the shape.
_COARSE_CELL = 0.05
# Samples whose `_distance_from_uniform` is below this need more than `fewest_to_pass`, in
# proportion.
_DISTANCE_FOR_FEWEST = 1 / 15


def fewest_to_pass(alpha: float) -> int:
    """300 at the default. A smaller alpha makes every check harder to fail."""
    return round(180 - 40 * math.log10(alpha))


def why_unchecked(totals: Accumulator, tally: Tally | None) -> str | None:
    """Why the large-sample checks cannot run, if they cannot."""
    if tally is None or tally.count < FEWEST_TO_CHECK:
        return _needs(fewest_to_pass(totals.layout.claim.alpha))
    fits = totals.layout.claim.fits
    counts = tally.counts if fits else tally.mass * tally.count
    if tally.count - counts.max() < FEWEST_OFF_THE_MODE or len(counts) < 2:
        return (
            f"rounding this coarse needs at least {FEWEST_OFF_THE_MODE} "
            "that differ from the commonest value"
        )
    if fits and np.count_nonzero(counts) < 3:
        return "they take only two values, and fitting a normal needs three"
    return None


def why_no_pass(totals: Accumulator, tally: Tally) -> str | None:
    """Why checks that all passed would prove too little, if they would."""
    layout = totals.layout
    fewest = fewest_to_pass(layout.claim.alpha)
    if tally.count < fewest:
        return _needs(fewest)
    sigma = tally.distribution.sigma if isinstance(tally.distribution, Normal) else layout.scale
    step = float(layout.quantum(np.array([layout.centre]))[0])
    is_found = layout.claim.step is None and layout.grid not in (FLOAT32, FLOAT64)
    if is_found and step > COARSEST_FOUND_STEP * sigma:
        return (
            f"they lie on steps of {step:.6g}, or {step / sigma:.2g}σ, which nobody stated. "
            f"If they are meant to be rounded so coarsely, give --step {step:.6g}"
        )
    if isinstance(tally.distribution, Normal) and tally.mass.max() > _COARSE_CELL:
        distance = _distance_from_uniform(totals, tally, tally.distribution)
        fewest = math.ceil(fewest * _DISTANCE_FOR_FEWEST / max(distance, 1e-12))
        if tally.count < fewest:
            other_way = ", or a stated mean and σ" if layout.claim.fits else ""
            return (
                "with so few levels, telling them from uniform noise takes about "
                f"{float(f'{fewest * 1.05:.2g}'):,.0f} samples{other_way}"
            )
    return None


def _needs(fewest: int) -> str:
    return f"a pass needs at least {fewest}"


def _distance_from_uniform(totals: Accumulator, tally: Tally, distribution: Normal) -> float:
    """The evidence that one sample gives against the nearest uniform noise, over the same cells.

    This is twice the squared Hellinger distance. Where a uniform matches the normal on all the
    levels that it reaches, it is the probability of the other levels.
    """
    from scipy import optimize

    claim = totals.layout.claim
    edges, roots = (tally.boundaries - distribution.mean) / distribution.sigma, np.sqrt(tally.mass)

    def distance(move: Floats) -> float:
        centre, stretch = move * (claim.fits_mean, claim.fits_sigma)
        half_width = math.sqrt(3) * math.exp(stretch)
        uniform = np.diff(np.clip((edges - centre) / half_width, -1, 1)) / 2
        return float(np.sum((np.sqrt(uniform) - roots) ** 2))

    # The minimum can be very narrow, so the search needs a close start. For each two edges, try the
    # uniform that has the same probability beyond them as the normal has.
    inner, starts = edges[1:-1], [np.array([0, stretch]) for stretch in np.linspace(-0.3, 0.9, 25)]
    near = np.unique(np.searchsorted(inner, np.arange(-6, 6)).clip(max=len(inner) - 1))
    for low, high in combinations(near, 2):
        width = (inner[high] - inner[low]) / (tally.below[high] - tally.below[low] + 1e-9)
        centre = inner[low] + width * (0.5 - tally.below[low])
        starts.append(np.array([centre, math.log(width / math.sqrt(12))]))
    start = min(starts, key=distance)
    corners = start + np.array([[0, 0], [0.1, 0], [0, 0.05]])
    options = {"initial_simplex": corners, "xatol": 1e-4, "fatol": 1e-9}
    return float(optimize.minimize(distance, start, method="Nelder-Mead", options=options).fun)
