"""What a verification found: plain data, ready to print, store and plot."""

import math
from dataclasses import dataclass
from enum import StrEnum

DEFAULT_ALPHA = 0.001
"""The probability, at most, that good samples fail."""

Series = tuple[float, ...]


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    TOO_FEW = "too few samples"


@dataclass(frozen=True)
class Check:
    """One test of the battery. It fails if `p_value` is below `threshold`, its share of alpha."""

    name: str
    statistic: float
    p_value: float
    threshold: float
    passed: bool
    finding: str


@dataclass(frozen=True)
class Finding:
    """One cause of failure, and the names of the failed checks that it accounts for."""

    cause: str
    words: str
    checks: tuple[str, ...]


@dataclass(frozen=True)
class Histogram:
    """Densities in the samples' own units. There is one more edge than there are bins."""

    edges: Series
    density: Series
    expected_density: Series
    residuals: Series  # observed minus expected, in standard errors


@dataclass(frozen=True)
class Quantiles:
    """The points of a Q-Q plot, in the samples' own units."""

    expected: Series
    observed: Series


@dataclass(frozen=True)
class Band:
    """A curve, and the limits within which 99% of a good generator's points lie."""

    x: Series
    y: Series
    low: Series
    high: Series
    x_label: str
    y_label: str


@dataclass(frozen=True)
class Curves:
    histogram: Histogram
    quantiles: Quantiles
    tail_ratio: Band  # observed over expected count beyond x; x < 0 is the lower tail
    autocorrelation: Band  # against lag; 0 is ideal
    spectrum: Band  # power against cycles a sample; 1 is ideal


@dataclass(frozen=True)
class Verification:
    """The outcome of the battery. Every number in it is finite, so it can be stored as JSON."""

    verdict: Verdict
    summary: str  # one sentence to show beside the verdict
    count: int
    alpha: float
    against: str  # such as "a normal with mean 0 and σ 1"
    mean: float | None  # of the distribution tested against; None if it could not be fitted
    sigma: float | None
    mean_fitted: bool
    sigma_fitted: bool
    step: float | None  # the grid that the samples are rounded to; None if they are continuous
    tail_reach: float | None  # in σ: tails cut off nearer than this would have failed
    notes: tuple[str, ...]
    checks: tuple[Check, ...]
    curves: Curves | None  # None if the samples are too few or too broken to draw
    findings: tuple[Finding, ...] = ()  # why it failed, the main cause first
    sample_mean: float | None = None  # of all the finite samples as they are, rounding included
    sample_sigma: float | None = None

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PASSED

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.passed)


def mean_figure(mean: float, sigma: float) -> str:
    """The mean, to about the decimal place of σ's sixth digit."""
    common = math.log10(abs(mean)) - math.log10(sigma) if mean and sigma else 0
    return f"{mean:.{min(6 + max(math.ceil(common) - 1, 0), 17)}g}"
