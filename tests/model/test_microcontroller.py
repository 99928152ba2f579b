"""The core's registers, interrupts, sleep and faults, on a few lines of firmware each."""

import struct

import pytest

from tinygauss.model import ModelError
from tinygauss.model.microcontroller import Microcontroller
from tinygauss.model.stm32f4 import Stm32f4

SRAM = 0x2000_0000
MILLISECOND = 16_000  # cycles of the clock after reset

# r7 points at the words that a test looks at. The fault handler leaves there the stacked PC and
# CFSR; the tick handler counts in the fourth, and spoils registers and flags.
FIRMWARE = r"""
    .macro poke address, value; ldr r0, =\address; ldr r1, =\value; str r1, [r0]; .endm
    .word 0x20010000, reset, 0, fault; .org 15 * 4; .word tick
    function fault
    ldr r0, [sp, #24]; ldr r1, =0xE000ED28; ldr r1, [r1]; strd r0, r1, [r7]; wfi
    function tick
    ldr r0, [r7, #12]; adds r0, #1; str r0, [r7, #12]; movs r2, #0; bx lr
    function reset
    ldr r7, =0x20000000
"""
TRACE = "poke 0xE000EDFC, 1 << 24"
COUNT = "poke 0xE0001000, 1"
TICK = f"poke 0xE000E014, {MILLISECOND - 1}; poke 0xE000E010, 7"
FPU = "poke 0xE000ED88, 0xF << 20"
MEASURE = "ldr r0, =0xE0001004; nop; ldr r2, [r0]; {}; nop; ldr r3, [r0]; subs r3, r2; str r3, [r7]"


@pytest.fixture
def boot(assemble):
    def run(code, seconds=0.0105, *, counting=True, wait_states=True):
        elf = assemble(f"{FIRMWARE}; {code}; 9: wfi; b 9b")
        core = Microcontroller(elf, Stm32f4("disco_f407vg"), wait_states)
        core.meter.set_counting(counting)
        core.run(seconds)
        return core

    return run


def words(core):
    return struct.unpack("<4I", core.read(SRAM, 16))


@pytest.mark.parametrize(
    ("setup", "cycles"),
    [(f"{TRACE}; {COUNT}", 2 + 12 + 1), (TRACE, 0), (COUNT, 0), (f"{COUNT}; {TRACE}", 0)],
)
def test_the_counter_needs_both_enables_and_is_exact_within_a_block(boot, setup, cycles):
    assert words(boot(f"{setup}; {MEASURE.format('udiv r4, r0, r0')}"))[0] == cycles


def test_the_counter_wraps(boot):
    code = f"{TRACE}; {COUNT}; poke 0xE0001004, -5; udiv r4, r0, r0; ldr r1, [r0]; str r1, [r7]"
    assert words(boot(code))[0] == -5 + 1 + 12


@pytest.mark.parametrize(("wait_states", "stall"), [(True, 2 * 3), (False, 0)])
def test_wait_states_follow_the_flash_register(boot, wait_states, stall):
    measure = MEASURE.format(".rept 16; nop; .endr")
    code = f"{TRACE}; {COUNT}; poke 0x40023C00, 3; .balign 16; {measure}"
    assert words(boot(code, wait_states=wait_states))[0] == 2 + 16 + 1 + stall


def test_the_counter_cannot_be_read_while_nothing_is_counted(boot):
    with pytest.raises(ModelError, match="not counting"):
        boot(f"{TRACE}; {COUNT}; {MEASURE.format('nop')}", counting=False)


@pytest.mark.parametrize("counting", [True, False])
@pytest.mark.parametrize("idle", ["wfi", "cpsid i; wfi; cpsie i"])
def test_ticks_wake_the_core(boot, idle, counting):
    assert words(boot(f"{TICK}; 1: {idle}; b 1b", counting=counting))[3] == 10


def test_masked_ticks_merge_into_one(boot):
    spin = f"ldr r2, ={MILLISECOND}; 1: subs r2, #1; bne 1b"
    code = (
        f"cpsid i; {TICK}; {spin}; ldr r3, [r7, #12]; cpsie i; ldr r4, [r7, #12]; strd r3, r4, [r7]"
    )
    assert words(boot(code))[:2] == (0, 1)


def test_interrupted_code_notices_nothing(boot):
    code = f"""{FPU}; {TICK}; ldr r2, =15000; vmov.f32 s1, #1.0; vsub.f32 s0, s1, s1
        1: vadd.f32 s0, s0, s1; subs r2, #1; b 2f; 2: bne 1b
        vcvt.u32.f32 s0, s0; vstr s0, [r7]; ldr r0, [r7, #12]; str r0, [r7, #4]; str sp, [r7, #8]"""
    assert words(boot(code))[:3] == (15000, 15000 * 6 // MILLISECOND, 0x2001_0000)


@pytest.mark.parametrize("counting", [True, False])
@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("here: udf #0", 1 << 16),
        ("ldr r0, =0x30000000; here: ldr r0, [r0]", 1 << 9),
        ("ldr r0, =0x08000000; here: str r0, [r0]", 1 << 9),
        ("ldr r0, =0x30000000; cmp r0, r0; itt eq; here: ldreq r0, [r0]; moveq r7, #0", 1 << 9),
        ("here = 0x30000000; ldr r0, =here + 1; bx r0", 1 << 8),
    ],
)
def test_a_fault_reaches_the_handler(boot, code, status, counting):
    core = boot(code, counting=counting)
    assert words(core)[:2] == (core.symbol("here"), status)


def test_a_reset_request_restarts_the_firmware(boot):
    code = """ldr r2, [r7]; adds r2, #1; str r2, [r7]; cmp r2, #3; beq 9f
        poke 0xE000ED0C, 0x05FA0004; b ."""
    assert words(boot(code))[0] == 3


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("vmov s0, r0; b 9f", "FPU while it is off"),
        ("poke 0xE000ED94, 1", "no core register at 0xe000ed94"),
        ("movs r7, #0; udf #0", "locked up"),
        ("poke 0x40004408, 1", "clock off"),
    ],
)
def test_what_the_model_cannot_run_is_an_error(boot, code, message):
    with pytest.raises(ModelError, match=message):
        boot(code)
