"""The STM32F407 image on QEMU's netduinoplus2, reached over a loopback serial port."""

import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tinygauss.errors import InputError, ToolError
from tinygauss.link import ports, watchdog
from tinygauss.targets.device import DeviceTarget
from tinygauss.toolchain import firmware, tools
from tinygauss.toolchain.boards import QEMU_BOARD

_PATIENCE_SECONDS = 10.0  # QEMU shares the processor with whatever else runs


def _check_image(image: Path) -> None:
    """QEMU would run any other file as raw machine code."""
    remedy = "make one with `tinygauss build`"
    try:
        with image.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(f"there is no image {image} ({error.strerror}); {remedy}") from None
    if magic != b"\x7fELF":
        raise InputError(f"{image} is not an ELF file; {remedy}")


class Qemu:
    """A QEMU process whose UART is at `url`. It boots when that is opened."""

    def __init__(self, image: Path, options: Sequence[str] = ()) -> None:
        _check_image(image)
        command = [
            *(sys.executable, "-I", "-S", watchdog.__file__),
            str(tools.require("qemu-system-arm")),
            *("-machine", "netduinoplus2", "-nodefaults", "-display", "none"),
            *("-kernel", str(image.resolve())),
            # The second serial port is USART2. QEMU picks the port number, so none can be taken.
            *("-serial", "null", "-serial", "tcp:127.0.0.1:0,server=on,wait=on"),
            *options,
        ]
        self._watchdog = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the host, which then closes in order
        )
        try:
            self.url = f"socket://{self._await_address()}"
        except BaseException:
            self.close()
            raise

    def _await_address(self) -> str:
        said = []
        for line in self._watchdog.stderr or ():
            said.append(line.decode(errors="replace").strip())
            if address := re.search(r"waiting for connection.*(127\.0\.0\.1:\d+)", said[-1]):
                return address[1]
        raise ToolError(f"QEMU did not start ({' '.join(said)}); run `tinygauss doctor`")

    def close(self) -> None:
        """End the process and wait for that."""
        if self._watchdog.returncode is None:
            with suppress(OSError):
                # A byte, and not just the pipe's end, which a forked worker may hold open.
                self._watchdog.communicate(b"\n")


class QemuTarget(DeviceTarget):
    """Starts QEMU on `image`, by default the firmware built for it, and stops it on closing."""

    def __init__(self, image: Path | None = None) -> None:
        self.image = image = image or firmware.build(QEMU_BOARD)
        self._qemu = Qemu(image)
        try:
            super().__init__(ports.open_port(self._qemu.url), "qemu", patience=_PATIENCE_SECONDS)
        except BaseException:
            self._qemu.close()
            raise

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._qemu.close()
