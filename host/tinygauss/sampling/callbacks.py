"""Lets the C library's samplers call densities that are written in Python."""

import math
import threading
from collections.abc import Callable
from typing import Any

from tinygauss._twin import ffi, lib
from tinygauss.errors import InputError
from tinygauss.sampling.twin import check_status

Function = Callable[[float], float]


class Callbacks:
    """Wraps Python functions as C callbacks, and carries their exceptions past the C code.

    An exception cannot pass through C. So the callback stores it and returns NaN, which stops the
    sampler. Afterwards, `check` raises the stored exception.
    """

    def __init__(self) -> None:
        self._errors: list[BaseException] = []

    def function(self, function: Function) -> Any:
        if not callable(function):
            raise InputError(f"a density must be a function of one number, not {function!r}")
        return self.wrap("tg_function", lambda x, _context: function(x))

    def wrap(self, signature: str, function: Callable[..., float]) -> Any:
        errors = self._errors
        return ffi.callback(
            signature, function, math.nan, lambda _, error, __: errors.append(error)
        )

    def check(self, status: int) -> None:
        """Raise the first exception of a callback, or else the error for this `tg_status`."""
        if self._errors:
            first = self._errors[0]
            self._errors.clear()
            raise first
        check_status(status)


class Hull:
    """A log-concave density, prepared for `Generator.adaptive`.

    The hull is an upper bound on the density, made of pieces. Each rejected proposal makes it
    tighter, until over 99% of proposals are accepted. So the samples depend on the hull's earlier
    use as well as on the generator. In C this is a `tg_hull`, set up by `tg_hull_init`.

    Parameters
    ----------
    log_density : callable
        `log_density(x)` returns the logarithm of the density, plus any constant. It must be
        concave. It may return minus infinity where the density is zero.
    low, high : float
        The bounds of the samples. Either may be infinite.
    start : float, optional
        Any point between the bounds where the density is not zero. The default is the midpoint if
        both bounds are finite, a point a little inside the bound if only one is, and otherwise 0.

    Raises
    ------
    InputError
        If the bounds or `start` are not valid, if the density is found not to be log-concave, or
        if float32 is too coarse for its peak. An exception from `log_density` is raised unchanged.

    Examples
    --------
    The Gamma(3) distribution, whose mean is 3:

    >>> import math
    >>> from tinygauss import Generator
    >>> hull = Hull(lambda x: 2 * math.log(x) - x, low=0)
    >>> samples = Generator(1).adaptive(hull, 10_000)
    >>> round(float(samples.mean())), hull.rejections < 500
    (3, True)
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
        """How many proposals have been rejected so far, modulo 2^32."""
        return int(self._hull.rejections)

    def fill(self, rng: Any, out: Any) -> None:
        """Call `tg_adaptive_f32` with a C generator and buffer. Users call `Generator.adaptive`."""
        with self._lock:
            self._callbacks.check(lib.tg_adaptive_f32(rng, out, len(out), self._hull))


def _point_inside(low: float, high: float) -> float:
    if math.isinf(low):
        return 0.0 if math.isinf(high) else high - max(1.0, abs(high) / 1024)
    return low + max(1.0, abs(low) / 1024) if math.isinf(high) else (low + high) / 2
