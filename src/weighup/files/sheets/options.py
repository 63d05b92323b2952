"""A spreadsheet of options, as the content of a problem file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from weighup.errors import InputError, listed
from weighup.files.cells import PLAIN
from weighup.files.faults import Faults, Place
from weighup.files.limits import MOST_CELLS, MOST_CRITERIA, MOST_OPTIONS
from weighup.files.reading import Reading, Source, folded
from weighup.files.sheets.grids import Cell, Grid
from weighup.files.sheets.layout import HEADER_WITHIN, Layout, find_header, lay_out
from weighup.files.sheets.notation import Notation, is_blank, looks_like_level, text_of

NAME_HEADINGS = ("name", "option", "options", "alternative", "alternatives", "title", "label", "model")
ID_HEADINGS = re.compile(r"(.*[ _])?id|no\.?|nr\.?|nro|#|index|row|code|ref\.?|unnamed: 0")
UNIT = re.compile(r"\s*\[([^\[\]]{1,30})\]|\s*\(([^()]{1,30})\)$")
PART = re.compile(r"(.*?\S)[\s_.-]*[\s_.(\[-](\w+)[)\]]?")
PARTS = {
    **dict.fromkeys(["min", "minimum", "low"], "min"),
    **dict.fromkeys(["max", "maximum", "high"], "max"),
    **dict.fromkeys(["mean", "average", "avg"], "mean"),
    **dict.fromkeys(["sd", "std", "stdev", "se"], "sd"),
    "lower": "lower",
    "upper": "upper",
}
PAIRS = {
    ("max", "min"): "{min} to {max}",
    ("lower", "upper"): "{lower} to {upper}",
    ("mean", "sd"): "normal({mean}, {sd})",
    ("lower", "mean", "upper"): "{mean} ({lower}, {upper})",
}
YES_NO = {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"}


@dataclass
class Column:
    number: int
    heading: str
    cells: list[Cell]
    direction: str | None
    name: str = field(init=False)
    unit: str = field(init=False)

    def __post_init__(self) -> None:
        unit = UNIT.search(self.heading)
        bare = UNIT.sub("", self.heading, count=1).strip()
        self.name, self.unit = (bare, (unit[1] or unit[2]).strip()) if unit and bare else (self.heading, "")

    @property
    def is_numeric(self) -> bool:
        filled = [cell for cell in self.cells[:500] if not is_blank(cell)]
        return bool(filled) and 2 * sum(map(looks_like_level, filled)) >= len(filled)

    @property
    def is_yes_no(self) -> bool:
        return all(folded(cell) in YES_NO for cell in self.cells)

    def among(self, names: Iterable[str]) -> bool:
        spellings = {folded(self.heading), folded(self.name), folded(_part(self.name)[0])}
        return any(folded(name) in spellings for name in names)


def _part(name: str) -> tuple[str, str]:
    """`Cost_min` is the part `min` of `Cost`."""
    match = PART.fullmatch(name[:200])
    return (match[1], PARTS[match[2].lower()]) if match and match[2].lower() in PARTS else (name, "mean")


def read_options(grids: Iterable[Grid], title: str, reading: Reading) -> Source:
    layout = _only_table(list(grids))
    grid, rows = layout.grid, layout.options
    columns = [
        Column(
            number,
            " ".join(text_of(heading).split()),
            [grid.rows[row][number] for row in rows],
            layout.direction(number),
        )
        for number, heading in enumerate(grid.rows[layout.header])
        if heading != "" or any(grid.rows[row][number] != "" for row in rows)
    ]
    faults, stated = Faults(grid.source), [*reading.minimize, *reading.maximize, *reading.described]
    naming = _naming_column(
        [c for c in columns if not c.direction and not c.among([*stated, *reading.ignore])], columns
    )
    groups = _grouped(_criteria(columns, naming, layout, stated, reading.ignore, faults), faults, layout)
    if len(groups) > MOST_CRITERIA or len(rows) > MOST_OPTIONS or len(groups) * len(rows) > MOST_CELLS:
        raise InputError(
            f"{grid.source}: has {len(rows):,} options and {len(groups):,} criteria; "
            f"the limits are {MOST_OPTIONS:,} and {MOST_CRITERIA}, and {MOST_CELLS:,} cells"
        )
    used = [column for parts in groups.values() for column in parts.values()]
    notations = Notation.of_columns([column.cells for column in used], grid.separator, reading.decimal)
    written = {
        c.number: _written(c, notation, layout, faults) for c, notation in zip(used, notations, strict=True)
    }
    criteria, table = {}, []
    for name, parts in groups.items():
        first = next(iter(parts.values()))
        criteria[name] = _section(parts, written[first.number][1], notations[used.index(first)], layout)
        table.append(_joined({part: written[column.number][0] for part, column in parts.items()}))
    options, row_of = _named_rows(
        naming, [dict(zip(groups, row, strict=True)) for row in zip(*table, strict=True)], layout, faults
    )
    if not groups or not rows:
        faults.add(
            (), "found no options with levels; options are rows, under a header that names the criteria"
        )
    faults.raise_any()

    def locate(place: Place) -> str:
        if len(place) < 2 or place[0] not in ("criteria", "options"):
            return ""
        row, name = (
            (layout.header, place[1]) if place[0] == "criteria" else (row_of.get(str(place[1])), place[-1])
        )
        return (
            ""
            if row is None or name not in groups
            else grid.place(row, next(iter(groups[str(name)].values())).number)
        )

    aliases = {
        spelling: c.name
        for c in columns
        if c not in used
        for spelling in (c.heading, c.name, _part(c.name)[0])
    }
    aliases |= {column.heading: name for name, parts in groups.items() for column in parts.values()}
    document = {
        "title": title,
        "criteria": criteria,
        "options": options,
        **({"notes": layout.notes} if layout.notes else {}),
    }
    return Source(grid.source, document, locate, aliases)


def _only_table(grids: list[Grid]) -> Layout:
    headers = [(grid, header) for grid in grids if (header := find_header(grid)) is not None]
    if not headers:
        raise InputError(
            f"{grids[0].source if grids else 'the workbook'}: found no header row with columns of numbers "
            "below it"
        )
    for grid, _ in headers:
        if sum(row.count("") < len(row) for row in grid.rows) > MOST_OPTIONS + HEADER_WITHIN:
            raise InputError(f"{grid.source}: more than the limit of {MOST_OPTIONS:,} options")
    layouts = [lay_out(*pair) for pair in headers]
    layouts = [layout for layout in layouts if "direction" in layout.special] or layouts
    if len(layouts) > 1:
        file = layouts[0].grid.source.rpartition(", sheet")[0]
        raise InputError(
            f"{file}: several sheets hold tables: {listed(each.grid.sheet for each in layouts)}; pick one "
            "with --sheet NAME"
        )
    return layouts[0]


def _naming_column(free: list[Column], columns: list[Column]) -> Column | None:
    def is_id(column: Column) -> bool:
        return bool(ID_HEADINGS.fullmatch(folded(column.heading))) or not column.heading

    def is_text(column: Column) -> bool:
        plain = all(PLAIN.fullmatch(text_of(cell)) for cell in column.cells)
        return not column.is_yes_no and (not column.is_numeric or (column is columns[0] and not plain))

    named = [column for column in free if folded(column.heading) in NAME_HEADINGS]
    texts = [
        column
        for column in free
        if is_text(column) and sum(cell != "" for cell in column.cells) * 2 > len(column.cells)
    ]
    leading = [
        column
        for column in texts
        if not any(c.is_numeric and not is_id(c) for c in columns[1 : columns.index(column)])
    ]
    whole = [
        column for column in texts if "" not in column.cells and len(set(column.cells)) == len(column.cells)
    ]
    # Among several, ids and long notes make worse names.
    whole.sort(
        key=lambda column: (
            column not in leading,
            is_id(column),
            max(len(text_of(c)) for c in column.cells) > 40,
        )
    )
    first = [column for column in leading if "" not in column.cells]
    return next(iter([*named, *whole, *first, *filter(is_id, free[:1]), *leading, *texts]), None)


def _criteria(
    columns: list[Column],
    naming: Column | None,
    layout: Layout,
    stated: list[str],
    ignored: Iterable[str],
    faults: Faults,
) -> list[Column]:
    kept = []
    for column in columns:
        if column is naming or column.direction == "ignore" or column.among(ignored):
            continue
        counting = [text_of(cell) for cell in column.cells] in (
            [str(k + start) for k in range(len(column.cells))] for start in (0, 1)
        )
        is_id = ID_HEADINGS.fullmatch(folded(column.heading)) or (
            counting and naming and column.number < naming.number
        )
        if (
            column.direction
            or column.among(stated)
            or ((column.is_numeric or column.is_yes_no) and not is_id)
        ):
            kept.append(column)
            if not column.heading:
                row = next(
                    (row for row, cell in zip(layout.options, column.cells, strict=True) if cell != ""),
                    layout.header,
                )
                faults.add(
                    (layout.grid.place(row, column.number),),
                    "is in a column with no heading; is a separator out of place?",
                )
        elif column.heading:
            why = "numbers the rows" if is_id else "holds no numbers"
            layout.notes.append(f"The column {column.heading!r} {why}, so it is left out.")
    return kept


def _grouped(columns: list[Column], faults: Faults, layout: Layout) -> dict[str, dict[str, Column]]:
    """Each criterion's columns, by the part that each plays."""
    alike: dict[str, list[tuple[str, Column]]] = {}
    for column in columns:
        stem, part = (
            (column.name, PARTS[column.unit.lower()]) if column.unit.lower() in PARTS else _part(column.name)
        )
        alike.setdefault(stem, []).append((part, column))
    groups: dict[str, dict[str, Column]] = {}
    for stem, parts in alike.items():
        if (
            tuple(sorted(part for part, _ in parts)) in PAIRS
            and len({c.direction for _, c in parts} - {None}) < 2
        ):
            groups[stem] = dict(parts)
            for _, column in parts:
                column.unit = "" if column.unit.lower() in PARTS else column.unit
            continue
        for _, column in parts:
            name = column.name if sum(other.name == column.name for other in columns) == 1 else column.heading
            if name in groups:
                faults.add(
                    (layout.grid.place(layout.header, column.number),), f"a second column is headed {name!r}"
                )
            groups[name] = {"mean": column}
    return groups


