"""Goes once through the XML of an xlsx or ods file, before calamine allocates anything.

It refuses one that would take too much memory, and notes the formats that calamine does not give.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from pathlib import PurePosixPath
from xml.parsers import expat

from weighup.errors import InputError
from weighup.files.limits import MOST_ELEMENTS, MOST_SHEET_CELLS, MOST_UNPACKED_BYTES
from weighup.files.sheets.grids import column_number
from weighup.files.sheets.marks import (
    BUILT_IN_FORMATS,
    FormatMeaning,
    Marks,
    check_size,
    shown_by,
    unit_shown,
)

MOST_PARTS = 10_000  # far more than a real workbook has
REFERENCE = re.compile(r"([A-Za-z]+)(\d+)")
SHORT_TEXT = 20  # characters; so much in every cell is within the limit on cells
LONGEST_NUMBER = 60  # characters, with its unit

TRUE = ("1", "true")

Attributes = dict[str, str]


def marks_in_archive(data: bytes) -> dict[str, Marks]:
    """By sheet."""
    parts = dict(_parts(data))
    strings = _SharedStrings()
    for name, content in parts.items():
        if name.lower().endswith("sharedstrings.xml") or re.search(rb"[<:]sst[\s>]", content[:1000]):
            _parse(content, strings.start, strings.text)
    xlsx = _XlsxSheets(strings.lengths, _styles(parts))
    ods = _OdsSheets()
    has_long_text = max(strings.lengths, default=0) > SHORT_TEXT
    names = _sheet_names(parts)
    found = {}
    for name, content in parts.items():
        if b"sheetData" in content:
            xlsx.marks = found[names.get(PurePosixPath(name).name, name)] = Marks()
            # Following the text takes half of the time, and matters only for long texts and formulas.
            if has_long_text or re.search(rb"[<:]f[\s>]", content):
                _parse(content, xlsx.start, xlsx.text, xlsx.end)
            else:
                _parse(content, xlsx.start)
        if b"<table:table-row" in content:
            _parse(content, ods.start, ods.text, ods.end)
    return found | ods.sheets


def _elements(xml: bytes | None) -> list[tuple[str, Attributes]]:
    """Of a small part, without their prefixes."""
    found: list[tuple[str, Attributes]] = []

    def start(tag: str, attributes: Attributes) -> None:
        found.append(
            (tag.rpartition(":")[2], {key.rpartition(":")[2]: attributes[key] for key in attributes})
        )
        if len(found) > MOST_ELEMENTS:
            raise InputError(f"has more than the limit of {MOST_ELEMENTS:,} styles or sheets")

    if xml:
        _parse(xml, start)
    return found


def _sheet_names(parts: Mapping[str, bytes]) -> dict[str, str]:
    """By the name of each sheet's file."""
    links = _elements(parts.get("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for _, link in links}
    sheets = [attributes for tag, attributes in _elements(parts.get("xl/workbook.xml")) if tag == "sheet"]
    return {files.get(sheet.get("id"), ""): sheet.get("name", "") for sheet in sheets}


def _styles(parts: Mapping[str, bytes]) -> dict[str, FormatMeaning]:
    """Those that show a unit or a percentage, by the numbers with which cells point to them."""
    codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
    formats = []
    section = ""
    for tag, attributes in _elements(parts.get("xl/styles.xml")):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes.get("numFmtId", "")] = attributes.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            formats.append(attributes.get("numFmtId", ""))
    meanings = {number: shown_by(code) for number, code in codes.items()}
    return {str(style): shown for style, number in enumerate(formats) if (shown := meanings.get(number))}


def _parts(data: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MOST_UNPACKED_BYTES // 2**20} MB")
        if len({part.filename for part in parts}) < len(parts):
            raise zipfile.BadZipFile("two of its parts have one name")
        for part in parts:
            try:
                # The read keeps to the stated size, and the checksum exposes a part that lied about it.
                with archive.open(part) as file:
                    yield part.filename, file.read(part.file_size + 1)
            except (zlib.error, RuntimeError, EOFError, ValueError) as error:
                raise zipfile.BadZipFile(error) from None


def _parse(
    xml: bytes,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
    end: Callable[[str], None] | None = None,
) -> None:
    def refuse_entity(*declaration: object) -> None:
        raise InputError("declares XML entities, which are not allowed")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    parser.EndElementHandler = end
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(xml, True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise zipfile.BadZipFile(error) from None


@lru_cache(maxsize=100)
def _count(text: str | None) -> int:
    """1 if it is not stated, or not a count."""
    digits = (text or "").strip().removeprefix("+").lstrip("0")[:18]
    return int(digits) if digits.isdecimal() else 1


class _SharedStrings:
    """The texts that an xlsx file's cells point to by number."""

    def __init__(self) -> None:
        self.lengths: list[int] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag.rpartition(":")[2] == "si":
            self.lengths.append(0)
            check_size(len(self.lengths), 0)

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _XlsxSheets:
    """The reader fills each sheet's whole rectangle, and copies a shared string for each use."""

    def __init__(self, lengths: list[int], styles: Mapping[str, FormatMeaning]) -> None:
        self._lengths = lengths
        self._styles = styles
        self._used: set[int] = set()
        self._row = self._column = self._height = self._width = self._cells = self._repeated = 0
        self._cell: Attributes = {}
        self._has_formula = self._in_value = False
        self._value: list[str] = []
        self.marks = Marks()

    def start(self, tag: str, attributes: Attributes) -> None:
        name = tag.rpartition(":")[2] if ":" in tag else tag  # this runs twice for every cell
        if name == "c":
            self._column += 1
            if reference := REFERENCE.match(attributes.get("r", "")):
                self._row, self._column = _count(reference[2]), column_number(reference[1][:12])
            self._cell = attributes
            self._has_formula = False
            self._value = []
        elif name in ("v", "is", "f"):
            # A cell that has only a format takes no room.
            self._has_formula |= name == "f"
            self._in_value = name != "f"
            if self._in_value:
                self._cells += 1
            if self._row > self._height or self._column > self._width or self._cells > MOST_SHEET_CELLS:
                self._height, self._width = max(self._height, self._row), max(self._width, self._column)
                check_size(max(self._cells, self._height * self._width), 0)
            if self._styles and (shown := self._styles.get(self._cell.get("s", "0"))):
                self.marks.note_format(self._row - 1, self._column - 1, shown)
        elif name == "row":
            self._row = _count(attributes["r"]) if "r" in attributes else self._row + 1
            self._column = 0
            if attributes.get("hidden") in TRUE:
                self.marks.hidden_rows.append(range(self._row - 1, self._row))
        elif name == "col" and attributes.get("hidden") in TRUE:
            first, last = (_count(attributes.get(end)) for end in ("min", "max"))
            self.marks.hidden_columns.append(range(first - 1, last))
        elif name == "sheetData":
            self._row = self._height = self._width = self._cells = 0

    def text(self, text: str) -> None:
        if self._in_value:
            self._value.append(text)

    def end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        kind = self._cell.get("t")
        self._in_value &= name not in ("v", "is")
        if name == "c" and self._has_formula and not self._value and kind != "str":
            self.marks.uncalculated.append((self._row - 1, self._column - 1))
        elif name == "v" and kind == "s":
            digits = "".join(self._value).strip().lstrip("0")[:18]
            number = int(digits) if digits.isdecimal() else 0
            if number in self._used and number < len(self._lengths):
                self._repeated += max(self._lengths[number] - SHORT_TEXT, 0)
                check_size(0, self._repeated)
            self._used.add(number)


class _OdsSheets:
    """The reader holds all the sheets at once, with every repeated row, cell and space written out."""

    CELLS = ("table:table-cell", "table:covered-table-cell")
    CONTENT = ("office:string-value", "office:date-value", "office:time-value", "table:formula")

    def __init__(self) -> None:
        self._earlier_cells = self._height = self._filled_height = self._width = self._column = 0
        self._rows = self._columns = 1  # how often the current ones repeat
        self._length = self._repeated = self._columns_described = 0
        self._cell: Attributes = {}
        self._shown = ""  # the cell's last paragraph, since a comment comes before its own text
        self._marks = Marks()
        self.sheets: dict[str, Marks] = {}

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in self.CELLS:
            self._columns = _count(attributes.get("table:number-columns-repeated"))
            self._column += self._columns
            self._cell = attributes
            self._shown = ""
            self._length = sum(len(attributes.get(name, "")) for name in self.CONTENT)
            if self._length or any("value" in name for name in attributes):
                self._filled_height, self._width = self._height, max(self._width, self._column)
                check_size(self._earlier_cells + self._height * self._width, 0)
                self._mark(attributes)
        elif tag == "table:table-column":
            first = self._columns_described
            self._columns_described += _count(attributes.get("table:number-columns-repeated"))
            if attributes.get("table:visibility", "visible") != "visible":
                self._marks.hidden_columns.append(range(first, self._columns_described))
        elif tag == "text:s":
            spaces = _count(attributes.get("text:c"))
            self._length += spaces
            self._repeated += spaces
            check_size(0, self._repeated)
        elif tag in ("text:p", "text:line-break", "text:tab"):
            self._length += 1
            self._shown = ""
        elif tag == "table:table-row":
            self._rows = _count(attributes.get("table:number-rows-repeated"))
            self._column = 0
            self._height += self._rows
            if attributes.get("table:visibility", "visible") != "visible":
                self._marks.hidden_rows.append(range(self._height - self._rows, self._height))
        elif tag == "table:table":
            self._earlier_cells += self._filled_height * self._width
            self._height = self._width = self._filled_height = self._columns_described = 0
            self._marks = self.sheets[attributes.get("table:name", "")] = Marks()

    def _places(self) -> Iterator[tuple[int, int]]:
        """Of the current cell, with its repeats."""
        rows = range(self._height - self._rows, self._height)
        return product(rows, range(self._column - self._columns, self._column))

    def _mark(self, cell: Attributes) -> None:
        if cell.get("office:value-type") == "percentage":
            self._marks.percentages += self._places()
        elif "table:formula" in cell and "office:value-type" not in cell:
            self._marks.uncalculated += self._places()

    def _mark_unit(self, cell: Attributes) -> None:
        if cell.get("office:value-type") in ("float", "currency"):
            unit = cell.get("office:currency") or unit_shown(self._shown, cell.get("office:value", ""))
            if unit:
                self._marks.units.update(dict.fromkeys(self._places(), unit))

    def text(self, text: str) -> None:
        self._length += len(text)
        self._shown = (self._shown + text)[:LONGEST_NUMBER]

    def end(self, tag: str) -> None:
        if tag in self.CELLS:
            self._mark_unit(self._cell)
            self._repeated += max(self._length - SHORT_TEXT, 0) * (self._rows * self._columns - 1)
            check_size(0, self._repeated)
