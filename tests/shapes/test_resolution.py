"""A density that float32 cannot resolve is an error, and the error's advice mends it."""

import math

import numpy as np
import pytest
from scipy import stats

from tinygauss import Generator, Hull, InputError, verify

SUBTRACT = "subtract the peak value from its log"
DIVIDE = "divide it by its peak value"
SHIFT = "draw the offset from the peak"


def gamma(shape):
    return lambda x: (shape - 1) * math.log(x) - x


def normal(mean=0, sigma=1, constant=0):
    return lambda x: constant - ((x - mean) / sigma) ** 2 / 2


def follows(distribution, log_density, *bounds):
    samples = Generator(1).adaptive(Hull(log_density, *bounds), 100_000)
    return verify(samples, distribution=distribution).passed


@pytest.mark.parametrize(
    ("log_density", "low", "peak", "distribution"),
    [
        *[(gamma(shape), 0, shape - 1, stats.gamma(shape)) for shape in (1e5, 1e6, 1e8)],
        *[(normal(5, 1, c), -math.inf, 5, stats.norm(5)) for c in (3e5, -3e5, 1e7, -1e7, -1e10)],
    ],
)
def test_a_large_log_density_is_refused_until_its_peak_is_subtracted(
    log_density, low, peak, distribution
):
    for start in (None, peak):
        with pytest.raises(InputError, match=SUBTRACT):
            Generator(1).adaptive(Hull(log_density, low, start=start))
    assert follows(distribution, lambda x: log_density(x) - log_density(peak), low)


def test_subtracting_the_peak_after_rounding_is_still_an_error():
    def rounded(x):
        return float(np.float32(gamma(1e6)(x)) - np.float32(gamma(1e6)(1e6)))

    with pytest.raises(InputError, match="rounding in its formula"):
        Generator(1).adaptive(Hull(rounded, 0), 100)


@pytest.mark.parametrize(
    ("log_density", "low", "peak", "offsets"),
    [
        *[(normal(1e6, s), -math.inf, 1e6, stats.norm(0, s)) for s in (0.1, 0.02, 1e-4)],
        (normal(-1, 1e-7), -math.inf, -1, stats.norm(0, 1e-7)),
        (lambda x: (1e6 - x) * 9, 1e6, 1e6, stats.expon(scale=1 / 9)),
    ],
)
def test_a_narrow_peak_is_refused_until_it_is_moved_to_zero(log_density, low, peak, offsets):
    with pytest.raises(InputError, match=SHIFT):
        Generator(1).adaptive(Hull(log_density, low), 100)
    assert follows(offsets, lambda offset: log_density(peak + offset), low - peak)


@pytest.mark.parametrize(
    ("log_density", "low", "distribution"),
    [
        (gamma(1e4), 0, stats.gamma(1e4)),
        (normal(constant=-2e5), -math.inf, stats.norm()),
        (normal(1e6, 30), -math.inf, stats.norm(1e6, 30)),  # the search starts at a height of -5e8
    ],
)
def test_what_floats_resolve_is_still_drawn(log_density, low, distribution):
    assert follows(distribution, log_density, low)


def test_four_floats_to_a_sigma_are_enough():
    samples = Generator(1).adaptive(normal(1e6, 0.25), 100_000).astype(float)
    assert samples.std() == pytest.approx(0.25, rel=0.01)


def under_flat_envelope(density, height, low, high, count=5000):
    def propose(rng):
        return low + (high - low) * rng.u32() / 2**32

    return Generator(1).envelope(density, lambda x: height, propose, count)


@pytest.mark.parametrize("peak", [3e-45, 1e-43])
def test_a_tiny_density_is_refused_until_it_is_divided_by_its_peak(peak):
    def density(x):
        return peak * 4 * x * (1 - x)

    with pytest.raises(InputError, match=DIVIDE):
        under_flat_envelope(density, peak, 0, 1)
    samples = under_flat_envelope(lambda x: density(x) / peak, 1, 0, 1)
    assert verify(samples, distribution=stats.beta(2, 2)).passed


def test_a_narrow_peak_under_an_envelope_is_refused_until_it_is_moved_to_zero():
    def density(x):
        return math.exp(normal(1e6, 0.03)(x))

    with pytest.raises(InputError, match=SHIFT):
        under_flat_envelope(density, 1, 1e6 - 0.2, 1e6 + 0.2)
    offsets = under_flat_envelope(lambda offset: density(1e6 + offset), 1, -0.2, 0.2)
    assert verify(offsets, mean=0, sigma=0.03).passed


def test_an_envelope_of_zero_and_equal_samples_are_no_faults():
    def only_three(x):
        return float(x == 3)

    samples = Generator(1).envelope(only_three, only_three, lambda rng: rng.u32() % 4, 100)
    assert np.all(samples == 3)
