import os
import sys

import pytest

from support.consumer import copy_work_tree, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The work tree as a git repository of one commit."""
    folder = copy_work_tree(tmp_path_factory.mktemp("repository") / "tinygauss")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *step, cwd=folder, env={"GIT_CONFIG_GLOBAL": os.devnull})
    return folder


@pytest.fixture(scope="session")
def dist(repository, tmp_path_factory):
    """What scripts/dist.py writes, run with the standard library alone."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-S", repository / "scripts" / "dist.py", folder, cwd=folder)
    return folder
