"""A section of a report: sentences, a figure, and the numbers behind them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Branch, Grid
from weighup.presentation.numbers import fixed, number
from weighup.presentation.report.figures import Drawing, picture

MOST_ROWS = 60  # about a printed page; the export has them all
MOST_DRAWN = 15  # rows of a figure that still fits a page

Columns = Mapping[str, Sequence[Any]]  # plain numbers, dates and text, by heading


class NumberColumn(Sequence[float]):
    """An array as a column of plain numbers. Most reports are never exported, so none is made until then."""

    def __init__(self, numbers: Array) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, place: Any) -> Any:
        return self._numbers[place].tolist()

    def __iter__(self) -> Iterator[float]:
        yield from self._numbers.tolist()


@dataclass(frozen=True)
class ReportSection:
    title: str
    sentences: Sequence[str] = ()
    columns: Columns | None = None  # for export
    drawing: Drawing | None = None
    written: Callable[[float], str] = lambda value: number(value, 3)
    outline: Sequence[Branch] = ()
    grid: Grid | None = None  # shown in place of the columns
    nearest_switch: Sequence[str] = ()  # what the report's opening says of it

    def block(self) -> Block:
        """As it is shown, in the current language."""
        grid, sentences = self.grid, list(self.sentences)
        if self.columns and not grid:
            rows = list(zip(*self.columns.values(), strict=True))
            grid = Grid(list(self.columns), [[self._cell(cell) for cell in row] for row in rows[:MOST_ROWS]])
            sentences += rows_left_out(len(rows))
        return Block(
            self.title, sentences, grid, picture(self.drawing) if self.drawing else None, self.outline
        )

    def _cell(self, cell: Any) -> str:
        if cell is None:
            return _("none")
        return self.written(cell) if isinstance(cell, float) else str(cell)


def rows_left_out(total: int, most: int = MOST_ROWS) -> list[str]:
    """A sentence, if a table shows only its first rows."""
    if total <= most:
        return []
    sentence = _("The table shows the first {shown} of {total} rows. The exported numbers have them all.")
    return [sentence.format(shown=fixed(most), total=fixed(total))]


def rows_not_drawn(total: int, most: int = MOST_DRAWN) -> list[str]:
    """A sentence, if a figure shows only some of its table's rows."""
    if total <= most:
        return []
    return [_("The figure shows {shown} of the {total}.").format(shown=fixed(most), total=fixed(total))]


def distinct(name: str, taken: Collection[str]) -> str:
    """The name, numbered if it is taken: a criterion that is called Option must not replace that column."""
    found, count = name, 1
    while found in taken:
        count += 1
        found = f"{name} ({count})"
    return found


def as_columns(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> dict[str, Sequence[Any]]:
    """Rows as a section's columns."""
    columns: dict[str, Sequence[Any]] = {}
    for place, heading in enumerate(header):
        columns[distinct(heading, columns)] = [row[place] for row in rows]
    return columns
