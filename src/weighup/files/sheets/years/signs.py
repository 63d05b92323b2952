"""Whether a table holds years in health states, where nobody has said."""

from dataclasses import replace

from weighup.decisions.health.states import FULL_HEALTH
from weighup.files.guesses import Doubt, Ruling, asked, setting
from weighup.files.reading import Reading
from weighup.files.sheets.grids import SheetGrid
from weighup.files.sheets.headers import ROWS_TO_JUDGE
from weighup.files.sheets.notation import text_of
from weighup.files.sheets.words import is_direction_row
from weighup.files.sheets.years import words
from weighup.files.sheets.years.fields import combinations, fields_of
from weighup.files.sheets.years.keys import headed_keys
from weighup.guesses import Guess

LEAST_CROSSING = 1.3  # pairs for each name; 2 in a whole table, but a faulty row or a note leaves gaps


def as_years(table: SheetGrid, reading: Reading) -> SheetGrid | None:
    """The table, with a note if this was a guess. None for a table of options."""
    if reading.years or (reading.years is None and (reading.states or reading.burdens)):
        return table
    if reading.years is False or reading.transpose or _is_meant_as_options(table, reading):
        return None
    headings = [text_of(cell) for cell in table.rows[0]]
    has_full_health = FULL_HEALTH in map(words.anchor_in, headings)
    crossing = _crossing(table, reading)
    if crossing and (has_full_health or _heads_years(headings)):
        what = "Read the table as years in health states"
        return table.noting(Guess(what, table.at(0), crossing, (setting("years", False),)))
    if not crossing and not has_full_health:
        return None
    choices: dict[Ruling, str] = {True: "They are years in health states", False: "They are options' levels"}
    sign = crossing or f"one column is headed {FULL_HEALTH!r}"
    question = f"are the cells years in health states? It looks so, since {sign}."
    return table if asked(Doubt.about("years", table.at(0), question, choices), reading) else None


def _is_meant_as_options(table: SheetGrid, reading: Reading) -> bool:
    ends = (*table.rows[1:ROWS_TO_JUDGE], *table.rows[1:][-ROWS_TO_JUDGE:])
    has_directions = reading.minimize or reading.maximize or reading.labels or reading.described
    return bool(has_directions) or any(map(is_direction_row, ends))


def _heads_years(headings: list[str]) -> bool:
    plain = [words.plain(heading) for heading in headings]
    return any(map(words.STATE.fullmatch, plain)) and any(map(words.YEARS.fullmatch, plain))


def _crossing(table: SheetGrid, reading: Reading) -> str | None:
    """No table of options has each name again for every draw, or for every state."""
    plain = [words.plain(text_of(cell)) for cell in table.rows[0]]
    if not any(words.DRAW.fullmatch(each) or words.STATE.fullmatch(each) for each in plain):
        return None
    keys = headed_keys(fields_of(table), replace(reading, ignore=()))
    other = keys and (keys.draw or keys.state)
    if not keys or not other:
        return None
    strategies, others = len(keys.strategy.labels), len(other.labels)
    pairs = combinations([keys.strategy, other])
    if min(strategies, others) < 2 or pairs < LEAST_CROSSING * max(strategies, others):
        return None
    return f"each {keys.strategy.key!r} comes again for each {other.key!r}"
