import numpy as np
import pytest
from scipy import stats as laws
from scipy.stats.sampling import NumericalInversePolynomial

from tinygauss import Generator, InputError, verify
from tinygauss.profiles import FIRMWARE_BYTES, Profile, load_profile, make_table

SHAPES = {
    "flat": ([-1, 2], [1, 1]),
    "uneven and falling": ([5, 4.9, 1, 0.3, -2], [0, 3, 1, 2, 0.5]),
    "step": ([0, 1, 1, 2], [1, 1, 3, 3]),
    "peaks and zeros": ([0, 0.1, 0.3, 0.7, 0.9, 1.3, 2], [1, 2, 0, 0, 1, 0, 0]),
    "wide range": (np.linspace(0, 1, 200), np.logspace(0, -12, 200)),
    "tiny units": ([0, 1e-9, 3e-9], [1e-300, 2e-300, 0]),
}


def peak(rows, noise=0.0, centre=0.0):
    x = np.linspace(-6, 6, rows)
    y = np.exp(-x * x / 2) + noise * np.random.default_rng(1).normal(size=rows)
    return Profile(x + centre, y)


def draw(table, count=200_000):
    return Generator(1).profile(table, count).astype(np.float64)


@pytest.mark.parametrize("shape", SHAPES)
def test_samples_follow_the_profile(shape):
    profile = Profile(*SHAPES[shape])
    table = make_table(profile)
    assert table.u_error <= 1e-6
    assert table.reference() is profile
    assert verify(draw(table), distribution=profile).passed


def test_radial_weights_by_radius():
    x, y = [0, 1], [1, 0]
    samples = draw(make_table(Profile(x, y, radial=True)))
    assert verify(samples, distribution=laws.beta(2, 2)).passed
    assert not verify(samples, distribution=Profile(x, y)).passed


@pytest.mark.parametrize("name", ["norm", "gamma(3, scale=2)", "cauchy", "truncnorm(-1, inf)"])
def test_agrees_with_scipys_inversion(name):
    law = load_profile(name)
    table = make_table(law)
    u = np.linspace(1e-5, 1 - 1e-5, 5001)
    theirs = NumericalInversePolynomial(law, center=law.median(), domain=law.support()).ppf(u)
    assert np.abs(table.law.cdf(theirs) - u).max() <= table.u_error + 1e-9 <= 1e-6
    assert verify(draw(table), distribution=law).passed


@pytest.mark.parametrize(("centre", "budget"), [(0, 60), (20_000, None)])
def test_stated_error_is_what_samples_show(centre, budget):
    profile = peak(300, centre=centre)
    table = make_table(profile, max_bytes=budget)
    x = np.unique(np.linspace(-5, 5, 20_000).astype(np.float32) + np.float32(centre))
    seen = np.searchsorted(np.sort(draw(table, 8_000_000)), x, "right") / 8e6
    assert np.abs(seen - profile.cdf(x)).max() == pytest.approx(table.u_error, abs=5e-4)
    assert table.u_error > 3e-4


def test_float32_error_is_half_a_step():
    table = make_table(Profile([1024, 1025], [1, 1]))
    assert table.u_error == pytest.approx(2.0**-14, rel=0.01)
    assert "In float32" in table.notes[0]


def test_no_sample_lies_in_a_stretch_of_zero():
    # Floats are coarse here, so the edges, which are no floats, are hit often.
    x = 1000 + np.array([0, 0.1, 0.1, 0.3, 0.3, 0.4])
    samples = draw(make_table(Profile(x, [1, 1, 0, 0, 1, 1])))
    assert not ((samples > x[1]) & (samples < x[3])).any()
    assert x[0] <= samples.min() < samples.max() <= x[-1]


def test_a_noisy_profile_fits_the_firmware():
    profile = peak(4000, 0.005)
    table = make_table(profile, max_bytes=FIRMWARE_BYTES)
    samples = draw(table, 10**6)
    assert table.size <= FIRMWARE_BYTES
    assert table.u_error <= 1e-6
    assert "Clipped" in table.notes[0]
    starts, ends = profile.gaps().T
    assert (np.searchsorted(starts, samples) <= np.searchsorted(ends, samples, "right")).all()
    assert verify(samples, distribution=table.reference()).passed


@pytest.mark.slow
def test_a_million_rows():
    table = make_table(peak(10**6))
    assert table.u_error <= 1e-6
    assert table.size < 4096


def test_a_budget_is_kept_and_explained():
    table = make_table(peak(500), max_bytes=300)
    assert table.size <= 300
    assert "In 300 bytes" in table.notes[0]
    with pytest.raises(InputError, match="In 300 bytes"):
        make_table(peak(500), max_bytes=300, u_error=1e-6)


@pytest.mark.parametrize(
    ("law", "options", "words"),
    [
        (Profile([1e9, 1e9 + 1], [1, 1]), {}, "float32"),
        (laws.pareto(0.01), {}, "float32"),
        (laws.norm(0, -1), {}, "parameters"),
        (laws.poisson(3), {}, "continuous"),
        (laws.norm(), {"u_error": 0}, "u-error must"),
        (laws.norm(), {"max_bytes": 23}, "at least 24"),
        (Profile(range(60), [1, 0, 0] * 20), {"max_bytes": 100}, "19 stretches of zero"),
    ],
)
def test_what_cannot_be_built_is_refused(law, options, words):
    with pytest.raises(InputError, match=words):
        make_table(law, **options)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("0,0\n1,0\n2,0", "lines 2 to 4: every intensity is zero"),
        ("0,1\n1,nan\n2,1", "line 3: NaN"),
        ("0,1\n1,-0.1\n2,1", "line 3: intensity -0.1"),
        ("0,1\n2,1\n1,1\n3,1", "line 4: position 1 turns back"),
        ("1,1\n1,2", "every position"),
        ("-1,1\n1,1", "line 2: -1 is no radius"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, rows, words):
    (tmp_path / "bad.csv").write_text(f"x,power\n{rows}\n")
    with pytest.raises(InputError, match=words):
        load_profile(tmp_path / "bad.csv", radial="radius" in words)


@pytest.mark.parametrize("name", ["nrom", "poisson(3)", "gamma", "norm(exit())", "norm(1)(2)"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError, match=name[:4]):
        load_profile(name)


def test_too_many_clipped_stretches_are_bridged_and_reported():
    table = make_table(peak(30_000, 0.005), max_bytes=FIRMWARE_BYTES)
    assert "averaged across" in table.notes[1]
    assert len(table.law.gaps()) >= 909
    assert str(table.reference()).startswith("the table of")
