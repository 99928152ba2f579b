"""The counted cells beside their probabilities, with the normal fitted to them if need be."""

import math

import numpy as np

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats, Integers
from tinygauss.stats.claim import Claim
from tinygauss.stats.distributions import Distribution, Normal, masses
from tinygauss.stats.layout import Layout

NEGLIGIBLE = 1e-30  # a cell this unlikely is joined to its neighbour

# In log odds. Samples that were never such floats reach this less than once in a thousand.
_EVIDENCE_OF_PRINTING = 5


class Tally:
    """The cells that have a probability above zero, with their counts.

    Cell i holds the samples that lay between boundaries[i] and boundaries[i + 1] before rounding.
    """

    def __init__(self, totals: Accumulator) -> None:
        layout, claim = totals.layout, totals.layout.claim
        self.position = layout.position
        self.count = int(totals.cell_counts.sum())
        self.distribution = _fitted(layout, totals.cell_counts)
        self.layout_mass = masses(self.distribution, layout.boundaries)

        kept = np.flatnonzero(self.layout_mass > NEGLIGIBLE)
        self.counts: Integers = np.add.reduceat(totals.cell_counts, np.r_[0, kept[1:]])
        self.mass: Floats = self.layout_mass[kept] / self.layout_mass[kept].sum()
        self.boundaries: Floats = np.r_[-np.inf, layout.boundaries[kept[1:]], np.inf]
        self.midpoints = layout.midpoints[kept]
        self.values = (self.midpoints - layout.centre) / layout.scale
        # The probabilities on each side of the inner boundaries.
        self.below = np.cumsum(self.mass)[:-1]
        self.above = np.cumsum(self.mass[::-1])[::-1][1:]
        # A row for each fitted parameter: how a change in it moves each cell's log-probability.
        # Fitting removes these directions from the residuals.
        self.fitted_scores = np.empty((0, len(kept)))
        if claim.fits and isinstance(self.distribution, Normal):
            self.fitted_scores = _scores(self.distribution, claim, self.boundaries, self.mass)

    def fitted_directions(self) -> Floats:
        """The fitted scores, made orthonormal under the distribution."""
        root = np.sqrt(self.mass)
        return orthonormal(self.fitted_scores * root) / root


def likeliest_layout(totals: Accumulator) -> Layout:
    """Decide from the counts which float format, if any, the samples had before printing."""
    layout, counts = totals.layout, totals.cell_counts
    if len(layout.printings) == 1:
        return layout

    def likelihood(other: Layout) -> float:
        mass = masses(_fitted(other, counts), other.boundaries)
        doubt = 0 if other.printing == layout.printing else _EVIDENCE_OF_PRINTING
        return float(counts @ np.log(np.maximum(mass, NEGLIGIBLE))) - doubt

    return max(map(layout.printed_as, layout.printings), key=likelihood)


def _fitted(layout: Layout, counts: Integers) -> Distribution:
    if layout.claim.fits and isinstance(layout.distribution, Normal):
        return _fit(layout.distribution, layout.claim, layout.boundaries, counts)
    return layout.distribution


def orthonormal(rows: Floats) -> Floats:
    """An orthonormal basis of the rows' span."""
    sizes, vectors = np.linalg.eigh(rows @ rows.T)
    real = sizes > 1e-12 * sizes.max(initial=0)
    basis: Floats = (vectors[:, real] / np.sqrt(sizes[real])).T @ rows
    return basis


def _scores(distribution: Normal, claim: Claim, boundaries: Floats, mass: Floats) -> Floats:
    """The derivatives of each cell's log-probability by mean/σ and by log σ."""
    z = np.clip((boundaries - distribution.mean) / distribution.sigma, -40, 40)
    density = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    slopes = -np.diff(np.array([density, z * density])[[claim.fits_mean, claim.fits_sigma]])
    scores: Floats = np.divide(slopes, mass, out=np.zeros_like(slopes), where=mass > 1e-200)
    return scores


def _fit(distribution: Normal, claim: Claim, boundaries: Floats, counts: Integers) -> Normal:
    """Fit the normal to the cells by maximum likelihood, with Fisher scoring.

    Unlike the plain mean and variance, this is right for rounded and saturated samples too.
    """
    count = counts.sum()
    for _ in range(40):
        mass = masses(distribution, boundaries)
        scores = _scores(distribution, claim, boundaries, mass)
        information = (scores * mass) @ scores.T
        move = np.zeros(2)
        solution = np.linalg.lstsq(information, scores @ counts / count, rcond=1e-10)[0]
        move[[claim.fits_mean, claim.fits_sigma]] = np.clip(solution, -0.5, 0.5)
        distribution = Normal(
            float(distribution.mean + distribution.sigma * move[0]),
            distribution.sigma * math.exp(move[1]),
        )
        if np.abs(move).max() < 0.01 / math.sqrt(count):
            break
    return distribution
