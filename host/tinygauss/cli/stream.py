"""`tinygauss stream`."""

from functools import partial
from typing import Annotated

import typer

from tinygauss.cli import options
from tinygauss.cli.display import open_watched, print_json, watch
from tinygauss.cli.job_options import JobOptions, with_job_options
from tinygauss.errors import InputError
from tinygauss.toolchain.boards import DEFAULT_BOARD

_SAMPLES = 10**5


@with_job_options
def stream(
    output: Annotated[
        str,
        typer.Option(
            "-o", "--output", metavar="FILE", help=".npy, .csv, .wav or raw; - for standard output."
        ),
    ],
    target: options.TargetName = None,
    *,
    asked: JobOptions,
    count: options.Count = None,
    rate: Annotated[int, typer.Option(help="The sample rate of a WAV file.")] = 48000,
    board: options.BoardName = DEFAULT_BOARD,
    image: options.Image = None,
    as_json: options.Json = False,
) -> None:
    """Save a target's samples to a file."""
    from tinygauss import workflows
    from tinygauss.files.formats import CAPTURE

    CAPTURE.check(output, asked.profile, image, target)
    job, *others = asked.jobs()
    if others:
        raise InputError("a file holds one method's samples; give --method once")
    if output == "-":
        options.refuse_unused("while samples go to standard output", json=as_json)
    fitted = workflows.fitted_to_file(job, output)
    opener = partial(open_watched, target, board, image)
    try:
        capture = workflows.stream(
            opener, fitted, count or _SAMPLES, output, rate=rate, watch=watch
        )
    except BrokenPipeError:  # the reader has all that it wants
        return
    if as_json:
        print_json(capture)
    elif output != "-":
        print(f"Wrote {capture.count:,} samples ({capture.size:,} bytes) to {capture.path}")
        if fitted != job:
            print(f"σ is {fitted.sigma}, an eighth of full scale. Give --sigma for another.")
