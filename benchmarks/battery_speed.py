"""Speed and memory of the statistical tests: python benchmarks/battery_speed.py [-n 1e9]

With --box-muller, it tests a faulty sampler instead: Box-Muller from 24-bit uniform numbers.
Only a very long run finds that fault.
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import numpy as np

from tinygauss.stats import verify, verify_parallel
from tinygauss.stats.blocks import BLOCK

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))


def timed(job):
    """The job's result, and its wall and CPU time."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = job()
    return result, time.perf_counter() - wall, time.process_time() - cpu


def deep_run(draw, count):
    def source(index, size):
        rng = np.random.default_rng([1, index])
        return (draw(rng, min(BLOCK, size - done)) for done in range(0, size, BLOCK))

    result, wall, cpu = timed(lambda: verify_parallel(source, count, mean=0, sigma=1))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        result.summary, *(f"{c.finding} (p = {c.p_value:.1g})" for c in result.failures), sep="\n"
    )
    print(f"{wall:.1f} s wall, {cpu:.1f} s CPU, including sample generation; {megabytes:.0f} MB")
    return count / wall


def battery_alone():
    from scipy import stats

    z = np.random.default_rng(1).standard_normal(16 * BLOCK, dtype=np.float32)
    cases = {
        "float32": (z, {"mean": 0, "sigma": 1}),
        "float64, fitted": (z * np.float64(np.pi), {}),
        "q15": (np.int16(np.rint(3000 * z)), {"limits": (-32768, 32767)}),
        "counts, σ 0.4": (np.int16(np.rint(0.4 * z)), {}),
        "normal cut at 6.3σ": (z, {"distribution": stats.truncnorm(-6.3, 6.3)}),
    }
    for name, (samples, options) in cases.items():
        _, _, cpu = timed(lambda s=samples, o=options: verify([s] * 24, **o))
        print(f"{name}: {cpu / 24 / len(z) * 1e9:.1f} ns of CPU per sample")
    for count in 100, 10**4, 10**6:
        cpu = min(timed(lambda n=count: verify(z[:n]))[2] for _ in range(5))
        print(f"{count:,} samples: {cpu * 1e3:.0f} ms of CPU")


def kstest_rate():
    from scipy import stats

    z = np.random.default_rng(1).standard_normal(10**7, dtype=np.float32)
    return len(z) / timed(lambda: stats.kstest(z, "norm"))[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=float, default=1e9, help="the number of samples in the long run")
    parser.add_argument("--box-muller", action="store_true")
    options = parser.parse_args()
    if options.box_muller:
        from support.faulty import box_muller_24_bit

        deep_run(box_muller_24_bit, int(options.n))
        return
    rate = deep_run(lambda rng, size: rng.standard_normal(size, dtype=np.float32), int(options.n))
    print(f"{rate / kstest_rate():.1f} times as fast as scipy.stats.kstest")
    battery_alone()


if __name__ == "__main__":
    main()
