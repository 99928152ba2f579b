"""All that `tinygauss bench` finds: speed, memory, where the cycles go, and the peers."""

from collections.abc import Sequence
from dataclasses import dataclass

from tinygauss.bench import documented
from tinygauss.bench.footprint import Library, compiled_library, public_functions
from tinygauss.bench.speed import model_of, time_methods
from tinygauss.bench.timing import BLOCK, Timing
from tinygauss.errors import InputError, ToolError
from tinygauss.job import Job
from tinygauss.laws import Law
from tinygauss.methods import METHODS
from tinygauss.model.profile import FunctionCost
from tinygauss.progress import Watcher, unwatched
from tinygauss.results import Outcome, Section
from tinygauss.targets.base import Target
from tinygauss.targets.model import ModelTarget
from tinygauss.workflows import ALPHA, SERIAL_SAMPLES, provenance, serial_trial

_MOST_PROFILED_CYCLES = 600_000


@dataclass(frozen=True)
class Cost:
    """A method's memory in bytes, and its other costs in cycles."""

    method: str
    flash: int
    ram: int
    tables: int
    stack: int
    seeding: int
    slowest_call: int
    profiled_samples: int
    functions: tuple[FunctionCost, ...]
    """Modelled, over `profiled_samples`."""


@dataclass(frozen=True)
class Benchmark:
    outcome: Outcome
    block: int
    costs: tuple[Cost, ...]


def benchmark(
    target: Target,
    jobs: Sequence[Job],
    *,
    block: int = BLOCK,
    count: int | None = None,
    verified: Sequence[Job] = (),
    watch: Watcher = unwatched,
) -> Benchmark:
    """Time and size `jobs`, and test the samples of `verified`: a wrong sampler is no peer."""
    if not 1 <= block <= BLOCK:
        raise InputError(f"a timed call makes from 1 to {BLOCK} samples, not {block}")
    speed = time_methods(target, jobs, block=block, count=count, watch=watch)
    ours = [(job, t) for job, t in zip(jobs, speed.timings, strict=False) if job.method in METHODS]
    costs, notes = [], speed.notes
    try:
        if ours:
            with (
                watch("sizing", len(ours)) as advance,
                model_of(target) as model,
                compiled_library() as library,
            ):
                for job, timing in ours:
                    costs.append(cost_of(job, timing, model, library))
                    advance(1)
    except (ToolError, InputError) as error:
        if target.identity.timing != "measured":
            raise
        notes += (f"No memory figures: {error}.",)
    notes += tuple(documented.memory_notes({cost.method: cost.tables for cost in costs}))
    alpha = ALPHA / max(len(verified), 1)
    sections = tuple(
        Section(job.method, (serial_trial(target, job, Law(0, 1), SERIAL_SAMPLES, alpha, watch),))
        for job in verified
    )
    outcome = Outcome("bench", provenance(jobs[0], target), sections, speed.rows, notes)
    return Benchmark(outcome, block, tuple(costs))


def cost_of(job: Job, timing: Timing, model: ModelTarget, library: Library) -> Cost:
    calls = max(1, min(timing.calls, timing.calls * _MOST_PROFILED_CYCLES // timing.cycles.total))
    profile = model.profile(job, timing.block, calls)
    memory = library.footprint(public_functions(function.name for function in profile.functions))
    table = len(job.table or b"")
    return Cost(
        method=job.method,
        flash=memory.flash + table,
        ram=memory.ram,
        tables=memory.tables + table,
        stack=profile.stack_bytes,
        seeding=timing.cycles.seeding,
        slowest_call=timing.cycles.slowest_call,
        profiled_samples=calls * timing.block,
        functions=profile.functions,
    )
