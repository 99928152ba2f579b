"""A picture of a profile against its table's samples."""

import io
import re
import warnings
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from tinygauss.errors import InputError
from tinygauss.files.output import OutputKind, StrPath
from tinygauss.profiles.table import Table
from tinygauss.report.text import printable
from tinygauss.targets.native import NativeTarget

_MARK = "tinygauss table"
_MARKED_FIELD = {"png": "Software", "svg": "Creator", "pdf": "Creator"}
PLOT = OutputKind(
    "a plot",
    tuple(f".{kind}" for kind in _MARKED_FIELD),
    lambda content: bool(
        re.search(rb"(?:Software\0|<dc:title>|/Creator \()" + _MARK.encode(), content)
    ),
)
_SAMPLES, _BINS, _POINTS = 10**6, 200, 4000
_PROFILE, _TABLE, _FILL = "#1c2430", "#c2410c", "#a9c8ee"
_STYLE = {"text.parse_math": False, "legend.frameon": False, "lines.linewidth": 1.0}


def plot_format(path: StrPath) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _MARKED_FIELD:
        raise InputError(f"Cannot plot to {path}. Give a name that ends in .png, .svg or .pdf.")
    return kind


def plot_table(table: Table, kind: str = "png") -> bytes:
    """Above, the densities and a histogram of the C sampler's output. Below, the error in u."""
    law = table.law
    least, lower, upper, most = law.ppf([1e-5, 0.1, 0.9, 1 - 1e-5])
    reach = 3 * (upper - lower)  # a heavy tail would squeeze the rest into a line
    span = max(least, lower - reach), min(most, upper + reach)
    x = np.linspace(*span, _POINTS)
    wanted, held = table.profile.cdf(x), law.cdf(x)
    samples = np.concatenate(list(NativeTarget().stream(table.job(), _SAMPLES)))
    counts, edges = np.histogram(samples.astype(np.float64), _BINS, span)

    picture = io.BytesIO()
    # A name may hold letters that the font lacks.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure((8, 5.5), layout="constrained")
        above, below = figure.subplots(2, sharex=True, height_ratios=(3, 1))
        density = counts / _SAMPLES / np.diff(edges)
        above.stairs(density, edges, fill=True, color=_FILL, label=f"{_SAMPLES:,} samples")
        middles = (x[:-1] + x[1:]) / 2
        above.plot(middles, np.diff(wanted) / np.diff(x), color=_PROFILE, label="profile")
        above.plot(middles, np.diff(held) / np.diff(x), "--", color=_TABLE, label="table")
        above.set_title(
            f"{printable(table.name)[-60:]}: {table.size:,} bytes, u-error {table.u_error:.2g}"
        )
        above.set_ylabel("density")
        above.legend()
        below.plot(x, held - wanted, color=_TABLE)
        below.set(xlabel="position", ylabel="cdf error\nbefore rounding")
        figure.savefig(picture, format=kind, dpi=150, metadata={_MARKED_FIELD[kind]: _MARK})
    return picture.getvalue()
