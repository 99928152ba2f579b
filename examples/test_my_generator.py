"""Checks a generator of your own from pytest. Replace `my_noise` with yours."""

import numpy as np
import pytest

import tinygauss


def my_noise(seed, count, mean, sigma):
    """Box-Muller. Yours might call C through ctypes, or load a capture from a device."""
    u, v = np.random.default_rng(seed).random((2, count))
    return mean + sigma * np.sqrt(-2 * np.log1p(-u)) * np.cos(2 * np.pi * v)


@pytest.mark.parametrize(("mean", "sigma"), [(0, 1), (20, 0.5)])
def test_my_noise_is_normal(mean, sigma):
    # Use a fixed seed: even a correct generator fails for about one seed in a thousand.
    tinygauss.assert_normal(my_noise(1, 1_000_000, mean, sigma), mean, sigma)


def test_the_sum_of_twelve_uniforms_is_caught():
    """This shortcut has the right mean and variance, but its tails are too thin."""
    samples = np.random.default_rng(1).random((12, 1_000_000)).sum(axis=0) - 6
    with pytest.raises(AssertionError, match="kurtosis"):
        tinygauss.assert_normal(samples)
