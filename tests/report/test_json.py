import json
import math
from pathlib import Path

import numpy as np

from tinygauss.files import Capture
from tinygauss.report.json import to_json


def strict(text):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


def fields(value, path=""):
    """Every path through a JSON value, with the kind of value at its end."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in fields(item, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return set() if value is None else {(path, kind)}


def test_any_result_becomes_strict_json():
    result = {"capture": Capture("a.npy", 3, 140), "path": Path("b"), "n": np.int64(2)}
    result["values"] = (math.nan, np.float32("inf"), np.array([1.5, -np.inf]))
    assert strict(to_json(result)) == {
        "format_version": 1,
        "capture": {"path": "a.npy", "count": 3, "size": 140},
        "path": "b",
        "n": 2,
        "values": [None, None, [1.5, None]],
    }


def test_verdicts_are_stored_and_the_worst_decides(run):
    stored = strict(to_json(run))
    assert (stored["verdict"], stored["passed"]) == ("failed", False)
    assert [part["verdict"] for part in stored["sections"]] == ["passed", "failed", "failed"]


def test_a_script_written_for_version_1_still_finds_every_field(run, named):
    """If this fails, restore the field. Never rewrite the stored file."""
    stored = strict(Path(__file__).with_name("version-1.json").read_text())
    today = [strict(to_json(outcome)) for outcome in (run, named("name"))]
    assert today[0]["format_version"] == stored["format_version"]
    assert len(fields(stored)) > 70
    assert fields(stored) <= fields(today[0]) | fields(today[1])
