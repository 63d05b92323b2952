"""Picks the one table to read, among a file's sheets and the tables that share a sheet."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from weighup.errors import InputError, listed
from weighup.files.guesses import Doubt, Keyword, Ruling, setting, settled
from weighup.files.reading import Reading
from weighup.files.sheets.grids import SheetCell, SheetGrid, column_number
from weighup.files.sheets.headers import HEADER_WITHIN, ROWS_TO_JUDGE, find_header
from weighup.files.sheets.notation import looks_like_level
from weighup.files.sheets.words import ROLES, is_direction_row, is_value, word_in
from weighup.guesses import Guess

EXTENT = re.compile(r"([A-Z]{1,3})(\d{0,7}):([A-Z]{1,3})(\d{0,7})")


def only_table(grids: Sequence[SheetGrid], reading: Reading) -> SheetGrid:
    """Without empty rows and columns. Where several tables could be meant, the user is asked."""
    sheets = [_within(grid, reading.cells).trimmed() for grid in grids]
    sheets = [sheet for sheet in sheets if sheet.rows]
    if len(sheets) > 1:
        sheets = [sheet for sheet in sheets if find_header(sheet) is not None] or sheets
    if not sheets:
        raise InputError("holds no table")
    sheet = _chosen({sheet.sheet: sheet for sheet in sheets}, "sheet", "sheets hold tables", reading)
    if reading.cells or reading.header is not None:
        return sheet
    tables = [table.trimmed() for block in _side_by_side(sheet) for table in _stacked(block)]
    return _chosen({table.extent: table for table in tables}, "cells", "tables are here", reading)


def _within(grid: SheetGrid, extent: str | None) -> SheetGrid:
    if not extent:
        return grid
    if not (match := EXTENT.fullmatch(extent.replace("$", "").upper())):
        raise InputError(f"--cells is {extent!r}; expected a range such as B3:F20, or B:F")
    left, top, right, bottom = match.groups()
    rows = range(len(grid.rows))[max(int(top or 1) - 1, 0) : int(bottom) if bottom else None]
    first, last = column_number(left), column_number(right)
    return grid.part(rows, range(len(grid.column_numbers))[first - 1 : last])


def _chosen(tables: dict[str, SheetGrid], key: Keyword, finding: str, reading: Reading) -> SheetGrid:
    """A row of directions marks the table that was made ready for a decision."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    directed = [name for name, table in tables.items() if _has_directions(table)]
    if len(directed) != 1:
        choices: dict[Ruling, str] = {name: _preview(table) for name, table in tables.items()}
        doubt = Doubt.about(key, "", f"several {finding}: {listed(tables)}. Which one?", choices)
        return tables[str(settled(doubt, reading))]
    others = [name for name in tables if name != directed[0]]
    what = f"Read {directed[0]!r}, and left out {listed(others)}"
    overrule = tuple(setting(key, name) for name in others[:3])
    return tables[directed[0]].noting(Guess(what, "", "only that table has a row of directions", overrule))


def _has_directions(table: SheetGrid) -> bool:
    ends = (*table.rows[1:ROWS_TO_JUDGE], *table.rows[1:][-ROWS_TO_JUDGE:])
    return any(is_direction_row(row) or ROLES.get(word_in(row[0])) == "direction" for row in ends)


def _preview(table: SheetGrid) -> str:
    names = [str(cell)[:20] for cell in table.rows[find_header(table) or 0] if cell != ""]
    return ", ".join(names[:4]) + (", ..." if names[4:] else "")


def _side_by_side(sheet: SheetGrid) -> Iterator[SheetGrid]:
    """An empty column parts two tables only where the second has its own column of names."""
    numbers = sheet.column_numbers
    rows = range(len(sheet.rows))
    gaps = [column for column in range(1, len(numbers)) if numbers[column] > numbers[column - 1] + 1]
    starts = []
    for start, end in pairwise([0, *gaps, len(numbers)]) if gaps else ():
        block = sheet.part(rows[: HEADER_WITHIN + ROWS_TO_JUDGE], range(start, end)).trimmed()
        if len(block.column_numbers) > 1 and (header := find_header(block)) is not None:
            names = _filled([row[0] for row in block.rows[header + 1 :]])
            if names and 2 * sum(map(is_value, names)) <= len(names):
                starts.append(start)
    for start, end in pairwise([0, *starts[1:], len(numbers)]):
        yield sheet.part(rows, range(start, end))


def _stacked(block: SheetGrid) -> Iterator[SheetGrid]:
    """Another table starts at another header, or where the same one stands over the same names again."""
    block = block.trimmed()
    header = find_header(block)
    if header is None:
        yield block
        return
    rows, numbers = block.rows, block.row_numbers
    starts = []
    for row in range(header + 2, len(rows) - 1):
        has_title = len(_filled(rows[row - 1])) == 1
        is_apart = has_title or numbers[row] > numbers[row - 1] + 1
        if is_apart and _is_header(rows[row], rows[row + 1 : row + 3]):
            is_same = rows[row] == rows[header]
            if not is_same or any(rows[row + 1][0] == above[0] for above in rows[:row]):
                starts.append(row - 1 if has_title else row)
    for start, end in pairwise([0, *starts, len(rows)]):
        yield block.part(range(start, end), range(len(block.column_numbers)))


def _filled(row: list[SheetCell]) -> list[SheetCell]:
    return [cell for cell in row if cell != ""]


def _is_header(row: list[SheetCell], below: list[list[SheetCell]]) -> bool:
    if any(map(is_value, row)) or len(_filled(row)) < 2 or is_direction_row(row) or word_in(row[0]) in ROLES:
        return False
    return any(looks_like_level(cell) and row[k] != "" for line in below for k, cell in enumerate(line))
