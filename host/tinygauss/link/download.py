"""Downloads samples at the line's full rate, and requests only the lost blocks again."""

import itertools
from collections import deque

from tinygauss.link import messages
from tinygauss.link.frames import Frame
from tinygauss.link.line import RETRY_SECONDS, SerialLine
from tinygauss.link.messages import BLOCK_BYTES, POSITION, Reply, Request

_BLOCKS_PER_REQUEST = 8
_BLOCKS_IN_FLIGHT = 24
"""The most blocks that are requested and have not yet arrived.

More are requested when 16 remain. Those last 40 ms at 2 Mbaud, which covers the round trip through
a USB adapter.
"""
_BLOCKS_AHEAD = 64
"""How far requests may run ahead of a missing block.

The firmware's saved copies of the generator reach that far back, so it can remake the block without
starting again from the seed.
"""


class Download:
    """The first `count` samples of the job that the firmware holds under `key`.

    The firmware answers in order. So when a block arrives, every block that was asked for before
    it and is still missing has been lost, and no timeout is needed to learn that.
    """

    def __init__(self, line: SerialLine, key: int, count: int, sample_bytes: int) -> None:
        self._line = line
        self._key = key
        self._count = count
        self._sample_bytes = sample_bytes
        self._block_samples = BLOCK_BYTES // sample_bytes
        self._blocks = -(-count // self._block_samples)
        self._next_to_deliver = 0
        self._next_to_ask = 0
        self._in_flight: deque[tuple[int, int]] = deque()  # sequence number, block
        self._arrived: dict[int, bytes] = {}

    @property
    def finished(self) -> bool:
        """Whether every block has been delivered."""
        return self._next_to_deliver == self._blocks

    def next_block(self) -> bytes:
        """Return the next block of samples in order."""
        line = self._line
        asked = heard = line.waited
        while self._next_to_deliver not in self._arrived:
            self._ask_ahead()
            reply = line.receive(max(asked, heard) + RETRY_SECONDS)
            if reply is None:
                if line.waited >= heard + line.patience:
                    raise line.no_answer()
                self.ask_again()
                asked = line.waited
                continue
            ours = any(sequence == reply.sequence for sequence, _ in self._in_flight)
            line.raise_if_failed(reply, ours)
            if reply.kind == Reply.PROGRESS or (
                reply.kind == Reply.SAMPLES and self._store_block(reply)
            ):
                heard = line.waited
        self._next_to_deliver += 1
        return self._arrived.pop(self._next_to_deliver - 1)

    def ask_again(self, lost: int | None = None) -> None:
        """Treat the oldest `lost` blocks in flight (by default all) as lost.

        Those that are still missing are requested again, in one request for each consecutive run.
        """
        given_up = [
            self._in_flight.popleft() for _ in range(len(self._in_flight) if lost is None else lost)
        ]
        missing = sorted(block for _, block in given_up if self._is_missing(block))
        for _, neighbours in itertools.groupby(enumerate(missing), lambda pair: pair[1] - pair[0]):
            self._ask([block for _, block in neighbours])

    def _is_missing(self, block: int) -> bool:
        return self._next_to_deliver <= block < self._next_to_ask and block not in self._arrived

    def _samples_in(self, first_block: int, blocks: int) -> int:
        return min(blocks * self._block_samples, self._count - first_block * self._block_samples)

    def _ask(self, blocks: list[int]) -> None:
        count = self._samples_in(blocks[0], len(blocks))
        body = messages.WORK.pack(self._key, count, blocks[0] * self._block_samples)
        request = self._line.new_request(Request.READ, body)
        self._in_flight.extend((request.sequence, block) for block in blocks)
        self._line.send(request)

    def _ask_ahead(self) -> None:
        while (
            self._next_to_ask < self._blocks
            and len(self._in_flight) + _BLOCKS_PER_REQUEST <= _BLOCKS_IN_FLIGHT
            and self._next_to_ask + _BLOCKS_PER_REQUEST <= self._next_to_deliver + _BLOCKS_AHEAD
        ):
            first = self._next_to_ask
            self._next_to_ask = min(first + _BLOCKS_PER_REQUEST, self._blocks)
            self._ask(list(range(first, self._next_to_ask)))

    def _store_block(self, reply: Frame) -> bool:
        """Store a block that has arrived. Return False if it was not needed."""
        (first,) = messages.unpack(POSITION, reply.body[: POSITION.size])
        samples = reply.body[POSITION.size :]
        block, misaligned = divmod(first, self._block_samples)
        needed = self._is_missing(block)
        if needed:
            if misaligned or len(samples) != self._samples_in(block, 1) * self._sample_bytes:
                raise messages.malformed()
            self._arrived[block] = samples
        if (reply.sequence, block) in self._in_flight:
            self.ask_again(self._in_flight.index((reply.sequence, block)) + 1)
        return needed
