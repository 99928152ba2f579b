"""The host's end of a modelled chip's serial line."""

import math

from tinygauss.model.microcontroller import Microcontroller

_BAUD_TOLERANCE = 0.03


class ModelPort:
    """Behaves like a pyserial port.

    The modelled machine runs only inside `read`, and `timeout` is in the machine's simulated time.
    """

    def __init__(self, machine: Microcontroller, baudrate: int = 115200) -> None:
        self.machine = machine
        self.baudrate = baudrate
        self.timeout: float | None = 1.0
        self.counting = True
        """Whether cycles are counted. The machine runs many times faster without counting."""

    def read(self, size: int, /) -> bytes:
        """Return up to `size` bytes. The result is empty only if the timeout has passed."""
        output = self.machine.chip.from_device
        if not output:
            self.machine.meter.set_counting(self.counting)
            self.machine.run(math.inf if self.timeout is None else self.timeout)
        data = bytes(output[:size])
        del output[:size]
        return data

    def write(self, data: bytes, /) -> int:
        """Send bytes. They are lost if the UART is off or set to another rate."""
        chip = self.machine.chip
        if math.isclose(chip.baud, self.baudrate, rel_tol=_BAUD_TOLERANCE):
            chip.to_device.extend(data)
        return len(data)

    def close(self) -> None:
        """Do nothing: this port has nothing to release."""
