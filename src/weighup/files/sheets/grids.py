"""A spreadsheet file as grids of cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from weighup.errors import InputError, unknown
from weighup.files.limits import MOST_SHEET_CELLS, MOST_SHEET_ROWS
from weighup.files.sheets.workbooks import check_workbook
from weighup.files.storage import read_bytes, read_text

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
INVISIBLE = re.compile("[\u200b\ufeff\u200e\u200f\xad]")
SEPARATORS = [",", ";", "\t", "|"]

Cell = str | float  # a blank is the empty string


@dataclass(frozen=True)
class Grid:
    source: str  # the file, and the sheet if it has several
    rows: list[list[Cell]]  # all of one length
    separator: str = ""  # of a text file
    sheet: str = ""
    has_percentages: bool = False  # a workbook formats some number as one

    def place(self, row: int, column: int) -> str:
        letters, rest = "", column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"row {row + 1}, column {letters}"


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)


def read_grids(path: Path, sheet: str | None = None, encoding: str | None = None) -> Iterator[Grid]:
    """The named sheet, or each visible one."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        yield from _workbook(path, sheet)
    elif sheet:
        raise InputError(f"{path}: a text file has no sheets")
    else:
        yield _delimited(read_text(path, encoding), str(path))


def frame_grid(frame: Any) -> Grid:
    """A pandas DataFrame. An index that is more than row numbers is a column."""
    frame = frame if type(frame.index).__name__ == "RangeIndex" else frame.reset_index(allow_duplicates=True)
    rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return _grid("DataFrame", [[str(name) for name in frame.columns], *rows])


def _grid(source: str, rows: list[list[Any]], separator: str = "") -> Grid:
    width = max(map(len, rows), default=0)
    if width * len(rows) > MOST_SHEET_CELLS:
        raise InputError(f"{source}: more than the limit of {MOST_SHEET_CELLS:,} cells")
    cells = [
        [cell.strip() if type(cell) is str and cell.isascii() else _cell(cell) for cell in row]
        + [""] * (width - len(row))
        for row in rows
    ]
    return Grid(source, cells, separator)


def _cell(value: Any) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return unicodedata.normalize("NFC", INVISIBLE.sub("", str(value))).strip()


def _delimited(text: str, source: str) -> Grid:
    from clevercsv import Detector

    if sum(map(text.count, (*SEPARATORS, "\n"))) > 2 * MOST_SHEET_CELLS:
        raise InputError(f"{source}: more than the limit of {MOST_SHEET_CELLS:,} cells")
    if max(text.count("\n"), text.count("\r")) > MOST_SHEET_ROWS:
        raise InputError(f"{source}: more than the limit of {MOST_SHEET_ROWS:,} rows")
    if "\0" in text:
        raise InputError(
            f"{source}, line {text.count(chr(10), 0, text.index(chr(0))) + 1}: holds a NUL character, so it "
            "is not plain text"
        )
    if stated := re.match(r'"?sep=(.)"?(?=\r|\n)', text):
        separator, text = stated[1], text[stated.end() :]
    else:
        # Titles and notes stand apart from the table, and would only confuse the detector.
        lines = [line for line in text[:6000].splitlines()[:25] if sum(map(line.count, SEPARATORS))]
        sample = "\n".join(lines[:-1] if len(text) > 6000 and lines[1:] else lines)
        dialect = Detector().detect(sample, delimiters=SEPARATORS, method="consistency") if sample else None
        separator = (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        return _grid(source, list(reader), separator)
    except (csv.Error, ValueError) as error:
        raise (
            error
            if isinstance(error, InputError)
            else InputError(f"{source}, line {reader.line_num}: {error}")
        ) from None


def _workbook(path: Path, sheet: str | None) -> Iterator[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = read_bytes(path)
    try:
        has_percentages = check_workbook(data, str(path))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        if sheet:
            names = [name for name in book.sheet_names if name.strip().casefold() == sheet.strip().casefold()]
            if not names and sheet.isdecimal() and int(sheet):
                names = book.sheet_names[int(sheet) - 1 : int(sheet)]
            if not names:
                raise InputError(f"{path}: {unknown('sheet', sheet, book.sheet_names)}")
        for name in names:
            source = f"{path}, sheet {name!r}" if len(book.sheet_names) > 1 else str(path)
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            grid = _grid(source, cells.to_python(skip_empty_area=False))
            yield replace(grid, sheet=name, has_percentages=has_percentages)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a workbook that can be read: {error}") from None
