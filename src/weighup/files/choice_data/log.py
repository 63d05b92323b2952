"""What reading has found so far: faults, each with its rows, and notes."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np

from weighup.files.choice_data.columns import CodedColumn
from weighup.files.faults import Fault, Refusal
from weighup.files.sheets.grids import SheetCell
from weighup.guesses import At
from weighup.numerics import Array

MOST_ROWS_NAMED = 5  # enough to find the fault by, and the note stays one line
MOST_CELLS_NAMED = 3  # different bad cells in one column


def counted(count: int, noun: str) -> str:
    """Such as 1 task, or 1,200 tasks."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def rows_named(row_numbers: Array) -> str:
    """Such as "rows 4, 9 and 12", of rows counted from 0."""
    numbers = np.unique(row_numbers) + 1
    names = [str(number) for number in numbers[:MOST_ROWS_NAMED]]
    if len(numbers) > MOST_ROWS_NAMED:
        names.append(f"{len(numbers) - MOST_ROWS_NAMED:,} more")
    return f"row {names[0]}" if len(names) == 1 else f"rows {', '.join(names[:-1])} and {names[-1]}"


class ReadingLog:
    def __init__(self, source: str) -> None:
        self.source = source
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._faults: list[Fault] = []

    def warn(self, text: str) -> None:
        """A note that may make the figures wrong, so that a report puts it first as well."""
        self.notes.append(text)
        self.warnings.append(text)

    def in_rows(self, row_numbers: Array, cause: str, subject: str = "", column: int | None = None) -> None:
        """One fault for all these rows of the file, if there are any."""
        if not len(row_numbers):
            return
        first = int(row_numbers.min())
        others = row_numbers[row_numbers != first]
        likewise = f" (likewise in {rows_named(others)})" if len(others) else ""
        place = (subject,) if subject else ()
        self._faults.append(Fault(self.source, At(first, column), place, cause + likewise))

    def in_column(self, column: CodedColumn, is_bad: Array, cause: str, subject: str = "") -> None:
        """One fault for all the rows of a column that are marked as bad."""
        if is_bad.any():
            number = int(column.column_numbers[is_bad.argmax()])
            self.in_rows(column.row_numbers[is_bad], cause, subject or column.heading, number)

    def in_cells(
        self, column: CodedColumn, is_bad: Array, cause: Callable[[SheetCell], str], subject: str = ""
    ) -> None:
        """A fault for each of the first few different bad cells, and one for the rest."""
        is_left = is_bad.copy()
        for count in range(1, MOST_CELLS_NAMED + 1):
            if not is_left.any():
                return
            first = column.cell(int(is_left.argmax()))
            is_alike = is_left if count == MOST_CELLS_NAMED else is_left & column.holds(first)
            self.in_column(column, is_alike, cause(first), subject)
            is_left &= ~is_alike

    def refuse(self, cause: str, where: At | str = "") -> NoReturn:
        """Stops at a fault that leaves nothing more to check."""
        raise Refusal([*self._faults, Fault(self.source, where, (), cause)])

    def raise_any(self) -> None:
        """Stops if there are faults."""
        if self._faults:
            raise Refusal(self._faults)
