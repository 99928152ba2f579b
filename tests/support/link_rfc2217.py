"""Serial servers on the loopback address. pyserial's PortManager speaks RFC 2217 for them."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import serial
from serial import rfc2217


@contextmanager
def serving(handle):
    """Yield an rfc2217:// URL. `handle` gets each connection in turn, which is closed after it."""

    def serve():
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                return
            with connection, suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                handle(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        try:
            yield f"rfc2217://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join(10)


def read_to_the_end(connection):
    while connection.recv(4096):
        pass


class Terminal(serial.Serial):
    """A pseudo-terminal as a server's port. It has no modem lines."""

    cts = dsr = ri = cd = dtr = rts = False

    def __init__(self, name):
        super().__init__(name, timeout=0)


class Bridge:
    """A handler for `serving` that joins the client to a port whose reads do not wait.

    `asked_rates` records every request for a rate, and those in `refused_rates` are declined. Once
    `ending` is set, that handler takes the connection over. Answers whose codes are in
    `withheld` are never sent.
    """

    def __init__(self, port, refused_rates=(), withheld=()):
        self.port = port
        self.refused_rates = refused_rates
        self.withheld = withheld
        self.asked_rates = []
        self.ending = None

    def __call__(self, connection):
        manager = _Manager(self, connection)
        while not self.ending:
            if select.select([connection], [], [], 0.002)[0]:
                if not (received := connection.recv(4096)):
                    return
                self.port.write(b"".join(manager.filter(received)))
            connection.sendall(b"".join(manager.escape(self.port.read(4096))))
        self.ending(connection)


class _Manager(rfc2217.PortManager):
    def __init__(self, bridge, connection):
        self._bridge = bridge
        super().__init__(bridge.port, SimpleNamespace(write=connection.sendall))

    def _telnet_process_subnegotiation(self, suboption):
        if suboption[1:2] == rfc2217.SET_BAUDRATE:
            self._bridge.asked_rates.append(int.from_bytes(suboption[2:]))
            if self._bridge.asked_rates[-1] in self._bridge.refused_rates:
                suboption = suboption[:2] + bytes(4)  # rate 0 is answered with the present rate
        super()._telnet_process_subnegotiation(suboption)

    def rfc2217_send_subnegotiation(self, option, value=b""):
        if option not in self._bridge.withheld:
            super().rfc2217_send_subnegotiation(option, value)
