"""One line of text, split into cells."""

import csv
import math
import re
from dataclasses import dataclass
from functools import cache

LETTER = r"[^\W\d_]"
# Includes Arduino's "ovf", and the spellings of Microsoft's C library.
NON_FINITE = r"(?i:nan(?:\(\w*\))?|inf(?:inity)?|ovf|∞|1\.#(?:inf|ind|[qs]nan)0*)"
# How R, pandas, JSON, databases, spreadsheets and people write that a value is not there.
MISSING = (
    r'(?:(?i:n/?a|n\.[ad]\.|<na>|null|none|nil|undefined|missing|err:\d+)|""|\\N|--?|[–—.]|\?+'
    rf"|#(?:N/[AD]|NV|{LETTER}[\w/ ]*[!?]|[¡¿][\w/]+[!?]))"
)
LOG_LEVEL = r"(?i:trace|debug|dbg|verbose|info|notice|warning|warn|wrn|error|err|critical|fatal)"
TIMESTAMP = (
    r"(?:\d{1,2}:\d\d:\d\d(?:[.:]\d+)?(?:,\d{3}(?=[ \]]))?(?:[+-]\d\d:?\d\d\b)?"
    r"|\d{4}-\d\d-\d\dT?|\d{1,4}/\d\d?/\d{1,4}|\d\d?[.-]\d\d?[.-]\d{4})"
)
# A comment starts with # or //. A spreadsheet's #N/A and a label such as #12 are not comments.
COMMENT = r"[ \t]*(?:#(?![A-Z\d¡¿]|\w+[!?]|n/a)|//)"
# Where a word is a log level: in brackets, in capitals, or as one letter before the time or a tag.
# Anywhere else, "error" and "I" are labels of signals.
_LEVEL_PLACE = (
    rf"(?<=[<\[])(?:{LOG_LEVEL}|(?i:inf)|[EWID])(?= ?[>\]])|(?=[A-Z]{{3}}){LOG_LEVEL}\b"
    r"|[EWIDV](?= \(0?\)?$| \(0\)|/\w)"
)
_BEFORE_VALUE = re.compile(r"\[?$|.*[:=>\]]$")


@dataclass(frozen=True)
class Form:
    """The text around a number, such as "0:0:0.0 -> x:" and "mV". Each 0 stands for any digits."""

    before: str = ""
    after: str = ""

    @property
    def label(self) -> str:
        words = re.findall(rf"{LETTER}\w*(?: {LETTER}\w*)*", self.before)
        return words[-1] if words else ""


@dataclass(frozen=True)
class Cell:
    text: str  # the number, if the cell holds one
    form: Form | None = None  # None if it holds none


@dataclass(frozen=True)
class Dialect:
    separator: str | None  # None where only spaces or words part the numbers
    decimal: str

    @property
    def number(self) -> str:
        """A pattern for one number."""
        mark = re.escape(self.decimal)
        # A comma with no digits after it parts two numbers, as in "400, 0,5".
        decimals = r"\d*+" if self.decimal == "." else r"\d++"
        finite = rf"(?:\d++(?:{mark}{decimals})?+|{mark}\d++)(?:[eE][-+]?\d++)?+(?!#)"
        return rf"[-+]?+(?:{finite}|{NON_FINITE})"

    def fields(self, line: str) -> list[str]:
        if self.separator is None:
            line = line.strip()
            return [
                field.strip('"')
                for field in re.split(r"\s{2,}|\t" if "  " in line else r"\s", line)
            ]
        fields = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        return [field.strip() for field in fields]

    def cells(self, line: str) -> list[Cell]:
        if self.separator is None:
            return self._numbers(line)
        return [self._cell(field) for field in self.fields(line)]

    def _cell(self, field: str) -> Cell:
        numbers = self._numbers(field)
        if not numbers:
            return Cell(field)
        start = self._matches(field)[-1].start()
        before, after = field[:start].strip(), field[start + len(numbers[-1].text) :]
        if not _BEFORE_VALUE.match(before):
            return Cell(field)  # words with a number among them, such as "run 3"
        return Cell(numbers[-1].text, Form(_general(before), _general(after)))

    def _numbers(self, text: str) -> list[Cell]:
        matches = self._matches(text)
        cells = []
        position = 0
        for match in matches:
            after = text[match.end() :] if match is matches[-1] else ""
            form = Form(_general(text[position : match.start()]), _general(after))
            cells.append(Cell(match[0], form))
            position = match.end()
        return cells

    def _matches(self, text: str) -> list[re.Match[str]]:
        return [match for match in _scanner(self.number).finditer(text) if match["number"]]


@cache
def _scanner(number: str) -> re.Pattern[str]:
    """Finds numbers, stepping over timestamps, log levels (<inf>), 0x1F, ch2 and m/s^2."""
    return re.compile(
        rf"{TIMESTAMP}|<inf>|\[INF\]|0x\w+|\^-?\d"
        rf"|(?P<number>(?>{number}))(?:(?<=[\d.,])|(?!\w))|{LETTER}\w*"
    )


def _general(text: str) -> str:
    """Remove what changes from row to row: digits that stand alone, padding, and AM or PM."""
    text = re.sub(rf"(?<!{LETTER})(?<!\d)\d+|(?<=\dT)\d+", "0", " ".join(text.split()))
    return re.sub(r"\bAM\b", "PM", re.sub(r"(?<=[\[(]) ", "", text))


def pattern_for(general: str) -> str:
    """A pattern for every text that `_general` turns into this one, at any log level."""
    varying = {"0": r"\d++", " ": " *+", "PM": "[AP]M", "[": r"\[ *+", "(": r"\( *+"}
    parts = []
    for match in re.finditer(rf"(?P<level>{_LEVEL_PLACE})|(?<=\d)T|{LETTER}\w*|.", general):
        if match["level"]:
            parts.append(rf"(?:{LOG_LEVEL}|(?i:inf)|[EWIDV]) *+")
        else:
            parts.append(varying.get(match[0]) or re.escape(match[0]))
    return "".join(parts)


def parse_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:  # a spelling of NaN or infinity that Python does not know
        if re.search("nan|ind", text, re.IGNORECASE):
            return math.nan
        return -math.inf if text.startswith("-") else math.inf
