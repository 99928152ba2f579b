"""`tinygauss run` and `tinygauss verify`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tinygauss.boards import DEFAULT_BOARD
from tinygauss.cli import options
from tinygauss.cli.display import conclude, open_watched, watch
from tinygauss.errors import InputError
from tinygauss.methods import DEFAULT_METHOD, MAIN_METHODS

Column = Annotated[str | None, typer.Option(help="A column's name, or its number from 1.")]
Dtype = Annotated[str | None, typer.Option(help="The type in a raw file, such as float32.")]
DecimalMark = Annotated[
    Literal["point", "comma"] | None, typer.Option(help="Settles a comma that could be either.")
]
Encoding = Annotated[str | None, typer.Option(help="Of a text file; UTF-8 by default.")]
Listen = Annotated[
    str | None, typer.Option(metavar="PORT", help="Read any firmware that prints a number a line.")
]
Baud = Annotated[int | None, typer.Option(help="For --listen; 115200 by default.")]
Step = Annotated[
    float | None, typer.Option(help="What a file's samples are rounded to; found by default.")
]
Limits = Annotated[
    tuple[float, float] | None,
    typer.Option(metavar="LOW HIGH", help="Where a file's samples are meant to saturate."),
]
_LISTENED_SAMPLES = 10**4


def run(
    target: options.TargetName = None,
    method: options.Methods = None,
    count: options.Count = None,
    seed: options.Seed = None,
    stream: options.Stream = None,
    mean: options.Mean = None,
    sigma: options.Sigma = None,
    alpha: options.Alpha = 0.001,
    board: options.BoardName = DEFAULT_BOARD,
    image: options.Image = None,
    report: options.Report = Path("tinygauss-report.html"),
    as_json: options.Json = False,
) -> None:
    """Verify the methods, time them, and write a report."""
    from tinygauss import files, workflows

    jobs = options.make_jobs(
        method or MAIN_METHODS, seed=seed, stream=stream, mean=mean, sigma=sigma
    )
    if report:
        files.check_writable(report)
    with open_watched(target, board, image) as opened:
        outcome = workflows.run(opened, jobs, count, alpha=alpha, watch=watch)
    conclude(outcome, as_json, report)


def verify(
    file: Annotated[
        str | None, typer.Argument(help=".npy, .wav, text or raw samples; - for standard input.")
    ] = None,
    target: options.TargetName = None,
    method: options.Methods = None,
    count: options.Count = None,
    seed: options.Seed = None,
    stream: options.Stream = None,
    mean: options.Mean = None,
    sigma: options.Sigma = None,
    alpha: options.Alpha = 0.001,
    board: options.BoardName = DEFAULT_BOARD,
    image: options.Image = None,
    column: Column = None,
    dtype: Dtype = None,
    decimal: DecimalMark = None,
    encoding: Encoding = None,
    step: Step = None,
    limits: Limits = None,
    listen: Listen = None,
    baud: Baud = None,
    report: options.Report = None,
    as_json: options.Json = False,
) -> None:
    """Test a target's samples, or samples from anywhere.

    For a FILE or --listen, a mean or σ that is not given is fitted.
    """
    from tinygauss import files, workflows
    from tinygauss.laws import Law

    if report:
        files.check_writable(report)
        if file and report.exists() and Path(file).exists() and report.samefile(file):
            raise InputError(f"the report would replace the samples in {file}; give another name")
    if listen is None:
        options.refuse_unused("without --listen", baud=baud)
    if file is None:
        options.refuse_unused("without a FILE", dtype=dtype, encoding=encoding)
    if file is None and listen is None:
        options.refuse_unused(
            "without a FILE", column=column, decimal=decimal, step=step, limits=limits
        )
        jobs = options.make_jobs(
            method or [DEFAULT_METHOD], seed=seed, stream=stream, mean=mean, sigma=sigma
        )
        with open_watched(target, board, image) as opened:
            outcome = workflows.verify_target(opened, jobs, count, alpha=alpha, watch=watch)
    else:
        options.refuse_unused(
            "on samples that are given",
            target=target,
            method=method,
            seed=seed,
            stream=stream,
            image=image,
        )
        if file is not None:
            options.refuse_unused("on a FILE, which is read whole", listen=listen, count=count)
            samples = files.read_samples(
                file, column=column, dtype=dtype, decimal=decimal, encoding=encoding or "utf-8-sig"
            )
        else:
            samples = files.listen(
                str(listen),
                115200 if baud is None else baud,
                count or _LISTENED_SAMPLES,
                column=column,
                decimal=decimal,
            )
        law = Law(mean, sigma, step, limits)
        outcome = workflows.verify_file(samples, law, alpha=alpha, watch=watch)
    conclude(outcome, as_json, report)
