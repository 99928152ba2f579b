"""One fault gives one finding, which names it."""

import re

import numpy as np
import pytest
from scipy.signal import lfilter

from tinygauss.stats import verify

COUNT = 20_000
Z = np.random.default_rng(1).standard_normal(COUNT)
TIME = np.arange(COUNT)
RNG = np.random.default_rng(2)


def between(start, end):
    return (start <= TIME) & (end > TIME)


def filtered(pole, z=Z):
    return lfilter([np.sqrt(1 - pole**2)], [1, -pole], z)


CAUSES = {
    "small shift": (Z + 0.3 * between(12_288, COUNT), "level shifts.*12,289 to 20,000 is above"),
    "huge shift": (Z + 100 * between(12_288, COUNT), "level shifts.*12,289 to 20,000 is above"),
    "pulse": (np.rint(1.2 * Z) - 35 * between(2100, 2300), "level shifts.*2,049 to 2,560 is below"),
    "trend": (Z + 3 * TIME / COUNT, "mean drifts: the mean rises"),
    "burst": (Z + 4 * Z * between(5120, 7168), "spread changes.*5,121 to 7,168 is above"),
    "stuck high": (np.where(between(9000, 11_000), 3, Z), "2,000 equal values of 3"),
    "every buffer twice": (np.repeat(Z.reshape(-1, 100), 2, 0).ravel(), "sequence repeats"),
    "spike": (Z + 20 * (TIME == 77), "impossibly far out.*number 78"),
    "clipped": (Z.clip(-2, 2), "clipped"),
    "heavy tails": (RNG.laplace(size=COUNT), "wrong weight"),
    "small table": (RNG.choice(Z[:300], COUNT), "too few distinct values"),
    "error code": (np.where(RNG.random(COUNT) < 0.2, 57, Z), "one value 57 comes 3,983"),
    "hum": (Z + 0.5 * np.sin(TIME * 2 * np.pi / 16), "correlated.*at 0.0625 cycles"),
    "filtered": (np.rint(400 * filtered(0.9)), r"correlated.*lag 1 .* of 0\.9\."),
    "slow counts": (np.rint(2 * filtered(0.99)), "correlated.*lag 1 "),
    "random walk": (np.cumsum(Z), "correlated.*lag 1 "),
    "band-pass": (lfilter([1], [1, 0, 0.95], Z), "correlated"),
    "sample and hold": (np.repeat(Z, 2), r"correlated.*lag 1 .* of 0\.(49|5)\."),
}


@pytest.mark.parametrize("name", CAUSES)
def test_one_fault_is_one_finding(name):
    samples, words = CAUSES[name]
    result = verify(samples)
    (finding,) = result.findings
    assert re.search(words, finding.words)
    assert set(finding.checks) == {check.name for check in result.failures}
    assert result.summary.endswith(f"Cause: {finding.cause}.")


@pytest.mark.parametrize("options", [{}, {"mean": 0, "sigma": 1}])
def test_correlated_samples_get_no_check_that_assumes_independence(options):
    result = verify(filtered(0.9), **options)
    names = " ".join(check.name for check in result.checks)
    assert not any(word in names for word in ("drift", "chi", "mean", "tail", "Anderson"))
    assert "pass every check, shape and drift included" in result.notes[-1]


def test_a_wrong_shape_shows_in_samples_that_lie_far_apart():
    assert "fail too" in verify(filtered(0.2, RNG.random(COUNT))).notes[-1]


def test_an_error_code_in_every_fifth_place_is_named_too():
    _, second = verify(np.where(TIME % 5 == 4, 57, Z)).findings
    assert "one value 57 comes 4,000 times" in second.words


def test_correlation_comes_first_and_hides_no_other_fault():
    samples = filtered(0.9)
    samples[5], samples[9000:9064] = np.nan, 0
    causes = [finding.cause for finding in verify(samples).findings]
    assert causes == ["autocorrelation", "non-finite values", "stuck values"]


@pytest.mark.parametrize(
    ("samples", "causes"),
    [(Z + 3, ["mean"]), (50 * (Z - Z.mean()), ["variance"]), (2 * Z + 1, ["mean", "variance"])],
)
def test_a_wrong_mean_and_a_wrong_sigma_are_told_apart(samples, causes):
    assert [finding.cause for finding in verify(samples, mean=0, sigma=1).findings] == causes


@pytest.mark.parametrize(("step", "sigma"), [(0.07, 1.7), (0.0598, 12)])
def test_steps_that_calibration_blurred_are_one_cause_and_the_advice_works(step, sigma):
    samples = step * (np.rint(sigma * Z) + 0.01 * RNG.standard_normal(COUNT)) + 0.011
    (finding,) = verify(samples).findings
    assert f"close to steps of {step}" in finding.words
    assert verify(samples, step=float(finding.words.split()[-1].rstrip("."))).passed
