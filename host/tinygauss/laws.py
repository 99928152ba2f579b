"""The distribution that each job's samples should follow, in the battery's terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tinygauss.job import Job


@dataclass(frozen=True)
class Law:
    """Arguments for `tinygauss.stats.verify`."""

    mean: float | None = None
    sigma: float | None = None
    step: float | None = None
    limits: tuple[float, float] | None = None
    distribution: Any = None


def law_of(job: Job) -> Law:
    if job.dtype == "<f4":
        return Law(float(np.float32(job.mean)), float(np.float32(job.scale)))
    whole = np.iinfo(job.dtype)
    return Law(job.mean, job.scale, step=1, limits=(whole.min, whole.max))
