"""Runs the battery over an array, a stream, or the parts of a stream on every core."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from tinygauss.errors import InputError
from tinygauss.progress import Advance
from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Values
from tinygauss.stats.battery import conclude
from tinygauss.stats.blocks import BLOCK, blocks
from tinygauss.stats.causes import CORRELATION
from tinygauss.stats.claim import Claim
from tinygauss.stats.distributions import Distribution
from tinygauss.stats.layout import Layout
from tinygauss.stats.power import FEWEST_TO_CHECK
from tinygauss.stats.result import DEFAULT_ALPHA, Verification

SampleSource = ArrayLike | Iterable[ArrayLike]

MOST_PARTS = 128
# With more samples than this, the faint correlation that remains would fail them.
_MOST_THINNED = 4096
SMALLEST_PART = 8 * BLOCK
MOST_WORKERS = 12  # more would only queue for the interpreter lock, and cost memory


def verify(
    samples: SampleSource,
    *,
    mean: float | None = None,
    sigma: float | None = None,
    step: float | None = None,
    limits: tuple[float, float] | None = None,
    distribution: Distribution | None = None,
    alpha: float = DEFAULT_ALPHA,
    progress: Advance | None = None,
) -> Verification:
    """Test whether `samples` are independent draws from a normal distribution.

    It makes one pass over them, in constant memory.

    Parameters
    ----------
    samples : array_like or iterable of array_like
        All the samples, or chunks of any sizes and numeric types.
    mean, sigma : float, optional
        Those of the normal before any rounding. One that is left out is fitted.
    step : float, optional
        What the samples are rounded to. By default it is found from them.
    limits : (float, float), optional
        The values at which the samples are meant to saturate.
    distribution : optional
        A distribution to test against in place of the normal, such as a frozen one from SciPy.
    alpha : float
        The probability, at most, that good samples fail.
    progress : callable, optional
        Called now and then with the number of samples done since its last call.

    Returns
    -------
    Verification
        `passed` is the verdict, `summary` says it in words, and `findings` say why it failed.

    Examples
    --------
    >>> rng = np.random.default_rng(1)
    >>> verify(rng.normal(5, 2, 10_000), mean=5, sigma=2).passed
    True
    >>> verify(rng.uniform(-1, 1, 10_000)).passed
    False
    """
    claim = Claim(mean, sigma, step, limits, distribution, alpha)
    with _one_blas_thread():
        layout, stream = _lay_out(blocks(samples), claim)
        return _conclude(_accumulate(Accumulator(layout), stream, progress))


def assert_normal(
    samples: SampleSource,
    mean: float | None = 0.0,
    sigma: float | None = 1.0,
    *,
    step: float | None = None,
    limits: tuple[float, float] | None = None,
    alpha: float = DEFAULT_ALPHA,
) -> Verification:
    """For a unit test: raise AssertionError, with the findings, unless `verify` passes the samples.

    Parameters
    ----------
    samples : array_like or iterable of array_like
    mean, sigma : float or None
        0 and 1 by default, unlike in `verify`. Give None to have one fitted.
    step, limits, alpha
        As for `verify`.

    Returns
    -------
    Verification
        The result of the pass.

    Examples
    --------
    >>> assert_normal(np.random.default_rng(1).standard_normal(10_000)).count
    10000
    """
    __tracebackhide__ = True  # pytest then points at the caller
    result = verify(samples, mean=mean, sigma=sigma, step=step, limits=limits, alpha=alpha)
    if not result.passed:
        p_values = {check.name: check.p_value for check in result.checks}
        lines = [f"{result.summary} Alpha is {result.alpha:g}."]
        lines += [
            f"  {f.cause} (p = {p_values[f.checks[0]]:.2g}): {f.words}" for f in result.findings
        ]
        raise AssertionError("\n".join(lines))
    return result


def part_size(count: int) -> int:
    """The length of every part of `verify_parallel` but the last. It depends on `count` alone."""
    return max(SMALLEST_PART, -(-count // (MOST_PARTS * BLOCK)) * BLOCK)


def verify_parallel(
    source: Callable[[int, int], SampleSource],
    count: int,
    *,
    mean: float | None = None,
    sigma: float | None = None,
    step: float | None = None,
    limits: tuple[float, float] | None = None,
    distribution: Distribution | None = None,
    alpha: float = DEFAULT_ALPHA,
    progress: Advance | None = None,
    workers: int | None = None,
) -> Verification:
    """`verify` on every core, for samples that can be made in parts.

    Parameters
    ----------
    source : callable
        `source(index, size)` gives the `size` samples of part `index`. Threads call it.
    count : int
        The number of samples in all. `part_size(count)` is the size of a part.
    mean, sigma, step, limits, distribution, alpha, progress
        As for `verify`.
    workers : int, optional
        The number of threads; by default one for each core.

    Returns
    -------
    Verification
        The result for the parts one after another, whatever the number of threads.

    Examples
    --------
    >>> def source(index, size):
    ...     return np.random.default_rng(index).standard_normal(size)
    >>> verify_parallel(source, 100_000).passed
    True
    """
    claim = Claim(mean, sigma, step, limits, distribution, alpha)
    if not isinstance(count, Integral) or count < 0:
        raise InputError(f"count must be a whole number of samples, not {count!r}")
    if workers is not None and not (isinstance(workers, Integral) and workers > 0):
        raise InputError(f"workers must be a positive whole number, not {workers!r}")
    size = part_size(count)
    lock, abandoned = threading.Lock(), threading.Event()

    def report(done: int) -> None:
        if abandoned.is_set():
            raise _Abandoned
        if progress:
            with lock:
                progress(done)

    def run_part(index: int) -> Accumulator:
        wanted = min(size, count - index * size)
        stream = first_part if index == 0 else blocks(source(index, wanted))
        totals = _accumulate(Accumulator(layout, index * size), stream, report)
        if totals.count != wanted:
            raise InputError(f"part {index} gave {totals.count:,} samples, not {wanted:,}")
        return totals

    with _one_blas_thread(), ThreadPoolExecutor(workers or _cores()) as pool:
        layout, first_part = _lay_out(blocks(source(0, min(size, count)) if count else []), claim)
        totals = Accumulator(layout)
        try:
            for part in pool.map(run_part, range(-(-count // size))):
                totals.merge(part)
        finally:
            abandoned.set()  # after an error or Ctrl-C, stop the parts that are under way
        return _conclude(totals)


class _Abandoned(Exception):
    """Ends a part whose result nobody waits for."""


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_WORKERS)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _one_blas_thread() -> AbstractContextManager[object]:
    """Limit BLAS to one thread. More gain nothing on such short vectors, and waste the cores."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


