"""Real `pio run` on our platformio.ini, and `flash` with a mock in OpenOCD's place."""

import configparser
import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
import zlib
from pathlib import Path

import pytest

import tinygauss
from support.platformio import OfflinePlatformio, copy_firmware_project
from support.probe import edit, probe_sources
from tinygauss.job import Job
from tinygauss.stats import verify
from tinygauss.targets import open_target
from tinygauss.toolchain.boards import BOARDS, SOURCES

pytestmark = pytest.mark.slow

INI = SOURCES.parent / "platformio.ini"
FLASH = """
import sys
from tinygauss import errors
from tinygauss.toolchain import flash
try:
    print(flash.flash("nucleo_f446re"))
except errors.ToolError as error:
    sys.exit(str(error))
"""


@pytest.fixture(scope="module")
def platformio(tmp_path_factory):
    return OfflinePlatformio(tmp_path_factory.mktemp("platformio"))


def image_of(project, board):
    return project / ".pio" / "build" / board / "firmware.elf"


def test_there_is_one_environment_for_each_board():
    ini = configparser.ConfigParser()
    ini.read(INI)
    assert {name[4:] for name in ini if name.startswith("env:")} == BOARDS.keys()


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_pio_run_builds_an_image_that_boots(board, platformio, tmp_path):
    project = copy_firmware_project(tmp_path / "my project")
    output = platformio.run(project, "--environment", board.name, "--verbose")
    image = image_of(project, board.name)

    settings = json.loads((SOURCES / "build.json").read_text())
    commands = [shlex.split(line) for line in re.findall("^arm-none-eabi-gcc .*", output, re.M)]
    *compiling, linking = commands
    assert len(compiling) == sum(len(list(SOURCES.glob(files))) for files in settings["sources"])
    for command in compiling:
        assert [flag for flag in command if flag.startswith("-O")] == ["-O2"]
        assert {*settings["cpu_flags"], *settings["compile_flags"]} <= set(command)
    assert {"-mfloat-abi=hard", "-nostartfiles"} <= set(linking)

    with open_target("model", board=board.name, image=image) as target:
        assert (target.identity.board, target.identity.clock_hz) == (board.name, board.core_hz)
    if board.name == "disco_f407vg":
        check_in_qemu(image)


def check_in_qemu(image):
    job = Job(method="ziggurat", seed=1)
    with open_target("qemu", image=image) as device, open_target("native") as twin:
        chunks = list(device.stream(job, 20_000))
        assert verify(chunks).passed
        assert zlib.crc32(b"".join(map(bytes, chunks))) == twin.checksum(job, 20_000)
        assert device.checksum(job, 10**6) == twin.checksum(job, 10**6)


def test_a_new_board_is_one_file_and_one_environment(platformio, tmp_path):
    definitions = probe_sources(tmp_path / "firmware") / "boards" / "definitions"
    shutil.copy(definitions / "nucleo_f411re.h", definitions / "mine.h")
    (tmp_path / INI.name).write_text(INI.read_text() + "\n[env:mine]\nboard = nucleo_f411re\n")
    platformio.run(tmp_path, "--environment", "mine")
    first = image_of(tmp_path, "mine").read_bytes()
    assert b"mine\0" in first

    edit(definitions / "mine.h", "CORE_MHZ 100", "CORE_MHZ 96")
    platformio.run(tmp_path, "--environment", "mine")
    assert image_of(tmp_path, "mine").read_bytes() != first


@pytest.fixture
def flash_from_wheel(platformio, tmp_path):
    """Runs `flash` from a package laid out as in the wheel, with this script as OpenOCD."""
    package = tmp_path / "site packages" / "tinygauss"
    package.mkdir(parents=True)
    sources = Path(tinygauss.__file__).parent
    shutil.copy(sources / "errors.py", package)
    shutil.copytree(sources / "toolchain", package / "toolchain")
    (package / "__init__.py").write_text("")
    probe_sources(package / "_firmware")
    shutil.copy(INI, package)
    env = {
        "PATH": os.pathsep.join(
            [str(tmp_path), sysconfig.get_path("scripts"), *os.get_exec_path()]
        ),
        "PYTHONPATH": os.pathsep.join([str(package.parent), sysconfig.get_path("purelib")]),
        "PYTHONDONTWRITEBYTECODE": "1",
        "TINYGAUSS_CACHE": str(tmp_path / "cache"),
    }

    def flash(openocd):
        (tmp_path / "openocd").write_text(f"#!/bin/sh\n{openocd}\n")
        (tmp_path / "openocd").chmod(0o755)
        before = set(package.rglob("*"))
        # Without -S, an editable installation would lead back to the checkout.
        result = platformio.execute([sys.executable, "-S", "-c", FLASH], cwd=tmp_path, env=env)
        assert set(package.rglob("*")) == before
        return result

    return flash


def test_flash_hands_the_boards_image_to_the_uploader(flash_from_wheel, tmp_path):
    result = flash_from_wheel(f'cp "$1" "{tmp_path}/flashed.elf"')
    assert result.returncode == 0, result.stdout
    flashed = (tmp_path / "flashed.elf").read_bytes()
    assert Path(result.stdout.strip()).read_bytes() == flashed
    assert b"nucleo_f446re\0" in flashed
    assert b"probe.c" in flashed


def test_flash_without_a_board_says_so(flash_from_wheel, tmp_path):
    result = flash_from_wheel("echo 'Error: open failed' >&2; exit 1")
    (line,) = result.stdout.splitlines()
    assert line.startswith("flashing nucleo_f446re failed: Error: open failed; no ST-LINK")
    assert "Error: open failed" in (tmp_path / "cache" / "flash.log").read_text()
