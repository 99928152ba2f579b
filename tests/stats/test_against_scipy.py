"""The binned statistics and the tail formulas, against SciPy's unbinned and exact ones."""

import numpy as np
import pytest
from scipy import stats

from tinygauss.stats import pvalues, verify


def by_name(samples, **options):
    return {check.name: check for check in verify(samples, **options).checks}


@pytest.fixture(params=[(200, 0.2), (5000, 0.04), (300_000, 0.005)], ids=lambda p: f"n={p[0]}")
def samples(request):
    """Slightly off centre, so that p-values are small, where they matter."""
    count, shift = request.param
    return np.random.default_rng(4).standard_normal(count) + shift


def test_ks_is_within_one_cell_of_scipys(samples):
    ours, exact = (
        by_name(samples, mean=0, sigma=1)["Kolmogorov-Smirnov"],
        stats.kstest(samples, "norm"),
    )
    width = 2.0 ** np.ceil(np.log2(20 / min(20_480, 2048 + 64 * int(len(samples) ** 0.5))))
    assert -1e-7 <= exact.statistic - ours.statistic <= width * stats.norm.pdf(0)
    assert np.log(ours.p_value) == pytest.approx(np.log(exact.pvalue), rel=0.1, abs=0.1)


def test_anderson_darling_matches_the_unbinned_statistic(samples):
    exact = stats.goodness_of_fit(
        stats.norm, samples, known_params={"loc": 0, "scale": 1}, statistic="ad", n_mc_samples=1
    )
    ours = by_name(samples, mean=0, sigma=1)["Anderson-Darling"]
    assert ours.statistic == pytest.approx(exact.statistic, rel=0.01)


def test_fitted_statistics_match_scipys(samples):
    result = verify(samples)
    assert result.mean == pytest.approx(samples.mean(), abs=0.02 / len(samples) ** 0.5)
    assert result.sigma == pytest.approx(samples.std(), abs=0.02 / len(samples) ** 0.5)
    exact = stats.goodness_of_fit(stats.norm, samples, statistic="ad", n_mc_samples=1)
    assert by_name(samples)["Anderson-Darling"].statistic == pytest.approx(
        exact.statistic, abs=0.02
    )


@pytest.mark.parametrize("statistic", ["ad", "ks"])
def test_fitted_p_values_match_scipys_simulation(statistic):
    samples = np.random.default_rng(8).standard_t(14, 400)
    exact = stats.goodness_of_fit(
        stats.norm, samples, statistic=statistic, n_mc_samples=3999, random_state=1
    )
    ours = by_name(samples)[{"ad": "Anderson-Darling", "ks": "Kolmogorov-Smirnov"}[statistic]]
    assert 0.005 < exact.pvalue < 0.3
    assert ours.p_value == pytest.approx(exact.pvalue, rel=0.3)


def test_moments_match_scipys():
    samples = np.random.default_rng(4).standard_normal(300_000)
    count, known, fitted = len(samples), by_name(samples, mean=0, sigma=1), by_name(samples)
    assert known["mean"].statistic == pytest.approx(samples.mean() * count**0.5, abs=0.01)
    variance = (np.mean(samples**2) - 1) * (count / 2) ** 0.5
    assert known["variance"].statistic == pytest.approx(variance, abs=0.03)
    assert fitted["skewness"].statistic == pytest.approx(stats.skewtest(samples)[0], abs=0.1)
    assert fitted["kurtosis"].statistic == pytest.approx(stats.kurtosistest(samples)[0], abs=0.3)


def test_divergence_is_cressie_and_reads():
    seen, expected = np.array([0, 31, 18, 51]), np.array([10.0, 20, 30, 40])
    exact = stats.power_divergence(seen, expected, lambda_="cressie-read").statistic
    assert pvalues.divergence(seen, expected) == pytest.approx(exact)


@pytest.mark.parametrize("freedom", [1, 5, 60])
@pytest.mark.parametrize("p_value", [0.9, 0.4, 1e-2, 1e-5, 1e-9])
def test_weighted_chi_square_tail(freedom, p_value):
    value = 3 * stats.chi2.isf(p_value, freedom)
    found = pvalues.weighted_chi_square_tail(np.full(freedom, 3.0), value)
    assert found == pytest.approx(p_value, rel=0.15)


@pytest.mark.parametrize("p_value", [1e-2, 1e-6])
@pytest.mark.parametrize("quantile", [stats.gamma.ppf, stats.gamma.isf])
def test_saddlepoint_follows_both_tails_of_a_skewed_mean(p_value, quantile):
    edges = np.linspace(0, 60, 30_001)
    values, mass = (edges[:-1] + edges[1:]) / 2 - 1, -np.diff(stats.expon.sf(edges))
    mean = quantile(p_value / 2, 50) / 50 - 1
    assert pvalues.mean_two_sided(values, mass, mean, 50) == pytest.approx(p_value, rel=0.02)


@pytest.mark.parametrize(("seen", "tail"), [(60, stats.binom.cdf), (150, stats.binom.sf)])
def test_tail_counts_are_exact_binomial(seen, tail):
    found = pvalues.binomial_two_sided(np.array([seen]), 10**11, np.array([1e-9]))
    assert found[0] == pytest.approx(2 * tail(seen - (seen > 100), 10**11, 1e-9), rel=1e-4)
