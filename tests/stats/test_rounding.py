"""Rounded samples are recognised, pass for what they are, and still fail when they are wrong."""

import numpy as np
import pytest

from support import faulty
from support.sound import VOLTS_A_COUNT, bfloat16, draw, printed, volts
from tinygauss.errors import InputError
from tinygauss.stats import Verdict, verify

Z = np.random.default_rng(7).standard_normal(60_000)

STEPS = {
    "uint8": (lambda: np.uint8(np.rint(128 + 9 * Z)), 1),
    "12-bit counts": (lambda: np.int16(np.rint(1500 + 100 * Z)), 1),
    "24-bit counts": (lambda: np.int32(np.rint(12e6 + 100 * Z)), 1),
    "left-aligned counts": (lambda: np.uint16(np.rint(2000 + 9 * Z)) * 16, 16),
    "σ under a count": (lambda: np.rint(0.7 * Z), 1),
    "q15 as a fraction": (lambda: np.float32(np.rint(3000 * Z)) / 32768, 2.0**-15),
    "two decimals": (lambda: printed(Z, "%.2f"), 0.01),
    "two decimals within a decade": (lambda: printed(5 + Z / 2, "%.2f"), 0.01),
    "two decimals in float32": (lambda: np.float32(Z.round(2)), 0.01),
    "six decimals": (lambda: printed(Z, "%.6f"), 1e-6),
    "volts in float32": (lambda: np.float32(volts(Z)[0]), VOLTS_A_COUNT),
    "volts to four decimals": (lambda: printed(volts(Z)[0], "%.4f"), VOLTS_A_COUNT),
    "volts to six digits": (lambda: printed(volts(Z)[0], "%.6g"), VOLTS_A_COUNT),
    "offset volts": (lambda: volts(Z)[0] - 1.65001, VOLTS_A_COUNT),
    "sparse volts": (lambda: np.rint(3e4 * Z[:3000]) * 2.9e-7, 2.9e-7),
    "six digits": (lambda: printed(Z, "%.6g"), None),
    "three digits": (lambda: printed(Z, "%.2e"), None),
    "float16": (lambda: np.float16(Z), None),
    "float16 printed short": (lambda: printed(np.float16(Z), "%s"), None),
    "bfloat16": (lambda: bfloat16(Z), None),
    "bfloat16 printed long": (lambda: printed(bfloat16(Z), "%.9g"), None),
    "float32 through a spreadsheet": (lambda: printed(np.float32(1024 + Z / 100), "%.15g"), None),
    "float32 within an octave": (lambda: np.float32(1000 + Z / 100), None),
    "float32 across an octave": (lambda: np.float32(1024 + Z / 100), None),
    "float32 printed short": (lambda: printed(np.float32(1000 + Z / 100), "%s"), None),
    "float32 printed long": (lambda: printed(np.float32(1000 + Z / 100), "%.6f"), None),
}


@pytest.mark.parametrize("name", STEPS)
def test_step_is_found_and_not_held_against_the_samples(name):
    make, step = STEPS[name]
    result = verify(make())
    assert result.passed, result.failures
    assert result.step == (step and pytest.approx(step, rel=0.002))
    assert any("found to lie on steps" in note for note in result.notes) == bool(step)


PRINTED_FLOATS = {
    "pressure": (np.float32, 101325, 3, "%.2f", "float32 and then to steps of 0.01"),
    "gravity": (np.float32, 9.81, 0.001, "%f", "float32 and then to steps of 1e-06"),
    "across an octave": (np.float32, 1024, 0.01, "%.4f", "float32 and then to steps of 0.0001"),
    "across a decade": (np.float32, 1000, 0.01, "%.7g", "float32 and then to 7 significant"),
    "float16": (np.float16, 0, 1, "%.3f", "float16 and then to steps of 0.001"),
    "float16 across an octave": (np.float16, 2, 0.1, "%.4f", "rounded to float16"),
    "bfloat16": (bfloat16, 0, 1, "%.2f", "bfloat16 and then to steps of 0.01"),
}


@pytest.mark.parametrize("name", PRINTED_FLOATS)
def test_floats_printed_in_decimals_pass_and_wrong_ones_fail(name):
    kind, mean, sigma, form, words = PRINTED_FLOATS[name]

    def verified(z):
        return verify(printed(kind(mean + sigma * z).tolist(), form), mean=mean, sigma=sigma)

    result = verified(Z)
    assert result.passed, result.findings
    assert words in result.summary
    assert verified(1.02 * Z).findings[0].cause == "variance"


def test_ties_printed_away_from_zero_pass():
    """As Java and JavaScript print them. Here one float32 in 32 is a tie."""
    floats = np.float32(101325 + 0.3 * np.random.default_rng(1).standard_normal(300_000))
    assert verify(np.floor(floats.astype(float) * 100 + 0.5) / 100).passed


def test_uneven_steps_that_no_float_explains_fail():
    assert not verify((np.rint(3 * Z / 0.0071) * 0.0071 + 101325).round(2)).passed


def test_fit_sees_through_coarse_rounding():
    result = verify(np.rint(100.3 + 0.4 * Z))
    assert (result.mean, result.sigma) == pytest.approx((100.3, 0.4), abs=0.006)


def test_a_stated_step_is_used_wherever_the_grid_lies():
    result = verify(0.1 + np.rint(4 * Z - 0.4) / 4, mean=0, sigma=1, step=0.25)
    assert result.passed
    assert "steps of 0.25" in result.against
    assert result.notes == ()


def test_a_step_that_the_samples_do_not_have_is_refused():
    with pytest.raises(InputError, match="not spaced by multiples of"):
        verify(Z, step=0.1)


def test_a_finer_step_than_the_samples_have_fails():
    assert verify(2 * np.rint(10 * Z), step=1).verdict is Verdict.FAILED


def test_truncating_in_place_of_rounding_fails():
    result = verify(np.int16(10 * Z), mean=0, sigma=10)
    assert "chi-square" in [check.name for check in result.failures]


def test_rounding_that_stops_fails():
    samples = np.random.default_rng(1).standard_normal(300_000)
    samples[:290_000] = samples[:290_000].round(2)
    (failure,) = verify(samples).failures
    assert failure.name == "rounding"
    assert "number 290,0" in failure.finding


@pytest.mark.parametrize(
    "generator", [faulty.sum_of_12_uniforms, faulty.clipped_at_4_sigma, faulty.correlated]
)
def test_faults_show_through_rounding(generator):
    samples = np.rint(512 + 20 * generator(np.random.default_rng(1), 10**6))
    assert verify(samples).verdict is Verdict.FAILED


def test_saturation_passes_only_when_announced():
    samples, options = draw("q15, saturating", 60_000, 1)
    assert verify(samples, **options).passed
    fitted = verify(samples, limits=options["limits"])
    assert (fitted.mean, fitted.sigma) == pytest.approx((5000, 15000), abs=200)
    unannounced = verify(samples, mean=5000, sigma=15000)
    assert "clipped" in " ".join(check.finding for check in unannounced.failures)


@pytest.mark.parametrize("limits", [(-30_000, 30_000), (10**6, 10**7)])
def test_samples_beyond_the_limits_fail(limits):
    samples, _ = draw("q15, saturating", 5000, 1)
    assert "outliers" in [check.name for check in verify(samples, limits=limits).failures]
