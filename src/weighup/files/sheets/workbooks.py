"""A workbook's sheets as grids, with what their formats say about each cell."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from weighup.errors import InputError, unknown
from weighup.files.guesses import setting
from weighup.files.sheets.archives import marks_in_archive
from weighup.files.sheets.grids import UNCALCULATED, Measured, Percent, SheetGrid, grid_of
from weighup.files.sheets.marks import Marks, marks_in_xls
from weighup.files.storage import read_bytes
from weighup.guesses import At, Guess

XLS_START = b"\xd0\xcf\x11\xe0"
MOST_NAMED = 5  # enough to find the fault by, and the message stays short


def workbook_grids(path: Path, sheet: str | None, hidden: bool) -> Iterator[SheetGrid]:
    """The named sheet, or each visible one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = read_bytes(path)
    try:
        marks = marks_in_xls(data) if data.startswith(XLS_START) else marks_in_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        for name in [_sheet_named(sheet, book.sheet_names)] if sheet else names:
            source = f"{path}, sheet {name!r}" if len(book.sheet_names) > 1 else str(path)
            cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            own = marks.get(name, Marks())
            grid = replace(grid_of(source, _marked(cells, own)), sheet=name)
            yield grid if hidden else _without_hidden(grid, own)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a workbook that can be read: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None


def _sheet_named(sheet: str, names: list[str]) -> str:
    found = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
    if not found and sheet.isdecimal() and int(sheet):
        found = names[int(sheet) - 1 : int(sheet)]
    if not found:
        raise InputError(unknown("sheet", sheet, names))
    return found[0]


def _marked(cells: list[list[Any]], marks: Marks) -> list[list[Any]]:
    def holds_number(row: int, column: int) -> bool:
        return row < len(cells) and column < len(cells[row]) and type(cells[row][column]) in (int, float)

    for row, column in marks.percentages:
        if holds_number(row, column):
            cells[row][column] = Percent(cells[row][column])
    for (row, column), unit in marks.units.items():
        if holds_number(row, column):
            measured = cells[row][column] = Measured(cells[row][column])
            measured.unit = unit
    for row, column in marks.uncalculated:
        cells += ([] for _ in range(row + 1 - len(cells)))
        cells[row] += [""] * (column + 1 - len(cells[row]))
        cells[row][column] = UNCALCULATED
    return cells


def _without_hidden(grid: SheetGrid, marks: Marks) -> SheetGrid:
    rows = _emptied(grid, marks.hidden_rows)
    if not marks.hidden_columns:
        return rows
    return _emptied(rows.transposed(), marks.hidden_columns).transposed()


def _emptied(grid: SheetGrid, hidden: Sequence[range]) -> SheetGrid:
    rows = list(grid.rows)
    lost: list[tuple[At, str]] = []
    for number in sorted({number for span in hidden for number in span[: max(len(rows) - span.start, 0)]}):
        if filled := [cell for cell in rows[number] if cell != ""]:
            lost.append((grid.at(number), next((repr(c) for c in filled if isinstance(c, str)), "numbers")))
            rows[number] = [""] * len(rows[number])
    if not lost:
        return grid
    named = ", ".join(f"{where} ({label})" for where, label in lost[:MOST_NAMED])
    more = f" and {len(lost) - MOST_NAMED:,} more" if len(lost) > MOST_NAMED else ""
    guess = Guess(f"Left out {named}{more}", lost[0][0], "hidden in the workbook", (setting("hidden", True),))
    return replace(grid, rows=rows).noting(guess)
