import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from tinygauss import InputError
from tinygauss.profiles import Profile, make_table
from tinygauss.profiles.comparison import compare
from tinygauss.report.table_plot import PLOT, plot_table

ROOT = Path(__file__).parents[2]
BEAM = ROOT / "examples/beam.csv"
INCLUDE = ROOT / "firmware/lib/tinygauss/include"
TABLE = make_table(Profile([0, 1], [1, 2], name="a */ b\n#error x ??/\n\\"))


def check_syntax(compiler, include, *arguments):
    flags = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{include}"]
    return subprocess.run([compiler, *flags, *arguments], capture_output=True, text=True)


def command(folder, *arguments):
    line = [sys.executable, "-m", "tinygauss", *map(str, arguments)]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("stem", ["int", "2 µm", 'a"\n#error ??', "tg", "x\\"])
def test_no_name_becomes_code(tmp_path, stem):
    files = TABLE.write_c(tmp_path / f"{stem}.c")
    both = tmp_path / "both.txt"
    both.write_text(files.header.read_text() + files.source.read_text())
    for compiler, *language in ("gcc", "-std=c99", "-xc"), ("g++", "-xc++"):
        assert check_syntax(compiler, INCLUDE, *language, both).stderr == ""


def test_a_library_without_the_format_is_refused(tmp_path):
    (tmp_path / "tinygauss.h").write_text("#include <stdint.h>\n")
    source = TABLE.write_c(tmp_path / "beam.c").source
    assert "reads table format 1" in check_syntax("gcc", tmp_path, source).stderr


@pytest.mark.parametrize("obstacle", [Path.mkdir, Path.touch])
def test_no_source_is_written_without_its_header(tmp_path, obstacle):
    obstacle(tmp_path / "beam.h")
    with pytest.raises(InputError, match=r"beam\.h"):
        TABLE.write_c(tmp_path / "beam.c")
    assert [path.name for path in tmp_path.iterdir()] == ["beam.h"]


def test_a_generated_source_is_replaced_only_until_the_user_adds_to_it(tmp_path):
    source = Path(shutil.copy(Path(__file__).with_name("version_1.c"), tmp_path / "beam.c"))
    TABLE.write_c(source)
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    TABLE.write_c(source)
    edited = source.read_text() + "int main(void) { return 0; }\n"
    source.write_text(edited)
    with pytest.raises(InputError, match=r"beam\.c exists"):
        TABLE.write_c(source)
    assert source.read_text() == edited


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_our_plot_is_told_from_another_of_matplotlibs(tmp_path, kind):
    path = tmp_path / f"beam.{kind}"
    PLOT.write(path, plot_table(compare(TABLE), kind))
    PLOT.check(path)
    Figure().savefig(path)
    with pytest.raises(InputError, match="is not a plot as tinygauss writes it"):
        PLOT.check(path)


@pytest.mark.slow
def test_the_command_writes_table_header_and_plot(tmp_path):
    done = command(tmp_path, "table", BEAM, "--radial", "-o", "b.c", "--plot", "b.png", "--json")
    result = json.loads(done.stdout)
    assert result["u_error"] <= 1e-6
    assert f"b_table[{result['bytes'] // 4}]" in (tmp_path / "b.h").read_text()
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_target_takes_a_profile(tmp_path):
    done = command(tmp_path, "verify", "--target", "qemu", "--profile", BEAM, "--radial")
    assert done.returncode == 0
    assert "u-error" in done.stderr
