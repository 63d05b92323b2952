"""A table's columns as criteria: which are wanted, which belong together, and their levels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from weighup.errors import InputError, listed
from weighup.files import limits
from weighup.files.guesses import Doubt, Guess, Ruling, Setting, asked, setting
from weighup.files.sheets import pairs
from weighup.files.sheets.columns import Column, is_numbering
from weighup.files.sheets.evidence import Suspicion
from weighup.files.sheets.levels import ColumnReader, Levels
from weighup.files.sheets.notation import Notation, text_of
from weighup.files.sheets.numbers import Numbers
from weighup.files.sheets.rows import Rows
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.totals import columns_of_totals
from weighup.files.sheets.words import PARTS

ENDS = ("worst", "best")

Parts = Mapping[str, Column]  # a criterion's columns, by the part that each plays


def wanted_columns(
    sheet: Sheet, columns: Sequence[Column], naming: Column | None, rows: Rows, numbers: Numbers
) -> list[Column]:
    """Those that may be criteria."""
    options = rows.options
    wanted = []
    for column in columns:
        if column is naming or rows.direction(column) == "ignore" or column.is_among(sheet.reading.ignore):
            continue
        if _is_stated(sheet, rows, column):
            wanted.append(column)
        elif is_numbering(column, naming):
            _leave_out(sheet, column, "it numbers the rows", setting("read", "criterion", column.key))
        elif any(sheet.grid.rows[row][column.number] != "" for row in options):
            wanted.append(column)
        elif column.heading:
            _leave_out(sheet, column, "it is empty")
    if len(wanted) * len(options) > 3 * limits.MOST_CELLS or len(options) > limits.MOST_OPTIONS:
        raise InputError(
            f"more than the limit of {limits.MOST_OPTIONS:,} options or {limits.MOST_CELLS:,} cells"
        )
    totals = columns_of_totals(wanted, numbers, options, rows.special.get("weights"))
    unwanted = [column for column, evidence in totals if _is_total(sheet, rows, column, evidence)]
    return [column for column in wanted if column not in unwanted]


def _is_stated(sheet: Sheet, rows: Rows, column: Column) -> bool:
    return bool(rows.direction(column)) or column.is_among(sheet.reading.criteria_named)


def _leave_out(sheet: Sheet, column: Column, why: str, *overrule: Setting) -> None:
    what = f"Left out {column.place}" + (f" ({column.heading[:40]!r})" if column.heading else "")
    sheet.guesses.append(Guess(what, sheet.grid.at(column=column.number), why, overrule or ""))


def _is_total(sheet: Sheet, rows: Rows, column: Column, evidence: Suspicion) -> bool:
    if column.is_among(sheet.reading.criteria_named):
        return False
    keep = setting("read", "criterion", column.key)
    # A direction says that its author meant it as a criterion.
    if evidence.is_enough_to_guess and not rows.direction(column):
        _leave_out(sheet, column, evidence.finding, keep)
        return True
    choices: dict[Ruling, str] = {"criterion": "It is a criterion", "ignore": "Leave it out"}
    question = f"is {column.key!r} a criterion? {evidence.sentence}"
    settings = keep, setting("ignore", column.key)
    doubt = Doubt(sheet.grid.at(column=column.number), question, choices, settings, column.key)
    return asked(doubt, sheet.reading) == "ignore"


class Criteria:
    """Reads the wanted columns. A fault in one of them leaves the others readable."""

    def __init__(
        self, sheet: Sheet, wanted: Sequence[Column], rows: Rows, notations: Mapping[int, Notation]
    ) -> None:
        self._sheet = sheet
        self._wanted = wanted
        self._rows = rows
        self._options = rows.options
        self._notations = notations
        self.levels: dict[str, Levels] = {}
        self.parts: dict[str, Parts] = {}
        apart = [column for column in wanted if sheet.reading.read.get(column.heading) == "criterion"]
        for parts in pairs.grouped(wanted, apart, {column: rows.direction(column) for column in wanted}):
            self._add(parts)

    def column(self, name: str) -> Column | None:
        """The first that a criterion was read from."""
        return next(iter(self.parts.get(name, {}).values()), None)

    def _add(self, parts: Parts) -> None:
        found = {part: self._read(column, is_part=len(parts) > 1) for part, column in parts.items()}
        read = {part: levels for part, levels in found.items() if levels}
        if len(read) < len(parts):
            return
        name = self._name(parts)
        first = next(iter(read.values()))
        self._check(name, parts, read)
        cells = pairs.joined({part: levels.cells for part, levels in read.items()})
        self.levels[name] = replace(first, cells=cells, section=self._section(parts, first))
        self.parts[name] = parts

    def _read(self, column: Column, is_part: bool) -> Levels | None:
        """With any worst and best levels after the options'."""
        sheet = self._sheet
        special = self._rows.special
        unit = "" if is_part and column.unit.lower() in PARTS else column.unit
        reader = ColumnReader(
            sheet,
            column,
            rows=[*self._options, *(special[end] for end in ENDS if end in special)],
            notation=self._notations.get(column.number, Notation(sheet.reading.decimal)),
            unit=unit or text_of(self._rows.cell("unit", column)).strip("[]()"),
            direction=self._rows.better(column),
        )
        key = column.name or column.place
        fixes = setting("read", "unordered", key), setting("labels", "WORST,...,BEST", key)
        levels = reader.levels()
        if not levels and not _is_stated(sheet, self._rows, column):
            _leave_out(sheet, column, "it holds text that has no known order", *fixes)
            return None
        if not levels and not column.is_among(sheet.reading.described) and column.filled:
            cause = f"holds text with no known order, such as {column.filled[0]!r}; "
            cause += f"give {fixes[1]} or {fixes[0]}"
            sheet.faults.add((key,), cause, sheet.grid.at(column=column.number), fixes)
        elif not column.heading:
            row = next((row for row in self._options if sheet.grid.rows[row][column.number] != ""), 0)
            cause = "is in a column with no heading; is a separator out of place, or a heading missing?"
            sheet.faults.add((), cause, sheet.grid.at(row, column.number))
        return levels or Levels(reader.texts())

    def _name(self, parts: Parts) -> str:
        first = next(iter(parts.values()))
        if len(parts) == 1:
            is_unique = sum(other.name == first.name for other in self._wanted) == 1
            return first.name if is_unique else first.heading
        what = f"Read {listed(column.heading for column in parts.values())} as {pairs.meaning_of(parts)}"
        where = self._sheet.grid.at(column=first.number)
        overrule = (setting("read", "criterion", first.heading),)
        self._sheet.guesses.append(Guess(what, where, "their names and their numbers fit that", overrule))
        return first.stem_and_part[0]

    def _check(self, name: str, parts: Parts, read: Mapping[str, Levels]) -> None:
        where = self._sheet.grid.at(0, next(iter(parts.values())).number)
        if name in self.levels:
            self._sheet.faults.add((), f"a second column is headed {name!r}", where)
        units = {levels.section.get("unit") for levels in read.values()} - {"", None}
        if len(units) > 1:
            self._sheet.faults.add((name,), f"its columns are in {listed(units)}", where)

    def _section(self, parts: Parts, first: Levels) -> dict[str, Any]:
        """What the cells say of the criterion, with its direction and ends from their rows."""
        section = dict(first.section)
        if direction := next(filter(None, map(self._rows.direction, parts.values())), None):
            section.pop("better", None)
            section = {"better": direction} | section
        if "labels" in section or "unordered" in section:
            section.pop("better", None)
        elif not first.order:
            ends = [end for end in ENDS if end in self._rows.special]
            section |= dict(zip(ends, first.cells[len(self._options) :], strict=True))
        return {key: value for key, value in section.items() if value != ""}
