"""The distribution that each job's samples should follow, in the battery's terms."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.job import Job

# Whitening magnifies the rounding of float32. Within these limits the battery does not see it.
_CLOSEST_CORRELATION = 0.999
_FURTHEST_MEAN = 4


@dataclass(frozen=True)
class Law:
    """Arguments for `tinygauss.stats.verify`."""

    mean: float | None = None
    sigma: float | None = None
    step: float | None = None
    limits: tuple[float, float] | None = None
    distribution: Any = None


def law_of(job: Job) -> Law:
    """What the job's samples follow once they are `whitened`."""
    if job.dtype != "<f4":
        whole = np.iinfo(job.dtype)
        return Law(job.mean, job.scale, step=1, limits=(whole.min, whole.max))
    if job.method in ("correlated", "add-noise"):
        return Law(0.0, 1.0)
    if job.method == "profile":
        from tinygauss.profiles import table_law

        return Law(distribution=job.distribution or table_law(job.table or b""))
    if job.method in ("truncated", "envelope", "adaptive"):
        return Law(distribution=_scipy_law(job))
    return Law(_single(job.mean), _single(job.scale))


def check_testable(job: Job) -> None:
    if job.scale == 0:
        raise InputError("with σ = 0 every sample is the mean; give a σ above 0 to test")
    if job.method not in ("correlated", "add-noise"):
        return
    if job.method == "correlated" and abs(job.rho) > _CLOSEST_CORRELATION:
        raise InputError(
            f"past a correlation of {_CLOSEST_CORRELATION}, rounding hides too much of what is "
            "random in a pair's second value; test a weaker one"
        )
    if abs(job.mean) > _FURTHEST_MEAN * job.scale:
        raise InputError(
            f"with a mean beyond {_FURTHEST_MEAN}σ, rounding would show in the test of "
            f"{job.method}; test it with mean 0"
        )


def whitened(job: Job, chunks: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """A job's samples from their start, less what the method is meant to have mixed into them."""
    if job.method not in ("correlated", "add-noise"):
        yield from chunks
        return
    mean, sigma, rho = _single(job.mean), _single(job.scale), _single(job.rho)
    done, previous = 0, np.zeros(1)
    for chunk in chunks:
        z = (chunk.astype(np.float64) - mean) / sigma
        firsts, seconds = slice(done % 2, None, 2), slice(1 - done % 2, None, 2)
        if job.method == "correlated":
            shifted = np.concatenate([previous, z])
            z[seconds] = (z[seconds] - rho * shifted[:-1][seconds]) / math.sqrt(1 - rho**2)
            previous = shifted[-1:]
        else:
            z[firsts] -= 1
            z[seconds] += 1
        done += len(z)
        yield z.astype(np.float32)


def _single(value: float) -> float:
    return float(np.float32(value))


def _scipy_law(job: Job) -> Any:
    from scipy import stats

    if job.method == "truncated":
        mean, sigma = _single(job.mean), _single(job.scale)
        low, high = ((bound - mean) / sigma for bound in job.bounds())
        return stats.truncnorm(low, high, loc=mean, scale=sigma)
    # The examples in firmware/app/shape_methods.c.
    return stats.beta(4, 2) if job.method == "envelope" else stats.gamma(3)
