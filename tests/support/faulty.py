"""Generators with a planted fault. Each takes a NumPy Generator and a count, and claims N(0, 1)."""

import numpy as np
from scipy import special

from tinygauss.stats import verify


def sum_of_12_uniforms(rng, count):
    return sum(rng.random(count) for _ in range(12)) - 6


def sigma_off_by_1_percent(rng, count):
    return 1.01 * rng.standard_normal(count)


def mean_off_by_1_percent(rng, count):
    return 0.01 + rng.standard_normal(count)


def skewed(rng, count):
    z = rng.standard_normal(count)
    return z + 0.005 * (z * z - 1)


def clipped_at_4_sigma(rng, count):
    return rng.standard_normal(count).clip(-4, 4)


def correlated(rng, count, lag=1, correlation=0.01):
    z = rng.standard_normal(count + lag)
    return (z[lag:] + correlation * z[:-lag]) / np.hypot(1, correlation)


def echo_of_a_buffer(rng, count):
    return correlated(rng, count, lag=4096, correlation=0.03)


def faint_tone(rng, count):
    return rng.standard_normal(count) + 0.03 * np.sin(2 * np.pi * 0.125 * np.arange(count))


def period_of_65536(rng, count):
    return np.resize(rng.standard_normal(65536), count)


def dropout(rng, count):
    z = rng.standard_normal(count)
    z[count * 7 // 10 :][:64] = 0
    return z


def buffer_sent_twice(rng, count):
    z = rng.standard_normal(count)
    at = count * 7 // 10
    z[at + 256 : at + 512] = z[at : at + 256]
    return z


def dependent_but_uncorrelated_pairs(rng, count):
    """Exactly normal and uncorrelated, but one pair in 50 shares its magnitude."""
    z = rng.standard_normal(count)
    first = 2 * np.flatnonzero(rng.random(count // 2) < 0.02)
    z[first + 1] = np.copysign(z[first], z[first + 1])
    return z


def one_13_sigma_outlier(rng, count):
    z = rng.standard_normal(count)
    z[count * 7 // 10] = 13
    return z


def one_nan(rng, count):
    z = rng.standard_normal(count)
    z[count * 7 // 10] = np.nan
    return z


def drifting_mean(rng, count):
    return rng.standard_normal(count) + np.linspace(-0.015, 0.015, count)


def drifting_sigma(rng, count):
    return rng.standard_normal(count) * np.linspace(0.99, 1.01, count)


def small_quantile_table(rng, count):
    return special.ndtri((rng.integers(65536, size=count) + 0.5) / 65536)


def notch(rng, count):
    """Three samples in ten between 2.50 and 2.55 land 0.05 further out."""
    z = rng.standard_normal(count)
    return z + 0.05 * ((z > 2.5) & (z < 2.55) & (rng.random(count) < 0.3))


def box_muller(rng, count, bits):
    """From uniforms of `bits` bits, so that no sample lies beyond sqrt(2 bits ln 2)."""
    pairs, unit = (count + 1) // 2, np.float32(2.0**-bits)
    u, v = rng.integers(1, 2**bits + 1, size=(2, pairs), dtype=np.int32).astype(np.float32) * unit
    radius, angle = np.sqrt(-2 * np.log(u)), np.float32(2 * np.pi) * v
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]).ravel()[:count]


def box_muller_16_bit(rng, count):
    return box_muller(rng, count, 16)


def box_muller_24_bit(rng, count):
    return box_muller(rng, count, 24)


def ziggurat_without_wedge_test(rng, count):
    """Marsaglia and Tsang's 256 layers, with every point of a layer's rectangle accepted."""
    start, area = 3.6541528853610088, 0.00492867323399
    widths = [area / np.exp(-(start**2) / 2), start]
    while len(widths) < 256:
        widths.append(np.sqrt(-2 * np.log(area / widths[-1] + np.exp(-(widths[-1] ** 2) / 2))))
    layers = rng.integers(256, size=count, dtype=np.uint8)
    z = rng.uniform(-1, 1, count) * np.array(widths)[layers]
    tail = np.flatnonzero(np.abs(z) > start)
    z[tail] = np.copysign(special.ndtri(rng.random(len(tail)) * special.ndtr(-start)), z[tail])
    return z


def uniform_noise_passes(seeds, widest, most, alpha=0.001):
    """How many runs of uniform noise pass, when it is rounded to a stated step of 1.

    Each run has a width of 1 to `widest` steps, up to `most` samples, and its own choice of what
    is stated and what is fitted.
    """
    passes = 0
    for seed in seeds:
        rng = np.random.default_rng(seed)
        mean, width = rng.random(), widest ** rng.random()
        count = int(300 * (most / 300) ** rng.random())
        truth = {"mean": mean, "sigma": width / np.sqrt(12)}
        stated = {name: value for name, value in truth.items() if rng.random() < 0.4}
        samples = np.rint(mean + width * (rng.random(count) - 0.5))
        passes += verify(samples, step=1, alpha=alpha, **stated).passed
    return passes
