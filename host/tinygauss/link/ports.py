"""Finding and opening serial ports."""

import errno
import os
import socket
import sys
import time
from typing import cast
from urllib.parse import urlsplit

import serial
from serial.tools import list_ports
from serial.urlhandler import protocol_socket

from tinygauss.errors import InputError, LinkError
from tinygauss.link.line import Port
from tinygauss.link.messages import START_BAUD

_ST_VENDOR = 0x0483
_ST_LINKS_WITH_A_PORT = {0x374A, 0x374B, 0x374E, 0x374F, 0x3752, 0x3753, 0x3754, 0x3757}
_WRITE_SECONDS = 3.0
_RECEIVE_BUFFER_BYTES = 65536
_GATHER_SECONDS = 0.002


class SocketPort(protocol_socket.Serial):
    """pyserial's socket:// port, made quick for a peer that sends one byte at a time."""

    _socket: socket.socket

    def open(self) -> None:
        if urlsplit(self.portstr or "").port is None:
            raise ValueError("it has no port number")
        super().open()
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def read(self, size: int = 1) -> bytes:
        """Sleep, then take what has gathered: waking for every byte slows both ends."""
        deadline = time.monotonic() + (self.timeout or 0)
        while True:
            if sys.platform == "linux":  # else a reply's tail waits 40 ms for a delayed ACK
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            time.sleep(_GATHER_SECONDS)
            try:
                data = self._socket.recv(size)
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return b""
                continue
            if not data:
                raise serial.SerialException("the other end closed the connection")
            return data

    def close(self) -> None:
        """Close without pyserial's pause of 0.3 s."""
        if self.is_open:
            self.is_open = False
            self._socket.close()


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
    # On Windows pyserial keeps only the text of the cause, and a port in use is "denied".
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(" in str(error):
        return LinkError(f"{name} is busy; close the serial monitor or other program that has it")
    if error.errno in (errno.EACCES, errno.EPERM):
        return LinkError(
            f"no permission to open {name}; join the group that owns it "
            "(on Debian: `sudo usermod -aG dialout $USER`) and log in again"
        )
    if error.errno == errno.ENOENT or "FileNotFoundError(" in str(error):
        return LinkError(f"there is no port {name}; plug the board in ({_ports_seen()})")
    cause = os.strerror(error.errno) if error.errno else error
    return LinkError(f"cannot open {name} as a serial port ({cause}); check the name")


def open_port(name: str) -> Port:
    """Open a port or pyserial URL at the starting rate, for this process alone."""
    opener = SocketPort if name.lower().startswith("socket://") else serial.serial_for_url
    try:
        port = opener(name, START_BAUD, write_timeout=_WRITE_SECONDS, exclusive=True)
    except OSError as error:
        raise _cannot_open(name, error) from error
    except ValueError as error:
        raise InputError(f"cannot use {name!r} ({error}); try socket://HOST:PORT") from error
    if hasattr(port, "set_buffer_size"):  # Windows, whose default holds less than is on order
        port.set_buffer_size(rx_size=_RECEIVE_BUFFER_BYTES)
    return cast(Port, port)
