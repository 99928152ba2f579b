"""Real PlatformIO without its registry.

A stand-in takes the place of the ststm32 platform. It starts from the same unhelpful defaults
(-Os, soft float, libstdc++), and uses the compiler and the `openocd` that are on PATH. Like the
real one, it drops unused code, and gives the linker none of the float flags in `build_flags`.
"""

import configparser
import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

from platformio.dependencies import get_core_dependencies

from tinygauss.toolchain import tools
from tinygauss.toolchain.boards import BOARDS, SOURCES

PLATFORM_VERSION = "19.6.0"
TOOLCHAIN_VERSION = "1.120301.0"

BUILDER = """
from SCons.Script import AlwaysBuild, Default, DefaultEnvironment

env = DefaultEnvironment()
programs = {"AR": "gcc-ar", "AS": "as", "CC": "gcc", "CXX": "g++", "RANLIB": "gcc-ranlib"}
env.Replace(**{key: f"arm-none-eabi-{name}" for key, name in programs.items()})
env.Replace(PROGNAME="firmware", PROGSUFFIX=".elf")
defaults = ["-Os", "-mthumb", "-mcpu=" + env.BoardConfig().get("build.cpu")]
env.Append(
    CCFLAGS=[*defaults, "-ffunction-sections", "-fdata-sections"],
    LINKFLAGS=[*defaults, "-Wl,--gc-sections"],
    LIBS=["c", "gcc", "m", "stdc++"],
)
image = env.BuildProgram()
Default(image)
if env.subst("$UPLOAD_PROTOCOL") == "stlink":
    AlwaysBuild(env.Alias("upload", image, "openocd $SOURCE"))
"""


class OfflinePlatformio:
    """A PlatformIO installation of its own in `folder`."""

    def __init__(self, folder):
        self.folder = Path(folder)
        scons_version = get_core_dependencies()["tool-scons"].lstrip("~")
        scons = self._install("tool", "tool-scons", scons_version)
        (scons / "scons.py").write_text("import SCons.Script\nSCons.Script.main()\n")
        self._install("tool", "toolchain-gccarmnoneeabi", TOOLCHAIN_VERSION)

        toolchain = {"type": "toolchain", "owner": "platformio", "version": "*"}
        platform = self._install(
            "platform",
            "ststm32",
            PLATFORM_VERSION,
            title="Stand-in for ST STM32",
            packages={"toolchain-gccarmnoneeabi": toolchain},
        )
        _write(platform / "builder" / "main.py", BUILDER)
        ini = configparser.ConfigParser()
        ini.read(SOURCES.parent / "platformio.ini")
        for board in BOARDS.values():
            name = ini[f"env:{board.name}"]["board"]
            description = {
                "name": name,
                "url": "",
                "vendor": "ST",
                "build": {"cpu": "cortex-m4", "mcu": board.chip, "f_cpu": f"{board.core_hz}L"},
                "upload": {"maximum_ram_size": board.ram_bytes, "maximum_size": board.flash_bytes},
            }
            _write(platform / "boards" / f"{name}.json", json.dumps(description))

    def execute(self, command, *, cwd=None, env=None):
        """Run any command with this installation and, where the system allows, no network."""
        settings = {
            "PLATFORMIO_CORE_DIR": str(self.folder),
            "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "no",
            "PLATFORMIO_DISABLE_UPGRADE_CHECK": "true",
        }
        return subprocess.run(
            [*_without_network(), *command],
            cwd=cwd,
            env={**os.environ, **settings, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, project, *arguments):
        """`pio run` in a project. It must succeed; its output is returned."""
        result = self.execute([tools.require("platformio"), "run", *arguments], cwd=project)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def _install(self, kind, name, version, **manifest):
        is_platform = kind == "platform"
        folder = self.folder / ("platforms" if is_platform else "packages") / name
        identity = {"name": name, "version": version}
        spec = {"owner": "platformio", "id": None, "name": name, "requirements": None, "uri": None}
        manifest_name = "platform.json" if is_platform else "package.json"
        _write(folder / manifest_name, json.dumps(identity | manifest))
        _write(folder / ".piopm", json.dumps({"type": kind, **identity, "spec": spec}))
        return folder


def copy_firmware_project(folder):
    """Copy platformio.ini and the firmware, so that a build leaves the checkout clean."""
    shutil.copytree(SOURCES, folder / "firmware")
    shutil.copy(SOURCES.parent / "platformio.ini", folder)
    return folder


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@functools.cache
def _without_network():
    command = ("unshare", "--net") if os.geteuid() == 0 else ("unshare", "--net", "--map-root-user")
    works = shutil.which("unshare") and not subprocess.run([*command, "true"]).returncode
    return command if works else ()
