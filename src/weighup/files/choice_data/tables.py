"""Opens a file or a DataFrame as columns under their headings."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from weighup.errors import InputError, listed
from weighup.files.choice_data.columns import CodedColumn
from weighup.files.choice_data.log import rows_named
from weighup.files.limits import MOST_CHOICE_COLUMNS, MOST_CHOICE_ROWS
from weighup.files.paths import checked_path
from weighup.files.sheets.delimited import delimited_rows, grid_of_rows
from weighup.files.sheets.grids import Measured, Percent, SheetCell, SheetGrid, grid_of
from weighup.files.sheets.headers import HEADER_WITHIN, find_header
from weighup.files.sheets.notation import text_of
from weighup.files.sheets.sources import is_workbook, read_grids
from weighup.files.storage import read_text_guessing
from weighup.numerics import Array

ROWS_AT_ONCE = 500  # so that a long file is never held whole as rows of text
OTHER_FORMATS = (".dta", ".sav", ".rds", ".rda", ".rdata", ".sas7bdat", ".parquet", ".feather", ".cho")

Recogniser = Callable[[Sequence[str]], int]  # how many of the wanted columns a row of headings names


@dataclass(frozen=True)
class ChoiceTable:
    source: str
    columns: Sequence[CodedColumn]
    row_numbers: Array  # in the file
    separator: str = ""
    notes: tuple[str, ...] = ()


def open_table(source: Any, recognise: Recogniser, sheet: str | None, encoding: str | None) -> ChoiceTable:
    """The rows of data in a path or a DataFrame."""
    if isinstance(source, str | os.PathLike):
        path = checked_path(source)
        if path.suffix.lower() in OTHER_FORMATS:
            raise InputError(f"{path}: {path.suffix} files cannot be read; save the table as CSV")
        if is_workbook(path) or sheet:
            # A filter that was left on in a workbook must not drop people.
            table = _workbook_table(read_grids(path, sheet, hidden=True), recognise, path)
        else:
            table = _text_table(path, encoding, recognise)
    elif hasattr(source, "columns") and hasattr(source, "iloc"):
        table = _frame_table(source)
    else:
        raise InputError(f"expected a file of choices or a pandas DataFrame, found {source!r:.60}")
    return _data_rows(table)


def _text_table(path: Path, encoding: str | None, recognise: Recogniser) -> ChoiceTable:
    """Row by row, since a grid of a large experiment's cells would take gigabytes."""
    text, guesses = read_text_guessing(path, encoding)
    separator, rows = delimited_rows(text, path)
    top = list(islice(rows, HEADER_WITHIN))
    grid = grid_of_rows(top, text, path, separator).noting(*guesses)
    header = _header(grid, recognise)
    return _table_below(grid, header, chain(top[header + 1 :], rows))


def _workbook_table(grids: Iterable[SheetGrid], recognise: Recogniser, path: Path) -> ChoiceTable:
    sheets = [grid for grid in grids if any(cell != "" for row in grid.rows[:HEADER_WITHIN] for cell in row)]
    if not sheets:
        raise InputError(f"{path}: holds no table")
    scores = [max(_scores(grid, recognise)) for grid in sheets]
    best = [grid for grid, score in zip(sheets, scores, strict=True) if score == max(scores)]
    if len(best) > 1 and max(scores):
        names = listed(grid.sheet for grid in best)
        raise InputError(f"{path}: several sheets could hold the choices: {names}; name one with --sheet")
    grid = best[0]
    header = _header(grid, recognise)
    table = _table_below(grid, header, (list(map(_with_format, row)) for row in grid.rows[header + 1 :]))
    if len(sheets) == 1:
        return table
    return replace(table, notes=(f"Read the sheet {grid.sheet!r}: its headings fit best.", *table.notes))


def _with_format(cell: SheetCell) -> Any:
    """As plain floats, 5% and 0.05 would count as one distinct cell."""
    if isinstance(cell, Percent):
        return Percent, cell
    return (cell.unit, cell) if isinstance(cell, Measured) else cell


def _scores(grid: SheetGrid, recognise: Recogniser) -> list[int]:
    return [recognise([text_of(cell) for cell in row]) for row in grid.rows[:HEADER_WITHIN]]


def _header(grid: SheetGrid, recognise: Recogniser) -> int:
    if not any(cell != "" for row in grid.rows for cell in row):
        raise InputError(f"{grid.source}: holds no table")
    _check_size(grid.source, 0, len(grid.column_numbers))
    scores = _scores(grid, recognise)
    return scores.index(max(scores)) if max(scores) else find_header(grid) or 0


