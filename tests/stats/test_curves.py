"""The curves are ready to draw, and show what the checks find."""

import numpy as np
import pytest
from scipy import stats

from support import faulty
from support.sound import FORMS, draw
from tinygauss.stats import verify


def share_outside(band):
    y = np.array(band.y)
    return np.mean((y < band.low) | (y > band.high))


@pytest.mark.parametrize("form", FORMS)
def test_good_samples_follow_their_curves(form):
    samples, options = draw(form, 40_000, 3)
    curves = verify(samples, **options).curves
    bars = curves.histogram
    widths = np.diff(bars.edges)
    assert (widths > 0).all()
    assert widths @ bars.density == pytest.approx(1, abs=0.001)
    assert widths @ bars.expected_density == pytest.approx(1, abs=0.001)
    assert np.abs(bars.residuals).max() < 4.5
    gaps = np.subtract(curves.quantiles.observed, curves.quantiles.expected)
    assert np.median(np.abs(gaps)) < 0.05 * samples.std(dtype=float)
    assert curves.quantiles.observed[-1] == samples.max()
    assert share_outside(curves.autocorrelation) < 0.03
    assert share_outside(curves.spectrum) < 0.03
    assert share_outside(curves.tail_ratio) < 0.25


def test_expected_density_is_the_normals():
    bars = verify(np.random.default_rng(1).normal(3, 2, 40_000), mean=3, sigma=2).curves.histogram
    exact = np.diff(stats.norm(3, 2).cdf(bars.edges)) / np.diff(bars.edges)
    assert bars.expected_density == pytest.approx(exact, rel=1e-6)


def test_faults_leave_their_bands():
    def curves(generator):
        return verify(generator(np.random.default_rng(1), 10**6), mean=0, sigma=1).curves

    tails = curves(faulty.clipped_at_4_sigma).tail_ratio
    assert {y for x, y in zip(tails.x, tails.y, strict=True) if abs(x) > 4.05} == {0}
    lags = curves(faulty.correlated).autocorrelation
    assert (lags.x[0], lags.y[0]) == pytest.approx((1, 0.01), abs=0.003)
    spectrum = curves(faulty.faint_tone).spectrum
    assert spectrum.x[np.argmax(spectrum.y)] == 0.125
    assert max(spectrum.y) > max(spectrum.high)
