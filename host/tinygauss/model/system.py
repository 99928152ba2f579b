"""The core's own registers: the cycle counter, SysTick, the NVIC and the system control block."""

from collections.abc import Callable, Iterable

from tinygauss.model.chip import ModelError
from tinygauss.model.image import FLASH
from tinygauss.model.meter import NEVER, Meter

BASE, SIZE = 0xE000_0000, 0x1_0000

# Offsets from BASE.
DWT_CTRL, DWT_CYCCNT = 0x1000, 0x1004
SYST_CSR, SYST_RVR, SYST_CVR = 0xE010, 0xE014, 0xE018
NVIC_ISER, NVIC_ICER = range(0xE100, 0xE10C, 4), range(0xE180, 0xE18C, 4)
VTOR, AIRCR, CFSR, CPACR, DEMCR = 0xED08, 0xED0C, 0xED28, 0xED88, 0xEDFC

_TRCENA, _CYCCNTENA = 1 << 24, 1
_TICK_ENABLE, _TICK_INTERRUPT, _TICK_FROM_CORE_CLOCK = 1, 2, 4
_FPU_ACCESS = 0xF << 20
_RESET_MASK, _RESET_REQUEST = 0xFFFF_0004, 0x05FA_0004

# Exception numbers.
HARD_FAULT, SYSTICK, FIRST_IRQ = 3, 15, 16


class System:
    """The core registers, starting with their reset values.

    An access to a register that is not modelled raises ModelError.
    """

    def __init__(self, meter: Meter, request_reset: Callable[[], None]) -> None:
        self._meter = meter
        self._request_reset = request_reset
        self.values = dict.fromkeys((DWT_CTRL, SYST_CSR, SYST_RVR, CFSR, CPACR, DEMCR), 0)
        self.values[VTOR] = FLASH
        self.slept = 0
        """Cycles spent asleep, which SysTick counts and the cycle counter does not."""
        self.next_tick = NEVER
        self.tick_pending = False
        self._enabled_irqs = 0
        self._count = 0
        self._counted_to = meter.cycles
        meter.fpu_enabled = False

    @property
    def now(self) -> int:
        """The time in core cycles."""
        return self._meter.cycles + self.slept

    @property
    def cycle_count(self) -> int:
        """DWT_CYCCNT."""
        self._update_count()
        return self._count

    @cycle_count.setter
    def cycle_count(self, value: int) -> None:
        self._count, self._counted_to = value, self._meter.cycles

    def _update_count(self) -> None:
        if self.values[DEMCR] & _TRCENA and self.values[DWT_CTRL] & _CYCCNTENA:
            self._count = (self._count + self._meter.cycles - self._counted_to) % 2**32
        self._counted_to = self._meter.cycles

    def update_tick(self) -> None:
        """Bring SysTick up to the present."""
        if self.now >= self.next_tick:
            self.tick_pending |= bool(self.values[SYST_CSR] & _TICK_INTERRUPT)
            period = self._tick_period()
            self.next_tick = self.now + period - (self.now - self.next_tick) % period

    def _tick_period(self) -> int:
        divider = 1 if self.values[SYST_CSR] & _TICK_FROM_CORE_CLOCK else 8
        return (self.values[SYST_RVR] + 1) * divider

    def pending(self, irqs: Iterable[int]) -> int | None:
        """Return the exception to take next, given the interrupt lines that are asserted."""
        if self.tick_pending:
            return SYSTICK
        return next((FIRST_IRQ + irq for irq in irqs if self._enabled_irqs >> irq & 1), None)

    def read(self, offset: int) -> int:
        """Return a register."""
        if offset == DWT_CYCCNT:
            if not self._meter.counting:
                raise ModelError(
                    "the firmware read the cycle counter while the model was not counting; "
                    "read it only in an IDENTIFY or TIME request"
                )
            return self.cycle_count
        for bank in (NVIC_ISER, NVIC_ICER):
            if offset in bank:
                return self._enabled_irqs >> 32 * bank.index(offset) & 0xFFFF_FFFF
        return self.values[self._checked_offset(offset)]

    def write(self, offset: int, value: int) -> None:
        """Store to a register."""
        if offset in NVIC_ISER:
            self._enabled_irqs |= value << 32 * NVIC_ISER.index(offset)
        elif offset in NVIC_ICER:
            self._enabled_irqs &= ~(value << 32 * NVIC_ICER.index(offset))
        elif offset in {DWT_CTRL, DWT_CYCCNT} and not self.values[DEMCR] & _TRCENA:
            pass  # the DWT ignores writes until DEMCR.TRCENA is set
        elif offset == DWT_CYCCNT:
            self.cycle_count = value
        elif offset == AIRCR:
            if value & _RESET_MASK == _RESET_REQUEST:
                self._request_reset()
        elif offset == CFSR:
            self.values[CFSR] &= ~value
        elif offset == SYST_CVR:
            self._restart_tick()
        else:
            self._update_count()
            self.values[self._checked_offset(offset)] = (
                value & 0xFF_FFFF if offset == SYST_RVR else value
            )
            self._meter.fpu_enabled = self.values[CPACR] & _FPU_ACCESS == _FPU_ACCESS
            if offset == SYST_CSR:
                self._restart_tick()

    def _restart_tick(self) -> None:
        runs = self.values[SYST_CSR] & _TICK_ENABLE and self.values[SYST_RVR]
        self.next_tick = self.now + self._tick_period() if runs else NEVER

    def _checked_offset(self, offset: int) -> int:
        if offset not in self.values:
            raise ModelError(
                f"the model has no core register at {BASE + offset:#010x}; "
                "add it to model/system.py"
            )
        return offset
