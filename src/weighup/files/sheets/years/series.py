"""The figures under one name, which may be a state's: a column, or in the long form some of its rows."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from weighup.decisions.measurements import Counts, figure_of
from weighup.errors import InputError
from weighup.files.cells import PLAIN, read_cell, read_number
from weighup.files.faults import Faults
from weighup.files.health_file.years import MOST_YEARS
from weighup.files.sheets.grids import UNCALCULATED, SheetCell
from weighup.files.sheets.notation import Notation, is_blank, is_percentage, text_of
from weighup.files.sheets.years.fields import SheetColumn
from weighup.files.sheets.years.lines import NO_LINE
from weighup.guesses import At
from weighup.numerics import Array

YEAR_UNITS = ("", "y", "yr", "yrs", "year", "years")
NOT_PLAIN = {mark: re.compile(rf"[^-+0-9eE{mark}]") for mark in ".,"}


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A column of numbers."""

    field: SheetColumn
    notation: Notation
    are_draws: bool  # and so cannot be uncertain themselves

    @cached_property
    def numbers(self) -> Array:
        """(lines,), with NaN where a cell holds no years."""
        cells = self.field.cells
        mark = self.notation.decimal
        kinds = set(map(type, cells))
        if kinds == {float}:
            return np.array(cells)
        if kinds == {str} and mark and not NOT_PLAIN[mark].search("".join(map(str, cells))):
            with suppress(ValueError):
                return np.array([float(str(cell).replace(",", ".")) for cell in cells])
        return np.array([cell if type(cell) is float else self._number(cell) for cell in cells])

    def _number(self, cell: SheetCell) -> float:
        try:
            written = self.written(cell)
            if isinstance(written, float):
                return written
            found = read_cell(written).cell
            return found.figure if isinstance(found, Counts) else figure_of(found)
        except InputError:
            return np.nan

    def written(self, cell: SheetCell) -> float | str:
        """As a problem file has it. Raises InputError unless it is years."""
        if cell == UNCALCULATED:
            raise InputError("is a formula with no stored value; open the workbook and save it again")
        if is_blank(cell):
            raise InputError("is blank; write 0 for no years")
        text, unit = self.notation.plain(cell)
        if is_percentage(cell) or unit.lower() not in YEAR_UNITS:
            raise InputError(f"is in {unit or '%'!r}; expected years")
        if PLAIN.fullmatch(text) or self.are_draws:
            return read_number(text)
        read_cell(text)
        return text


@dataclass(frozen=True, eq=False)
class Series:
    heading: str
    where: At
    figures: NumberColumn
    lines: Array  # (subgroups..., strategies, draws)

    @property
    def key(self) -> str:
        """What a user calls it."""
        return self.heading or self.figures.field.key

    @cached_property
    def years(self) -> Array:
        """Shaped as the lines are. A strategy with no line has none."""
        return np.where(self.lines == NO_LINE, 0.0, self.figures.numbers[self.lines])

    @cached_property
    def is_wrong(self) -> Array:
        return np.asarray(~((self.years >= 0) & (self.years <= MOST_YEARS)))

    def check(self, faults: Faults) -> None:
        """Notes each cell that cannot be years."""
        field = self.figures.field
        for line in np.sort(self.lines[self.is_wrong]):
            cell = field.cells[line]
            try:
                self.figures.written(cell)
                cause = f"is {text_of(cell)}, but years cannot be negative"
                if self.figures.numbers[line] > 0:
                    cause = (
                        f"is {text_of(cell)}, which is over {MOST_YEARS}; "
                        "give years for one person, or leave it out with --ignore"
                    )
            except InputError as error:
                cause = str(error)
            faults.add((self.key,), cause, field.at(line))

    def cell(self, index: tuple[int, ...]) -> Any:
        """For one subgroup and strategy, as a problem file has it."""
        years = self.years[index]
        line = self.lines[index][0]
        if line != NO_LINE and not self.figures.are_draws:
            return self.figures.written(self.figures.field.cells[line])
        return float(years[0]) if (years == years[0]).all() else {"draws": years.tolist()}
