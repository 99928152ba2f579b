"""Standard output and error that cannot stop a command.

A closed pipe, a closed terminal or a full disk must not lose a report or change a verdict.
"""

import codecs
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

_SPELLINGS = {
    "σ": "sigma",
    "α": "alpha",
    "Φ": "Phi",
    "µ": "u",
    "×": "x",
    "…": "...",
    "–": "-",
    "−": "-",
}


class GuardedStream:
    """Keeps the first error, and drops all that is written from then on."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or open(os.devnull, "w")  # noqa: PTH123, SIM115 (it was closed)
        self._stream.reconfigure(errors="spell")  # type: ignore[attr-defined]
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.error = self.error or error
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def guard_standard_streams() -> GuardedStream:
    """Returns the new standard output."""
    codecs.register_error("spell", _spell)
    sys.stdout, sys.stderr = output, _ = GuardedStream(sys.stdout), GuardedStream(sys.stderr)
    return output


def _spell(error: UnicodeError) -> tuple[str, int]:
    """Write what the encoding lacks, such as σ under cp1252, in plain letters or as an escape."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    follows_number = character == "σ" and error.object[: error.start][-1:].isdigit()
    spelling = _SPELLINGS.get(character) or ascii(character)[1:-1]
    return " " * follows_number + spelling, error.start + 1
