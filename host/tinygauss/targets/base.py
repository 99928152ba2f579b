"""What every target offers, wherever the library runs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

from numpy.typing import NDArray

from tinygauss.job import Job
from tinygauss.progress import Advance


@dataclass(frozen=True)
class Identity:
    """What is at the other end."""

    target: str
    board: str
    version: str
    compiler: str
    clock_hz: int
    clock_source: str
    methods: tuple[str, ...]
    timing: Literal["measured", "modelled", "host"] | None
    """Where the target's timings come from; None where no cycle counter runs."""


@dataclass(frozen=True)
class Cycles:
    """Cycle counts of repeated calls, less the cost of reading the counter."""

    total: int
    slowest_call: int
    seeding: int


class Target(ABC):
    """A place where the C library runs. Leaving the `with` block releases it."""

    identity: Identity

    @abstractmethod
    def stream(self, job: Job, count: int) -> Iterator[NDArray[Any]]:
        """Yield the job's first `count` samples, in order, in chunks of `job.dtype`."""

    @abstractmethod
    def checksum(self, job: Job, count: int, progress: Advance | None = None) -> int:
        """Return the CRC-32 of the first `count` samples, as little-endian bytes."""

    @abstractmethod
    def close(self) -> None:
        """Release ports and processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
