"""How each kind of capture lays out its header and its samples."""

import io
import re
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tinygauss.errors import InputError
from tinygauss.files.foreign import RAW_SUFFIXES, refuse_unwritten
from tinygauss.files.output import OutputKind
from tinygauss.files.text.rows import looks_binary

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def _may_be_capture(content: bytes) -> bool:
    """Could this file be an earlier capture?

    A capture has no mark to know it by. But a text that is not one number a line is never one.
    """
    start = content[:4096].decode(errors="replace")
    is_text = "\n" in start and not looks_binary(start)
    return not is_text or bool(re.fullmatch(r"[-+.\de\r\nnaif]*", start))


CAPTURE = OutputKind("a capture", (".npy", ".wav", *TEXT_SUFFIXES, *RAW_SUFFIXES), _may_be_capture)


class Raw:
    """Little-endian samples and nothing else."""

    most_samples: int | None = None

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.dtype = dtype

    def header(self, count: int) -> bytes:
        """The header. Its length does not depend on `count`, so it can be rewritten at the end."""
        return b""

    def encode(self, samples: NDArray[Any]) -> bytes | memoryview:
        return samples.data


class Npy(Raw):
    def header(self, count: int) -> bytes:
        # NumPy pads the header so that the length of the array can grow in place.
        header = io.BytesIO()
        fields = {"descr": self.dtype.str, "fortran_order": False, "shape": (count,)}
        np.lib.format.write_array_header_1_0(header, fields)
        return header.getvalue()


class Text(Raw):
    """One number a line, with enough digits to give back the same bits."""

    def encode(self, samples: NDArray[Any]) -> bytes:
        line = {"f4": b"%.9g\n", "f8": b"%r\n"}.get(self.dtype.str[1:], b"%d\n")
        return line * len(samples) % tuple(samples.tolist())


class Wav(Raw):
    """One channel of PCM or IEEE float, unscaled."""

    _LARGEST_SIZE = 2**32 - 1  # RIFF keeps its sizes in 32 bits

    def __init__(self, dtype: np.dtype[Any], rate: int) -> None:
        super().__init__(dtype)
        if dtype.name not in ("int16", "int32", "float32", "float64"):
            raise InputError(f"A WAV file cannot hold {dtype.name} samples. Write a .npy file.")
        if not 0 < rate * dtype.itemsize <= self._LARGEST_SIZE:
            raise InputError(f"A WAV file cannot have the rate {rate}. Give one such as 48000.")
        self.rate = rate
        self.most_samples = (self._LARGEST_SIZE - len(self.header(0))) // dtype.itemsize

    def header(self, count: int) -> bytes:
        width = self.dtype.itemsize
        layout = (1, self.rate, self.rate * width, width, 8 * width)
        if self.dtype.kind == "f":
            chunks = struct.pack("<4sIHHIIHHH", b"fmt ", 18, 3, *layout, 0)
            chunks += struct.pack("<4sII", b"fact", 4, count)
        else:
            chunks = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, *layout)
        chunks += struct.pack("<4sI", b"data", count * width)
        return struct.pack("<4sI4s", b"RIFF", 4 + len(chunks) + count * width, b"WAVE") + chunks


def format_for(name: str, dtype: np.dtype[Any], rate: int) -> Raw:
    refuse_unwritten(name, CAPTURE.name, CAPTURE.suffixes)
    suffix = Path(name).suffix.lower()
    if suffix == ".npy":
        return Npy(dtype)
    if suffix == ".wav":
        return Wav(dtype, rate)
    return Text(dtype) if suffix in TEXT_SUFFIXES else Raw(dtype)
