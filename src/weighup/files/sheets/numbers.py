"""A table's cells as plain numbers, for judging what its rows and columns are."""

import math
from collections.abc import Sequence

import numpy as np

from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import Notation, WrittenNumber
from weighup.numerics import Array


class Numbers:
    """Each column is read when first needed, and few ever are."""

    def __init__(self, rows: Sequence[Sequence[SheetCell]], notations: dict[int, Notation]) -> None:
        self.columns = list(notations)
        self._rows = rows
        self._notations = notations
        self._read: dict[int, Array] = {}

    def at(self, row: int, column: int) -> WrittenNumber:
        return self._notations[column].figure(self._rows[row][column])

    def of_row(self, row: int) -> dict[int, WrittenNumber]:
        """By column, for those cells that hold a plain number."""
        found = {column: self.at(row, column) for column in self.columns}
        return {column: figure for column, figure in found.items() if not math.isnan(figure.number)}

    def aligned(self, column: int, rows: Sequence[int]) -> Array:
        """(rows,), with NaN where a cell holds no plain number."""
        if column not in self._read:
            figure = self._notations[column].figure
            cells = (row[column] for row in self._rows)
            self._read[column] = np.array([c if isinstance(c, float) else figure(c).number for c in cells])
        return np.asarray(self._read[column][list(rows)])

    def of_column(self, column: int, rows: Sequence[int]) -> Array:
        """Only the plain numbers in these rows."""
        found = self.aligned(column, rows)
        return np.asarray(found[~np.isnan(found)])


def is_a_whole(figures: Sequence[WrittenNumber]) -> bool:
    """Whether they sum to 1 or to 100, as weights do, apart from rounding such as 0.33 for a third."""
    if not figures:
        return False
    total = sum(figure.number for figure in figures)
    rounding = len(figures) * min(figure.rounding for figure in figures)
    return any(abs(total - whole) < min(0.99 * rounding, 0.021 * whole) + 1e-9 for whole in (1, 100))
