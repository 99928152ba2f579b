"""The sentences around a verdict."""

import math
from collections.abc import Iterator

from scipy import special

from tinygauss.stats.accumulator import Accumulator
from tinygauss.stats.blocks import BLOCK
from tinygauss.stats.grids import FLOAT16, StepGrid
from tinygauss.stats.laws import describe
from tinygauss.stats.layout import Layout
from tinygauss.stats.result import Check, Verdict


def summary(
    verdict: Verdict,
    totals: Accumulator,
    checks: tuple[Check, ...],
    reach: float | None,
    shortage: str | None,
) -> str:
    samples = f"{totals.count:,} sample{'' if totals.count == 1 else 's'}"
    if verdict is Verdict.FAILED:
        failed = [check.name for check in checks if not check.passed]
        return f"{len(failed)} of {len(checks)} checks failed on {samples}: {', '.join(failed)}."
    if reach is None:
        return f"Cannot judge {samples}: {shortage}."
    depth = f"{reach:.1f}σ"
    if totals.layout.claim.distribution is not None:
        depth = f"a probability of {special.ndtr(-reach):.1g}"
    return f"All {len(checks)} checks passed on {samples}, which show the tails out to {depth}."


def against(layout: Layout, mean: float | None, sigma: float | None) -> str:
    claim, grid = layout.claim, layout.grid
    if claim.distribution is not None:
        words = describe(claim.distribution)
    elif mean is None or sigma is None:
        words = "a normal"
    else:
        digits = 6 + max(math.ceil(math.log10(abs(mean) or sigma) - math.log10(sigma)) - 1, 0)
        words = f"a normal with {'fitted ' * claim.fits_mean}mean {mean:.{min(digits, 17)}g} "
        words += f"and {'fitted ' * claim.fits_sigma}σ {sigma:.6g}"
    if isinstance(grid, StepGrid):
        words += f", rounded to steps of {grid.step:.6g}"
    elif grid.base == 10:
        words += f", rounded to {grid.digits} significant digits"
    elif grid == FLOAT16:
        words += ", rounded to float16"
    if claim.limits:
        words += f", saturating at {claim.limits[0]:.10g} and {claim.limits[1]:.10g}"
    return words


def notes(totals: Accumulator, checks: tuple[Check, ...]) -> Iterator[str]:
    claim, grid = totals.layout.claim, totals.layout.grid
    if claim.fits:
        both = claim.fits_mean and claim.fits_sigma
        fitted = "The mean and σ were" if both else "The mean was" if claim.fits_mean else "σ was"
        yield (
            f"{fitted} fitted to the samples, and the checks are corrected for that. "
            f"State {'them' if both else 'it'} to have {'them' if both else 'it'} tested too."
        )
    if isinstance(grid, StepGrid) and claim.step is None:
        yield (
            f"The samples were found to lie on steps of {grid.step:.6g}, "
            "and were tested against the distribution rounded to those steps."
        )
        if grid.step < 1 and any(not c.passed and c.name.startswith("chi-") for c in checks):
            yield (
                "Counts that were scaled and then printed with too few decimals fall unevenly on "
                "the printed steps. If these are such, verify the counts or print more decimals."
            )
    elif not isinstance(grid, StepGrid) and grid.base == 10:
        yield (
            f"The samples were found to have {grid.digits} significant digits, "
            "and were tested against the distribution rounded in the same way."
        )
    if totals.non_finite.count:
        yield "The other checks leave out the samples that are NaN or infinite."
    if totals.count > BLOCK:
        yield (
            f"Repeated values and long-lag autocorrelation are checked in the first {BLOCK:,} "
            "samples; the other checks cover the whole run."
        )
