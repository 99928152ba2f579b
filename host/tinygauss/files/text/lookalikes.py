"""Tells a line that looks like a sample from a message, when neither has the form of a row."""

import math
import re
from dataclasses import dataclass

from tinygauss.files.samples import TextLine
from tinygauss.files.text.cells import (
    LETTER,
    LOG_LEVEL,
    MISSING,
    NON_FINITE,
    TIMESTAMP,
    parse_number,
    pattern_for,
)
from tinygauss.files.text.row_format import LONGEST_ROW, RowFormat

# A log level, as in "<wrn>", "WARNING:", "W (120)", "[W]" or "W:".
_LEVEL_TAG = (
    rf"(?:[<\[] *(?:{LOG_LEVEL}|(?i:inf)) *[>\]]|\b{LOG_LEVEL}\b:?"
    r"|\b[EWIDV] \(\d+\)|\[[EWIDV]\]|\b[EW]:)"
)
_DECORATION = re.compile(rf"\[?{TIMESTAMP}(?: ?[AP]M\b|Z\b)?\]?(?: +-?>)?|{_LEVEL_TAG}")
# The level of a warning or worse.
_ALARM = re.compile(r"(?i:\b(?:warn|wrn|err|crit|fatal))|\b[EW](?: \(\d|[\]:/])")
# Words that firmware prints in place of a reading, or beside a bad one.
_FAILURE = re.compile(r"(?i)err|fail|time.?out|invalid|over|under|miss|lost|drop|clip|satur|\bOL\b")
# A word or a unit, but not nan, inf or the e of an exponent.
_WORD = re.compile(
    rf"(?<![\w.])(?!{NON_FINITE}\b){LETTER}\w{{0,80}}|(?<=\d)(?![eE][-+\d]){LETTER}+"
)
_NUMBER = re.compile(rf"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|\b{NON_FINITE}\b")
_OPENS_WITH_NUMBER = re.compile(rf"[\W_]*+(?:\d|{NON_FINITE}\b)")
_PROGRESS = re.compile(r"\W*+(?:100|\d\d?) ?%\W*")
UNKNOWN = (math.nan,)
"""The values of a line whose sample could have been anything."""
_MANY_NUMBERS = 10  # a line with this many holds data, not a banner


@dataclass(frozen=True)
class Doubt:
    """A line that looks like a sample, and the values that it may stand for."""

    line: TextLine
    values: tuple[float, ...]
    # Whether it counts above and below the rows too. If not, it is taken for a banner there.
    anywhere: bool = False


