"""Builds a board's firmware with PlatformIO and writes it through the board's ST-LINK."""

import shutil
import tempfile
from pathlib import Path

from tinygauss.errors import ToolError
from tinygauss.toolchain import tools
from tinygauss.toolchain.boards import SOURCES, find_board
from tinygauss.toolchain.firmware import cache_folder

_HINTS = {
    r"LIBUSB_ERROR_ACCESS": "allow access to the ST-LINK with PlatformIO's udev rules",
    r"LIBUSB_ERROR_NOT_(SUPPORTED|FOUND)": "install ST's USB driver for the ST-LINK",
    r"claim interface failed|LIBUSB_ERROR_BUSY": "close the debugger that is using the ST-LINK",
    r"open failed": "no ST-LINK was found: connect the board's ST-LINK socket with a data cable",
    r"init mode failed|unable to connect to the target": (
        "the ST-LINK cannot reach the chip: check the board's power and both ST-LINK jumpers"
    ),
    r"HTTPClientError|InternetConnectionError": (
        "PlatformIO downloads its compiler on first use: connect to the internet"
    ),
}


def flash(board: str) -> Path:
    """Build, write, verify and start the firmware. The first call downloads PlatformIO's tools.

    Returns the path of a copy of the image. Use it to look up the address of a fault.
    """
    environment = find_board(board).name
    platformio = tools.require("platformio")
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        # PlatformIO writes into its project, and an installed package may be read-only.
        with tempfile.TemporaryDirectory(prefix="tinygauss-") as folder:
            project = Path(folder)
            shutil.copytree(SOURCES, project / "firmware")
            shutil.copy(SOURCES.parent / "platformio.ini", project)
            tools.run(
                [platformio, "run", "--environment", environment, "--target", "upload"],
                doing=f"flashing {board}",
                cwd=project,
                log=cache_folder() / "flash.log",
                hints=_HINTS,
            )
            image = project / ".pio" / "build" / environment / "firmware.elf"
            return Path(shutil.copy(image, cache_folder() / f"flashed-{environment}.elf"))
    except OSError as error:
        raise ToolError(
            f"cannot flash {board} ({error}): make that folder writable, or set TINYGAUSS_CACHE"
        ) from None
