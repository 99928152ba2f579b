"""Variables that move almost together keep the variance of their difference."""

import zlib

import numpy as np
import pytest
from scipy import stats
from scipy.linalg import block_diag

from tinygauss import Generator, cholesky
from tinygauss._twin import ffi, lib


def device_factor(covariance):
    factor = np.array(covariance, np.float32)
    floats, work = ffi.from_buffer("float[]", factor), ffi.new("float[]", factor.size)
    assert lib.tg_cholesky_f32(floats, floats, len(factor), work) == lib.TG_OK
    return factor


def variance_along(direction, factor):
    return np.sum((direction @ factor.astype(float)) ** 2)


def shared_and_own(shared, own):
    return np.array([[shared, shared], [shared, shared + own]])


@pytest.mark.parametrize("shared", [2e6, 1, 1234567.875, 3e-25, 7e33])
@pytest.mark.parametrize("steps", [1, 2, 3, 8, 20, 50, 1000])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_device_keeps_a_difference_of_a_few_float_steps(shared, steps, sign):
    shared = np.float32(shared)
    own = steps * float(np.spacing(shared))
    covariance = shared_and_own(float(shared), own) * [[1, sign], [sign, 1]]
    for matrix in (covariance, covariance[::-1, ::-1]):
        factor = device_factor(matrix)
        assert variance_along([1, -sign], factor) / own == pytest.approx(1, rel=0.01)
        assert cholesky(matrix).tobytes() == factor.tobytes()


@pytest.mark.parametrize("own", [0.25, 0.01])  # float32 holds the first sum, and not the second
def test_the_difference_is_normal_with_its_variance(own):
    x, y = Generator(1).multivariate_normal([0, 0], shared_and_own(2e6, own), 100_000).T
    assert stats.kstest(y.astype(float) - x, stats.norm(0, own**0.5).cdf).pvalue > 0.001


def nearly_singular(size, share):
    rng = np.random.default_rng(size)
    root = rng.normal(size=(size, 1 + size // 4)) * 10.0 ** rng.uniform(-6, 6, (size, 1))
    return root @ root.T * (1 + share * np.eye(size))


def worst_variance_error(factor, covariance):
    deviations = np.sqrt(covariance.diagonal())[:, None]
    exact = np.linalg.cholesky(covariance / deviations / deviations.T)
    whitened = np.linalg.solve(exact, factor / deviations)
    return np.abs(np.linalg.svd(whitened, compute_uv=False) ** 2 - 1).max()


@pytest.mark.parametrize("size", [2, 3, 7, 40])
def test_every_direction_keeps_its_variance(size):
    in_float = nearly_singular(size, 1e-6).astype(np.float32).astype(float)
    in_double = nearly_singular(size, 1e-10)
    for covariance, find in ((in_float, device_factor), (in_double, cholesky)):
        factor = find(covariance)
        assert np.array_equal(factor, np.tril(factor))
        assert np.all(factor.diagonal() > 0)
        assert worst_variance_error(factor, covariance) < 0.01


@pytest.mark.parametrize(("find", "own"), [(device_factor, 0.25), (cholesky, 0.001)])
def test_a_small_variance_may_stand_beside_constraints(find, own):
    repeat_last = np.array([[1, 0], [0, 1], [0, 1]])
    pair_and_copy = repeat_last @ shared_and_own(2e6, own) @ repeat_last.T
    rank_one = np.outer(*[np.random.default_rng(1).normal(size=20)] * 2)
    covariance = block_diag(pair_and_copy, 0, rank_one)
    factor = find(covariance).astype(float)
    assert variance_along([1, -1], factor[:2]) == pytest.approx(own, rel=0.01)
    assert variance_along([1, -1], factor[1:3]) < 1e-4 * own
    np.testing.assert_allclose(factor @ factor.T, covariance, rtol=2e-6, atol=2e-6)


def matrices_that_were_right():
    """Singular ones that float32 must round, plain ones, and ones with accurate small pivots."""
    rng = np.random.default_rng(1)
    for size, sources in [(2, 1), (3, 1), (3, 2), (6, 3), (4, 9), (20, 7)] * 40:
        root = rng.integers(-(10**6), 10**6, (size, sources))
        yield root @ root.T / 7e11
    for step in (0.1, 0.01, 0.004):  # a Kalman filter's noise under constant acceleration
        yield np.outer(*[[step * step / 2, step, 1]] * 2)
    for correlation in (1, -1, 0.9999, 1 - 2**-20):
        yield np.array([[1, correlation], [correlation, 1]])


@pytest.mark.parametrize("find", [device_factor, cholesky])
def test_factors_that_were_right_keep_their_bits(find):
    """The checksum is of the factors that version 0.1.0 gave."""
    factors = b"".join(find(each).tobytes() for each in matrices_that_were_right())
    assert zlib.crc32(factors) == 0xA3113E87
