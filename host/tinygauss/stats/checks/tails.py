"""The tails and the extremes, and samples that should not exist at all."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.checks import GUARD_WEIGHT, Evidence
from tinygauss.stats.distributions import Normal
from tinygauss.stats.grids import StepGrid
from tinygauss.stats.pvalues import at_least_once, binomial_two_sided, smallest_of
from tinygauss.stats.tally import Tally

TAIL_DEPTHS = np.arange(
    2.0, 9.0, 0.5
)  # in σ, or at the same probabilities for another distribution
REACH_NAME = "tail reach"
REACH_TRIES = 3  # the lower tail, the upper tail and both


@dataclass(frozen=True)
class Tail:
    """Counts beyond some boundaries on one side."""

    boundaries: Floats
    seen: Floats
    probability: Floats


def count_tails(tally: Tally, depths: Floats, least_expected: float) -> tuple[Tail, Tail]:
    """The lower and the upper tail, each from the centre outwards."""
    tails = []
    for side, probabilities in (1, tally.below), (-1, tally.above):
        probabilities, counts = probabilities[::side], np.cumsum(tally.counts[::side])[:-1]
        at = np.unique(np.searchsorted(probabilities, special.ndtr(-depths), side="right") - 1)[
            ::-1
        ]
        at = at[at >= 0]
        at = at[probabilities[at] * tally.count >= least_expected]
        tails.append(Tail(tally.boundaries[1:-1][::side][at], counts[at] * 1.0, probabilities[at]))
    return tails[0], tails[1]


def tail_counts(tally: Tally) -> Evidence | None:
    lower, upper = count_tails(tally, TAIL_DEPTHS, 0.05)
    rows = [
        (f"{side} {tally.position(boundary)}", seen, probability)
        for side, tail in (("below", lower), ("above", upper))
        for boundary, seen, probability in zip(
            tail.boundaries, tail.seen, tail.probability, strict=True
        )
    ]
    if len(lower.seen) == len(upper.seen):  # a symmetric fault shows sooner in both together
        rows += [
            (f"outside {tally.position(low)} to {tally.position(high)}", seen, probability)
            for low, high, seen, probability in zip(
                lower.boundaries,
                upper.boundaries,
                lower.seen + upper.seen,
                lower.probability + upper.probability,
                strict=True,
            )
        ]
    if not rows:
        return None
    places, seen, probability = (np.array(column) for column in zip(*rows, strict=True))
    worst, p_value = smallest_of(binomial_two_sided(seen, tally.count, probability))
    expected = tally.count * probability[worst]
    return Evidence(
        "tail counts",
        float(seen[worst] / expected),
        p_value,
        f"{int(seen[worst]):,} samples lie {places[worst]} where {expected:,.1f} are expected",
        f"A tail is too {'heavy' if seen[worst] > expected else 'light'}",
    )


def outliers(totals: Accumulator, tally: Tally) -> Evidence:
    """Is the most extreme sample further out than so many samples should reach?"""
    probabilities = _probabilities_beyond(totals, tally, inwards=True)
    side = int(np.argmin(probabilities))
    value, position = (totals.lowest, totals.highest)[side]
    return Evidence(
        "outliers",
        value,
        at_least_once(2 * probabilities[side], tally.count),
        f"the most extreme sample, number {position + 1:,}, is {_place(value, tally)}",
        "A sample is impossibly far out",
    )


def tail_reach(totals: Accumulator, tally: Tally) -> Evidence:
    """Do the extremes stop short of where so many samples should reach?"""
    lower, upper = _probabilities_beyond(totals, tally, inwards=False)
    probabilities = np.minimum([lower, upper, 2 * min(lower, upper)], 1)
    worst, p_value = smallest_of(np.exp(special.xlog1py(tally.count, -probabilities)))
    low, high = _place(totals.lowest[0], tally), _place(totals.highest[0], tally)
    missing = tally.count * (lower, upper, lower + upper)[worst]
    span = (f"below {low}", f"above {high}", f"outside {low} to {high}")[worst]
    return Evidence(
        REACH_NAME,
        missing,
        p_value,
        f"no sample lies {span}, where {missing:,.1f} are expected",
        ("The lower tail is", "The upper tail is", "The tails are")[worst] + " cut off or clipped",
        weight=0.5,
    )


def visible_depth(count: int, threshold: float) -> float:
    """The depth in σ at which cutting off both tails is sure to fail `tail_reach`."""
    probability = -math.expm1(math.log(threshold / REACH_TRIES) / count)
    return float(-special.ndtri(probability / 2))


def impossible_values(totals: Accumulator, tally: Tally) -> Evidence | None:
    """Samples in stretches of zero density, between parts of the distribution's support."""
    layout, mass = totals.layout, tally.layout_mass
    inside = np.minimum(np.cumsum(mass), np.cumsum(mass[::-1])[::-1]) > 1e-12
    empty = mass <= 1e-15
    if not (isinstance(layout.grid, StepGrid) and layout.width == 1):
        empty[1:-1] &= empty[:-2] & empty[2:]  # float arithmetic may spill over a stretch's edge
    empty &= inside & (np.diff(layout.boundaries) > 0)
    if layout.claim.distribution is None or not empty.any():
        return None
    counts = totals.cell_counts * empty
    seen = int(counts.sum())
    where = f", most of all near {tally.position(layout.midpoints[counts.argmax()])}" * bool(seen)
    return Evidence(
        "impossible values",
        seen,
        at_least_once(float(mass[empty].sum()), tally.count) if seen else 1.0,
        f"{seen:,} samples lie where the density is zero{where}",
        "Some values cannot come from this distribution",
        GUARD_WEIGHT,
    )


