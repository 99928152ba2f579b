"""The supported boards: one for each file in firmware/boards/definitions."""

import re
from dataclasses import dataclass
from pathlib import Path

from tinygauss.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED_SOURCES = _PACKAGE / "_firmware"
SOURCES = _INSTALLED_SOURCES if _INSTALLED_SOURCES.is_dir() else _PACKAGE.parents[1] / "firmware"

QEMU_BOARD = "disco_f407vg"
"""The only board whose image QEMU can run."""
DEFAULT_BOARD = QEMU_BOARD


@dataclass(frozen=True)
class Board:
    """A board's chip, memory and clock source, and the speed at which the firmware runs it."""

    name: str
    chip: str
    flash_bytes: int
    ram_bytes: int
    external_hz: int
    external_is_crystal: bool
    core_hz: int
    wait_states: int


def read_board(definition: Path) -> Board:
    """Read a board from its header in firmware/boards/definitions."""
    text = definition.read_text(encoding="utf-8-sig")
    values = dict(re.findall(r'^#define\s+BOARD_(\w+)\s+"?(\w+)', text, re.MULTILINE))
    try:
        return Board(
            name=definition.stem,
            chip=values["CHIP"],
            flash_bytes=int(values["FLASH_KB"]) * 1024,
            ram_bytes=int(values["RAM_KB"]) * 1024,
            external_hz=int(values["EXTERNAL_MHZ"]) * 10**6,
            external_is_crystal=bool(int(values["EXTERNAL_IS_CRYSTAL"])),
            core_hz=int(values["CORE_MHZ"]) * 10**6,
            wait_states=int(values["WAIT_STATES"]),
        )
    except KeyError as error:
        raise InputError(f"{definition} lacks BOARD_{error.args[0]}: define it") from None
    except ValueError as error:
        raise InputError(f"{definition}: {error}: write plain decimal numbers") from None


BOARDS = {
    path.stem: read_board(path) for path in sorted(SOURCES.glob("boards/definitions/[!.]*.h"))
}


def find_board(name: str) -> Board:
    """The board with this name. If there is none, the error lists the known names."""
    if name not in BOARDS:
        raise InputError(f"unknown board {name!r}: choose one of {', '.join(BOARDS)}")
    return BOARDS[name]
