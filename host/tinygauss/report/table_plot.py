"""A picture of a profile against its table's samples."""

import io
import re
import warnings
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from tinygauss.errors import InputError
from tinygauss.files.output import OutputKind, StrPath
from tinygauss.profiles.comparison import Comparison
from tinygauss.report.text import printable

_MARK = "tinygauss table"
_MARKED_FIELD = {"png": "Software", "svg": "Creator", "pdf": "Creator"}
PLOT = OutputKind(
    "a plot",
    tuple(f".{kind}" for kind in _MARKED_FIELD),
    lambda content: bool(
        re.search(rb"(?:Software\0|<dc:title>|/Creator \()" + _MARK.encode(), content)
    ),
)
_PROFILE, _TABLE, _FILL = "#1c2430", "#c2410c", "#a9c8ee"
_STYLE = {"text.parse_math": False, "legend.frameon": False, "lines.linewidth": 1.0}


def plot_format(path: StrPath) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _MARKED_FIELD:
        raise InputError(f"Cannot plot to {path}. Give a name that ends in .png, .svg or .pdf.")
    return kind


def plot_table(curves: Comparison, kind: str = "png") -> bytes:
    """Above, the densities and a histogram of the C sampler's output. Below, the error in u."""
    table = curves.table
    picture = io.BytesIO()
    # A name may hold letters that the font lacks.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure((8, 5.5), layout="constrained")
        above, below = figure.subplots(2, sharex=True, height_ratios=(3, 1))
        label = f"{curves.samples:,} samples"
        above.stairs(curves.histogram, curves.edges, fill=True, color=_FILL, label=label)
        above.plot(curves.middles, curves.profile_density, color=_PROFILE, label="profile")
        above.plot(curves.middles, curves.table_density, "--", color=_TABLE, label="table")
        above.set_title(
            f"{printable(table.name)[-60:]}: {table.size:,} bytes, u-error {table.u_error:.2g}"
        )
        above.set_ylabel("density")
        above.legend()
        below.plot(curves.positions, curves.cdf_error, color=_TABLE)
        below.set(xlabel="position", ylabel="cdf error\nbefore rounding")
        figure.savefig(picture, format=kind, dpi=150, metadata={_MARKED_FIELD[kind]: _MARK})
    return picture.getvalue()
