"""Results as one self-contained page."""

from typing import Any

import jinja2
from markupsafe import Markup

from tinygauss.files.output import StrPath, write_file
from tinygauss.report import plots, text
from tinygauss.results import Outcome, Section, Trial


def render(outcome: Outcome) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tinygauss.report", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html")
    return page.render(outcome=outcome, text=text, plots=plots, plotted=_plotted)


def write_report(outcome: Outcome, path: StrPath) -> None:
    write_file(path, render(outcome))


def _shown(value: Any) -> Any:
    return value if isinstance(value, Markup) else text.printable(value)


def _plotted(section: Section) -> Trial | None:
    """The trial that has most to show: one that failed, or else the largest."""
    drawable = [trial for trial in section.trials if trial.verification.curves]
    return max(
        drawable,
        key=lambda trial: (bool(trial.verification.failures), trial.verification.count),
        default=None,
    )
