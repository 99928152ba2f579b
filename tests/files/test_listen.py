import os
import pty
import socket
import subprocess
import threading
import time
import tty
from contextlib import suppress
from itertools import chain, cycle

import numpy as np
import pytest

from tinygauss.errors import InputError, LinkError
from tinygauss.files import TextLine, listen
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
        samples = listen("COM3", 9600, count, silence=0.3)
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
    assert (samples.passed_over.first, samples.notes) == ((TextLine(1, "Noise v1.2"),), ())


def test_joining_in_the_middle_of_a_number_makes_no_outlier(hear):
    values, samples = hear([b"5371\r\n" + PRINTED], 600)
    np.testing.assert_array_equal(values, VALUES[:600])
    assert samples.passed_over.first == (TextLine(1, "5371"),)


def test_a_first_line_that_is_whole_is_kept(hear):
    np.testing.assert_array_equal(hear([PRINTED], 600)[0], VALUES[:600])


@pytest.mark.parametrize("count", [50, 1000])
@pytest.mark.parametrize(
    ("after", "ending"),
    [
        ([], "COM3 stopped sending samples"),
        (cycle([b"done\r\n", *[b""] * 10]), "COM3 stopped sending samples"),
        ([b"-0.5", OSError("device disconnected")], "Lost COM3 (device disconnected)"),
    ],
    ids=["silence", "done for ever", "disconnect"],
)
def test_samples_that_end_early_are_kept_with_a_note(hear, after, ending, count):
    printed = b"".join(PRINTED.splitlines(keepends=True)[:count])
    values, samples = hear(chain([b"", printed], after), 5000)
    np.testing.assert_array_equal(values, VALUES[:count])
    assert samples.notes == (f"{ending} after {count:,} of the 5,000 samples.",)


def test_a_flood_of_other_lines_ends_the_wait_too(hear):
    others = (b"done, up %d s\n" % second for second in range(10**9))
    assert len(hear(chain([b"", PRINTED], others), 5000)[0]) == 1000


def test_a_line_that_looks_like_a_sample_is_not_lost_when_the_count_is_reached(hear):
    with pytest.raises(InputError, match=r"line 1001: cannot read '57.0 mV'"):
        hear([b"", PRINTED + b"57.0 mV\n" + PRINTED], 1500)


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ([], "is silent"),
        ([b"\x80\xf8\x00" * 2000], "no text at 9600 baud"),
        ([b"1.5 " * 2000], "no line ends"),
        ([OSError("device disconnected")], "Lost COM3.*before its first sample"),
    ],
)
def test_a_line_that_gives_no_samples_says_why(hear, pieces, message):
    with pytest.raises(LinkError, match=message):
        hear(pieces, 5000)


def test_a_server_that_sends_all_at_once_and_hangs_up_loses_nothing():
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            with server.accept()[0] as connection:
                time.sleep(0.05)  # pyserial empties its input on opening
                connection.sendall(b"boot\n" + PRINTED * 9)

        threading.Thread(target=serve, daemon=True).start()
        samples = listen(f"socket://127.0.0.1:{server.getsockname()[1]}", 9600, 10_000)
        np.testing.assert_array_equal(np.concatenate(list(samples)), np.tile(VALUES, 9))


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
