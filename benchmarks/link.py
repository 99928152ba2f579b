"""How long the link to QEMU takes, in host time: `python benchmarks/link.py`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from tinygauss.job import Job
from tinygauss.targets.qemu import QemuTarget
from tinygauss.toolchain import firmware


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{label:<32}{time.perf_counter() - start:7.3f} s")


def main() -> None:
    image = firmware.build()
    with timed("start QEMU and identify"):
        target = QemuTarget(image)
    with target:
        for count in (1, 10**5):
            with timed(f"stream {count:,}"):
                for _ in target.stream(Job(), count):
                    pass
        for method in ("ziggurat", "box-muller", "polar", "inverse", "rejection"):
            with timed(f"checksum 10^7 {method}"):
                target.checksum(Job(method=method), 10**7)


if __name__ == "__main__":
    main()
