"""What the modelled peripherals are made of: register blocks, bit fields and ready flags."""

from collections.abc import Callable
from typing import NamedTuple

from tinygauss.model.chip import ModelError


class Register(NamedTuple):
    """A register's reset value, and masks of the bits that software and hardware may change.

    Software writes the `writable` bits, and hardware sets the `status` bits. The rest are reserved.
    """

    at_reset: int
    writable: int
    status: int = 0


def bits(value: int, lowest: int, width: int = 1) -> int:
    """A field of a register."""
    return value >> lowest & (1 << width) - 1


class RegisterBlock:
    """A peripheral's registers. After every write, it calls `changed` to check the whole chip."""

    def __init__(
        self,
        name: str,
        base: int,
        registers: dict[int, Register],
        changed: Callable[[], None],
        clocked: Callable[[], bool] = lambda: True,
    ) -> None:
        self.name = name
        self.base = base
        self.registers = registers
        self.changed = changed
        self.clocked = clocked
        self.values: dict[int, int] = {}

    def reset(self) -> None:
        self.values = {offset: register.at_reset for offset, register in self.registers.items()}

    def read(self, offset: int) -> int:
        self.check_access(offset)
        return self.values[offset] | self.poll(offset)

    def write(self, offset: int, value: int) -> None:
        self.check_access(offset)
        register = self.registers[offset]
        if (value ^ self.values[offset]) & ~(register.writable | register.status):
            raise ModelError(
                f"a reserved bit of {self.name} at offset {offset:#x} was changed; "
                "keep it at its reset value"
            )
        value = value & register.writable | self.values[offset] & ~register.writable
        self.check_write(offset, value)
        self.values[offset] = value
        self.changed()

    def check_access(self, offset: int) -> None:
        if not self.clocked():
            raise ModelError(f"{self.name} was used with its clock off: enable it in RCC first")
        if offset not in self.registers:
            raise ModelError(f"the model has no {self.name} register at offset {offset:#x}")

    def poll(self, offset: int) -> int:
        """Advance the ready flags by one read, and return the bits that hardware sets."""
        return 0

    def check_write(self, offset: int, value: int) -> None:
        """Raise if the register may not take this value now."""


class ReadyFlag:
    """A flag that is set only after several reads. This catches firmware that does not wait."""

    POLLS = 4

    def __init__(self) -> None:
        self._polls = 0

    def poll(self, starting: bool) -> None:
        self._polls = self._polls + 1 if starting else 0

    def clear(self) -> None:
        self._polls = 0

    def __bool__(self) -> bool:
        return self._polls >= self.POLLS
