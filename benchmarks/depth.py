"""Tests 10^10 samples or more of each method: python benchmarks/depth.py [METHOD...]

Prints one row for each method, for the table in docs/verification.md.
"""

import sys

from pages import ROOT

from tinygauss import Job, load_profile, make_table, open_target, verify_target
from tinygauss.sampling.methods import METHODS


def row(method: str) -> str:
    power = 11 if method == "ziggurat" else 10
    beam = ROOT / "examples" / "beam.csv"
    job = make_table(load_profile(beam)).job() if METHODS[method].needs_table else Job(method)
    result = (
        verify_target(open_target("native"), [job], 10**power).sections[0].trials[0].verification
    )
    closest = min(result.checks, key=lambda check: check.p_value)
    reach = f"{result.tail_reach:.1f}σ" if result.tail_reach else "–"
    findings = " ".join(check.finding for check in result.failures)
    cells = [f"`{method}`", f"10^{power}", result.verdict.value, reach]
    return f"| {' | '.join(cells)} | {closest.p_value:.2g}, {closest.name} {findings}|"


if __name__ == "__main__":
    for name in sys.argv[1:] or METHODS:
        print(row(name), flush=True)
