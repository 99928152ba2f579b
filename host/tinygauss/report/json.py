"""Results as strict JSON."""

import dataclasses
import json
import math
import os
from collections.abc import Mapping
from typing import Any

FORMAT_VERSION = 1
"""Rises only if a field is removed or changes its meaning. New fields may appear at any time."""


def to_json(result: Any) -> str:
    """Turn a result into strict JSON, with `format_version` as its first key.

    Parameters
    ----------
    result
        An Outcome, any other result dataclass, or a mapping of them.

    Returns
    -------
    str
        A number that is not finite is written as null.

    Examples
    --------
    >>> to_json({"p": float("nan")})
    '{"format_version": 1, "p": null}'
    """
    return json.dumps({"format_version": FORMAT_VERSION, **_plain(result)}, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None  # JSON has no NaN or infinity
    if dataclasses.is_dataclass(value):
        return {part.name: _plain(getattr(value, part.name)) for part in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return _plain(value.tolist())
    return value
