import io
import re

import numpy as np
import pytest
from rich.console import Console

from tinygauss.report.terminal import print_outcome
from tinygauss.report.text import figure, p_value
from tinygauss.stats import verify


def shown(outcome, width=80):
    output = io.StringIO()
    print_outcome(outcome, Console(file=output, width=width, color_system=None))
    return output.getvalue()


def rows(output):
    return [re.split(r" {2,}", line.strip()) for line in output.splitlines()]


def test_verify_shows_every_check_the_tail_reach_and_one_verdict(verified, good):
    output = shown(verified(good))
    for check in good.checks:
        row = next(row for row in rows(output) if row[0] == check.name)
        assert float(row[1].replace(",", "")) == pytest.approx(check.statistic, rel=1e-3)
        assert float(row[2]) == pytest.approx(check.p_value, abs=1e-3)
    assert f"Tails tested to {good.tail_reach:.1f}σ" in output
    assert re.findall("PASSED|FAILED|TOO FEW", output) == ["PASSED"]


def test_a_failure_is_put_in_words_and_claims_no_tail_reach(verified, bad):
    output = " ".join(shown(verified(bad)).split())
    assert bad.findings
    assert all(finding.words in output for finding in bad.findings)
    assert f"samples with mean {bad.sample_mean:.6g} and σ {bad.sample_sigma:.6g}" in output
    assert re.findall("PASSED|FAILED|Tails tested", output) == ["FAILED"]


def test_too_few_samples_is_no_pass(verified):
    outcome = verified(verify(np.array([0.1, -0.37, 1.2])))
    assert not outcome.passed
    assert re.findall("PASSED|FAILED|TOO FEW", shown(outcome)) == ["TOO FEW"]


def test_run_has_one_unbroken_row_a_method_in_80_columns(run, good):
    output = shown(run)
    by_name = {check.name: f"{check.p_value:.3f}" for check in good.checks}
    p = [by_name[name] for name in ("Kolmogorov-Smirnov", "chi-square", "mean", "variance")]
    assert ["ziggurat-q15", *p, "passed", "equal", "passed"] in rows(output)
    assert ["box-muller", *p, "passed", "equal", "failed"] in rows(output)
    assert ["polar", *p, "passed", "differs", "passed"] in rows(output)
    assert "(00000bad) differs from the twin's (00c0ffee)" in " ".join(output.split())
    assert "FAILED 2 of 3 methods did not pass: box-muller, polar." in output


def test_every_speed_stands_under_its_kind_and_clock(run):
    tables = [part.split("\n\n")[0] for part in shown(run).split("Cost of one sample, ")[1:]]
    measured, modelled, host = map(rows, tables)
    assert measured[0] == ["measured at 168 MHz"]
    assert [
        "textbook box-muller",
        "1,241.1",
        "1,200.0",
        "7.39",
        "135 k",
        "1.8 µs",
        "0.24×",
    ] in measured
    assert (modelled[0], modelled[-1]) == (
        ["modelled at 100 MHz"],
        ["polar", "37.0", "0.370", "2.70 M"],
    )
    assert host[0] == ["host time"]
    assert ["inverse", "0.00210", "476 M"] in host


@pytest.mark.slow
@pytest.mark.parametrize("command", ["run", "verify"])
def test_names_stay_text(named, command):
    output = shown(named("[/b][red]:smile:\x1b[2J\r\u202e\udcff", command), width=400)
    assert output.replace("\n", "").isprintable()
    assert output.count(r"[/b][red]:smile:\x1b[2J\r\u202e\udcff") == output.count("smile") > 8


def test_figures_keep_their_meaning_at_every_size():
    assert [p_value(p) for p in (0, 3e-12, 0.0123, 1)] == ["<1e-99", "3e-12", "0.012", "1.000"]
    assert [figure(v) for v in (0, 0.085, 99.96, 12345.6, 2e30)] == [
        "0",
        "0.0850",
        "100",
        "12,346",
        "2.00e+30",
    ]
