"""Every planted fault is caught and named, and every check fails on some fault."""

import re

import numpy as np
import pytest
from scipy import stats

from support import faulty
from tinygauss.stats import Verdict, verify

MILLION = 10**6
SHAPE = {"Kolmogorov-Smirnov", "Anderson-Darling", "chi-square"}

# generator, count, checks that must fail, words that a finding must hold
FAULTS = [
    (faulty.sum_of_12_uniforms, MILLION, {"kurtosis", "tail counts", *SHAPE}, "too light"),
    (faulty.sigma_off_by_1_percent, MILLION, {"variance"}, r"deviation is 1\.0[01]\d* where 1 is"),
    (faulty.mean_off_by_1_percent, MILLION, {"mean", *SHAPE}, r"mean is 0\.0[01]\d* where 0 is"),
    (faulty.skewed, MILLION, {"skewness"}, "lopsided"),
    (faulty.clipped_at_4_sigma, MILLION, {"tail reach"}, r"clipped.*\+4σ"),
    (faulty.correlated, MILLION, {"autocorrelation"}, "lag 1 stands out"),
    (faulty.echo_of_a_buffer, MILLION, {"long-lag autocorrelation"}, "lag 4,096 stands out"),
    (faulty.faint_tone, MILLION, {"spectral flatness"}, "at 0.125 cycles"),
    (faulty.period_of_65536, MILLION, {"repeated runs"}, "again 65,536 samples later"),
    (
        faulty.dropout,
        MILLION,
        {"stuck values"},
        "64 equal values of 0 in a row, from sample 700,001",
    ),
    (faulty.buffer_sent_twice, MILLION, {"repeated runs"}, "256 samples from number 700,001 on"),
    (faulty.dependent_but_uncorrelated_pairs, MILLION, {"neighbouring pairs"}, "followed by"),
    (faulty.one_13_sigma_outlier, MILLION, {"outliers"}, r"number 700,001, is 13 \(\+13σ\)"),
    (faulty.one_nan, MILLION, {"non-finite values"}, "number 700,001"),
    (faulty.drifting_mean, MILLION, {"drift of the mean"}, "mean rises"),
    (faulty.drifting_sigma, MILLION, {"drift of the spread"}, "spread rises"),
    (faulty.small_quantile_table, MILLION, {"repeated values"}, "too few distinct values"),
    (faulty.notch, MILLION, {"chi-square by region"}, r"the worst, 2\.[45]"),
    (faulty.box_muller_16_bit, 10 * MILLION, {"tail reach"}, r"cut off.*4\.\d+σ"),
    (faulty.ziggurat_without_wedge_test, 10 * MILLION, {"chi-square by region"}, "wrong shape"),
]
HIDDEN_BY_FITTING = faulty.sigma_off_by_1_percent, faulty.mean_off_by_1_percent


def failed(result):
    return {check.name for check in result.failures}


def findings(result):
    return " ".join(check.finding for check in result.failures)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("generator", "count", "checks", "words"), FAULTS, ids=[row[0].__name__ for row in FAULTS]
)
def test_fault_is_caught_and_named(generator, count, checks, words):
    samples = generator(np.random.default_rng(1), count)
    result = verify(samples, mean=0, sigma=1)
    assert result.verdict is Verdict.FAILED
    assert checks <= failed(result)
    assert re.search(words, findings(result))
    assert len(result.findings) == 1
    assert set(result.findings[0].checks) == failed(result)
    assert verify(samples).passed == (generator in HIDDEN_BY_FITTING)


def test_every_check_of_a_normal_has_a_fault_that_fails_it():
    result = verify(np.random.default_rng(1).standard_normal(MILLION), mean=0, sigma=1)
    assert result.passed
    assert {check.name for check in result.checks} == set().union(*(row[2] for row in FAULTS))


def test_dependent_pairs_fool_the_correlation_checks():
    samples = faulty.dependent_but_uncorrelated_pairs(np.random.default_rng(2), MILLION)
    assert failed(verify(samples, mean=0, sigma=1)) == {"neighbouring pairs"}


def test_catches_clipped_tails_that_scipys_ks_passes():
    samples = faulty.clipped_at_4_sigma(np.random.default_rng(2), MILLION)
    assert stats.kstest(samples, "norm").pvalue > 0.01
    assert not verify(samples, mean=0, sigma=1).passed


def test_24_bit_box_muller_needs_more_than_a_million():
    samples = faulty.box_muller_24_bit(np.random.default_rng(1), MILLION)
    assert verify(samples, mean=0, sigma=1).passed


def test_a_short_excursion_is_placed():
    samples = np.random.default_rng(1).standard_normal(MILLION)
    samples[614_400:618_496] += 0.2
    assert "samples 614," in findings(verify(samples))


def test_a_period_longer_than_the_first_block_is_measured():
    samples = np.resize(np.random.default_rng(1).standard_normal(700_001), MILLION)
    assert "again 700,001 samples later" in findings(verify(samples))


@pytest.mark.parametrize("sigma", [0.4, 20])
def test_a_period_in_counts_is_measured(sigma):
    samples = np.rint(sigma * faulty.period_of_65536(np.random.default_rng(1), 200_000))
    assert "again 65,536 samples later" in findings(verify(samples))


@pytest.mark.parametrize(("cut", "is_seen"), [(-0.02, True), (0.4, False)])
def test_tail_reach_is_where_clipping_starts_to_show(cut, is_seen):
    samples = np.random.default_rng(3).standard_normal(MILLION)
    limit = verify(samples, mean=0, sigma=1).tail_reach + cut
    result = verify(samples.clip(-limit, limit), mean=0, sigma=1)
    assert ("tail reach" in failed(result)) == is_seen
