"""Writing a stream of samples to a file, and keeping what arrived if the stream breaks."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tinygauss.errors import InputError
from tinygauss.files.formats import Raw, format_for
from tinygauss.files.output import Draft, StrPath

_BLOCK = 1 << 16  # samples written at once, which limits the memory for text


@dataclass(frozen=True)
class Capture:
    """A finished file of `count` samples and `size` bytes."""

    path: str
    count: int
    size: int


def write_samples(
    path: StrPath,
    chunks: Iterable[NDArray[Any]],
    dtype: DTypeLike,
    *,
    rate: int = 48000,
    count: int | None = None,
) -> Capture:
    """Write samples to a file, which gets its name only once it is complete.

    If anything interrupts the work, `path` is left as it was and the samples so far are kept in
    NAME.partial.EXT. The exception is raised again, with a note (`__notes__`) that says so.

    Parameters
    ----------
    path : str or Path
        Its suffix picks the format: .npy, .wav, text (.csv, .tsv, .txt), or else raw samples.
        "-" is standard output.
    chunks : iterable of arrays
    dtype
        The type to store. The chunks must convert to it without loss.
    rate : int
        The sample rate of a WAV file, in Hz.
    count : int, optional
        The number of samples to come. With it, too many for the format are refused at once.

    Returns
    -------
    Capture
        The path, the number of samples and the size in bytes.

    Examples
    --------
    >>> write_samples("noise.bin", [np.zeros(100, np.int16)], np.int16)
    Capture(path='noise.bin', count=100, size=200)
    """
    name = os.fspath(path)
    file_format = format_for(name, np.dtype(dtype).newbyteorder("<"), rate)
    _check_room(file_format, count or 0)
    header = file_format.header(count or 0)
    draft = Draft(path)
    # `done` is replaced in one step, so after an interruption it still ends at a whole sample.
    done = Capture(name, 0, len(header))
    try:
        if draft.in_place and header and count is None:
            raise InputError(f"{name} cannot be rewound to finish its header. Give the count.")
        draft.write(header)
        for block in _blocks(chunks, file_format.dtype):
            _check_room(file_format, done.count + len(block))
            content = memoryview(file_format.encode(block))
            draft.write(content)
            done = Capture(name, done.count + len(block), done.size + content.nbytes)
        if not draft.in_place:
            _close_off(draft, file_format, done)
        draft.publish()
    except BaseException as interruption:
        if done.count and not draft.in_place and not draft.file.closed:
            _close_off(draft, file_format, done)
            kept = draft.publish_as_partial()
            interruption.add_note(f"Kept the {done.count:,} samples that arrived in {kept}.")
        else:
            draft.discard()
        raise
    return done


def _blocks(chunks: Iterable[NDArray[Any]], dtype: np.dtype[Any]) -> Iterator[NDArray[Any]]:
    for chunk in chunks:
        if not np.can_cast(chunk.dtype, dtype):
            raise InputError(f"{chunk.dtype} samples do not fit {dtype}. Convert them first.")
        samples = np.ascontiguousarray(chunk, dtype).reshape(-1)
        for start in range(0, len(samples), _BLOCK):
            yield samples[start : start + _BLOCK]


def _check_room(file_format: Raw, count: int) -> None:
    if file_format.most_samples is not None and count > file_format.most_samples:
        raise InputError(
            f"A WAV file holds at most {file_format.most_samples:,} {file_format.dtype.name} "
            "samples (4 GiB). Ask for fewer, or write a .npy file."
        )


def _close_off(draft: Draft, file_format: Raw, done: Capture) -> None:
    """Drop any half-written block, and put the true count in the header."""
    draft.file.truncate(done.size)
    draft.file.seek(0)
    draft.write(file_format.header(done.count))
