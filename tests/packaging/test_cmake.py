"""A stranger's CMake project. tests/examples builds one with add_subdirectory, for both cores."""

import json
from pathlib import Path

import numpy as np
import pytest

import tinygauss
from support.consumer import ROOT, code_block, run

pytestmark = pytest.mark.slow

START = (
    "cmake_minimum_required(VERSION 3.16)\nproject(app {language})\nadd_executable(app {main})\n"
)


def configure(folder, *options):
    """Each source's compiler arguments. Looking for Python is made an error."""
    no_python = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Python", "Python3")]
    options = ["-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *no_python, *options]
    run("cmake", "-B", "build", *options, cwd=folder, env={"CFLAGS": "", "CMAKE_BUILD_TYPE": ""})
    commands = json.loads((folder / "build" / "compile_commands.json").read_text())
    return {Path(entry["file"]).name: entry["command"].split() for entry in commands}


def levels(arguments):
    return [argument for argument in arguments if argument.startswith("-O")]


def test_fetch_content_from_a_project_in_cpp_alone(repository, tmp_path):
    (tmp_path / "main.cpp").write_text(code_block("docs/install.md", "int main"))
    (tmp_path / "CMakeLists.txt").write_text(
        START.format(language="CXX", main="main.cpp")
        + code_block("docs/install.md", "FetchContent_Declare").replace(
            "<repository URL>", repository.as_uri()
        )
        + "install(TARGETS app)\n"
    )
    commands = configure(tmp_path)
    assert levels(commands.pop("main.cpp")) == []
    assert commands.keys() == {path.name for path in repository.glob("firmware/lib/*/src/*.c")}
    assert all(levels(arguments) == ["-O2"] for arguments in commands.values())

    run("cmake", "--build", "build", cwd=tmp_path)
    run("cmake", "--install", "build", "--prefix", "installed", cwd=tmp_path)
    (program,) = (path for path in (tmp_path / "installed").rglob("*") if path.is_file())
    assert np.float32(run(program)) == tinygauss.Generator(42).standard_normal(9)[-1]


@pytest.mark.parametrize(
    ("line", "option", "expected"),
    [
        ("", "-DCMAKE_BUILD_TYPE=MinSizeRel", ["-Os"]),
        ("", "-DCMAKE_BUILD_TYPE=Debug", []),
        ("", "-DCMAKE_C_FLAGS=-g -O3", ["-O3"]),
        ("add_compile_options(-g -Og)", "-DCMAKE_BUILD_TYPE=", ["-Og"]),
        ("", f"-DCMAKE_TOOLCHAIN_FILE={ROOT / 'firmware' / 'toolchain.cmake'}", ["-O2"]),
    ],
    ids=["build type", "debug", "flags", "options", "cross"],
)
def test_the_projects_own_optimisation_wins(line, option, expected, tmp_path):
    (tmp_path / "main.c").touch()
    (tmp_path / "CMakeLists.txt").write_text(
        START.format(language="C", main="main.c")
        + f'{line}\nadd_subdirectory("{ROOT}" tinygauss)\n'
        + "target_link_libraries(app PRIVATE tinygauss::tinygauss)\n"
    )
    commands = configure(tmp_path, option, "-DTG_TABLES_IN_FLASH=ON")
    assert levels(commands["tg_seed.c"]) == expected
    assert "-DTG_TABLES_IN_FLASH" in commands["tg_seed.c"]
