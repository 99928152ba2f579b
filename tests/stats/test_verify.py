"""The entry points: what they accept, what they refuse, and what they return."""

import dataclasses
import json
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import faulty
from tinygauss.errors import InputError
from tinygauss.stats import Verdict, assert_normal, verify
from tinygauss.stats.blocks import BLOCK

pytestmark = pytest.mark.filterwarnings("error")

LONG = np.random.default_rng(1).standard_normal(2 * BLOCK + 1234, dtype=np.float32)
SHORT = np.random.default_rng(2).standard_normal(2000)
STANDARD = {"mean": 0, "sigma": 1}


def as_json(result):
    return json.dumps(dataclasses.asdict(result), allow_nan=False)


@settings(derandomize=True, max_examples=6, deadline=None, database=None)
@given(st.lists(st.integers(0, len(LONG)), min_size=1, max_size=8))
def test_chunking_and_types_do_not_change_the_result(cuts):
    chunks = np.split(LONG, sorted(cuts))
    mixed = (chunk.astype(">f8") if turn % 2 else chunk for turn, chunk in enumerate(chunks))
    assert verify(mixed) == verify(LONG)


def test_a_source_may_reuse_its_buffer():
    def refill():
        buffer = np.empty(500)
        for chunk in SHORT.reshape(-1, 500):
            buffer[:] = chunk
            yield buffer

    assert verify(refill()) == verify(SHORT)


@pytest.mark.parametrize(
    "wrap",
    [
        list,
        iter,
        lambda x: x.tolist(),
        lambda x: x[:, None],
        lambda x: np.split(x, [3, 700]),
        lambda x: np.ma.masked_greater(np.append(x, 99), 50),
    ],
)
def test_containers_give_the_same_result(wrap):
    assert verify(wrap(SHORT)) == verify(SHORT)


def test_samples_are_left_unchanged():
    samples = LONG.copy()
    verify(samples)
    assert np.array_equal(samples, LONG)


def test_memory_does_not_grow_with_the_run():
    def peak(blocks):
        rng = np.random.default_rng(1)
        tracemalloc.start()
        verify(rng.standard_normal(BLOCK, dtype=np.float32) for _ in range(blocks))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(40) < peak(4) + 2**20


def test_progress_adds_up():
    steps = []
    verify(LONG, progress=steps.append)
    assert steps == [BLOCK, BLOCK, 1234]


@pytest.mark.parametrize(
    ("options", "fitted", "note"),
    [
        ({}, (True, True), "The mean and σ were fitted"),
        ({"sigma": 3}, (True, False), "The mean was fitted"),
        ({"mean": 10}, (False, True), "σ was fitted"),
    ],
)
def test_fitting_is_said(options, fitted, note):
    result = verify(10 + 3 * SHORT, **options)
    assert result.passed
    assert (result.mean_fitted, result.sigma_fitted) == fitted
    assert (result.mean, result.sigma) == pytest.approx((10, 3), abs=0.2)
    assert result.notes[0].startswith(note)


def test_a_pass_says_how_far_it_saw_and_the_checks_share_alpha():
    short, long = verify(SHORT, alpha=0.01), verify(LONG)
    assert 2.5 < short.tail_reach < 3 < 4 < long.tail_reach < 4.5
    assert f"out to {long.tail_reach:.1f}σ" in long.summary
    assert sum(check.threshold for check in short.checks) == pytest.approx(0.01)


def test_the_verdict_says_what_was_fitted_and_found():
    samples = np.rint(512 + 30 * SHORT)
    figures = f"fitted mean {samples.mean():.7g} and fitted σ {samples.std():.6g}"
    assert f"{figures}, found to be rounded to steps of 1" in verify(samples).summary
    stated = verify(samples, mean=500, sigma=30, step=1).summary
    assert "failed on 2,000 samples against a normal with mean 500 and σ 30, rounded to" in stated


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("start", [100, BLOCK + 100])
def test_the_mean_and_sigma_are_those_of_all_the_samples(offset, start):
    samples = np.rint(1.2 * LONG).astype(float) + offset
    samples[start : start + 5000] -= 35
    own = pytest.approx((samples.mean() - offset, samples.std()), abs=1e-6)
    fitted, stated = verify(samples), verify(samples, **STANDARD)
    assert (fitted.mean - offset, fitted.sigma) == own
    assert (stated.sample_mean - offset, stated.sample_sigma) == own


def test_positions_have_enough_digits_to_differ():
    samples = 5e6 + 0.25 + np.random.default_rng(1).laplace(0, 4e-4, 5000)
    words = " ".join(check.finding for check in verify(samples).checks)
    ranges = re.findall(r"(5\S+) (?:\(\S+ )?to (5[\d.]+)", words)
    assert len(ranges) > 2
    assert all(5e6 < float(low) < float(high) for low, high in ranges)


def test_samples_far_from_the_stated_law_are_described_truly():
    result = verify(1000 + 50 * SHORT, **STANDARD)
    findings = {check.name: check.finding for check in result.failures}
    assert f"mean is {1000 + 50 * SHORT.mean():.3f}" in findings["mean"]
    assert f"deviation is {50 * SHORT.std():.3f}" in findings["variance"]


