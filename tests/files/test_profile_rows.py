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
    "comma and space": ("##TITLE= a\n" + rows("{}, {}", ",") + "##END=\n", None, 2, 2),
    "second block": (rows("{}\t{}") + "[end]\n[calibration]\n" + "1.5e-06\n" * 9, None, 1, 11),
    "second block, commas": (rows("{};{}", ",") + "[end]\n" + "1,5\n" * 9, None, 1, 10),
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
        (rows("{},{}") + "Second scan\n" + rows("{},{}"), "line 6: 'Second scan'.*keep only one"),
        ("400,00,20,5\n400,37,21,0\n400,74,3,25\n", "commas seem to part.*semicolons"),
        ("400,5,20,5\n401,5,21,3\n", "If commas mark decimals too"),
        ("IESNA:LM-63-2002\nTILT=NONE\n1 1000\n0 5\n10 4\n", "IES photometric file"),
        ("Lamp 4\nTILT=NONE\n1 1000\n0 5\n10 4\n", "IES photometric file"),
        ("##TITLE= a\n##XYDATA=(X++(Y..Y))\n400 1 2 3\n403 4 5 6\n", "JCAMP-DX"),
        ("\0\1\2\3" * 50, "not UTF-8 text.*or else a CSV file"),
        ("x,a,b\n" + rows("{0},{1},{1}"), r"2 \('a'\), 3 \('b'\).*--columns"),
        (rows("{};{}", ",") + "2;1.139,6\n", "line 6.*thousands separator"),
        ("(1.0),2\n(0.5),3\n" + rows("{},{}"), "line 1.*negative number"),
        ("1\n2\n3\n", "a position and an intensity"),
    ],
)
def test_what_is_no_profile_names_cause_and_remedy(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def spectrum(form, start=600):
    return "".join(form.format(start + row, 1 + row % 7) + "\n" for row in range(61))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0,1\n" + spectrum("{},{}"), 1),
        ("0,1\n" + spectrum("{:.1f},{:.1f}", start=1), 1),
        ("0,1\n" + spectrum("{},{}", start=-30), 1),
        ("1 2\n" + spectrum("{} {}"), 1),
        ("0,1\n600,0\n601,5\n602,0\n", 1),
        ("nm,I\n61,2\n" + spectrum("{},{}"), 2),
        ("61 0.5\n" + spectrum("{} {}"), 1),
        ("1024\t16\n" + spectrum("{}\t{}"), 1),
        (spectrum("{},{}") + "61,0\n", 62),
    ],
)
def test_a_numeric_header_or_a_count_never_becomes_a_point(read, text, line):
    with pytest.raises(InputError, match=f"line {line}: .* may be a header or a count"):
        read(text)
    lines = text.splitlines()
    lines[line - 1] = f"# {lines[line - 1]}"
    assert line not in read("\n".join(lines)).lines


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n" + spectrum("{},{}", start=1),
        "0,1\n0.25,0.9\n0.5,0.5\n1,0\n",
        "x,I\n0,1\n10,1\n11,0\n",
        "0.0,1.0\n" + spectrum("{},{}"),
    ],
)
def test_a_first_point_in_whole_numbers_that_fits_is_kept(read, text):
    found = read(text)
    assert (found.positions[0], found.intensities[0]) == (0, 1)


def test_a_row_outside_the_range_need_not_be_finite(read):
    found = read("599,nan\n" + spectrum("{},{}") + "661,inf\n", range=(600, 660))
    assert len(found.positions) == 61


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
