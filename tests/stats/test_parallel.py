"""Parts verified side by side give what the whole stream would."""

import numpy as np
import pytest

from tinygauss.errors import InputError, LinkError
from tinygauss.stats import Verdict, part_size, verify, verify_parallel
from tinygauss.stats.accumulator import STRETCHES, Stretches
from tinygauss.stats.blocks import BLOCK

PART = part_size(1)
COUNT = 2 * PART + 123_456


def part(index, size):
    return np.random.default_rng(index).standard_normal(size, dtype=np.float32)


def findings(result):
    return {check.name: check.finding for check in result.failures}


def test_result_is_the_whole_streams_whatever_the_workers():
    steps = []
    result = verify_parallel(part, COUNT, workers=3, progress=steps.append)
    assert result.passed
    assert sum(steps) == result.count == COUNT
    assert result == verify_parallel(part, COUNT, workers=1)
    whole = verify([part(0, PART), part(1, PART), part(2, 123_456)])
    for merged, single in zip(result.checks, whole.checks, strict=True):
        assert merged.finding == single.finding
        assert merged.p_value == pytest.approx(single.p_value, rel=1e-6)


def test_parts_that_share_a_stream_fail():
    result = verify_parallel(lambda index, size: part(index % 2, size), COUNT)
    assert f"again {2 * PART:,} samples later" in findings(result)["repeated runs"]


def test_drift_between_parts_and_a_late_outlier_are_placed():
    def source(index, size):
        samples = part(index, size) + np.float32(0.01 * index)
        if index == 2:
            samples[[5, 8]] = 13, np.nan
        return samples

    found = findings(verify_parallel(source, COUNT))
    assert "drift of the mean" in found
    assert f"number {2 * PART + 6:,}," in found["outliers"]
    assert f"number {2 * PART + 9:,}" in found["non-finite values"]


def test_stretches_merge_at_any_depth():
    positions = np.arange(0, 10**11, 2**24)
    totals = np.random.default_rng(1).integers(1, 9, (3, len(positions))).astype(float)
    early, late, whole = Stretches(1024), Stretches(1024), Stretches(1024)
    early.add(positions[:100], totals[:, :100])
    late.add(positions[100:], totals[:, 100:])
    whole.add(positions, totals)
    early.merge(late)
    assert early.totals.shape == (3, STRETCHES)
    assert np.array_equal(early.totals, whole.totals)
    assert np.array_equal(early.totals.sum(axis=1), totals.sum(axis=1))


@pytest.mark.parametrize("count", [1, 10**9, 10**11 + 1])
def test_parts_are_whole_blocks_and_few(count):
    assert part_size(count) % BLOCK == 0
    assert count / part_size(count) <= 128


def test_no_samples_are_too_few():
    assert verify_parallel(part, 0).verdict is Verdict.TOO_FEW


def test_a_short_part_is_an_error():
    with pytest.raises(InputError, match="gave 999 samples, not 1,000"):
        verify_parallel(lambda index, size: part(index, size - 1), 1000)


def test_an_error_in_the_source_stops_the_run():
    block = part(0, BLOCK)

    def source(index, size):
        yield block
        if index == 0:
            raise LinkError("the cable came out")
        while True:
            yield block

    with pytest.raises(LinkError, match="cable"):
        verify_parallel(source, 10**11, workers=2)


@pytest.mark.parametrize(("count", "workers"), [(-1, 1), (1e9, 1), (1000, 0)])
def test_bad_counts_are_refused(count, workers):
    with pytest.raises(InputError, match="whole number"):
        verify_parallel(part, count, workers=workers)
