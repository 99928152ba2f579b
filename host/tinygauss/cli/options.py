"""Options that several commands share."""

from __future__ import annotations

from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Annotated, Literal

import typer

from tinygauss.errors import InputError
from tinygauss.sampling.methods import METHODS
from tinygauss.toolchain.boards import BOARDS

MOST_SAMPLES = 10**13


def parse_count(text: str | int) -> int:
    """A whole number, which may be written 1e9."""
    try:
        number = Decimal(text)
        if 1 <= number <= MOST_SAMPLES and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    raise typer.BadParameter(f"{text!r} is no count from 1 to 1e13; write it as 5000 or 1e6.")


def parse_whole(text: str | int) -> int:
    """A decimal number, or one that starts with 0x."""
    digits = str(text).strip().lower()
    try:
        return int(digits, 16 if digits.startswith("0x") else 10)
    except ValueError:
        raise typer.BadParameter(
            f"{text!r} is not a whole number; write it as 42 or 0x2a."
        ) from None


TargetName = Annotated[
    str | None,
    typer.Option(
        "--target",
        metavar="TARGET",
        help="qemu (default), model, native, auto, a serial port or a pyserial URL.",
    ),
]
Methods = Annotated[
    list[str] | None,
    typer.Option(
        "--method", metavar="METHOD", help=f"{', '.join(METHODS)}. May be given more than once."
    ),
]
Count = Annotated[
    int | None,
    typer.Option(
        "-n",
        "--count",
        parser=parse_count,
        metavar="COUNT",
        help="The number of samples, such as 1e6.",
    ),
]
Seed = Annotated[
    int | None, typer.Option(parser=parse_whole, metavar="N", help="64-bit seed; 1 by default.")
]
Stream = Annotated[
    int | None, typer.Option(parser=parse_whole, metavar="N", help="32-bit stream; 0 by default.")
]
Mean = Annotated[float | None, typer.Option(help="The mean; in counts for q15 and q31.")]
Sigma = Annotated[
    float | None, typer.Option(help="The standard deviation; in counts for q15 and q31.")
]
DecimalMark = Annotated[
    Literal["point", "comma"] | None,
    typer.Option(help="The decimal mark, if a text file leaves it unclear."),
]
Encoding = Annotated[str | None, typer.Option(help="A text file's encoding; UTF-8 by default.")]
Alpha = Annotated[float, typer.Option(help="The probability that good samples fail.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
BoardName = Annotated[str, typer.Option("--board", metavar="BOARD", help=f"{', '.join(BOARDS)}.")]
Image = Annotated[
    Path | None,
    typer.Option(exists=True, dir_okay=False, help="An ELF for qemu or model to run instead."),
]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a report page.")]


def refuse_unused(reason: str, **options: object) -> None:
    """Refuse any of these options that was given, since it would have no effect."""
    for name, value in options.items():
        if value is not None and value is not False and value != []:
            raise InputError(f"--{name.replace('_', '-')} has no effect {reason}; leave it out")
