"""Naming, finding and opening ports."""

import errno
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from tinygauss.errors import InputError, LinkError
from tinygauss.link import ports
from tinygauss.targets import open_target


def usb(device, vendor, product, description):
    port = ListPortInfo(device, skip_link_detection=True)
    port.vid, port.pid, port.description = vendor, product, description
    return port


ST_LINK = usb("/dev/ttyACM0", 0x0483, 0x374B, "STM32 STLink")
SECOND_ST_LINK = usb("COM12", 0x0483, 0x374E, "STLINK-V3")
ADAPTER = usb("/dev/ttyUSB0", 0x0403, 0x6001, "FT232R")
ST_USB_DEVICE = usb("/dev/ttyACM1", 0x0483, 0x5740, "Virtual COM Port")


@pytest.fixture
def plugged(monkeypatch):
    seen = []
    monkeypatch.setattr(list_ports, "comports", lambda: seen)
    return seen


def test_auto_opens_the_one_st_link(plugged, wire):
    plugged += [ADAPTER, usb(wire.name, 0x0483, 0x374B, "STM32 STLink"), ST_USB_DEVICE]
    with open_target("auto") as target:
        assert target.identity.target == wire.name


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        ([], "no ST-LINK.*ports seen: none"),
        ([ADAPTER], r"no ST-LINK.*/dev/ttyUSB0 \(FT232R\)"),
        ([ST_LINK, SECOND_ST_LINK], "2 ST-LINKs found(?=.*ttyACM0)(?=.*COM12)"),
    ],
)
def test_auto_lists_what_it_sees(plugged, seen, message):
    plugged += seen
    with pytest.raises(LinkError, match=message):
        open_target("auto")


@pytest.mark.parametrize(
    "name", ["/dev/ttyACM0", "/dev/cu.usbmodem14203", "COM3", "com12", r"\\.\COM12", "hwgrep://ST"]
)
def test_port_names_reach_pyserial_unchanged(monkeypatch, plugged, name):
    def absent(url, *_, **__):
        assert url == name
        raise serial.SerialException(errno.ENOENT, "absent")

    monkeypatch.setattr(serial, "serial_for_url", absent)
    with pytest.raises(LinkError, match="there is no port"):
        open_target(name)


@pytest.mark.parametrize(
    ("cause", "message"), [(PermissionError, "is busy"), (FileNotFoundError, "there is no port")]
)
def test_errors_as_pyserial_words_them_on_windows(monkeypatch, plugged, cause, message):
    def fail(url, *_, **__):
        raise serial.SerialException(f"could not open port {url!r}: {cause(13, 'text')!r}")

    monkeypatch.setattr(serial, "serial_for_url", fail)
    with pytest.raises(LinkError, match=message):
        ports.open_port("COM3")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("qmeu", {}, "unknown target 'qmeu'; did you mean qemu"),
        ("Native", {}, "did you mean native"),
        ("", {}, "unknown target"),
        ("nosuch://x", {}, "cannot use 'nosuch://x'"),
        ("socket://127.0.0.1", {}, "socket://HOST:PORT"),
        ("rfc2217://127.0.0.1", {}, "no port number.*rfc2217://HOST:PORT"),
        ("loop://?speed=1", {}, "cannot use .*options"),
        ("hwgrep://[", {}, "cannot use .*options"),
        ("hwgrep://ST&n", {}, "cannot use .*options"),
        ("alt://port?class=VERSION", {}, "cannot use .*options"),
        ("qemu", {"board": "nucleo_f446re"}, "use --target model"),
        ("native", {"image": Path("a.elf")}, "cannot run an image"),
    ],
)
def test_bad_targets_are_explained(name, options, message):
    with pytest.raises(InputError, match=message):
        open_target(name, **options)


def test_a_file_is_no_port_and_stays_untouched(tmp_path):
    file = tmp_path / "samples.csv"
    file.write_text("1\n")
    with pytest.raises(LinkError, match="as a serial port"):
        open_target(str(file))
    assert file.read_text() == "1\n"


@pytest.mark.parametrize("scheme", ["socket", "rfc2217", "RFC2217"])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ("", LinkError, r"cannot open \S+ \(Connection refused\); check the address"),
        ("?speed=1", InputError, "cannot use .*options"),
    ],
)
def test_a_socket_that_nobody_listens_on(scheme, options, error, message):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(error, match=message):
            open_target(f"{scheme}://127.0.0.1:{unused.getsockname()[1]}{options}")


def test_spy_logs_a_working_link(wire, tmp_path):
    with open_target(f"spy://{wire.name}?file={tmp_path / 'log'}") as target:
        assert target.identity.board == "disco_f407vg"
    target._line.port.formatter.output.close()  # pyserial leaves its log open
    assert " RX " in (tmp_path / "log").read_text()


@pytest.mark.parametrize("url", ["spy://{}?raw", "alt://{}?class=PosixPollSerial"])
def test_a_url_that_breaks_inside_pyserial_gets_one_line(url):
    near, far = os.openpty()
    try:
        with pytest.raises(InputError, match=r"cannot use .*options"):
            open_target(url.format(os.ttyname(far)))
    finally:
        os.close(near)
        os.close(far)


def test_naming_the_targets_imports_none_of_them():
    program = (
        "import sys, tinygauss.targets; print({'serial', 'unicorn', 'numpy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
