"""Finding and opening serial ports."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import serial
from serial.tools import list_ports

from tinygauss.errors import InputError, LinkError
from tinygauss.link.line import Port
from tinygauss.link.messages import START_BAUD
from tinygauss.link.server_ports import Rfc2217Port, SocketPort

_ST_VENDOR = 0x0483
_ST_LINKS_WITH_A_PORT = {0x374A, 0x374B, 0x374E, 0x374F, 0x3752, 0x3753, 0x3754, 0x3757}
_WRITE_SECONDS = 3.0
_RECEIVE_BUFFER_BYTES = 65536


def _ports_seen() -> str:
    seen = [f"{port.device} ({port.description})" for port in sorted(list_ports.comports())]
    return f"ports seen: {', '.join(seen) or 'none'}"


def find_st_link() -> str:
    """Return the port of the one ST-LINK that is plugged in."""
    found = [
        port.device
        for port in list_ports.comports()
        if port.vid == _ST_VENDOR and port.pid in _ST_LINKS_WITH_A_PORT
    ]
    if len(found) == 1:
        return found[0]
    problem = f"{len(found)} ST-LINKs found" if found else "no ST-LINK with a serial port found"
    raise LinkError(f"{problem}; name the port with --target ({_ports_seen()})")


def _cannot_open(name: str, error: OSError) -> LinkError:
    # On Windows, pyserial gives the cause only as text, and a busy port gives a PermissionError.
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(" in str(error):
        return LinkError(f"{name} is busy; close the serial monitor or other program that uses it")
    if error.errno in (errno.EACCES, errno.EPERM):
        return LinkError(
            f"no permission to open {name}; join the group that owns it "
            "(on Debian: `sudo usermod -aG dialout $USER`) and log in again"
        )
    if error.errno == errno.ENOENT or "FileNotFoundError(" in str(error):
        return LinkError(f"there is no port {name}; plug the board in ({_ports_seen()})")
    cause = os.strerror(error.errno) if error.errno else error
    return LinkError(f"cannot open {name} as a serial port ({cause}); check the name")


@contextmanager
def _bad_name_errors(name: str) -> Iterator[None]:
    """Turn errors from a bad URL into InputError. pyserial may raise any exception for one."""
    try:
        yield
    except (OSError, LinkError):
        raise
    except Exception as error:
        cause = (
            error
            if isinstance(error, ValueError)
            else f"pyserial fails on these options: {error!r}"
        )
        raise InputError(
            f"cannot use {name!r} ({cause}); "
            "give a port's plain name, socket://HOST:PORT or rfc2217://HOST:PORT"
        ) from error


def open_port(name: str) -> Port:
    """Open a port or a pyserial URL at the starting baud rate, with exclusive access."""
    url = name.lower()
    try:
        with _bad_name_errors(name):
            if url.startswith("rfc2217://"):
                return cast(Port, Rfc2217Port(name, START_BAUD))
            if url.startswith("socket://"):
                return cast(Port, SocketPort(name, START_BAUD, write_timeout=_WRITE_SECONDS))
            port = serial.serial_for_url(
                name, START_BAUD, write_timeout=_WRITE_SECONDS, exclusive=True
            )
    except OSError as error:
        raise _cannot_open(name, error) from error
    # Only on Windows, where the default buffer is too small for the blocks in flight.
    if hasattr(port, "set_buffer_size"):
        port.set_buffer_size(rx_size=_RECEIVE_BUFFER_BYTES)
    if "://" in url:  # some options, such as spy's `raw`, fail only in a read or a write
        for call in ("read", "write"):
            setattr(port, call, _bad_name_errors(name)(getattr(port, call)))
    return cast(Port, port)
