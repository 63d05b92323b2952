"""Which figures are years in a state, and which are a model's other outputs, such as its costs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from weighup.decisions.health.states import DEAD
from weighup.errors import unknown
from weighup.files.guesses import Doubt, Ruling, asked, setting
from weighup.files.health_file.states import DEATH
from weighup.files.health_file.years import MOST_YEARS
from weighup.files.reading import Reading, folded
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.years import words
from weighup.files.sheets.years.series import Series
from weighup.guesses import Guess
from weighup.numerics import Array

ROUNDING = 0.01  # of a sum, as a share of it
LEAST_QUALITY = 0.3  # QALYs and discounted years are seldom less than this share of the years lived
CHOICES: dict[Ruling, str] = {
    "ignore": "Leave it out",
    "state": "It is years in a state",
    "burden": "It counts a one-off burden",
}


class SheetState(NamedTuple):
    name: str
    series: Series
    is_burden: bool


@dataclass(frozen=True)
class StateColumn:
    series: Series
    name: str  # as the problem file has it, if that lists it
    way: str | None  # a state or a burden, if the user has said so

    @property
    def is_result(self) -> bool:
        return not self.way and words.is_result(self.name)


def states_among(sheet: Sheet, found: list[Series]) -> list[SheetState]:
    """Whatever is left out is noted, and whatever is unclear is asked about."""
    candidates = [_candidate(series, sheet.reading) for series in found]
    states: dict[str, SheetState] = {}
    for candidate in candidates:
        series, name = candidate.series, candidate.name
        way = candidate.way or _judged(sheet, candidate, candidates)
        if way == "ignore":
            continue
        if not name:
            first = series.figures.field.at(int(np.argmax(~np.isnan(series.figures.numbers))))
            cause = "is under no heading; name its state, or leave the column out with --ignore"
            sheet.faults.add((), cause, first)
        elif folded(name) in states:
            sheet.faults.add((), f"{name!r} is also in {states[folded(name)].series.where}", series.where)
        elif way == "state" and (unit := _other_unit(candidate)):
            sheet.faults.add((), f"{series.key!r} is in {unit}; expected years", series.where)
        else:
            series.check(sheet.faults)
            states[folded(name)] = SheetState(name, series, way == "burden")
    sheet.faults.raise_any()
    _check_lifetimes(sheet, [state.series for state in states.values() if not state.is_burden])
    return list(states.values())


def _check_lifetimes(sheet: Sheet, states: list[Series]) -> None:
    if not states:
        return
    totals = np.sum([series.years for series in states], axis=0)
    if totals.max() > MOST_YEARS:
        line = max(series.lines.flat[totals.argmax()] for series in states)
        cause = (
            f"the states add up to {totals.max():g}, which is over {MOST_YEARS}; give years, for one person"
        )
        sheet.faults.add((), cause, states[0].figures.field.grid.at(int(line) + 1))
        sheet.faults.raise_any()
    if np.allclose(totals, 1, atol=ROUNDING):
        why = "the states add up to 1 for every strategy"
        advice = "If they are shares of a longer time, multiply them by its years."
        sheet.guesses.append(Guess("The model is taken to cover one year", states[0].where, why, advice))


def _other_unit(candidate: StateColumn) -> str | None:
    return None if candidate.way else words.other_unit_in(candidate.series.heading)


def _candidate(series: Series, reading: Reading) -> StateColumn:
    ways = dict.fromkeys(reading.states, "state") | dict.fromkeys(reading.burdens, "burden")
    name = words.YEARS_UNIT.sub("", series.heading)
    stated = (way for key, way in reading.read.items() if folded(key) in (folded(series.key), folded(name)))
    way = next((way for way in stated if way in ("state", "burden")), None)
    if anchor := words.anchor_in(name):
        return StateColumn(series, anchor, None if words.other_unit_in(series.heading) else "state")
    for spelling in words.spellings(name):
        for listed, listing in ways.items():
            if words.plain(listed) == spelling:
                return StateColumn(series, listed, listing)
    return StateColumn(series, name, way)


def _judged(sheet: Sheet, candidate: StateColumn, candidates: list[StateColumn]) -> str:
    """A heading and the cells must agree for a column to be left out. Either alone raises a doubt."""
    series = candidate.series
    reading = sheet.reading
    parts = [each for each in candidates if each is not candidate and not each.is_result]
    parts = [each for each in parts if each.way != "burden"]
    total = _as_total(series, parts)
    why = _as_input(series)
    if candidate.is_result:
        why = _as_other_than_years(series) or total or _as_weighted_total(series, parts) or why
    if why:
        overrule = (setting("read", "state", series.key),)
        sheet.guesses.append(Guess(f"Left out {series.key!r}", series.where, why, overrule))
        return "ignore"
    if total:
        question = f"is {series.key!r} a health state? It looks like none, since {total}."
    elif candidate.is_result:
        question = f"is {series.key!r} a health state? It is named as one of a model's other figures."
    elif DEATH.search(words.plain(candidate.name)):
        question = (
            f"is {series.key!r} a state that people live in? Years dead count for 0, so leave those out."
        )
    elif words.OTHER_FIGURE.search(words.plain(candidate.name)):
        question = f"is {series.key!r} years in a state of its own? It is named as another kind of figure."
    elif reading.states and not reading.years:
        finding = unknown("state", series.key, [*reading.states, *reading.burdens])
        stop = "" if finding.endswith("?") else "."
        question = f"{finding}{stop} List it in the problem file, or say what it is."
    else:
        return "state"
    settings = (
        setting("ignore", series.key),
        setting("read", "state", series.key),
        setting("read", "burden", series.key),
    )
    return str(asked(Doubt(series.where, question, CHOICES, settings, series.key), reading))


def _sums(parts: list[StateColumn]) -> list[Array]:
    """The years alive, and then with those dead."""
    zero = np.zeros(1)
    alive = sum((each.series.years for each in parts if each.name != DEAD), zero)
    return [alive, alive + sum((each.series.years for each in parts if each.name == DEAD), zero)]


def _as_total(series: Series, parts: list[StateColumn]) -> str | None:
    if len(parts) > 1 and any(_mostly(np.isclose(series.years, each, ROUNDING)) for each in _sums(parts)):
        return "it holds the sum of the states' years"
    return None


def _as_weighted_total(series: Series, parts: list[StateColumn]) -> str | None:
    alive = _sums(parts)[0]
    if _mostly((series.years >= LEAST_QUALITY * alive) & (series.years <= (1 + ROUNDING) * alive)):
        return "it is named as a result, and is a large share of the sum of the states' years"
    return None


def _as_other_than_years(series: Series) -> str | None:
    return "it is named as a result, and its cells cannot be years" if series.is_wrong.mean() > 0.25 else None


def _as_input(series: Series) -> str | None:
    """Exports often carry each draw's sampled rates beside its results."""
    years = series.years
    if (years == years[..., :1, :]).all() and (years != years[..., :1]).any():
        return "in each draw it is the same for every strategy, as a model's input is"
    return None


def _mostly(holds: Array) -> bool:
    """A faulty cell elsewhere in a row is reported by itself, and must not hide what a column is."""
    return bool(holds.mean() > 0.8)
