"""The checks. Each turns totals into Evidence, or into None if they are too few for it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evidence:
    name: str
    statistic: float
    p_value: float
    observation: str  # what was seen and where; true whether or not the check fails
    fault: str  # what that means if it fails
    weight: float = 1.0  # its share of alpha, relative to the other checks


# The weight of checks that a good generator almost never comes near to failing. They need very
# little of alpha, which leaves more for the others.
GUARD_WEIGHT = 0.02
