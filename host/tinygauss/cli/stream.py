"""`tinygauss stream`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from tinygauss.boards import DEFAULT_BOARD
from tinygauss.cli import options
from tinygauss.cli.display import open_watched, print_json, watch
from tinygauss.cli.job_options import JobOptions, with_job_options
from tinygauss.errors import InputError
from tinygauss.methods import settings_of

_SAMPLES = 10**5
_WAV_SIGMA = 0.125  # full scale is ±1, and so lies at 8σ, as it does in fixed point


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
    from tinygauss import files
    from tinygauss.files.formats import CAPTURE

    CAPTURE.check(output, asked.profile, image, target)
    job, *others = asked.jobs()
    if others:
        raise InputError("a file holds one method's samples; give --method once")
    if output == "-":
        options.refuse_unused("while samples go to standard output", json=as_json)
    total = count or _SAMPLES
    is_scaled = (
        Path(output).suffix.lower() == ".wav"
        and job.dtype == "<f4"
        and asked.width() is None
        and "sigma" in settings_of(job.method)
    )
    if is_scaled:
        job = replace(job, sigma=_WAV_SIGMA)

    # The target opens on the first chunk, after the file has been checked.
    def chunks() -> Iterator[Any]:
        with open_watched(target, board, image) as opened, watch(job.method, total) as advance:
            for chunk in opened.stream(job, total):
                yield chunk
                advance(chunk.size)

    try:
        capture = files.write_samples(output, chunks(), job.dtype, rate=rate, count=total)
    except BrokenPipeError:  # the reader has all that it wants
        return
    if as_json:
        print_json(capture)
    elif output != "-":
        print(f"Wrote {capture.count:,} samples ({capture.size:,} bytes) to {capture.path}")
        if is_scaled:
            print(f"σ is {_WAV_SIGMA}, an eighth of full scale. Give --sigma for another.")
