"""Gives PlatformIO the sources and flags of build.json, which CMake reads too.

A script is needed because PlatformIO keeps the float flags in `build_flags` from the linker.
"""

import json
from pathlib import Path

from SCons.Script import DefaultEnvironment

env = DefaultEnvironment()
firmware = Path(env.subst("$PROJECT_SRC_DIR"))
settings = json.loads((firmware / "build.json").read_text(encoding="utf-8"))
linker_script = str(firmware / settings["linker_script"])
definition = str(firmware / "boards" / "definitions" / f"{env['PIOENV']}.h")

env.Replace(
    SRC_FILTER=[f"+<{pattern}>" for pattern in settings["sources"]],
    LDSCRIPT_PATH=linker_script,
)
env.Append(
    CPPPATH=[str(firmware / folder) for folder in settings["includes"]],
    CPPDEFINES=[("BOARD_ID", env["PIOENV"])],
    CCFLAGS=[*settings["cpu_flags"], settings["optimize"], *settings["compile_flags"]],
    CFLAGS=settings["c_flags"],
    LINKFLAGS=[*settings["cpu_flags"], *settings["link_flags"]],
    LIBS=settings["libraries"],
)


def compile_for_board(env, source):
    """SCons cannot follow an #include of a macro, so it is told of the board's file."""
    compiled = env.Object(source)
    env.Depends(compiled, definition)
    return compiled


env.AddBuildMiddleware(compile_for_board)
env.Depends("$BUILD_DIR/firmware.elf", linker_script)
