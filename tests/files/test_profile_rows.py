import numpy as np
import pytest

from tinygauss.errors import InputError
from tinygauss.files import profile, read_profile

POSITIONS, INTENSITIES = [-0.5, 0, 0.25, 0.5, 1], [0, 1200.5, 3e-12, 0.125, 7]


def rows(form, decimal="."):
    pairs = (
        [f"{n:g}".replace(".", decimal) for n in pair]
        for pair in zip(POSITIONS, INTENSITIES, strict=True)
    )
    return "".join(form.format(*pair) + "\n" for pair in pairs)


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "beam.csv").write_bytes(text.encode())
        return read_profile(tmp_path / "beam.csv", **options)

    return read


SETTINGS = "".join(f"Setting {letter};{number},5\n" for number, letter in enumerate("ABCDEFGHIJKL"))
SAVED_AS = {
    "plain": (rows("{},{}"), None, 1, 0),
    "lighttools": ("# r  intensity\n" + rows("  {}   {}"), None, 2, 1),
    "remarks": (rows("{} {}").replace("\n", " # edge\n", 1), None, 1, 0),
    "lined up with tabs": (rows("{}\t{}").replace("\t", "\t\t", 2), None, 1, 0),
    "row count": ("5\n" + rows("{} {}"), None, 2, 1),
    "bom, crlf and tabs": ("\ufeffx (µm)\tI\r\n" + rows("{}\t{}\r"), None, 2, 1),
    "instrument": (SETTINGS + "[Data]\n" + rows("{};{}", ",") + "[End]\nPeak;3\n", None, 14, 15),
    "spaces and decimal commas": (rows("{} {}", ","), None, 1, 0),
    "spreadsheet": (
        'Beam,,\n,,\n"x","I",\n' + rows('"{}","{}",', ",") + ",,\nTotal,9,\n",
        None,
        4,
        3,
    ),
    "empty first column": (rows(",{},{}"), None, 1, 0),
    "by name": ("I,n,X [mm]\n" + rows("{1},3,{0}"), ("x", "i"), 2, 1),
    "by number": (rows("7,{1},{0}"), (3, 2), 1, 0),
    "named in reverse": ("Intensity,Position\n" + rows("{1},{0}"), None, 2, 1),
}


@pytest.mark.parametrize(("text", "columns", "first", "passed"), SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_same_profile(read, text, columns, first, passed):
    found = read(text, columns=columns)
    assert (list(found.positions), list(found.intensities)) == (POSITIONS, INTENSITIES)
    assert list(found.lines) == list(range(first, first + 5))
    assert found.passed_over.count == passed


def test_whole_numbers_are_two_columns_and_gaps_keep_line_numbers(read):
    found = read("3,0\n\n2,5\n# peak\n1,0")
    assert (list(found.positions), list(found.lines)) == ([3, 2, 1], [1, 3, 5])


@pytest.mark.parametrize(
    "bad", ["0.3,NaN", "nan,1", "0.3,inf", "0.3,", "0.3,#DIV/0!", "n/a,2", ",2"]
)
@pytest.mark.parametrize("place", [0, 2, 5])
def test_a_broken_row_is_an_error_with_its_line(read, bad, place):
    lines = rows("{},{}").splitlines()
    lines.insert(place, bad)
    with pytest.raises(InputError, match=f"line {place + 2}:"):
        read("\n".join(["x,I", *lines]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("{},{}") + "Second scan\n" + rows("{},{}"), "line 6: 'Second scan'"),
        ("x,a,b\n" + rows("{0},{1},{1}"), r"2 \('a'\), 3 \('b'\).*--columns"),
        (rows("{};{}", ",") + "2;1.139,6\n", "line 6.*thousands separator"),
        ("(1.0),2\n(0.5),3\n" + rows("{},{}"), "line 1.*negative number"),
        ("1\n2\n3\n", "a position and an intensity"),
    ],
)
def test_what_is_no_profile_names_cause_and_remedy(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_one_column_cannot_be_both(read):
    with pytest.raises(InputError, match="given twice"):
        read("x,I\n" + rows("{},{}"), columns=("x", 1))


def test_many_blocks_and_the_row_limit(read, monkeypatch):
    text = "x,I\n" + "".join(f"{i},{i % 7}.5\n" for i in range(250_000))
    found = read(text + "end\n")
    np.testing.assert_array_equal(found.positions, np.arange(250_000))
    np.testing.assert_array_equal(found.lines, np.arange(250_000) + 2)
    monkeypatch.setattr(profile, "MOST_PROFILE_ROWS", 1000)
    with pytest.raises(InputError, match="over 1,000 rows"):
        read(text)
