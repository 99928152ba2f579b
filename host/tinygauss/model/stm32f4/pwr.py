"""The voltage regulator. Its voltage scale and over-drive mode limit the clock frequencies."""

from tinygauss.model.chip import ModelError
from tinygauss.model.stm32f4.limits import Limits, Speeds
from tinygauss.model.stm32f4.rcc import APB1ENR, PLL, PWREN, Rcc
from tinygauss.model.stm32f4.registers import ReadyFlag, Register, RegisterBlock, bits

CR, CSR = 0x00, 0x04
VOSRDY = 1 << 14
ODEN = ODRDY = 1 << 16
ODSWEN = ODSWRDY = 1 << 17


class Pwr(RegisterBlock):
    """PWR_CR and PWR_CSR."""

    def __init__(self, chip: Limits, rcc: Rcc) -> None:
        self._vos_mask = (1 << chip.vos_width) - 1 << 14
        over_drive = ODEN | ODSWEN if chip.over_drive else 0
        registers = {
            CR: Register(chip.vos_at_reset << 14, self._vos_mask | over_drive),
            CSR: Register(0, 0, status=VOSRDY | over_drive),
        }
        super().__init__(
            "PWR", 0x4000_7000, registers, rcc.changed, lambda: rcc.enabled(APB1ENR, PWREN)
        )
        self._chip = chip
        self._rcc = rcc
        self._over_drive_ready = ReadyFlag()
        self._over_drive_active = ReadyFlag()

    def reset(self) -> None:
        super().reset()
        self._over_drive_ready.clear()
        self._over_drive_active.clear()

    @property
    def vos(self) -> int:
        return bits(self.values[CR], 14, self._chip.vos_width)

    @property
    def over_drive(self) -> bool:
        return bool(self._over_drive_active)

    @property
    def speeds(self) -> Speeds:
        return (self.over_drive and self._chip.over_drive) or self._chip.normal

    def poll(self, offset: int) -> int:
        if offset != CSR:
            return 0
        self._over_drive_ready.poll(bool(self.values[CR] & ODEN))
        self._over_drive_active.poll(bool(self.values[CR] & ODSWEN))
        return (
            VOSRDY * bool(self._rcc.pll_ready)
            | ODRDY * bool(self._over_drive_ready)
            | ODSWRDY * self.over_drive
        )

    def check_write(self, offset: int, value: int) -> None:
        changes = value ^ self.values[offset]
        if changes & self._vos_mask and self._rcc.pll_on:
            raise ModelError(
                "the voltage scale was changed while the PLL was on; stop the PLL first"
            )
        if changes & (ODEN | ODSWEN) and self._rcc.source == PLL:
            raise ModelError(
                "over-drive was changed while the system clock came from the PLL; "
                "change it while the core runs from HSI or HSE"
            )
        if changes & value & ODSWEN and not self._over_drive_ready:
            raise ModelError("over-drive was switched on before PWR_CSR.ODRDY was set; wait for it")
        if changes & ~value & (ODEN | ODSWEN):
            self._over_drive_active.clear()
