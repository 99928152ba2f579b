"""The distributions that samples are tested against."""

import math
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from scipy import special

from tinygauss.stats.arrays import Floats


@runtime_checkable
class Distribution(Protocol):
    """A continuous distribution, such as a frozen one from scipy.stats. Methods take arrays."""

    def cdf(self, x: Any, /) -> Any: ...
    def sf(self, x: Any, /) -> Any: ...
    def ppf(self, q: Any, /) -> Any: ...
    def support(self) -> tuple[float, float]: ...


@dataclass(frozen=True)
class Normal:
    """The normal distribution. Avoids scipy.stats, which takes a second to import."""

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


def masses(distribution: Distribution, boundaries: Floats) -> Floats:
    """The probability between each two boundaries, to full precision in both tails."""
    middle = int(np.searchsorted(boundaries, distribution.ppf(0.5)).clip(1, len(boundaries) - 1))
    lower = np.diff(distribution.cdf(boundaries[: middle + 1]))
    upper = -np.diff(distribution.sf(boundaries[middle:]))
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
