"""The table of cycles and µs a sample that `run` and `bench` show."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from tinygauss.bench import documented
from tinygauss.bench.acceptance import count_acceptance
from tinygauss.bench.timing import BLOCK, Timing, time_on_device, time_on_host
from tinygauss.boards import find_board
from tinygauss.errors import InputError, ToolError
from tinygauss.job import Job
from tinygauss.progress import Watcher, unwatched
from tinygauss.results import SpeedRow
from tinygauss.targets.base import Target
from tinygauss.targets.device import DeviceTarget
from tinygauss.targets.model import ModelTarget
from tinygauss.targets.native import NativeTarget
from tinygauss.targets.qemu import QemuTarget


@dataclass(frozen=True)
class Speed:
    rows: tuple[SpeedRow, ...]
    notes: tuple[str, ...]
    timings: tuple[Timing, ...] = ()
    """One for each row, except on the host."""


def with_comparisons(target: Target, jobs: Sequence[Job]) -> list[Job]:
    """The jobs, and after them their textbook counterparts where the target has those."""
    given = {job.method for job in jobs}
    usual = ((documented.COMPARISONS.get(job.method, ""), job) for job in jobs)
    return [*jobs] + [
        Job(name, job.seed, job.stream)
        for name, job in usual
        if name in target.identity.methods and name not in given
    ]


@contextmanager
def model_of(target: Target) -> Iterator[ModelTarget]:
    """The target if it is the model; else a model of its board, with QEMU's very image."""
    if isinstance(target, ModelTarget):
        yield target
    else:
        image = target.image if isinstance(target, QemuTarget) else None
        with ModelTarget(target.identity.board, image) as model:
            yield model


def time_methods(
    target: Target,
    jobs: Sequence[Job],
    *,
    block: int = BLOCK,
    count: int | None = None,
    watch: Watcher = unwatched,
) -> Speed:
    """Time each job by the target's cycle counter, or on the model if it has none."""
    if isinstance(target, NativeTarget):
        with watch("timing", None):
            rows = [
                _row(job.method, time_on_host(target, job, count) * 1e6, "host") for job in jobs
            ]
        return Speed(tuple(rows), tuple(_acceptance_notes(jobs)))

    def time_all(device: DeviceTarget) -> list[Timing]:
        with watch(f"timing on {device.identity.target}", len(jobs)) as advance:
            timings = []
            for job in jobs:
                timings.append(time_on_device(device, job, block, count))
                advance(1)
        return timings

    beside: Sequence[Timing | None] = [None] * len(jobs)
    if isinstance(target, DeviceTarget) and target.identity.timing == "measured":
        identity, timings = target.identity, time_all(target)
        notes = [f"Calls of {block:,} samples, measured by the DWT cycle counter."]
        try:
            with model_of(target) as model:
                beside = time_all(model)
        except (ToolError, InputError) as error:
            notes.append(f"No modelled figures beside them: {error}.")
    else:
        with model_of(target) as model:
            identity, timings = model.identity, time_all(model)
            waits = find_board(identity.board).wait_states if model.wait_states else 0
        notes = [
            f"Calls of {block:,} samples on a cycle model of {identity.board} with {waits} flash "
            "wait states. Not measured on a board."
        ]
    rows = [
        _row(
            job.method,
            timing.per_sample / identity.clock_hz * 1e6,
            identity.timing or "modelled",
            timing.per_sample,
            identity.clock_hz,
            modelled.per_sample if modelled else None,
        )
        for job, timing, modelled in zip(jobs, timings, beside, strict=True)
    ]
    notes += documented.speed_notes({row.method: row.microseconds for row in rows})
    return Speed(tuple(rows), (*notes, *_acceptance_notes(jobs)), tuple(timings))


def _row(
    method: str,
    microseconds: float,
    kind: Literal["measured", "modelled", "host"],
    cycles: float | None = None,
    clock_hz: int | None = None,
    modelled_cycles: float | None = None,
) -> SpeedRow:
    # The documented figures are a Cortex-M4's; they say nothing about the host.
    claimed = None if kind == "host" else documented.MICROSECONDS.get(method)
    ratio = claimed and claimed / microseconds
    rate = 1e6 / microseconds
    return SpeedRow(
        method, cycles, microseconds, rate, kind, clock_hz, modelled_cycles, claimed, ratio
    )


def _acceptance_notes(jobs: Sequence[Job]) -> Iterator[str]:
    for job in [job for job in jobs if job.method == "ziggurat"][:1]:
        yield documented.acceptance_note(count_acceptance(job))
