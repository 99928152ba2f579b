"""Opening an input, and telling from its first bytes what it is."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal

from tinygauss.errors import InputError
from tinygauss.files.foreign import SIGNATURE_BYTES, refuse_unread
from tinygauss.files.output import STANDARD_STREAM, StrPath

Kind = Literal["npy", "wav", "other"]


def display_name(path: StrPath) -> str:
    return "standard input" if os.fspath(path) == STANDARD_STREAM else os.fspath(path)


@contextmanager
def open_input(path: StrPath) -> Iterator[tuple[BinaryIO, Kind]]:
    name = display_name(path)
    standard = os.fspath(path) == STANDARD_STREAM
    try:
        with io.BufferedReader(io.FileIO(0 if standard else path, closefd=not standard)) as stream:
            yield stream, _kind(name, stream.peek(SIGNATURE_BYTES)[:SIGNATURE_BYTES])
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error


def _kind(name: str, start: bytes) -> Kind:
    if not start:
        raise InputError(f"{name} is empty. Check the step that should have filled it.")
    if start.startswith(b"\x93NUMPY"):
        return "npy"
    is_wav = start.startswith((b"RIFF", b"RIFX", b"RF64")) and start[8:12] == b"WAVE"
    if is_wav:
        return "wav"
    refuse_unread(name, start)
    return "other"