def _written(column: Column, notation: Notation, layout: Layout, faults: Faults) -> tuple[list[str], str]:
    """The cells as a problem file writes them, and their unit."""
    if column.is_yes_no:
        return [YES_NO[folded(cell)] for cell in column.cells], ""
    unit = column.unit or text_of(layout.cell("unit", column.number)).strip("[]()")
    if not column.is_numeric:
        return [text_of(cell) for cell in column.cells], unit
    # A workbook stores 12% as 0.12.
    stored = (
        unit == "%"
        and layout.grid.has_percentages
        and all(isinstance(c, float) and abs(c) <= 1 for c in column.cells)
    )
    texts: list[str] = []
    units: dict[str, str] = {}
    for row, cell in zip(layout.options, column.cells, strict=True):
        try:
            text, own = ("", "") if is_blank(cell) else notation.plain(100 * cell if stored else cell)
            if own and units.setdefault(folded(own), own) and len(units) > 1:
                raise InputError(
                    f"is in {units.pop(folded(own))!r}, but cells above are in {next(iter(units.values()))!r}"
                )
            texts.append(text + "%" * stored)
        except InputError as error:
            faults.add((layout.grid.place(row, column.number), column.name), str(error))
            texts.append("")
    return texts, unit or next(iter(units.values()), "")


