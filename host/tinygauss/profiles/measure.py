"""How far a table's samples are from a distribution. They come from the C sampler itself.

The u-error is the largest gap between the two distribution functions. At each x that is tried, the
gap is exact: it counts the random words that give a float32 up to x.
"""

import numpy as np

from tinygauss._twin import ffi, lib
from tinygauss.profiles.format import decode, table_distribution
from tinygauss.profiles.piecewise import Floats, Integers
from tinygauss.stats.distributions import Distribution

_FRACTION_BITS = 24
_FRACTIONS = 1 << _FRACTION_BITS
_PROBES = 1 << 14
_ZOOMED, _ZOOM = 64, 256
_TEST_CELLS = 1 << 12


def u_error(table: bytes, distribution: Distribution, corners: Floats) -> float:
    """Try `corners` and points across every piece, and then look closely around the worst."""
    sampler, ideal = _Sampler(table), table_distribution(table)
    knots = sampler.knots
    steps = max(_PROBES // len(knots), 4)
    x = np.union1d(corners, np.linspace(knots[:-1], knots[1:], steps + 1))
    if len(x) > _PROBES:
        rounding = ideal.pdf(x) * np.abs(np.spacing(x.astype(np.float32))) / 2
        promise = np.abs(ideal.cdf(x) - distribution.cdf(x)) + rounding
        tried = np.argpartition(promise, -_PROBES)[-_PROBES:]
    else:
        tried = np.arange(len(x))
    errors = _errors(sampler, distribution, x[tried])
    worst = tried[np.argsort(errors)[-_ZOOMED:]]
    around = np.linspace(x[np.maximum(worst - 1, 0)], x[np.minimum(worst + 1, len(x) - 1)], _ZOOM)
    return float(max(errors.max(), _errors(sampler, distribution, around.ravel()).max()))


def distance(table: bytes, distribution: Distribution) -> float:
    """How much each sample adds to a chi-square statistic against `distribution`, in fine cells.

    This is Hellinger's form of it, which stays finite where the distribution has no mass.
    """
    ideal = table_distribution(table)
    knots = ideal.positions[::2]
    even = np.linspace(*ideal.support(), _TEST_CELLS)
    edges = np.union1d(even, np.linspace(knots[:-1], knots[1:], 5))
    ours, theirs = (np.sqrt(np.abs(np.diff(each.cdf(edges)))) for each in (ideal, distribution))
    return float(4 * np.sum((ours - theirs) ** 2))


def _errors(sampler: "_Sampler", distribution: Distribution, near: Floats) -> Floats:
    """The samples' cdf is a staircase; the gap is largest at a step's top or at its foot."""
    x = near.astype(np.float32)
    before = np.nextafter(x, np.float32(-np.inf))
    wanted = distribution.cdf(x.astype(np.float64))
    gaps: Floats = np.maximum(
        sampler.cdf(x.astype(np.float64)) - wanted, wanted - sampler.cdf(before.astype(np.float64))
    )
    return gaps


class _Sampler:
    def __init__(self, table: bytes) -> None:
        contents = decode(table)
        self.knots = contents.knots
        self._table = ffi.from_buffer("uint32_t[]", table)
        self._falling, self._rising = contents.probabilities[::2], contents.probabilities[1::2]
        self._below = np.concatenate([[0], np.cumsum(self._falling + self._rising)])
        self._by_rising = self._rising > self._falling
        self._pickers = np.where(self._by_rising, contents.pickers[1::2], contents.pickers[::2])

    def cdf(self, x: Floats) -> Floats:
        """The probability of a sample up to x.

        Within a piece, samples rise with the random fraction, so a binary search counts them.
        """
        piece = np.searchsorted(self.knots[1:-1], x, side="right")
        count = np.zeros(len(x), np.int64)  # of fractions that give no more than x
        for bit in reversed(range(_FRACTION_BITS + 1)):
            more = np.minimum(count + (1 << bit), _FRACTIONS)
            count = np.where(self._samples(piece, more - 1) <= x, more, count)
        t = count / _FRACTIONS
        inside = self._falling[piece] * t * (2 - t) + self._rising[piece] * t * t
        below: Floats = self._below[piece] + inside
        return below

    def _samples(self, piece: Integers, fraction: Integers) -> Floats:
        lesser = np.where(self._by_rising[piece], _FRACTIONS - 1 - fraction, fraction)
        word = lesser << (32 - _FRACTION_BITS)
        words = np.column_stack([self._pickers[piece], word, word]).astype(np.uint32)
        out = np.empty(len(piece), np.float32)
        lib.twin_table_samples(
            self._table,
            ffi.from_buffer("uint32_t[]", words),
            ffi.from_buffer("float[]", out),
            len(out),
        )
        return out.astype(np.float64)
