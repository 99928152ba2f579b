"""`tinygauss table`, and the --profile option of other commands."""

from __future__ import annotations

import csv
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tinygauss.cli import options
from tinygauss.cli.display import print_json, watch
from tinygauss.errors import InputError

if TYPE_CHECKING:
    from tinygauss.profiles import Table

_PROFILE_HELP = 'A file of positions and intensities, or a SciPy name such as "gamma(2, scale=3)".'

ProfileFile = Annotated[str | None, typer.Option("--profile", metavar="FILE", help=_PROFILE_HELP)]
Radial = Annotated[bool, typer.Option("--radial", help="Weight a profile by radius.")]
Range = Annotated[
    tuple[float, float] | None,
    typer.Option(metavar="LOW HIGH", help="Keep only a profile's rows between these positions."),
]
Baseline = Annotated[
    str | None,
    typer.Option(metavar="VALUE|auto", help="Subtract this from a profile, and remove the noise."),
]
Columns = Annotated[
    str | None,
    typer.Option(
        metavar="POSITION,INTENSITY", help="A profile's two columns, by name or by position from 1."
    ),
]


def table(
    profile: Annotated[str, typer.Argument(help=_PROFILE_HELP)],
    output: Annotated[
        Path,
        typer.Option(
            "-o", "--output", metavar="FILE.c", help="The C source; FILE.h is written beside it."
        ),
    ],
    radial: Radial = False,
    range: Range = None,
    baseline: Baseline = None,
    u_error: Annotated[
        float | None,
        typer.Option(help="The largest error in probability; 1e-6 is the aim by default."),
    ] = None,
    max_bytes: Annotated[
        int | None,
        typer.Option(parser=options.parse_count, metavar="BYTES", help="The table's byte budget."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The array is NAME_table; FILE_table by default.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Plot profile against result.")
    ] = None,
    columns: Columns = None,
    decimal: options.DecimalMark = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Make a sampler table from a measured profile or a SciPy distribution."""
    from tinygauss.profiles.source import name_c_files

    written = name_c_files(output, name, profile)
    if plot:
        from tinygauss.profiles.comparison import compare
        from tinygauss.report.table_plot import PLOT, plot_format, plot_table

        kind = plot_format(plot)
        PLOT.check(plot, profile)
    reading = {"columns": columns, "decimal": decimal, "encoding": encoding}
    made = _build(
        profile, u_error, max_bytes, radial=radial, range=range, baseline=baseline, **reading
    )
    if plot:
        PLOT.write(plot, plot_table(compare(made), kind))
    made.write_c(output, name=name)
    if as_json:
        low, high = made.law.support()
        figures = {"u_error": made.u_error, "bytes": made.size, "pieces": made.pieces}
        paths = {**vars(written), "plot": plot}
        reach = {"low": low, "high": high}
        print_json({"profile": made.name, **figures, **reach, **paths, "notes": made.notes})
    else:
        _say(
            _summary(made),
            *made.notes,
            f"Wrote {written.source} and {written.header}. "
            f"Draw with tg_table_f32(&rng, samples, count, {written.array}).",
            *([f"Plot: {plot}"] if plot else []),
        )


def profile_settings(profile: str | None, **reading: Any) -> dict[str, Any]:
    """The fields of a Job for --profile: the best table that the firmware can hold."""
    if profile is None:
        options.refuse_unused("without --profile", **reading)
        return {}
    from tinygauss.profiles import FIRMWARE_BYTES

    made = _build(profile, None, FIRMWARE_BYTES, **reading)
    _say(_summary(made), *made.notes, err=True)
    return {"table": made.words, "distribution": made.reference()}


def _build(
    profile: str,
    u_error: float | None,
    max_bytes: int | None,
    *,
    columns: str | None,
    baseline: str | None,
    **reading: Any,
) -> Table:
    from tinygauss.profiles import load_profile, make_table

    # As a row of CSV, so that a name with a comma can be put in quotes.
    chosen = None if columns is None else [cell.strip() for cell in next(csv.reader([columns]))]
    with watch("making the table", None):
        loaded = load_profile(
            profile, columns=chosen, baseline=_parse_baseline(baseline), **reading
        )
        return make_table(loaded, u_error=u_error, max_bytes=max_bytes)


def _parse_baseline(text: str | None) -> float | Literal["auto"] | None:
    if text is None:
        return None
    try:
        return "auto" if text.lower() == "auto" else float(text)
    except ValueError:
        raise InputError(
            f"--baseline takes a number such as -0.003, or auto, not {text!r}"
        ) from None


def _summary(made: Table) -> str:
    low, high = made.law.support()
    digits = 7 if high - low > 1e-4 * abs(high) else 9
    return (
        f"{made.name}: u-error {made.u_error:.2g} in {made.size:,} bytes; "
        f"samples from {low:.{digits}g} to {high:.{digits}g}."
    )


def _say(*lines: str, err: bool = False) -> None:
    from tinygauss.report.text import printable

    for line in lines:
        print(printable(line), file=sys.stderr if err else sys.stdout)
