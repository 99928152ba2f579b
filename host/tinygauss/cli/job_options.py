"""The options that say which samples to make, declared once for every command."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tinygauss.cli import options, table
from tinygauss.errors import InputError
from tinygauss.methods import COMPARISON_METHODS, DEFAULT_METHOD, find_method

if TYPE_CHECKING:
    from tinygauss.job import Job

_SETTINGS = ("seed", "stream", "mean", "sigma", "fwhm", "low", "high", "correlation")
_READING = ("radial", "range", "baseline", "columns", "decimal", "encoding")


@dataclass(frozen=True)
class JobOptions:
    method: options.Methods = None
    seed: options.Seed = None
    stream: options.Stream = None
    mean: options.Mean = None
    sigma: options.Sigma = None
    fwhm: Annotated[float | None, typer.Option(help="The width, in place of --sigma.")] = None
    low: Annotated[float | None, typer.Option(help="Truncate below this.")] = None
    high: Annotated[float | None, typer.Option(help="Truncate above this.")] = None
    correlation: Annotated[float | None, typer.Option(help="Make correlated pairs.")] = None
    profile: table.ProfileFile = None
    radial: table.Radial = False
    range: table.Range = None
    baseline: table.Baseline = None
    columns: table.Columns = None
    decimal: options.DecimalMark = None
    encoding: options.Encoding = None

    def jobs(self, default: Sequence[str] = (DEFAULT_METHOD,)) -> list["Job"]:
        """A job for each method named, or else for the one that the settings call for."""
        methods = [name.lower() for name in self.method or self._implied() or default]
        for name in methods:
            if name not in COMPARISON_METHODS:
                find_method(name)
        profile = table.profile_settings(self.profile, **self.pick(*_READING))
        return options.make_jobs(methods, **self.pick(*_SETTINGS), **profile)

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def all_but(self, *names: str) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name not in names}

    def width(self) -> float | None:
        """σ, however it was given."""
        from tinygauss.ranges import sigma_from_fwhm

        if self.fwhm is not None and self.sigma is not None:
            raise InputError("--sigma and --fwhm both give the width; leave one out")
        return self.sigma if self.fwhm is None else sigma_from_fwhm(self.fwhm)

    def _implied(self) -> list[str]:
        if self.profile is not None:
            return ["profile"]
        if self.low is not None or self.high is not None:
            return ["truncated"]
        return [] if self.correlation is None else ["correlated"]


def with_job_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of JobOptions in place of the command's parameter `asked`."""

    @functools.wraps(command)
    def spread(**values: Any) -> None:
        asked = JobOptions(**{each.name: values.pop(each.name) for each in fields(JobOptions)})
        command(asked=asked, **values)

    shared = inspect.signature(JobOptions).parameters.values()
    parameters = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for each in (shared if own.name == "asked" else [own])
    ]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {each.name: each.annotation for each in parameters}
    return spread
