"""The truncated normal, in each of its three samplers and across their borders."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from support.library import generator_drawing
from tinygauss import Generator, InputError, verify
from tinygauss._twin import ffi, lib

INF = math.inf
INTERVALS = [
    *[(-INF, INF), (-2, 2), (0, INF), (-INF, -0.4), (-0.01, 2.2)],  # the Ziggurat, sifted
    *[(-1, 1.1), (-0.001, 0.002), (0.5, 1.7), (-8.1, -8)],  # uniform proposals
    *[(0.6, INF), (6, INF), (-INF, -6), (30, 31), (2, 2.7)],  # exponential proposals
]


@pytest.mark.slow
@pytest.mark.parametrize(("low", "high"), INTERVALS)
def test_samples_follow_the_cut_normal(low, high):
    samples = Generator(1).truncated_normal(low, high, 1_000_000)
    assert low <= samples.min() < samples.max() <= high
    assert verify(samples, distribution=stats.truncnorm(low, high)).passed


def test_bounds_are_in_the_samples_units():
    samples = Generator(1).truncated_normal(20, 26, 500_000, loc=10, scale=4)
    assert verify(samples, distribution=stats.truncnorm(2.5, 4, loc=10, scale=4)).passed


@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize("bounds", [(0.1, 0.7), (-0.3, 1.9), (7.1, 7.2)])
def test_the_uniform_proposal_reaches_its_bounds_and_no_further(bounds, end):
    rng = generator_drawing((end * 0xFFFF_FFFF, 0, 0xFFFF_FFFF))
    sample = rng.truncated_normal(*bounds)
    assert bounds[0] <= sample <= bounds[1]
    assert sample == pytest.approx(bounds[end], rel=2**-22)


def test_the_sifted_ziggurat_keeps_a_sample_just_inside_a_bound():
    unit = Generator(1).normal(0, 2**27, 200, dtype=np.int32)
    for index in np.flatnonzero(unit > 2**26):
        high = np.nextafter(np.float32(unit[index] / 2**27), np.float32(9))
        kept = Generator(1).truncated_normal(-INF, high, np.sum(unit[: index + 1] <= unit[index]))
        assert kept[-1] == np.float32(unit[index] / 2**27)


def test_the_proposal_alone_would_be_caught():
    untested = 6 + np.random.default_rng(1).exponential(2 / (6 + math.sqrt(40)), 1_000_000)
    assert not verify(untested, distribution=stats.truncnorm(6, INF)).passed


@pytest.mark.parametrize(("low", "high"), INTERVALS[1::3])
def test_cutting_calls_changes_nothing(low, high):
    rng = Generator(2)
    pieces = [rng.truncated_normal(low, high, count) for count in range(60)]
    assert np.array_equal(np.concatenate(pieces), Generator(2).truncated_normal(low, high, 1770))


@given(st.lists(st.floats(width=32) | st.floats(-9, 9, width=32), min_size=4, max_size=4))
@pytest.mark.parametrize("positive", [False, True])
def test_any_arguments_give_samples_inside_or_touch_nothing(positive, numbers):
    mean, sigma, low, high = numbers
    if positive:
        assume(not any(map(math.isnan, numbers)))
        sigma, (low, high) = abs(sigma), sorted((low, high))
    rng, out = ffi.new("tg_rng *"), np.full(200, 7, np.float32)
    status = lib.tg_truncated_f32(rng, ffi.from_buffer("float[]", out), 200, mean, sigma, low, high)
    if status == lib.TG_OK:
        assert np.all(np.isfinite(out) & (out >= low) & (out <= high))
    else:
        assert np.all(out == 7)
        assert not any(bytes(ffi.buffer(rng)))


@pytest.mark.parametrize(
    ("low", "high", "options", "cause"),
    [
        (1, 1, {}, "below the upper"),
        (math.nan, 1, {}, "below the upper"),
        (1, 2, {"scale": 0}, "outside"),
        (1e5, INF, {}, "cannot resolve"),
    ],
)
def test_an_empty_or_unresolved_interval_is_refused(low, high, options, cause):
    with pytest.raises(InputError, match=cause):
        Generator(1).truncated_normal(low, high, **options)
