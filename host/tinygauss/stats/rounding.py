"""Finds the grid that samples were rounded to, from their values alone."""

import numpy as np

from tinygauss.errors import InputError
from tinygauss.stats.arrays import Floats
from tinygauss.stats.grids import (
    FLOAT16,
    FLOAT32,
    FLOAT64,
    SHORT_FLOATS,
    STEP_TOLERANCE,
    FloatGrid,
    Grid,
    StepGrid,
)

WITNESSES = 512  # how many of the distinct values a grid is tried on
FEWEST_WITNESSES = 12  # with fewer, they could all have few digits by chance
# A grid counts only if it is this much coarser than the floats' own rounding error. Every float
# fits a finer one.
CLEAR_OF_ERROR = 8
# The evidence, in log odds, that is needed to take samples for short floats. For example, the whole
# numbers from 1,024 to 2,048 are all float16 values too.
DOUBT = 8
_SOURCES = (*SHORT_FLOATS, FLOAT32)


def find_grid(levels: Floats) -> Grid:
    """The coarsest grid that holds all of `levels`, the samples' sorted distinct values."""
    if not len(levels):
        return FLOAT64
    some = _witnesses(levels)
    is_float32 = np.array_equal(some.astype(np.float32), some)
    error = np.abs(some) * (2.0**-24 if is_float32 else 2.0**-50)

    def coarseness(grid: Grid) -> float:
        """The mean log spacing. Up to a constant, that is the log-likelihood of a value."""
        if grid in (FLOAT32, FLOAT64):
            # Floats within one octave are evenly spaced, so a step fits them too. Prefer the float,
            # since later samples may reach the next octave.
            preference = 1e-3
        elif isinstance(grid, StepGrid):
            preference = 2e-3 if grid.step == 1 else 0.0
        else:
            preference = -DOUBT / len(some)
        return float(np.log(grid.quantum(some[some != 0])).mean()) + preference

    if len(levels) == 2 and np.array_equal(levels, np.rint(levels)):
        return StepGrid(1.0)
    if len(levels) < 3:
        return FLOAT32 if is_float32 else FLOAT64
    candidates: list[Grid | None] = [
        FLOAT32 if is_float32 else FLOAT64,
        _power_step(some, 10.0, error),
        _power_step(some, 2.0, 0 * error),
    ]
    if len(some) >= FEWEST_WITNESSES:
        candidates.append(_significant_digits(some, error))
        candidates += [source for source in _SOURCES if _is_printed_in_full(some, source)]
    best = max(filter(None, candidates), key=coarseness)
    sources = possible_sources(levels, best)
    spaced = _even_spacing(levels)
    if spaced and coarseness(spaced) > max(map(coarseness, [best, *sources])) + 0.01:
        return spaced
    for source in sources:
        keeps_floats_apart = (best.quantum(some) < source.quantum(some)).all()
        if keeps_floats_apart and coarseness(source) > coarseness(best):
            return source
    return best


def possible_sources(levels: Floats, printed: Grid) -> list[FloatGrid]:
    """The binary formats that could have been printed as `levels`, the shortest first."""
    if printed.origin if isinstance(printed, StepGrid) else printed.base == 2:
        return []
    some = _witnesses(levels)
    half = 0.5001 * printed.quantum(some)
    return [source for source in _SOURCES if (np.abs(some - source.nearest(some)) <= half).all()]


def is_evident(levels: Floats, printed: Grid, source: FloatGrid) -> bool:
    """Do the levels lie much closer to the source's values than they would by chance?"""
    some = _witnesses(levels)
    return bool(np.log(source.quantum(some) / printed.quantum(some)).clip(0).sum() > DOUBT)


def grid_with_step(levels: Floats, step: float) -> StepGrid:
    """The grid of the stated step, placed where the samples lie."""
    if not len(levels):
        return StepGrid(step)
    if not lie_on_steps(levels, step):
        raise InputError(
            f"the samples are not spaced by multiples of {step:g}: "
            "correct the step, or leave it out to have it found"
        )
    phase, offsets = _offsets_from_steps(levels, step)
    through_zero = offsets.min() - 1e-6 <= 0 <= offsets.max() + 1e-6
    return StepGrid(step, 0.0 if through_zero else phase * step)


