"""Every method's record is true to the C lists, and gets these tests with no further work."""

from dataclasses import replace

import numpy as np
import pytest

from support.library import job_for
from tinygauss import Generator, InputError, Job, ToolError, open_target, verify_target
from tinygauss.bench.peers import build_with_peers
from tinygauss.sampling import twin
from tinygauss.sampling.method import PARAMETER_SLOTS, Kind
from tinygauss.sampling.methods import ALL_METHODS, METHODS
from tinygauss.targets.model import ModelTarget
from tinygauss.toolchain.boards import DEFAULT_BOARD

TWIN = open_target("native")
DTYPES = {name: method.dtype for name, method in METHODS.items()}


@pytest.mark.parametrize(
    ("dtypes", "name"),
    [
        ({**DTYPES, "new": "<f4"}, "new"),
        ({**DTYPES, "polar": "<i2"}, "polar"),
        ({name: dtype for name, dtype in DTYPES.items() if name != "polar"}, "polar"),
    ],
)
def test_a_record_that_differs_from_the_c_list_is_named(dtypes, name):
    with pytest.raises(ToolError, match=f"differ on {name};"):
        twin.check_methods(dtypes)


@pytest.mark.slow
def test_the_firmware_with_every_peer_has_exactly_the_recorded_methods():
    with ModelTarget(image=build_with_peers(DEFAULT_BOARD)) as target:
        assert set(target.identity.methods) == set(ALL_METHODS)


@pytest.mark.parametrize("name", METHODS)
def test_every_method_follows_the_distribution_in_its_record(name):
    assert verify_target(TWIN, [job_for(name)], 200_000).passed


@pytest.mark.parametrize("name", [name for name in METHODS if METHODS[name].kind is Kind.NORMAL])
def test_the_generator_has_every_plain_normal(name):
    record, job = METHODS[name], Job(name, seed=3, mean=5, sigma=100)
    made = Generator(3).normal(5, 100, 50, method=record.family or name, dtype=record.dtype)
    assert np.array_equal(made, next(TWIN.stream(job, 50)))


@pytest.mark.parametrize("name", [name for name in METHODS if METHODS[name].parameters])
def test_parameters_have_slots_of_their_own_and_survive_a_copy(name):
    slots = [parameter.slot for parameter in METHODS[name].parameters]
    assert len(set(slots) & set(range(PARAMETER_SLOTS))) == len(slots)
    job = Job(name, **Job(name).arguments())
    assert replace(job, stream=1).arguments() == job.arguments()
    assert len({job, replace(job), replace(job, stream=1)}) == 2
    with pytest.raises(InputError, match="ziggurat would ignore"):
        replace(job, method="ziggurat")


def test_a_misspelt_parameter_is_refused():
    with pytest.raises(InputError, match="no method has a parameter 'lo'"):
        Job("truncated", lo=1)
