"""Looks through a whole run, in constant memory, for what faulty buffers and DMA leave behind:
a value that sticks, and a stretch of samples that comes twice."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tinygauss.stats.arrays import Integers, Values
from tinygauss.stats.layout import Layout

SHORTEST_STREAK = 4
# The end of each block is searched again with the next, so that a copy is found across the two.
OVERLAP = 1 << 14
KEPT_FINGERPRINTS = 1 << 14
# The entropy that a hashed stretch must hold. Two stretches in one block then almost never agree by
# probability.
_HASH_BITS = 56
_MOST_WORDS = 32
_WEIGHTS = np.random.PCG64(0).random_raw(2 * _MOST_WORDS).view(np.int64) | 1

Cells = NDArray[np.uint16]


@dataclass(frozen=True)
class Streak:
    """`length` equal samples in a row, from position `start`."""

    value: float = math.nan
    start: int = 0
    length: int = 0


class Streaks:
    """Keeps the streak that is least likely by chance, also where it spans blocks."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.count = 0
        self.ties = 0  # samples that equal the one before
        self.worst = self._first = self._last = Streak()
        self._surprise = 0.0

    def add(self, block: Values, position: int) -> None:
        later = Streaks(self._layout)
        equal = np.zeros(len(block) + 1, np.bool_)  # to the sample before
        np.equal(block[1:], block[:-1], out=equal[1:-1])
        later.count, later.ties = len(block), int(np.count_nonzero(equal))
        opening, closing = int(equal[1:].argmin()) + 1, 1
        if equal[-2]:
            closing += int(equal[-2::-1].argmin())
        later._first = Streak(float(block[0]), position, opening)
        later._last = Streak(float(block[-1]), position + len(block) - closing, closing)
        # True at i where SHORTEST_STREAK equal samples start at i - 1.
        long = equal[:-2] & equal[1:-1] & equal[2:]
        if long.any():
            starts, ends = np.flatnonzero(np.diff(long, append=False)).reshape(-1, 2).T
            later._consider(block[starts], position + starts, ends - starts + SHORTEST_STREAK - 1)
        self.merge(later)

    def merge(self, later: "Streaks") -> None:
        first, last = self._first if self.count else later._first, later._last
        if self._last.value == later._first.value:
            self.ties += 1
            joined = replace(self._last, length=self._last.length + later._first.length)
            first = joined if first.length == self.count else first
            last = joined if last.length == later.count else last
            if joined.length >= SHORTEST_STREAK:
                self._consider(*map(np.atleast_1d, (joined.value, joined.start, joined.length)))
        if later._surprise > self._surprise:
            self.worst, self._surprise = later.worst, later._surprise
        self._first, self._last = first, last
        self.count += later.count
        self.ties += later.ties

    def _consider(self, values: Values, starts: Integers, lengths: Integers) -> None:
        mass = self._layout.mass
        finite = np.isfinite(values)
        probabilities = mass[self._layout.cells_of_values(np.where(finite, values, 0))]
        surprises = -np.log(np.clip(probabilities, mass @ mass, 0.99)) * (lengths - 1) * finite
        at = int(surprises.argmax())
        if surprises[at] > self._surprise:
            self._surprise = float(surprises[at])
            self.worst = Streak(float(values[at]), int(starts[at]), int(lengths[at]))


@dataclass(frozen=True)
class Copy:
    """The `length` samples from position `start` come again `distance` samples later."""

    start: int = 0
    length: int = 0
    distance: int = 0


