"""Finds the table in a grid: its header, and what each row below is."""

import re
from dataclasses import dataclass, field

from weighup.errors import InputError
from weighup.files.reading import folded
from weighup.files.sheets.grids import Cell, Grid
from weighup.files.sheets.notation import is_blank, looks_like_level, text_of

HEADER_WITHIN = 100  # rows
ROWS_TO_JUDGE = 30

DIRECTIONS = {
    **dict.fromkeys(
        ["max", "maximize", "maximise", "maximum", "higher", "higher is better", "benefit", "+", "↑"],
        "higher",
    ),
    **dict.fromkeys(
        ["min", "minimize", "minimise", "minimum", "lower", "lower is better", "cost", "-", "↓"], "lower"
    ),
    "ignore": "ignore",
}
SIGNS = {"1": "higher", "+1": "higher", "-1": "lower", "−1": "lower", "1.0": "higher", "-1.0": "lower"}
ROLES = {
    **dict.fromkeys(
        ["direction", "directions", "type", "types", "better", "polarity", "sense", "goal", "min/max"],
        "direction",
    ),
    **dict.fromkeys(["unit", "units"], "unit"),
    "worst": "worst",
    "best": "best",
    **dict.fromkeys(["weight", "weights"], "weights"),
}
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average", "median")


@dataclass
class Layout:
    grid: Grid
    header: int
    options: list[int] = field(default_factory=list)
    special: dict[str, int] = field(default_factory=dict)  # the row with each role, such as "direction"
    notes: list[str] = field(default_factory=list)

    def cell(self, role: str, column: int) -> Cell:
        return self.grid.rows[self.special[role]][column] if role in self.special else ""

    def direction(self, column: int) -> str | None:
        return (DIRECTIONS | SIGNS).get(folded(text_of(self.cell("direction", column))).rstrip("."))


def find_header(grid: Grid) -> int | None:
    """The first row of names with the most columns of levels beneath it."""
    rows = [
        (number, row)
        for number, row in enumerate(grid.rows[: HEADER_WITHIN + ROWS_TO_JUDGE])
        if any(c != "" for c in row)
    ]
    levels = [[looks_like_level(cell) for cell in row] for _, row in rows]
    best, found = 0, None
    for place, (number, row) in enumerate(rows):
        named = [c for c, cell in enumerate(row) if cell != "" and (not levels[place][c] or _is_year(cell))]
        filled = sum(cell != "" for cell in row)
        if len(named) <= max(filled / 2, len(row) > 1) or (found is not None and _is_direction_row(row)):
            continue
        below = levels[place + 1 : place + 1 + ROWS_TO_JUDGE]
        if (score := sum(any(line[c] for line in below) for c in named)) > best:
            best, found = score, number
        if any(is_level and not _is_year(cell) for is_level, cell in zip(levels[place], row, strict=True)):
            break
    return found


def _is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", text_of(cell)))


def _is_direction_row(row: list[Cell]) -> bool:
    """Directions, and at most one other word: the row's own name."""
    words = [word for cell in row if (word := folded(text_of(cell)).rstrip("."))]
    others = [word for word in words if word not in DIRECTIONS]
    return len(others) < 2 and bool(set(words) - {*others, "-"})


def lay_out(grid: Grid, header: int) -> Layout:
    layout, headings = Layout(grid, header), grid.rows[header]
    body = [
        (number, row) for number, row in enumerate(grid.rows) if number > header and any(c != "" for c in row)
    ]
    first = next(c for c in range(len(headings)) if headings[c] != "" or any(row[c] != "" for _, row in body))
    signs = {number for number, row in body if _only_signs(row[first + 1 :])}
    for number, row in body:
        filled = [cell for cell in row if cell != ""]
        label = folded(
            next((cell for cell in row[: first + 2] if isinstance(cell, str) and cell), "")
        ).rstrip(":")
        role = ROLES.get(label)
        if row == headings:
            continue
        if (not any(map(looks_like_level, row)) and _is_direction_row(row)) or (
            number in signs and (row[first] == "" or label in SIGNS)
        ):
            role = "direction"
        elif role == "direction" and any(map(looks_like_level, row[first + 1 :])) and number not in signs:
            role = None  # an option that happens to have such a name
        elif (
            not role
            and signs == {number}
            and number in (body[0][0], body[-1][0])
            and "-1" in map(text_of, row)
        ):
            raise InputError(
                f"{grid.source}, row {number + 1}: if these are directions, name the row 'direction'"
            )
        elif not role and number == body[0][0] and row[first] == "" and not any(map(looks_like_level, row)):
            role = "unit"
        if role in layout.special:
            raise InputError(f"{grid.source}, row {number + 1}: is a second {role} row")
        if role:
            layout.special[role] = number
        elif len(filled) == 1 and len(headings) > 1 and row[first] != "" and not looks_like_level(filled[0]):
            layout.notes.append(
                f"Row {number + 1}, {text_of(filled[0])[:40]!r}, has no levels, so it is left out."
            )
        elif not all(map(is_blank, row)):
            layout.options.append(number)
    while layout.options and any(
        folded(cell).rstrip(":") in SUMMARIES for cell in grid.rows[layout.options[-1]][: first + 2]
    ):
        layout.notes.append(f"Row {layout.options.pop() + 1} sums up the others, so it is left out.")
    if "weights" in layout.special:
        layout.notes.append(
            f"Row {layout.special['weights'] + 1} holds weights, which weighup asks for instead."
        )
    return layout


def _only_signs(cells: list[Cell]) -> bool:
    if any(text_of(cell)[-1:] not in "10" and looks_like_level(cell) for cell in cells):
        return False  # the quick way out, for nearly every row
    texts = [text_of(cell) for cell in cells if cell != "" and ROLES.get(folded(cell)) != "direction"]
    return bool(texts) and all(text in SIGNS for text in texts)
