"""The board support with tests/boards/probe.c as its application, for quick builds and faults."""

import shutil
from pathlib import Path

from tinygauss.toolchain.boards import SOURCES

PROBE = Path(__file__).parents[1] / "boards" / "probe.c"


def probe_sources(folder):
    """Make a firmware folder that `firmware.build(sources=...)` takes."""
    shutil.copytree(SOURCES, folder, ignore=shutil.ignore_patterns("app", "bench", "lib"))
    (folder / "app").mkdir()
    shutil.copy(PROBE, folder / "app")
    return folder


def edit(path, old, new):
    """Replace text that must be there."""
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