# Samples may be any floats, so overflow is ignored here. Such samples end in the outermost cells,
# and fail.
def _lay_out(stream: Iterator[Values], claim: Claim) -> tuple[Layout, Iterator[Values]]:
    first = next(stream, np.empty(0))
    with np.errstate(all="ignore"):
        return Layout(first, claim), chain([first] if len(first) else [], stream)


def _accumulate(
    totals: Accumulator, stream: Iterable[Values], progress: Advance | None = None
) -> Accumulator:
    for block in stream:
        with np.errstate(all="ignore"):
            totals.add(block)
        if progress:
            progress(len(block))
    return totals


def _conclude(totals: Accumulator) -> Verification:
    with np.errstate(all="ignore"):
        result = conclude(totals)
        if result.findings and result.findings[0].cause == "autocorrelation":
            result = replace(result, notes=(*result.notes, *_thinned(totals, result)))
        return result


def _thinned(totals: Accumulator, result: Verification) -> Iterator[str]:
    """A note on correlated samples: how those fare that lie too far apart to be correlated."""
    assert result.curves
    sizes = np.abs(result.curves.autocorrelation.y)
    felt = np.flatnonzero(sizes > 0.05 + 3 * np.array(result.curves.autocorrelation.high))
    reach = int(felt.max(initial=0)) + 1
    stride = max(2 * reach, len(totals.layout.head) // _MOST_THINNED)
    samples = totals.layout.head[::stride]
    if len(samples) < FEWEST_TO_CHECK:
        return
    sparse = conclude(_accumulate(Accumulator(Layout(samples, totals.layout.claim)), [samples]))
    start = f"Taken alone, {len(samples):,} samples that lie {stride:,} apart"
    if sparse.passed:
        yield f"{start} pass every check, shape and drift included."
    elif sparse.findings and sparse.findings[0].cause not in CORRELATION:
        yield f"{start} fail too, on {sparse.findings[0].cause}."
