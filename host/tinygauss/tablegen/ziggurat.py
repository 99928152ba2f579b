"""Layers and edges of McFarland's Ziggurat, for the density exp(-x²/2) on x >= 0.

A layer is a rectangle under the curve. The edges are what the layers leave uncovered: an overhang
beside each layer, and the tail. Arbitrary-precision arithmetic gives the same tables on
every machine.
"""

from dataclasses import dataclass
from itertools import pairwise

from mpmath import erfc, exp, findroot, mpf, nint, pi, sqrt

from tinygauss.tablegen.alias import alias_slots

SLOTS = 512
WIDTH_UNIT = 2**29


@dataclass(frozen=True)
class Ziggurat:
    """The tables that tg_data.h describes."""

    widths: list[int]
    aliases: list[int]
    tail_rate_inverse: int


def build_ziggurat() -> Ziggurat:
    widths = _layer_widths()
    ends = [mpf(width) / WIDTH_UNIT for width in widths]
    areas = [_overhang_area(*pair) for pair in pairwise(ends)] + [_area_beyond(ends[-1])]
    return Ziggurat(
        widths=widths,
        aliases=_alias_table(areas),
        tail_rate_inverse=int(nint(2**33 / ends[-1])),
    )


def _density(x: mpf) -> mpf:
    return exp(-x * x / 2)


def _area_beyond(x: mpf) -> mpf:
    return sqrt(pi / 2) * erfc(x / sqrt(2))


def _overhang_area(left: mpf, right: mpf) -> mpf:
    return _area_beyond(left) - _area_beyond(right) - (right - left) * _density(right)


def _layer_widths() -> list[int]:
    """Stack rectangles, each with 1/SLOTS of the total area and as wide as the curve allows."""
    area = _area_beyond(mpf(0)) / SLOTS
    floor, x = mpf(0), mpf(4)
    widths: list[int] = []
    while (corner := _widest_corner(floor, area, x)) is not None:
        widths.append(int(corner * WIDTH_UNIT) | 1)
        x = mpf(widths[-1]) / WIDTH_UNIT
        # The height comes from the rounded width, so that rounding errors do not add up.
        floor += area / x
    return [0] * (SLOTS - len(widths)) + widths[::-1]


def _widest_corner(floor: mpf, area: mpf, below: mpf) -> mpf | None:
    def excess(x: mpf) -> mpf:
        return x * (_density(x) - floor) - area

    for step in range(1, 64):
        inside = below * (64 - step) / 64
        if excess(inside) > 0:
            return findroot(excess, (inside, inside + below / 64), solver="anderson")
    return None


def _alias_table(weights: list[mpf]) -> list[int]:
    """Scale the weights to integers that sum to 2^32. Pack each threshold and alias in a word."""
    total = sum(weights)
    shares = [int(nint(weight / total * 2**32)) for weight in weights]
    shares[shares.index(max(shares))] += 2**32 - sum(shares)
    thresholds, aliases = alias_slots(shares, 2**32 // SLOTS)
    return [threshold * SLOTS + alias for threshold, alias in zip(thresholds, aliases, strict=True)]
