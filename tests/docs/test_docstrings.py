"""Every public call explains itself in help(), and its example runs."""

import doctest
import importlib
import inspect
import pkgutil

import pytest

import tinygauss
from tinygauss import Generator

MODULES = [
    module.name
    for module in pkgutil.walk_packages(tinygauss.__path__, "tinygauss.")
    if not module.name.endswith(("__main__", "_twin")) and "._firmware" not in module.name
]
CALLS = {
    **{name: getattr(tinygauss, name) for name in tinygauss.__all__ if not name.endswith("Error")},
    **{
        f"Generator.{name}": member
        for name, member in inspect.getmembers(Generator, inspect.isroutine)
        if not name.startswith("_")
    },
}


@pytest.mark.parametrize("name", CALLS)
def test_a_public_call_has_parameters_and_an_example(name):
    words = inspect.getdoc(CALLS[name])
    assert "Parameters\n-" in words
    assert "Examples\n--------\n" in words


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.attempted for result in results) > len(CALLS)
    assert sum(result.failed for result in results) == 0
