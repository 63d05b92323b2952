"""A sheet of years, column by column."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice

import numpy as np

from weighup.errors import InputError, unknown
from weighup.files.reading import folded
from weighup.files.sheets.grids import UNCALCULATED, SheetCell, SheetGrid
from weighup.files.sheets.notation import is_blank, looks_like_level, text_of
from weighup.files.sheets.years.words import plain
from weighup.guesses import At
from weighup.numerics import Array

READ_AS = ("draw", "strategy", "subgroup", "state", "burden", "states", "years")
CELLS_TO_JUDGE = 200  # the first show what a column holds, so a long sheet costs no more
WHOLE_NUMBER = re.compile(r"(\d{1,15})(?:[.,]0+)?")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]000")  # 20,000 may not be 20, so it stays as it is written


@dataclass(frozen=True, eq=False)
class SheetColumn:
    grid: SheetGrid  # with its header first
    number: int

    @cached_property
    def heading(self) -> str:
        return " ".join(text_of(self.grid.rows[0][self.number]).split())

    @cached_property
    def cells(self) -> list[SheetCell]:
        return [row[self.number] for row in self.grid.rows[1:]]

    @property
    def key(self) -> str:
        """What a user calls it."""
        return self.heading or str(self.grid.at(column=self.number))

    @property
    def where(self) -> At:
        return self.grid.at(0, self.number)

    def at(self, line: int) -> At:
        """Lines count from 0, below the header."""
        return self.grid.at(int(line) + 1, self.number)

    def is_headed(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(plain(self.heading)))

    def is_among(self, names: Iterable[str]) -> bool:
        own = {folded(self.key), folded(self.grid.at(column=self.number))}
        return not own.isdisjoint(map(folded, names))

    def entry_in(self, stated: Mapping[str, str]) -> str | None:
        return next((way for name, way in stated.items() if self.is_among([name])), None)

    @cached_property
    def sample(self) -> list[SheetCell]:
        """Its first cells that are not blank."""
        cells = (row[self.number] for row in islice(self.grid.rows, 1, None))
        return list(islice(filterfalse(is_blank, cells), CELLS_TO_JUDGE))

    @cached_property
    def holds_numbers(self) -> bool:
        return any(looks_like_level(cell) or cell == UNCALCULATED for cell in self.sample)

    @cached_property
    def holds_whole_numbers(self) -> bool:
        return bool(self.sample) and all(WHOLE_NUMBER.fullmatch(text_of(cell)) for cell in self.sample)

    @cached_property
    def _coded(self) -> tuple[list[str], Array]:
        labels: dict[str, int] = {}
        by_cell = {cell: labels.setdefault(label_of(cell), len(labels)) for cell in dict.fromkeys(self.cells)}
        return list(labels), np.array([by_cell[cell] for cell in self.cells], dtype=np.int64)

    @property
    def labels(self) -> list[str]:
        """Its different cells, in the order in which they first come."""
        return self._coded[0]

    @property
    def codes(self) -> Array:
        """(lines,): which of the labels each line has."""
        return self._coded[1]

    def label_at(self, line: int) -> str:
        return str(self.labels[self.codes[line]])


def label_of(cell: SheetCell) -> str:
    """Draw 1 is draw 1.0."""
    text = " ".join(text_of(cell).split())
    match = WHOLE_NUMBER.fullmatch(text)
    return match[1] if match and not THOUSANDS.fullmatch(text) else text


def fields_of(grid: SheetGrid) -> list[SheetColumn]:
    """Each column of a table that starts with its header."""
    return [SheetColumn(grid, number) for number in range(len(grid.column_numbers))]


def check_ways(read: Mapping[str, str]) -> None:
    """Raises InputError for a way to read a column that only a table of options has."""
    for way in read.values():
        if way not in READ_AS:
            raise InputError(f"--read: {unknown('way to read a column of years', way, READ_AS)}")


def combined(fields: Iterable[SheetColumn], lines: int) -> Array:
    """(lines,): numbers from 0, which are equal where the lines agree in all of these fields."""
    codes = np.zeros(lines, dtype=np.int64)
    for field in fields:
        codes = np.unique(codes * len(field.labels) + field.codes, return_inverse=True)[1]
    return codes


def combinations(fields: list[SheetColumn]) -> int:
    """How many different lines these fields make."""
    return int(combined(fields, len(fields[0].cells)).max()) + 1
