"""The board support, compiled and run in the model, whole and with planted faults."""

import re
import struct

import pytest

from support.probe import edit
from tinygauss.model import ModelError, system
from tinygauss.model.microcontroller import Microcontroller
from tinygauss.model.port import ModelPort
from tinygauss.model.stm32f4 import Stm32f4
from tinygauss.targets.model import ModelTarget
from tinygauss.toolchain import boards, firmware
from tinygauss.toolchain.boards import BOARDS, SOURCES

pytestmark = pytest.mark.slow

EXTERNAL, INTERNAL, NO_PLL = 0, 1, 2
PREFETCH, CACHES = 0x100, 0x600
DBGMCU_CR, DBG_SLEEP, TRACE_IOEN = 0x04, 1, 1 << 5
HIGHEST_HZ = {"disco_f407vg": 168e6, "nucleo_f446re": 180e6, "nucleo_f411re": 100e6}

each_board = pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)


class Probe:
    """tests/boards/probe.c, just after its announcement."""

    def __init__(self, image, board="disco_f407vg", **faults):
        self.chip = Stm32f4(board, **faults)
        self.machine = Microcontroller(image, self.chip)
        self.claimed_hz, self.source = struct.unpack("<II", self.ask(b"", 8))

    def ask(self, request, size=1):
        self.chip.to_device.extend(request)
        port, reply = ModelPort(self.machine), b""
        while len(reply) < size and (more := port.read(4096)):
            reply += more
        return reply

    def check(self, core_hz, source):
        assert (self.claimed_hz, self.chip.core_hz, self.source) == (core_hz, core_hz, source)
        assert self.chip.baud == pytest.approx(115200, rel=0.005)
        started = self.machine.seconds
        assert self.ask(b"P" + struct.pack("<I", 100)) == b"P"
        assert self.machine.seconds - started == pytest.approx(0.1, abs=0.0011)


@each_board
def test_a_board_reaches_full_speed(board, probe_image):
    probe = Probe(probe_image(board.name), board.name)
    probe.check(HIGHEST_HZ.get(board.name, board.core_hz), EXTERNAL)
    assert probe.chip.flash_acr == PREFETCH | CACHES | board.wait_states


@pytest.mark.parametrize(("revision", "prefetch"), [("A", 0), ("Z", PREFETCH), ("2", PREFETCH)])
def test_only_revision_a_of_the_f407_goes_without_prefetch(revision, prefetch, probe_image):
    probe = Probe(probe_image(), revision=revision)
    probe.check(168e6, EXTERNAL)
    assert probe.chip.flash_acr == prefetch | CACHES | 5


def test_the_model_refuses_prefetch_on_revision_a(sources):
    # Revision A reads 0x2000, so a check of the revision number takes it for a later one.
    by_revision = "DBGMCU_IDCODE >> 16 < 0x1001"
    by_device = "(DBGMCU_IDCODE & DBGMCU_IDCODE_DEV_ID) == STM32F2_DEVICE_ID"
    edit(next(sources.rglob("clock.c")), by_device, by_revision)
    with pytest.raises(ModelError, match="revision A has no working prefetch"):
        Probe(firmware.build("disco_f407vg", sources=sources), revision="A")


@each_board
def test_a_debugger_can_attach_to_the_sleeping_core(board, probe_image):
    assert Probe(probe_image(board.name), board.name).chip.dbgmcu.debug_in_sleep


def test_debug_in_sleep_outlasts_a_debugger_that_clears_it(probe_image):
    probe = Probe(probe_image())
    probe.chip.dbgmcu.write(DBGMCU_CR, TRACE_IOEN)
    probe.machine.run(0.002)
    assert probe.chip.dbgmcu.read(DBGMCU_CR) == TRACE_IOEN | DBG_SLEEP


@each_board
def test_without_its_external_clock_it_uses_the_internal_one(board, probe_image):
    probe = Probe(probe_image(board.name), board.name, external_clock=False)
    assert probe.machine.seconds > 0.1  # what ST allows a crystal to start
    probe.check(board.core_hz, INTERNAL)


def test_a_dead_pll_leaves_it_running_at_16_mhz(probe_image):
    Probe(probe_image("nucleo_f446re"), "nucleo_f446re", pll_locks=False).check(16e6, NO_PLL)


