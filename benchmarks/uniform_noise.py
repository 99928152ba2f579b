"""How often uniform noise wrongly passes as normal: python benchmarks/uniform_noise.py"""

import sys
from pathlib import Path

import numpy as np

from tinygauss.stats import verify
from tinygauss.stats.power import fewest_to_pass

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.faulty import uniform_noise_passes

RUNS = 3000

print(f"| α | fewest samples that can pass | passes in {RUNS:,} runs of that many | rounded |")
print("| ---: | ---: | ---: | ---: |")
for alpha in 0.1, 0.001, 1e-6, 1e-12:
    count = fewest_to_pass(alpha)
    runs = np.random.default_rng(1).random((RUNS, count))
    passes = sum(verify(run, alpha=alpha).passed for run in runs)
    rounded = uniform_noise_passes(range(RUNS), widest=30, most=30_000, alpha=alpha)
    print(f"| {alpha:g} | {count} | {passes} | {rounded} |", flush=True)
