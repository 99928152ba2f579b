"""Downloads source distributions with pip, so that the user's pip settings apply.

pip asks a package's build backend for the package's name and version, even for a download.
NumPy's backend compiles all of NumPy before it answers. So we give pip a stand-in backend, which
answers from the archive's PKG-INFO file. No code from the archive is run.
"""

import os
import sys
import tarfile
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from tinygauss.toolchain import tools

_STAND_IN_BACKEND = """
import email, os, shutil, sys

def prepare_metadata_for_build_wheel(metadata_directory, config_settings=None):
    with open("PKG-INFO", "rb") as file:
        name = email.message_from_binary_file(file)["Name"].replace("-", "_") + ".dist-info"
    os.mkdir(os.path.join(metadata_directory, name))
    shutil.copy("PKG-INFO", os.path.join(metadata_directory, name, "METADATA"))
    return name

__legacy__ = sys.modules[__name__]  # what pip uses for a package that has only a setup.py
"""
# The modules that the stand-in replaces: NumPy's backend, and pip's default.
_BACKEND_FILES = ("mesonpy.py", "setuptools/__init__.py", "setuptools/build_meta.py")

_HINTS = {
    r"No module named pip": 'install pip, for example as part of "tinygauss[peers]"',
    r"DO NOT MATCH THE HASHES": "the file is damaged or is not the expected one: try again",
    r"": "check the network, and the settings that `pip config list` shows",
}


@dataclass(frozen=True)
class SourceDistribution:
    """One release of a Python package, and the SHA-256 digest of its .tar.gz archive."""

    name: str
    version: str
    sha256: str


def download_files(source: SourceDistribution, paths: Collection[str]) -> dict[str, bytes]:
    """The contents of the files at `paths`, which are relative to the archive's top folder."""
    with tempfile.TemporaryDirectory(prefix="tinygauss-") as folder:
        contents = {}
        with tarfile.open(_download_archive(source, Path(folder)), "r|gz") as archive:
            for member in archive:
                path = member.name.partition("/")[2]
                if path in paths and (file := archive.extractfile(member)):
                    contents[path] = file.read()
        return contents


def _download_archive(source: SourceDistribution, folder: Path) -> Path:
    backends = folder / "backends"
    for name in _BACKEND_FILES:
        (backends / name).parent.mkdir(parents=True, exist_ok=True)
        (backends / name).write_text(_STAND_IN_BACKEND, encoding="ascii")
    search_path = filter(None, [str(backends), os.environ.get("PYTHONPATH")])

    # pip takes a digest only from a requirements file. It checks it before it unpacks the archive.
    requirements = folder / "requirements.txt"
    requirement = f"{source.name}=={source.version} --hash=sha256:{source.sha256}"
    requirements.write_text(requirement, encoding="ascii")

    options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--use-pep517"]
    tools.run(
        [sys.executable, "-m", "pip", "download", *options, "-r", requirements, "--dest", folder],
        doing=f"downloading the sources of {source.name} {source.version}",
        env={"PYTHONPATH": os.pathsep.join(search_path)},
        hints=_HINTS,
    )
    (archive,) = folder.glob("*.tar.gz")
    return archive
