"""A column as its distinct cells, so that each is read once however many rows repeat it."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import text_of
from weighup.numerics import Array

WHOLE_WITH_POINT = re.compile(r"(-?\d+)\.0{1,2}")
MARKS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "x", "wahr", "ja", "vrai", "oui"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "falsch", "nein", "faux", "non"), False),
}


def name_of(cell: SheetCell) -> str:
    """A cell that names something. Once a column has a blank, pandas writes 1 as 1.0."""
    text = text_of(cell)
    whole = WHOLE_WITH_POINT.fullmatch(text)
    return whole[1] if whole else text


def folded_name(cell: SheetCell) -> str:
    """As `name_of`, for comparing. A leading apostrophe only keeps a spreadsheet from calculating."""
    return " ".join(name_of(cell).removeprefix("'").casefold().split())


def numbered(keys: Array) -> tuple[Array, Array]:
    """Numbers equal keys alike, in the order in which they first come. Also where each first comes."""
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    by_first = np.argsort(firsts)
    return np.argsort(by_first)[codes], firsts[by_first]


@dataclass(frozen=True, eq=False)
class CodedColumn:
    heading: str
    cells: Sequence[SheetCell]  # distinct
    codes: Array  # (rows,): a place in `cells`
    row_numbers: Array  # (rows,), in the file
    column_numbers: Array  # (rows,); they differ once a wide file's columns are stacked

    def cell(self, row: int) -> SheetCell:
        """The cell in one row."""
        return self.cells[int(self.codes[row])]

    def each(self, read: Callable[[SheetCell], Any], dtype: type = bool) -> Array:
        """(rows,): what `read` makes of each row's cell."""
        return np.asarray(np.array([read(cell) for cell in self.cells], dtype=dtype)[self.codes])

    def holds(self, wanted: SheetCell) -> Array:
        """(rows,): whether each row has this cell."""
        return self.each(lambda cell: cell == wanted)

    def groups(self, key: Callable[[SheetCell], Hashable] = name_of) -> Array:
        """(rows,): a number that rows share if their cells have the same key."""
        numbers: dict[Hashable, int] = {}
        return self.each(lambda cell: numbers.setdefault(key(cell), len(numbers)), int)

    def take(self, rows: Array) -> "CodedColumn":
        """Only these rows, and only the cells that they hold."""
        codes = self.codes[rows]
        is_used = np.bincount(codes, minlength=len(self.cells)) > 0
        return replace(
            self,
            cells=[self.cells[code] for code in np.flatnonzero(is_used).tolist()],
            codes=(np.cumsum(is_used, dtype=np.int32) - 1)[codes],
            row_numbers=self.row_numbers[rows],
            column_numbers=self.column_numbers[rows],
        )


def interleaved(columns: Sequence[CodedColumn]) -> CodedColumn:
    """The first row of each column, then the second row of each, and so on."""
    starts = np.cumsum([0, *(len(column.cells) for column in columns[:-1])], dtype=np.int32)
    return CodedColumn(
        columns[0].heading,
        [cell for column in columns for cell in column.cells],
        (np.column_stack([column.codes for column in columns]) + starts).ravel(),
        np.column_stack([column.row_numbers for column in columns]).ravel(),
        np.column_stack([column.column_numbers for column in columns]).ravel(),
    )
