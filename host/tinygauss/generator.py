"""The C library for NumPy users: the same calls in the same order give a device's very bits."""

import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, Self, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tinygauss._twin import ffi, lib
from tinygauss.errors import InputError
from tinygauss.sampling.callbacks import Callbacks, Function, Hull
from tinygauss.sampling.covariance import cholesky, mean_vector
from tinygauss.sampling.method import Kind
from tinygauss.sampling.methods import DEFAULT_METHOD, MAIN_METHODS, METHODS
from tinygauss.sampling.ranges import check_scale, check_seed, float_bounds
from tinygauss.sampling.twin import check_status

if TYPE_CHECKING:
    from tinygauss.profiles import Table

Size = int | tuple[int, ...]

_FLOAT32 = np.dtype(np.float32)
_C_ARRAYS = {"<f4": "float[]", "<i2": "int16_t[]", "<i4": "int32_t[]"}
# By method and sample type: the C function, the type of its buffer, and the type's short name.
_NORMAL_CALLS = {
    (method.family or method.name, np.dtype(method.dtype)): (
        getattr(lib, method.function),
        ffi.typeof(_C_ARRAYS[method.dtype]),
        method.dtype,
    )
    for method in METHODS.values()
    if method.kind is Kind.NORMAL
}


class Generator:
    """A `tg_rng`, seeded as by `tg_seed`. It can be copied, pickled and shared by threads."""

    def __init__(self, seed: int, stream: int = 0) -> None:
        check_seed(seed, stream)
        self._lock = threading.RLock()  # a callback may draw from its own generator
        self._rng = ffi.new("tg_rng *")
        lib.tg_seed(self._rng, seed, stream)

    @classmethod
    def from_state(cls, state: bytes) -> Self:
        """Go on from the bytes of a `tg_rng`, such as a little-endian device has logged."""
        generator = cls(0)
        memory = ffi.buffer(generator._rng)
        if len(state) != len(memory):
            raise InputError(f"a tg_rng has {len(memory)} bytes, not {len(state)}")
        memory[:] = state
        if not lib.twin_is_state(generator._rng):
            raise InputError("these bytes are no tg_rng; copy the whole struct, in memory order")
        return generator

    @property
    def state(self) -> bytes:
        """The bytes of the `tg_rng`."""
        with self._lock:
            return bytes(ffi.buffer(self._rng))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_state, (self.state,)

    @overload
    def normal(
        self, loc: float = ..., scale: float = ..., *, method: str = ..., dtype: DTypeLike = ...
    ) -> float: ...

    @overload
    def normal(
        self,
        loc: float = ...,
        scale: float = ...,
        size: Size | None = ...,
        *,
        method: str = ...,
        dtype: DTypeLike | None = ...,
        out: NDArray[Any] | None = ...,
    ) -> NDArray[Any]: ...

    def normal(
        self,
        loc: float = 0.0,
        scale: float = 1.0,
        size: Size | None = None,
        *,
        method: str = DEFAULT_METHOD,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | None = None,
    ) -> Any:
        """Samples with mean `loc` and standard deviation `scale`; a scalar if there is no size.

        `dtype` is float32, or int16 or int32 for `tg_ziggurat_q15` and `tg_ziggurat_q31`.
        """
        samples = _buffer(size, dtype, out)
        fill, buffer, kind = _NORMAL_CALLS.get((method, samples.dtype)) or _refuse(method, samples)
        check_scale(loc, scale, kind)
        if kind != "<f4":
            loc, scale = int(loc), int(scale)
        with self._lock:
            status = fill(self._rng, ffi.from_buffer(buffer, samples), samples.size, loc, scale)
        if status:
            check_status(status)
        return samples.item() if size is None and out is None else samples

    def standard_normal(
        self,
        size: Size | None = None,
        dtype: DTypeLike | None = None,
        out: NDArray[np.float32] | None = None,
        *,
        method: str = DEFAULT_METHOD,
    ) -> Any:
        """N(0,1) samples; with no size, what `tg_normal` returns."""
        return self.normal(0.0, 1.0, size, method=method, dtype=dtype, out=out)

    def truncated_normal(
        self,
        low: float = -math.inf,
        high: float = math.inf,
        size: Size | None = None,
        *,
        loc: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """`tg_truncated_f32`. The bounds are in the samples' units, not in σ."""
        check_scale(loc, scale, "<f4")
        bounds = float_bounds(loc, scale, low, high)
        return self._draw(size, None, lib.tg_truncated_f32, loc, scale, *bounds)

    def multivariate_normal(
        self, mean: ArrayLike, cov: ArrayLike, size: Size | None = None
    ) -> NDArray[np.float32]:
        """`tg_correlated_f32`: vectors along the last axis. `cov` may be singular.

        The factor is what `cholesky(cov)` gives.
        """
        factor = cholesky(cov)
        centre = mean_vector(mean, factor)
        vectors = _buffer(size, np.dtype((np.float32, centre.shape)), None)
        count = vectors.size // centre.size
        with self._lock:
            status = lib.tg_correlated_f32(
                self._rng, _floats(vectors), count, _floats(centre), _floats(factor), centre.size
            )
        check_status(status)
        return vectors

    def add_noise(self, signal: NDArray[np.float32], scale: float = 1.0) -> None:
        """`tg_add_noise_f32`: add noise with standard deviation `scale` to `signal`, in place."""
        check_scale(0.0, scale, "<f4")
        if not isinstance(signal, np.ndarray):
            raise InputError("noise is added in place, so the signal must be a float32 array")
        self._draw(None, signal, lib.tg_add_noise_f32, scale)

    def envelope(
        self,
        density: Function,
        envelope: Function,
        propose: Callable[[Self], float],
        size: Size | None = None,
        *,
        max_tries: int = 10_000,
    ) -> Any:
        """`tg_envelope_f32`: rejection, where `propose(self)` draws in proportion to `envelope`."""
        if not (isinstance(max_tries, int) and 0 < max_tries < 2**32):
            raise InputError(f"max_tries is a whole number from 1 to 2^32 − 1, not {max_tries!r}")
        callbacks = Callbacks()
        proposal = callbacks.wrap("float(tg_rng *, void *)", lambda *_: propose(self))
        members = callbacks.function(density), callbacks.function(envelope), proposal
        shape = ffi.new("tg_envelope *", (*members, ffi.NULL, max_tries))
        return self._draw(size, None, lib.tg_envelope_f32, shape, check=callbacks.check)

    def adaptive(self, hull: Hull | Function, size: Size | None = None) -> Any:
        """`tg_adaptive_f32`, from a `Hull` or from a concave log density on the whole line."""
        samples = _buffer(size, None, None)
        with self._lock:
            (hull if isinstance(hull, Hull) else Hull(hull)).fill(self._rng, _floats(samples))
        return samples.item() if size is None else samples

    def profile(
        self, table: "Table", size: Size | None = None, *, out: NDArray[np.float32] | None = None
    ) -> Any:
        """What `tg_table_f32` gives for a `tinygauss.make_table` table."""
        from tinygauss.profiles import Table

        if not isinstance(table, Table):
            raise InputError(f"profile takes what make_table gives, not a {type(table).__name__}")
        return self._draw(size, out, lib.tg_table_f32, ffi.from_buffer("uint32_t[]", table.words))

    def _draw(
        self,
        size: Size | None,
        out: NDArray[np.float32] | None,
        sampler: Callable[..., int],
        *arguments: Any,
        check: Callable[[int], None] = check_status,
    ) -> Any:
        samples = _buffer(size, None, out)
        with self._lock:
            check(sampler(self._rng, _floats(samples), samples.size, *arguments))
        return samples.item() if size is None and out is None else samples

    def u32(self, size: Size | None = None) -> Any:
        """What `tg_u32` returns."""
        words = _buffer(size, np.uint32, None)
        with self._lock:
            lib.twin_fill_u32(self._rng, ffi.from_buffer("uint32_t[]", words), words.size)
        return words.item() if size is None else words


def quantile(words: ArrayLike) -> NDArray[np.float32]:
    """`tg_quantile`: the N(0,1) quantile of (word + 1/2) / 2^32, for each 32-bit word."""
    given = np.asarray(words)
    if given.dtype.kind not in "iu" or (given.size and not 0 <= given.min() <= given.max() < 2**32):
        raise InputError("quantile takes whole numbers below 2^32; for p in [0, 1), int(p * 2**32)")
    inputs = np.ascontiguousarray(given, np.uint32)
    out = np.empty(given.shape, np.float32)
    lib.twin_quantiles(
        ffi.from_buffer("uint32_t[]", inputs), ffi.from_buffer("float[]", out), out.size
    )
    return out


def _buffer(size: Size | None, dtype: DTypeLike | None, out: NDArray[Any] | None) -> NDArray[Any]:
    if out is None:
        try:
            return np.empty(() if size is None else size, _FLOAT32 if dtype is None else dtype)
        except (TypeError, ValueError) as error:
            raise InputError(f"cannot make samples of size {size!r}: {error}") from None
    if not (isinstance(out, np.ndarray) and out.flags.carray):
        raise InputError("out must be a writable, aligned NumPy array in C order")
    if dtype is not None and out.dtype != dtype:
        raise InputError(f"out holds {out.dtype}, not {np.dtype(dtype)}; leave dtype out")
    if size is not None and out.shape != np.broadcast_shapes(size):
        raise InputError(f"out has shape {out.shape}, not {size}; leave size out")
    return out


def _floats(array: NDArray[Any]) -> Any:
    if array.dtype != _FLOAT32:
        raise InputError(f"the array must hold float32, not {array.dtype}; convert it with astype")
    return ffi.from_buffer("float[]", array)


def _refuse(method: str, samples: NDArray[Any]) -> NoReturn:
    types = [str(each) for name, each in _NORMAL_CALLS if name == method]
    if not types:
        raise InputError(f"normal has no method {method!r}; choose from {', '.join(MAIN_METHODS)}")
    raise InputError(
        f"{method} makes {' or '.join(types)}, not {samples.dtype}; convert with astype"
    )
