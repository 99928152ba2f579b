"""What every sampler promises its caller."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tinygauss import Generator, assert_normal
from tinygauss._twin import ffi, lib
from tinygauss.sampling.methods import MAIN_METHODS

FLOAT_CALLS = [f"tg_{name.replace('-', '_')}_f32" for name in MAIN_METHODS]
FIXED_CALLS = {"tg_ziggurat_q15": np.int16, "tg_ziggurat_q31": np.int32}
LARGEST = float(np.finfo(np.float32).max)


def seeded(seed=1):
    rng = ffi.new("tg_rng *")
    lib.tg_seed(rng, seed, 0)
    return rng


def call(name, rng, out, mean, sigma):
    kind = {"f32": "float[]", "q15": "int16_t[]", "q31": "int32_t[]"}[name[-3:]]
    return getattr(lib, name)(rng, ffi.from_buffer(kind, out), out.size, mean, sigma)


def draw(name, rng, count, mean=0, sigma=1):
    out = np.empty(count, FIXED_CALLS.get(name, np.float32))
    assert call(name, rng, out, mean, sigma) == lib.TG_OK
    return out


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_samples_are_normal(method):
    assert_normal(Generator(11).normal(size=4_000_000, method=method))


@pytest.mark.parametrize("name", [*FLOAT_CALLS, *FIXED_CALLS])
@given(seed=st.integers(0, 2**64 - 1), cuts=st.lists(st.integers(0, 300), min_size=1, max_size=12))
def test_cutting_calls_changes_nothing(name, seed, cuts):
    whole, cut = seeded(seed), seeded(seed)
    pieces = [draw(name, cut, count, 3, 500) for count in cuts]
    assert np.concatenate(pieces).tobytes() == draw(name, whole, sum(cuts), 3, 500).tobytes()
    assert bytes(ffi.buffer(cut)) == bytes(ffi.buffer(whole))


@pytest.mark.parametrize("rng", [seeded, lambda: ffi.new("tg_rng *")], ids=["seeded", "zeroed"])
def test_tg_normal_is_the_ziggurat_one_at_a_time(rng):
    single = rng()
    samples = np.float32([lib.tg_normal(single) for _ in range(50_000)])
    assert np.array_equal(samples, draw("tg_ziggurat_f32", rng(), 50_000))


@pytest.mark.parametrize("name", FLOAT_CALLS)
def test_mean_and_sigma_scale_the_unit_samples(name):
    rng = seeded()
    draw(name, rng, 1, 100, 50)  # a spare must not keep these
    unit = draw(name, seeded(), 10_002)[1:]
    expected = unit * np.float32(0.3) + np.float32(-7.1)
    assert np.array_equal(draw(name, rng, 10_001, -7.1, 0.3), expected)


@pytest.mark.parametrize("name", FLOAT_CALLS)
@pytest.mark.parametrize("mean", [0.0, -2.5, LARGEST])
@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_sigma_zero_gives_the_mean(name, mean, zero):
    assert np.all(draw(name, seeded(), 1001, mean, zero) == np.float32(mean))


@pytest.mark.parametrize("name", FLOAT_CALLS)
def test_the_largest_sigma_stays_finite(name):
    assert np.isfinite(draw(name, seeded(), 100_000, 0, LARGEST / 16)).all()


BAD_FLOATS = [
    *[(0, sigma, "SIGMA") for sigma in (-1, -1e-45, math.inf, -math.inf, math.nan, LARGEST / 15)],
    *[(mean, 1, "MEAN") for mean in (math.inf, -math.inf, math.nan)],
    (-LARGEST, 1e32, "SIGMA"),
]


@pytest.mark.parametrize(
    ("name", "mean", "sigma", "error"),
    [(name, *case) for name in FLOAT_CALLS for case in BAD_FLOATS]
    + [(name, 0, -1, "SIGMA") for name in FIXED_CALLS],
)
def test_bad_arguments_touch_nothing(name, mean, sigma, error):
    for rng in (seeded(), ffi.new("tg_rng *")):
        before, out = bytes(ffi.buffer(rng)), np.full(40, 7, FIXED_CALLS.get(name, np.float32))
        assert call(name, rng, out, mean, sigma) == getattr(lib, f"TG_ERROR_{error}")
        assert np.all(out == 7)
        assert bytes(ffi.buffer(rng)) == before


@pytest.mark.parametrize("name", [*FLOAT_CALLS, *FIXED_CALLS])
def test_null_pointers_are_errors(name):
    rng, out = seeded(), np.full(4, 7, FIXED_CALLS.get(name, np.float32))
    assert call(name, ffi.NULL, out, 0, 1) == lib.TG_ERROR_NULL
    assert getattr(lib, name)(rng, ffi.NULL, 4, 0, 1) == lib.TG_ERROR_NULL
    assert np.all(out == 7)
    assert bytes(ffi.buffer(rng)) == bytes(ffi.buffer(seeded()))


@pytest.mark.parametrize("name", ["tg_box_muller_f32", "tg_polar_f32"])
def test_reseeding_clears_the_spare(name):
    rng = seeded(2)
    draw(name, rng, 1)
    assert rng.has_spare
    lib.tg_seed(rng, 1, 0)
    assert np.array_equal(draw(name, rng, 5), draw(name, seeded(), 5))


@pytest.mark.parametrize(("name", "dtype"), FIXED_CALLS.items())
@given(place=st.floats(-1, 1), width=st.floats(0, 1))
@example(place=1, width=1)
@example(place=-1, width=0)
def test_fixed_point_rounds_to_nearest_and_saturates(name, dtype, place, width):
    whole = np.iinfo(dtype)
    mean, sigma = int(place * whole.max), int(whole.max**width)
    # At this σ a sample is z in Q28, unrounded.
    z = draw("tg_ziggurat_q31", seeded(), 20_000, 0, 2**28).astype(np.int64)
    expected = np.clip(mean + (z * sigma + 2**27 >> 28), whole.min, whole.max)
    assert np.array_equal(draw(name, seeded(), 20_000, mean, sigma), expected)
    assert np.array_equal(np.float32(z) / 2**28, draw("tg_ziggurat_f32", seeded(), 20_000))


def test_a_sigma_of_one_count_is_the_rounded_normal():
    assert_normal(draw("tg_ziggurat_q15", seeded(), 4_000_000, -3, 1), -3, 1, step=1)
