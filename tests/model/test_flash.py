"""Wait states, prefetch and caches, as the stall that each adds to a few lines of code."""

import pytest

from tinygauss.model import Machine
from tinygauss.model.flash import DATA_CACHE, INSTRUCTION_CACHE, PREFETCH

WAIT = 5
DATA_MISS = WAIT + 2
LINE_OF_4_CYCLES = ".rept 4; nop.w; .endr"
LINE_OF_8_CYCLES = ".rept 8; nop; .endr"


@pytest.fixture
def stalls(assemble):
    """The stall of a first call, with empty caches, and of a second."""

    def measure(code, acr):
        elf = assemble(f"function f; {code}")
        unstalled = Machine(elf).call("f").cycles
        core = Machine(elf, flash_acr=acr)
        return tuple(core.call("f").cycles - unstalled for _ in range(2))

    return measure


def lines(count, line=LINE_OF_4_CYCLES):
    """Code that lies in so many lines, the last of which only returns."""
    return f".rept {count - 1}; {line}; .endr; bx lr"


def loads(*offsets):
    code = "; ".join(f"ldr.w r1, [r0, #{offset}]" for offset in offsets)
    return f"movw r0, #0x1000; movt r0, #0x0800; {code}; bx lr"


def test_without_wait_states_nothing_stalls(stalls):
    assert stalls(loads(0, 16, 32), PREFETCH | INSTRUCTION_CACHE | DATA_CACHE) == (0, 0)


@pytest.mark.parametrize("wait", [1, 3, 5])
def test_each_line_waits(stalls, wait):
    assert stalls(lines(4), wait) == (4 * wait, 4 * wait)


def test_a_loop_within_a_line_waits_once(stalls):
    assert stalls("movs r0, #9; 1: subs r0, #1; bne 1b; bx lr", WAIT)[0] == WAIT


def test_an_opcode_across_two_lines_needs_both(stalls):
    assert stalls("b 1f; 2: bx lr; .org 14; 1: b.w 2b", WAIT)[0] == 3 * WAIT


@pytest.mark.parametrize(
    ("wait", "line", "each"),
    [(3, LINE_OF_4_CYCLES, 0), (5, LINE_OF_4_CYCLES, 2), (5, LINE_OF_8_CYCLES, 0)],
)
def test_prefetch_reads_the_next_line_meanwhile(stalls, wait, line, each):
    assert stalls(lines(4, line), wait | PREFETCH)[0] == wait + 3 * each


def test_a_jump_waits_for_the_useless_prefetch_too(stalls):
    prefetch_left = WAIT + 1 - 2
    assert stalls("b 1f; .org 64; 1: bx lr", WAIT | PREFETCH)[0] == WAIT + prefetch_left + WAIT


@pytest.mark.parametrize(("count", "misses_again"), [(64, 0), (65, 65)])
def test_the_instruction_cache_holds_64_lines(stalls, count, misses_again):
    assert stalls(lines(count), WAIT | INSTRUCTION_CACHE) == (count * WAIT, misses_again * WAIT)


def test_the_instruction_cache_keeps_a_line_in_use(stalls):
    callers = ".rept 80; bl 1f; .balign 16; .endr; bx r3; .balign 16; 1: bx lr"
    code = f"mov r3, lr; .balign 16; {callers}"
    assert stalls(code, WAIT | INSTRUCTION_CACHE)[0] == (1 + 80 + 1 + 1) * WAIT


def test_lines_prefetched_in_time_take_no_room_in_the_cache(stalls):
    acr = WAIT | PREFETCH | INSTRUCTION_CACHE
    assert stalls(lines(100, LINE_OF_8_CYCLES), acr) == (WAIT, 0)


@pytest.mark.parametrize(
    ("offsets", "acr", "misses"),
    [
        ((0, 4, 8, 0), 0, 4),
        ((0, 4, 12, 16), DATA_CACHE, 0),
        (range(0, 8 * 16, 16), DATA_CACHE, 0),
        (range(0, 9 * 16, 16), DATA_CACHE, 9),
        ([offset for other in range(1, 10) for offset in (0, 16 * other)], DATA_CACHE, 9),
    ],
    ids=["off", "two lines", "eight lines", "nine lines", "least recently used goes"],
)
def test_the_data_cache(stalls, offsets, acr, misses):
    assert stalls(loads(*offsets), WAIT | INSTRUCTION_CACHE | acr)[1] == misses * DATA_MISS


def test_a_literal_is_data_in_flash_and_sram_is_free(stalls):
    code = "ldr r0, =0x20000123 + 1; ldr r0, [r0]; bx lr"
    assert stalls(code, WAIT | INSTRUCTION_CACHE) == (WAIT + DATA_MISS, DATA_MISS)
