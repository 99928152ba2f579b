"""The same battery against laws other than the normal."""

import numpy as np
import pytest
from scipy import stats

from support import faulty
from tinygauss.errors import InputError
from tinygauss.stats import Verdict, verify

COUNT = 100_000
GAPPED = stats.rv_histogram(([1, 3, 0, 0, 2], [0, 1, 2, 3, 4, 5]), density=True)()
LAWS = {
    "truncated": stats.truncnorm(-1, 2, loc=5, scale=0.1),
    "cut at 6.3": stats.truncnorm(-6.3, 6.3),
    "far tail": stats.truncnorm(6, np.inf),
    "exponential": stats.expon(),
    "Cauchy": stats.cauchy(),
    "gapped": GAPPED,
}


def failed(result):
    return {check.name for check in result.failures}


def draw(law, count=COUNT):
    return law.ppf(np.random.default_rng(1).random(count)).astype(np.float32)


@pytest.mark.parametrize("name", LAWS)
def test_own_samples_pass_and_slightly_wrong_ones_fail(name):
    law = LAWS[name]
    uniform = np.random.default_rng(1).random(COUNT)
    assert verify(np.float32(law.ppf(uniform)), distribution=law).failures == ()
    assert "Anderson-Darling" in failed(verify(law.ppf(uniform**1.03), distribution=law))


def test_result_describes_the_law():
    law = LAWS["truncated"]
    result = verify(draw(law, 5000), distribution=law)
    assert result.against == "truncnorm(-1, 2, loc=5, scale=0.1)"
    assert (result.mean, result.sigma) == pytest.approx((law.mean(), law.std()), rel=1e-4)
    assert not result.mean_fitted


def test_one_sample_in_a_stretch_of_zero_density_fails():
    samples = draw(GAPPED)
    samples[77] = 3.25
    (failure,) = verify(samples, distribution=GAPPED).failures
    assert failure.name == "impossible values"
    assert "near 3.25" in failure.finding


@pytest.mark.parametrize(("value", "failures"), [(5.9999, {"outliers"}), (6, set())])
def test_the_support_is_closed_and_strict(value, failures):
    samples = draw(LAWS["far tail"], 5000)
    samples[77] = value
    assert failed(verify(samples, distribution=LAWS["far tail"])) == failures


def test_correlation_shows_under_heavy_tails():
    normal = faulty.correlated(np.random.default_rng(1), COUNT, correlation=0.03)
    samples = stats.cauchy.ppf(stats.norm.cdf(normal))
    assert "autocorrelation" in failed(verify(samples, distribution=stats.cauchy()))


def test_rounded_samples_of_another_law_pass():
    law = stats.truncnorm(-2, 2, scale=20)
    result = verify(np.rint(draw(law)), distribution=law)
    assert (result.verdict, result.step) == (Verdict.PASSED, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"distribution": "norm"},
        {"distribution": stats.truncnorm},
        {"distribution": stats.poisson(3)},
        {"distribution": stats.truncnorm(3, -3)},
        {"distribution": stats.norm(), "sigma": 2},
    ],
)
def test_unusable_distributions_are_refused(options):
    with pytest.raises(InputError, match="distribution"):
        verify([0.5, 1.5], **options)
