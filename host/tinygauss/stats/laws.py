"""What samples are tested against: the user's statement of it, and the normal law."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol, runtime_checkable

import numpy as np
from scipy import special

from tinygauss.errors import InputError
from tinygauss.stats.arrays import Floats

LARGEST = 1e300  # leaves room to look many σ out without overflow


@runtime_checkable
class Distribution(Protocol):
    """A continuous distribution, such as a frozen one from scipy.stats. Methods take arrays."""

    def cdf(self, x: Any, /) -> Any: ...
    def sf(self, x: Any, /) -> Any: ...
    def ppf(self, q: Any, /) -> Any: ...
    def support(self) -> tuple[float, float]: ...


@dataclass(frozen=True)
class Normal:
    """The normal law, without the second that importing scipy.stats takes."""

    mean: float
    sigma: float

    def cdf(self, x: Any, /) -> Any:
        return special.ndtr((x - self.mean) / self.sigma)

    def sf(self, x: Any, /) -> Any:
        return special.ndtr((self.mean - x) / self.sigma)

    def ppf(self, q: Any, /) -> Any:
        return self.mean + self.sigma * special.ndtri(q)

    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf


@dataclass(frozen=True)
class Claim:
    """What the user says of the samples. What is None is found from the samples."""

    mean: float | None = None
    sigma: float | None = None
    step: float | None = None
    limits: tuple[float, float] | None = None
    distribution: Distribution | None = None
    alpha: float = 0.001

    def __post_init__(self) -> None:
        _require("alpha", self.alpha, 1e-12, 0.5)
        if self.mean is not None:
            _require("mean", self.mean, -LARGEST, LARGEST)
        for name, value in ("sigma", self.sigma), ("step", self.step):
            if value is not None:
                _require(name, value, 1 / LARGEST, LARGEST, "a positive, finite number")
        if self.limits is not None and not is_range(self.limits):
            raise InputError(f"limits must be (low, high) with low < high, not {self.limits!r}")
        if self.distribution is None:
            return
        if not _is_continuous(self.distribution):
            raise InputError(
                "distribution must be continuous and have cdf, sf, ppf and support: "
                "give a frozen one such as scipy.stats.truncnorm(-3, 3)"
            )
        if self.mean is not None or self.sigma is not None:
            raise InputError("a distribution has its own mean and sigma: leave them out")

    @property
    def fits_mean(self) -> bool:
        return self.distribution is None and self.mean is None

    @property
    def fits_sigma(self) -> bool:
        return self.distribution is None and self.sigma is None

    @property
    def fits(self) -> bool:
        return self.fits_mean or self.fits_sigma


def masses(law: Distribution, boundaries: Floats) -> Floats:
    """The probability between each two boundaries, to full precision in both tails."""
    middle = int(np.searchsorted(boundaries, law.ppf(0.5)).clip(1, len(boundaries) - 1))
    lower = np.diff(law.cdf(boundaries[: middle + 1]))
    upper = -np.diff(law.sf(boundaries[middle:]))
    mass: Floats = np.maximum(np.concatenate([lower, upper]), 0.0)
    return mass


def describe(distribution: Distribution) -> str:
    """A frozen SciPy distribution's name and arguments, or another object's own str()."""
    frozen: Any = distribution
    if hasattr(frozen, "dist") and hasattr(frozen, "kwds"):
        arguments = [f"{value:g}" for value in frozen.args]
        arguments += [f"{name}={value:g}" for name, value in frozen.kwds.items()]
        return f"{frozen.dist.name}({', '.join(arguments)})"
    has_own_words = any("__str__" in vars(kind) for kind in type(frozen).__mro__[:-1])
    return str(frozen) if has_own_words else "the given distribution"


def _require(name: str, value: Any, low: float, high: float, words: str = "") -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        words = words or f"a number from {low:g} to {high:g}"
        raise InputError(f"{name} must be {words}, not {value!r}")


def _is_continuous(candidate: object) -> bool:
    lacks_parameters = getattr(candidate, "numargs", 0) > 0  # a SciPy family, not yet frozen
    return isinstance(candidate, Distribution) and not (
        lacks_parameters or hasattr(candidate, "pmf")
    )


def is_range(limits: Any) -> bool:
    is_pair = isinstance(limits, tuple | list) and len(limits) == 2
    return is_pair and all(isinstance(end, Real) for end in limits) and limits[0] < limits[1]
