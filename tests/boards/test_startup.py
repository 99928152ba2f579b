"""Start-up, interrupts and faults on QEMU, whose Cortex-M4 owes nothing to our model."""

import struct

import pytest
import serial

from tinygauss.targets.qemu import Qemu

EMULATED_AT_168_MHZ = (168_000_000, 3)
UNDEFINED_INSTRUCTION, STACKING_ERROR = 1 << 16, 1 << 12


def words(port, count):
    return struct.unpack(f"<{count}I", port.read(4 * count))


@pytest.fixture
def port(probe_image):
    qemu = Qemu(probe_image())
    try:
        port = serial.serial_for_url(qemu.url, timeout=60, do_not_open=True)
        port.reset_input_buffer = lambda: None  # opening would drop the announcement
        with port:
            assert words(port, 2) == EMULATED_AT_168_MHZ
            yield port
    finally:
        qemu.close()


def test_data_constructors_and_fpu_are_ready_for_main(port):
    port.write(b"S")
    assert words(port, 2) == (1, 3)


def test_input_beyond_the_buffer_waits_through_a_pause(port):
    text = b"0123456789abcdefg" * 300
    port.write(b"P" + struct.pack("<I", 300) + text)
    assert port.read(1 + len(text)) == b"P" + text


def test_a_fault_reports_its_address_and_resets(port):
    port.write(b"U")
    address, reported, status = words(port, 3)
    assert (reported, status) == (address, UNDEFINED_INSTRUCTION)
    assert words(port, 2) == EMULATED_AT_168_MHZ
    port.write(b"S")
    assert words(port, 2) == (1, 3)


def test_a_stack_overflow_is_a_reported_fault(port):
    port.write(b"R" + struct.pack("<I", 1000))
    address, status = words(port, 2)
    assert address == 0
    assert status & STACKING_ERROR
    assert words(port, 2) == EMULATED_AT_168_MHZ
