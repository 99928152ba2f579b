"""The methods, as firmware/app/methods.c lists them."""

import re
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any

from tinygauss._twin import ffi, lib
from tinygauss.boards import SOURCES
from tinygauss.errors import InputError

_DTYPES = {lib.JOB_F32: "<f4", lib.JOB_Q15: "<i2", lib.JOB_Q31: "<i4"}


@dataclass(frozen=True)
class Method:
    name: str
    dtype: str
    entry: Any
    """The C `job_method`."""


def _listed() -> dict[str, Method]:
    first = ffi.cast("job_method *", lib.job_methods)
    entries = takewhile(lambda entry: entry.name, (first + index for index in count()))
    methods = (Method(ffi.string(e.name).decode(), _DTYPES[e.format], e) for e in entries)
    return {method.name: method for method in methods}


METHODS = _listed()
DEFAULT_METHOD = "ziggurat"
MAIN_METHODS = tuple(takewhile(lambda name: METHODS[name].dtype == "<f4", METHODS))
"""The float samplers of a normal that open the list; `run` takes these by default."""
COMPARISON_METHODS = tuple(
    re.findall(r'\{"(.+?)"', (SOURCES / "bench" / "bench_methods.c").read_text(encoding="utf-8"))
)
"""What the firmware has for comparison. They make N(0,1), and the twin has none of them."""

SETTINGS = {
    "mean": "the mean; leave it out",
    "sigma": "σ; leave it out",
    "fwhm": "the FWHM; leave it out",
    "low": "the lower bound; use the method truncated",
    "high": "the upper bound; use the method truncated",
    "correlation": "the correlation; use the method correlated",
    "table": "the table; use the method profile",
    "distribution": "the table's distribution; use the method profile",
}
"""The fields of a Job that only some methods read, each with what to tell those who give it."""

_SCALE = ("mean", "sigma", "fwhm")
_SETTINGS_OF = {
    "truncated": (*_SCALE, "low", "high"),
    "correlated": (*_SCALE, "correlation"),
    "envelope": (),
    "adaptive": (),
    "profile": ("table", "distribution"),
}


def settings_of(name: str) -> tuple[str, ...]:
    """Which of SETTINGS a method reads. One from someone's own firmware may read a table."""
    if name in COMPARISON_METHODS:
        return ()
    return _SETTINGS_OF.get(name, _SCALE if name in METHODS else (*_SCALE, "table"))


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name]


def check_status(status: int) -> None:
    """Turn a tg_status into an error."""
    if status != lib.TG_OK:
        raise InputError(f"the library refused: {ffi.string(lib.tg_status_text(status)).decode()}")
