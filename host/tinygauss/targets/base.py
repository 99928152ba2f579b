"""What every target offers, wherever the library runs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.job import Job
from tinygauss.link.messages import CALL_SAMPLES as CALL_SAMPLES
from tinygauss.progress import Advance
from tinygauss.results import Identity

if TYPE_CHECKING:
    from tinygauss.model.profile import CycleProfile


@dataclass(frozen=True)
class Cycles:
    """Cycle counts of repeated calls, less the cost of reading the counter."""

    total: int
    slowest_call: int
    seeding: int


@dataclass(frozen=True)
class Timing:
    """What `calls` calls of `block` samples took. The host has no cycle counter."""

    block: int
    calls: int
    seconds: float
    cycles: Cycles | None = None

    @property
    def microseconds(self) -> float:
        """For one sample."""
        return 1e6 * self.seconds / (self.block * self.calls)

    @property
    def per_sample(self) -> float | None:
        """In cycles."""
        return self.cycles.total / (self.block * self.calls) if self.cycles else None


class Target(ABC):
    """A place where the C library runs. Leaving the `with` block releases it."""

    identity: Identity
    image: Path | None = None
    """The firmware that it runs, if this program started it."""
    is_twin = False
    """Whether it is the library built into this package, which needs no checksum against itself."""

    @abstractmethod
    def stream(self, job: Job, count: int) -> Iterator[NDArray[Any]]:
        """Yield the job's first `count` samples, in order, in chunks of `job.dtype`."""

    @abstractmethod
    def checksum(self, job: Job, count: int, progress: Advance | None = None) -> int:
        """Return the CRC-32 of the first `count` samples, as little-endian bytes."""

    @abstractmethod
    def measure(self, job: Job, block: int = CALL_SAMPLES, count: int | None = None) -> Timing:
        """Time `count` samples in calls of `block`; by default, enough for a steady figure.

        `identity.timing` says what kind of figure that is, or is None if the target has none.
        """

    def timing_note(self, block: int) -> str | None:
        """How `measure` gets its figures, as a sentence to show beside them."""
        return None

    def profile(self, job: Job, count: int, calls: int) -> "CycleProfile":
        """Tell where the cycles go. Only a target whose timing is "modelled" can."""
        raise InputError(f"{self.identity.target} cannot profile; use --target model")

    @abstractmethod
    def close(self) -> None:
        """Release ports and processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
