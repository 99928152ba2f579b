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


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """For a test that builds changed sources: their images would pile up in the real cache."""
    monkeypatch.setenv("TINYGAUSS_CACHE", str(tmp_path / "my cache"))
