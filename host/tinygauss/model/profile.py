"""Where the cycles of a call go."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from unicorn import Uc
from unicorn.arm_const import UC_ARM_REG_LR, UC_ARM_REG_SP

from tinygauss.model.blocks import Passage
from tinygauss.model.image import Image


@dataclass(frozen=True)
class FunctionCost:
    """A function's own cycles, without those of the functions that it calls."""

    name: str
    cycles: int
    calls: int


@dataclass(frozen=True)
class InstructionCost:
    """An instruction's cycles, summed over all its executions.

    The stalls for fetching a basic block from flash are charged to the block's first instruction.
    """

    address: int
    function: str
    text: str
    executions: int
    cycles: int


@dataclass(frozen=True)
class CycleProfile:
    """The cost of one or more calls, from entry to return."""

    functions: tuple[FunctionCost, ...]
    """The function with the most cycles comes first."""
    listing: tuple[InstructionCost, ...]
    """In order of address."""
    stack_bytes: int

    @property
    def cycles(self) -> int:
        """The total cycles of all functions."""
        return sum(function.cycles for function in self.functions)


class Recorder:
    """Records what runs during selected calls.

    Recording starts after a passage for which `is_call` is true, and ends when that call returns.
    """

    def __init__(self, cpu: Uc, image: Image, is_call: Callable[[Passage], bool]) -> None:
        self._cpu = cpu
        self._image = image
        self._is_call = is_call
        self._return_address: int | None = None
        self._entry_sp = 0
        self._stack_bytes = 0
        self._entries: Counter[int] = Counter()
        self._passages: Counter[Passage] = Counter()
        self._stalls: Counter[int] = Counter()

    def stall(self, address: int, cycles: int) -> None:
        """Charge an instruction with cycles spent waiting for memory."""
        if cycles and self._return_address is not None:
            self._stalls[address] += cycles

    def follow(self, passage: Passage) -> None:
        """Record a passage that has just run."""
        block = passage.to
        if self._return_address is not None:
            self._passages[passage] += 1
            if block.start == self._return_address:
                self._return_address = None
                return
        elif self._is_call(passage):
            self._return_address = self._cpu.reg_read(UC_ARM_REG_LR) & ~1
            self._entry_sp = self._cpu.reg_read(UC_ARM_REG_SP)
            self._entries[block.start] += 1
        else:
            return
        if block.stack_growth is not None:
            depth = self._entry_sp - self._cpu.reg_read(UC_ARM_REG_SP) + block.stack_growth
            self._stack_bytes = max(self._stack_bytes, depth)

    def profile(self) -> CycleProfile:
        """Return the totals of everything recorded so far."""
        function_at = self._image.function_at
        texts: dict[int, str] = {}
        executions: Counter[int] = Counter()
        cycles, calls = self._stalls.copy(), self._entries.copy()
        for passage, times in self._passages.items():
            for instruction, cost in zip(passage.instructions, passage.costs, strict=True):
                texts[instruction.address] = instruction.text
                executions[instruction.address] += times
                cycles[instruction.address] += times * cost
            if passage.instructions:
                last = passage.instructions[-1]
                # A jump to a function's start is a call, unless it is that function's own loop.
                if last.text.startswith("bl ") or function_at(last.address)[0] != passage.to.start:
                    calls[passage.to.start] += times
        own_cycles: Counter[tuple[int, str]] = Counter()
        for address, total in cycles.items():
            own_cycles[function_at(address)] += total
        return CycleProfile(
            tuple(
                FunctionCost(name, total, calls[start])
                for (start, name), total in own_cycles.most_common()
            ),
            tuple(
                InstructionCost(at, function_at(at)[1], text, executions[at], cycles[at])
                for at, text in sorted(texts.items())
            ),
            self._stack_bytes,
        )
