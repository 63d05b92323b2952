"""Cuts a table that is too wide for a sheet of A4 into parts that fit."""

import unicodedata
from collections.abc import Sequence

from weighup.presentation.blocks import Grid

# All in characters.
PAGE_WIDTH = 100
PADDING = 2
LONGEST_UNBROKEN = 14  # a cell up to this long stays on one line
LONGEST_WORD = 22  # a longer one may be broken anywhere
NAME_WIDTH = 24  # that the first column gets, if its names need it


def width(text: str) -> int:
    """East Asian letters are twice as wide as others."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def wrapping(text: str) -> str:
    """The class in report.css that says where a cell's text may break."""
    if _longest_word(text) > LONGEST_WORD:
        return "anywhere"
    return "unbroken" if width(text) <= LONGEST_UNBROKEN else ""


def has_long_names(grid: Grid) -> bool:
    """If so, long headings must not squeeze the first column, or every row would be several lines high."""
    long_headings = [heading for heading in grid.header[1:] if width(heading) > LONGEST_UNBROKEN]
    return len(long_headings) > 1 and any(width(row[0]) > NAME_WIDTH for row in grid.rows)


def parts_that_fit(grid: Grid) -> list[Grid]:
    """Each has the first column, which names the rows, and some of the others."""
    names, *others = zip(grid.header, *grid.rows, strict=True)
    room = PAGE_WIDTH - _least_width(names, NAME_WIDTH)
    widths = [_least_width(column, LONGEST_UNBROKEN) for column in others]
    fewest = len(_filled(widths, room))
    # The least room that needs no more parts spreads the columns evenly.
    least_room = next(less for less in range(room + 1) if len(_filled(widths, less)) == fewest)
    return [_with_columns(grid, [0, *group]) for group in _filled(widths, least_room)]


def _filled(widths: Sequence[int], room: int) -> list[list[int]]:
    """The numbers of the columns in each part, counted from 1."""
    groups: list[list[int]] = [[]]
    used = 0
    for column, needed in enumerate(widths, 1):
        if groups[-1] and used + needed > room:
            groups.append([])
            used = 0
        groups[-1].append(column)
        used += needed
    return groups


def _least_width(column: Sequence[str], on_one_line: int) -> int:
    word = min(max(map(_longest_word, column)), LONGEST_WORD)
    cell = min(max(map(width, column[1:]), default=0), on_one_line)
    return max(word, cell) + PADDING


def _longest_word(text: str) -> int:
    return max(map(width, text.split(" ")))


def _with_columns(grid: Grid, columns: Sequence[int]) -> Grid:
    header = [grid.header[column] for column in columns]
    return Grid(header, [[row[column] for column in columns] for row in grid.rows])
