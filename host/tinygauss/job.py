"""A job: which samples to make. The same job gives the same bits on every target."""

import math
import struct
from dataclasses import dataclass, field
from typing import Any

from tinygauss.errors import InputError
from tinygauss.methods import DEFAULT_METHOD, METHODS, SETTINGS, settings_of
from tinygauss.ranges import check_pairs, check_scale, check_seed, float_bounds, sigma_from_fwhm

DEFAULT_SEED = 1
DEFAULT_CORRELATION = 0.8
DEFAULT_CUT = 2  # in σ, on both sides of the mean

# In fixed point, full scale then lies at 8σ.
_DEFAULT_SIGMA = {"<f4": 1.0, "<i2": 2.0**12, "<i4": 2.0**28}


@dataclass(frozen=True)
class Job:
    """A setting that the method would ignore is refused."""

    method: str = DEFAULT_METHOD
    seed: int = DEFAULT_SEED
    stream: int = 0
    mean: float = 0.0
    sigma: float | None = None
    """1 for float methods; an eighth of full scale, in counts, for fixed-point ones."""
    low: float | None = None
    high: float | None = None
    """For `truncated`. One that is left out is infinite; with neither, the cut is at 2σ."""
    correlation: float | None = None
    """Within each pair of `correlated`; 0.8 by default."""
    table: bytes | None = field(default=None, repr=False)
    fwhm: float | None = None
    """The width, in place of σ."""
    distribution: Any = field(default=None, compare=False, repr=False)
    """What the samples of `table` should follow."""

    def __post_init__(self) -> None:
        check_seed(self.seed, self.stream)
        for name in SETTINGS:
            given = self.mean != 0 if name == "mean" else getattr(self, name) is not None
            if given and name not in settings_of(self.method):
                raise InputError(f"{self.method} would ignore {SETTINGS[name]}")
        if self.sigma is not None and self.fwhm is not None:
            raise InputError("σ and FWHM both give the width; leave one out")
        check_scale(self.mean, self.scale, self.dtype)
        if self.method == "truncated":
            self.bounds()
        if self.method == "correlated":
            check_pairs(self.scale, self.rho)
        if self.method == "profile" and not self.table:
            raise InputError("the profile method needs a table; give --profile FILE")

    @property
    def dtype(self) -> str:
        # The firmware's comparison samplers, which the twin lacks, all make floats.
        return METHODS[self.method].dtype if self.method in METHODS else "<f4"

    @property
    def scale(self) -> float:
        """σ, with the default filled in."""
        if self.fwhm is None:
            return _DEFAULT_SIGMA[self.dtype] if self.sigma is None else self.sigma
        sigma = sigma_from_fwhm(self.fwhm)
        return sigma if self.dtype == "<f4" else round(sigma)

    @property
    def rho(self) -> float:
        """The correlation, with the default filled in."""
        return DEFAULT_CORRELATION if self.correlation is None else self.correlation

    def bounds(self) -> tuple[float, float]:
        """The interval of `truncated`, as the library gets it."""
        low, high = self.low, self.high
        if low is None and high is None and self.scale > 0:
            low, high = self.mean - DEFAULT_CUT * self.scale, self.mean + DEFAULT_CUT * self.scale
        low, high = -math.inf if low is None else low, math.inf if high is None else high
        return float_bounds(self.mean, self.scale, low, high)

    def settings(self) -> bytes:
        """The C `job_settings`."""
        layout, number = ("<QIfffff", float) if self.dtype == "<f4" else ("<QIiifff", int)
        scale = number(self.mean), number(self.scale)
        bounds = self.bounds() if self.method == "truncated" else (-math.inf, math.inf)
        correlation = self.rho if self.method == "correlated" else 0.0
        return struct.pack(layout, self.seed, self.stream, *scale, *bounds, correlation)
