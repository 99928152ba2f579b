"""Errors that a user can act on. Each message is one line: the cause, then the remedy."""


class TinygaussError(Exception):
    """Base of the package's errors; the command line exits with `exit_status`."""

    exit_status = 3


class InputError(TinygaussError, ValueError):
    """A bad option, argument or file."""

    exit_status = 2


class ToolError(TinygaussError):
    """A compiler, emulator or other program is missing or failed."""


class LinkError(TinygaussError):
    """The device or the line to it failed."""
