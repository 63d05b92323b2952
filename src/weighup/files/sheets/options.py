"""A spreadsheet of options, as the content of a problem file."""

from typing import Any

from weighup.errors import InputError
from weighup.files.faults import Faults, Place
from weighup.files.guesses import Guess, setting
from weighup.files.limits import MOST_OPTIONS
from weighup.files.reading import FOR_SHEETS, Reading, Source, WeightsRow
from weighup.files.sheets.branches import branches_above
from weighup.files.sheets.columns import columns_of, is_numbering, naming_column
from weighup.files.sheets.criteria import Criteria, wanted_columns
from weighup.files.sheets.grids import SheetGrid
from weighup.files.sheets.headers import HEADER_WITHIN
from weighup.files.sheets.levels import WrittenLevel
from weighup.files.sheets.notation import Notation, is_percentage, text_of
from weighup.files.sheets.numbers import Numbers
from weighup.files.sheets.orientation import upright
from weighup.files.sheets.rows import Rows
from weighup.files.sheets.sheet import Sheet
from weighup.files.tree_section import nested
from weighup.guesses import Where


def read_options(table: SheetGrid, title: str, reading: Reading) -> Source:
    """`table` starts with its header. A fault in one cell is kept beside the rest."""
    if len(table.rows) > MOST_OPTIONS + HEADER_WITHIN:
        raise InputError(f"more than the limit of {MOST_OPTIONS:,} options{_other_reading(reading)}")
    return _Table(upright(table, reading), reading).as_source(title)


def _other_reading(reading: Reading) -> str:
    return "; for a health model's PSA draws, give --years" if reading.years is None else ""


class _Table:
    def __init__(self, grid: SheetGrid, reading: Reading) -> None:
        self._grid = grid
        self._sheet = Sheet(grid, reading, Faults(grid.source), list(grid.guesses))
        self._columns = columns_of(grid, reading)
        self._naming = naming_column(grid, self._columns, reading)
        self._notations = self._notations_of_values()
        numbers = Numbers(grid.rows, self._notations)
        self._rows = Rows(self._sheet, self._columns, self._naming, numbers)
        wanted = wanted_columns(self._sheet, self._columns, self._naming, self._rows, numbers)
        self._criteria = Criteria(self._sheet, wanted, self._rows, self._notations)
        self._row_of: dict[str, int] = {}  # by option

    def as_source(self, title: str) -> Source:
        criteria = self._criteria.levels
        if not criteria or not self._rows.options:
            raise InputError(
                "found no options with levels; options are rows, under a header that names the criteria"
            )
        sections = {name: levels.section for name, levels in criteria.items()}
        columns = {name: column.number for name in criteria if (column := self._criteria.column(name))}
        document: dict[str, Any] = {
            "title": title,
            "criteria": nested(sections, branches_above(self._sheet, columns)),
            "options": self._options(),
        }
        return Source(
            self._grid.source,
            document,
            self._locate,
            self._aliases(),
            guesses=[*self._sheet.guesses, *self._guesses_about_names()],
            faults=self._sheet.faults.found,
            orders={name: levels.order for name, levels in criteria.items() if levels.order},
            weights=self._weights(),
            weights_use=self._rows.weights_use,
            takes=frozenset({*FOR_SHEETS, "years", "tree"}),
        )

    def _notations_of_values(self) -> dict[int, Notation]:
        valued = [
            column.number
            for column in self._columns
            if column.holds_values and column is not self._naming and not is_numbering(column, self._naming)
        ]
        cells = [[row[column] for row in self._grid.rows[1:]] for column in valued]
        notations = Notation.of_columns(cells, self._grid.separator, self._sheet.reading.decimal)
        return dict(zip(valued, notations, strict=True))

    def _name_in(self, row: int) -> str:
        if self._naming:
            return " ".join(text_of(self._grid.rows[row][self._naming.number]).split())
        return self._grid.title_of(row)

    def _options(self) -> dict[str, dict[str, WrittenLevel]]:
        criteria = self._criteria.levels
        faults = self._sheet.faults
        options: dict[str, dict[str, WrittenLevel]] = {}
        lines = zip(*(each.cells for each in criteria.values()), strict=True)
        for row, levels in zip(self._rows.options, lines, strict=False):  # the ends may follow
            where = self._grid.at(row)
            name = self._name_in(row)
            cells = dict(zip(criteria, levels, strict=True))
            if not name:
                faults.add((), "has no name", where)
            elif name not in options:
                options[name] = cells
                self._row_of[name] = row
            elif options[name] == cells:
                self._sheet.guesses.append(Guess(f"Left out {where}", where, f"it repeats {name!r}"))
            else:
                first = self._grid.at(self._row_of[name])
                advice = _other_reading(self._sheet.reading)
                faults.add((), f"{name!r} is also in {first}, with other levels{advice}", where)
        return options

    def _guesses_about_names(self) -> list[Guess]:
        naming = self._naming
        if not naming or not naming.holds_values or naming.is_among(self._sheet.reading.read):
            return []
        what = f"Read {naming.place} as the options' names"
        overrule = (setting("read", "criterion", naming.key),)
        return [
            Guess(what, self._grid.at(column=naming.number), "no other column tells them apart", overrule)
        ]

    def _aliases(self) -> dict[str, str]:
        """The rows' labels are among them, since --ignore takes those too."""
        aliases = {text_of(row[self._naming.number]): "" for row in self._grid.rows} if self._naming else {}
        aliases |= {spelling: column.name for column in self._columns for spelling in column.spellings}
        for name, parts in self._criteria.parts.items():
            aliases |= {spelling: name for each in parts.values() for spelling in (each.heading, each.place)}
        return aliases

    def _weights(self) -> WeightsRow | None:
        if (row := self._rows.special.get("weights")) is None:
            return None
        weights = {}
        in_percent = set()
        for name, parts in self._criteria.parts.items():
            column = next(iter(parts.values())).number
            cell = self._grid.rows[row][column]
            weights[name] = self._notations.get(column, Notation(".")).figure(cell).number
            if is_percentage(cell):
                in_percent.add(name)
        return WeightsRow(self._grid.at(row), self._rows.key(row), weights, frozenset(in_percent))

    def _locate(self, place: Place) -> Where:
        match place:
            case ("options", str(option), *_, str(name)) if option in self._row_of:
                row = self._row_of[option]
            case ("criteria", _, "parts", str(name), *_) | ("criteria", str(name), *_):
                row = 0
            case _:
                return ""
        column = self._criteria.column(name)
        return self._grid.at(row, column.number) if column else ""
