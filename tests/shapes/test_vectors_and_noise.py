"""Correlated vectors, noise added in place, and widths given as FWHM."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tinygauss import Generator, InputError, Job, assert_normal, cholesky, sigma_from_fwhm, verify
from tinygauss.targets.native import NativeTarget
from tinygauss.workflows.claims import unmixed

COVARIANCE = np.array([[4, 1.2, -0.01], [1.2, 1, 0], [-0.01, 0, 1e-4]])


def test_vectors_have_the_covariance():
    mean = np.array([1, -2, 0.03])
    vectors = Generator(1).multivariate_normal(mean, COVARIANCE, (1000, 400)).reshape(-1, 3)
    white = np.linalg.solve(np.linalg.cholesky(COVARIANCE), (vectors - mean).T).T
    assert_normal(white.ravel())


def test_cutting_calls_changes_nothing():
    rng, mean = Generator(2), [1, 2, 0]
    pieces = [rng.multivariate_normal(mean, COVARIANCE, count) for count in range(12)]
    whole = Generator(2).multivariate_normal(mean, COVARIANCE, 66)
    assert np.array_equal(np.concatenate(pieces), whole)


@given(size=st.integers(1, 24), rank=st.integers(0, 24), seed=st.integers(0, 999))
def test_singular_matrices_in_any_units_are_factored(size, rank, seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(size, min(rank, size))) * 10.0 ** rng.uniform(-8, 8, (size, 1))
    covariance = root @ root.T
    factor = cholesky(covariance).astype(float)
    deviations = np.sqrt(covariance.diagonal())
    assert np.array_equal(factor, np.tril(factor))
    error = np.abs(factor @ factor.T - covariance)
    assert np.all(error <= 4e-6 * size * np.outer(deviations, deviations))


def test_a_singular_covariance_keeps_its_constraint():
    x, y, still = (
        Generator(1).multivariate_normal([0, 0, 5], [[1, 2, 0], [2, 4, 0], [0, 0, 0]], 999).T
    )
    np.testing.assert_allclose(y, 2 * x, rtol=1e-6)
    assert np.all(still == 5)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, 1.001], [1.001, 1]], "semi-definite"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], "semi-definite"),
        ([[1e12, 0, 0], [0, 1e-12, 2e-12], [0, 2e-12, 1e-12]], "semi-definite"),
        ([[0, 1e-3], [1e-3, 1]], "semi-definite"),
        ([[-1e-9, 0], [0, 1]], "semi-definite"),
        ([[1, 0.5], [0.4, 1]], "symmetric"),
        ([[1, math.nan], [math.nan, 1]], "finite"),
        ([[1, 0, 0], [0, 1, 0]], "square"),
    ],
)
def test_what_is_no_covariance_is_refused(matrix, cause):
    with pytest.raises(InputError, match=cause):
        cholesky(matrix)


@pytest.mark.parametrize("sigma", [0.0, 0.3, 1.0])
def test_added_noise_is_the_ziggurats(sigma):
    signal = np.sin(np.arange(5001, dtype=np.float32))
    expected = signal + Generator(3).normal(0, sigma, signal.size)
    Generator(3).add_noise(signal, sigma)
    assert np.array_equal(signal, expected)


@pytest.mark.parametrize("signal", [[1.0], np.zeros(3), np.zeros(6, np.float32)[::2]])
def test_noise_is_never_added_to_a_copy(signal):
    with pytest.raises(InputError):
        Generator(1).add_noise(signal)


def test_fwhm_is_where_the_density_halves():
    normal = stats.norm(scale=sigma_from_fwhm(3))
    assert normal.pdf(1.5) / normal.pdf(0) == pytest.approx(0.5, rel=1e-6)
    assert Job(fwhm=3).settings() == Job(sigma=sigma_from_fwhm(3)).settings()


@pytest.mark.parametrize(
    ("claimed", "made", "passes"),
    [
        (Job("correlated"), Job("correlated"), True),
        (Job("correlated"), Job("correlated", correlation=0.79), False),
        (Job("add-noise", sigma=2), Job("add-noise", sigma=2), True),
        (Job("add-noise", sigma=2), Job(sigma=2), False),
    ],
)
def test_verification_sees_what_was_mixed_in(claimed, made, passes):
    samples = np.concatenate(list(NativeTarget().stream(made, 1_000_000)))
    chunks = np.array_split(samples, 7)  # some of odd length
    assert verify(unmixed(claimed, chunks), mean=0, sigma=1).passed == passes
