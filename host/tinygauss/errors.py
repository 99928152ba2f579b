"""Errors that a user can act on. Each message is one line: the cause, then the remedy."""


class TinygaussError(Exception):
    """The base class of this package's errors. Catch it to handle them all.

    The message is one line that gives the cause and then the remedy.

    Attributes
    ----------
    exit_status : int
        The status with which the command line exits after this error.

    Examples
    --------
    >>> from tinygauss import open_target
    >>> try:
    ...     open_target("no-such-target")
    ... except TinygaussError as error:
    ...     print(type(error).__name__, error.exit_status)
    InputError 2
    """

    exit_status = 3


class InputError(TinygaussError, ValueError):
    """An option, an argument or a file is not valid. The exit status is 2.

    Examples
    --------
    It is also a ValueError:

    >>> from tinygauss import Generator
    >>> try:
    ...     Generator(1).normal(scale=-1)
    ... except ValueError as error:
    ...     print(error)
    σ must be finite and not negative, not -1
    """

    exit_status = 2


class ToolError(TinygaussError):
    """A compiler, an emulator or another program is missing or failed. The exit status is 3.

    `tinygauss doctor` shows which tools are installed.

    Examples
    --------
    >>> issubclass(ToolError, TinygaussError), ToolError.exit_status
    (True, 3)
    """


class LinkError(TinygaussError):
    """The device, or the serial line to it, failed. The exit status is 3.

    Samples that arrived before the error are correct. docs/targets.md lists the messages with
    their causes.

    Examples
    --------
    >>> issubclass(LinkError, TinygaussError), LinkError.exit_status
    (True, 3)
    """
