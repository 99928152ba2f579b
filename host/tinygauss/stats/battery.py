"""From totals to one verdict.

The checks share alpha by their weights, so by Bonferroni's inequality the chance that any of them
fails a good generator is at most alpha, however they depend on one another.
"""

from collections.abc import Iterator

import numpy as np

from tinygauss.stats import wording
from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.checks import Outcome, drift, moments, repeats, serial, shape, tails
from tinygauss.stats.curves import curves
from tinygauss.stats.grids import StepGrid
from tinygauss.stats.laws import Normal
from tinygauss.stats.result import Check, Verdict, Verification
from tinygauss.stats.tally import Tally

FEWEST_SAMPLES = 100
FEWEST_OFF_THE_MODE = 50  # coarse rounding leaves little to learn from most samples


def conclude(totals: Accumulator) -> Verification:
    layout, claim = totals.layout, totals.layout.claim
    finite = totals.count - totals.non_finite.count
    can_tally = finite > 0 and not (claim.fits and (layout.is_constant or finite < FEWEST_SAMPLES))
    tally = Tally(totals) if can_tally else None
    shortage = _shortage(totals, tally)
    spectrum = serial.Spectrum(totals)

    outcomes: list[Outcome | None] = [tails.non_finite(totals)]
    if claim.fits and layout.is_constant and finite >= FEWEST_SAMPLES:
        outcomes.append(_no_spread(totals))
    if tally and not (shortage and claim.fits):
        outcomes += _exact_checks(totals, tally)
    elif tally and _exceeds_limits(totals):
        outcomes.append(tails.outliers(totals, tally))
    if tally and not shortage:
        outcomes += _large_sample_checks(totals, tally, spectrum)
    checks = _judge([outcome for outcome in outcomes if outcome], claim.alpha)

    verdict = Verdict.TOO_FEW if shortage else Verdict.PASSED
    if not all(check.passed for check in checks):
        verdict = Verdict.FAILED
    reach = None
    if not shortage:
        threshold = next(check.threshold for check in checks if check.name == tails.REACH_NAME)
        reach = tails.visible_depth(finite, threshold)
    mean, sigma = _mean_and_sigma(totals, tally)
    return Verification(
        verdict=verdict,
        summary=wording.summary(verdict, totals, checks, reach, shortage),
        count=totals.count,
        alpha=float(claim.alpha),
        against=wording.against(layout, mean, sigma),
        mean=mean,
        sigma=sigma,
        mean_fitted=claim.fits_mean,
        sigma_fitted=claim.fits_sigma,
        step=float(layout.grid.step) if isinstance(layout.grid, StepGrid) else None,
        tail_reach=reach,
        notes=tuple(wording.notes(totals, checks)) if tally else (),
        checks=checks,
        curves=curves(totals, tally, spectrum) if tally and not shortage else None,
    )


def _shortage(totals: Accumulator, tally: Tally | None) -> str | None:
    """Why the samples are too few to pass, if they are."""
    if tally is None or tally.count < FEWEST_SAMPLES:
        return f"the battery needs at least {FEWEST_SAMPLES}"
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


def _exceeds_limits(totals: Accumulator) -> bool:
    low, high = totals.layout.claim.limits or (-np.inf, np.inf)
    return totals.lowest[0] < low or totals.highest[0] > high


def _exact_checks(totals: Accumulator, tally: Tally) -> Iterator[Outcome | None]:
    yield tails.outliers(totals, tally)
    yield tails.impossible_values(totals, tally)
    yield tails.off_grid(totals)
    yield tails.tail_reach(totals, tally)
    yield tails.tail_counts(tally)


def _large_sample_checks(
    totals: Accumulator, tally: Tally, spectrum: serial.Spectrum
) -> Iterator[Outcome | None]:
    yield from moments.moments(totals, tally)
    deviation = shape.Deviation(tally)
    yield shape.kolmogorov_smirnov(deviation)
    yield shape.anderson_darling(deviation)
    yield shape.chi_square(tally)
    yield shape.chi_square_by_region(tally)
    if spectrum.is_usable:
        yield serial.autocorrelation(totals, spectrum)
        yield serial.long_lags(totals)
        yield serial.flatness(spectrum)
        yield serial.neighbour_pairs(totals)
        yield from drift.drift(totals)
    yield repeats.repeated_values(totals, tally)
    yield repeats.repeated_runs(totals)


def _no_spread(totals: Accumulator) -> Outcome:
    head = totals.layout.head
    observation = (
        f"the first {len(head):,} samples are all {head[0]:g}"
        if len(head) and head.min() == head.max()
        else "the first samples hold no two distinct numbers of a usable size"
    )
    return Outcome("spread", 0.0, 0.0, observation, "There is no noise to test")


def _judge(outcomes: list[Outcome], alpha: float) -> tuple[Check, ...]:
    total_weight = sum(outcome.weight for outcome in outcomes)
    checks = []
    for outcome in outcomes:
        threshold = float(alpha * outcome.weight / total_weight)
        passed = bool(outcome.p_value >= threshold)
        words = outcome.observation if passed else f"{outcome.fault}: {outcome.observation}"
        statistic, p_value = map(float, np.nan_to_num([outcome.statistic, outcome.p_value]))
        finding = f"{words[0].upper()}{words[1:]}."
        checks.append(Check(outcome.name, statistic, p_value, threshold, passed, finding))
    return tuple(checks)


def _mean_and_sigma(totals: Accumulator, tally: Tally | None) -> tuple[float | None, float | None]:
    if tally is None:
        mean, sigma = totals.layout.claim.mean, totals.layout.claim.sigma
        return None if mean is None else float(mean), None if sigma is None else float(sigma)
    if isinstance(tally.law, Normal):
        return tally.law.mean, tally.law.sigma
    mean, sigma, _, _ = moments.expected_moments(totals, tally)
    return mean, sigma