@pytest.mark.parametrize(
    ("samples", "options", "verdict"),
    [
        ([], {}, Verdict.TOO_FEW),
        (iter([]), STANDARD, Verdict.TOO_FEW),
        (SHORT[:99], {}, Verdict.TOO_FEW),
        (SHORT[:99], STANDARD, Verdict.TOO_FEW),
        (SHORT[:299], STANDARD, Verdict.TOO_FEW),
        (SHORT[:300], STANDARD, Verdict.PASSED),
        (3 * SHORT[:100], STANDARD, Verdict.FAILED),
        (np.rint(0.2 * SHORT), {}, Verdict.TOO_FEW),
        (np.sign(SHORT), {}, Verdict.TOO_FEW),
        (np.sign(SHORT), STANDARD, Verdict.FAILED),
        ([0.1, 13.0], STANDARD, Verdict.FAILED),
        ([0.1, np.nan], {}, Verdict.FAILED),
        (np.zeros(500), {}, Verdict.FAILED),
        (np.zeros(500), {"mean": 0, "sigma": 0.01}, Verdict.FAILED),
        (np.full(500, np.nan), {}, Verdict.FAILED),
        (np.full(500, -np.inf), STANDARD, Verdict.FAILED),
        (np.arange(5000), {}, Verdict.FAILED),
        (np.append(SHORT, 1.7e308), {}, Verdict.FAILED),
        (np.float32(np.append(SHORT, -3e38)), STANDARD, Verdict.FAILED),
        (SHORT * 1e307, STANDARD, Verdict.FAILED),
        (SHORT * 1e299, {}, Verdict.PASSED),
        (SHORT * 1e-290, {}, Verdict.PASSED),
        (np.float32(SHORT * 1e-36), {}, Verdict.PASSED),
    ],
)
def test_degenerate_samples_get_a_verdict(samples, options, verdict):
    result = verify(samples, **options)
    assert result.verdict is verdict
    assert result.passed == (verdict is Verdict.PASSED)
    assert json.loads(as_json(result))["verdict"] == verdict


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    st.lists(st.floats(), min_size=1, max_size=6),
    st.sampled_from([1, 150]),
    st.sampled_from([0, 300]),
    st.sampled_from([{}, STANDARD, {"mean": 0}, {"sigma": 1}]),
)
def test_any_floats_get_a_verdict_or_a_message(values, repeats, good, options):
    samples = np.append(np.tile(values, repeats), SHORT[:good])
    try:
        result = verify(samples, **options)
    except InputError:
        return
    assert json.loads(as_json(result))["count"] == len(samples)
    assert not (result.passed and repeats > 1)


@pytest.mark.parametrize(
    ("samples", "options", "words"),
    [
        (SHORT.reshape(-1, 2), {}, "one column"),
        ([[1, 2], [3, 4]], {}, "one column"),
        ([[1, 2], [3]], {}, "unequal length"),
        (["1.5", "2"], {}, "real numbers"),
        ("samples.csv", {}, "real numbers"),
        ([1.0, None], {}, "real numbers"),
        (SHORT + 0j, {}, "real numbers"),
        (SHORT > 0, {}, "real numbers"),
        (None, {}, "give an array"),
        (b"raw", {}, "give an array"),
        (SHORT, {"alpha": 0}, "alpha must be"),
        (SHORT, {"alpha": 5}, "alpha must be"),
        (SHORT, {"alpha": "0.1"}, "alpha must be"),
        (SHORT, {"sigma": 0}, "sigma must be"),
        (SHORT, {"sigma": -1}, "sigma must be"),
        (SHORT, {"mean": np.nan}, "mean must be"),
        (SHORT, {"step": np.inf}, "step must be"),
        (SHORT, {"limits": (3, -3)}, "limits must be"),
        (SHORT, {"mean": 1e6, "sigma": 1e-12}, "cannot resolve"),
    ],
)
def test_bad_input_is_refused_in_one_line(samples, options, words):
    with pytest.raises(InputError, match=words) as caught:
        verify(samples, **options)
    assert "\n" not in str(caught.value)


def test_assert_normal_returns_the_result_of_a_pass():
    assert assert_normal(5 + 2 * SHORT, 5, 2).count == len(SHORT)


def test_assert_normal_lists_the_findings():
    with pytest.raises(AssertionError, match=r"outliers \(p = .*\): A sample is impossibly far"):
        assert_normal(faulty.one_13_sigma_outlier(np.random.default_rng(1), 2000))


def test_assert_normal_does_not_accept_too_few():
    with pytest.raises(AssertionError, match="Cannot judge 10 samples"):
        assert_normal(SHORT[:10])


def test_imports_are_light():
    code = (
        "import sys, tinygauss.stats as s; assert 'numpy' not in sys.modules;"
        "s.verify([0.5] * 200); assert 'scipy.stats' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
