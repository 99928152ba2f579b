from contextlib import closing

import pytest

from support.link_mock import compile_app
from support.link_wire import Wire
from tinygauss.targets.native import NativeTarget
from tinygauss.toolchain import firmware


@pytest.fixture(scope="session")
def image():
    return firmware.build()


@pytest.fixture
def wire(image):
    with closing(Wire(image)) as wire:
        yield wire


@pytest.fixture(scope="session")
def mock_library(tmp_path_factory):
    return compile_app(tmp_path_factory.mktemp("mock") / "app.so", "-shared", "-fPIC")


@pytest.fixture(scope="session")
def twin():
    with NativeTarget() as twin:
        yield twin
