import io
import struct
import subprocess
import sys
import wave

import numpy as np
import pytest
from scipy.io import savemat, wavfile

from tinygauss.errors import InputError
from tinygauss.files import read_samples

TABLE = np.random.default_rng(1).standard_normal((200_000, 3))


def read(path, **options):
    return np.concatenate(list(read_samples(path, **options)))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f8", ">f4"])
def test_a_column_of_an_npy_table(tmp_path, order, dtype):
    table = TABLE.astype(dtype, order=order)
    np.save(tmp_path / "a.npy", table)
    for column in (1, 2, "3"):
        values = read(tmp_path / "a.npy", column=column)
        np.testing.assert_array_equal(values, table[:, int(column) - 1])


@pytest.mark.parametrize("shape", [(1, 50), (50, 1)])
def test_a_single_row_or_column_needs_no_choice(tmp_path, shape):
    np.save(tmp_path / "a.npy", np.arange(50).reshape(shape))
    assert list(read(tmp_path / "a.npy")) == list(range(50))


def test_cut_files_give_their_whole_samples_and_say_so(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, np.arange(10.0))
    path.write_bytes(path.read_bytes()[:-11])
    samples = read_samples(path)
    assert list(np.concatenate(list(samples))) == list(range(8))
    assert "8 of its 10" in samples.notes[0]
    path.write_bytes(b"\0\1\0\2\0")
    samples = read_samples(path, dtype=">i2")
    assert list(np.concatenate(list(samples))) == [1, 2]
    assert "no whole int16" in samples.notes[0]


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_integer_wav_gives_the_stored_counts(tmp_path, width):
    top = 2 ** (8 * width - 1)
    counts = [-top, -1, 0, 1, top - 1]
    with wave.open(str(tmp_path / "a.wav"), "wb") as sound:
        sound.setparams((2, width, 8000, 0, "NONE", ""))
        for count in counts:
            stored = count + 128 if width == 1 else count
            sound.writeframes(bytes(width) + stored.to_bytes(width, "little", signed=width > 1))
    assert list(read(tmp_path / "a.wav", column="right")) == counts
    with pytest.raises(InputError, match=r"2 channels.*--column"):
        read(tmp_path / "a.wav")


@pytest.mark.parametrize("stated", [0, 1000, 3000])
@pytest.mark.parametrize("first", [0, 0x4141])
def test_a_wav_whose_header_was_never_finished_is_read_whole(tmp_path, stated, first):
    counts = np.int16(3000 * TABLE[:3000, 0])
    counts[:8] = first
    content = bytearray(saved(lambda file, array: wavfile.write(file, 8000, array), counts))
    struct.pack_into("<I", content, 4, 36 + 2 * stated)
    struct.pack_into("<I", content, 40, 2 * stated)
    (tmp_path / "a.wav").write_bytes(content)
    samples = read_samples(tmp_path / "a.wav")
    np.testing.assert_array_equal(np.concatenate(list(samples)), counts)
    assert len(samples.notes) == (stated < 3000)
    assert (tmp_path / "a.wav").read_bytes() == content


@pytest.mark.parametrize("tags", [b"LIST\4\0\0\0INFO", b"ID3\3\0\0\0\0\0\0", b"TAG" + bytes(125)])
def test_tags_after_a_wavs_samples_are_no_samples(tmp_path, tags):
    content = saved(lambda file, array: wavfile.write(file, 8000, array), np.int16([1, 2, 3]))
    (tmp_path / "a.wav").write_bytes(content + tags)
    assert list(read(tmp_path / "a.wav")) == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "stored"), [("float", "<f4"), ("double", "<f8"), ("uint16_t", "<u2"), ("Q15", "<i2")]
)
def test_raw_types_go_by_their_c_names(tmp_path, name, stored):
    np.arange(4).astype(stored).tofile(tmp_path / "a.bin")
    assert list(read(tmp_path / "a.bin", dtype=name)) == [0, 1, 2, 3]


def saved(save, array):
    content = io.BytesIO()
    save(content, array)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (saved(np.save, np.zeros((4, 2))), {}, "2 columns.*--column"),
        (saved(np.save, np.zeros(4)), {"column": 2}, "only one column"),
        (saved(np.save, np.zeros(4)), {"dtype": "f32"}, "Leave out --dtype"),
        (saved(np.save, np.zeros(4, complex)), {}, "complex128"),
        (saved(np.save, np.array([{}, 1])), {}, "holds object"),
        (b"\x93NUMPY\x01\x00\x04\x00{(((", {}, "no valid .npy header"),
        (b"RIFF\0\0\0\0WAVEjunk", {}, "as WAV"),
        (saved(np.savez, np.zeros(4)), {}, r"\.npz archive.*numpy\.save"),
        (saved(savemat, {"z": np.zeros(4)}), {"dtype": "f64"}, r"MATLAB \.mat file"),
        (b"1234", {"dtype": "int"}, "Unknown sample type"),
        (b"1234", {"dtype": "object"}, "Unknown sample type"),
        (None, {}, "Cannot read .*No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_cause_and_remedy(tmp_path, content, options, message):
    if content:
        (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a", **options)


@pytest.mark.parametrize(
    "content",
    [
        b"boot\n1.0\n2.0\n3.0\n",
        saved(np.save, np.float32([1, 2, 3])),
        saved(lambda file, array: wavfile.write(file, 8000, array), np.float32([1, 2, 3])),
    ],
    ids=["text", "npy", "wav"],
)
def test_standard_input_is_recognised_by_its_content(content):
    code = "from tinygauss.files import read_samples; print(*next(iter(read_samples('-'))))"
    assert subprocess.check_output([sys.executable, "-c", code], input=content) == b"1.0 2.0 3.0\n"
