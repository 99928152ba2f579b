"""The factor of a covariance matrix, as the C library finds it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tinygauss._twin import ffi, lib
from tinygauss.errors import InputError
from tinygauss.methods import check_status
from tinygauss.ranges import check_scale


def cholesky(covariance: ArrayLike) -> NDArray[np.float32]:
    """`tg_cholesky_f32`: the lower triangular L with L Lᵀ = covariance, which may be singular."""
    given = _numbers(covariance, "the covariance")
    if given.ndim != 2 or not 0 < len(given) == given.shape[1] <= lib.TG_MAX_DIMENSION:
        raise InputError(
            f"a covariance is a square matrix of up to {lib.TG_MAX_DIMENSION} rows, "
            f"not one of shape {given.shape}"
        )
    limits, variances = np.finfo(np.float32), given.diagonal()
    if not (np.abs(given) <= limits.max).all():
        raise InputError("the covariance must be finite in float32; check it, or use larger units")
    if ((variances > 0) & (variances < limits.tiny)).any():
        raise InputError(f"float32 holds no variance below {limits.tiny:.2g}; use smaller units")
    factor = given.astype(np.float32, order="C")
    floats, work = ffi.from_buffer("float[]", factor), ffi.new("float[]", factor.size)
    check_status(lib.tg_cholesky_f32(floats, floats, len(factor), work))
    return factor


def mean_vector(mean: ArrayLike, factor: NDArray[np.float32]) -> NDArray[np.float32]:
    """The mean in float32, if it fits the factor and leaves every σ resolved."""
    given = _numbers(mean, "the mean")
    if given.shape != (len(factor),):
        raise InputError(f"the mean must have {len(factor)} numbers, not shape {given.shape}")
    for centre, row in zip(given, factor.astype(float), strict=True):
        check_scale(float(centre), float(np.linalg.norm(row)), "<f4")
    return given.astype(np.float32)


def _numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        return np.asarray(values).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of real numbers") from None
