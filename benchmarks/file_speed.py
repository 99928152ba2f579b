"""Speed and memory of writing and reading samples: python benchmarks/file_speed.py [COUNT]"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from tinygauss.files import read_profile, read_samples, write_samples

CHUNK = np.random.default_rng(1).standard_normal(100_000).astype(np.float32)
LOGS = {
    "two decimals": "{1:.2f}",
    "table, decimal commas": "{0};{1:.4f}",
    "Arduino timestamps": "12:00:01.123 -> {1:.2f}",
    "labels": "t:{0},noise:{1:.4f}",
}


def report(name: str, count: int, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    rate = count / (time.process_time() - start) / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name:32}{rate:8.1f} M per CPU second, peak so far {megabytes:4.0f} MB")


def count_samples(path: Path, dtype: str | None = None) -> int:
    return sum(map(len, read_samples(path, dtype=dtype)))


def write_log(path: Path, form: str, repeats: int) -> None:
    text = "".join(form.format(*row) + "\r\n" for row in enumerate(CHUNK.tolist()))
    with path.open("w", newline="") as file:
        file.write("Noise source\r\n")
        file.writelines([text.replace(".", ",") if ";" in form else text] * repeats)


def main(count: int, folder: Path) -> None:
    repeats = max(1, count // len(CHUNK))
    count = repeats * len(CHUNK)
    for suffix in (".npy", ".wav", ".bin", ".csv"):
        path = folder / f"samples{suffix}"
        report(f"write {suffix}", count, partial(write_samples, path, [CHUNK] * repeats, "f4"))
        dtype = "float32" if suffix == ".bin" else None
        report(f"read {suffix}", count, partial(count_samples, path, dtype))
        path.unlink()
    log = folder / "log.txt"
    for name, form in LOGS.items():
        write_log(log, form, repeats)
        report(f"read {name}", count, partial(count_samples, log))
    write_log(log, "{0},{1:.6f}", 10)
    report("read a profile of 10^6 rows", 10**6, partial(read_profile, log))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(float(sys.argv[1])) if sys.argv[1:] else 10**7, Path(scratch))