class LineReader:
    """Looks at what a line has in the place where a row has its value."""

    def __init__(self, row_format: RowFormat) -> None:
        rows, self._index, self._dialect = (
            row_format.example,
            row_format.chosen[0],
            row_format.dialect,
        )
        self._width = len(rows.forms)
        form = rows.forms[self._index]
        assert form
        self.is_table = self._width > 1 and self._dialect.separator is not None
        self._has_prefix = self._index > 0 or bool(form.before)
        self._has_text_first = rows.forms[0] is None and not re.match(TIMESTAMP, rows.lines[0].text)
        self._names = {name.casefold() for name in rows.names[self._index]}
        self._around = around = " ".join(
            f"{each.before} {each.after}" for each in rows.forms if each
        )
        self._own_words = set(_words(around))
        labels = re.findall(
            rf"{LETTER}\w*", re.sub(rf"{_LEVEL_TAG}|\bPM\b|\d[TZ]", "", form.before)
        )
        self._label = re.compile(rf"(?i)(?<!\w){re.escape(labels[-1])}(?!\w)") if labels else None
        number, mark = self._dialect.number, re.escape(self._dialect.decimal)
        self._only_value = re.compile(rf'[\s:="]*+({number})[ "]*+{pattern_for(form.after)}\s*')
        self._decimals = re.compile(rf"(?<![\w.])[-+]?\d+{mark}\d+(?:[eE][-+]?\d+)?(?!{mark}?\d)")
        # The start of a row whose first cell is missing.
        self._untimed_row = re.compile(rf'[ "]*+{MISSING}?"?+ ?[{self._dialect.separator or " "}]')
        self._places = {_decimal_places(cells[self._index].text) for cells in rows.cells}
        whole = all(re.fullmatch(r"[-+]?\d+", cells[self._index].text) for cells in rows.cells)
        # A number of the samples' own kind: whole, or with decimals.
        self._alike = re.compile(r"(?<![\w.])[-+]?\d++(?!\.\d|x)") if whole else self._decimals

    def is_blank(self, line: TextLine) -> bool:
        """An empty line that a serial monitor gave a timestamp, or a table's row of one `""`."""
        if self.is_table or self._label:
            return line.text.strip() == '""'
        return '"' not in line.text

    def read(self, line: TextLine, *, rows_below: int) -> float | Doubt | None:
        """The line's sample if that is certain, a Doubt if it may be one, or else None.

        The first row lies `rows_below` lines further down; that is negative once it has passed.
        """
        text = undecorated(line.text)
        before, place, is_whole = self._split(text)
        if line.number == 1 and self._has_prefix and not is_whole:
            return None  # the capture began in the middle of this row
        if _PROGRESS.fullmatch(text) and "%" not in self._around:
            return None
        is_ours = self._own_words.issuperset(_words(before))
        value = self._only_value.fullmatch(place) if is_whole and is_ours else None
        # Above the rows, pandas' ",0" is a header; "NA,0" and ",0.5" are rows with no time.
        is_row = self._untimed_row.match(line.text) and not re.fullmatch(r'[\d\s",;]*', line.text)
        if value and (rows_below < 0 or is_row or re.search(_LEVEL_TAG, line.text)):
            return parse_number(value[1].replace(",", "."))
        words = [word for word in _words(place) if word not in self._own_words]
        if is_ours and _OPENS_WITH_NUMBER.match(place):
            return self._odd_number(line, place, words, is_whole=is_whole)
        is_alarm = bool(_ALARM.search(line.text))
        if self._label and not is_whole and not is_alarm:
            # It is a row that lacks our column, or else it has a label of its own.
            lacks_value = self._width > 1 and is_ours and _words(before)
            return Doubt(line, UNKNOWN) if lacks_value else None
        alike = (_NUMBER if is_alarm and is_whole else self._alike).findall(place)
        if len(alike) == 1:
            # "Gain 2.5" may be a banner, but "clipped 2.5" is not.
            anywhere = bool(_FAILURE.search(place)) and len(words) <= 2 and is_ours
            if rows_below == 1:  # nor is a line just above the rows that is written as they are
                anywhere |= self._places - {0, 1, 2} == {_decimal_places(alike[0])}
                anywhere |= self.is_table and self._index > 0 and line.text[:1].isdigit()
            return Doubt(line, (parse_number(alike[0].replace(",", ".")),), anywhere)
        if not (is_whole and is_ours) or place.strip().casefold() in self._names:
            return None
        # Words stand where a row has its value.
        is_lost = len(words) <= 3 and bool(_FAILURE.search(line.text))
        if self._label or self._width > 1:
            is_lost |= is_alarm or len(words) <= 1 or self.is_table
        return Doubt(line, UNKNOWN) if is_lost else None

    def _odd_number(self, line: TextLine, place: str, words: list[str], *, is_whole: bool) -> Doubt:
        """For a number with something unusual in it or after it, such as "57,0" or "4095 CLIP"."""
        numbers = _NUMBER.findall(place.replace(self._dialect.decimal, "."))
        if self._label and self._index < self._width - 1:
            numbers = numbers[:1]  # the others are those of later columns
        # A banner may say "115200 baud".
        anywhere = len(words) <= 1 and bool(self._decimals.search(place) or _FAILURE.search(place))
        anywhere |= not (words or self.is_table) and (len(numbers) == 1 or "," in place)
        anywhere |= len(numbers) >= _MANY_NUMBERS
        lacks_cells = self._width > 1 and not (is_whole or self._label or anywhere)
        if "0x" in place.lower():
            return Doubt(line, UNKNOWN, len(place.split()) == 1)
        if lacks_cells:
            return Doubt(line, UNKNOWN)
        return Doubt(line, tuple(map(parse_number, numbers)), anywhere)

    def _split(self, text: str) -> tuple[str, str, bool]:
        """Split a line at the place where a row has its value.

        Returns the text before that place, the text in it, and whether the line has a row's label
        or cells. If it has not, both texts are the whole line.
        """
        separator = self._dialect.separator
        if self._label:
            if found := self._label.search(text):
                place = text[found.end() :]
                return (
                    text[: found.start()],
                    place.split(separator)[0] if separator else place,
                    True,
                )
        elif self._width == 1:
            return "", text, True
        else:
            cells = self._dialect.fields(text) if separator else text.split()
            while len(cells) > self._width and not cells[-1]:
                cells.pop()
            if len(cells) > self._index:
                is_name = self._index > 0 and not self._has_text_first
                first = "" if re.fullmatch(MISSING, cells[0]) or not is_name else cells[0]
                more = cells[self._width :]
                return first, " ".join([cells[self._index], *more]), len(cells) >= self._width
        return text, text, False


def _decimal_places(number: str) -> int:
    return len(re.sub(r"^[^.,]*[.,]?|[eE].*", "", number))


def undecorated(text: str) -> str:
    """A line without its timestamp and log level."""
    return _DECORATION.sub(" ", text[:LONGEST_ROW])


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
