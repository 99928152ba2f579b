"""Cuts the samples into equal blocks, so that the result does not depend on how they arrive."""

from collections.abc import Iterable, Iterator

import numpy as np

from tinygauss.errors import InputError
from tinygauss.stats.arrays import Values

# Long enough that NumPy's call overhead vanishes, short enough to stay in the cache.
BLOCK = 1 << 18


def blocks(samples: object) -> Iterator[Values]:
    """Yield BLOCK samples at a time, then the rest. A block is valid until the next is taken."""
    waiting = np.empty(BLOCK)
    filled = 0
    for chunk in _chunks(samples):
        while len(chunk):
            piece, chunk = chunk[: BLOCK - filled], chunk[BLOCK - filled :]
            if len(piece) == BLOCK:
                yield piece
                continue
            waiting[filled : filled + len(piece)] = piece
            filled += len(piece)
            if filled == BLOCK:
                yield waiting
                filled = 0
    if filled:
        yield waiting[:filled]


def _chunks(samples: object) -> Iterator[Values]:
    if isinstance(samples, list | tuple):
        is_one_chunk = not any(getattr(item, "ndim", 0) for item in samples[:1])
    else:
        is_one_chunk = hasattr(samples, "__array__") or isinstance(samples, str)
    if is_one_chunk:
        yield _numbers(samples)
    elif isinstance(samples, Iterable) and not isinstance(samples, bytes | bytearray):
        yield from map(_numbers, samples)
    else:
        raise InputError(
            f"cannot verify a {type(samples).__name__}: give an array or an iterator of arrays"
        )


def _numbers(chunk: object) -> Values:
    try:
        array = np.asanyarray(chunk)
    except ValueError:
        raise InputError("the samples are rows of unequal length: give one sequence") from None
    if array.dtype.name == "bfloat16":  # from ml_dtypes, as JAX and TensorFlow give it
        array = array.astype(np.float32)
    if array.dtype.kind not in "iuf":
        raise InputError(f"samples must be real numbers, not {array.dtype.name}: convert them")
    if array.ndim > 1 and array.size not in (0, *array.shape):
        raise InputError(
            f"the samples have shape {array.shape}: give one column, or flatten them with ravel()"
        )
    if isinstance(array, np.ma.MaskedArray):
        array = array.compressed()
    return np.asarray(array).reshape(-1)