class Copies:
    """Finds stretches that come twice.

    Stretches are hashed from every *anchor*, a sample whose cell number has a greater low byte
    than its four neighbours'. About one sample in five is one, and a copy has the same anchors
    as its original. All hashes are compared within a block and its overlap, which gives
    `nearby`. A few of them go to `fingerprints`, which span the whole run.
    """

    def __init__(self, layout: Layout) -> None:
        byte_mass = np.bincount(np.arange(len(layout.mass)) % 256, layout.mass)
        bits_a_word = -8 * math.log2(min(float(byte_mass @ byte_mass), 0.99))
        self._words = min(math.ceil(_HASH_BITS / bits_a_word), _MOST_WORDS)  # of 8 samples each
        self.nearby = Copy()
        self.fingerprints = Fingerprints(16 * self._words)
        self._head: Cells = np.empty(0, np.uint16)
        self._tail = self._head
        self._start = 0

    def add(self, cells: Cells, position: int) -> None:
        window = np.concatenate([self._tail, cells])
        origin = position - len(self._tail)
        starts, hashes, words = self._search(window, origin)
        # One anchor in 32, chosen by content, so that a copy has the same ones.
        chosen = starts[hashes < -(2**63) + 2**59]
        room = len(window) - self.fingerprints.length
        chosen = chosen[(chosen >= len(self._tail)) & (chosen <= room)]
        self.fingerprints.add(_hashes(words, chosen, 2 * self._words), origin + chosen)
        if not len(self._head):
            self._head, self._start = window[:OVERLAP].copy(), position
        self._tail = window[-OVERLAP:].copy()

    def merge(self, later: "Copies") -> None:
        if len(self._tail) and len(later._head):
            self._search(np.concatenate([self._tail, later._head]), later._start - len(self._tail))
        self._keep(later.nearby)
        self.fingerprints.add(later.fingerprints.hashes, later.fingerprints.positions)
        self._tail = later._tail

    def _search(self, window: Cells, origin: int) -> tuple[Integers, Integers, Integers]:
        """Note a copy within `window`. Returns where the hashed stretches start, their hashes,
        and the eight low bytes from each position as one word."""
        low = np.concatenate([window.astype(np.uint8), np.zeros(8, np.uint8)])
        words: Integers = np.ndarray(len(window), np.int64, low, strides=(1,))
        count = max(len(window) - 8 * self._words + 1, 0)
        a, b, centre, c, d = (low[shift : shift + count] for shift in range(5))
        starts = np.flatnonzero((centre > np.maximum(a, b)) & (centre >= np.maximum(c, d)))
        hashes = _hashes(words, starts, self._words)
        if not self._is_certain(self.nearby) and (found := _commonest_copy(window, starts, hashes)):
            self._keep(replace(found, start=origin + found.start))
        return starts, hashes, words

    def _keep(self, copy: Copy) -> None:
        if copy.length > self.nearby.length and not self._is_certain(self.nearby):
            self.nearby = copy

    def _is_certain(self, copy: Copy) -> bool:
        return copy.length >= 32 * self._words


class Fingerprints:
    """Hashes of stretches of `length` samples, from the whole run.

    Only the smallest hashes are kept. A stretch and its copy have the same hash, so either both are
    kept or neither, however far apart they are and whichever thread sees them.
    """

    def __init__(self, length: int) -> None:
        self.length = length
        self.hashes = np.empty(0, np.int64)
        self.positions = np.empty(0, np.int64)
        self._ceiling = np.iinfo(np.int64).max

    def add(self, hashes: Integers, positions: Integers) -> None:
        small = hashes <= self._ceiling
        self.hashes = np.concatenate([self.hashes, hashes[small]])
        self.positions = np.concatenate([self.positions, positions[small]])
        if len(self.hashes) > 2 * KEPT_FINGERPRINTS:
            self.sort()

    def sort(self) -> None:
        order = np.argsort(self.hashes, kind="stable")[:KEPT_FINGERPRINTS]
        self.hashes, self.positions = self.hashes[order], self.positions[order]
        if len(order) == KEPT_FINGERPRINTS:
            self._ceiling = int(self.hashes[-1])


def _hashes(words: Integers, starts: Integers, count: int) -> Integers:
    hashes: Integers = words[starts] * _WEIGHTS[0]
    for index in range(1, count):
        hashes += words[8 * index :][starts] * _WEIGHTS[index]
    return hashes


def _commonest_copy(window: Cells, starts: Integers, hashes: Integers) -> Copy | None:
    """Take the distance at which most hashes come again, and the longest match at that distance."""
    # Sort the top 32 bits only, which is twice as fast. Few of those agree by chance.
    halves = (hashes >> 32).astype(np.int32)
    ordered = np.sort(halves)
    doubles = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(doubles):
        return None
    suspects = np.isin(halves, doubles)
    starts, hashes = starts[suspects], hashes[suspects]
    order = np.argsort(hashes, kind="stable")
    again = np.flatnonzero(np.diff(hashes[order]) == 0)
    if not len(again):
        return None
    distance = int(np.bincount(np.diff(starts[order])[again]).argmax())
    breaks = np.flatnonzero(np.r_[True, window[distance:] != window[:-distance], True])
    longest = np.diff(breaks).argmax()
    return Copy(int(breaks[longest]), int(breaks[longest + 1] - breaks[longest] - 1), distance)
