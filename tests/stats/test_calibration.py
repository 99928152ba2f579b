"""Good samples fail no more often than alpha. benchmarks/calibration.py does this at scale."""

import numpy as np
import pytest
from scipy import special

from support.sound import FORMS, draw, false_alarms
from tinygauss.stats import verify
from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.blocks import BLOCK
from tinygauss.stats.checks import moments, serial, shape, tails
from tinygauss.stats.claim import Claim
from tinygauss.stats.layout import Layout
from tinygauss.stats.tally import Tally

pytestmark = pytest.mark.slow

FITS = pytest.mark.parametrize("fit", [(), ("mean", "sigma")], ids=["known", "fitted"])


@FITS
def test_false_alarm_rate_is_under_alpha_and_not_far_under(fit):
    alphas, runs, failed = (0.001, 0.25), 0, 0
    for number, form in enumerate(FORMS):
        for count, repeats in (300, 24), (5000, 12):
            seeds = [(number, count, len(fit), turn) for turn in range(repeats)]
            judged, alarms, _ = false_alarms(form, count, seeds, fit, alphas)
            runs, failed = runs + judged, failed + alarms
    assert runs > 380
    assert failed[0] <= 2
    assert 0.25 / 2.5 < failed[1] / runs <= 0.25


@FITS
@pytest.mark.parametrize("form", FORMS)
def test_good_samples_pass_at_a_million(form, fit):
    samples, options = draw(form, 10**6, 5, fit)
    assert verify(samples, **options).failures == ()


@pytest.mark.parametrize("fit", [("mean",), ("sigma",), ("mean", "sigma")], ids=" and ".join)
def test_fitted_p_values_are_uniform(fit):
    """Without the corrections for fitting they would crowd towards 1."""
    p_values = {"Kolmogorov-Smirnov": [], "Anderson-Darling": [], "chi-square": [], "kurtosis": []}
    for seed in range(120):
        samples, options = draw("counts, σ 3", 2000, seed, fit)
        for check in verify(samples, **options).checks:
            p_values.get(check.name, []).append(check.p_value)
    for name, values in p_values.items():
        assert 0.12 < np.mean(np.array(values) < 0.25) < 0.38, name


def marginal_p_values(values, chances, claim, count):
    """The checks on the histogram of `count` draws, without drawing them one by one."""
    rng = np.random.default_rng(1)
    totals = Accumulator(Layout(rng.choice(values, BLOCK, p=chances), claim))
    cells = totals.layout.cells_of(values)
    np.add.at(totals.cell_counts, cells, rng.multinomial(count, chances))
    tally = Tally(totals)
    deviation = shape.Deviation(tally)
    outcomes = [
        *moments.moments(totals, tally),
        shape.kolmogorov_smirnov(deviation),
        shape.anderson_darling(deviation),
        shape.chi_square(tally),
        shape.chi_square_by_region(tally),
        tails.tail_counts(tally),
    ]
    return [outcome.p_value for outcome in outcomes]


@pytest.mark.parametrize("is_fitted", [False, True])
@pytest.mark.parametrize(("mean", "sigma"), [(1024, 1), (-1000, 0.01), (3e4, 0.01)])
def test_float32_rounding_raises_no_alarm_at_a_trillion(mean, sigma, is_fitted):
    ends = np.float32([mean - 8 * sigma, mean + 8 * sigma]).view(np.int32)
    values = np.sort(np.arange(ends.min(), ends.max(), dtype=np.int32).view(np.float32))
    halfway = (values[:-1].astype(float) + values[1:]) / 2
    chances = np.diff(special.ndtr((halfway - mean) / sigma), prepend=0, append=1)
    claim = Claim() if is_fitted else Claim(mean, sigma)
    assert min(marginal_p_values(values, chances, claim, 10**12)) > 1e-3
    if not is_fitted:
        shifted = Claim(mean + 2e-5 * sigma, sigma)
        assert min(marginal_p_values(values, chances, shifted, 10**12)) < 1e-9


def test_float32_arithmetic_errs_far_less_than_the_noise_at_1e11():
    block = np.random.default_rng(1).standard_normal(BLOCK, dtype=np.float32)
    totals = Accumulator(Layout(block, Claim(0, 1)))
    totals.add(block)
    scores = totals.layout.scores[totals.layout.head_cells()].astype(float).reshape(-1, 1024)
    scores -= scores.mean()
    exact = [np.sum(scores * np.roll(scores, lag, 1)) / np.sum(scores**2) for lag in range(1, 512)]
    found = serial.Spectrum(totals).correlations() - 1 / (BLOCK - 1)
    assert np.abs(found - exact).max() < 0.05 / np.sqrt(1e11)
