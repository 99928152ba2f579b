"""Samples from any firmware that prints one number a line."""

import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain

from tinygauss.errors import InputError, LinkError
from tinygauss.files.samples import Chunks, Line, Samples
from tinygauss.files.text.columns import Column
from tinygauss.files.text.dialect import Decimal
from tinygauss.files.text.signal import text_samples
from tinygauss.files.text.table import looks_binary

_READ_SECONDS = 0.1
_BLOCK_SECONDS = 0.2
_LINES_TO_LEARN_FROM = 300  # well over a boot banner
_MOST_LINES_WITHOUT_A_SAMPLE = 2000
_LONGEST_LINE = 4096
_LINE_END = re.compile(r"\r\n|\r(?=[^\n])")


def listen(
    port: str,
    baud: int,
    count: int,
    *,
    column: Column | None = None,
    decimal: Decimal | None = None,
    silence: float = 5.0,
) -> Samples:
    """Take `count` samples from a port or pyserial URL, read as the lines of a text file are.

    Nothing is sent. If the firmware stops for `silence` seconds, the samples end with a note.
    """
    if baud <= 0 or count <= 0:
        raise InputError("The baud rate and the count must be above 0. Try --baud 115200 -n 1e4.")

    def read(samples: Samples) -> Chunks:
        taken = 0
        passed_over_at_last_sample = 0

        def watched(texts: Iterator[str]) -> Iterator[str]:
            for text in texts:
                yield text
                idle = samples.passed_over.count - passed_over_at_last_sample
                if idle > _MOST_LINES_WITHOUT_A_SAMPLE:
                    raise LinkError(
                        f"{port} printed {idle:,} lines without a sample, after {taken:,} samples. "
                        "Look at them in a serial monitor."
                    )

        with closing(_receive(port, baud, silence)) as received:
            texts = _whole_lines(samples, received, baud, min(_LINES_TO_LEARN_FROM, count + 100))
            for chunk in text_samples(samples, watched(texts), column, decimal):
                yield chunk[: count - taken]
                taken += len(chunk)
                passed_over_at_last_sample = samples.passed_over.count
                if taken >= count:
                    return
        samples.notes += (f"{port} fell silent after {taken:,} of the {count:,} samples.",)

    samples = Samples(port, read)
    samples.count = count
    return samples


def _receive(name: str, baud: int, silence: float) -> Generator[str, None, None]:
    """What each read brings, empty or not, until the line has been silent for long enough."""
    from tinygauss.link.ports import open_port

    with closing(open_port(name)) as port:
        try:
            port.baudrate, port.timeout = baud, _READ_SECONDS
        except (ValueError, OverflowError, OSError) as error:
            raise InputError(f"{name} cannot run at {baud} baud. Give another --baud.") from error
        quiet = 0.0
        while quiet < silence:
            try:
                content = port.read(1 << 16)
            except OSError as error:
                raise LinkError(f"Lost {name} ({error}). Check the cable.") from error
            quiet = 0.0 if content else quiet + _READ_SECONDS
            yield content.decode(errors="replace")


def _whole_lines(
    samples: Samples, received: Iterator[str], baud: int, first_lines: int
) -> Iterator[str]:
    """Blocks of whole lines, the first of them long enough to show the form of a row."""
    name = samples.name
    pending = next(received, "")
    mid_line = bool(pending)  # it was already printing, so the first line may lack its start
    started, due = False, 0.0
    for text in chain(received, [None]):
        ended = text is None
        pending += text or ""
        # A last CR waits for its LF, lest the two count as two line ends.
        pending = _LINE_END.sub("\n", pending + "\n" * (ended and pending.endswith("\r")))
        lines, _, rest = pending.rpartition("\n")
        ripe = time.monotonic() > due if started else pending.count("\n") >= first_lines
        if not started and (ripe or ended or len(rest) > _LONGEST_LINE):
            _check_start(name, pending, baud)
        if len(rest) > _LONGEST_LINE or (ended and not started and not lines):
            raise LinkError(f"{name} prints no line ends. Print one number on each line.")
        if lines and (ripe or ended):
            if mid_line and not started:
                cut, _, others = lines.partition("\n")
                samples.passed_over = samples.passed_over.plus([Line(1, cut)] if cut else [])
                lines = "\n" + others
            yield lines + "\n"
            pending, started, due = rest, True, time.monotonic() + _BLOCK_SECONDS


def _check_start(name: str, text: str, baud: int) -> None:
    if not text:
        raise LinkError(f"{name} is silent. Check the wiring, and that the firmware is printing.")
    if looks_binary(text):
        raise LinkError(f"{name} sends no text at {baud} baud. Give the firmware's --baud.")
