"""Tables for the logarithm, sine and cosine, the normal quantile and the generator's jump ahead.

tg_data.h gives the layout and the fixed-point format of each.
"""

from collections.abc import Callable
from functools import partial

from mpmath import cospi, erfinv, factorial, log, lu_solve, matrix, mpf, nint, sinpi, sqrt

MULTIPLIER = 0xFFCCCC66
MODULUS = MULTIPLIER * 2**96 - 1
JUMP_LENGTH = 2**93

Cubic = list[int]


def jump_factor() -> list[int]:
    """The factor that moves the generator JUMP_LENGTH steps ahead, as four 32-bit words.

    With b = 2^32, one step divides the state by b, modulo MODULUS. The library's Montgomery
    multiplication also divides by b^4, so the factor is b^(4 - JUMP_LENGTH).
    """
    factor = pow(2**32, 4 - JUMP_LENGTH, MODULUS)
    return [factor >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96)]


def inverse_factorials() -> list[int]:
    return [int(nint(2**32 / factorial(k))) for k in range(11, 1, -1)]


def circle() -> list[list[int]]:
    radius = sqrt(2 * log(2)) * 2**30
    return [[int(nint(f(mpf(step) / 128) * radius)) for f in (cospi, sinpi)] for step in range(256)]


def log_segments() -> list[Cubic]:
    def minus_log2(start: mpf, t: mpf) -> mpf:
        return -log(1 - (start + t) / 2, 2) * 2**26

    return [_fit_cubic(partial(minus_log2, mpf(i) / 32), mpf(1) / 32) for i in range(32)]


def quantile_segments() -> list[Cubic]:
    def quantile(octave: int, start: mpf, t: mpf) -> mpf:
        return sqrt(2) * erfinv((start + t) / 2**octave - 1) * 2**28

    return [
        _fit_cubic(partial(quantile, octave, mpf(8 + i) / 16), mpf(1) / 16)
        for octave in range(32)
        for i in range(8)
    ]


def _fit_cubic(function: Callable[[mpf], mpf], length: mpf) -> Cubic:
    """The coefficients of a cubic that approximates `function` from 0 to `length`.

    It interpolates at Chebyshev nodes, so its largest error is close to the smallest possible.
    The nodes are stretched to include both ends, so that neighbouring segments join.
    """
    inner = (2 - sqrt(2)) / 2
    nodes = [length * share for share in (0, inner, 1 - inner, 1)]
    powers = matrix([[node**power for power in range(4)] for node in nodes])
    return [int(nint(c)) for c in lu_solve(powers, [function(node) for node in nodes])]
