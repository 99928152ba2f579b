"""Targets: the places where the C library runs. A target's module is imported when it is opened."""

from __future__ import annotations

import difflib
import re
from pathlib import Path
from typing import TYPE_CHECKING

from tinygauss.errors import InputError
from tinygauss.toolchain.boards import QEMU_BOARD

if TYPE_CHECKING:
    from tinygauss.targets.base import Target

TARGETS = ("qemu", "model", "native", "auto")
MODELLED_TARGETS = ("qemu", "model")
"""The targets that are benchmarked on the cycle model. QEMU has no cycle counter of its own."""
_PORT = re.compile(r"COM\d+|.*[/\\].*", re.IGNORECASE)


def open_target(name: str, *, board: str = QEMU_BOARD, image: Path | None = None) -> Target:
    """Open a place where the C library runs: a board, an emulator or this computer.

    All targets give the same samples for the same job.

    Parameters
    ----------
    name : str
        One of these:

        - "qemu": the firmware in QEMU, which cannot count cycles.
        - "model": the firmware on the Cortex-M4 cycle model.
        - "native": the twin, which is the same C library built into this Python package.
        - "auto": the board on the only ST-LINK that is plugged in.
        - A serial port such as "/dev/ttyACM0" or "COM3", or a pyserial URL.
    board : str
        The board that "model" emulates. "qemu" accepts only the default, and the other targets
        ignore it.
    image : Path, optional
        An ELF file for "qemu" or "model" to run. By default the package builds its own firmware.

    Returns
    -------
    Target
        The open target. Use it in a `with` block, or call its `close`.

    Raises
    ------
    InputError
        If the name is unknown, or the target cannot run this board or image.
    ToolError
        If the compiler or the emulator is missing or fails.
    LinkError
        If the port cannot be opened, or the firmware does not answer.

    Examples
    --------
    >>> from tinygauss import Job
    >>> with open_target("native") as target:
    ...     sum(len(chunk) for chunk in target.stream(Job(seed=7), 1000))
    1000
    """
    if name == "qemu":
        from tinygauss.targets.qemu import QemuTarget

        if board != QEMU_BOARD:
            raise InputError(f"QEMU runs only {QEMU_BOARD}; for {board} use --target model")
        return QemuTarget(image)
    if name == "model":
        from tinygauss.targets.model import ModelTarget

        return ModelTarget(board, image)
    if name not in TARGETS and not _PORT.fullmatch(name) and not Path(name).is_char_device():
        close = difflib.get_close_matches(name.lower(), TARGETS, n=1)
        hint = f"did you mean {close[0]}? Use" if close else "use"
        raise InputError(
            f"unknown target {name!r}; {hint} {', '.join(TARGETS)}, a port such as /dev/ttyACM0 "
            "or COM3, or a pyserial URL"
        )
    if image is not None:
        raise InputError(f"{name} cannot run an image; use --target qemu or model, or flash it")
    if name == "native":
        from tinygauss.targets.native import NativeTarget

        return NativeTarget()
    from tinygauss.targets.device import open_board

    return open_board(name)
