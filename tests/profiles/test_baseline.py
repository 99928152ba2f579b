"""--range and --baseline give the profile that was measured, or else refuse."""

import numpy as np
import pytest

from tinygauss import InputError, Profile, load_profile, make_table

X = np.linspace(-4000, 4000, 4001)
BEAM = np.exp(-0.5 * (X / 150) ** 2)


def noise(seed, sigma=0.002):
    return sigma * np.random.default_rng(seed).standard_normal(len(X))


def mean_and_sigma(law):
    x = law.ppf((np.arange(200_000) + 0.5) / 200_000)
    return x.mean(), x.std()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("offset", [-0.003, 0, 0.2])
@pytest.mark.parametrize("is_given", [False, True])
def test_a_beam_keeps_its_width(seed, offset, is_given):
    profile = Profile(X, BEAM + offset + noise(seed), baseline=offset if is_given else "auto")
    assert mean_and_sigma(profile) == pytest.approx((0, 150), abs=1.5)
    assert "Subtracted a baseline" in profile.notes[0]


def test_clipping_alone_would_widen_it():
    assert mean_and_sigma(Profile(X, np.maximum(BEAM + noise(1), 0)))[1] > 300


def test_smoothed_noise_is_still_noise():
    smooth = np.convolve(noise(1, 0.006), np.ones(9) / 9, "same")
    profile = Profile(X, BEAM - 0.003 + smooth, baseline="auto")
    assert mean_and_sigma(profile)[1] == pytest.approx(150, abs=3)


def test_a_wide_peak_below_the_noise_is_kept():
    halo = 0.004 * np.exp(-0.5 * ((X - 2000) / 300) ** 2)
    profile = Profile(X, BEAM + halo + 0.1 + noise(1), baseline="auto")
    assert profile.sf(1000) == pytest.approx(halo.sum() / (BEAM + halo).sum(), rel=0.25)


def test_a_decay_and_a_radial_profile_take_the_level_from_their_far_end():
    radii = X + 4000
    decay = Profile(radii, np.exp(-radii / 300) + 0.05 + noise(1), baseline="auto")
    assert mean_and_sigma(decay)[0] == pytest.approx(300, rel=0.03)
    spot = np.exp(-0.5 * (radii / 500) ** 2) - 0.01 + noise(1)
    radial = Profile(radii, spot, radial=True, baseline="auto")
    assert mean_and_sigma(radial)[0] == pytest.approx(500 * np.sqrt(np.pi / 2), rel=0.01)


def test_without_noise_the_subtraction_is_exact():
    profile = Profile([0, 1, 3], [5, 7, 5], baseline=5)
    assert profile.cdf(1) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("intensities", "baseline", "message"),
    [
        (10 * np.log10(BEAM + 1e-4), "auto", "decibels"),
        (BEAM + 1e-5 * X + 0.1 + noise(1), "auto", "not flat|different levels"),
        (np.exp(-0.5 * (X / 2500) ** 2) + noise(1), "auto", "not flat"),
        (BEAM + noise(1) + noise(2, 50) * (X < -3700), "auto", "--range"),
        (BEAM + noise(1) + noise(2, 50) * (X < -3700), 0, "below zero"),
        (BEAM + noise(1), 0.01, "below zero"),
        (BEAM + noise(1), 5, "no intensity stands clear"),
        (BEAM, np.nan, "finite number or 'auto'"),
        (BEAM, "low", "finite number or 'auto'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_baseline_that_would_give_a_wrong_table_is_refused(intensities, baseline, message):
    with pytest.raises(InputError, match=message):
        Profile(X, intensities, baseline=baseline)


@pytest.mark.parametrize("order", [1, -1])
def test_the_error_names_the_options_and_the_range_builds_the_table(tmp_path, order):
    path = tmp_path / "lamp.txt"
    np.savetxt(path, np.column_stack([X, BEAM + noise(1, 50) * (X < -3700)])[::order])
    with pytest.raises(InputError, match=r"--range LOW HIGH.*--baseline VALUE or --baseline auto"):
        load_profile(path)
    table = make_table(load_profile(path, range=(-3700, 4000)))
    assert mean_and_sigma(table.law) == pytest.approx((0, 150), abs=0.1)


@pytest.mark.parametrize(
    ("ends", "message"), [((5, 1), "LOW below HIGH"), ((9e3, 1e4), "run from")]
)
def test_a_range_must_hold_rows(ends, message):
    with pytest.raises(InputError, match=message):
        Profile(X, BEAM, range=ends)


def test_the_share_below_zero_is_of_the_whole_area():
    with pytest.raises(InputError, match=" 75% of the area"):
        Profile([0, 1, 1, 2], [-3, -3, 1, 1])


def test_sorting_is_advised_for_shuffled_rows_and_not_for_two_sweeps():
    with pytest.raises(InputError, match="Sort the rows"):
        Profile(np.random.default_rng(1).permutation(X), BEAM)
    with pytest.raises(InputError, match="Keep one sweep"):
        Profile(np.r_[X, X + 0.5], np.r_[BEAM, 0 * BEAM])


def test_two_columns_of_a_map_are_no_profile():
    with pytest.raises(InputError, match="map of two dimensions"):
        Profile(np.repeat(np.arange(20), 20), np.tile(BEAM[1900:2100:10], 20))