def non_finite(totals: Accumulator) -> Evidence:
    seen = totals.non_finite
    observation = f"{seen.count:,} of the samples, first number {seen.first + 1:,}"
    return Evidence(
        "non-finite values",
        seen.count,
        0.0 if seen.count else 1.0,
        observation if seen.count else "no sample is missing, NaN or infinite",
        "Values are missing, NaN or infinite",
        GUARD_WEIGHT,
    )


def off_grid(totals: Accumulator) -> Evidence | None:
    seen, grid = totals.off_grid, totals.layout.grid
    if not isinstance(grid, StepGrid):
        return None
    where = f", first number {seen.first + 1:,}" if seen.count else ""
    return Evidence(
        "rounding",
        seen.count,
        0.0 if seen.count else 1.0,
        f"{seen.count:,} samples lie between the steps of {grid.step:.6g}{where}",
        "The rounding changes during the run",
        GUARD_WEIGHT,
    )


def _probabilities_beyond(
    totals: Accumulator, tally: Tally, *, inwards: bool
) -> tuple[float, float]:
    """The probabilities of a sample below the lowest and of one above the highest.

    Rounding hides where an extreme really was. It is moved as far as the rounding allows, in the
    direction that favours the generator.
    """
    layout = totals.layout
    extremes = np.array([totals.lowest[0], totals.highest[0]])
    is_exact = isinstance(layout.grid, StepGrid) or layout.grid.base == 10
    slack = layout.grid.quantum(extremes) * (0.5 if is_exact else 1.5) + layout.scale * 2.0**-22
    if layout.printing:
        slack += 1.5 * layout.printing.source.quantum(extremes)
    if isinstance(layout.grid, StepGrid):
        extremes = layout.grid.values(np.rint(layout.grid.codes(extremes)))
    low, high = extremes + slack * ((1, -1) if inwards else (-1, 1))
    lower, upper = float(tally.distribution.cdf(low)), float(tally.distribution.sf(high))
    if layout.claim.limits:
        floor, ceiling = layout.claim.limits
        lower, upper = lower * (low >= floor), upper * (high <= ceiling)
    return lower, upper


def _place(value: float, tally: Tally) -> str:
    place, normal = tally.position(value, 7), tally.distribution
    if isinstance(normal, Normal):
        return f"{place} ({(value - normal.mean) / normal.sigma:+.3g}σ)"
    return place