def test_the_host_is_told_of_the_fallback():
    with ModelTarget(chip=Stm32f4("disco_f407vg", external_clock=False)) as target:
        assert (target.identity.clock_source, target.identity.clock_hz) == ("internal", 168e6)


def test_it_starts_from_the_clocks_that_a_debugger_left(probe_image):
    probe = Probe(probe_image())
    probe.chip.reset = lambda: None
    probe.machine.reset()
    assert struct.unpack("<II", probe.ask(b"", 8)) == (168e6, EXTERNAL)


def test_over_drive_cannot_be_left_at_full_speed(probe_image):
    chip = Probe(probe_image("nucleo_f446re"), "nucleo_f446re").chip
    (regulator,) = (block for block in chip.peripherals if block.name == "PWR")
    with pytest.raises(ModelError, match="over-drive was changed while"):
        regulator.write(0, 0xC000)


def test_the_cycle_counter_outlasts_a_debugger_that_stops_it(probe_image):
    probe = Probe(probe_image())
    probe.machine.system.write(system.DEMCR, 0)
    stopped_at = probe.machine.system.cycle_count
    probe.ask(b"P" + struct.pack("<I", 2))
    assert probe.machine.system.cycle_count > stopped_at


@each_board
def test_a_baud_rate_is_accepted_only_within_2_percent(board, probe_image):
    probe = Probe(probe_image(board.name), board.name)
    accepted = set()
    for baud in (0, 300, 9600, 460800, 921600, 2_000_000, 2_300_000, 4_000_000, 2**32 - 1):
        before = probe.chip.baud
        if probe.ask(b"B" + struct.pack("<I", baud), 4) == struct.pack("<I", 1):
            assert probe.chip.baud == pytest.approx(baud, rel=0.02)
            accepted.add(baud)
        else:
            assert probe.chip.baud == before
    assert {9600, 460800, 921600} <= accepted


def test_an_overrun_loses_bytes_and_nothing_else(probe_image):
    probe = Probe(probe_image())
    probe.chip.to_device.extend(b"abc")
    probe.chip.overrun()
    assert probe.ask(b"") == b"a"
    probe.chip.overrun()  # the flag can also be left with no byte to read
    assert probe.ask(b"") == b""
    assert probe.ask(b"de", 2) == b"de"


F407, F411, F446 = "disco_f407vg", "nucleo_f411re", "nucleo_f446re"
PLANTED = {
    "PLL input is 4 MHz": (F407, "clock.c", "(2u - BOARD_EXTERNAL_MHZ % 2u)", "4u"),
    "4 wait states at 168 MHz": (F407, f"{F407}.h", "WAIT_STATES 5", "WAIT_STATES 4"),
    "APB1 runs at 100 MHz": (F411, f"{F411}.h", "APB1_DIVIDER 2", "APB1_DIVIDER 1"),
    "100 MHz; RM0383 allows 84": (F411, f"{F411}.h", "SCALE_BITS 3", "SCALE_BITS 2"),
    "reserved bit of PWR": (F411, f"{F411}.h", "OVER_DRIVE 0", "OVER_DRIVE 1"),
    "over-drive off, runs at 180 MHz": (F446, f"{F446}.h", "OVER_DRIVE 1", "OVER_DRIVE 0"),
    "before PWR_CSR.ODRDY": (F446, "clock.c", "PWR_CSR_ODRDY", "PWR_CSR_VOSRDY"),
    "USART2 was used with its clock off": (F407, "uart.c", "ENR_USART2EN", "ENR_PWREN"),
    "PA2 is not on AF7": (F407, "uart.c", "USART2 = 7", "USART2 = 8"),
}


@pytest.mark.parametrize("complaint", PLANTED)
def test_a_planted_fault_is_caught(complaint, sources):
    board, file, old, new = PLANTED[complaint]
    edit(next(sources.rglob(file)), old, new)
    image = firmware.build(board, sources=sources)
    with pytest.raises(ModelError, match=complaint):
        Probe(image, board)


def test_the_manuals_example_board_boots(sources, monkeypatch):
    manual = (SOURCES.parent / "docs" / "boards.md").read_text()
    definition = sources / "boards" / "definitions" / "example.h"
    definition.write_text("\n".join(re.findall("#define .*", manual)) + "\n")
    monkeypatch.setitem(boards.BOARDS, "example", boards.read_board(definition))
    Probe(firmware.build("example", sources=sources), "example").check(100e6, EXTERNAL)
