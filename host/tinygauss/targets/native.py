"""The twin: the C library compiled into this package."""

import platform
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tinygauss._twin import ffi, lib
from tinygauss.job import Job
from tinygauss.methods import METHODS, check_status, find_method
from tinygauss.progress import Advance
from tinygauss.targets.base import Identity, Target

_CHUNK_SAMPLES = 1 << 16


class NativeTarget(Target):
    """Several threads may stream from it at once."""

    def __init__(self) -> None:
        self.identity = Identity(
            target="native",
            board=platform.machine(),
            version=ffi.string(lib.tg_version()).decode(),
            compiler="",
            clock_hz=0,
            clock_source="host",
            methods=tuple(METHODS),
            timing="host",
        )

    def stream(self, job: Job, count: int) -> Iterator[NDArray[Any]]:
        method = find_method(job.method)
        settings, state = ffi.new("job_settings *"), ffi.new("job *")
        ffi.buffer(settings)[:] = job.settings()
        table = ffi.from_buffer("uint32_t[]", job.table or b"")
        check_status(lib.job_start(state, method.entry, settings, table, len(table)))
        for done in range(0, count, _CHUNK_SAMPLES):
            chunk = np.empty(min(_CHUNK_SAMPLES, count - done), method.dtype)
            check_status(method.entry.fill(state, ffi.from_buffer(chunk), chunk.size))
            yield chunk

    def checksum(self, job: Job, count: int, progress: Advance | None = None) -> int:
        crc = 0
        for chunk in self.stream(job, count):
            crc = zlib.crc32(chunk.data, crc)
            if progress:
                progress(chunk.size)
        return crc

    def close(self) -> None:
        """The twin holds nothing."""
