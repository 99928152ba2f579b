"""Values that stick, and values and runs of samples that come again more than chance allows."""

import numpy as np
from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.arrays import Floats
from tinygauss.stats.blocks import BLOCK
from tinygauss.stats.checks import GUARD_WEIGHT, Evidence
from tinygauss.stats.grids import FLOAT32
from tinygauss.stats.repetition import OVERLAP, SHORTEST_STREAK
from tinygauss.stats.tally import Tally

# The probability that two samples are equal may exceed what rounding explains by this much. A
# float32 sampler that works from 23 random bits, or from fixed point, is not at fault.
ALLOWED_PROBABILITY = 2.0**-22


def repeated_values(totals: Accumulator, tally: Tally) -> Evidence | None:
    """Too few distinct values, as from a small table, in the first block."""
    layout = totals.layout
    values = layout.head
    if layout.claim.limits:
        values = values[(values > layout.claim.limits[0]) & (values < layout.claim.limits[1])]
    if len(values) < 2:
        return None
    some = values[:: len(values) // 1024 + 1]
    half = (layout.quantum(some) + FLOAT32.quantum(some)) / 2
    probability = float(
        np.mean(tally.distribution.cdf(some + half) - tally.distribution.cdf(some - half))
    )
    probability = 1.25 * probability * len(layout.head) / len(values) + ALLOWED_PROBABILITY
    # The number of repeats has a Poisson distribution only while most samples are still new.
    count = min(len(values), int(0.2 / probability))
    if count < 50:
        return None
    repeats = count - len(np.unique(values[:count]))
    allowed = probability * count * (count - 1) / 2
    fault = "The generator has too few distinct values"
    if value := overused_value(values[:count]):
        fault = f"The one value {tally.position(value[0], 7)} comes {value[1]:,} times"
    return Evidence(
        "repeated values",
        repeats,
        float(special.gammainc(repeats, allowed)) if repeats else 1.0,
        f"{repeats:,} of the first {count:,} samples equal an earlier one, "
        f"where rounding explains about {allowed:,.1f}",
        fault,
        GUARD_WEIGHT,
    )


def overused_value(values: Floats) -> tuple[float, int] | None:
    """A value that makes up most of the repeats, as an error code does, and how often it comes."""
    levels, counts = np.unique(values, return_counts=True)
    times = int(counts.max(initial=0))
    if times < 5 or 2 * times < len(values) - len(levels) or len(levels) < 50:
        return None
    return float(levels[counts.argmax()]), times


def stuck_values(totals: Accumulator, tally: Tally) -> Evidence:
    """A value that sticks, or a dropout to zero, anywhere in the run."""
    streak = totals.streaks.worst
    observation, p_value = f"no {SHORTEST_STREAK} samples in a row are equal", 1.0
    if streak.length:
        cell = totals.layout.cells_of_values(np.array([streak.value]))[0]
        share = (totals.cell_counts[cell] - streak.length) / tally.count
        probability = max(tally.layout_mass[cell], share, _tie_rate(totals))
        p_value = min(totals.count * probability ** (streak.length - 1), 1.0)
        observation = (
            f"{streak.length:,} equal values of {tally.position(streak.value, 7)} in a row, "
            f"from sample {streak.start + 1:,}"
        )
    fault = "The value sticks or drops out"
    return Evidence("stuck values", streak.length, p_value, observation, fault, GUARD_WEIGHT)


def repeated_runs(totals: Accumulator) -> Evidence:
    """A buffer sent twice, a period, or two streams that overlap, anywhere in the run."""
    count, nearby, prints = totals.count, totals.copies.nearby, totals.copies.fingerprints
    shares = totals.cell_counts / totals.cell_counts.sum()
    agree = max(shares @ shares, _tie_rate(totals))  # the probability that two samples share a cell
    found = []
    if nearby.length:
        apart = (BLOCK + OVERLAP) * agree**nearby.length
        overlapping = nearby.length * max(shares.max(), agree) ** nearby.length
        probability = count * (apart + overlapping * (nearby.distance < nearby.length))
        found.append((probability, nearby.length, nearby.start, nearby.distance))
    prints.sort()
    again = np.flatnonzero(prints.hashes[1:] == prints.hashes[:-1])
    if len(again):
        distances = prints.positions[again + 1] - prints.positions[again]
        same_hash = count * len(prints.hashes) * 2.0**-69 * (len(again) == 1)
        probability = count**2 / 2 * agree**prints.length + same_hash
        start = prints.positions[again[distances == distances.min()]].min()
        found.append((probability, prints.length, start, distances.min()))
    p_value, length, observation = 1.0, 0, "no run of samples comes twice"
    if found:
        probability, length, start, distance = min(found, key=lambda copy: copy[0])
        p_value = min(2 * probability, 1.0)  # there were two searches
        observation = (
            f"{length:,} samples from number {start + 1:,} on come again {distance:,} samples later"
        )
    fault = "The sequence repeats"
    return Evidence("repeated runs", length, p_value, observation, fault, GUARD_WEIGHT)


def _tie_rate(totals: Accumulator) -> float:
    """How often a sample equals the one before it, outside the worst streak.

    A slow signal does so more often than its distribution suggests, but it is not stuck.
    """
    return max(totals.streaks.ties - totals.streaks.worst.length, 0) / totals.count
