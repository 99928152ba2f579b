"""Finds the grid that samples were rounded to, from their values alone."""

import numpy as np

from tinygauss.errors import InputError
from tinygauss.stats.arrays import Floats
from tinygauss.stats.grids import (
    FLOAT16,
    FLOAT32,
    FLOAT64,
    STEP_TOLERANCE,
    FloatGrid,
    Grid,
    StepGrid,
)

WITNESSES = 512  # distinct values that a grid of digits is tried on
FEWEST_WITNESSES = 12  # fewer could have short digits by chance
CLEAR_OF_ERROR = 8  # any float is within its own rounding error of a grid not much coarser
DOUBT = 8  # log odds against short floats: counts from 1,024 to 2,048 are all float16 values too


def find_grid(levels: Floats) -> Grid:
    """The coarsest grid that holds all of `levels`, the samples' sorted distinct values."""
    if not len(levels):
        return FLOAT64
    neighbours = levels[len(levels) // 2 :][:FEWEST_WITNESSES]
    some = np.union1d(levels[:: len(levels) // WITNESSES + 1], neighbours)
    is_float32 = np.array_equal(some.astype(np.float32), some)
    error = np.abs(some) * (2.0**-24 if is_float32 else 2.0**-50)

    def coarseness(grid: Grid) -> float:
        """The mean log spacing: the log-likelihood of a value, but for a constant."""
        if grid in (FLOAT32, FLOAT64):
            # Floats within one octave are evenly spaced too, but will not be in the next.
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
        candidates.append(FLOAT16 if np.array_equal(some.astype(np.float16), some) else None)
    best = max(filter(None, candidates), key=coarseness)
    spaced = _even_spacing(levels)
    if spaced and coarseness(spaced) > coarseness(best) + 0.01:
        best = spaced
    if coarseness(FLOAT32) > coarseness(best) and _is_printed_float32(some, best):
        return FLOAT32
    return best


def grid_with_step(levels: Floats, step: float) -> StepGrid:
    """The grid of the stated step, placed where the samples lie."""
    if not len(levels):
        return StepGrid(step)
    turns = levels / step
    phase = float(np.angle(np.exp(2j * np.pi * (turns % 1)).sum()) / (2 * np.pi))
    offsets = turns - np.rint(turns - phase)
    if not np.abs(offsets - phase).max() <= STEP_TOLERANCE:
        raise InputError(
            f"the samples are not spaced by multiples of {step:g}: "
            "correct the step, or leave it out to have it found"
        )
    through_zero = offsets.min() - 1e-6 <= 0 <= offsets.max() + 1e-6
    return StepGrid(step, 0.0 if through_zero else phase * step)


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
    """Short gaps give the step well enough to count the steps in longer ones, and so on."""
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


def _is_printed_float32(values: Floats, printed: Grid) -> bool:
    """Whether these are float32 values that were printed with more digits than they have."""
    nearest = values.astype(np.float32)
    if (np.abs(values - nearest) <= 0.51 * printed.quantum(values)).all():
        return True
    return all(float(str(short)) == value for short, value in zip(nearest, values, strict=True))
