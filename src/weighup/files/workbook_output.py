"""Tables as the sheets of one Excel workbook."""

import io
import math
import re
import zipfile
from collections.abc import Collection, Mapping, Sequence
from typing import Any

WIDEST_COLUMN = 60  # characters
ROWS_MEASURED = 200  # for a column's width; the first rows are the ones that people see
LONGEST_SHEET_NAME = 31  # Excel's limit
NOT_IN_A_SHEET_NAME = re.compile(r"[\\/*?:\[\]]")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_workbook(tables: Mapping[str, Sequence[Mapping[str, Any]]], comment: bytes = b"") -> bytes:
    """Each table is a list of rows with the same keys. Text is never a formula.

    The comment is the archive's. A spreadsheet program drops it on saving, so it marks an unedited file.
    """
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.active)
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    for name, rows in tables.items():
        sheet = book.create_sheet(_sheet_name(name, book.sheetnames))
        for line in [*map(list, rows[:1]), *(row.values() for row in rows)]:
            sheet.append(list(map(_storable, line)))
        for column in sheet.columns:
            column[0].font = bold
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type = "s"
                    if len(cell.value) > WIDEST_COLUMN:
                        cell.alignment = wrapped
            longest = max(len(str(cell.value)) for cell in column[:ROWS_MEASURED])
            sheet.column_dimensions[column[0].column_letter].width = min(longest + 2, WIDEST_COLUMN)
        sheet.freeze_panes = "A2"
    data = io.BytesIO()
    book.save(data)
    with zipfile.ZipFile(data, "a") as archive:
        archive.comment = comment
    return data.getvalue()


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return NOT_IN_XML.sub("", value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _sheet_name(title: str, taken: Collection[str]) -> str:
    """One that Excel accepts, and that differs from the others in more than case."""
    allowed = " ".join(NOT_IN_A_SHEET_NAME.sub(" ", _storable(title)).split())
    name, count = _shortened(allowed, LONGEST_SHEET_NAME), 1
    while not name or name.casefold() in map(str.casefold, taken):
        count += 1
        suffix = f" ({count})"
        name = _shortened(allowed, LONGEST_SHEET_NAME - len(suffix)) + suffix
    return name


def _shortened(name: str, most: int) -> str:
    return (name if len(name) <= most else name[: most - 1] + "…").strip("'")
