import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tinygauss.errors import InputError
from tinygauss.files import TextLine, read_samples

VALUES = np.random.default_rng(1).standard_normal(60).round(3)


def rows(form, values=VALUES):
    return "".join(
        form.format(i=i, v=f"{v:.3f}", c=f"{v:.3f}".replace(".", ","), s=f"{i % 60:02}") + "\n"
        for i, v in enumerate(values)
    )


def among(form, lines):
    return "\n".join([*(made := rows(form).split("\n"))[:30], lines, *made[30:]])


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "log.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        samples = read_samples(path, **options)
        return np.concatenate(list(samples)), samples

    return read


SAVED_AS = {
    "plain": (rows("{v}"), None, 0),
    "bom and crlf": ("\ufeff" + rows("{v}\r"), None, 0),
    "cr": (rows("{v}").replace("\n", "\r"), None, 0),
    "no last line end": (rows("{v}").rstrip(), None, 0),
    "empty rows": (rows("{v}\n \r\r"), None, 0),
    "padded": (rows("  {v}\t"), None, 0),
    "banner": ("\0\xff rst:0x1 (POWERON),boot:0x13\nNoise v1.2, 84 MHz\n" + rows("{v}"), None, 2),
    "header": ("Noise\n" + rows("{v}"), "noise", 1),
    "arduino": ("12:00:00.001 -> ready\n" + rows("12:00:{s}.123 -> {v}"), None, 1),
    "arduino table": ("1:00:00.1 -> a,b\n" + rows("12:00:{s}.123 -> {v},7"), "a", 1),
    "platformio": (rows("12:00:{s}.123 > {v}"), None, 0),
    "tera term": (rows("[2024-03-01 12:00:{s}.123] {v}"), None, 0),
    "iso time": ("time,v\n" + rows("2024-03-01T12:00:{s}+01:00,{v}"), None, 1),
    "american time": (rows("3/1/2024 9:00:{s} AM\t{v}"), None, 0),
    "python log": (rows("2024-03-01 12:00:{s},123 INFO {v}"), None, 0),
    "esp-idf": (rows("\x1b[0;32mI ({i}) noise: {v}\x1b[0m"), None, 0),
    "zephyr": (rows("[00:00:{s}.123,456] <inf> main: {v}"), None, 0),
    "label": ("heap: 20480\n" + rows("noise: {v}") + "heap: 20000\n", None, 2),
    "unit": (rows("a = {v} m/s^2"), None, 0),
    "plotter": (rows("ch1:0.5,ch2:{v},ch3:7"), "CH2", 0),
    "assignments": (rows("x=1.5 y={v}"), "y", 0),
    "words and commas": (rows("x 1.5, y {v}"), "y", 0),
    "labels in turn": (rows("ch1: 9\nch2: {v}"), "ch2", 60),
    "json lines": (rows('{{"t": {i}, "v": {v}}}'), None, 0),
    "counter": (rows("{i},{v}"), None, 0),
    "spaces": ("# n a b\n" + rows("{i} 2.5 {v}"), "b", 1),
    "by number": (rows("5,{v},7"), 2, 0),
    "title and units": ("Run 4\n\nt,Noise (mV),k\ns,mV,1/s\n" + rows("{i},{v},1"), "noise", 3),
    "metadata and total": ("Rate,1000\nt,v\n" + rows("{i},{v}") + "Total,3.5\n,\n", "v", 3),
    "text column": ("note,v\n" + rows('"run {i}, ""cold""",{v}'), None, 1),
    "quotes": ('"t","v"\n' + rows('"{i}","{v}"'), "v", 1),
    "one quoted column": ('"v"\n' + rows('"{v}"'), "v", 1),
    "trailing separator": (rows("{v},"), None, 0),
    "decimal comma": (rows("{c}"), None, 0),
    "semicolons": ("sep=;\nt;v\n" + rows("{i};{c}"), "V", 2),
    "tabs": (rows("{i}\t{c}"), None, 0),
    "quoted decimal comma": (rows('{i},"{c}"'), None, 0),
    "typographic minus": (rows("{v}").replace("-", "−"), None, 0),
    "cut last line": (rows("{v}") + "-1.2", None, 1),
    "cut last row": (rows("{i},{v}") + "60", None, 1),
    "numbers in the banner": ("Gain 2.5\n115200 baud\n" + rows("{v}") + "60 samples\n", None, 3),
    "status lines": (among("{v}", "heap: 20480\nwatchdog reset\n-----\n# 57.0"), None, 4),
    "other labels": (among("noise: {v}", "temp: 25.3\nE (5) wifi: no link"), None, 2),
    "messages under the tag": (among("I ({i}) adc: {v}", "I (9) adc: still going"), None, 1),
    "progress": (among("{v}", "50%") + "100%\n", None, 2),
    "banner again": ("Noise\nsigma 9.0\n" + among("{v}", "Noise\nsigma 9.0"), None, 4),
    "zephyr's messages": (among("{v}", "[00:00:01.000,000] <inf> main: ready, 12 bit"), None, 1),
    "header again": ("t,v\n" + among("{i},{v}", "t,v"), None, 2),
    "empty line with a time": (among("12:00:{s}.123 -> {v}", "12:00:01.123 -> "), None, 1),
    "quoted empty rows": ('"Run"\n""\n"v"\n' + rows('"{v}"'), None, 2),
    "empty table rows": (among("{i},{v}", ',\n"",""\n""'), None, 0),
    "date above the header": ("2024-03-01,\nt,v\n" + rows("{i},{v}"), None, 2),
    "no unit": ("t,v\n-,-\n" + rows("{i},{v}"), None, 2),
    "pandas": (",0\n" + rows("{i},{v}"), "0", 1),
    "one row": (rows("{v}").replace("\n", ","), None, 0),
    "one row with a name": ("Run 4\nnoise;" + rows("{c}").replace("\n", ";") + "\nend\n", None, 3),
    "one row with spaces": (rows("{c}").replace("\n", " "), None, 0),
    "printed list": (f"z = {VALUES.tolist()}\n", None, 1),
    "oscilloscope": ("X,CH1,Start,Step,\nn,Volt,-6e-3,1e-6\n" + rows("{i},{v},"), "ch1", 2),
    "cut first line": ("537\n" + rows("noise: {v}"), None, 1),
    "cut after the label": (rows("noise: {v}") + "noise: -", None, 1),
    "garbled line": (rows("{v}", VALUES[:9]) + "0.120.531\n" + rows("{v}", VALUES[9:]), None, 1),
}


