import base64
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from support import browser
from tinygauss.report.html import render, write_report
from tinygauss.stats import verify

HOSTILE = '"><script>document.title=1</script><img src=x> $\\frac{$ {{ 7*7 }} 表'
FACTS = """({
    title: page.title,
    text: page.body.innerText,
    order: [...page.querySelectorAll("section")].map(section => section.id),
    drawn: [...page.images].map(image => image.naturalWidth > 0 && image.width > 200),
    scripts: page.scripts.length,
    outside: page.querySelectorAll("[src]:not([src^='data:']), [href]:not([href^='#'])").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
})"""


def plot_words(page):
    """The text of each plot, as an XML parser sees it."""
    plots = [base64.b64decode(data) for data in re.findall(r'base64,([^"]+)"', page)]
    return [
        [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")] for svg in plots
    ]


@pytest.fixture(scope="module")
def run_page(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "run.html"
    write_report(run, path)
    return path


@pytest.mark.slow
def test_the_page_is_whole_and_fits_wide_and_narrow_windows(run_page, bad):
    for page in browser.evaluate(run_page, FACTS, widths=(1280, 700, 360)):
        assert page["title"] == "FAILED · tinygauss run"
        assert page["order"] == ["verdict", "part-1", "part-2", "part-3", "speed", "reproduce"]
        assert page["drawn"] == [True] * (3 * 5 + 3)
        assert (page["scripts"], page["outside"], page["overflow"]) == (0, 0, 0)
        verdicts = page["text"].split("Histogram")[0]
        assert bad.failures[0].finding in verdicts
        assert "differs from the twin's" in verdicts
        for words in ("measured at 168 MHz", "tinygauss run --seed 77", "GCC 12.2", "7.2.0"):
            assert words in page["text"]


@pytest.mark.slow
def test_a_failure_is_red_at_first_sight(run_page, tmp_path):
    browser.screenshot(run_page, tmp_path / "page.png", 1200, 500)
    red, green, blue = imread(tmp_path / "page.png")[60:140, 100:1100, :3].mean(axis=(0, 1))
    assert red > max(green, blue) + 0.03


@pytest.mark.slow
def test_names_stay_text_on_the_page_and_in_plots(named, tmp_path):
    outcome = named(HOSTILE)
    rows = [replace(outcome.speed[0], method=name) for name in ("$\\frac{$ 表", "<b>&\0")]
    write_report(replace(outcome, speed=tuple(rows)), tmp_path / "page.html")
    (page,) = browser.evaluate(tmp_path / "page.html", FACTS, widths=(360,))
    assert (page["scripts"], page["outside"], page["overflow"]) == (0, 0, 0)
    assert page["drawn"] == [True] * 6
    assert page["text"].count(HOSTILE) == page["text"].count("frac") - 1 > 20
    speed_plot = plot_words((tmp_path / "page.html").read_text(encoding="utf-8"))[-1]
    assert {"$\\frac{$ 表", "<b>&\\x00"} <= set(speed_plot)


def test_the_trial_that_failed_is_the_one_plotted(run_page):
    page = run_page.read_text(encoding="utf-8")
    assert re.findall(r"Plotted: ([a-z ]+)\.", page) == ["over serial", "twin", "over serial"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "samples",
    [
        np.array([0.3, 1.7]),
        np.zeros(500),
        np.full(500, np.nan),
        np.append(np.random.default_rng(1).standard_normal(500), 1e30),
    ],
    ids=["too few", "constant", "nan", "huge outlier"],
)
def test_broken_samples_still_get_a_page(verified, samples):
    assert re.search("<title>(FAILED|TOO FEW)", render(verified(verify(samples, mean=0, sigma=1))))
