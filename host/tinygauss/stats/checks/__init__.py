"""The checks. Each turns totals into Evidence, or into None if they are too few for it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evidence:
    name: str
    statistic: float
    p_value: float
    observation: str  # what was seen and where; true whether or not the check fails
    fault: str  # what that means if it fails
    weight: float = 1.0  # its claim on alpha, relative to the other checks


# For checks that a good generator all but never comes near, so that alpha is not wasted on them.
GUARD_WEIGHT = 0.02