@pytest.mark.parametrize(("text", "column", "passed_over"), SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_same_samples(read, text, column, passed_over):
    values, samples = read(text, column=column)
    np.testing.assert_array_equal(values, VALUES)
    assert samples.passed_over.count == passed_over


@pytest.mark.parametrize("form", ["{v}", "12:00:01.123 -> {v}", "x: {v} V", "1;{v}"])
@pytest.mark.parametrize(
    ("word", "value"),
    [
        *((word, np.nan) for word in ("nan", "-NaN", "-nan(ind)", "1.#QNAN0", "-1.#IND")),
        *((word, np.inf) for word in ("inf", "ovf", "Infinity", "1.#INF")),
        ("-ovf", -np.inf),
    ],
)
def test_non_finite_values_are_samples_even_on_the_first_and_last_line(read, form, word, value):
    odd = form.format(v=word)
    values, samples = read(f"{odd}\n{rows(form)}{odd}", column=2 if ";" in form else None)
    np.testing.assert_array_equal(values, [value, *VALUES, value])
    assert samples.passed_over.count == 0


@pytest.mark.parametrize(
    "form", ["{v}", "adc: {v} V", "{i},{v}", "{i} {v}", '{{"t": {i}, "v": {v}}}']
)
@pytest.mark.parametrize(
    "word", ['""', "NA", "n/a", "null", "None", "#NUM!", "#N/A", "#DIV/0!", "-"]
)
def test_a_missing_value_is_a_bad_sample_wherever_it_is(read, form, word):
    odd = form.format(i=30, v=word)
    values, samples = read(f"{odd}\n{among(form, odd)}{odd}\n", column=2 if "{i}" in form else None)
    np.testing.assert_array_equal(values, np.insert(VALUES, [0, 30, 60], np.nan))
    assert samples.notes[-1].startswith("3 values are missing, first on line 1:")


@pytest.mark.parametrize("odd", ["30,", "30,,", '30,""', "12:00:01.123,"])
def test_an_empty_cell_is_a_missing_value(read, odd):
    values, _ = read("t,v\n" + among("{i},{v}", odd) + odd)
    np.testing.assert_array_equal(values, np.insert(VALUES, [30, 60], np.nan))


@pytest.mark.parametrize("share", [1, 20, 200])
@pytest.mark.parametrize(
    ("form", "odd"),
    [
        ("I ({i}) adc: {v}", "W (30) adc: 57.0"),
        ("[00:00:{s}.123,456] <inf> adc: {v}", "[00:00:30.123,456] <err> adc: 57.0"),
        ("2024-03-01 12:00:{s},123 INFO {v}", "2024-03-01 12:00:30,123 WARNING 57.0"),
        ("[INFO ] {v}", "[ERROR] 57.0"),
        ("I/adc: {v}", "E/adc: 57.0"),
        ("{v}", "+5.7E+01"),
        ("{v}", "57"),
    ],
)
def test_no_sample_is_left_out_for_its_log_level_or_spelling(read, form, odd, share):
    lines = "\n".join([odd] * share)
    values, _ = read(f"{odd}\n{among(form, lines)}{odd}\n", column=2 if "({i})" in form else None)
    np.testing.assert_array_equal(values, np.insert(VALUES, [0, *[30] * share, 60], 57))


@pytest.mark.parametrize(
    ("form", "odd"),
    [
        ("{v}", "WARNING: 57.0"),
        ("adc: {v}", "W: ADC = 57"),
        ("{i},{v}", ",57"),
        ("{i} {v}", "NA 57"),
    ],
)
def test_a_row_that_differs_only_around_its_value_is_read(read, form, odd):
    np.testing.assert_array_equal(read(among(form, odd))[0], np.insert(VALUES, 30, 57))


LOOKALIKES = [
    ("{v}", "57.0 mV"),
    ("{v}", "57,0"),
    ("{v}", ">9.99"),
    ("{v}", "4095 CLIP"),
    ("{v}", "clipped 57.0"),
    ("{v}", "0x39"),
    ("{v}", "nan (timeout)"),
    ("{v} V", "57.0 mV"),
    ("adc: {v}", "adc: 57.0 (clipped)"),
    ("adc: {v}", "adc: overrange 57.0"),
    ("{i},{v}", "30,57.0,CLIP"),
    ("{i},{v}", "30;57.0"),
    ("{i} {v}", "30 57.0 CLIP"),
]
ONLY_BETWEEN_ROWS = [
    ("{v}", "OVERLOAD"),
    ("{v}", "value 57.0"),
    ("adc: {v}", "adc: timeout"),
    ("I ({i}) adc: {v}", "E (30) adc: the read did not succeed"),
    ("I ({i}) adc: {v}", "W (30) guard: 57.0"),
    ('{{"t": {i}, "v": {v}}}', '{"t": 30}'),
    ("{i},{v}", "30,OL"),
    ("{i},{v}", "30"),
]


@pytest.mark.parametrize(("form", "odd"), LOOKALIKES + ONLY_BETWEEN_ROWS)
def test_one_line_that_looks_like_a_sample_stops_the_reading_until_it_is_marked(read, form, odd):
    with pytest.raises(InputError, match=r"line 31: cannot read .* start any other line with '# '"):
        read(among(form, odd))
    np.testing.assert_array_equal(read(among(form, f"# {odd}"))[0], VALUES)


@pytest.mark.parametrize(("form", "odd"), LOOKALIKES)
def test_it_does_so_above_and_below_the_rows_too(read, form, odd):
    with pytest.raises(InputError, match="line 2: cannot read"):
        read(f"Noise\n{odd}\n{rows(form)}")
    with pytest.raises(InputError, match="line 61: cannot read"):
        read(f"{rows(form)}{odd}\n")


def test_ordinary_values_are_passed_over_only_while_too_few_to_matter(read):
    lines = [f"{value:.3f}" for value in np.resize(VALUES, 10_000)]
    lines[1000::2000] = ["0.000 stale"] * 5
    assert read("\n".join(lines) + "\n")[1].passed_over.count == 5
    for places, message in (slice(50, None, 400), "and 29 more"), (slice(50, 53), "lines after"):
        more = np.array(lines, object)
        more[places] = "0.000 stale"
        with pytest.raises(InputError, match=f"line 51: cannot read '0.000 stale' .*{message}"):
            read("\n".join(more) + "\n")


@pytest.mark.parametrize("first", ["50", "50.0", "Rate:\n50\nready"])
def test_a_number_above_the_samples_is_one_of_them_and_is_pointed_out(read, first):
    values, samples = read(f"{first}\n{rows('{v}')}")
    np.testing.assert_array_equal(values, [50, *VALUES])
    assert "If that line is a header" in samples.notes[0]


def test_a_short_last_line_is_cut_only_if_a_sample_could_start_so(read):
    counts = "".join(f"{2048 + round(9 * value)}\n" for value in VALUES)
    assert read(counts + "20")[1].passed_over.count == 1
    with pytest.raises(InputError, match="line 61: cannot read '50'"):
        read(rows("{v}") + "50")


@pytest.mark.slow
def test_a_row_of_many_blocks_keeps_every_cell(read):
    values, _ = read(", ".join(["0.125", "-1.5", ""] * 200_000) + ", 7\n")
    np.testing.assert_array_equal(values, [*[0.125, -1.5, np.nan] * 200_000, 7])


@pytest.mark.parametrize("form", ["2024-03-01 12:00:{s},{v}", "{v},2024-03-01 12:00:{s}"])
def test_counts_beside_a_time_are_no_decimals(read, form):
    counts = np.rint(2048 + 9 * VALUES)
    np.testing.assert_array_equal(read(rows(form, counts).replace(".000", ""))[0], counts)


@pytest.mark.parametrize("first", ["n/a,57", ",57.0"])
def test_a_first_row_without_its_time_is_read(read, first):
    np.testing.assert_array_equal(read(f"t,v\n{first}\n" + rows("{i},{v}"))[0], [57, *VALUES])


def test_a_first_row_with_a_remark_is_no_banner(read):
    with pytest.raises(InputError, match="line 2: cannot read"):
        read("noise\nabout 57.000\n" + rows("{v}"))


def test_a_column_is_called_by_the_name_just_above_it(read):
    text = "Software Version,2.7.11,,,\nSource,CH1\nSecond,Volt\n" + rows("{i},{v}")
    assert read(text)[1].notes == ("Read column 2 ('Volt').",)


def test_a_number_that_is_both_a_name_and_a_position_must_be_told_apart(read):
    text = "x-axis,1,2\nsecond,Volt,Volt\n" + rows("{i},{v},7")
    with pytest.raises(InputError, match=r"1 is both a name and a position.*name=1 or position=1"):
        read(text, column="1")
    for column in "name=1", "position=2", 2:
        np.testing.assert_array_equal(read(text, column=column)[0], VALUES)


def test_a_generator_that_prints_only_nan_is_read(read):
    assert np.isnan(read("nan\n" * 20)[0]).sum() == 20


def test_outliers_at_either_end_are_kept(read):
    values, _ = read("13.000\n" + rows("{v}") + "-13.000")
    assert (values[0], values[-1]) == (13, -13)


def test_lines_passed_over_are_numbered_across_blocks(read):
    values, samples = read("boot\n" + "0.123456\n" * 300_000 + "watchdog\n" * 9 + "1.500000\n")
    assert (len(values), values[-1], samples.passed_over.count) == (300_001, 1.5, 10)
    assert samples.passed_over.first[:2] == (TextLine(1, "boot"), TextLine(300_002, "watchdog"))
    assert len(samples.passed_over.first) == 5


def test_choices_made_for_the_user_are_stated(read):
    assert read("t;v\n" + rows("{i};{c}"))[1].notes == (
        "Read column 2 ('v').",
        "Read commas as decimal marks.",
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b\n" + rows("{v},{v}"), {}, r"line 2.*1 \('a'\), 2 \('b'\).*--column"),
        ("a,b\n" + rows("{v},{v}"), {"column": "c"}, r"no column 'c'.*1 \('a'\)"),
        ("a,a\n" + rows("{v},{v}"), {"column": "a"}, "several columns of that name"),
        (rows("{v},{v}"), {"column": 0}, "no column 0"),
        (rows("x: {v}\ny: {v}"), {}, "take turns.*--column"),
        ("512,3\n498,7\n505,1\n", {}, "line 1: '512,3' may be one number or two.*--decimal"),
        ("0;1,234\n1;2,345\n", {"column": 2}, "line 1.*'1,234' may mark decimals or thousands"),
        (rows("{v}") + "1,234.5\n", {}, "line 61: '1,234.5' has a thousands separator"),
        (rows("{v}") + "(0.5)\n" * 20, {}, r"line 61: '\(0.5\)' may be a negative number"),
        (rows("{v}") + "1.5 2.5\n" * 20, {}, "line 61: cannot read '1.5 2.5'"),
        (rows("{v} V") + "1.5\n" * 20, {}, "line 61: cannot read '1.5'"),
        ("n,v\n" + rows("{i},"), {}, r"numbers in columns 1 \('n'\)"),
        (rows("{v} V") + "12 mV\n" * 20, {}, "line 65: cannot read '12 mV' and others like it"),
        (rows("{v}").replace("\n", ",") + "\n" + rows("{v}").replace("\n", ","), {}, "transpose"),
        (gzip.compress(rows("{v}").encode()), {}, "gzip.*Unpack"),
        (gzip.compress(rows("{v}").encode()), {"dtype": "int16"}, "gzip.*Unpack"),
        ("Noise v1.2\nready\n", {}, "no table of numbers"),
        ("0x1F\n0x2A\n0x10\n", {}, "one decimal number"),
        ("", {}, "is empty"),
        (rows("{v}").encode("utf-16"), {}, "--encoding utf-16"),
        (np.random.default_rng(2).standard_normal(500).tobytes(), {}, "--dtype"),
        (b"PK\x03\x04 sheet", {}, "Save it as CSV"),
        ("1.5 " * 600_000, {"column": 1}, "line of over a megabyte"),
        (rows("{v}"), {"encoding": "elvish"}, "Unknown encoding"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_for_certain_names_cause_and_remedy(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_options_settle_what_is_ambiguous(read):
    text = "512,3\n498,7\n"
    assert list(read(text, decimal="comma")[0]) == [512.3, 498.7]
    assert list(read(text, decimal="point", column=1)[0]) == [512, 498]
    np.testing.assert_array_equal(read(rows("{v}").encode("utf-16"), encoding="utf-16")[0], VALUES)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    lines=st.lists(st.text('0159-+.,;:\t "#exnaif[(\0', max_size=9), max_size=6),
    repeats=st.sampled_from([1, 12]),
)
def test_any_text_is_accounted_for_line_by_line_or_refused(tmp_path_factory, lines, repeats):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text("\n".join(lines * repeats))
    samples = read_samples(path)
    try:
        count = sum(map(len, samples))
    except InputError:
        return
    filled = [line for line in lines * repeats if line.strip(' \t,;"\0')]
    empty_cells = sum(line.strip() == '""' for line in lines * repeats)
    assert len(filled) <= count + samples.passed_over.count <= len(filled) + empty_cells
