"""The real firmware on the model."""

import zlib

import numpy as np
import pytest

from tinygauss.job import Job
from tinygauss.model.port import ModelPort
from tinygauss.targets.model import ModelTarget
from tinygauss.targets.native import NativeTarget

JOB = Job(method="ziggurat", seed=7)


@pytest.fixture(scope="module")
def target():
    with ModelTarget() as opened:
        yield opened


def samples(target, job, count):
    return np.concatenate(list(target.stream(job, count))).tobytes()


def test_identity(target):
    identity = target.identity
    assert (identity.target, identity.timing, identity.clock_hz) == ("model", "modelled", 168e6)


@pytest.mark.parametrize("method", ["ziggurat", "box-muller", "polar"])
def test_samples_are_the_twins(target, method):
    job, twin = Job(method=method, seed=3), NativeTarget()
    assert samples(target, job, 5000) == samples(twin, job, 5000)
    assert target.checksum(job, 300_000) == twin.checksum(job, 300_000)


def test_counting_does_not_change_what_the_code_computes(target):
    counted = super(ModelTarget, target).checksum(JOB, 20_000)
    assert counted == zlib.crc32(samples(NativeTarget(), JOB, 20_000))


def test_a_timing_is_the_same_whatever_ran_before(target):
    with ModelTarget() as fresh:
        expected = fresh.time(JOB, 256, 80)
    target.time(Job(method="polar"), 64, 3)
    unfinished = target.stream(Job(method="box-muller"), 10**6)
    next(unfinished)
    assert target.time(JOB, 256, 80) == expected
    assert len(next(unfinished)) > 0
    assert target.time(JOB, 256, 80) == expected


def test_a_timing_is_the_same_however_reads_are_cut(target, monkeypatch):
    expected = target.time(JOB, 256, 20)
    read = ModelPort.read

    def read_in_small_steps(port, _size):
        for _ in range(10_000):
            if not port.machine.chip.from_device:
                port.machine.run(1e-6)
        return read(port, 1)

    monkeypatch.setattr(ModelPort, "read", read_in_small_steps)
    assert target.time(JOB, 256, 20) == expected


def test_the_firmware_handles_the_counters_wrap(target):
    expected = target.time(JOB, 1024, 1)
    system = target.machine.system
    system.cycle_count = 0
    target.time(JOB, 1024, 1)
    whole_request = system.cycle_count
    # Steps shorter than the timed call, so that at least one wrap falls inside it.
    for cycles_to_wrap in range(1, whole_request, expected.total // 2):
        system.cycle_count = 2**32 - cycles_to_wrap
        assert target.time(JOB, 1024, 1) == expected


def test_wait_states_cost_cycles_but_few(target):
    with ModelTarget(wait_states=False) as ideal:
        unstalled = ideal.time(JOB, 1024, 10).total
    assert unstalled < target.time(JOB, 1024, 10).total < 1.5 * unstalled


def test_the_profile_accounts_for_the_firmwares_own_timing():
    calls, passing_arguments = 10, 12
    with ModelTarget(wait_states=False) as ideal:
        total = ideal.time(JOB, 512, calls).total
        profile = ideal.profile(JOB, 512, calls)
    assert 0 < total - profile.cycles <= calls * passing_arguments
    assert {each.name: each.calls for each in profile.functions}["tg_ziggurat_f32"] == calls
    assert profile.stack_bytes > 0
