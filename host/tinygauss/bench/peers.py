"""Builds firmware with other libraries' samplers in it. firmware/bench/peers has their callers."""

import re
import tarfile
import tempfile
from pathlib import Path

from tinygauss.errors import ToolError
from tinygauss.files import write_file
from tinygauss.results import Identity
from tinygauss.sampling.method import Kind
from tinygauss.sampling.methods import method_named
from tinygauss.toolchain import firmware

NUMPY_VERSION = "2.4.6"
_NUMPY_SHA256 = "f3a3570c4a2a16746ac2c31a7c7c7b0c186b95ce902e33db6f28094ed7387dda"
_NUMPY_FOLDER = f"numpy-{NUMPY_VERSION}/numpy/random/src/distributions"
_NUMPY_FUNCTION = re.compile(r"^float random_standard_normal_f\(.*?^}", re.DOTALL | re.MULTILINE)


def build_with_peers(board: str) -> Path:
    folder = firmware.cache_folder() / f"numpy-{NUMPY_VERSION}"
    header = folder / "numpy_normal.h"
    try:
        if not header.exists():
            folder.mkdir(parents=True, exist_ok=True)
            write_file(header, _numpy_sampler())
    except OSError as error:
        raise ToolError(f"cannot get NumPy's sources ({error}); check the network") from None
    try:
        return firmware.build(board, defines={"TG_PEERS": folder.as_posix()})
    except ToolError as error:
        error.add_note(
            "The peers need Boost's headers and the C++ library for Arm: on Debian, "
            "`sudo apt install libboost-dev libstdc++-arm-none-eabi-newlib`."
        )
        raise


def outside_methods(identity: Identity) -> list[str]:
    """The firmware's samplers that are not this library's."""
    return [name for name in identity.methods if method_named(name).kind is Kind.OUTSIDE]


def _numpy_sampler() -> str:
    """NumPy's tables and its float32 sampler, from its source distribution."""
    try:
        from pypi_simple import DigestMismatchError, PyPISimple
    except ImportError:
        raise ToolError(
            '--peers downloads NumPy\'s sources: `pip install "tinygauss[peers]"`'
        ) from None
    with PyPISimple() as index, tempfile.TemporaryDirectory() as folder:
        packages = index.get_project_page("numpy", timeout=60).packages
        package = next((p for p in packages if p.digests.get("sha256") == _NUMPY_SHA256), None)
        if package is None:
            raise ToolError(f"the package index has no sources of NumPy {NUMPY_VERSION}")
        archive = Path(folder, package.filename)
        try:
            index.download_package(package, archive, timeout=60)
        except DigestMismatchError:
            raise ToolError("NumPy's sources arrived damaged; try again") from None
        with tarfile.open(archive) as sources:
            tables, code = (
                _member_text(sources, name) for name in ("ziggurat_constants.h", "distributions.c")
            )
    return f"{tables}\nstatic inline {_NUMPY_FUNCTION.findall(code)[0]}\n"


def _member_text(sources: tarfile.TarFile, name: str) -> str:
    member = sources.extractfile(f"{_NUMPY_FOLDER}/{name}")
    assert member is not None  # the archive's digest is pinned
    return member.read().decode()
