import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


def fail_if_skipped(report):
    """On Linux, `make setup-dev` installs all that the tests need, so a skip hides a problem."""
    if report.skipped and not hasattr(report, "wasxfail") and sys.platform == "linux":
        _file, _line, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"No test may be skipped on Linux. {reason}"
    return report


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """For a test that builds changed sources: their images would pile up in the real cache."""
    monkeypatch.setenv("TINYGAUSS_CACHE", str(tmp_path / "my cache"))
