"""The uniform source, its seeds and its streams."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from support.library import STATE, step
from tinygauss import Generator, assert_normal, verify
from tinygauss.sampling.methods import MAIN_METHODS
from tinygauss.tablegen.functions import JUMP_LENGTH, MODULUS, MULTIPLIER


def as_number(digits):
    return sum(digit << 32 * place for place, digit in enumerate(digits))


def generators_of(seed, stream):
    fields = STATE.unpack(Generator(seed, stream).state)
    return fields[4:8], fields[:4]


def test_known_answer():
    start = (12345, 67890, 77777, 1)
    generator = Generator.from_state(STATE.pack(*start, *start, 0.0, 0, 1))
    generator.u32(100_000)
    assert STATE.unpack(generator.state)[6] == 0xFEAAC533


def test_words_follow_the_definition():
    state, _ = generators_of(7, 3)
    for word in Generator(7, 3).u32(1000):
        state, expected = step(state)
        assert word == expected


def test_the_period_holds_every_stream():
    # With m and (m - 1) / 2 prime, the order of the base modulo m is (m - 1) / 2 or m - 1.
    period = MODULUS // 2
    for number in (MODULUS, period):
        for witness in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
            assert pow(witness, number // 2, number) in (1, number - 1)
    assert period > 2 * JUMP_LENGTH * 2**32


def test_a_step_divides_by_the_base():
    state, _ = generators_of(1, 0)
    assert as_number(step(state)[0]) * 2**32 % MODULUS == as_number(state)


@given(st.integers(0, 2**64 - 1), st.integers(0, 2**32 - 1))
@example(0, 0)
@example(2**64 - 1, 2**32 - 1)
def test_streams_are_jumps_along_one_cycle(seed, stream):
    origin, _ = generators_of(seed, 0)
    assert 0 < origin[3] < MULTIPLIER - 1
    for jumps, digits in enumerate(generators_of(seed, stream), start=2 * stream):
        factor = pow(2**32, -jumps * JUMP_LENGTH, MODULUS)
        assert as_number(digits) == as_number(origin) * factor % MODULUS


DRAWS = {
    "tg_u32": lambda rng: rng.u32(99),
    "q15": lambda rng: rng.normal(0, 1000, 99, dtype=np.int16),
    "q31": lambda rng: rng.normal(0, 1000, 99, dtype=np.int32),
    "scaled": lambda rng: rng.normal(1, 2, 99),
    **{name: lambda rng, name=name: rng.normal(size=99, method=name) for name in MAIN_METHODS},
}


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_zeroed_state_acts_as_seed_zero(draw):
    samples = draw(Generator.from_state(bytes(STATE.size)))
    assert np.array_equal(samples, draw(Generator(0)))
    assert len(set(samples)) > 90


NEIGHBOURS = {
    "seeds": lambda index: Generator(index),
    "seeds in the high word": lambda index: Generator(index << 32),
    "streams": lambda index: Generator(1, index),
}


@pytest.mark.slow
@pytest.mark.parametrize("neighbour", NEIGHBOURS.values(), ids=NEIGHBOURS)
@pytest.mark.parametrize("method", ["ziggurat", "inverse"])  # one for each of the two generators
@pytest.mark.parametrize(("width", "length"), [(2, 500_000), (16, 60_000), (20_000, 4)])
def test_neighbours_are_independent(neighbour, method, width, length):
    rows = [neighbour(index).normal(size=length, method=method) for index in range(width)]
    assert_normal(np.transpose(rows).ravel())


def test_overlapping_streams_would_be_caught():
    rows = [Generator(1).normal(size=60_000 + index)[index:] for index in range(16)]
    assert not verify(np.transpose(rows).ravel(), mean=0, sigma=1).passed


def test_uniform_words_do_not_touch_the_layers():
    plain, mixed = Generator(5), Generator(5)
    mixed.u32(7)
    assert np.mean(plain.normal(size=10_000) == mixed.normal(size=10_000)) > 0.98
