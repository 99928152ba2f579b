"""False-alarm rate of the statistical tests: python benchmarks/calibration.py [--scale 0.1]"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.sound import FORMS, false_alarms

ALPHAS = 0.001, 0.01, 0.1
RUNS = {300: 20_000, 1_000: 15_000, 30_000: 6_000, 1_000_000: 1_200, 10_000_000: 120}
CONTINUOUS = [form for form in FORMS if form.startswith("float") and "then" not in form]
ROUNDED = [form for form in FORMS if form not in CONTINUOUS and not form.startswith("tail")]
FITS = [("mean", "sigma"), ("mean", "sigma"), ("mean",), ("sigma",)]
GROUPS = {
    "continuous, known": [(form, ()) for form in [*CONTINUOUS, "tail beyond 6σ"]],
    "continuous, fitted": [(form, fit) for form in CONTINUOUS for fit in FITS],
    "rounded, known": [(form, ()) for form in ROUNDED],
    "rounded, fitted": [(form, fit) for form in ROUNDED for fit in FITS],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="fraction of the runs to do")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    print("| n | samples | runs |", " | ".join(f"failed at α = {a:g}" for a in ALPHAS), "|")
    print("|---:|---|---:|" + "---:|" * len(ALPHAS))
    all_runs, all_failed, blamed = 0, np.zeros(len(ALPHAS), int), Counter()
    for count, planned in RUNS.items():
        for number, (group, cases) in enumerate(GROUPS.items()):
            runs, failed = 0, np.zeros(len(ALPHAS), int)
            in_group = round(options.scale * planned / len(GROUPS))
            for index, (form, fit) in enumerate(cases):
                turns = range(index, in_group, len(cases))
                seeds = [(options.seed, count, number, turn) for turn in turns]
                judged, alarms, checks = false_alarms(form, count, seeds, fit, ALPHAS)
                runs, failed, blamed = runs + judged, failed + alarms, blamed + checks
            print(row(f"{count:,}", group, runs, failed), flush=True)
            all_runs, all_failed = all_runs + runs, all_failed + failed
    print(row("", "**all**", all_runs, all_failed))
    print(f"\nChecks that raised the alarms at α = {ALPHAS[0]}:", dict(blamed.most_common()))


def row(count, group, runs, failed):
    rates = " | ".join(f"{alarms} ({alarms / max(runs, 1):.2%})" for alarms in failed)
    return f"| {count} | {group} | {runs:,} | {rates} |"


if __name__ == "__main__":
    main()
