"""Each overlap that tinygauss.h allows gives the bits of separate arrays. Others are errors."""

import numpy as np
import pytest

from support.library import job_for
from tinygauss import Generator, cholesky
from tinygauss._twin import ffi, lib


def floats(array):
    return ffi.from_buffer("float[]", array)


def seeded():
    rng = ffi.new("tg_rng *")
    lib.tg_seed(rng, 5, 0)
    return rng


def covariance_of(size):
    root = np.random.default_rng(size).normal(size=(size, 2 * size))
    return np.float32(root @ root.T)


def correlated(rng, out, mean, factor):
    size = len(factor)
    return lib.tg_correlated_f32(
        rng, floats(out), out.size // size, floats(mean), floats(factor), size
    )


@pytest.mark.parametrize("size", [1, 2, 3, 8, 9, 17, 255])
@pytest.mark.parametrize(("count", "index"), [(1, 0), (2, 0), (2, 1), (7, 0), (7, 4), (7, 6)])
@pytest.mark.parametrize("start", [seeded, lambda: ffi.new("tg_rng *")], ids=["seeded", "zeroed"])
def test_the_mean_may_be_any_vector_of_out(size, count, index, start):
    factor = cholesky(covariance_of(size))
    cloud = np.random.default_rng(1).normal(0, 50, (count, size)).astype(np.float32)
    apart, in_place, expected = start(), start(), np.empty_like(cloud)
    assert correlated(apart, expected, cloud[index].copy(), factor) == lib.TG_OK
    assert correlated(in_place, cloud, cloud[index], factor) == lib.TG_OK
    assert cloud.tobytes() == expected.tobytes()
    assert bytes(ffi.buffer(in_place)) == bytes(ffi.buffer(apart))


def test_python_replays_particles_that_moved_in_place():
    covariance, rng, twin = covariance_of(3), seeded(), Generator(5)
    particles = np.arange(600, dtype=np.float32).reshape(-1, 3)
    expected = [twin.multivariate_normal(each, covariance) for each in particles]
    for each in particles:
        assert correlated(rng, each, each, cholesky(covariance)) == lib.TG_OK
    assert np.array_equal(particles, expected)


def test_the_mean_may_lie_in_the_factor():
    factor, out = cholesky(covariance_of(3)), np.empty((4, 3), np.float32)
    assert correlated(seeded(), out, factor[2], factor) == lib.TG_OK
    assert np.array_equal(out, Generator(5).multivariate_normal(factor[2], covariance_of(3), 4))


@pytest.mark.parametrize(
    ("mean", "factor", "allowed"),
    [
        *[(mean, 30, mean in (7, 10, 13, 16)) for mean in range(7, 17)],
        *[(0, factor, factor in (1, 16)) for factor in (1, 2, 10, 15, 16)],
    ],
)
def test_other_overlaps_with_the_vectors_touch_nothing(mean, factor, allowed):
    memory, rng = np.ones(40, np.float32), seeded()
    at = floats(memory)
    status = lib.tg_correlated_f32(rng, at + 10, 2, at + mean, at + factor, 3)
    assert status == (lib.TG_OK if allowed else lib.TG_ERROR_OVERLAP)
    assert (np.all(memory == 1) and rng.layers.x == seeded().layers.x) != allowed
    assert lib.tg_correlated_f32(rng, at + 10, 0, at + mean, at + factor, 3) == lib.TG_OK


@pytest.mark.parametrize(
    ("factor", "work", "allowed"),
    [(4, 0, True), (4, 8, True), (0, 8, True), (8, 12, True)]
    + [(factor, 12, False) for factor in (1, 7, 9, 12, 15)]
    + [(12, work, False) for work in (1, 4, 7)],
)
def test_the_factor_may_only_be_the_covariance_itself(factor, work, allowed):
    memory = np.zeros(20, np.float32)
    memory[4:8] = 4, 2, 2, 10
    before, at = memory.copy(), floats(memory)
    status = lib.tg_cholesky_f32(at + factor, at + 4, 2, at + work)
    if allowed:
        assert status == lib.TG_OK
        assert memory[factor : factor + 4] == pytest.approx([2, 0, 1, 3])
    else:
        assert status == lib.TG_ERROR_OVERLAP
        assert np.array_equal(memory, before)


@pytest.mark.parametrize(("out", "allowed"), [(0, True), (1, False), (12, False), (13, True)])
def test_samples_never_replace_their_table(out, allowed):
    table = job_for("profile").table
    memory = bytearray(bytes(16) + table + bytes(16))
    words = ffi.from_buffer("uint32_t[]", memory)
    status = lib.tg_table_f32(seeded(), floats(memory) + out, 4, words + 4)
    assert status == (lib.TG_OK if allowed else lib.TG_ERROR_OVERLAP)
    assert memory[16:-16] == table


@pytest.mark.parametrize("sampler", ["envelope", "adaptive"])
def test_a_callback_sees_only_accepted_samples_in_out(sampler):
    out, seen = np.zeros(50, np.float32), set()
    density = ffi.callback("tg_function", lambda x, _: seen.update(out) or x * (1 - x))
    if sampler == "envelope":
        envelope = ffi.callback("tg_function", lambda *_: 1)
        propose = ffi.callback("float(tg_rng *, void *)", lambda rng, _: lib.tg_u32(rng) / 2**32)
        shape = ffi.new("tg_envelope *", (density, envelope, propose, ffi.NULL, 999))
    else:
        shape = ffi.new("tg_hull *")
        assert lib.tg_hull_init(shape, density, ffi.NULL, -9, 9, 0) == lib.TG_OK
    assert getattr(lib, f"tg_{sampler}_f32")(seeded(), floats(out), out.size, shape) == lib.TG_OK
    assert {0} < seen <= {0, *out}
