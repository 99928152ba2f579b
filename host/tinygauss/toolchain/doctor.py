"""Reports which of the tools that tinygauss runs are installed, and which serial ports exist."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports

from tinygauss.errors import ToolError
from tinygauss.toolchain import tools
from tinygauss.toolchain.boards import SOURCES

_ANSWER_SECONDS = 60
_QEMU_MACHINE = "netduinoplus2"


@dataclass(frozen=True)
class ToolStatus:
    """One tool: its version if it works, or else a remedy that says how to install it."""

    tool: str
    needed_for: str
    required: bool
    version: str | None
    remedy: str | None


@dataclass(frozen=True)
class FoundPort:
    """A serial port, as the system describes it."""

    device: str
    description: str


@dataclass(frozen=True)
class Examination:
    """What `tinygauss doctor` found. `passed` is true if every required tool works."""

    findings: tuple[ToolStatus, ...]
    ports: tuple[FoundPort, ...]
    passed: bool


_TOOLS = (
    (tools.COMPILER, "building the firmware", True),
    ("cmake", "building the firmware", True),
    ("ninja", "building the firmware", True),
    (tools.QEMU, "the qemu target", True),
    ("platformio", "flashing a board", False),
)


def examine() -> Examination:
    """Run each tool once. No serial port is opened."""
    with ThreadPoolExecutor() as pool:
        findings = tuple(pool.map(lambda tool: _examine(*tool), _TOOLS))
    ports = tuple(
        FoundPort(port.device, port.description) for port in sorted(list_ports.comports())
    )
    passed = all(finding.remedy is None for finding in findings if finding.required)
    return Examination(findings, ports, passed)


def _examine(tool: str, needed_for: str, required: bool) -> ToolStatus:
    path = tools.find(tool)
    problem = "not installed"
    if path is not None:
        try:
            version = _version(_ask(path, "--version"))
            if tool == tools.COMPILER:
                _check_c_library(path)
            if tool == tools.QEMU and _QEMU_MACHINE not in _ask(path, "-machine", "help"):
                raise ToolError(f"version {version} has no {_QEMU_MACHINE} machine")
            return ToolStatus(tool, needed_for, required, version, None)
        except ToolError as error:
            problem = str(error)
    return ToolStatus(tool, needed_for, required, None, f"{problem}: {tools.remedy(tool)}")


def _ask(program: Path, *arguments: str) -> str:
    return tools.run([program, *arguments], timeout=_ANSWER_SECONDS).strip()


def _version(answer: str) -> str:
    # Ignore the package's version in parentheses, as in "gcc (15:12.2.rel1-1) 12.2.1".
    number = re.search(r"\d+(\.\d+)+", re.sub(r"\(.*\)", "", answer))
    return number[0] if number else "unknown"


def _check_c_library(compiler: Path) -> None:
    flags = json.loads((SOURCES / "build.json").read_text(encoding="utf-8"))["cpu_flags"]
    # GCC prints a full path if it finds the file, and only the name if it does not.
    if _ask(compiler, *flags, "-print-file-name=libm.a") == "libm.a":
        raise ToolError("its C library, newlib, is missing")
