"""Reads and writes generated tables in the docs, between <!-- NAME --> and <!-- end -->."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tinygauss.files import write_file

ROOT = Path(__file__).resolve().parents[1]
Row = Sequence[str]


def markdown(heading: Row, rows: Iterable[Row]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def read_block(page: Path, name: str) -> str:
    return _find(page.read_text(encoding="utf-8"), name)[1]


def write_block(page: Path, name: str, text: str) -> None:
    whole = page.read_text(encoding="utf-8")
    start, end = _find(whole, name).span(1)
    write_file(page, whole[:start] + text + whole[end:])


def _find(whole: str, name: str) -> re.Match[str]:
    found = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", whole, re.DOTALL)
    if not found:
        raise SystemExit(f"no block named {name!r} in the page")
    return found
