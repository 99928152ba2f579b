"""What the tests need to use the project from outside, as its manual says."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
PATH = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def run(*command, cwd=None, env=None):
    """Run a program, which must succeed, and return its standard output."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, "PATH": PATH, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def code_block(page, containing):
    """The one fenced block of a page that holds this text."""
    blocks = re.findall(r"^```\w+\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    (block,) = (block for block in blocks if containing in block)
    return block


def copy_work_tree(folder):
    """Copy what git tracks or would track, committed or not."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder
