"""Ports on a serial server: pyserial's socket:// and rfc2217://, adapted to the link's needs."""

import queue
import socket
import sys
import time
from collections.abc import Callable
from urllib.parse import urlsplit

import serial
from serial import rfc2217
from serial.urlhandler import protocol_socket

from tinygauss.errors import LinkError

_GATHER_SECONDS = 0.002
_CLOSED = "the other end closed the connection"
_NOT_RFC2217 = "the server does not speak RFC 2217"


def _gather(take: Callable[[], bytes], timeout: float | None) -> bytes:
    """Poll `take` with short sleeps until it returns data or the timeout passes.

    The sleeps let bytes accumulate. Waking up for every byte would slow down both ends.
    """
    deadline = time.monotonic() + (timeout or 0)
    while True:
        time.sleep(_GATHER_SECONDS)
        if (data := take()) or time.monotonic() >= deadline:
            return data


def _check_url(port: "SocketPort | Rfc2217Port") -> None:
    """Check before connecting, since pyserial would report a bad URL as a failed connection."""
    url = port.portstr or ""
    if urlsplit(url).port is None:
        raise ValueError("it has no port number")
    try:
        port.from_url(url)
    except (serial.SerialException, KeyError) as error:
        raise ValueError("pyserial does not accept its options") from error


def _unreachable(url: str | None, error: BaseException) -> LinkError:
    cause = error.__context__ or error  # pyserial wraps the socket's error in one of its own
    return LinkError(
        f"cannot open {url} ({getattr(cause, 'strerror', None) or cause}); "
        "check the address, and that the server is running"
    )


class SocketPort(protocol_socket.Serial):
    """pyserial's socket:// port, made faster for a server that sends one byte at a time."""

    _socket: socket.socket

    def open(self) -> None:
        _check_url(self)
        try:
            super().open()
        except OSError as error:
            raise _unreachable(self.portstr, error) from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def read(self, size: int = 1) -> bytes:
        return _gather(lambda: self._take(size), self.timeout)

    def _take(self, size: int) -> bytes:
        if sys.platform == "linux":  # without this, a delayed ACK holds up a reply's end for 40 ms
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        try:
            data = self._socket.recv(size)
        except BlockingIOError:
            return b""
        if not data:
            raise serial.SerialException(_CLOSED)
        return data

    def close(self) -> None:
        """Close without pyserial's pause of 0.3 s."""
        if self.is_open:
            self.is_open = False
            self._socket.close()


class Rfc2217Port(rfc2217.Serial):
    """pyserial's rfc2217:// port, with two changes.

    Once open, it negotiates with the server only when the baud rate changes. And an error in
    pyserial's reader thread is raised by a later read or write, not printed by that thread.

    It takes no `write_timeout`. A write times out after the 5 s that pyserial sets on the socket.
    """

    _read_buffer: queue.SimpleQueue[bytes | None]
    _rfc2217_options: dict[str, rfc2217.TelnetSubnegotiation]
    _connected = False
    _server_baud: int | None = None
    """The rate set on the server. None while the port opens; 0 after the server refused a rate."""
    _failure = ""
    """Why the connection was lost. `read` raises this after it has returned all received bytes."""

    def open(self) -> None:
        _check_url(self)
        try:
            super().open()
        except (OSError, ValueError) as error:
            if not self._connected:
                raise _unreachable(self.portstr, error) from error
            if isinstance(error, ValueError):
                cause = f"the server refuses {self.baudrate} baud, 8N1"
                remedy = "allow these settings on the server"
            elif self._failure == _CLOSED or isinstance(error, ConnectionError):
                cause, remedy = _CLOSED, "check that no other program uses the server's port"
            else:
                cause, remedy = _NOT_RFC2217, "for a raw TCP port use socket://"
            raise LinkError(f"cannot open {self.portstr} ({cause}); {remedy}") from error
        self._server_baud = self.baudrate

    def read(self, size: int = 1) -> bytes:
        return _gather(lambda: self._take(size), self.timeout)

    def _take(self, size: int) -> bytes:
        # Look at the failure before the buffer. If it is set, the last bytes are already there.
        failure = self._failure
        buffer = self._read_buffer
        data = b"".join([buffer.get() or b"" for _ in range(min(size, buffer.qsize()))])
        if failure and not data:
            raise serial.SerialException(failure)
        return data

    def write(self, data: bytes, /) -> int | None:  # type: ignore[override]
        if self._failure:
            raise serial.SerialException(self._failure)
        return super().write(data)

    def rfc2217_set_control(self, value: bytes) -> None:
        """Send a modem control setting without waiting for the server's answer.

        The link uses no modem lines, and some servers never answer.
        """
        self._rfc2217_options["control"].set(value)

    def _reconfigure_port(self) -> None:
        """Negotiate with the server only when opening, or when the baud rate has changed.

        pyserial calls this after every change of a setting, even of the timeout, which does not
        concern the server.
        """
        negotiate = super()._reconfigure_port  # type: ignore[misc]
        if self._server_baud is None:
            negotiate()
        elif self.baudrate != self._server_baud and not self._failure:
            self._server_baud = 0
            try:
                negotiate()  # raises ValueError if the server refuses the rate
                self.reset_input_buffer()  # the bytes so far were received at the old rate
            except OSError:
                # Raising here would look like a refused rate, so the next read or write raises.
                self._failure = self._failure or "the server stopped answering"
            self._server_baud = self.baudrate

    def _telnet_read_loop(self) -> None:
        """Run pyserial's reader thread, and store its error so that no traceback is printed."""
        # pyserial queues each byte singly. SimpleQueue does that several times faster than Queue.
        self._read_buffer = queue.SimpleQueue()
        self._connected = True
        failure = _CLOSED
        try:
            super()._telnet_read_loop()  # type: ignore[misc]
        except OSError:
            pass
        except Exception:  # bytes that are not Telnet break pyserial's parser in several ways
            failure = _NOT_RFC2217
        if self.is_open:
            self._failure = failure
