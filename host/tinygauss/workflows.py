"""The commands' work, for Python callers too: samples from a target or file to an Outcome."""

import platform
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

from tinygauss import stats
from tinygauss.errors import InputError
from tinygauss.files import Samples
from tinygauss.job import Job
from tinygauss.laws import Law, check_testable, law_of, whitened
from tinygauss.methods import MAIN_METHODS, METHODS
from tinygauss.progress import Watcher, unwatched
from tinygauss.results import Checksum, Outcome, Provenance, Section, Trial
from tinygauss.stats import Verification
from tinygauss.targets.base import Target
from tinygauss.targets.native import NativeTarget

ALPHA = 0.001
SERIAL_SAMPLES = 10**5
CHECKSUM_SAMPLES = 10**7
TWIN_SAMPLES = 10**8
_MAIN_JOBS = tuple(Job(method) for method in MAIN_METHODS)


def provenance(
    job: Job | None = None, target: Target | None = None, file: str | None = None
) -> Provenance:
    versions = {name: version(name) for name in ("tinygauss", "numpy", "scipy")}
    return Provenance(
        command_line="(called from Python)",
        seed=job.seed if job else None,
        stream=job.stream if job else None,
        target=target.identity if target else None,
        file=file,
        versions={**versions, "python": platform.python_version()},
    )


def verify_file(
    samples: Samples, law: Law | None = None, *, alpha: float = ALPHA, watch: Watcher = unwatched
) -> Outcome:
    """Test samples from a file or port. What `law` leaves open is fitted."""
    with watch(samples.name, None) as advance:
        result = stats.verify(samples, **vars(law or Law()), alpha=alpha, progress=advance)
    section = Section(samples.name, (Trial("", result),), None, samples.passed_over, samples.notes)
    return Outcome("verify", provenance(file=samples.name), (section,))


def verify_target(
    target: Target,
    jobs: Sequence[Job] = (Job(),),
    count: int | None = None,
    *,
    twin_count: int = 0,
    alpha: float = ALPHA,
    watch: Watcher = unwatched,
) -> Outcome:
    """Test `count` samples of each job, and a device's checksum against the twin's.

    With `twin_count`, the twin of a device is tested on that many samples as well. The trials
    share `alpha`, so that it holds for the one verdict.
    """
    native = isinstance(target, NativeTarget)
    if count is None:
        count = (twin_count or CHECKSUM_SAMPLES) if native else SERIAL_SAMPLES
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}")
    for job in jobs:
        check_testable(job)
    share = alpha / len(jobs) / (2 if twin_count and not native else 1)
    sections = []
    for job in jobs:
        if native:
            trial = Trial("twin", _verify_twin(job, count, share, watch))
            sections.append(Section(job.method, (trial,)))
        else:
            sections.append(_verify_device(target, job, count, twin_count, share, watch))
    return Outcome("verify", provenance(jobs[0], target), tuple(sections))


def run(
    target: Target,
    jobs: Sequence[Job] = _MAIN_JOBS,
    count: int | None = None,
    *,
    alpha: float = ALPHA,
    watch: Watcher = unwatched,
) -> Outcome:
    """The main job: verify on the target, verify the twin at depth, and time the methods."""
    from tinygauss.bench.speed import time_methods, with_comparisons

    outcome = verify_target(target, jobs, count, twin_count=TWIN_SAMPLES, alpha=alpha, watch=watch)
    speed = time_methods(target, with_comparisons(target, jobs), watch=watch)
    return replace(outcome, command="run", speed=speed.rows, speed_notes=speed.notes)


def serial_trial(
    target: Target, job: Job, law: Law, count: int, alpha: float, watch: Watcher
) -> Trial:
    """Test the samples that a device sends against `law`."""
    with watch(f"{job.method}: streaming", count) as advance:
        chunks = whitened(job, target.stream(job, count))
        result = stats.verify(chunks, **vars(law), alpha=alpha, progress=advance)
    return Trial("over serial", result)


def _verify_device(
    target: Target, job: Job, count: int, twin_count: int, alpha: float, watch: Watcher
) -> Section:
    trials = [serial_trial(target, job, law_of(job), count, alpha, watch)]
    if job.method not in METHODS:
        return Section(job.method, tuple(trials), notes=("The twin does not have this method.",))
    with watch(f"{job.method}: checksum", CHECKSUM_SAMPLES) as advance:
        device = target.checksum(job, CHECKSUM_SAMPLES, advance)
    checksum = Checksum(CHECKSUM_SAMPLES, device, NativeTarget().checksum(job, CHECKSUM_SAMPLES))
    if twin_count:
        trials.append(Trial("twin", _verify_twin(job, twin_count, alpha, watch)))
    return Section(job.method, tuple(trials), checksum)


def _verify_twin(job: Job, count: int, alpha: float, watch: Watcher) -> Verification:
    """A long run is cut into parts for the cores; each is the start of the next stream."""
    twin = NativeTarget()
    with watch(f"{job.method}: twin", count) as advance:
        return stats.verify_parallel(
            lambda part, size: whitened(
                job, twin.stream(replace(job, stream=(job.stream + part) % 2**32), size)
            ),
            count,
            **vars(law_of(job)),
            alpha=alpha,
            progress=advance,
        )
