"""Reads one column's cells as a criterion's levels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from weighup.errors import InputError, listed
from weighup.files.cells import EVENTS
from weighup.files.guesses import Doubt, Ruling, asked, setting
from weighup.files.reading import folded
from weighup.files.sheets.columns import Column
from weighup.files.sheets.grids import UNCALCULATED, Category, Measured, Seconds, SheetCell
from weighup.files.sheets.notation import (
    SIMPLE,
    Notation,
    as_number,
    is_blank,
    is_gap,
    looks_like_level,
    text_of,
)
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.units import column_unit, mixed_kinds
from weighup.files.sheets.words import YES_NO, rating_of, stars_in
from weighup.guesses import Guess, Setting

CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?(\.\d+)?")
SHORT_CLOCK = re.compile(r"\d+:\d\d")
MINUTES_FIRST = re.compile(r"m+:s+|min(:s(ec)?|s|utes)?")
SCORED_OUT_OF = (5, 10)  # 7/10 is usually a score, and not a count of events
EITHER_OUT_OF = (20, 100)  # 14/20 could be either
CLOCK_WAYS: dict[Ruling, str] = {
    "hours:minutes": "Hours and minutes",
    "minutes:seconds": "Minutes and seconds",
}
FRACTION_WAYS: dict[Ruling, str] = {"scores": "A score", "counts": "Events out of people"}

WrittenLevel = str | float  # as a problem file holds it


@dataclass
class Levels:
    cells: list[WrittenLevel]
    section: dict[str, Any] = field(default_factory=dict)  # of a problem file's criterion
    order: Sequence[str] = ()  # labels from low to high, which still need a direction


@dataclass
class ColumnReader:
    sheet: Sheet
    column: Column
    _: KW_ONLY
    rows: Sequence[int]  # the options', and then those of any worst and best levels
    notation: Notation
    unit: str  # from its heading, or from a row of units
    direction: str | None

    def __post_init__(self) -> None:
        self._cells = [self.sheet.grid.rows[row][self.column.number] for row in self.rows]
        if self.sheet.reading.missing:
            self._empty_gaps()
        self._filled = [cell for cell in self._cells if cell != ""]
        way = self.column.entry_in(self.sheet.reading.read)
        self._way = None if way == "criterion" else way  # that does not say how to read its cells

    def _empty_gaps(self) -> None:
        """So that "n/a" is neither taken for a label, nor hides what kind of column this is."""
        labels = set(map(folded, self.column.entry_in(self.sheet.reading.labels) or ()))
        for place, cell in enumerate(self._cells):
            if is_gap(cell) and not isinstance(cell, Category) and folded(cell) not in labels:
                self._cells[place] = ""

    def levels(self) -> Levels | None:
        """None if it holds text that has no known order."""
        if UNCALCULATED in self._filled:
            cause = "is a formula with no stored value; open the file in a spreadsheet, and save it"
            for row, cell in zip(self.rows, self._cells, strict=True):
                if cell == UNCALCULATED:
                    self._fault(row, cause)
            return Levels(self.texts())
        return self._labels() or self._words() or self._durations() or self._numbers()

    def texts(self) -> list[WrittenLevel]:
        return [" ".join(text_of(cell).split()) for cell in self._cells]

    def _fault(self, row: int, cause: str) -> None:
        self.sheet.faults.add((self.column.name,), cause, self.sheet.grid.at(row, self.column.number))

    def _guess(self, meaning: str, why: str, *overrule: Setting) -> None:
        where = self.sheet.grid.at(column=self.column.number)
        if not self._way:
            self.sheet.guesses.append(
                Guess(f"Read {self.column.name!r} as {meaning}", where, why, overrule or "")
            )

    def _read_as(self, way: str) -> Setting:
        return setting("read", way, self.column.name)

    def _ask(self, question: str, ways: Mapping[Ruling, str]) -> None:
        where = self.sheet.grid.at(column=self.column.number)
        name = self.column.name
        doubt = Doubt.about("read", where, f"in {name!r}, {question}", ways, subject=name)
        self._way = str(asked(doubt, self.sheet.reading))

    def _spellings(self) -> dict[str, str]:
        """Each different text, as it is first spelt."""
        found: dict[str, str] = {}
        for text in filter(None, map(str, self.texts())):
            found.setdefault(folded(text), text)
        return found

    def _labels(self) -> Levels | None:
        """Those that the user or a DataFrame states."""
        first = next(iter(self._filled), None)
        if stated := self.column.entry_in(self.sheet.reading.labels):
            return Levels(self.texts(), {"labels": list(stated)})
        if isinstance(first, Category) and first.order and self._way != "unordered":
            self._guess(f"labels that rise as {listed(first.order)}", "it is an ordered categorical")
            return Levels(self.texts(), order=first.order)
        if self._way == "unordered" or (isinstance(first, Category) and not self.sheet.reading.classic):
            self._guess(
                "a matter of taste", "it is a categorical with no order", setting("ignore", self.column.name)
            )
            labels = list(self._spellings().values())
            return Levels(self.texts(), {"unordered": labels}) if len(labels) > 1 or self._way else None
        return None

    def _words(self) -> Levels | None:
        if not self._filled or looks_like_level(self._filled[0]):
            return None
        spellings = self._spellings()
        if spellings.keys() <= YES_NO.keys():
            return Levels([YES_NO.get(folded(cell), "") for cell in self._cells])
        if all(stars_in(text) is not None for text in spellings):
            self._guess("numbers of stars", f"it holds {self._filled[0]!r}")
            stars: list[WrittenLevel] = ["" if cell == "" else stars_in(cell) or 0 for cell in self._cells]
            return Levels(stars, {"unit": "stars", "better": "higher"})
        words = {word for word in spellings if word == "none" or not is_blank(word)}
        if len(words) < 2 or not (rating := rating_of(words)):
            return None
        order = [spellings[word] for word in sorted(words, key=rating.ranks().__getitem__)]
        overrule = setting("labels", "WORST,...,BEST", self.column.name)
        self._guess(
            f"ratings that rise as {listed(order)}", "its words are all steps of that scale", overrule
        )
        return Levels(self.texts(), {"better": "higher"} if rating.means_better else {}, order)

    def _durations(self) -> Levels | None:
        """In minutes, or in seconds where those would not be whole."""
        if not self._filled or not all(map(_is_duration, self._filled)):
            return None
        way = self._way_of_clocks()
        seconds = [None if cell == "" else _seconds(cell, way) for cell in self._cells]
        unit, size = ("min", 60) if all(each % 60 == 0 for each in seconds if each) else ("s", 1)
        levels: list[WrittenLevel] = ["" if each is None else as_number(each / size) for each in seconds]
        first = self._cells.index(self._filled[0])
        if isinstance(self._filled[0], Seconds):
            self._guess(f"durations in {unit}", "its cells are times")
        else:
            why = f"{self._filled[0]} is taken as {levels[first]} {unit}"
            other = next(str(each) for each in CLOCK_WAYS if each != way)
            self._guess(f"durations in {unit}", why, self._read_as(other))
        return Levels(levels, {"unit": unit})

    def _way_of_clocks(self) -> str:
        """Beside 1:02:10, the time 58:30 is as likely to have lost its hours as its seconds."""
        if self._way not in CLOCK_WAYS and MINUTES_FIRST.fullmatch(folded(self.unit)):
            return "minutes:seconds"
        short = [cell for cell in self._filled if isinstance(cell, str) and SHORT_CLOCK.fullmatch(cell)]
        if self._way not in CLOCK_WAYS and 0 < len(short) < len(self._filled):
            self._ask(f"what is {short[0]}? Other times there are written in another way.", CLOCK_WAYS)
        return "minutes:seconds" if self._way == "minutes:seconds" else "hours:minutes"

    def _numbers(self) -> Levels | None:
        if (plain := self.notation.plain_numbers(self._cells)) is not None:
            # Plain numbers are all of one kind, so the first cell tells whether any has a unit.
            cells = zip(self.rows, self._cells, strict=True) if isinstance(self._cells[0], Measured) else ()
            units = {row: cell.unit for row, cell in cells if isinstance(cell, Measured)}
            return Levels(list(plain), {"unit": self._one_unit(units)})
        filled = [cell for cell in self._filled[:500] if not is_blank(cell)]
        if 2 * sum(map(looks_like_level, filled)) < max(len(filled), 1):
            return None
        texts = []
        units = {}
        for row, cell in zip(self.rows, self._cells, strict=True):
            if self.sheet.reading.missing and is_blank(cell) and not is_gap(cell):
                self._fault(row, f"{cell!r} could mean 0, or not known; write 0, or leave the cell empty")
            try:
                text, unit = ("", "") if is_blank(cell) else self.notation.plain(cell)
            except InputError as error:
                self._fault(row, str(error))
                text, unit = "", ""
            texts.append(text)
            if text and looks_like_level(cell):
                units[row] = unit
        by_row = dict(zip(self.rows, self._cells, strict=True))
        misfits = mixed_kinds(by_row, dict(zip(self.rows, texts, strict=True)))
        self._refuse(misfits)
        unit = self.unit if misfits else self._one_unit(units)
        levels: list[WrittenLevel] = [
            as_number(float(text)) if SIMPLE.fullmatch(text) else text for text in texts
        ]
        return self._scores(texts) or Levels(levels, {"unit": unit})

    def _one_unit(self, units: Mapping[int, str]) -> str:
        """From each row's own."""
        unit, misfits = column_unit(self.unit, units)
        self._refuse(misfits)
        if self.unit and self.unit not in unit:
            self._guess(f"being in {unit}", f"every cell says so, though its heading says {self.unit!r}")
        return unit

    def _refuse(self, misfits: Mapping[int, str]) -> None:
        for row, cause in misfits.items():
            self._fault(row, f"{text_of(self.sheet.grid.rows[row][self.column.number])!r} {cause}")

    def _scores(self, texts: list[str]) -> Levels | None:
        """Such as 9/10. Events out of people are written alike, but groups are seldom that size."""
        matches = [match for text in texts if (match := EVENTS.fullmatch(text))]
        if not matches or self._way == "counts":
            return None
        example = matches[0][0]
        total = float(matches[0][2])
        counts = "events out of people, and so as uncertain"
        if len(matches) < len(texts) - texts.count("") or any(float(match[2]) != total for match in matches):
            if self._way == "scores":
                self._fault(self.rows[0], "scores must all be out of the same number")
            self._guess(counts, f"{example} is no usual score")
            return None
        is_whole = all(float(match[1]).is_integer() for match in matches)
        if not self._way and is_whole and total in EITHER_OUT_OF and self.direction != "lower":
            self._ask(f"is {example} a score, or a count of events?", FRACTION_WAYS)
        if self._way != "scores" and is_whole and total not in SCORED_OUT_OF:
            self._guess(counts, f"{example} is no usual score", self._read_as("scores"))
            return None
        unit = f"out of {total:g}"
        self._guess(f"scores {unit}", f"every cell is like {example}", self._read_as("counts"))
        found = (EVENTS.fullmatch(text) for text in texts)
        return Levels([as_number(float(match[1])) if match else "" for match in found], {"unit": unit})


def _is_duration(cell: SheetCell) -> bool:
    return isinstance(cell, Seconds) or bool(CLOCK.fullmatch(text_of(cell)))


def _seconds(cell: SheetCell, way: str) -> float:
    if isinstance(cell, float):
        return cell
    match = CLOCK.fullmatch(cell)
    assert match
    first, second, third, fraction = (float(part or 0) for part in match.groups())
    if match[3] or (way == "hours:minutes" and not match[4]):
        return 3600 * first + 60 * second + third + fraction
    return 60 * first + second + fraction
