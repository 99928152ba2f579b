"""One method's time on one target."""

import time
from dataclasses import dataclass

from tinygauss.job import Job
from tinygauss.link.messages import CALL_SAMPLES
from tinygauss.targets.base import Cycles
from tinygauss.targets.device import DeviceTarget
from tinygauss.targets.native import NativeTarget

BLOCK = CALL_SAMPLES

# Enough for the Ziggurat's rare paths to average out within half a percent.
_CYCLES_TO_TIME = 1_200_000
_HOST_SAMPLES = 2 * 10**7


@dataclass(frozen=True)
class Timing:
    block: int
    calls: int
    cycles: Cycles

    @property
    def per_sample(self) -> float:
        return self.cycles.total / (self.block * self.calls)


def time_on_device(
    target: DeviceTarget, job: Job, block: int = BLOCK, count: int | None = None
) -> Timing:
    """Time `count` samples in calls of `block`; by default, as many as fill a set time."""
    if count is None:
        calls = max(1, _CYCLES_TO_TIME // target.time(job, block, 1).total)
    else:
        calls = -(-count // block)
    return Timing(block, calls, target.time(job, block, calls))


def time_on_host(target: NativeTarget, job: Job, count: int | None = None) -> float:
    """Seconds a sample."""
    count = count or _HOST_SAMPLES
    start = time.perf_counter()
    for _ in target.stream(job, count):
        pass
    return (time.perf_counter() - start) / count
