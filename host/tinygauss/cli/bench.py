"""`tinygauss bench`."""

from dataclasses import replace
from typing import Annotated

import typer

from tinygauss.boards import DEFAULT_BOARD
from tinygauss.cli import options
from tinygauss.cli.display import open_watched, print_json, signed, watch
from tinygauss.cli.job_options import JobOptions, with_job_options
from tinygauss.errors import InputError
from tinygauss.methods import DEFAULT_METHOD, METHODS, settings_of


@with_job_options
def bench(
    target: options.TargetName = None,
    *,
    asked: JobOptions,
    count: options.Count = None,
    block: Annotated[int | None, typer.Option(help="Samples a call; 1024 at most.")] = None,
    peers: Annotated[bool, typer.Option("--peers", help="Beside other libraries.")] = False,
    functions: Annotated[bool, typer.Option("--functions", help="Cycles by function.")] = False,
    no_wait_states: Annotated[
        bool, typer.Option("--no-wait-states", help="Model flash that never stalls.")
    ] = False,
    board: options.BoardName = DEFAULT_BOARD,
    image: options.Image = None,
    as_json: options.Json = False,
) -> None:
    """Cycles and µs a sample, beside the documented figures.

    QEMU has no timing, so its figures come from the model.
    """
    from tinygauss.bench.benchmark import benchmark
    from tinygauss.bench.peers import build_with_peers, outside_methods
    from tinygauss.bench.speed import with_comparisons
    from tinygauss.bench.timing import BLOCK
    from tinygauss.report.costs import print_benchmark
    from tinygauss.targets.model import ModelTarget

    every = [DEFAULT_METHOD] if peers else [name for name in METHODS if name != "profile"]
    if asked.mean or asked.width() is not None:
        every = [name for name in every if "sigma" in settings_of(name)]
    jobs = asked.jobs(every)
    modelled = target in (None, "qemu", "model")
    if not modelled:
        options.refuse_unused("except on the model", peers=peers, no_wait_states=no_wait_states)
    if target == "native":
        options.refuse_unused("on the host", block=block, functions=functions)
    if peers and image:
        raise InputError("--peers builds its own image; leave out --image")

    if modelled:
        with watch("starting the model", None):
            image = build_with_peers(board) if peers else image
            opened = ModelTarget(board, image, wait_states=not no_wait_states)
    with opened if modelled else open_watched(target, board, image) as device:
        outside = outside_methods(device.identity) if peers else []
        others = options.make_jobs(outside, **asked.pick("seed", "stream"))
        result = benchmark(
            device,
            with_comparisons(device, jobs + others),
            block=BLOCK if block is None else block,
            count=count,
            verified=others,
            watch=watch,
        )
    if as_json:
        print_json(replace(result, outcome=signed(result.outcome)))
    else:
        print_benchmark(result, functions)
    raise typer.Exit(0 if result.outcome.passed else 1)
