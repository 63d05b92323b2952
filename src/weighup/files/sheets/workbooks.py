"""Refuses a workbook that would take too much memory, before the reader allocates any."""

import io
import re
import zipfile
import zlib

from weighup.errors import InputError
from weighup.files.limits import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES

MOST_PARTS = 10_000
PERCENT = re.compile(rb'numFmtId="(9|10)"|formatCode="[0#.,]{1,20} ?%|value-type="percentage"')


def check_workbook(data: bytes, source: str) -> bool:
    """Returns whether any number is formatted as a percentage, which the reader does not tell."""
    percentages = False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise InputError(f"{source}: unpacks to more than the limit of {MOST_UNPACKED_BYTES // 2**20} MB")
        for part in parts:
            try:
                # The read keeps to the stated size, and the checksum exposes a part that lied about it.
                with archive.open(part) as file:
                    content = file.read(part.file_size + 1)
            except (zlib.error, RuntimeError, EOFError, ValueError) as error:
                raise zipfile.BadZipFile(error) from None
            if max(_xlsx_area(content), _ods_area(content)) > MOST_SHEET_CELLS:
                raise InputError(f"{source}: a sheet spans more than the limit of {MOST_SHEET_CELLS:,} cells")
            percentages = percentages or (
                part.filename in ("xl/styles.xml", "content.xml") and bool(PERCENT.search(content))
            )
    return percentages


def _xlsx_area(xml: bytes) -> int:
    """The reader fills the whole rectangle, so one far cell costs as much as a full sheet."""
    rows, letters, count = 0, b"", 0
    for count, cell in enumerate(
        re.finditer(rb"""[<:]c\s[^>]{0,80}?\br=["']([A-Za-z]+)(\d+)[^>]{0,200}(?<!/)>""", xml)
    ):
        rows = max(rows, int(cell[2][:12]))
        letters = max(letters, cell[1].upper(), key=lambda column: (len(column), column))
        if count > MOST_SHEET_CELLS:
            break
    return max(
        count, rows * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:12])))
    )


def _ods_area(xml: bytes) -> int:
    largest = rows = column = width = 0
    for tag in re.finditer(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]{0,2000})?>", xml):
        repeats = re.search(rb"""-repeated=["'](\d{1,18})""", tag[2] or b"")
        count = int(repeats[1]) if repeats else 1
        if tag[1] == b"table":
            rows = width = 0
        elif tag[1] == b"table-row":
            rows, column = rows + count, 0
        else:
            column += count
            if b"value" in (tag[2] or b""):
                width = max(width, column)
                if (largest := max(largest, rows * width)) > MOST_SHEET_CELLS:
                    break
    return largest
