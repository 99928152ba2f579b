import pytest

from support.probe import probe_sources
from tinygauss.toolchain import firmware


@pytest.fixture
def sources(tmp_path, empty_cache):
    """The probe's sources to change at will, and an empty cache. Both paths have spaces."""
    return probe_sources(tmp_path / "my firmware")


@pytest.fixture(scope="session")
def probe_image(tmp_path_factory):
    """A function from a board's name to the probe's image for it."""
    folder = tmp_path_factory.mktemp("probe")
    unchanged = probe_sources(folder / "firmware")

    def build(board="disco_f407vg"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TINYGAUSS_CACHE", str(folder / "cache"))
            return firmware.build(board, sources=unchanged)

    return build
