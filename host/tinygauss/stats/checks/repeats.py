"""Values and whole runs of samples that come again more often than chance allows."""

import numpy as np
from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.checks import GUARD_WEIGHT, Outcome
from tinygauss.stats.grids import FLOAT32
from tinygauss.stats.tally import Tally

# Two samples may agree this often on top of their rounding: a float32 sampler that works from
# 23 random bits, or from a fixed-point lattice, is not at fault.
ALLOWED_CHANCE = 2.0**-22


def repeated_values(totals: Accumulator, tally: Tally) -> Outcome | None:
    """Too few distinct values, as from a small table, in the first block."""
    layout = totals.layout
    values = layout.head
    if layout.claim.limits:
        values = values[(values > layout.claim.limits[0]) & (values < layout.claim.limits[1])]
    if len(values) < 2:
        return None
    some = values[:: len(values) // 1024 + 1]
    half = (layout.grid.quantum(some) + FLOAT32.quantum(some)) / 2
    chance = float(np.mean(tally.law.cdf(some + half) - tally.law.cdf(some - half)))
    chance = 1.25 * chance * len(layout.head) / len(values) + ALLOWED_CHANCE
    # Repeats are Poisson only while most samples are still new.
    count = min(len(values), int(0.2 / chance))
    if count < 50:
        return None
    repeats = count - len(np.unique(values[:count]))
    allowed = chance * count * (count - 1) / 2
    return Outcome(
        "repeated values",
        repeats,
        float(special.gammainc(repeats, allowed)) if repeats else 1.0,
        f"{repeats:,} of the first {count:,} samples equal an earlier one, "
        f"where rounding explains about {allowed:,.1f}",
        "The generator has too few distinct values",
        GUARD_WEIGHT,
    )


def repeated_runs(totals: Accumulator) -> Outcome | None:
    """A period, a buffer sent twice or two streams that overlap, anywhere in the run."""
    runs, length = totals.fingerprints, totals.layout.run_length
    runs.sort()
    if len(runs.hashes) < 2:
        return None
    again = np.flatnonzero(runs.hashes[1:] == runs.hashes[:-1])
    observation = f"none of {len(runs.hashes):,} runs of {length} samples comes twice"
    p_value = 1.0
    if len(again):
        distances = runs.positions[again + 1] - runs.positions[again]
        nearest = int(distances.argmin())
        observation = (
            f"the {length} samples after number {runs.positions[again[nearest]] + 1:,} "
            f"come again {distances[nearest]:,} samples later"
        )
        likeliest = float(totals.cell_counts.max() / totals.cell_counts.sum())
        same_run = runs.seen**2 / 2 * likeliest**length
        same_hash = runs.seen * len(runs.hashes) * 2.0**-62
        p_value = min(same_run + same_hash, 1.0) if len(again) == 1 else min(same_run, 1.0)
    return Outcome(
        "repeated runs", len(again), p_value, observation, "The sequence repeats", GUARD_WEIGHT
    )
