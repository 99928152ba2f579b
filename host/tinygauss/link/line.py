"""Requests and replies over a port that may lose or damage any byte."""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from tinygauss.errors import LinkError
from tinygauss.link import messages
from tinygauss.link.frames import Frame, FrameDecoder, encode
from tinygauss.link.messages import Refusal, Reply, Request

POLL_SECONDS = 0.01
RETRY_SECONDS = 0.25
"""A request is repeated after this much silence. Busy firmware reports its progress more often."""
_READ_BYTES = 65536
_NOISE_KEPT = 512


class Port(Protocol):
    """The part of a pyserial port that the link uses."""

    baudrate: int
    timeout: float | None

    def read(self, size: int, /) -> bytes:
        """Return up to `size` bytes, waiting no longer than `timeout`."""

    def write(self, data: bytes, /) -> int | None:
        """Send all of `data`."""

    def close(self) -> None:
        """Release the port."""


class NoAnswerError(LinkError):
    """The firmware stopped answering."""


class ResetError(LinkError):
    """The firmware restarted and has lost its job."""

    def __init__(self, name: str) -> None:
        super().__init__(f"the board on {name} was reset; check its power supply and run again")


class RefusedError(LinkError):
    """The firmware understood a request and declined it."""

    def __init__(self, reason: int, status: int) -> None:
        super().__init__(f"the firmware refused a request (reason {reason}); {messages.REFLASH}")
        self.reason = reason
        self.status = status


class SerialLine:
    """The host's end of the link.

    Timeouts and deadlines use `waited`, the seconds spent inside the port's reads, and not the wall
    clock. So a caller that is busy with other work causes no timeout, and an emulated port can run
    at any speed. `patience` is how many of those seconds the firmware may stay silent.
    """

    def __init__(self, port: Port, name: str, patience: float, clock: Callable[[], float]) -> None:
        self.port = port
        self.name = name
        self.patience = patience
        self.clock = clock
        self.waited = 0.0
        self.noise = b""
        """The latest bytes that came after the last intact frame. They help to explain an error."""
        self._decoder = FrameDecoder()
        self._received: deque[Frame] = deque()
        # Start at random, so that replies to an earlier host program are not mistaken for ours.
        self._sequence = secrets.randbits(16)
        with self._port_errors():
            port.timeout = POLL_SECONDS

    @contextmanager
    def _port_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LinkError(
                f"{self.name} was disconnected ({error}); check the cable and run again"
            ) from error

    def set_baud(self, baud: int) -> bool:
        """Change the host's baud rate. Return False if the port does not support the rate."""
        before = self.port.baudrate
        if baud == before:
            return True
        try:
            self.port.baudrate = baud
        except Exception:  # drivers refuse with ValueError, OSError or termios.error
            with self._port_errors():
                self.port.baudrate = before
            return False
        return True

    def new_request(self, kind: Request, body: bytes = b"") -> Frame:
        """Return a request with the next sequence number."""
        self._sequence = (self._sequence + 1) % 2**16
        return Frame(kind, self._sequence, body)

    def send(self, *requests: Frame) -> None:
        """Send requests without waiting for their replies."""
        with self._port_errors():
            self.port.write(b"".join(map(encode, requests)))

    def _read_port(self) -> None:
        start = self.clock()
        with self._port_errors():
            data = self.port.read(_READ_BYTES)
        # Count at most the timeout. If a read took longer, the host stalled; the board is not to
        # blame for that time.
        self.waited += min(self.clock() - start, POLL_SECONDS) if data else POLL_SECONDS
        frames = self._decoder.feed(data)
        self.noise = b"" if frames else (self.noise + data)[-_NOISE_KEPT:]
        self._received.extend(frames)

    def receive(self, deadline: float) -> Frame | None:
        """Return the next frame, or None once `waited` reaches the deadline."""
        while not self._received:
            if self.waited >= deadline:
                return None
            self._read_port()
        frame = self._received.popleft()
        if frame.kind == Reply.FAULT:
            address, status = messages.unpack(messages.FAULT, frame.body)
            raise LinkError(
                f"the firmware on {self.name} faulted at address {address:#010x} "
                f"(CFSR {status:#010x}); arm-none-eabi-addr2line finds the source line"
            )
        return frame

    def raise_if_failed(self, reply: Frame, ours: bool) -> None:
        """Raise if the frame reports a reset, or refuses a request that we are waiting on.

        `ours` says whether the frame answers such a request.
        """
        if reply.kind == Reply.BOOTED:
            raise ResetError(self.name)
        if reply.kind == Reply.REFUSED and ours:
            reason, status = messages.unpack(messages.REFUSAL, reply.body)
            raise ResetError(self.name) if reason == Refusal.JOB else RefusedError(reason, status)

    def no_answer(self) -> NoAnswerError:
        """Return the error for a board that answered earlier and no longer does."""
        if self.noise:
            return NoAnswerError(f"the line to {self.name} is too noisy to use; check the wiring")
        return NoAnswerError(f"the board on {self.name} stopped answering; check cable and power")

    def ask(
        self,
        kind: Request,
        body: bytes = b"",
        *,
        patience: float | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> bytes:
        """Repeat a request until it is answered, and return the body of the reply.

        `progress` is called with the total amount done so far.
        """
        patience = patience or self.patience
        request = self.new_request(kind, body)
        self.send(request)
        asked = heard = self.waited
        while True:
            reply = self.receive(min(max(asked, heard) + RETRY_SECONDS, heard + patience))
            if reply is None:
                if self.waited >= heard + patience:
                    raise self.no_answer()
                self.send(request)
                asked = self.waited
                continue
            ours = reply.sequence == request.sequence
            self.raise_if_failed(reply, ours)
            if ours and reply.kind == Reply.DONE:
                return reply.body
            if ours and reply.kind == Reply.PROGRESS:
                heard = self.waited
                if progress:
                    progress(*messages.unpack(messages.POSITION, reply.body))
