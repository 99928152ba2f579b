"""A pseudo-terminal wired to the firmware in QEMU, with the faults of a real cable."""

import json
import os
import random
import select
import socket
import sys
import tempfile
import termios
import threading
import tty
from contextlib import ExitStack, suppress

from tinygauss.link.handshake import FAST_RATES
from tinygauss.link.messages import START_BAUD
from tinygauss.targets.qemu import Qemu

RATES = (START_BAUD, *FAST_RATES)
USART2_BRR = 0x40004408


class Faults:
    """Flips, drops or inserts one byte in `spacing`, on average, at seeded places."""

    def __init__(self, spacing, kinds=("flip", "drop", "insert"), seed=1):
        self.count = 0
        self._random = random.Random(seed)
        self._spacing = spacing
        self._kinds = kinds
        self._next = self._gap()

    def _gap(self):
        return self._random.randrange(2, 2 * self._spacing)

    def __call__(self, data):
        done, rest = b"", data
        while self._next < len(rest):
            byte, other = rest[self._next], self._random.randrange(1, 256)
            damaged = {"flip": [byte ^ other], "drop": [], "insert": [other - 1, byte]}
            done += rest[: self._next] + bytes(damaged[self._random.choice(self._kinds)])
            rest, self._next = rest[self._next + 1 :], self._gap()
            self.count += 1
        self._next -= len(rest)
        return done + rest


def garble(data):
    """What a UART makes of bytes sent at another rate."""
    return bytes(byte | 0xE0 for byte in data)


def cut(_data):
    return b""


class Wire:
    """Open `name` as a board's port. `to_board` and `to_host` edit the bytes that pass.

    QEMU ignores baud rates, so the wire compares the terminal's rate with the divider that the
    firmware has set, and garbles requests when they differ. It garbles replies at `bad_rates`.
    """

    def __init__(self, image):
        self.to_board = self.to_host = bytes
        self.bad_rates = ()
        self._lock = threading.Lock()
        self._plugged = True
        with ExitStack() as stack:
            control = stack.enter_context(tempfile.TemporaryDirectory()) + "/qmp"
            qemu = Qemu(image, ["-qmp", f"unix:{control},server=on,wait=off"])
            stack.callback(qemu.close)
            address = ("127.0.0.1", int(qemu.url.rpartition(":")[2]))
            self._uart = stack.enter_context(socket.create_connection(address))
            self._uart.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._uart.recv(1)  # it has booted
            monitor = stack.enter_context(socket.socket(socket.AF_UNIX))
            monitor.connect(control)
            self._monitor = stack.enter_context(monitor.makefile("rw"))
            self._command("qmp_capabilities")
            self._bus_hz = self._divider() * START_BAUD
            self._near, self._far = os.openpty()
            stack.callback(os.close, self._far)
            tty.setraw(self._far)
            os.set_blocking(self._near, False)
            self.name = os.ttyname(self._far)
            self._thread = threading.Thread(target=self._carry)
            self._thread.start()
            stack.callback(self.unplug)
            self.close = stack.pop_all().close

    def reset_board(self):
        self._command("system_reset")

    def send_to_board(self, data):
        self._uart.sendall(data)

    def unplug(self):
        if self._plugged:
            self._plugged = False
            self._thread.join()
            os.close(self._near)

    def board_baud(self):
        baud = self._bus_hz / (self._divider() or 1)
        return min(RATES, key=lambda rate: abs(rate - baud))

    def _host_baud(self):
        speed = termios.tcgetattr(self._far)[4]
        return next((rate for rate in RATES if getattr(termios, f"B{rate}", rate) == speed), None)

    def _divider(self):
        line = {"command-line": f"xp /1wx {USART2_BRR}"}
        return int(self._command("human-monitor-command", line).split()[-1], 16)

    def _command(self, name, arguments=None):
        with self._lock:
            print(json.dumps({"execute": name, "arguments": arguments or {}}), file=self._monitor)
            self._monitor.flush()
            replies = map(json.loads, self._monitor)
            return next(reply["return"] for reply in replies if "return" in reply)

    def _carry(self):
        waiting = b""
        while self._plugged:
            if select.select([self._near], [], [], 0.003)[0]:
                data = self.to_board(os.read(self._near, 65536))
                in_step = self._host_baud() == self.board_baud()
                self._uart.sendall(data if in_step else garble(data))
            if sys.platform == "linux":
                self._uart.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            with suppress(BlockingIOError):
                data = self.to_host(self._uart.recv(65536, socket.MSG_DONTWAIT))
                waiting += garble(data) if self._host_baud() in self.bad_rates else data
            with suppress(BlockingIOError):
                waiting = waiting[os.write(self._near, waiting) :]
