"""Which seeds, means, widths and bounds make sense, with the reason when one does not."""

import math
import struct
from numbers import Real
from operator import index

from tinygauss._twin import lib
from tinygauss.errors import InputError

_LARGEST_FLOAT = float.fromhex("0x1.fffffep127")
_LARGEST_COUNT = {"<i2": 2**15 - 1, "<i4": 2**31 - 1}
_PLAIN = (float, int)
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
    if not (isinstance(mean, _PLAIN) and isinstance(sigma, _PLAIN)):
        _check_numbers(mean=mean, sigma=sigma)
    elif dtype == "<f4" and 1e-20 < sigma < 1e20 and abs(mean) < 1e5 * sigma:
        return  # well inside every limit below; this spares a short draw a third of its time
    if not math.isfinite(mean):
        raise InputError(f"the mean must be finite, not {mean}")
    if not 0 <= sigma < math.inf:
        raise InputError(f"σ must be finite and not negative, not {sigma}")
    if dtype == "<f4":
        _check_float_scale(mean, sigma)
    else:
        _check_integer_scale(mean, sigma, _LARGEST_COUNT[dtype])


def sigma_from_fwhm(fwhm: float) -> float:
    """`tg_sigma_from_fwhm`: the σ of a normal with this full width at half maximum."""
    _check_numbers(FWHM=fwhm)
    if not (fwhm == 0 or _SMALLEST_SIGMA <= fwhm <= _LARGEST_FLOAT):
        raise InputError(f"the FWHM must be 0, or positive and within float32's range, not {fwhm}")
    return float(lib.tg_sigma_from_fwhm(fwhm))


def check_pairs(sigma: float, correlation: float) -> None:
    _check_numbers(correlation=correlation)
    if not -1 <= correlation <= 1:
        raise InputError(f"a correlation lies from −1 to 1, not {correlation}")
    if sigma != 0 and not 1e-18 <= sigma <= 1e18:
        raise InputError(f"float32 cannot hold the variance of σ {sigma:g}; use other units")


def float_bounds(mean: float, sigma: float, low: float, high: float) -> tuple[float, float]:
    """The widest float32 interval within [low, high], if it resolves the truncated normal."""
    _check_numbers(low=low, high=high)
    low, high = float(low), float(high)
    if not low < high:
        raise InputError(f"the lower bound must be below the upper one, not {low:g} and {high:g}")
    peak = min(max(mean, low), high)
    reach = max(abs(peak) + _REACH * sigma, abs(peak - mean))
    if any(_LARGEST_FLOAT < abs(each) < math.inf for each in (low, high, reach)):
        raise InputError(f"[{low:g}, {high:g}] is beyond float32; for no bound, leave it out")
    if sigma == 0 and peak != mean:
        raise InputError(f"with σ = 0 every sample is the mean, outside [{low:g}, {high:g}]")
    # At a distance d from the mean, the density falls by e over σ² / d.
    spread = min(high - low, sigma**2 / max(sigma, abs(peak - mean))) if sigma else math.inf
    if spread < max(_FEWEST_STEPS * math.ulp(peak) * 2.0**29, _SMALLEST_SIGMA):
        raise InputError(
            f"float32 cannot resolve samples that lie within about {spread:.3g} of {peak:g}; "
            "widen the interval, or shift it and the mean so that it starts at 0"
        )
    return _round_up(low), -_round_up(-high)


def _round_up(value: float) -> float:
    """The least float32 that is not below `value`."""
    (nearest,) = struct.unpack("<f", packed := struct.pack("<f", value))
    if nearest < value:
        # Floats of one sign are in the order of their bits.
        bits = int.from_bytes(packed, "little") + (1 if value > 0 else -1)
        (nearest,) = struct.unpack("<f", bits.to_bytes(4, "little"))
    return float(nearest)


def _check_numbers(**values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, Real):
            raise InputError(f"{name} must be one number, not a {type(value).__name__}")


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
