"""Box-Muller, polar, inversion and rejection against their formulas in double precision."""

import math

import numpy as np
import pytest
from scipy.special import ndtri

from support.library import generator_drawing, shared_object
from tinygauss import Generator, quantile

ULP = 2.0**-23


def minus_log(octave, fraction):
    return octave * math.log(2) - np.log1p(-(fraction / 2**33))


def leading_zeros(words):
    return 32 - np.frexp(words)[1]


def box_muller(octave, fraction, word):
    turn = word % 256 / 256 + np.asarray(word, np.uint32).astype(np.int32) / 2**40
    return np.sqrt(2 * minus_log(octave, fraction)) * np.exp(2j * np.pi * turn)


def polar(first, second, zoom=0):
    x, y = (np.asarray(word, np.uint32).astype(np.int32) / 2**31 for word in (first, second))
    s = x * x + y * y
    return (x + 1j * y) * np.sqrt(-2 * (np.log(s) - zoom * math.log(2)) / s)


def assert_close(samples, expected, ulps):
    """Within some ulps of the radius, plus what an error of 3e-8 in the logarithm does to it."""
    radius = np.abs(expected)
    error = np.abs(samples[0::2].astype(float) + 1j * samples[1::2] - expected)
    assert np.all(error <= ulps * ULP * radius + 3e-8 / radius)


def test_box_muller_is_the_formula():
    octave, fraction, turn = Generator(3).u32((500_000, 3)).T
    samples = Generator(3).normal(size=1_000_000, method="box-muller")
    assert_close(samples, box_muller(leading_zeros(octave), fraction, turn), ulps=2)


def test_polar_is_the_formula():
    first, second, _ = Generator(3).u32((500_000, 3)).T
    s = (first.astype(np.int32) / 2**31) ** 2 + (second.astype(np.int32) / 2**31) ** 2
    kept = (s >= 2.0**-12) & (s < 1)
    assert kept.mean() == pytest.approx(math.pi / 4, abs=0.002)
    zooms = np.diff(np.cumsum(s < 2.0**-12)[kept], prepend=0)
    assert zooms.any()
    samples = Generator(3).normal(size=2 * kept.sum(), method="polar")
    assert_close(samples, polar(first[kept], second[kept], 12 * zooms), ulps=3)


@pytest.mark.parametrize(("second", "octave"), [(2**31, 32), (2**15, 48), (0, 62)])
def test_box_muller_goes_on_where_a_word_is_zero(second, octave):
    words = (0, second, 0xFFFF_FFFF)
    turn = generator_drawing(words).u32(4)[3]
    samples = generator_drawing(words).normal(size=2, method="box-muller")
    assert_close(samples, box_muller(octave, words[2], turn), ulps=2)
    assert math.hypot(*samples) > {32: 6.7, 48: 8.2, 62: 9.3}[octave]


def test_box_muller_is_finite_where_u_is_one():
    samples = generator_drawing((2**31, 0, 5)).normal(size=2, method="box-muller")
    assert np.all(samples == 0)


SCRIPTED_POLAR = """
void script(const uint32_t *words, float *out) {
    tg_mwc unused = {0};
    scripted = words;
    fill_polar(&unused, out, out + 2, 0.0f, 1.0f);
}
tg_status tg_fill_in_pairs(tg_rng *r, float *o, size_t n, float m, float s, tg_pair_filler *f) {
    return TG_ERROR_NULL;
}
"""


@pytest.mark.parametrize(("centres", "zoom", "reach"), [(1, 12, 5.7), (3, 36, 8.1), (9, 48, 9.1)])
def test_polar_zooms_in_on_the_centre(tmp_path, centres, zoom, reach):
    script = "static const uint32_t *scripted;\n#define tg_mwc_next(mwc) (*scripted++)\n"
    part = shared_object(
        tmp_path,
        ["tg_polar.c", "tg_log_data.c", "tg_float.c"],
        SCRIPTED_POLAR,
        fault=("#define ZOOM_OCTAVES", script + "#define ZOOM_OCTAVES"),
    )
    words = np.uint32([0, 0, 0] * centres + [2**25 + 12345, 777, 0])
    samples = np.empty(2, np.float32)
    part.script(words.ctypes, samples.ctypes)
    assert_close(samples, polar(words[-3], words[-2], zoom), ulps=3)
    assert samples[0] > reach


def test_rejection_keeps_what_the_formula_keeps():
    octave, fraction, word = Generator(4).u32((20_000, 3)).T
    x = minus_log(leading_zeros(octave), fraction)
    kept = -np.log1p(-(word / 2**32)) > (x - 1) ** 2 / 2
    assert kept.mean() == pytest.approx(math.sqrt(math.pi / (2 * math.e)), abs=0.01)
    samples = Generator(4).normal(size=kept.sum(), method="rejection")
    expected = np.where(word % 2, -x, x)[kept]
    np.testing.assert_allclose(samples, expected, rtol=ULP, atol=5e-8)


def test_rejection_reaches_past_eight_sigma():
    # x = 12 ln 2 = 8.32 is kept with chance 2^-39: u must be tiny, and tiny again when redrawn.
    words = (1 << 19, 0, 0xFFFF_FFFE)
    tiny_again = 0x40C5_8BCA  # a carry, found by search, after which the fourth word is below 2^9
    assert generator_drawing(words, last_carry=tiny_again).u32(4)[3] < 2**9
    for last_carry in (tiny_again, *range(1, 1 << 32, 0x0100_0193)):
        redrawn = generator_drawing(words, last_carry=last_carry).u32(4)[3]
        sample = generator_drawing(words, last_carry=last_carry).normal(method="rejection")
        assert (sample > 8) == (redrawn < 2**9)


def quantile_inputs():
    """Both ends in full, the words around every segment's edge, and a spread over the rest."""
    edges = np.unique([(8 + i << 28 >> octave) // 2 for octave in range(32) for i in range(9)])
    lower = np.concatenate(
        [np.arange(1 << 18), np.arange(0, 2**31, 1021), (edges[:, None] + range(-500, 500)).ravel()]
    ).clip(0, 2**31 - 1)
    return np.unique(np.concatenate([lower, 2**32 - 1 - lower]))


@pytest.mark.slow
def test_the_quantile_is_accurate_monotone_and_odd():
    words = quantile_inputs()
    values = quantile(words)
    assert np.abs(values - ndtri((words + 0.5) / 2**32)).max() < 1e-6
    assert np.all(np.diff(values) >= 0)
    assert np.array_equal(values, -values[::-1])
    assert values[-1] > 6.33


def test_inversion_is_the_quantile_of_each_word():
    samples = Generator(8).normal(size=1001, method="inverse")
    assert np.array_equal(samples, quantile(Generator(8).u32(1001)))


def test_the_soft_square_root_is_correctly_rounded(tmp_path):
    loop = "void roots(float *x, int n) { while (n--) x[n] = tg_soft_sqrt(x[n]); }"
    part = shared_object(tmp_path, ["tg_float.c"], loop)
    bits = [[0], np.arange(0x3F80_0000, 0x4080_0000, 7), np.arange(0x80_0000, 0x7F80_0000, 99_991)]
    values = np.concatenate(bits).astype(np.uint32).view(np.float32)
    expected = np.sqrt(values)
    part.roots(values.ctypes, values.size)
    assert np.array_equal(values, expected)
