"""Python functions as the densities of the C library's samplers."""

import math
import threading
from collections.abc import Callable
from typing import Any

from tinygauss._twin import ffi, lib
from tinygauss.errors import InputError
from tinygauss.sampling.twin import check_status

Function = Callable[[float], float]


class Callbacks:
    """An exception cannot pass through C. It is kept, NaN stops the sampler, and `check` raises."""

    def __init__(self) -> None:
        self._errors: list[BaseException] = []

    def function(self, function: Function) -> Any:
        if not callable(function):
            raise InputError(f"a density is a function of one number, not {function!r}")
        return self.wrap("tg_function", lambda x, _context: function(x))

    def wrap(self, signature: str, function: Callable[..., float]) -> Any:
        errors = self._errors
        return ffi.callback(
            signature, function, math.nan, lambda _, error, __: errors.append(error)
        )

    def check(self, status: int) -> None:
        if self._errors:
            first = self._errors[0]
            self._errors.clear()
            raise first
        check_status(status)


class Hull:
    """A `tg_hull`: what adaptive rejection has learnt of a log-concave density.

    `log_density` may be off by a constant. `start` is any point where the density is not zero;
    by default the middle of the bounds, a little inside the only one, or 0.
    """

    def __init__(
        self,
        log_density: Function,
        low: float = -math.inf,
        high: float = math.inf,
        start: float | None = None,
    ) -> None:
        self._lock = threading.Lock()
        self._callbacks = Callbacks()
        self._function = self._callbacks.function(log_density)
        self._hull = ffi.new("tg_hull *")
        start = _point_inside(low, high) if start is None else start
        status = lib.tg_hull_init(self._hull, self._function, ffi.NULL, low, high, start)
        self._callbacks.check(status)

    @property
    def rejections(self) -> int:
        """How many tries have been rejected so far."""
        return int(self._hull.rejections)

    def fill(self, rng: Any, out: Any) -> None:
        """`tg_adaptive_f32`, for `Generator.adaptive`."""
        with self._lock:
            self._callbacks.check(lib.tg_adaptive_f32(rng, out, len(out), self._hull))


def _point_inside(low: float, high: float) -> float:
    if math.isinf(low):
        return 0.0 if math.isinf(high) else high - max(1.0, abs(high) / 1024)
    return low + max(1.0, abs(low) / 1024) if math.isinf(high) else (low + high) / 2
