"""The STM32F4's flash interface: wait states, prefetch, and the ART caches (RM0090, section 3)."""

from collections import OrderedDict
from collections.abc import Iterable

LINE_SHIFT = 4  # a line is 128 bits
INSTRUCTION_LINES = 64
DATA_LINES = 8
# Cycles that a data cache miss costs on top of the wait states. The manual gives no figure. In a
# published measurement, a table look-up in flash took 6.5 cycles with 5 wait states.
DATA_MISS = 2

# FLASH_ACR
LATENCY = 0xF
PREFETCH = 1 << 8
INSTRUCTION_CACHE = 1 << 9
DATA_CACHE = 1 << 10


class Flash:
    """Computes how many cycles the core stalls for flash. It starts with empty caches."""

    def __init__(self, acr: int = 0) -> None:
        self.acr = acr
        self.wait_states = acr & LATENCY
        self._instructions: OrderedDict[int, None] = OrderedDict()
        self._data: OrderedDict[int, None] = OrderedDict()
        self._line = -2
        self._prefetch_left = 0

    def fetch(self, visits: Iterable[tuple[int, int]]) -> int:
        """Return the stall cycles for fetching code.

        `visits` lists the flash lines in the order in which they run, each with its cycles.
        """
        cache, current, left = self._instructions, self._line, self._prefetch_left
        stall = 0
        for line, cycles in visits:
            if line != current:
                if line in cache:
                    cache.move_to_end(line)
                else:
                    stall += self._miss(line, current + 1, max(0, left))
                current, left = line, self.wait_states + 1
            left -= cycles
        self._line, self._prefetch_left = current, left
        return stall

    def _miss(self, line: int, following: int, prefetch_left: int) -> int:
        stall = self.wait_states
        if self.acr & PREFETCH and following not in self._instructions:
            # A prefetch that has started must finish first, even if it reads another line.
            stall = prefetch_left if line == following else prefetch_left + stall
        # Only a miss fills the cache. A line that the prefetch delivers in time is not a miss.
        if stall and self.acr & INSTRUCTION_CACHE:
            _remember(self._instructions, line, INSTRUCTION_LINES)
        return stall

    def read(self, address: int) -> int:
        """Return the stall for a load from flash."""
        line = address >> LINE_SHIFT
        if line in self._data:
            self._data.move_to_end(line)
            return 0
        if self.acr & DATA_CACHE:
            _remember(self._data, line, DATA_LINES)
        return self.wait_states + DATA_MISS if self.wait_states else 0


def _remember(cache: OrderedDict[int, None], line: int, capacity: int) -> None:
    cache[line] = None
    if len(cache) > capacity:
        cache.popitem(last=False)  # the least recently used
