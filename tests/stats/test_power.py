"""No pass where uniform noise could pass too. benchmarks/uniform_noise.py does this at scale."""

import numpy as np
import pytest

from support.faulty import uniform_noise_passes
from tinygauss.stats import Verdict, power, verify

Z = np.random.default_rng(1).standard_normal(20_000)


@pytest.mark.slow
@pytest.mark.parametrize("alpha", [0.1, 0.001, 1e-9])
def test_uniform_noise_fails_at_the_least_count_that_can_pass(alpha):
    count = power.fewest_to_pass(alpha)
    assert verify(Z[:count], alpha=alpha).passed
    assert verify(Z[: count - 1], alpha=alpha).verdict is Verdict.TOO_FEW
    runs = np.random.default_rng(2).random((100, count))
    assert sum(verify(run, alpha=alpha).verdict is Verdict.FAILED for run in runs) >= 99


@pytest.mark.slow
def test_rounded_uniform_noise_does_not_pass_though_it_would_without_the_rule(monkeypatch):
    assert uniform_noise_passes(range(120), widest=4, most=3000) == 0
    monkeypatch.setattr(power, "why_no_pass", lambda _totals, _tally: None)
    assert uniform_noise_passes(range(120), widest=4, most=3000) > 10


@pytest.mark.parametrize("options", [{}, {"mean": 0, "sigma": 1}])
@pytest.mark.parametrize("kind", [float, np.int16])
def test_a_coarse_step_must_be_stated_and_then_passes(options, kind):
    samples = (2 * np.rint(Z / 2)).astype(kind)
    result = verify(samples, **options)
    assert result.verdict is Verdict.TOO_FEW
    assert "give --step 2." in result.summary
    assert verify(samples, step=2, **options).passed


def test_three_levels_pass_only_with_mean_and_sigma_stated():
    """Some uniform noise has the very same three probabilities."""
    samples = np.rint(0.25 * Z)
    assert "or a stated mean and σ" in verify(samples, step=1).summary
    assert verify(samples, step=1, mean=0, sigma=0.25).passed


def test_the_count_that_is_asked_for_is_enough():
    samples = np.rint(0.7 * Z)
    words = verify(samples[:350], step=1).summary
    asked = int(words.partition("takes about ")[2].split()[0].replace(",", ""))
    assert verify(samples[:asked], step=1).passed
