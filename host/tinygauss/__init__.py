"""Fast, verified Gaussian random numbers for microcontrollers."""

from importlib import import_module
from typing import Any

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, which keeps start-up quick.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    return _load(name)
