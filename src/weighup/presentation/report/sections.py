"""A section of a report: sentences, a figure, and the numbers behind them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from weighup.presentation.blocks import Block, Branch, Grid
from weighup.presentation.numbers import number
from weighup.presentation.reasons import Reasons
from weighup.presentation.report.figures import Drawing, picture

MOST_ROWS = 60
MOST_DRAWN = 15


@dataclass(frozen=True)
class Section:
    title: str
    sentences: Sequence[str] = ()
    columns: Mapping[str, Sequence[Any]] | None = None  # plain numbers and text, for export
    drawing: Drawing | None = None
    written: Callable[[float], str] = lambda value: number(value, 3)
    outline: Sequence[Branch] = ()
    grid: Grid | None = None  # shown in place of the columns

    def block(self) -> Block:
        grid, sentences = self.grid, list(self.sentences)
        if self.columns and not grid:
            rows = list(zip(*self.columns.values(), strict=True))
            grid = Grid(list(self.columns), [[self._cell(cell) for cell in row] for row in rows[:MOST_ROWS]])
            if len(rows) > MOST_ROWS:
                sentences.append(
                    f"The first {MOST_ROWS} of {len(rows):,} rows are shown; the CSV export has them all."
                )
        return Block(
            self.title, sentences, grid, picture(self.drawing) if self.drawing else None, self.outline
        )

    def _cell(self, cell: Any) -> str:
        return self.written(cell) if isinstance(cell, float) else "none" if cell is None else str(cell)


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 or not share else "<1%"


# Each kind of problem has a module that registers its own version of these.


@singledispatch
def described(reasons: Reasons) -> Iterator[Section]:
    """The problem itself."""
    raise NotImplementedError(type(reasons))


@singledispatch
def sensitivity(reasons: Reasons) -> Iterator[Section]:
    """What would change the result."""
    raise NotImplementedError(type(reasons))


@singledispatch
def regret_bounds(reasons: Reasons) -> tuple[str, dict[str, float]]:
    """The scale that regret is on, and any bounds on it that hold for everyone."""
    raise NotImplementedError(type(reasons))
