"""The words of a table, format 1, as tg_table.h reads them and docs/profiles.md describes them."""

from dataclasses import dataclass

import numpy as np

from tinygauss._twin import ffi, lib
from tinygauss.errors import InputError
from tinygauss.profiles.piecewise import Floats, Integers, PiecewiseLinear
from tinygauss.sampling.twin import check_status
from tinygauss.tablegen.alias import alias_slots

FORMAT = 1
MOST_PIECES = 1 << 20
LEAST_KNOT, LARGEST_KNOT = 2.0**-78, 2.0**125
WORDS = 1 << 32

_MARK = 0x5447_0000 | FORMAT
_HEADER_WORDS = 2


def table_bytes(pieces: int) -> int:
    return 4 * (_HEADER_WORDS + 3 * pieces + 1)


def pieces_within(size: int) -> int:
    return min((size - table_bytes(0)) // 12, MOST_PIECES)


def encode(knots: Floats, masses: Floats) -> bytes:
    """`masses` holds the falling and the rising triangle of each piece in turn."""
    bits = (len(masses) - 1).bit_length()
    slot_size = WORDS >> bits
    # Rounding the running sum keeps errors from adding up, and leaves a zero mass at zero.
    below = np.cumsum(masses)
    units = np.diff(np.rint(below / below[-1] * (slot_size * len(masses))), prepend=0)
    thresholds, aliases = alias_slots(units.astype(np.int64).tolist(), slot_size)
    slots = np.array(thresholds) << bits | np.array(aliases)
    knot_bits = (knots + 0.0).astype("<f4").view("<u4")  # the sum turns -0 into 0
    return np.concatenate([[_MARK, len(knots) - 1], knot_bits, slots]).astype("<u4").tobytes()


@dataclass(frozen=True)
class Contents:
    knots: Floats
    probabilities: Floats
    """For each triangle, the exact share of the 2^32 random words that pick it."""
    pickers: Integers
    """For each triangle that can be picked, one word that picks it."""


def decode(table: bytes) -> Contents:
    if len(table) % 4:
        raise InputError(f"a table is made of 4-byte words, and this has {len(table)} bytes")
    words = np.frombuffer(table, "<u4")
    check_status(lib.tg_table_check(ffi.from_buffer("uint32_t[]", words), len(words)))
    knots, slots = np.split(words[_HEADER_WORDS:], [int(words[1]) + 1])
    count = len(slots)
    aliases = slots.astype(np.int64) & (1 << (count - 1).bit_length()) - 1
    edges = np.arange(count + 1) * WORDS
    # The first word of each slot. `splits` is the first word that the slot hands to its alias.
    starts = -(-edges // count)
    splits = np.minimum(-(-(edges[:-1] + slots - aliases) // count), starts[1:])
    kept, passed = splits - starts[:-1], starts[1:] - splits
    pickers = starts[:-1].copy()
    pickers[aliases[passed > 0]] = splits[passed > 0]
    probabilities = (kept + np.bincount(aliases, passed, count)) / WORDS
    return Contents(knots.view("<f4").astype(np.float64), probabilities, pickers)


def table_distribution(table: bytes, name: str = "the table") -> PiecewiseLinear:
    """The distribution that a table's words describe, before rounding to float32."""
    contents = decode(table)
    heights = contents.probabilities / np.diff(contents.knots).repeat(2)
    return PiecewiseLinear(contents.knots.repeat(2)[1:-1], heights, name)
