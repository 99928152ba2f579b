import os
import stat
import struct
import subprocess
import sys
import threading
import tracemalloc
import wave

import numpy as np
import pytest
from scipy.io import wavfile

from tinygauss.errors import InputError, LinkError, TinygaussError
from tinygauss.files import check_writable, read_samples, write_file, write_samples

SUFFIXES = [".npy", ".csv", ".wav", ".bin"]
NOISE = np.random.default_rng(1).standard_normal(1000).astype(np.float32)


def load(path, dtype):
    """Read with others' code, so that writer and reader cannot share a mistake."""
    return {
        ".npy": np.load,
        ".csv": lambda path: np.loadtxt(path, dtype),
        ".wav": lambda path: wavfile.read(path)[1],
        ".bin": lambda path: np.fromfile(path, dtype),
    }[path.suffix](path)


def broken_stream(error):
    yield NOISE
    raise error


def no_work():
    pytest.fail("samples were asked for")
    yield


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int16", "int32"])
def test_every_bit_comes_back(tmp_path, suffix, dtype):
    values = np.frombuffer(np.random.default_rng(2).bytes(16_000), dtype)
    values = values[np.isfinite(values)]
    path = tmp_path / f"noise{suffix}"
    capture = write_samples(path, np.array_split(values, 7), dtype)
    assert (capture.count, capture.size) == (len(values), path.stat().st_size)
    assert load(path, dtype).tobytes() == values.tobytes()
    ours = np.concatenate(list(read_samples(path, dtype=dtype if suffix == ".bin" else None)))
    assert ours.astype(dtype).tobytes() == values.tobytes()
    assert list(tmp_path.iterdir()) == [path]


def test_wav_carries_its_rate(tmp_path):
    write_samples(tmp_path / "a.WAV", [np.arange(5, dtype=np.int16)], np.int16, rate=8000)
    with wave.open(str(tmp_path / "a.WAV")) as sound:
        assert sound.getparams()[:4] == (1, 2, 8000, 5)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("error", [KeyboardInterrupt, LinkError])
def test_an_interruption_keeps_what_arrived_and_all_earlier_files(tmp_path, suffix, error):
    path = tmp_path / f"noise{suffix}"
    path.write_bytes(b"earlier")
    for mark in ("partial", "partial-2"):
        with pytest.raises(error) as caught:
            write_samples(path, broken_stream(error()), np.float32, count=10**9)
        kept = tmp_path / f"noise.{mark}{suffix}"
        assert caught.value.__notes__ == [f"Kept the 1,000 samples that arrived in {kept}."]
        np.testing.assert_array_equal(load(kept, np.float32), NOISE)
    assert path.read_bytes() == b"earlier"
    assert len(list(tmp_path.iterdir())) == 3


def test_an_interruption_before_any_sample_leaves_nothing(tmp_path):
    with pytest.raises(InputError, match="float64 samples do not fit float32"):
        write_samples(tmp_path / "a.npy", [np.zeros(3)], np.float32)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def small_disk(monkeypatch):
    """Takes 30,001 bytes of a file, as a disk does: a short write, and then an error."""
    write = os.write

    def limited(descriptor, content):
        room = 30_001 - os.lseek(descriptor, 0, os.SEEK_CUR)
        if room <= 0:
            raise OSError(28, "No space left on device")
        return write(descriptor, content[:room])

    monkeypatch.setattr(os, "write", limited)


@pytest.mark.usefixtures("small_disk")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_keeps_whole_samples(tmp_path, suffix):
    with pytest.raises(TinygaussError, match="No space left"):
        write_samples(tmp_path / f"a{suffix}", [NOISE] * 20, np.float32)
    kept = load(tmp_path / f"a.partial{suffix}", np.float32)
    np.testing.assert_array_equal(kept, np.tile(NOISE, 2 if suffix == ".csv" else 7))


@pytest.mark.usefixtures("small_disk")
def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("earlier")
    with pytest.raises(TinygaussError, match="No space left"):
        write_file(path, "x" * 50_000)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.wav", {"count": 2**30}, "at most 1,073,741,809 float32 samples"),
        ("a.wav", {"rate": 0}, "rate 0"),
        ("missing/a.npy", {}, "Cannot write .*No such file"),
        ("folder/", {}, "Cannot write"),
        (".", {}, "Cannot write .*directory"),
    ],
)
def test_what_cannot_succeed_is_refused_before_any_work(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        write_samples(f"{tmp_path}/{name}", no_work(), np.float32, **options)
    assert not list(tmp_path.iterdir())


def test_checking_a_path_leaves_no_trace(tmp_path):
    check_writable(tmp_path / "page.html")
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="Cannot write"):
        check_writable(tmp_path / "missing" / "page.html")


def test_replacing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("earlier")
    real.chmod(0o600)
    link.symlink_to(real)
    write_file(link, "σ")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == ("σ".encode(), 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe.wav"
    os.mkfifo(pipe)
    received = []
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    check_writable(pipe)
    write_samples(pipe, [NOISE], np.float32, count=len(NOISE))
    reader.join()
    assert pipe.is_fifo()
    assert received[0].endswith(b"data" + struct.pack("<I", 4000) + NOISE.tobytes())


def test_standard_output_is_raw():
    code = (
        "import numpy as np; from tinygauss.files import write_samples;"
        "write_samples('-', [np.arange(3, dtype='>i2')], '>i2')"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"\0\0\1\0\2\0"


@pytest.mark.parametrize("suffix", [".npy", ".wav"])
def test_memory_does_not_grow_with_the_file(tmp_path, suffix):
    path = tmp_path / f"long{suffix}"
    tracemalloc.start()
    try:
        write_samples(path, (np.ones(100_000, np.float32) for _ in range(100)), np.float32)
        assert sum(map(len, read_samples(path))) == 10**7
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()
        path.unlink()
