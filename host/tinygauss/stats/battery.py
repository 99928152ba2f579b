"""From totals to one verdict.

Each check gets a share of alpha, by its weight. By Bonferroni's inequality, a good generator then
fails any of them with a probability of at most alpha, even though the checks depend on one another.
"""

from collections.abc import Iterator

import numpy as np

from tinygauss.stats import power, wording
from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.causes import Diagnosis
from tinygauss.stats.checks import Evidence, drift, moments, repeats, serial, shape, tails
from tinygauss.stats.curves import curves
from tinygauss.stats.distributions import Normal
from tinygauss.stats.grids import StepGrid
from tinygauss.stats.result import Check, Verdict, Verification
from tinygauss.stats.tally import Tally, likeliest_layout

# If no cell has a higher probability than this, rounding adds under 0.01% to σ.
_FINE_CELL = 0.02


def conclude(totals: Accumulator) -> Verification:
    claim, is_constant = totals.layout.claim, totals.layout.is_constant
    finite = totals.count - totals.non_finite.count
    tally = None
    if finite > 0 and not (claim.fits and (is_constant or finite < power.FEWEST_TO_CHECK)):
        totals.layout = likeliest_layout(totals)
        tally = Tally(totals)
    unchecked = power.why_unchecked(totals, tally)
    spectrum = serial.Spectrum(totals)

    outcomes: list[Evidence | None] = [tails.non_finite(totals)]
    if claim.fits and is_constant and finite >= power.FEWEST_TO_CHECK:
        outcomes.append(_no_spread(totals))
    if tally and not (unchecked and claim.fits):
        outcomes += _exact_checks(totals, tally)
    elif tally and _exceeds_limits(totals):
        outcomes.append(tails.outliers(totals, tally))
    if tally and not unchecked:
        outcomes += _large_sample_checks(totals, tally, spectrum)
    judged = _judge([outcome for outcome in outcomes if outcome], claim.alpha)
    diagnosis = Diagnosis(totals, None if unchecked else tally, spectrum, judged)

    shortage = unchecked
    if tally and not unchecked and not diagnosis.findings:
        shortage = power.why_no_pass(totals, tally)
    verdict = Verdict.TOO_FEW if shortage else Verdict.PASSED
    if not all(check.passed for check in judged):
        verdict = Verdict.FAILED
    reach = None
    if not shortage:
        threshold = next(check.threshold for check in judged if check.name == tails.REACH_NAME)
        reach = tails.visible_depth(finite, threshold)
    mean, sigma = _mean_and_sigma(totals, tally)
    own_mean, own_sigma = _own_figures(totals) if finite else (None, None)
    against = wording.against(totals.layout, mean, sigma)
    grid = totals.layout.grid
    return Verification(
        verdict=verdict,
        summary=wording.summary(verdict, totals, diagnosis, against, reach, shortage),
        count=totals.count,
        alpha=float(claim.alpha),
        against=against,
        mean=mean,
        sigma=sigma,
        mean_fitted=claim.fits_mean,
        sigma_fitted=claim.fits_sigma,
        step=float(grid.step) if isinstance(grid, StepGrid) else None,
        tail_reach=reach,
        notes=tuple(wording.notes(totals, diagnosis)) if tally else (),
        checks=diagnosis.checks,
        curves=curves(totals, tally, spectrum) if tally and not unchecked else None,
        findings=diagnosis.findings,
        sample_mean=own_mean,
        sample_sigma=own_sigma,
    )


def _exceeds_limits(totals: Accumulator) -> bool:
    low, high = totals.layout.claim.limits or (-np.inf, np.inf)
    return totals.lowest[0] < low or totals.highest[0] > high


def _exact_checks(totals: Accumulator, tally: Tally) -> Iterator[Evidence | None]:
    yield tails.outliers(totals, tally)
    yield tails.impossible_values(totals, tally)
    yield tails.off_grid(totals)
    yield tails.tail_reach(totals, tally)
    yield tails.tail_counts(tally)


def _large_sample_checks(
    totals: Accumulator, tally: Tally, spectrum: serial.Spectrum
) -> Iterator[Evidence | None]:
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
    yield repeats.stuck_values(totals, tally)
    yield repeats.repeated_runs(totals)


def _no_spread(totals: Accumulator) -> Evidence:
    head = totals.layout.head
    observation = (
        f"the first {len(head):,} samples are all {head[0]:.15g}"
        if len(head) and head.min() == head.max()
        else "the first samples hold no two distinct numbers of a usable size"
    )
    return Evidence("spread", 0.0, 0.0, observation, "There is no noise to test")


def _judge(outcomes: list[Evidence], alpha: float) -> tuple[Check, ...]:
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


def _own_figures(totals: Accumulator) -> tuple[float, float]:
    """The samples' mean and σ, kept finite so that JSON can hold them."""
    mean, sigma = np.nan_to_num(totals.mean_and_sigma()).tolist()
    return mean, sigma


def _mean_and_sigma(totals: Accumulator, tally: Tally | None) -> tuple[float | None, float | None]:
    if tally is None:
        mean, sigma = totals.layout.claim.mean, totals.layout.claim.sigma
        return None if mean is None else float(mean), None if sigma is None else float(sigma)
    if isinstance(tally.distribution, Normal):
        claim, distribution = totals.layout.claim, tally.distribution
        # The fitted figures differ from the samples' own only under coarse rounding or saturation.
        # Elsewhere, show the samples' own, which are exact.
        if (tally.mass.max() > _FINE_CELL or claim.limits) and not totals.beyond_cells[0]:
            return distribution.mean, distribution.sigma
        mean, sigma = _own_figures(totals)
        return (
            mean if claim.fits_mean else distribution.mean,
            sigma if claim.fits_sigma else distribution.sigma,
        )
    mean, sigma, _, _ = moments.expected_moments(totals, tally)
    return mean, sigma
