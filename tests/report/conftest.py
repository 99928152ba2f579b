from dataclasses import replace

import numpy as np
import pytest

from tinygauss.files import SkippedLines, TextLine
from tinygauss.results import Checksum, Identity, Outcome, Provenance, Section, SpeedRow, Trial
from tinygauss.stats import verify

NOISE = np.random.default_rng(1).standard_normal(20_000)
BOARD = Identity("qemu", "disco_f407vg", "0.1.0", "GCC 12.2", 168_000_000, "external", (), None)
SPEED = (
    SpeedRow("ziggurat", 10.9, 0.0649, 15.4e6, "measured", 168_000_000, 10.7, 0.085, 1.31),
    SpeedRow("textbook box-muller", 1241.1, 7.39, 135e3, "measured", 168_000_000, 1200, 1.8, 0.24),
    SpeedRow("polar", 37.0, 0.37, 2.7e6, "modelled", 100_000_000),
    SpeedRow("inverse", None, 0.0021, 476e6, "host"),
)


@pytest.fixture(scope="session")
def good():
    return verify(NOISE, mean=0, sigma=1)


@pytest.fixture(scope="session")
def bad():
    return verify(np.append(NOISE * 1.1, 13), mean=0, sigma=1)


@pytest.fixture(scope="session")
def run(good, bad):
    """One method passes, one fails on the twin, and one's checksum differs."""

    def section(name, twin=good, crc=0xC0FFEE):
        trials = (Trial("over serial", good), Trial("twin", twin))
        return Section(name, trials, Checksum(10**7, crc, 0xC0FFEE))

    sections = (section("ziggurat-q15"), section("box-muller", bad), section("polar", crc=0xBAD))
    provenance = Provenance("tinygauss run --seed 77", 77, 3, BOARD, versions={"QEMU": "7.2.0"})
    return Outcome("run", provenance, sections, SPEED, ("The article names no clock.",))


@pytest.fixture(scope="session")
def verified():
    def outcome(result, name="capture.csv"):
        section = Section(name, (Trial("", result),))
        return Outcome("verify", Provenance(f"tinygauss verify {name}", file=name), (section,))

    return outcome


@pytest.fixture(scope="session")
def named(bad):
    """An outcome with `name` wherever a file or device can put words."""

    def outcome(name, command="verify"):
        checks = tuple(replace(check, finding=name) for check in bad.checks)
        findings = tuple(replace(finding, words=name) for finding in bad.findings)
        result = replace(
            bad, against=name, summary=name, notes=(name,), checks=checks, findings=findings
        )
        trials = (Trial(name, result), Trial(f"{name} 2", replace(result, curves=None)))
        section = Section(name, trials, None, SkippedLines(9, (TextLine(1, name),)), (name,))
        device = Identity(name, name, name, name, 1, name, (name,), "measured")
        provenance = Provenance(name, 1, 0, device, name, {name: name})
        return Outcome(command, provenance, (section,), (replace(SPEED[0], method=name),), (name,))

    return outcome
