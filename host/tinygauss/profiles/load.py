"""What a PROFILE argument names: a file, or a distribution of scipy.stats."""

import ast
import os
import re
from collections.abc import Sequence
from typing import Any

from tinygauss.errors import InputError
from tinygauss.files import read_profile
from tinygauss.files.output import StrPath
from tinygauss.files.source import display_name
from tinygauss.files.text.columns import Column
from tinygauss.files.text.dialect import Decimal
from tinygauss.files.text.rows import ENCODING
from tinygauss.profiles.baseline import Baseline
from tinygauss.profiles.profile import Profile, check_range
from tinygauss.stats.distributions import Distribution

_CALL = re.compile(r"\s*(?:(?:scipy\.)?stats\.)?([a-z]\w*)\s*(\(.{0,500}\))?\s*", re.ASCII)


def load_profile(
    source: StrPath,
    *,
    radial: bool = False,
    range: tuple[float, float] | None = None,
    baseline: Baseline | None = None,
    columns: Sequence[Column] | None = None,
    decimal: Decimal | None = None,
    encoding: str | None = None,
) -> Distribution:
    """Load what `tinygauss table` takes: a measured profile, or a SciPy distribution by name.

    Parameters
    ----------
    source : str or Path
        A file of positions and intensities or, if there is no such file, a name such as
        "gamma(2, scale=3)".
    radial, range, baseline
        As for `Profile`.
    columns, decimal, encoding
        As for `tinygauss.files.read_profile`.

    Returns
    -------
    Profile or a frozen SciPy distribution
        Pass it to `make_table`.

    Examples
    --------
    >>> float(load_profile("gamma(2, scale=3)").mean())
    6.0
    """
    call = _CALL.fullmatch(source) if isinstance(source, str) else None
    if call and not os.path.isfile(source):  # noqa: PTH113 (never raises)
        distribution = _freeze(call[1], call[2] or "()")
        options = {"radial": radial, "columns": columns, "decimal": decimal, "encoding": encoding}
        for option, value in {**options, "range": range, "baseline": baseline}.items():
            if value is not None and value is not False:
                raise InputError(f"--{option} has no effect on a SciPy distribution; leave it out")
        return distribution
    if range is not None:
        check_range(range)
    rows = read_profile(
        source, columns=columns, decimal=decimal, encoding=encoding or ENCODING, range=range
    )
    notes = rows.notes
    if count := rows.passed_over.count:
        first = rows.passed_over.first[0]
        amount = "" if count == 1 else f"{count:,} lines that are not rows, first "
        notes += (f"Skipped {amount}line {first.number}: {first.text!r}.",)
    return Profile(
        rows.positions,
        rows.intensities,
        radial=radial,
        range=range,
        baseline=baseline,
        name=display_name(source),
        lines=rows.lines,
        notes=notes,
    )


def _freeze(name: str, arguments: str) -> Distribution:
    from scipy import stats

    family = getattr(stats, name, None)
    if not isinstance(family, stats.rv_continuous):
        raise InputError(
            f"{name} is neither a file nor a continuous distribution of scipy.stats. "
            'Name a file, or one such as "norm" or "gamma(2, scale=3)".'
        )
    parameters = ", ".join(filter(None, [family.shapes, "loc=0", "scale=1"]))
    try:
        call: Any = ast.parse(name + arguments, mode="eval").body
        if not isinstance(call.func, ast.Name):
            raise ValueError
        frozen: Distribution = family(
            *map(_number, call.args), **{word.arg: _number(word.value) for word in call.keywords}
        )
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise InputError(
            f"Cannot read {name}{arguments}. Give numbers for {name}({parameters})."
        ) from None
    return frozen


def _number(node: ast.expr) -> float:
    """Read a number without evaluating any code. Going through its text also admits `inf`."""
    return float(ast.unparse(node))
