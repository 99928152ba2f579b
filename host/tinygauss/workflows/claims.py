"""What each job's samples should follow, in the terms of the battery of tests."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.job import Job
from tinygauss.stats.claim import Claim

_FURTHEST_MEAN = 4  # in σ. Undoing a method's mixing magnifies the rounding that a mean adds.


def claim_of(job: Job, alpha: float) -> Claim:
    """What the job's samples follow once they are `unmixed`."""
    record, mean, sigma = job.record, _single(job.mean), _single(job.scale)
    if record.needs_table:
        from tinygauss.profiles import table_distribution

        distribution = job.distribution or table_distribution(job.table or b"")
        return Claim(distribution=distribution, alpha=alpha)
    if record.distribution:
        return Claim(distribution=record.distribution(mean, sigma, **job.arguments()), alpha=alpha)
    if record.mixing:
        return Claim(0.0, 1.0, alpha=alpha)
    if job.dtype != "<f4":
        whole = np.iinfo(job.dtype)
        return Claim(job.mean, job.scale, step=1, limits=(whole.min, whole.max), alpha=alpha)
    return Claim(mean, sigma, alpha=alpha)


def check_testable(job: Job) -> None:
    """Raise InputError if even a perfect sampler could not pass with these settings."""
    if job.scale == 0:
        raise InputError("with σ = 0 every sample is the mean; give a σ above 0 to test")
    if not job.record.mixing:
        return
    job.record.mixing.check(**job.arguments())
    if abs(job.mean) > _FURTHEST_MEAN * job.scale:
        raise InputError(
            f"with a mean beyond {_FURTHEST_MEAN}σ, rounding would show in the test of "
            f"{job.method}; test it with mean 0"
        )


def unmixed(job: Job, chunks: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """A job's samples from their start, without what the method is meant to mix into them."""
    mixing = job.record.mixing
    if not mixing:
        yield from chunks
        return
    mean, sigma = _single(job.mean), _single(job.scale)
    arguments = {name: _single(value) for name, value in job.arguments().items()}
    first_of_pair = np.empty(0)  # what the chunk before left unpaired
    for chunk in chunks:
        z = np.concatenate([first_of_pair, (chunk.astype(np.float64) - mean) / sigma])
        pairs = np.append(z, [0.0] * (len(z) % 2)).reshape(-1, 2)
        mixing.undo(pairs, **arguments)
        yield pairs.ravel()[len(first_of_pair) : len(z)].astype(np.float32)
        first_of_pair = z[len(z) - len(z) % 2 :]


def _single(value: float) -> float:
    return float(np.float32(value))
