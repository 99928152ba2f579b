"""All that `tinygauss bench` finds: speed, memory, and where the cycles go."""

from collections.abc import Sequence
from dataclasses import dataclass

from tinygauss.bench import documented
from tinygauss.bench.footprint import Library, compiled_library, public_functions
from tinygauss.bench.speed import model_of, time_methods
from tinygauss.errors import InputError, ToolError
from tinygauss.job import Job
from tinygauss.model.profile import FunctionCost
from tinygauss.progress import Watcher, unwatched
from tinygauss.results import Outcome, Provenance
from tinygauss.targets.base import CALL_SAMPLES, Target, Timing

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
    block: int = CALL_SAMPLES,
    count: int | None = None,
    watch: Watcher = unwatched,
) -> Benchmark:
    """Time and size `jobs`."""
    if not 1 <= block <= CALL_SAMPLES:
        raise InputError(f"a timed call makes from 1 to {CALL_SAMPLES} samples, not {block}")
    speed = time_methods(target, jobs, block=block, count=count, watch=watch)
    timed = zip(jobs, speed.timings, strict=True)
    ours = [(job, timing) for job, timing in timed if job.record.is_in_twin and timing.cycles]
    microseconds = {row.method: row.microseconds for row in speed.rows if row.cycles}
    notes = (
        *speed.notes,
        *documented.speed_notes(microseconds),
        *documented.acceptance_notes(jobs),
    )
    costs = []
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
    outcome = Outcome("bench", Provenance.of(jobs[0], target.identity), (), speed.rows, notes)
    return Benchmark(outcome, block, tuple(costs))


def cost_of(job: Job, timing: Timing, model: Target, library: Library) -> Cost:
    assert timing.cycles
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
