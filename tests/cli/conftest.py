import subprocess
import sys

import pytest


@pytest.fixture
def tinygauss(tmp_path):
    """Run the command as a user would, in an empty folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "tinygauss", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run
