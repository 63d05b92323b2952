"""A sheet as a grid of typed cells, each of which knows its place in the file."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import time, timedelta
from functools import lru_cache
from typing import Any

from weighup.errors import InputError
from weighup.files.limits import MOST_SHEET_CELLS
from weighup.guesses import At, Guess, column_letters

INVISIBLE = re.compile("[\u200b\ufeff\u200e\u200f\xad]")
UNCALCULATED = "#NOT CALCULATED"  # stands for a formula that has no stored value

SheetCell = str | float  # a blank is the empty string


class Percent(float):
    """A proportion that its cell shows as a percentage."""


class Seconds(float):
    """A duration."""


class Measured(float):
    """A number that its cell's format shows with a unit or a currency."""

    unit: str


class Category(str):
    """A value in a DataFrame's categorical column."""

    order: tuple[str, ...] | None  # from low to high, if the column has one


@dataclass(frozen=True)
class SheetGrid:
    source: str  # the file, and the sheet if it has several
    rows: list[list[SheetCell]]  # all of one length
    row_numbers: Sequence[int]  # in the file
    column_numbers: Sequence[int]
    is_transposed: bool = False
    separator: str = ""  # of a text file
    sheet: str = ""
    guesses: tuple[Guess, ...] = ()
    groups: Mapping[int, str] = field(default_factory=dict)  # upper headings, by column number

    def at(self, row: int | None = None, column: int | None = None) -> At:
        """Where a row, a column or a cell stands in the file."""
        down = None if row is None else self.row_numbers[row]
        across = None if column is None else self.column_numbers[column]
        return At(across, down) if self.is_transposed else At(down, across)

    def title_of(self, row: int) -> str:
        """Such as Row 3, or Column C if it is transposed."""
        kind, number = str(self.at(row)).split()
        return f"{kind.capitalize()} {number}"

    def is_place_of(self, row: int, name: str) -> bool:
        """Whether a user who wrote `3` or `row 3` meant this one."""
        place = str(self.at(row)).casefold()
        written = " ".join(name.casefold().split())
        return place in (written, f"row {written}", f"column {written}")

    def part(self, rows: Sequence[int], columns: Sequence[int]) -> "SheetGrid":
        is_whole_width = len(columns) == len(self.column_numbers)
        return replace(
            self,
            rows=[self.rows[r] if is_whole_width else [self.rows[r][c] for c in columns] for r in rows],
            row_numbers=[self.row_numbers[row] for row in rows],
            column_numbers=[self.column_numbers[column] for column in columns],
        )

    def transposed(self) -> "SheetGrid":
        return replace(
            self,
            rows=[list(column) for column in zip(*self.rows, strict=True)],
            row_numbers=self.column_numbers,
            column_numbers=self.row_numbers,
            is_transposed=not self.is_transposed,
            groups={},
        )

    def trimmed(self) -> "SheetGrid":
        """Without empty rows and columns. Gaps in their numbers still show where they were."""
        rows = [number for number, row in enumerate(self.rows) if row.count("") < len(row)]
        columns = range(len(self.column_numbers))
        return self.part(rows, [column for column in columns if any(row[column] != "" for row in self.rows)])

    def corrected(self, corrections: Mapping[tuple[str, At], str]) -> "SheetGrid":
        """A whole sheet, with other text in some cells, and a note of each."""
        grid = self
        for (sheet, at), text in corrections.items():
            if sheet == self.sheet and at.row in self.row_numbers and at.column in self.column_numbers:
                assert at.row is not None and at.column is not None
                rows = list(grid.rows)
                was = rows[at.row][at.column]
                rows[at.row] = [*rows[at.row][: at.column], _cell(text), *rows[at.row][at.column + 1 :]]
                why = (
                    f"the file has {was!r}, which was corrected by hand"
                    if was != ""
                    else "it is blank in the file"
                )
                grid = replace(grid, rows=rows).noting(Guess(f"Read {at} as {text!r}", at, why))
        return grid

    def noting(self, *guesses: Guess) -> "SheetGrid":
        return replace(self, guesses=(*self.guesses, *guesses))

    @property
    def extent(self) -> str:
        """Such as A1:D9."""
        corners = (self.at(end, end) for end in (0, -1))
        return ":".join(f"{column_letters(column or 0)}{(row or 0) + 1}" for row, column in corners)


@lru_cache(maxsize=1000)
def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def grid_of(source: str, rows: Iterable[Sequence[Any]]) -> SheetGrid:
    """With each cell tidied, and short rows filled with blanks."""
    rows = list(rows)
    width = max(map(len, rows), default=0)
    if width * len(rows) > MOST_SHEET_CELLS:
        raise InputError(f"{source}: more than the limit of {MOST_SHEET_CELLS:,} cells")
    cells = [
        [cell.strip() if type(cell) is str and cell.isascii() else _cell(cell) for cell in row]
        + [""] * (width - len(row))
        for row in rows
    ]
    return SheetGrid(source, cells, range(len(cells)), range(width))


def _cell(value: Any) -> SheetCell:
    if isinstance(value, float | Category):
        return value
    if isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, time):
        value = timedelta(
            hours=value.hour, minutes=value.minute, seconds=value.second, microseconds=value.microsecond
        )
    if isinstance(value, timedelta):
        return Seconds(round(value.total_seconds(), 3))
    return unicodedata.normalize("NFC", INVISIBLE.sub("", str(value))).strip()
