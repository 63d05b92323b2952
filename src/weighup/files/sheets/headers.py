"""Finds a table's header, which may take two rows or be missing."""

import re
from dataclasses import replace

from weighup.errors import InputError
from weighup.files.guesses import setting
from weighup.files.reading import Reading, folded
from weighup.files.sheets.branches import groups_of, repeats_a_heading
from weighup.files.sheets.grids import SheetCell, SheetGrid
from weighup.files.sheets.notation import looks_like_level, text_of
from weighup.files.sheets.words import (
    CRITERIA_HEADINGS,
    PARTS,
    ROLES,
    Label,
    is_direction_row,
    is_rating,
    is_value,
    word_in,
)
from weighup.guesses import Guess, Setting, column_letters

HEADER_WITHIN = 100  # rows
ROWS_TO_JUDGE = 30  # below each possible header; a few show which columns hold numbers


def find_header(grid: SheetGrid) -> int | None:
    """The first row of names with the most columns of values beneath it."""
    rows = grid.rows[: HEADER_WITHIN + ROWS_TO_JUDGE]
    values = [[is_value(cell) for cell in row] for row in rows]
    best = 0
    found = None
    for number, row in enumerate(rows):
        levels = [looks_like_level(cell) and not _is_year(cell) for cell in row]
        named = [column for column, cell in enumerate(row) if cell != "" and not levels[column]]
        is_title = len(named) == 1 and len(row) > 1
        if is_title or len(named) <= sum(levels) or (found is not None and is_direction_row(row)):
            continue
        below = values[number + 1 : number + 1 + ROWS_TO_JUDGE]
        heads = [column for column in named if any(line[column] for line in below)]
        if len(heads) > best and not all(_is_among_ratings(rows, number, column) for column in heads):
            best, found = len(heads), number
        if any(levels):
            break
    return found


def _is_among_ratings(rows: list[list[SheetCell]], row: int, column: int) -> bool:
    """Large over Small is a level, but Large over numbers is a heading."""
    below = [line[column] for line in rows[row + 1 : row + 1 + ROWS_TO_JUDGE]]
    return is_rating(rows[row][column]) and 2 * sum(map(looks_like_level, below)) <= sum(map(is_value, below))


def _is_year(cell: SheetCell) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", text_of(cell)))


def headed(grid: SheetGrid, reading: Reading) -> SheetGrid:
    """The table from its header down, with one row of headings."""
    stated = reading.header
    if stated == 0:
        return _with_letters(grid)
    if stated is not None and stated - 1 not in grid.row_numbers:
        raise InputError(f"--header is {stated}, but that row is empty")
    header = grid.row_numbers.index(stated - 1) if stated else find_header(grid)
    if header is None:
        return _with_no_names_found(grid)
    if stated is None and _is_upper_row(grid, header, reading):
        header += 1
    upper = header - 1 if _has_upper_row(grid, header, reading) else header
    strays = [row for row in range(upper) if _belongs_below(grid, row, reading)]
    if strays:
        before = [row for row in range(header + 1) if row not in strays]
        grid = grid.part([*before, *strays, *range(header + 1, len(grid.rows))], range(len(grid.rows[0])))
        upper -= len(strays)
        header -= len(strays)
    table = _from(grid, upper)
    if upper == header:
        return table
    both = _joined(grid.rows[upper], grid.rows[header])
    table = table.part(range(1, len(table.rows)), range(len(both)))
    what = f"The headings are taken from {grid.at(upper)} and {grid.at(header)}"
    guess = Guess(what, grid.at(upper), "both hold names", _header_at(grid, header))
    groups = dict(zip(grid.column_numbers, groups_of(grid.rows[upper], grid.rows[header]), strict=True))
    return replace(table, rows=[both, *table.rows[1:]], groups=groups).noting(guess)


def _has_upper_row(grid: SheetGrid, header: int, reading: Reading) -> bool:
    if not header:
        return False
    has_options_in_rows = grid.is_transposed or not reading.transpose
    if reading.tree and has_options_in_rows:
        return not any(map(looks_like_level, grid.rows[header - 1]))
    return reading.header is None and _is_over(grid, header)


def _belongs_below(grid: SheetGrid, row: int, reading: Reading) -> bool:
    """Whether a row above the header is part of the table: one that is named with --row, or weights."""
    if reading.transpose and not grid.is_transposed:
        return False  # it is the columns that will have roles
    cells = grid.rows[row]
    label = Label(next((text_of(cell) for cell in cells if cell != ""), ""))
    if any(folded(name) == folded(label.text) or grid.is_place_of(row, name) for name in reading.rows):
        return True
    return label.mentions_weights and sum(map(looks_like_level, cells)) > 1


