"""A job: which samples to make. The same job gives the same bits on every target."""

import math
import struct
from dataclasses import dataclass

from tinygauss.methods import DEFAULT_METHOD, METHODS
from tinygauss.ranges import check_scale, check_seed

DEFAULT_SEED = 1

# In fixed point, full scale then lies at 8σ.
_DEFAULT_SIGMA = {"<f4": 1.0, "<i2": 2.0**12, "<i4": 2.0**28}


@dataclass(frozen=True)
class Job:
    method: str = DEFAULT_METHOD
    seed: int = DEFAULT_SEED
    stream: int = 0
    mean: float = 0.0
    sigma: float | None = None
    """1 for float methods; an eighth of full scale, in counts, for fixed-point ones."""
    low: float = -math.inf
    high: float = math.inf
    correlation: float = 0.0
    table: bytes | None = None

    def __post_init__(self) -> None:
        check_seed(self.seed, self.stream)
        check_scale(self.mean, self.scale, self.dtype)

    @property
    def dtype(self) -> str:
        # The firmware's comparison samplers, which the twin lacks, all make floats.
        return METHODS[self.method].dtype if self.method in METHODS else "<f4"

    @property
    def scale(self) -> float:
        """σ, with the default filled in."""
        return _DEFAULT_SIGMA[self.dtype] if self.sigma is None else self.sigma

    def settings(self) -> bytes:
        """The C `job_settings`."""
        layout, number = ("<QIfffff", float) if self.dtype == "<f4" else ("<QIiifff", int)
        scale = number(self.mean), number(self.scale)
        return struct.pack(
            layout, self.seed, self.stream, *scale, self.low, self.high, self.correlation
        )
