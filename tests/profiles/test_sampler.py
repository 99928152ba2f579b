import re
from pathlib import Path

import numpy as np
import pytest

from tinygauss import InputError, Job
from tinygauss._twin import ffi, lib
from tinygauss.profiles import load_profile, make_table
from tinygauss.targets.model import ModelTarget
from tinygauss.targets.native import NativeTarget

HERE = Path(__file__).parent
STORED = np.array(
    [int(word, 16) for word in re.findall(r"0x\w{8}", (HERE / "version_1.c").read_text())], "<u4"
)


def stream(words, count):
    return np.concatenate(list(NativeTarget().stream(Job("profile", table=words.tobytes()), count)))


def fill(rng, out, words):
    table = ffi.from_buffer("uint32_t[]", words)
    return lib.tg_table_f32(rng, ffi.from_buffer("float[]", out), len(out), table)


def test_a_stored_table_still_gives_its_samples():
    expected = np.loadtxt(HERE / "version_1.txt", np.float32)
    assert np.array_equal(stream(STORED, len(expected)), expected)


def test_a_zeroed_state_gives_the_same_bits_however_calls_are_cut():
    whole, cut, rng = np.empty(50, np.float32), np.empty(50, np.float32), ffi.new("tg_rng *")
    assert fill(ffi.new("tg_rng *"), whole, STORED) == lib.TG_OK
    for part in np.split(cut, [1, 3, 7, 7, 20]):
        fill(rng, part, STORED)
    assert np.array_equal(whole, cut)
    assert len(set(whole)) == 50


def test_a_refusal_touches_nothing():
    rng, out = ffi.new("tg_rng *"), np.zeros(4, np.float32)
    assert fill(rng, out, STORED + 1) == lib.TG_ERROR_TABLE
    assert not out.any()
    assert not any(bytes(ffi.buffer(rng)))


@pytest.mark.parametrize(
    ("index", "word"),
    [(0, 0x54470002), (1, 0), (1, 2**32 - 1), (2, 0xFF800000), (3, 0x7FC00000), (3, 1), (-1, 15)],
)
def test_a_damaged_table_is_refused(index, word):
    words = STORED.copy()
    words[index] = word
    with pytest.raises(InputError, match="damaged"):
        stream(words, 1)


def test_a_table_of_the_wrong_length_is_refused():
    table = ffi.from_buffer("uint32_t[]", STORED)
    statuses = {lib.tg_table_check(table, length) for length in range(len(STORED))}
    assert statuses == {lib.TG_ERROR_TABLE}


def test_the_device_equals_the_twin_within_30_modelled_cycles():
    with ModelTarget("disco_f407vg", wait_states=False) as model:
        for source in (HERE.parents[1] / "examples/beam.csv", "levy"):
            job = make_table(load_profile(source)).job()
            assert model.checksum(job, 5000) == NativeTarget().checksum(job, 5000)
            assert model.profile(job, 1024, 1).cycles <= 30 * 1024
