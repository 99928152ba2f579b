"""What the user says that the samples are."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from tinygauss.errors import InputError
from tinygauss.stats.distributions import Distribution
from tinygauss.stats.result import DEFAULT_ALPHA

LARGEST = 1e300  # leaves room to look many σ out without overflow


@dataclass(frozen=True)
class Claim:
    """What the samples should follow. A field that is None is found from the samples."""

    mean: float | None = None
    sigma: float | None = None
    step: float | None = None
    limits: tuple[float, float] | None = None
    distribution: Distribution | None = None
    alpha: float = DEFAULT_ALPHA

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