def lie_on_steps(levels: Floats, step: float) -> bool:
    """Are the levels whole steps apart, closely enough for `grid_with_step` to accept the step?"""
    phase, offsets = _offsets_from_steps(levels, step)
    return bool(np.abs(offsets - phase).max() <= STEP_TOLERANCE)


def _offsets_from_steps(levels: Floats, step: float) -> tuple[float, Floats]:
    """How far the levels lie from multiples of `step`, in steps: on average, and each of them."""
    turns = levels / step
    phase = float(np.angle(np.exp(2j * np.pi * (turns % 1)).sum()) / (2 * np.pi))
    return phase, turns - np.rint(turns - phase)


def _witnesses(levels: Floats) -> Floats:
    neighbours = levels[len(levels) // 2 :][:FEWEST_WITNESSES]
    return np.union1d(levels[:: len(levels) // WITNESSES + 1], neighbours)


def _holds(values: Floats, quantum: Floats | float, error: Floats) -> bool:
    return bool((np.abs(values - np.rint(values / quantum) * quantum) <= error).all())


def _power_step(values: Floats, base: float, error: Floats) -> StepGrid | None:
    """A fixed number of decimal or binary places. Works however sparse the values are."""
    largest = np.abs(values).max()
    finest = max(largest * 2.0**-44, CLEAR_OF_ERROR * float(np.median(error)), 1e-290)
    step = base ** np.floor(np.log(np.diff(values).min() * 1.2) / np.log(base))
    while finest < step < np.inf:
        if _holds(values, step, error):
            return StepGrid(float(f"{step:.0e}") if base == 10 else float(step))
        step /= base
    return None


def _significant_digits(values: Floats, error: Floats) -> FloatGrid | None:
    for digits in range(2, 11):
        grid = FloatGrid(10, digits)
        quantum = grid.quantum(values)
        if np.median(error / quantum) < 1 / CLEAR_OF_ERROR and _holds(values, quantum, error):
            return grid
    return None


def _even_spacing(levels: Floats) -> StepGrid | None:
    """Any step and origin, such as ADC counts turned into volts and then printed."""
    levels = levels[np.diff(levels, prepend=-np.inf) > np.abs(levels) * 2.0**-48]
    gaps = np.diff(levels)
    if len(gaps) < 2:
        return None
    ordered = np.sort(gaps)
    nearest = ordered[ordered <= 1.7 * ordered[0]].mean()
    # Among sparse values even the nearest two may be several steps apart.
    for steps_apart in range(1, 9):
        step = _refine_step(ordered, nearest / steps_apart)
        if step is None:
            continue
        codes = np.concatenate([[0], np.cumsum(np.rint(gaps / step))])
        codes -= codes[len(codes) // 2]
        middle = levels[len(codes) // 2]
        slope, shift = np.polyfit(codes, (levels - middle) / step, 1)
        grid = StepGrid(float(step * slope), float(middle + step * shift))
        if np.abs(grid.codes(levels) - codes).max() <= 0.8 * STEP_TOLERANCE:
            return grid
    return None


def _refine_step(ordered_gaps: Floats, step: float) -> float | None:
    """Improve a guess at the step, or return None if the gaps are not multiples of it.

    Short gaps give the step well enough to count the steps in longer ones, and so on.
    """
    reach, used = 1.5, 0
    while used < len(ordered_gaps):
        if reach > 2.0**40:
            return None
        used = int(np.searchsorted(ordered_gaps, reach * step, side="right"))
        reach *= 2
        if used:
            gaps = ordered_gaps[:used]
            steps = np.maximum(np.rint(gaps / step), 1)
            step = float(gaps.sum() / steps.sum())
            if np.abs(gaps / step - steps).max() > 1.6 * STEP_TOLERANCE:
                return None
    return step


def _is_printed_in_full(values: Floats, source: FloatGrid) -> bool:
    """Are these floats with digits to spare, or with the fewest digits that identify each?"""
    nearest = source.nearest(values)
    if (np.abs(values - nearest) <= np.abs(values) * 2.0 ** -(source.digits + 10)).all():
        return True
    return source in (FLOAT16, FLOAT32) and all(
        float(str(short)) == value
        for short, value in zip(nearest.astype(source.name), values, strict=True)
    )