def _header_at(grid: SheetGrid, row: int) -> tuple[Setting, ...] | str:
    return "" if grid.is_transposed else (setting("header", str(grid.row_numbers[row] + 1)),)


def _from(grid: SheetGrid, first: int) -> SheetGrid:
    if not first:
        return grid
    above = f"{grid.at(0)} to {grid.at(first - 1)}" if first > 1 else str(grid.at(0))
    title = next(text_of(cell) for cell in grid.rows[0] if cell != "")
    guess = Guess(f"Left out {above} ({title[:40]!r})", grid.at(0), "before the table", _header_at(grid, 0))
    return grid.part(range(first, len(grid.rows)), range(len(grid.column_numbers))).noting(guess)


def first_full_row(grid: SheetGrid) -> int | None:
    """Titles and notes have fewer cells than a header does. None if there are no cells."""
    counts = [len(row) - row.count("") for row in grid.rows[:HEADER_WITHIN]]
    return next((row for row, count in enumerate(counts) if 2 * count > max(counts)), None)


def _with_no_names_found(grid: SheetGrid) -> SheetGrid:
    """Numbers are headings only over an empty corner. A table with no values has its first row's."""
    table = _from(grid, first_full_row(grid) or 0)
    top, *below = table.rows[:ROWS_TO_JUDGE]
    has_corner = top[0] == "" and any(row[0] != "" for row in below) and not is_direction_row(top)
    if has_corner or not any(is_value(cell) for row in (top, *below) for cell in row):
        return table
    why = f"{table.at(0)} holds values, as the others do"
    return _with_letters(table).noting(
        Guess("The table has no header", table.at(0), why, _header_at(table, 0))
    )


def _with_letters(grid: SheetGrid) -> SheetGrid:
    places = (grid.at(column=column) for column in range(len(grid.column_numbers)))
    names: list[SheetCell] = [
        f"Row {row + 1}" if row is not None else f"Column {column_letters(column or 0)}"
        for row, column in places
    ]
    return replace(grid, rows=[names, *grid.rows], row_numbers=[grid.row_numbers[0], *grid.row_numbers])


def _is_over(grid: SheetGrid, lower: int) -> bool:
    """Whether the row above holds headings too. A title is one cell, and adds nothing to the names."""
    above, own = grid.rows[lower - 1], grid.rows[lower]
    filled = [cell for cell in own if cell != ""]
    fills_a_gap = any(upper != "" and cell == "" for upper, cell in zip(above, own, strict=True))
    is_needed = fills_a_gap or len(set(filled)) < len(filled)
    is_adjacent = grid.row_numbers[lower] == grid.row_numbers[lower - 1] + 1
    has_several = len(above) - above.count("") > 1 or (above[0] == "" and word_in(own[-1]) in PARTS)
    is_grouping = "" in above or (repeats_a_heading(above) and len(set(above)) > 1)
    return (
        is_adjacent and has_several and not any(map(looks_like_level, above)) and (is_needed or is_grouping)
    )


def _is_upper_row(grid: SheetGrid, header: int, reading: Reading) -> bool:
    """Whether the next row holds the names proper, and this one only groups them."""
    own, *below = grid.rows[header : header + ROWS_TO_JUDGE]
    if len(below) < 2 or any(map(is_value, below[0])) or word_in(below[0][0]) in ROLES:
        return False
    lower = below[0]
    valued = [column for column in range(1, len(own)) if lower[column] != "" and is_value(below[-1][column])]
    if header and is_direction_row(lower):
        # A column that is named only in the row above stands alone, and lacks nothing here.
        valued = [column for column in valued if own[column] != "" or grid.rows[header - 1][column] == ""]
    if any(own[column] in ("", own[column - 1]) for column in valued):
        return True
    signs = {*CRITERIA_HEADINGS, *map(word_in, reading.criteria_named)}
    is_named_below = signs.isdisjoint(map(word_in, own)) and not signs.isdisjoint(map(word_in, lower))
    has_corner_below = own[0] == "" and lower[0] != ""
    return bool(valued) and not is_direction_row(lower) and (is_named_below or has_corner_below)


def _joined(upper: list[SheetCell], lower: list[SheetCell]) -> list[SheetCell]:
    """The lower names, where they say enough. A merged cell has its text at its left end."""
    names: list[SheetCell] = []
    group = ""
    for above, own in zip(map(text_of, upper), map(text_of, lower), strict=True):
        group = above or group
        is_enough = own and lower.count(own) < 2 and word_in(own) not in PARTS
        if is_enough or own == above:
            names.append(own)
        elif own:
            names.append(f"{group} {own}".strip())
        else:
            names.append(above)
    return names
