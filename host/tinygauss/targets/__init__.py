"""The places where the C library runs. Each is imported only when it is opened."""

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
"""Those whose timings come from the cycle model."""
_PORT = re.compile(r"COM\d+|.*[/\\].*", re.IGNORECASE)


def open_target(name: str, *, board: str = QEMU_BOARD, image: Path | None = None) -> Target:
    """Open one of TARGETS, a serial port or a pyserial URL.

    `board` is the one that `model` emulates; `image` replaces the firmware of `qemu` or `model`.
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
