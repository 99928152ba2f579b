"""Good samples in every form that the battery must not hold against them.

Each entry of FORMS turns standard normal values into (samples, options that state their law).
"""

from collections import Counter

import numpy as np
from scipy import special, stats

from tinygauss.stats import verify

VOLTS_A_COUNT = 3.3 / 4096


def printed(values, form):
    return np.array([float(form % value) for value in values])


def fixed_point_float32(z):
    """As a fixed-point sampler gives them: a lattice of 2^-28, rounded to float32."""
    return (np.rint(z * 2.0**28) * 2.0**-28).astype(np.float32)


def counts(z, mean, sigma):
    return np.rint(mean + sigma * z).astype(np.int32), {"mean": mean, "sigma": sigma}


def scaled(samples, mean, sigma):
    return samples, {"mean": mean, "sigma": sigma}


def coarse_counts(z):
    samples, options = counts(z, 2048.2, 0.4)
    return samples, options | {"step": 1}


def bfloat16(values):
    """Rounded to nearest, ties to even, on the bits of a float32."""
    bits = np.float32(values).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)


def float32_in_decimals(z):
    return scaled(np.float32(101325 + 3 * z).astype(float).round(2), 101325, 3)


def saturated_q15(z):
    samples, options = counts(z, 5000, 15000)
    return samples.clip(-32768, 32767).astype(np.int16), options | {"limits": (-32768, 32767)}


def volts(z):
    samples = np.rint(2047.3 + 6 * z) * VOLTS_A_COUNT
    return scaled(samples, 2047.3 * VOLTS_A_COUNT, 6 * VOLTS_A_COUNT)


def six_digits(z):
    values = 100 + z
    return scaled(np.where(values < 100, values.round(4), values.round(3)), 100, 1)


def far_tail(z):
    samples = -special.ndtri(special.ndtr(z) * special.ndtr(-6.0))
    return samples.astype(np.float32), {"distribution": stats.truncnorm(6, np.inf)}


FORMS = {
    "float64": lambda z: scaled(z, 0, 1),
    "float32": lambda z: scaled(fixed_point_float32(z), 0, 1),
    "float32, mean 1024, σ 0.01": lambda z: scaled(np.float32(1024 + 0.01 * z), 1024, 0.01),
    "two decimals": lambda z: scaled(z.round(2), 0, 1),
    "six digits": six_digits,
    "float32, then two decimals": float32_in_decimals,
    "float16, then three decimals": lambda z: scaled(np.float16(z).astype(float).round(3), 0, 1),
    "bfloat16": lambda z: scaled(bfloat16(z), 0, 1),
    "counts, σ 3": lambda z: counts(z, 511.6, 3),
    "counts, σ 0.4": coarse_counts,
    "counts as volts": volts,
    "q15, saturating": saturated_q15,
    "q31": lambda z: counts(z, 0, 2**27),
    "tail beyond 6σ": far_tail,
}


def draw(form, count, seed, fit=()):
    """Samples of one form, and the options to verify them with, less those to `fit`."""
    samples, options = FORMS[form](np.random.default_rng(seed).standard_normal(count))
    return samples, {name: value for name, value in options.items() if name not in fit}


def false_alarms(form, count, seeds, fit, alphas):
    """Over good runs: how many were judged, how many fail at each alpha, and by which checks at
    the first. Thresholds are proportional to alpha, so one run serves every alpha."""
    judged, failed, blamed = 0, np.zeros(len(alphas), int), Counter()
    for seed in seeds:
        samples, options = draw(form, count, seed, fit)
        result = verify(samples, alpha=alphas[0], **options)
        judged += result.curves is not None  # every check was run
        margin = min(check.p_value / check.threshold for check in result.checks)
        failed += margin * alphas[0] < np.array(alphas)
        blamed.update(check.name for check in result.failures)
    return judged, failed, blamed
