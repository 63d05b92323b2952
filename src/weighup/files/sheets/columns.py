"""What each column of a table is: the options' names, a criterion, or something to leave out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from weighup.errors import InputError, unknown
from weighup.files.cells import PLAIN
from weighup.files.reading import Reading, folded
from weighup.files.sheets.grids import SheetCell, SheetGrid
from weighup.files.sheets.notation import DATE, is_blank, text_of
from weighup.files.sheets.words import DIRECTIONS, PARTS, is_direction_row, is_value, word_in

READ_AS = ("names", "criterion", "unordered", "counts", "scores", "hours:minutes", "minutes:seconds")
NAME_HEADINGS = ("name", "option", "options", "alternative", "alternatives", "title", "label", "model")
ID_HEADING = re.compile(r"(.*[ _])?id|code|ref\.?|unnamed: 0|")
NUMBERING_HEADING = re.compile(r"no\.?|nr\.?|nro|#|index|row")
UNIT = re.compile(r"\s*\[([^\[\]]{1,30})\]|\s*\(([^()]{1,30})\)$")
PART = re.compile(r"(.*?\S)[\s_.-]*[\s_.(\[-](\w+)[)\]]?")
ROWS_TO_JUDGE = 500  # the first show what a column holds, so a long sheet costs no more
LONG_NAME = 40  # characters; longer text reads as a description

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Column:
    number: int
    heading: str
    place: str  # such as "column B"
    sample: list[SheetCell]  # its first cells, in rows that hold values

    @cached_property
    def _name_and_unit(self) -> tuple[str, str]:
        unit = UNIT.search(self.heading)
        bare = UNIT.sub("", self.heading, count=1).strip()
        return (bare, (unit[1] or unit[2]).strip()) if unit and bare else (self.heading, "")

    @property
    def name(self) -> str:
        return self._name_and_unit[0]

    @property
    def unit(self) -> str:
        return self._name_and_unit[1]

    @cached_property
    def stem_and_part(self) -> tuple[str, str]:
        """`Cost_min` is the part `min` of `Cost`."""
        if self.unit.lower() in PARTS:
            return self.name, PARTS[self.unit.lower()]
        match = PART.fullmatch(self.name[:200])
        if match and match[2].lower() in PARTS:
            return match[1], PARTS[match[2].lower()]
        return self.name, "mean"

    @cached_property
    def filled(self) -> list[SheetCell]:
        return [cell for cell in self.sample if not is_blank(cell)]

    @cached_property
    def holds_values(self) -> bool:
        cells = self.filled[:100]
        return bool(cells) and 2 * sum(map(is_value, cells)) >= len(cells)

    @property
    def key(self) -> str:
        """What a user calls it."""
        return self.heading or self.place

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.heading, self.name, self.stem_and_part[0], self.place

    def is_among(self, names: Iterable[str]) -> bool:
        return not set(map(folded, self.spellings)).isdisjoint(map(folded, names))

    def entry_in(self, stated: Mapping[str, Value]) -> Value | None:
        return next((value for name, value in stated.items() if self.is_among([name])), None)


def columns_of(grid: SheetGrid, reading: Reading) -> list[Column]:
    """Of a table that starts with its header. Raises InputError if --read or --labels names another."""
    header, *body = grid.rows[: ROWS_TO_JUDGE + 1]
    rows = [row for row in body if any(map(is_value, row)) and row != header] or body
    columns = [
        Column(
            number,
            " ".join(text_of(heading).split()),
            str(grid.at(column=number)),
            [row[number] for row in rows],
        )
        for number, heading in enumerate(header)
    ]
    for flag, stated in (("read", reading.read), ("labels", reading.labels)):
        for name in stated:
            if not any(column.is_among([name]) for column in columns):
                raise InputError(f"--{flag}: {unknown('column', name, (each.heading for each in columns))}")
    if ways := [way for way in reading.read.values() if way not in READ_AS]:
        raise InputError(f"--read: {unknown('way to read a column', ways[0], READ_AS)}")
    return columns


class Unsuitability(NamedTuple):
    """What speaks against a column as the options' names, the gravest first."""

    is_not_headed_as_names: bool
    holds_numbers: bool
    holds_dates: bool
    has_repeats_or_gaps: bool
    follows_values: bool
    is_headed_as_ids: bool
    is_long: bool


def naming_column(grid: SheetGrid, columns: Sequence[Column], reading: Reading) -> Column | None:
    """Text that differs between options. Dates, ids, notes and late columns make worse names."""
    if stated := [column for column in columns if column.entry_in(reading.read) == "names"]:
        return stated[0]
    directions = next((row for row in grid.rows[1:] if not is_value(row[-1]) and is_direction_row(row)), None)
    free = [
        column
        for column in columns
        if not column.is_among([*reading.criteria_named, *reading.ignore])
        and 2 * sum(cell != "" for cell in column.sample) > len(column.sample)
        and not (column.holds_values and directions and word_in(directions[column.number]) in DIRECTIONS)
    ]

    def could_name(column: Column) -> bool:
        is_first = column.number == 0
        is_first_with_words = is_first and not all(PLAIN.fullmatch(text_of(cell)) for cell in column.filled)
        is_named_so = folded(column.heading) in NAME_HEADINGS or _numbers_the_rows(
            column, is_leading=is_first
        )
        return not column.holds_values or (_is_distinct(column) and (is_first_with_words or is_named_so))

    return min(filter(could_name, free), key=lambda column: _unsuitability(column, columns), default=None)


def _unsuitability(column: Column, columns: Sequence[Column]) -> Unsuitability:
    is_varied = 2 * len(set(column.filled)) > len(column.filled)
    # Words under an empty corner are the names, as R writes them, whatever numbers are headed "Model".
    yields_to_corner = column.holds_values and not columns[0].heading and not columns[0].holds_values
    before = columns[1 : column.number]
    return Unsuitability(
        is_not_headed_as_names=folded(column.heading) not in NAME_HEADINGS
        or not is_varied
        or yields_to_corner,
        holds_numbers=(column.holds_values and column.number > 0)
        or _numbers_the_rows(column, is_leading=True),
        holds_dates=any(DATE.match(text_of(cell)) for cell in column.filled[:1]),
        has_repeats_or_gaps=not _is_distinct(column) or "" in column.sample,
        follows_values=any(
            each.holds_values and not _numbers_the_rows(each, is_leading=True) for each in before
        ),
        is_headed_as_ids=bool(ID_HEADING.fullmatch(folded(column.heading))),
        is_long=max(len(text_of(cell)) for cell in column.sample) > LONG_NAME,
    )


def _is_distinct(column: Column) -> bool:
    return len(set(column.filled)) == len(column.filled)


def is_numbering(column: Column, naming: Column | None) -> bool:
    """Whether it only numbers the rows. `naming` is the column of names."""
    return _numbers_the_rows(column, is_leading=column.number < (naming.number if naming else 1))


def _numbers_the_rows(column: Column, is_leading: bool) -> bool:
    """Different whole numbers, with two signs: counting up, standing first, or a heading that says so."""
    texts = [text_of(cell) for cell in column.filled]
    heading = folded(column.heading)
    if not (texts and all(map(str.isdecimal, texts)) and _is_distinct(column)):
        return False
    counts_up = texts in ([str(number + start) for number in range(len(texts))] for start in (0, 1))
    signs = counts_up, is_leading, bool(NUMBERING_HEADING.fullmatch(heading))
    return bool(ID_HEADING.fullmatch(heading) and (heading or is_leading)) or signs.count(True) >= 2
