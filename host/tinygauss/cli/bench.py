"""`tinygauss bench`."""

from typing import Annotated

import typer

from tinygauss.boards import DEFAULT_BOARD
from tinygauss.cli import options
from tinygauss.cli.display import open_watched, print_json, watch
from tinygauss.errors import InputError
from tinygauss.methods import DEFAULT_METHOD, METHODS


def bench(
    target: options.TargetName = None,
    method: options.Methods = None,
    count: options.Count = None,
    seed: options.Seed = None,
    stream: options.Stream = None,
    mean: options.Mean = None,
    sigma: options.Sigma = None,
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
    jobs = options.make_jobs(method or every, seed=seed, stream=stream, mean=mean, sigma=sigma)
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
        others = options.make_jobs(outside, seed=seed, stream=stream)
        result = benchmark(
            device,
            with_comparisons(device, jobs + others),
            block=BLOCK if block is None else block,
            count=count,
            verified=others,
            watch=watch,
        )
    if as_json:
        print_json(result)
    else:
        print_benchmark(result, functions)
    raise typer.Exit(0 if result.outcome.passed else 1)
