"""Leaves out the rows that hold no strategy's years: notes, repeated headers and summaries."""

import re
from collections import defaultdict

from weighup.errors import InputError, unknown
from weighup.files.guesses import Doubt, Ruling, asked
from weighup.files.reading import folded
from weighup.files.sheets.grids import SheetCell, SheetGrid
from weighup.files.sheets.notation import looks_like_level, text_of
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.words import Label
from weighup.files.sheets.years.fields import WHOLE_NUMBER
from weighup.files.sheets.years.keys import Keys
from weighup.files.sheets.years.words import COMPARISON, RESULT, YEARS, other_unit_in, plain
from weighup.guesses import Guess

ROLES = ("option", "ignore")
SHORT_NAME = re.compile(r"\w[\w+-]*(?: [\w+-]+){0,2}")


def without_notes(sheet: Sheet) -> SheetGrid:
    """A note is a row's only text, below the last row of numbers."""
    grid = sheet.grid
    header = grid.rows[0]
    end = len(grid.rows)
    while end > 1 and _is_lone_text(grid.rows[end - 1]):
        end -= 1
    # A short name right under the table may be a strategy whose years are missing.
    while end < len(grid.rows) and grid.row_numbers[end] == grid.row_numbers[end - 1] + 1:
        if not SHORT_NAME.fullmatch(text_of(grid.rows[end][0])):
            break
        end += 1
    left_out = {row: "it repeats the header" for row in range(1, end) if grid.rows[row] == header}
    left_out |= dict.fromkeys(range(end, len(grid.rows)), "it holds no years")
    if end > 1 and _holds_units(grid.rows[1]):
        left_out[1] = "it holds units"
        for column, cell in enumerate(grid.rows[1]):
            if unit := other_unit_in(text_of(cell)):
                sheet.faults.add((), f"the column is in {unit}; expected years", grid.at(1, column))
        sheet.faults.raise_any()
    return _without(sheet, grid, left_out)


def _holds_units(row: list[SheetCell]) -> bool:
    is_time = (YEARS.fullmatch(plain(text_of(cell))) or other_unit_in(text_of(cell)) for cell in row[1:])
    return not any(map(looks_like_level, row)) and any(is_time)


def _is_lone_text(row: list[SheetCell]) -> bool:
    return len(row) - row.count("") == 1 and not any(map(looks_like_level, row))


def without_summaries(sheet: Sheet, keys: Keys) -> SheetGrid:
    """Also without the rows and strategies that the user leaves out."""
    grid = keys.strategy.grid
    reading = sheet.reading
    roles = _stated_roles(keys, dict(reading.rows))
    ignored = set(map(folded, reading.ignore))
    unwanted = {label for label in keys.strategy.labels if folded(label) in ignored}
    is_numbered = keys.draw and 2 * len(_unnumbered(keys)) < len(keys.draw.labels)
    unnumbered = _unnumbered(keys) if is_numbered else set()
    suspects = {label for label in keys.strategy.labels if _is_summary(label)}
    if not (roles or unwanted or unnumbered or suspects):
        return grid
    answers: dict[str, Ruling] = {}
    left_out = {}
    for line in range(len(grid.rows) - 1):
        strategy = keys.strategy.label_at(line)
        draw = keys.draw.label_at(line) if keys.draw else ""
        if roles.get(line) == "ignore" or strategy in unwanted:
            left_out[line + 1] = ""
        elif line in roles:
            continue
        elif draw in unnumbered and (Label(draw).is_statistic or Label(strategy).is_statistic):
            left_out[line + 1] = "it is labelled as a summary, and has no draw's number"
        elif keys.draw and draw and draw in unnumbered:
            cause = f"{draw!r} is not a number, as the other draws are; --row NAME=ignore leaves its rows out"
            sheet.faults.add((keys.draw.key,), cause, keys.draw.at(line))
        elif strategy in suspects:
            answers[strategy] = answers.get(strategy) or asked(_doubt(keys, line), reading)
            if answers[strategy] == "ignore":
                left_out[line + 1] = ""
    sheet.faults.raise_any()
    return _without(sheet, grid, left_out)


def _unnumbered(keys: Keys) -> set[str]:
    return {label for label in (keys.draw.labels if keys.draw else ()) if not WHOLE_NUMBER.fullmatch(label)}


def _is_summary(label: str) -> bool:
    return Label(label).is_statistic or bool(COMPARISON.search(plain(label)) or RESULT.search(plain(label)))


def _doubt(keys: Keys, line: int) -> Doubt:
    name = keys.strategy.label_at(line)
    choices: dict[Ruling, str] = {"option": "It is a strategy", "ignore": "Leave it out"}
    question = f"is {name!r} a strategy, or something else, such as a summary or the states' utilities?"
    return Doubt.about("rows", keys.strategy.at(line), question, choices, subject=name)


def _stated_roles(keys: Keys, stated: dict[str, str]) -> dict[int, str]:
    """By line. A name is a strategy's, or else a row's number, or else a draw's."""
    grid = keys.strategy.grid
    roles: dict[int, str] = {}
    lines = range(len(grid.rows) - 1)
    for name, role in stated.items():
        if role not in ROLES:
            raise InputError(f"--row: {unknown('role for a row of years', role, ROLES)}")
        found = (
            [line for line in lines if folded(keys.strategy.label_at(line)) == folded(name)]
            or [line for line in lines if grid.is_place_of(line + 1, name)]
            or [line for line in lines if keys.draw and folded(keys.draw.label_at(line)) == folded(name)]
        )
        if not found:
            raise InputError(f"--row: {unknown('row', name, keys.strategy.labels)}")
        roles |= dict.fromkeys(found, role)
    return roles


def _without(sheet: Sheet, grid: SheetGrid, reasons: dict[int, str]) -> SheetGrid:
    """`reasons` is by row, and is empty where the user asked for it."""
    if not reasons:
        return grid
    by_reason = defaultdict(list)
    for row, why in reasons.items():
        by_reason[why].append(row)
    for why, rows in by_reason.items():
        if why:
            first = next(text_of(cell) for cell in grid.rows[rows[0]] if cell != "")
            more = f" and {len(rows) - 1:,} more like it" if len(rows) > 1 else ""
            where = grid.at(rows[0])
            sheet.guesses.append(Guess(f"Left out {where} ({first[:40]!r}){more}", where, why))
    kept = [row for row in range(len(grid.rows)) if row not in reasons]
    return grid.part(kept, range(len(grid.column_numbers)))
