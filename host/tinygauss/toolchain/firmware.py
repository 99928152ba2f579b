"""Builds firmware images with CMake, and keeps the recent ones in the user's cache."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from filelock import BaseFileLock, FileLock, Timeout

from tinygauss.errors import ToolError
from tinygauss.toolchain import tools
from tinygauss.toolchain.boards import DEFAULT_BOARD, SOURCES, find_board

__all__ = ["SOURCES", "build", "cache_folder"]

KEPT_IMAGES = 32

_HINTS = {
    r"(stdint|string|math)\.h: No such file|cannot find -l[cm]\b": (
        f"the compiler's C library is missing: {tools.remedy(tools.COMPILER)}"
    )
}

# A process holds a lock in each cache entry that it was given, until it ends.
_claims: dict[Path, BaseFileLock] = {}


def cache_folder() -> Path:
    """Where builds are kept: TINYGAUSS_CACHE, or else the system's place for caches."""
    chosen = os.environ.get("TINYGAUSS_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("tinygauss")


def build(
    board: str = DEFAULT_BOARD,
    *,
    optimize: str | None = None,
    defines: Mapping[str, str] | None = None,
    sources: Path = SOURCES,
) -> Path:
    """The ELF image for a board, built unless it is in the cache.

    `optimize` replaces the -O2 of build.json, and `defines` are CMake cache variables. Beside the
    image lie firmware.map and compile_commands.json. They stay at least until this process ends.
    """
    compiler = tools.require(tools.COMPILER)
    variables = {"TG_BOARD": find_board(board).name, "CMAKE_C_COMPILER": compiler.as_posix()}
    if optimize is not None:
        variables["TG_OPTIMIZE"] = optimize
    variables.update(defines or {})
    sources = sources.absolute()
    try:
        while True:
            key = _fingerprint(sources, compiler, variables)
            entry = cache_folder() / "images" / f"{board}-{key}"
            image = entry / "firmware.elf"
            _claim(entry)
            with FileLock(entry / "build.lock"):
                if image.exists():
                    return image
                folder = _compile(sources, entry, variables)
                # An image of files that were edited meanwhile does not belong under this key.
                if key == _fingerprint(sources, compiler, variables):
                    for name in ("compile_commands.json", "firmware.map", image.name):
                        (folder / name).replace(entry / name)
                    return image
    except OSError as error:
        raise ToolError(
            f"cannot build the firmware ({error}): set TINYGAUSS_CACHE to a writable folder"
        ) from None


def _fingerprint(sources: Path, compiler: Path, variables: Mapping[str, str]) -> str:
    installed = compiler.stat()
    parts: list[object] = [sources, installed.st_size, installed.st_mtime_ns]
    parts += sorted(variables.items())
    for path in sorted(sources.rglob("[!.]*")):
        if path.is_file():
            parts += [path, hashlib.sha256(path.read_bytes()).digest()]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _compile(sources: Path, entry: Path, variables: Mapping[str, str]) -> Path:
    folder = entry / "build"
    shutil.rmtree(folder, ignore_errors=True)
    cmake, ninja = tools.require("cmake"), tools.require("ninja")
    options = [f"-D{name}={value}" for name, value in variables.items()]
    options += ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja.as_posix()}"]
    options += [f"-DCMAKE_TOOLCHAIN_FILE={(sources / 'toolchain.cmake').as_posix()}"]
    steps: list[list[str | Path]] = [
        [cmake, "-S", sources, "-B", folder, *options],
        [ninja, "-C", folder],
    ]
    for step in steps:
        tools.run(step, doing="building the firmware", log=entry / "build.log", hints=_HINTS)
    return folder


def _claim(entry: Path) -> None:
    """Mark an entry as in use, and make room for it if it is new."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.parent.with_suffix(".lock")):
        is_new = not entry.exists()
        entry.mkdir(exist_ok=True)
        os.utime(entry)
        claim = entry / f"{os.getpid()}.claim"
        if is_new or claim not in _claims:
            _in_use(entry)  # drops the claims of processes that have ended
            _claims.pop(claim, None)
            _claims[claim] = FileLock(claim, thread_local=False)
            _claims[claim].acquire()
        if is_new:
            newest_first = sorted(entry.parent.glob("*-*"), key=os.path.getmtime, reverse=True)
            for old in newest_first[KEPT_IMAGES:]:
                if not _in_use(old):
                    shutil.rmtree(old, ignore_errors=True)


def _in_use(entry: Path) -> bool:
    for claim in entry.glob("*.claim"):
        try:
            with FileLock(claim, timeout=0):
                pass
        except Timeout:
            return True
        claim.unlink(missing_ok=True)
    return False
