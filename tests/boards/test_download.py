"""download_files with the real pip, on a folder of archives that pip's settings name."""

import hashlib
import os
import shutil

import pytest

from tinygauss.errors import ToolError
from tinygauss.toolchain.download import SourceDistribution, download_files

pytestmark = pytest.mark.slow

# Neither can be built, so a download succeeds only if pip builds nothing.
BUILD_FILES = {
    "setup.py": "raise SystemExit('setup.py was run')",
    "pyproject.toml": '[build-system]\nrequires = ["absent"]\nbuild-backend = "mesonpy"',
}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """A function that makes an archive. The user's pip.conf names its folder and no index."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    (tmp_path / "pip.conf").write_text(f"[download]\nno-index = yes\nfind-links = {tmp_path}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))

    def publish(build_file):
        top = tmp_path / "tree" / "my-sampler-1.0"
        (top / "src").mkdir(parents=True)
        (top / "PKG-INFO").write_text("Metadata-Version: 2.1\nName: my-sampler\nVersion: 1.0\n")
        (top / build_file).write_text(BUILD_FILES[build_file])
        (top / "src" / "normal.c").write_text("float normal;")
        shutil.make_archive(tmp_path / top.name, "gztar", top.parent, top.name)
        digest = hashlib.sha256((tmp_path / f"{top.name}.tar.gz").read_bytes()).hexdigest()
        return SourceDistribution("my-sampler", "1.0", digest)

    return publish


@pytest.mark.parametrize("build_file", BUILD_FILES)
def test_files_come_through_pips_settings_and_nothing_is_built(publish, build_file):
    files = download_files(publish(build_file), ["src/normal.c"])
    assert files == {"src/normal.c": b"float normal;"}


def test_an_archive_with_another_digest_is_refused(publish):
    publish("setup.py")
    with pytest.raises(ToolError, match="is not the expected one"):
        download_files(SourceDistribution("my-sampler", "1.0", "0" * 64), ["src/normal.c"])


def test_a_missing_release_is_one_line_with_a_remedy(publish):
    source = publish("setup.py")
    with pytest.raises(ToolError, match=r"^downloading .* my-sampler 2\.0 failed: .*pip config"):
        download_files(SourceDistribution(source.name, "2.0", source.sha256), ["src/normal.c"])
