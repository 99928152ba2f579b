"""The chip's debug support: its identity, and whether a debugger can reach a sleeping core."""

from collections.abc import Callable

from tinygauss.model.stm32f4.registers import Register, RegisterBlock

_IDCODE, _CR = 0x00, 0x04
_DBG_SLEEP = 1
_LOW_POWER_AND_TRACE = 0xE7


class Dbgmcu(RegisterBlock):
    """DBGMCU_IDCODE and DBGMCU_CR."""

    def __init__(self, idcode: int, changed: Callable[[], None]) -> None:
        registers = {_IDCODE: Register(idcode, 0), _CR: Register(0, _LOW_POWER_AND_TRACE)}
        super().__init__("DBGMCU", 0xE004_2000, registers, changed)
        super().reset()

    def reset(self) -> None:
        """Do nothing: only a power cycle clears these registers."""

    @property
    def debug_in_sleep(self) -> bool:
        """Whether the bus that a debugger uses keeps its clock while the core sleeps."""
        return bool(self.values[_CR] & _DBG_SLEEP)
