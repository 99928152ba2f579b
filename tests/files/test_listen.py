import os
import pty
import socket
import subprocess
import threading
import tty
from contextlib import suppress

import numpy as np
import pytest

from tinygauss.errors import LinkError
from tinygauss.files import Line, listen
from tinygauss.link import ports

VALUES = np.random.default_rng(1).standard_normal(1000).round(4)
PRINTED = "".join(f"{value:.4f}\r\n" for value in VALUES).encode()


class Script:
    """A port whose reads give these pieces in turn, and then silence."""

    def __init__(self, pieces):
        self.pieces, self.closed = iter(pieces), False

    def read(self, _size):
        piece = next(self.pieces, b"")
        if isinstance(piece, Exception):
            raise piece
        return piece

    def close(self):
        self.closed = True


@pytest.fixture
def hear(monkeypatch):
    def hear(pieces, count):
        port = Script(pieces)
        monkeypatch.setattr(ports, "open_port", lambda _name: port)
        samples = listen("COM3", 9600, count)
        try:
            return np.concatenate(list(samples)), samples
        finally:
            assert port.closed

    return hear


@pytest.mark.parametrize("end", [b"\r\n", b"\n", b"\r"])
def test_lines_cut_anywhere_between_reads(hear, end):
    printed = (b"Noise v1.2\r\n" + PRINTED + b"ovf\r\n").replace(b"\r\n", end)
    pieces = [b"", *(printed[at : at + 7] for at in range(0, len(printed), 7))]
    values, samples = hear(pieces, 1001)
    np.testing.assert_array_equal(values, [*VALUES, np.inf])
    assert (samples.passed_over.first, samples.notes) == ((Line(1, "Noise v1.2"),), ())


def test_joining_in_the_middle_of_a_number_makes_no_outlier(hear):
    values, samples = hear([b"5371\r\n" + PRINTED], 600)
    np.testing.assert_array_equal(values, VALUES[:600])
    assert samples.passed_over.first == (Line(1, "5371"),)


def test_firmware_that_stops_early_is_reported(hear):
    values, samples = hear([b"", PRINTED], 5000)
    assert len(values) == 1000
    assert samples.notes == ("COM3 fell silent after 1,000 of the 5,000 samples.",)


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ([], "is silent"),
        ([b"\x80\xf8\x00" * 2000], "no text at 9600 baud"),
        ([b"1.5 " * 2000], "no line ends"),
        ([PRINTED, OSError("device disconnected")], "Lost COM3"),
        ([b"", PRINTED, b"", b"watchdog reset\n" * 3000], "3,000 lines without a sample"),
    ],
)
def test_a_line_that_gives_no_samples_says_why(hear, pieces, message):
    with pytest.raises(LinkError, match=message):
        hear(pieces, 5000)


def assert_heard(port):
    """The firmware prints VALUES over and over, and is joined at some point."""
    values = np.concatenate(list(listen(port, 57600, 2501, silence=60)))[1:]
    assert any(np.array_equal(values, np.resize(np.roll(VALUES, -at), 2500)) for at in range(1000))


def print_forever(write, stop):
    with suppress(OSError):
        while not stop.wait(0.01):
            write(PRINTED)


def test_a_pyserial_url():
    stop = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            with server.accept()[0] as connection:
                print_forever(connection.sendall, stop)

        threading.Thread(target=serve, daemon=True).start()
        try:
            assert_heard(f"socket://127.0.0.1:{server.getsockname()[1]}")
        finally:
            stop.set()


def test_a_terminal_device():
    device, host = pty.openpty()
    tty.setraw(host)
    printer = subprocess.Popen(
        ["sh", "-c", 'while printf %s "$0"; do :; done', PRINTED], stdout=device
    )
    try:
        assert_heard(os.ttyname(host))
    finally:
        printer.kill()
        printer.wait()
        os.close(device)
        os.close(host)
