"""A table's samples beside the profile that it was made from, as curves to draw."""

from dataclasses import dataclass

import numpy as np

from tinygauss._twin import ffi, lib
from tinygauss.job import DEFAULT_SEED
from tinygauss.profiles.piecewise import Floats
from tinygauss.profiles.table import Table
from tinygauss.sampling.twin import check_status

_SAMPLES, _BINS, _POINTS = 10**6, 200, 4000


@dataclass(frozen=True)
class Comparison:
    table: Table
    samples: int
    edges: Floats
    histogram: Floats  # a density, of the C sampler's output
    positions: Floats
    cdf_error: Floats  # the table's less the profile's, at `positions`
    middles: Floats  # between the positions
    profile_density: Floats
    table_density: Floats


def compare(table: Table) -> Comparison:
    """Covers the bulk of the distribution: a heavy tail would squeeze the rest into a line."""
    least, lower, upper, most = table.law.ppf([1e-5, 0.1, 0.9, 1 - 1e-5])
    reach = 3 * (upper - lower)
    span = max(least, lower - reach), min(most, upper + reach)
    x = np.linspace(*span, _POINTS)
    wanted, held = table.profile.cdf(x), table.law.cdf(x)
    counts, edges = np.histogram(_samples(table), _BINS, span)
    return Comparison(
        table=table,
        samples=_SAMPLES,
        edges=edges,
        histogram=counts / _SAMPLES / np.diff(edges),
        positions=x,
        cdf_error=held - wanted,
        middles=(x[:-1] + x[1:]) / 2,
        profile_density=np.diff(wanted) / np.diff(x),
        table_density=np.diff(held) / np.diff(x),
    )


def _samples(table: Table) -> Floats:
    rng, out = ffi.new("tg_rng *"), np.empty(_SAMPLES, np.float32)
    lib.tg_seed(rng, DEFAULT_SEED, 0)
    words = ffi.from_buffer("uint32_t[]", table.words)
    check_status(lib.tg_table_f32(rng, ffi.from_buffer("float[]", out), len(out), words))
    return out.astype(np.float64)
