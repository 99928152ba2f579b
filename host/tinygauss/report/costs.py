"""The tables that `tinygauss bench` adds in a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Console, Group, RenderableType

from tinygauss.report.terminal import new_table, note, plain, print_outcome

if TYPE_CHECKING:
    from tinygauss.bench.benchmark import Benchmark

_LEAST_SHOWN_CYCLES = 0.005


def print_benchmark(result: Benchmark, functions: bool, console: Console | None = None) -> None:
    parts = []
    if result.costs:
        parts.append(Group(*_memory(result)))
    if result.costs and functions:
        parts.append(Group(*_functions(result)))
    print_outcome(result.outcome, console, parts)


def _memory(result: Benchmark) -> Iterator[RenderableType]:
    yield plain(f"Bytes, and {result.outcome.speed[0].kind} cycles", "bold")
    rows = new_table("method", "flash", "RAM", "stack", "seeding", "slowest call")
    for cost in result.costs:
        numbers = (cost.flash, cost.ram, cost.stack, cost.seeding, cost.slowest_call)
        rows.add_row(plain(cost.method), *(f"{number:,}" for number in numbers))
    yield rows
    yield note(
        "Flash and RAM are what a program pays for tg_seed and that method alone. "
        f"Stack and slowest call are the most seen in calls of {result.block:,} samples."
    )


def _functions(result: Benchmark) -> Iterator[RenderableType]:
    yield plain("Where the cycles go, modelled", "bold")
    rows = new_table("function", "cycles a sample", "calls in 1,000 samples")
    for cost in result.costs:
        rows.add_row(plain(cost.method, "bold"))
        for function in cost.functions:
            cycles = function.cycles / cost.profiled_samples
            calls = 1000 * function.calls / cost.profiled_samples
            if cycles >= _LEAST_SHOWN_CYCLES:
                rows.add_row(plain(f"  {function.name}"), f"{cycles:.2f}", f"{calls:.1f}")
    yield rows