def _table_below(grid: SheetGrid, header: int, rows: Iterator[Sequence[Any]]) -> ChoiceTable:
    headings = [text_of(cell) for cell in grid.rows[header]]
    while headings and not headings[-1]:
        headings.pop()
    distinct: list[dict[Any, int]] = [defaultdict(count().__next__) for _ in headings]
    codes: list[list[Array]] = [[np.zeros(0, np.int32)] for _ in headings]
    total = 0
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        if grid.separator and max(map(len, batch)) > len(headings):
            _check_lengths(grid.source, batch, len(headings), header + 1 + total)
        # The headings keep a batch of short rows as wide as the table.
        columns = zip_longest(headings, *batch, fillvalue="")
        for known, parts, cells in zip(distinct, codes, columns, strict=False):
            parts.append(np.fromiter(map(known.__getitem__, cells[1:]), np.int32, len(batch)))
        total += len(batch)
        _check_size(grid.source, total, len(headings))
    row_numbers = np.arange(header + 1, header + 1 + total, dtype=np.int32)
    table = [
        _column(heading, known, np.concatenate(parts), row_numbers, number)
        for number, (heading, known, parts) in enumerate(zip(headings, distinct, codes, strict=True))
    ]
    notes = [f"{guess.note} {guess.advice}" for guess in grid.guesses]
    if any(cell != "" for row in grid.rows[:header] for cell in row):
        notes.append(f"The headings are in row {header + 1}; what stands above them is left out.")
    return ChoiceTable(grid.source, table, row_numbers, grid.separator, tuple(notes))


def _check_lengths(source: str, rows: Sequence[Sequence[str]], width: int, first: int) -> None:
    for number, row in enumerate(rows, first):
        if any(row[width:]):
            raise InputError(
                f"{source}, row {number + 1}: has {len(row)} cells under {width} headings; "
                "put quotes round a cell that holds the separator, or add the missing heading"
            )


def _frame_table(frame: Any) -> ChoiceTable:
    """Rows are numbered as they would be in a file, under a row of headings."""
    _check_size("DataFrame", *frame.shape)
    series = [(label, frame.iloc[:, number]) for number, label in enumerate(frame.columns)]
    for level, label in enumerate(frame.index.names):
        if label is not None and label not in frame.columns:
            series.append((label, frame.index.get_level_values(level)))
    row_numbers = np.arange(1, len(frame) + 1, dtype=np.int32)
    columns = []
    for number, (label, values) in enumerate(series):
        try:
            codes, distinct = values.factorize()
        except TypeError:  # such as a column of lists
            codes, distinct = values.astype(str).factorize()
        # As floats, long ids would lose their last digits.
        cells = ["", *(cell if isinstance(cell, float) else str(cell) for cell in distinct.tolist())]
        heading = " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label).strip()
        columns.append(_column(heading, cells, (codes + 1).astype(np.int32), row_numbers, number))
    return ChoiceTable("DataFrame", columns, row_numbers)


def _column(
    heading: str, distinct: Iterable[Any], codes: Array, row_numbers: Array, number: int
) -> CodedColumn:
    cells = [cell[1] if isinstance(cell, tuple) else cell for cell in distinct]
    tidied = grid_of("", [cells]).rows[0]
    return CodedColumn(heading, tidied, codes, row_numbers, np.broadcast_to(np.int16(number), codes.shape))


def _check_size(source: str, rows: int, columns: int) -> None:
    if rows > MOST_CHOICE_ROWS:
        raise InputError(f"{source}: more than the limit of {MOST_CHOICE_ROWS:,} rows")
    if columns > MOST_CHOICE_COLUMNS:
        raise InputError(f"{source}: more than the limit of {MOST_CHOICE_COLUMNS:,} columns")


def _data_rows(table: ChoiceTable) -> ChoiceTable:
    """Without empty rows, remarks under the table, and the headings again where files were joined."""
    filled = np.zeros(len(table.row_numbers), dtype=int)
    headings = np.zeros(len(table.row_numbers), dtype=int)
    for column in table.columns:
        is_filled = ~column.holds("")
        filled += is_filled
        headings += is_filled & column.holds(column.heading)
    is_data = (filled > 0) & (headings < filled)
    full_rows = np.flatnonzero(is_data & (filled > 1))
    if not len(full_rows):
        raise InputError(f"{table.source}: holds no rows of choices under its headings")
    is_data[full_rows[-1] + 1 :] = False
    notes = table.notes
    if len(others := table.row_numbers[~is_data & (filled > 0)]):
        notes += (f"Left out {rows_named(others)}: only headings or a remark.",)
    columns = [column.take(is_data) for column in table.columns]
    return replace(table, columns=columns, row_numbers=table.row_numbers[is_data], notes=notes)
