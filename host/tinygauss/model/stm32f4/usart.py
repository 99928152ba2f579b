"""USART2 and its pins, PA2 and PA3. The line is a pair of byte queues and takes no time."""

from collections import deque

from tinygauss.model.chip import ModelError
from tinygauss.model.stm32f4.rcc import AHB1ENR, APB1ENR, GPIOAEN, USART2EN, Rcc
from tinygauss.model.stm32f4.registers import Register, RegisterBlock, bits

MODER, OSPEEDR, PUPDR, AFRL = 0x00, 0x08, 0x0C, 0x20
SR, DR, BRR, CR1 = 0x00, 0x04, 0x08, 0x0C
ORE, RXNE, TC, TXE = 1 << 3, 1 << 5, 1 << 6, 1 << 7
RE, TE, RXNEIE, PCE, M, UE, OVER8 = (1 << n for n in (2, 3, 5, 10, 12, 13, 15))
IRQ = 38

_IDLE = TXE | TC
_ALTERNATE_MODE = 2
_DEBUG_PINS = (13, 14)


class GpioA(RegisterBlock):
    """Port A's configuration registers."""

    def __init__(self, rcc: Rcc) -> None:
        at_reset = {MODER: 0xA800_0000, OSPEEDR: 0x0C00_0000, PUPDR: 0x6400_0000, AFRL: 0}
        registers = {offset: Register(value, 0xFFFF_FFFF) for offset, value in at_reset.items()}
        super().__init__(
            "GPIOA", 0x4002_0000, registers, rcc.changed, lambda: rcc.enabled(AHB1ENR, GPIOAEN)
        )

    def check_write(self, offset: int, value: int) -> None:
        if offset == MODER and any(bits(value, 2 * n, 2) != _ALTERNATE_MODE for n in _DEBUG_PINS):
            raise ModelError(
                "PA13 or PA14 was taken from the debugger; keep both in alternate function mode"
            )

    def check_function(self, pin: int, function: int) -> None:
        mode, chosen = bits(self.values[MODER], 2 * pin, 2), bits(self.values[AFRL], 4 * pin, 4)
        if (mode, chosen) != (_ALTERNATE_MODE, function):
            raise ModelError(f"USART2 was used, but PA{pin} is not on AF{function}")


class Usart2(RegisterBlock):
    """USART2. Only 8 data bits without parity, and only the receive interrupt, are modelled."""

    def __init__(self, rcc: Rcc, pins: GpioA) -> None:
        registers = {
            SR: Register(0, 0, status=0x3FF),
            DR: Register(0, 0x1FF),
            BRR: Register(0, 0xFFFF),
            CR1: Register(0, RE | TE | RXNEIE | PCE | M | UE | OVER8),
        }
        super().__init__(
            "USART2", 0x4000_4400, registers, rcc.changed, lambda: rcc.enabled(APB1ENR, USART2EN)
        )
        self.to_device: deque[int] = deque()
        self.from_device = bytearray()
        self._rcc = rcc
        self._pins = pins
        self._overrun = 0
        self._overrun_was_read = False
        self._running = False

    def reset(self) -> None:
        super().reset()
        self._overrun = 0
        self._overrun_was_read = self._running = False

    @property
    def baud(self) -> float:
        if not self._running:
            return 0.0
        return float(self._rcc.apb1_mhz * 10**6 / self._clocks_per_bit())

    @property
    def interrupting(self) -> bool:
        waiting = self.to_device or self._overrun
        return bool(waiting and self._running and self.values[CR1] & RXNEIE)

    def overrun(self) -> None:
        """Lose every waiting byte but the first, as when the firmware reads too late."""
        while len(self.to_device) > 1:
            self.to_device.pop()
        self._overrun, self._overrun_was_read = ORE, False

    def check_setup(self) -> None:
        """Check the set-up after each register write, so that no check is needed for each byte."""
        control = self.values[CR1]
        self._running = self.clocked() and control & (UE | TE | RE) == UE | TE | RE
        if not self._running:
            return
        if control & (PCE | M):
            raise ModelError("USART2 is not set to 8 data bits without parity")
        if bits(self.values[BRR], 4, 12) == 0:
            raise ModelError("USART2's baud rate divider is below 1")
        self._pins.check_function(2, 7)
        self._pins.check_function(3, 7)

    def read(self, offset: int) -> int:
        if self._running:
            if offset == SR:
                self._overrun_was_read = True
                return _IDLE | self._overrun | (RXNE if self.to_device else 0)
            if offset == DR:
                if self._overrun_was_read:
                    self._overrun = 0
                return self.to_device.popleft() if self.to_device else 0
        return super().read(offset) | (_IDLE if offset == SR else 0)

    def write(self, offset: int, value: int) -> None:
        if offset != DR:
            super().write(offset, value)
        elif self._running:
            self.from_device.append(value & 0xFF)
        else:
            self.check_access(offset)
            raise ModelError("USART2 was given a byte before UE, TE and RE were set")

    def _clocks_per_bit(self) -> int:
        divider = self.values[BRR]
        return (
            8 * bits(divider, 4, 12) + bits(divider, 0, 3) if self.values[CR1] & OVER8 else divider
        )
