"""Which seeds, means and σ make sense, with the reason when one does not."""

import math
from operator import index

import numpy as np

from tinygauss.errors import InputError

_LARGEST_FLOAT = float(np.finfo(np.float32).max)
_REACH = 16  # no sampler goes further, in σ
_FEWEST_STEPS = 4  # float32 steps in one σ; at 4, rounding adds 0.5% to the variance
_SMALLEST_SIGMA = 1e-29  # below it, samples near the mean are subnormal


def check_seed(seed: int, stream: int) -> None:
    for name, value, bits in (("seed", seed, 64), ("stream", stream, 32)):
        if not hasattr(value, "__index__") or not 0 <= index(value) < 1 << bits:
            raise InputError(
                f"the {name} must be a whole number from 0 to 2^{bits} − 1, not {value!r}"
            )


def check_scale(mean: float, sigma: float, dtype: str) -> None:
    """Refuse a mean and σ that samples of this type cannot carry."""
    if not math.isfinite(mean):
        raise InputError(f"the mean must be finite, not {mean}")
    if not 0 <= sigma < math.inf:
        raise InputError(f"σ must be finite and not negative, not {sigma}")
    if dtype == "<f4":
        _check_float_scale(mean, sigma)
    else:
        _check_integer_scale(mean, sigma, np.iinfo(dtype).max)


def _check_float_scale(mean: float, sigma: float) -> None:
    if abs(mean) + _REACH * sigma > _LARGEST_FLOAT:
        raise InputError(
            f"mean {mean:g} with σ {sigma:g} would overflow float32, which ends at "
            f"{_LARGEST_FLOAT:.3g}; use larger units"
        )
    if 0 < sigma < _SMALLEST_SIGMA:
        raise InputError(
            f"float32 cannot resolve σ {sigma:g}: the least is {_SMALLEST_SIGMA:g}; "
            "use smaller units"
        )
    step = math.ulp(mean) * 2.0**29
    if 0 < sigma < _FEWEST_STEPS * step:
        raise InputError(
            f"float32 cannot resolve σ {sigma:g} at mean {mean:g}, where its values lie "
            f"{step:.3g} apart; draw with mean 0 and keep the offset separate"
        )


def _check_integer_scale(mean: float, sigma: float, largest: int) -> None:
    for name, value, least in (("the mean", mean, -largest - 1), ("σ", sigma, 0)):
        if value != int(value) or not least <= value <= largest:
            raise InputError(
                f"in fixed point {name} is a whole number of counts from {least} to {largest}, "
                f"not {value:g}; full scale is {largest + 1}"
            )
