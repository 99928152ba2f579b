"""A stuck value and a buffer sent twice are found wherever in a run they lie."""

import numpy as np
import pytest

from tinygauss.stats import part_size, verify, verify_parallel
from tinygauss.stats.blocks import BLOCK
from tinygauss.stats.claim import Claim
from tinygauss.stats.layout import Layout
from tinygauss.stats.repetition import OVERLAP, Copies, Streak, Streaks

Z = np.random.default_rng(1).standard_normal(2 * BLOCK + 5000, dtype=np.float32)
FORMS = {"float32": Z, "q15": np.rint(4096 * Z), "counts, σ 3": np.rint(3 * Z)}
PLACES = {"start": 0, "across blocks": BLOCK - 40, "late": BLOCK + 99_999, "end": len(Z) - 128}


def finding(result):
    (only,) = result.findings
    return only.words


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("at", PLACES.values(), ids=PLACES)
def test_a_stuck_value_is_placed(form, at):
    samples = FORMS[form].copy()
    samples[max(at - 1, 0) : at + 65] = 1
    samples[at : at + 64] = 0
    assert f"64 equal values of 0 in a row, from sample {at + 1:,}" in finding(verify(samples))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("at", PLACES.values(), ids=PLACES)
def test_a_buffer_sent_twice_is_placed(form, at):
    samples = FORMS[form].copy()
    samples[at + 64 : at + 128] = samples[at : at + 64]
    assert "come again 64 samples later" in finding(verify(samples))


def test_eight_stuck_floats_are_enough():
    samples = Z.copy()
    samples[400_000:400_008] = samples[400_000]
    assert "8 equal values" in finding(verify(samples))


def test_a_stale_buffer_from_the_block_before_is_found():
    samples = Z.copy()
    samples[BLOCK : BLOCK + 32] = samples[BLOCK - OVERLAP :][:32]
    assert f"32 samples from number {BLOCK - OVERLAP + 1:,} on" in finding(verify(samples))


def test_no_buffer_of_32_escapes_whatever_it_holds():
    layout = Layout(Z[:BLOCK], Claim(0, 1))
    for cells in layout.cells_of(Z[:128_000]).astype(np.uint16).reshape(-1, 128):
        cells[64:96] = cells[32:64]
        copies = Copies(layout)
        copies.add(cells, 0)
        assert copies.nearby.distance == 32


def test_a_streak_is_joined_over_any_cuts():
    samples = np.r_[Z[:50], np.full(40, 0.5, np.float32), Z[50:100]]
    layout = Layout(Z[:1000], Claim(0, 1))
    for size in 1, 3, 7, 50, 90:
        streaks = Streaks(layout)
        for start in range(0, len(samples), size):
            streaks.add(samples[start : start + size], start)
        assert (streaks.worst, streaks.ties) == (Streak(0.5, 50, 40), 39)


def test_the_seam_between_parts_hides_nothing():
    seam = part_size(1)
    samples = np.random.default_rng(2).standard_normal(seam + 1000, dtype=np.float32)
    samples[seam : seam + 32] = samples[seam - 32 : seam]
    result = verify_parallel(lambda index, size: samples[index * seam :][:size], len(samples))
    assert f"32 samples from number {seam - 31:,} on" in finding(result)
