"""Fast, verified Gaussian random numbers for microcontrollers.

Names load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tinygauss.callbacks import Hull as Hull
    from tinygauss.covariance import cholesky as cholesky
    from tinygauss.errors import InputError as InputError
    from tinygauss.errors import LinkError as LinkError
    from tinygauss.errors import TinygaussError as TinygaussError
    from tinygauss.errors import ToolError as ToolError
    from tinygauss.files import read_samples as read_samples
    from tinygauss.files import write_samples as write_samples
    from tinygauss.generator import Generator as Generator
    from tinygauss.generator import quantile as quantile
    from tinygauss.job import Job as Job
    from tinygauss.profiles import Profile as Profile
    from tinygauss.profiles import load_profile as load_profile
    from tinygauss.profiles import make_table as make_table
    from tinygauss.ranges import sigma_from_fwhm as sigma_from_fwhm
    from tinygauss.stats import assert_normal as assert_normal
    from tinygauss.stats import verify as verify
    from tinygauss.targets import open_target as open_target
    from tinygauss.workflows import run as run
    from tinygauss.workflows import verify_target as verify_target

_HOMES = {
    "callbacks": ("Hull",),
    "covariance": ("cholesky",),
    "profiles": ("Profile", "load_profile", "make_table"),
    "ranges": ("sigma_from_fwhm",),
    "errors": ("InputError", "LinkError", "TinygaussError", "ToolError"),
    "files": ("read_samples", "write_samples"),
    "generator": ("Generator", "quantile"),
    "job": ("Job",),
    "stats": ("assert_normal", "verify"),
    "targets": ("open_target",),
    "workflows": ("run", "verify_target"),
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
