"""Counts how often the Ziggurat leaves its fast path, by watching the twin's state."""

from dataclasses import dataclass

from tinygauss._twin import ffi, lib
from tinygauss.job import Job

_WORDS_FOR_AN_EDGE = 3
_WORDS_FOR_A_RETRY = 2


@dataclass(frozen=True)
class Acceptance:
    samples: int
    first_step: float
    """The share of samples that a layer gave at once."""
    accepted: float
    """Samples over tries. The tail, one sample in 8,000, counts as one try."""


def count_acceptance(job: Job, samples: int = 200_000) -> Acceptance:
    """Only edges draw from the uniform generator, so a follower can count their words."""
    rng, follower = ffi.new("tg_rng *"), ffi.new("tg_rng *")
    for state in (rng, follower):
        lib.tg_seed(state, job.seed, job.stream)
    ahead, behind = (ffi.buffer(ffi.addressof(state, "uniform")) for state in (rng, follower))
    widest_layer = 0.0
    slow: list[tuple[float, int]] = []
    for _ in range(samples):
        size = abs(lib.tg_normal(rng))
        words = 0
        while ahead != behind:
            lib.tg_u32(follower)
            words += 1
        if words:
            slow.append((size, words))
        elif size > widest_layer:
            widest_layer = size
    retries = sum(
        (words - _WORDS_FOR_AN_EDGE) // _WORDS_FOR_A_RETRY
        for size, words in slow
        if size < widest_layer
    )
    return Acceptance(samples, 1 - len(slow) / samples, samples / (samples + retries))
