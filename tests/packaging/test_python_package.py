"""The package as pip installs it, used from an empty folder.

Each installation is a virtual environment that borrows this one's dependencies. Its .pth files are
not read, so an editable installation of the checkout stays out of sight.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import tinygauss
from support.consumer import PATH, ROOT, code_block, run
from tinygauss.toolchain import firmware

pytestmark = pytest.mark.slow

STRAY = ["notes.txt", "capture.npy", "firmware/.main.c.swp", "firmware/build/firmware.elf"]
STRAY += ["host/tinygauss/job.py.orig", "firmware/__pycache__/script.pyc"]
RUN = ["run", "--method", "ziggurat", "-n", "2000", "--json"]


class Installation:
    def __init__(self, folder, requirement):
        self.folder = folder
        venv.create(folder / "venv", symlinks=True)
        self.scripts = folder / "venv" / "bin"
        (self.site,) = folder.glob("venv/lib/python*/site-packages")
        (self.site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        for name in ("cmake", "ninja"):
            (self.scripts / name).symlink_to(shutil.which(name, path=PATH))
        self.env = {"PATH": PATH, "PYTHONPATH": "", "TINYGAUSS_CACHE": str(folder / "cache")}
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
        self.python("-m", "pip", "install", *offline, "--no-compile", "-I", requirement)

    def python(self, *arguments, **env):
        return run(self.scripts / "python", *arguments, cwd=self.folder, env=self.env | env)

    def command(self, *arguments, cwd, **env):
        return subprocess.run(
            [self.scripts / "tinygauss", *arguments],
            cwd=cwd,
            env={**os.environ, **self.env, **env},
            capture_output=True,
            text=True,
        )

    def check_run(self, folder, *options):
        folder.mkdir()
        result = self.command(*RUN, *options, cwd=folder)
        assert result.returncode == 0, result.stderr
        assert json.loads(result.stdout)
        (report,) = folder.iterdir()
        assert "Kolmogorov" in report.read_text()


def files_in(folder, *patterns):
    paths = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix() for path in paths}


@pytest.fixture(scope="module")
def built(repository, tmp_path_factory):
    """The sdist and the wheel of a checkout that has been worked in."""
    checkout = shutil.copytree(repository, tmp_path_factory.mktemp("used") / "tinygauss")
    for name in STRAY:
        (checkout / name).parent.mkdir(exist_ok=True)
        (checkout / name).touch()
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", "--wheel", cwd=checkout)
    return {path.suffix: path for path in (checkout / "dist").iterdir()}


@pytest.fixture(scope="module")
def from_wheel(built, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("from wheel"), built[".whl"])


def test_the_sdist_holds_the_sources_and_nothing_stray(built, repository):
    with tarfile.open(built[".gz"]) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    expected = files_in(repository, "firmware/**/*", "host/**/*", "CHANGELOG.md")
    expected |= {"CMakeLists.txt", "LICENSE", "README.md", "platformio.ini", "pyproject.toml"}
    assert names == expected | {"PKG-INFO"}


def test_the_wheel_holds_package_and_firmware_and_nothing_stray(built, repository):
    with zipfile.ZipFile(built[".whl"]) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    expected = files_in(repository / "host", "tinygauss/**/*")
    expected |= {f"tinygauss/_{name}" for name in files_in(repository, "firmware/**/*")}
    assert names == expected | {"tinygauss/_twin.abi3.so", "tinygauss/platformio.ini"}


def test_one_wheel_serves_every_python_from_3_11(built):
    _name, _version, python, abi, _platform = built[".whl"].stem.split("-")
    assert (python, abi) == ("cp311", "abi3")


def test_an_installation_sees_nothing_of_the_checkout(from_wheel):
    script = """
import sys
from tinygauss import _twin
from tinygauss.toolchain import boards, flash
print(_twin.__file__, flash.__file__, boards.SOURCES, *sys.path, sep="\\n")
"""
    twin, module, sources, *search = map(Path, from_wheel.python("-c", script).splitlines())
    assert twin.parent == module.parents[1] == sources.parent == from_wheel.site / "tinygauss"
    assert ROOT / "host" not in search


def test_two_runs_at_once_share_a_cold_cache(from_wheel, tmp_path):
    cache = from_wheel.folder / "cache"
    assert not list(cache.rglob("*.elf"))
    before = files_in(from_wheel.site, "tinygauss/_firmware/**/*")
    with ThreadPoolExecutor() as pool:
        list(pool.map(from_wheel.check_run, [tmp_path / "one", tmp_path / "two é"]))
    assert len(list(cache.rglob("firmware.elf"))) == 1
    assert files_in(from_wheel.site, "tinygauss/_firmware/**/*") == before


def check_like_wheel(installation, from_wheel):
    """With the same files as the wheel's, it need not build the firmware once more."""
    ours, wheels = installation.site, from_wheel.site
    names = {name for name in files_in(wheels, "tinygauss/**/*") if "__pycache__" not in name}
    assert files_in(ours, "tinygauss/**/*") == names
    for name in names:
        assert name.endswith(".so") or (ours / name).read_bytes() == (wheels / name).read_bytes()
    installation.check_run(installation.folder / "work", "--image", firmware.build())


def test_run_from_the_sdist(built, from_wheel, tmp_path):
    check_like_wheel(Installation(tmp_path, built[".gz"]), from_wheel)


def test_run_from_a_git_url(repository, from_wheel, tmp_path):
    line = code_block("docs/install.md", 'pip install "git')
    *_, requirement = shlex.split(line.replace("<repository URL>", repository.as_uri()))
    check_like_wheel(Installation(tmp_path, requirement), from_wheel)


def test_flash_hands_platformio_a_whole_project(from_wheel, repository, tmp_path):
    mock = from_wheel.scripts / "platformio"
    mock.write_text(
        f'#!/bin/sh\ncp -R . "{tmp_path}/project"\n'
        "mkdir -p .pio/build/nucleo_f446re && touch .pio/build/nucleo_f446re/firmware.elf\n"
    )
    mock.chmod(0o755)
    try:
        cache = {"TINYGAUSS_CACHE": str(tmp_path / "cache")}
        result = from_wheel.command("flash", "--board", "nucleo_f446re", cwd=tmp_path, **cache)
    finally:
        mock.unlink()
    assert result.returncode == 0, result.stderr
    expected = files_in(repository, "platformio.ini", "firmware/**/*")
    assert files_in(tmp_path / "project", "**/*") == expected


def test_the_twin_and_verify_need_no_other_program(from_wheel, tmp_path):
    path = tmp_path / "samples.npy"
    script = "import numpy, tinygauss; numpy.save(%r, tinygauss.Generator(7).normal(size=9999))"
    from_wheel.python("-c", script % str(path), PATH=str(tmp_path))
    assert np.array_equal(np.load(path), tinygauss.Generator(7).normal(size=9999))
    result = from_wheel.command("verify", path, cwd=tmp_path, PATH=str(tmp_path))
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("missing", ["arm-none-eabi-gcc", "qemu-system-arm"])
def test_a_missing_tool_gets_one_line(from_wheel, missing, tmp_path):
    # With an image at hand, QEMU is the first program that is needed.
    image = ["--image", firmware.build()] if missing == "qemu-system-arm" else []
    result = from_wheel.command("run", *image, cwd=tmp_path, PATH=str(tmp_path))
    (line,) = result.stderr.splitlines()
    assert result.returncode == 3
    assert f"{missing} is not installed: run `" in line