def _joined(parts: dict[str, list[str]]) -> list[str]:
    if len(parts) == 1:
        return next(iter(parts.values()))
    pattern, rows = PAIRS[tuple(sorted(parts))], zip(*parts.values(), strict=True)
    return [pattern.format(**dict(zip(parts, row, strict=True))) if all(row) else "" for row in rows]


def _section(parts: dict[str, Column], unit: str, notation: Notation, layout: Layout) -> dict[str, Any]:
    first = next(iter(parts.values()))
    section = {
        "better": next((column.direction for column in parts.values() if column.direction), None),
        "unit": unit,
    }
    section |= {
        end: notation.plain(cell)[0]
        for end in ("worst", "best")
        if (cell := layout.cell(end, first.number)) != ""
    }
    return {key: value for key, value in section.items() if value}


def _named_rows(
    naming: Column | None, table: list[dict[str, str]], layout: Layout, faults: Faults
) -> tuple[dict[str, dict[str, str]], dict[str, int]]:
    options: dict[str, dict[str, str]] = {}
    row_of: dict[str, int] = {}
    for place, (row, cells) in enumerate(zip(layout.options, table, strict=False)):
        name = " ".join(text_of(naming.cells[place]).split()) if naming else f"Row {row + 1}"
        if name and options.get(name) == cells:
            layout.notes.append(f"Row {row + 1} repeats {name!r}, so it is left out.")
        elif not name or name in options:
            faults.add(
                (f"row {row + 1}",),
                f"{name!r} is also in row {row_of[name] + 1}, with other levels" if name else "has no name",
            )
        else:
            options[name], row_of[name] = cells, row
    return options, row_of
