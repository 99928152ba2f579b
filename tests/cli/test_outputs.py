"""No command costs the user a file, and trouble with its output never changes a verdict."""

import os
import pty
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from tinygauss import Generator

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "tinygauss"]
PROFILE = "x,I\n0,0\n1,2\n3,0\n"


@pytest.fixture
def folder(tmp_path):
    rng = np.random.default_rng(1)
    np.savetxt(tmp_path / "good.csv", rng.standard_normal(1000))
    np.savetxt(tmp_path / "bad.csv", rng.random(1000))
    for name in "beam.csv", "other.csv", "Makefile", "notes.html", "photo.png", "main.c", "app.h":
        (tmp_path / name).write_text(PROFILE)
    (tmp_path / "app.elf").write_bytes(b"\x7fELF tg_ziggurat_f32\0")
    (tmp_path / "link.bin").hardlink_to(tmp_path / "app.elf")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("table beam.csv -o main.c", "main.c exists"),
        ("table beam.csv -o app.c", "app.h exists"),
        ("table beam.csv -o new.c --plot photo.png", "photo.png exists"),
        ("table main.c -o main.c", "replace an input"),
        ("stream --profile beam.csv -o ./beam.csv", "replace an input"),
        ("stream --image app.elf -o link.bin", "replace an input"),
        ("stream -o other.csv", "other.csv exists"),
        ("stream -o Makefile", "Makefile exists"),
        ("verify --report good.csv", "report as .csv"),
        ("verify good.csv --report good.csv", "replace an input"),
        ("verify good.csv --report notes.html", "notes.html exists"),
        ("run --report Makefile", "Makefile exists"),
        ("run --report new.pdf", "report as .pdf"),
        ("build -o app.elf", "app.elf exists"),
        ("build -o new.hex", "image as .hex"),
        ("build -o new.bin", "image as .bin"),
        ("stream -o new.XLSX", "capture as .xlsx"),
        ("stream -o new.csv.gz", "capture as .gz"),
    ],
)
def test_nothing_of_the_users_is_replaced(tinygauss, folder, arguments, cause):
    before = contents(folder)
    result = tinygauss(*arguments.split())
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr
    assert contents(folder) == before


@pytest.mark.parametrize(
    "arguments",
    [
        "table beam.csv -o new.c --plot new.png",
        "verify good.csv --report new.html",
        "stream --target native -n 1000 -o new.csv",
        "stream --target native -n 1000 -o new.f32",
        "build -o new.elf",
    ],
)
def test_a_command_replaces_its_own_earlier_output(tinygauss, folder, arguments):
    for _ in range(2):
        result = tinygauss(*arguments.split())
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("options", "sigma"), [([], 0.125), (["--sigma", "1"], 1)])
def test_a_float_wav_fits_full_scale_unless_sigma_is_given(tinygauss, tmp_path, options, sigma):
    assert tinygauss("stream", "--target", "native", "-o", "a.wav", *options).returncode == 0
    _, samples = wavfile.read(tmp_path / "a.wav")
    assert np.array_equal(samples, Generator(1).normal(0, sigma, 10**5))
    assert (np.abs(samples).max() < 1) == (not options)


def test_closing_the_terminal_keeps_the_samples_so_far(tmp_path):
    terminal, device = pty.openpty()
    command = [*COMMAND, "stream", "-o", "a.npy", "-n", "1e9"]
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: os.login_tty(device)
    ) as process:
        os.close(device)
        os.set_blocking(terminal, False)
        while sum(path.stat().st_size for path in tmp_path.iterdir()) < 20_000:
            assert process.poll() is None
            with suppress(BlockingIOError):
                os.read(terminal, 1 << 16)
            time.sleep(0.05)
        os.close(terminal)
    assert [path.name for path in tmp_path.iterdir()] == ["a.partial.npy"]
    kept = np.load(tmp_path / "a.partial.npy")
    assert kept.size > 4000
    assert np.array_equal(kept, Generator(1).standard_normal(kept.size))
    assert process.returncode == 130


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "wb")


def full_disk():
    return Path("/dev/full").open("wb")


@pytest.mark.parametrize(
    ("output", "arguments", "status"),
    [
        (closed_pipe, "bad.csv", 1),
        (closed_pipe, "bad.csv --json", 1),
        (closed_pipe, "good.csv", 0),
        (full_disk, "bad.csv --json", 1),
        (full_disk, "good.csv", 3),
    ],
)
def test_the_verdict_and_the_report_survive_a_broken_output(folder, output, arguments, status):
    command = [*COMMAND, "verify", *arguments.split(), "--report", "new.html"]
    with output() as stream:
        result = subprocess.run(
            command, cwd=folder, stdout=stream, stderr=subprocess.PIPE, text=True
        )
    assert result.returncode == status
    assert "Traceback" not in result.stderr
    assert ("No space left" in result.stderr) == (output is full_disk)
    assert (folder / "new.html").read_text().endswith("</html>")


@pytest.mark.parametrize(
    ("name", "status", "word"), [("bad.csv", 1, "FAILED"), ("good.csv", 3, "PASSED")]
)
def test_no_room_for_the_report_is_one_line_after_the_verdict(
    tinygauss, folder, name, status, word
):
    before = contents(folder)
    result = tinygauss(
        *("verify", name, "--report", "new.html"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )
    assert (result.returncode, contents(folder)) == (status, before)
    assert word in result.stdout
    assert result.stderr.splitlines()[-1].startswith("tinygauss: Cannot finish new.html")


def test_a_reader_that_has_had_enough_ends_a_stream_quietly():
    command = [*COMMAND, "stream", "--target", "native", "-o", "-"]
    with closed_pipe() as stream:
        result = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_sigma_is_spelled_out_where_the_encoding_lacks_it(tinygauss, folder, encoding):
    environment = {**os.environ, "PYTHONIOENCODING": encoding}
    shown = tinygauss("verify", "good.csv", env=environment, encoding=encoding).stdout
    assert "fitted sigma" in " ".join(shown.split())
    assert "?" not in shown


def test_range_and_baseline_serve_every_command_that_takes_a_profile(tinygauss, tmp_path):
    (tmp_path / "p.csv").write_text("x,I\n-2,-90\n0,5\n1,7\n3,5\n")
    options = "--profile", "p.csv", "--range", -1, 3, "--baseline", 5
    assert tinygauss("stream", "--target", "native", "-o", "a.npy", *options).returncode == 0
    assert np.load(tmp_path / "a.npy").mean() == pytest.approx(4 / 3, abs=0.01)
    shown = tinygauss("table", *options[1:], "-o", "p.c").stdout
    assert "Kept the 3 of 4 rows within the range.\nSubtracted a baseline of 5." in shown
    assert "without --profile" in tinygauss("verify", "--baseline", "auto").stderr
