"""rfc2217:// against loopback servers, with the firmware in QEMU or a printing board behind."""

import socket
import struct
import sys
from contextlib import closing

import numpy as np
import pytest
from serial import SerialBase, rfc2217

from support.link_rfc2217 import Bridge, Terminal, read_to_the_end, serving
from tinygauss.errors import InputError, LinkError
from tinygauss.files import listen
from tinygauss.job import Job
from tinygauss.link.messages import START_BAUD
from tinygauss.link.ports import open_port
from tinygauss.targets import open_target

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs fast rates on a pty"),
    # Outside pytest, this is a traceback from pyserial's reader thread.
    pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217"),
]
JOB = Job(seed=9)
STRAY_TELNET = rfc2217.IAC + rfc2217.SE


def samples(target, count):
    return b"".join(map(bytes, target.stream(JOB, count)))


def hang_up(connection):
    connection.shutdown(socket.SHUT_WR)
    read_to_the_end(connection)


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def sends(data):
    def handle(connection):
        connection.sendall(data)
        read_to_the_end(connection)

    return handle


class Printer(SerialBase):
    """A board that prints 1000, 1001 and so on at 57600 baud. At other rates that is noise."""

    cts = dsr = ri = cd = False
    number = 999

    def read(self, _size):
        first, self.number = self.number + 1, self.number + 10
        text = "".join(f"{first + line}\r\n" for line in range(10)).encode()
        return text if self.baudrate == 57600 else b"\xff\x80\x00" * 100

    def write(self, data):
        assert not data

    def reset_input_buffer(self):
        pass

    reset_output_buffer = reset_input_buffer


@pytest.fixture
def bridge(wire):
    with Terminal(wire.name) as terminal:
        yield Bridge(terminal)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("refused", "garbled", "asked"),
    [
        ((), (), [2_000_000]),
        ((2_000_000,), (921_600,), [2_000_000, START_BAUD, 921_600, START_BAUD, 460_800]),
    ],
)
def test_a_target_moves_to_the_fastest_rate_that_works(wire, bridge, twin, refused, garbled, asked):
    bridge.refused_rates, wire.bad_rates = refused, garbled
    with serving(bridge) as url, open_target(url) as target:
        assert target.baud == wire.board_baud() == bridge.port.baudrate == asked[-1]
        assert samples(target, 10_000) == samples(twin, 10_000)
    assert wire.board_baud() == bridge.asked_rates[-1] == START_BAUD
    assert bridge.asked_rates[1 : len(asked) + 1] == asked


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "cause"),
    [(hang_up, "closed"), (reset, ""), (sends(STRAY_TELNET), "does not speak RFC 2217")],
)
def test_a_server_that_fails_in_a_stream(bridge, twin, ending, cause):
    with serving(bridge) as url, open_target(url) as target:
        chunks = target.stream(JOB, 10**8)
        first = next(chunks)
        bridge.ending = ending
        with pytest.raises(LinkError, match=f"was disconnected .*{cause}.*run again$"):
            list(chunks)
    assert bytes(first) == samples(twin, len(first))


def test_listening_hears_nothing_from_before_the_rate_was_set():
    with serving(Bridge(Printer())) as url:
        heard = listen(url, 57600, 500, silence=60)
        values = np.concatenate(list(heard))
    np.testing.assert_array_equal(values, values[0] + np.arange(500))
    assert heard.passed_over.count <= 1  # the first line, which may have lost its start


def test_listening_at_a_rate_that_the_server_refuses():
    with (
        serving(Bridge(Printer(), refused_rates=[57600])) as url,
        pytest.raises(InputError, match="cannot run at 57600 baud"),
    ):
        list(listen(url, 57600, 500))


def test_only_a_new_rate_is_negotiated_and_modem_lines_need_no_answer():
    bridge = Bridge(Printer(), withheld=[rfc2217.SERVER_SET_CONTROL])
    with serving(bridge) as url, closing(open_port(url)) as port:
        port.timeout = 0.1
        port.baudrate = START_BAUD
        port.baudrate = 9600
        port.timeout = 0.2
    assert bridge.asked_rates == [START_BAUD, 9600]


def test_what_came_before_the_server_hung_up_is_still_read():
    bridge = Bridge(Printer())

    def last_words(connection):
        connection.sendall(b"last words")
        hang_up(connection)

    with serving(bridge) as url, closing(open_port(url)) as port:
        bridge.ending = last_words
        port._thread.join()
        assert port.read(10**7).endswith(b"last words")
        with pytest.raises(OSError, match="closed the connection"):
            port.read(1)


def test_a_server_that_freezes_is_lost_and_has_not_refused_a_rate():
    bridge = Bridge(Printer())
    with serving(bridge) as url, closing(open_port(url)) as port:
        bridge.withheld = [rfc2217.SERVER_SET_BAUDRATE]
        port._network_timeout = 0.1
        port.baudrate = 9600
        with pytest.raises(OSError, match="stopped answering"):
            port.write(b"request")


@pytest.mark.parametrize(
    ("handle", "options", "message"),
    [
        (read_to_the_end, "?timeout=0.1", "does not speak RFC 2217.*socket://"),
        (sends(b"1.5\r\n" + STRAY_TELNET), "?timeout=0.3", "does not speak RFC 2217.*socket://"),
        (hang_up, "?timeout=1", "closed the connection.*no other program"),
        (Bridge(Printer(), refused_rates=[START_BAUD]), "", "refuses 115200 baud"),
    ],
    ids=["silent", "raw", "busy", "fixed rate"],
)
def test_a_server_that_cannot_be_used(handle, options, message):
    with serving(handle) as url, pytest.raises(LinkError, match=f"^cannot open .*{message}.*$"):
        open_target(url + options)
