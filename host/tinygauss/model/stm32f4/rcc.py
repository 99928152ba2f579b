"""Reset and clock control: the oscillators, the PLL, and the clocks that follow from them."""

from collections.abc import Callable
from fractions import Fraction

from tinygauss.model.chip import ModelError
from tinygauss.model.stm32f4 import limits
from tinygauss.model.stm32f4.registers import ReadyFlag, Register, RegisterBlock, bits

CR, PLLCFGR, CFGR, AHB1ENR, APB1ENR = 0x00, 0x04, 0x08, 0x30, 0x40
HSION, HSIRDY, HSEON, HSERDY, HSEBYP, PLLON, PLLRDY = (1 << n for n in (0, 1, 16, 17, 18, 24, 25))
GPIOAEN, USART2EN, PWREN = 1 << 0, 1 << 17, 1 << 28
HSI, HSE, PLL = 0, 1, 2

_AHB_DIVIDERS = (1,) * 8 + (2, 4, 8, 16, 64, 128, 256, 512)
_APB_DIVIDERS = (1,) * 4 + (2, 4, 8, 16)


class Rcc(RegisterBlock):
    """The RCC registers. Clocks are in MHz, as exact fractions.

    `external_mhz` is 0 if no external clock is connected.
    """

    def __init__(
        self,
        chip: limits.Limits,
        changed: Callable[[], None],
        *,
        external_mhz: Fraction,
        external_is_crystal: bool,
        pll_locks: bool,
    ) -> None:
        registers = {
            CR: Register(0x81, HSION | 0xF8 | HSEON | HSEBYP | PLLON, HSIRDY | HSERDY | PLLRDY),
            PLLCFGR: Register(0x2400_3010, 0x0F43_7FFF),
            CFGR: Register(0, 0xFCF3, status=0xC),
            AHB1ENR: Register(chip.ahb1enr_at_reset, 0xFFFF_FFFF),
            APB1ENR: Register(0, 0xFFFF_FFFF),
        }
        super().__init__("RCC", 0x4002_3800, registers, changed)
        self._external_mhz = external_mhz
        self._external_is_crystal = external_is_crystal
        self._pll_locks = pll_locks
        self._hse_ready = ReadyFlag()
        self.pll_ready = ReadyFlag()

    def reset(self) -> None:
        super().reset()
        self._hse_ready.clear()
        self.pll_ready.clear()

    @property
    def source(self) -> int:
        return bits(self.values[CFGR], 0, 2)

    @property
    def pll_on(self) -> bool:
        return bool(self.values[CR] & PLLON)

    @property
    def core_mhz(self) -> Fraction:
        system = self._pll_mhz() if self.source == PLL else self._oscillator_mhz(self.source)
        return system / _AHB_DIVIDERS[bits(self.values[CFGR], 4, 4)]

    @property
    def apb1_mhz(self) -> Fraction:
        return self.core_mhz / _APB_DIVIDERS[bits(self.values[CFGR], 10, 3)]

    @property
    def apb2_mhz(self) -> Fraction:
        return self.core_mhz / _APB_DIVIDERS[bits(self.values[CFGR], 13, 3)]

    def enabled(self, offset: int, mask: int) -> bool:
        return bool(self.values[offset] & mask)

    def poll(self, offset: int) -> int:
        if offset == CFGR:
            return self.source << 2
        if offset != CR:
            return 0
        control = self.values[CR]
        wired_right = self._external_is_crystal != bool(control & HSEBYP)
        self._hse_ready.poll(bool(control & HSEON and self._external_mhz and wired_right))
        self.pll_ready.poll(self.pll_on and self._pll_locks)
        return HSIRDY * self._ready(HSI) | HSERDY * self._ready(HSE) | PLLRDY * self._ready(PLL)

    def check_write(self, offset: int, value: int) -> None:
        changes = value ^ self.values[offset]
        if offset == PLLCFGR and changes and self.pll_on:
            raise ModelError("RCC_PLLCFGR was changed while the PLL was on; stop the PLL first")
        if offset == CFGR and not self._ready(bits(value, 0, 2)):
            raise ModelError(
                "the system clock was switched to a source that is not ready; "
                "wait for its ready flag in RCC_CR"
            )
        if offset == CR:
            self._check_control(started=changes & value, stopped=changes & ~value)

    def _check_control(self, started: int, stopped: int) -> None:
        if (started | stopped) & HSEBYP and self.values[CR] & HSEON:
            raise ModelError(
                "RCC_CR.HSEBYP was changed while the external oscillator was on; clear HSEON first"
            )
        in_use = {self.source, self._pll_source()} if self.source == PLL else {self.source}
        if any(stopped & (HSION, HSEON, PLLON)[source] for source in in_use):
            raise ModelError(
                "a source of the system clock was switched off; select another source first"
            )
        if started & PLLON:
            self._check_pll()
        if stopped & HSEON:
            self._hse_ready.clear()
        if stopped & PLLON:
            self.pll_ready.clear()

    def _check_pll(self) -> None:
        if not self._ready(self._pll_source()):
            raise ModelError(
                "the PLL was started from a source that is not ready; "
                "wait for its ready flag in RCC_CR"
            )
        m, n, _, q = self._pll_factors()
        _check_range("M", m, limits.PLL_M)
        _check_range("N", n, limits.PLL_N)
        _check_range("Q", q, limits.PLL_Q)
        input_mhz = self._oscillator_mhz(self._pll_source()) / m
        _check_range("input", input_mhz, limits.PLL_INPUT_MHZ, " MHz")
        _check_range("VCO", input_mhz * n, limits.PLL_VCO_MHZ, " MHz")
        _check_range("Q output", input_mhz * n / q, limits.PLL_Q_OUTPUT_MHZ, " MHz")

    def _ready(self, source: int) -> bool:
        return bool((self.values[CR] & HSION, self._hse_ready, self.pll_ready, False)[source])

    def _oscillator_mhz(self, source: int) -> Fraction:
        return self._external_mhz if source == HSE else Fraction(limits.HSI_MHZ)

    def _pll_source(self) -> int:
        return bits(self.values[PLLCFGR], 22)

    def _pll_factors(self) -> tuple[int, int, int, int]:
        value = self.values[PLLCFGR]
        return bits(value, 0, 6), bits(value, 6, 9), 2 * bits(value, 16, 2) + 2, bits(value, 24, 4)

    def _pll_mhz(self) -> Fraction:
        m, n, p, _ = self._pll_factors()
        return self._oscillator_mhz(self._pll_source()) * n / (m * p)


def _check_range(
    name: str, value: Fraction | int, allowed: tuple[int, int], unit: str = ""
) -> None:
    low, high = allowed
    if not low <= value <= high:
        raise ModelError(f"PLL {name} is {float(value):g}{unit}, outside {low} to {high}{unit}")
