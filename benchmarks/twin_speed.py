"""Compares the host time that the twin and NumPy take to fill float32 arrays.

The twin is the same C library as in the firmware, built into the Python package.
"""

import timeit
from collections.abc import Callable

import numpy as np
from pages import markdown

from tinygauss import Generator


def row(count: int, reused: bool) -> list[str]:
    out = np.ones(count, np.float32) if reused else None
    fills: list[Callable[[], object]] = [
        lambda rng=rng: rng.standard_normal(None if reused else count, np.float32, out)
        for rng in (Generator(1), np.random.default_rng(1))
    ]
    calls = max(1, 10**6 // (count + 100))
    rounds = [[timeit.timeit(fill, number=calls) for fill in fills] for _ in range(7)]
    ours, theirs = np.min(rounds, axis=0) / calls / count * 1e9
    array = "`out=`" if reused else "new"
    return [f"{count:,}", array, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}×"]


if __name__ == "__main__":
    rows = [row(10**power, reused) for power in (1, 3, 8) for reused in (False, True)]
    print(markdown(["samples", "array", "twin, ns", "NumPy, ns", "speed-up"], rows))
