"""Rejection under the user's envelope, and adaptive rejection."""

import math

import numpy as np
import pytest
from scipy import stats

from tinygauss import Generator, Hull, InputError, verify

INF = math.inf


def uniform(rng):
    return rng.u32() / 2**32


def parabola(x):
    return x * (1 - x)


def test_samples_follow_the_density_under_the_envelope():
    samples = Generator(1).envelope(parabola, lambda x: 0.25, uniform, 30_000)
    assert verify(samples, distribution=stats.beta(2, 2)).passed
    assert not verify(samples, distribution=stats.beta(2.2, 2.2)).passed


@pytest.mark.parametrize(("factor", "holds"), [(1, False), (math.sqrt(2 * math.e / math.pi), True)])
def test_the_laplace_envelope_needs_its_constant(factor, holds):
    def draw():
        return Generator(1).envelope(
            lambda x: math.exp(-x * x / 2) / math.sqrt(2 * math.pi),
            lambda x: factor * math.exp(-abs(x)) / 2,
            lambda rng: math.copysign(math.log1p(-uniform(rng)), uniform(rng) - 0.5),
            10_000,
        )

    if holds:
        assert verify(draw(), mean=0, sigma=1).passed
    else:
        with pytest.raises(InputError, match="above the envelope"):
            draw()


def test_the_envelope_gives_up_after_the_stated_tries():
    tried = []
    with pytest.raises(InputError, match="tries"):
        Generator(1).envelope(lambda x: tried.append(x) or 0, lambda x: 1, uniform, max_tries=17)
    assert len(tried) == 17


@pytest.mark.parametrize("value", [-1, math.nan, INF])
def test_an_impossible_density_is_an_error(value):
    with pytest.raises(InputError, match="impossible"):
        Generator(1).envelope(lambda x: value, lambda x: 1, uniform)


def test_an_exception_in_a_callback_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Generator(1).envelope(lambda x: 1 / 0, lambda x: 1, uniform)
    with pytest.raises(ZeroDivisionError):
        Generator(1).adaptive(lambda x: -x * x if abs(x) > 0.3 or x == 0 else 1 / 0, 1000)


LOG_CONCAVE = {
    "normal": (lambda x: -x * x / 2, (-INF, INF), stats.norm()),
    "far and narrow": (lambda x: -(((x - 900) / 2) ** 2) / 2, (-INF, INF), stats.norm(900, 2)),
    "tiny": (lambda x: -((x * 1e6) ** 2) / 2, (-INF, INF), stats.norm(0, 1e-6)),
    "straight": (lambda x: -3 * x, (0, INF), stats.expon(scale=1 / 3)),
    "kinked": (lambda x: -abs(x - 0.3), (-INF, INF), stats.laplace(0.3)),
    "flat": (lambda x: 0, (2, 5), stats.uniform(2, 3)),
    "beta": (lambda x: math.log(x) + 4 * math.log1p(-x), (0, 1), stats.beta(2, 5)),
    "support not stated": (
        lambda x: math.log(x + 1) - x if x > -1 else -INF,
        (-INF, INF),
        stats.gamma(2, loc=-1),
    ),
}


@pytest.mark.parametrize(("log_density", "bounds", "law"), LOG_CONCAVE.values(), ids=LOG_CONCAVE)
def test_adaptive_rejection_is_right_and_learns(log_density, bounds, law):
    rng, hull = Generator(1), Hull(log_density, *bounds)
    early = rng.adaptive(hull, 200_000)
    before = hull.rejections
    late = rng.adaptive(hull, 200_000)
    assert verify(np.concatenate([early, late]), distribution=law).passed
    assert late.size / (late.size + hull.rejections - before) > 0.99


def test_the_first_sample_of_a_new_hull_is_right_too():
    rng = Generator(2)
    firsts = [rng.adaptive(lambda x: -((x - 3) ** 2) / 2) for _ in range(4000)]
    assert verify(firsts, mean=3, sigma=1).passed


def test_cutting_calls_changes_nothing():
    rng, hull = Generator(2), Hull(lambda x: -(x**4))
    pieces = [rng.adaptive(hull, count) for count in range(100)]
    assert np.array_equal(np.concatenate(pieces), Generator(2).adaptive(lambda x: -(x**4), 4950))


@pytest.mark.parametrize(
    "log_density",
    [
        lambda x: np.logaddexp(-((x - 2) ** 2) / 2, -((x + 2) ** 2) / 2),
        lambda x: -math.log1p(x * x),
        lambda x: -3 * math.log1p(x * x / 5),
        lambda x: -x * x / 2 if abs(x - 0.7) > 0.1 else -INF,
    ],
    ids=["two peaks", "Cauchy", "Student's t", "a gap"],
)
def test_a_density_that_is_not_log_concave_is_an_error(log_density):
    with pytest.raises(InputError, match="not log-concave"):
        Generator(1).adaptive(log_density, 10_000)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((lambda x: x,), "finite area"),
        ((lambda x: math.nan,), "impossible"),
        ((lambda x: -INF,), "start"),
        ((abs, 1, 1), "bounds"),
    ],
)
def test_a_hull_needs_a_density(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Hull(*arguments)
