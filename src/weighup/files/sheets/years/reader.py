"""A sheet of years in health states, as the content of a problem file."""

import shlex
from collections.abc import Sequence
from typing import Any

from weighup.decisions.health.states import FULL_HEALTH
from weighup.errors import InputError, listed, unknown
from weighup.files.faults import Faults, Place
from weighup.files.guesses import Doubt, Ruling, asked, setting
from weighup.files.health_file.states import ANCHORS
from weighup.files.reading import Reading, Source, folded
from weighup.files.sheets.grids import SheetGrid
from weighup.files.sheets.notation import Notation
from weighup.files.sheets.orientation import upright
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.words import Label
from weighup.files.sheets.years import words
from weighup.files.sheets.years.body import without_notes, without_summaries
from weighup.files.sheets.years.fields import SheetColumn, check_ways, fields_of
from weighup.files.sheets.years.keys import Keys, all_keys, headed_keys
from weighup.files.sheets.years.lines import NO_LINE, check_size, lined_up
from weighup.files.sheets.years.series import NumberColumn, Series
from weighup.files.sheets.years.states import SheetState, states_among
from weighup.guesses import Guess, Where
from weighup.numerics import Array

TAKES = frozenset({"years", "decimal", "transpose", "header", "cells", "rows", "read", "ignore"})
NO_STRATEGIES = (
    "found no column that names the strategy of each row; name it with --read NAME=strategy, "
    "or give --transpose if the strategies are the columns and there are no draws"
)


def read_years_sheet(table: SheetGrid, title: str, reading: Reading) -> Source:
    """`table` starts with its header."""
    check_ways(reading.read)
    table = upright(table, reading) if reading.transpose else table
    sheet = Sheet(table, reading, Faults(table.source), list(table.guesses))
    fields, keys = _keyed(without_notes(sheet), reading)
    _check_names_stated(fields, keys, reading)
    if (body := without_summaries(sheet, keys)) is not keys.strategy.grid:
        fields, keys = _keyed(body, reading)
    keys, others = all_keys(sheet, fields, keys)
    lines = lined_up(keys, sheet.faults)
    states = states_among(sheet, _series(sheet, keys, _with_numbers(sheet, others), lines))
    if all(state.name in ANCHORS for state in states):
        raise InputError("found no health state to ask about; expected a column of years for each state")
    check_size(len(states) * lines[0].size)
    strategies = {_name(keys.strategy, label, "Strategy"): k for k, label in enumerate(keys.strategy.labels)}

    def locate(place: Place) -> Where:
        named = {state.name: state.series for state in states}
        match place:
            case ("years", str(strategy), str(name), *_) if strategy in strategies and name in named:
                return named[name].figures.field.at(named[name].lines[..., strategies[strategy], :].max())
            case ("states" | "burdens", str(name), *_) if name in named:
                return named[name].where
        return ""

    guesses = [*sheet.guesses, *_about_keys(keys, states), *_about_full_health(states, reading)]
    return Source(
        table.source, _document(title, keys, strategies, states), locate, guesses=guesses, takes=TAKES
    )


def _keyed(grid: SheetGrid, reading: Reading) -> tuple[list[SheetColumn], Keys]:
    if len(grid.rows) < 2:
        raise InputError("has no rows of years below its header")
    fields = fields_of(grid)
    if not (keys := headed_keys(fields, reading)):
        raise InputError(NO_STRATEGIES)
    return fields, keys


def _check_names_stated(fields: list[SheetColumn], keys: Keys, reading: Reading) -> None:
    states = [_name(keys.state, label, "State") for label in keys.state.labels] if keys.state else []
    for flag, stated, others in (
        ("read", reading.read, states),
        ("ignore", reading.ignore, [*states, *keys.strategy.labels]),
    ):
        for name in stated:
            is_column = any(field.is_among([name]) for field in fields)
            if not is_column and folded(name) not in map(folded, others):
                raise InputError(f"--{flag}: {unknown('column', name, [*(f.key for f in fields), *others])}")


def _name(field: SheetColumn, label: str, noun: str) -> str:
    """hesim numbers its strategies and states, and a bare number is no name in a formula or a question."""
    return f"{noun} {label}" if field.holds_whole_numbers else label


def _with_numbers(sheet: Sheet, fields: list[SheetColumn]) -> list[SheetColumn]:
    reading = sheet.reading
    kept = []
    for field in fields:
        is_named = field.entry_in(reading.read) or field.is_among([*reading.states, *reading.burdens])
        if (
            is_named
            or words.anchor_in(field.heading)
            or (field.holds_numbers and not Label(field.heading).is_of_notes)
        ):
            kept.append(field)
        else:
            why = "it holds text" if field.sample else "it is empty"
            sheet.guesses.append(Guess(f"Left out {field.key!r}", field.where, why))
    return kept


def _series(sheet: Sheet, keys: Keys, fields: list[SheetColumn], lines: Array) -> list[Series]:
    if keys.state:
        fields = [_years_field(sheet, keys.state, fields)]
    cells = [field.cells for field in fields]
    notations = Notation.of_columns(cells, sheet.grid.separator, sheet.reading.decimal)
    columns = [
        NumberColumn(*pair, are_draws=lines.shape[-1] > 1) for pair in zip(fields, notations, strict=True)
    ]
    if not keys.state:
        return [Series(each.field.heading, each.field.where, each, lines[0]) for each in columns]
    ignored = set(map(folded, sheet.reading.ignore))
    found = [
        Series(_name(keys.state, label, "State"), keys.state.at(own[own != NO_LINE].min()), columns[0], own)
        for label, own in zip(keys.state.labels, lines, strict=True)
    ]
    return [series for series in found if folded(series.key) not in ignored]


def _years_field(sheet: Sheet, state: SheetColumn, fields: list[SheetColumn]) -> SheetColumn:
    """The one column that holds the years, in the long form."""
    stated = [field for field in fields if field.entry_in(sheet.reading.read) == "years"]
    named = [field for field in fields if field.is_headed(words.YEARS)]
    possible = stated or named or [field for field in fields if not words.is_result(field.heading)]
    if not possible:
        found = f", only {listed(field.key for field in fields)}" if fields else ""
        raise InputError(
            f"{state.key!r} names the states, but there is no column of years{found}; "
            "export life years, which are not weighted by any utility, or give --read NAME=years"
        )
    chosen = possible[0]
    if len(possible) > 1:
        choices: dict[Ruling, str] = {field.key: f"The years are in {field.key!r}" for field in possible}
        settings = tuple(setting("read", "years", field.key) for field in possible)
        answer = asked(Doubt(chosen.where, "which column holds the years?", choices, settings), sheet.reading)
        chosen = next(field for field in possible if field.key == answer)
    if unit := words.other_unit_in(chosen.heading):
        sheet.faults.add((), f"{chosen.key!r} is in {unit}; expected years", chosen.where)
    others = [field for field in fields if field is not chosen]
    if others or not (stated or named):
        what = f"Read the years from {chosen.key!r}"
        what += f", and left out {listed(field.key for field in others)}" if others else ""
        overrule = tuple(setting("read", "years", field.key) for field in others[:3])
        why = f"each row is about one {state.key!r}"
        sheet.guesses.append(Guess(what, chosen.where, why, overrule or ""))
    return chosen


def _document(title: str, keys: Keys, strategies: dict[str, int], states: list[SheetState]) -> dict[str, Any]:
    document: dict[str, Any] = {"title": title}
    if keys.subgroups:
        document["parameters"] = {field.key: _parameter(field.labels) for field in keys.subgroups}
    document["states"] = {each.name: {} for each in states if not each.is_burden and each.name not in ANCHORS}
    if burdens := [each.name for each in states if each.is_burden]:
        document["burdens"] = {name: {} for name in burdens}
    document["years"] = {
        strategy: {each.name: _cell(each.series, keys.subgroups, (), number) for each in states}
        for strategy, number in strategies.items()
    }
    return document


def _parameter(labels: list[str]) -> dict[str, Any]:
    return {"default": labels[0], "choices": labels, "offer": {label: label for label in labels}}


def _cell(series: Series, subgroups: Sequence[SheetColumn], chosen: tuple[int, ...], strategy: int) -> Any:
    if not subgroups:
        return series.cell((*chosen, strategy))
    first, *rest = subgroups
    values = {label: _cell(series, rest, (*chosen, k), strategy) for k, label in enumerate(first.labels)}
    return {"by": first.key, "values": values}


def _about_keys(keys: Keys, states: list[SheetState]) -> list[Guess]:
    guesses = []
    if not keys.strategy.is_headed(words.STRATEGY) and keys.strategy.heading:
        what = f"Read {keys.strategy.key!r} as the strategies"
        overrule = "To change that: --read NAME=strategy, or --transpose if it names the states."
        guesses.append(Guess(what, keys.strategy.where, "it is the first column of names", overrule))
    for field in keys.subgroups:
        what = f"{field.key!r} is a parameter, which is {field.labels[0]!r} unless it is set"
        why = f"each strategy has rows for {listed(field.labels)}"
        overrule = f"To choose another: --set {shlex.quote(f'{field.key}={field.labels[-1]}')}"
        guesses.append(Guess(what, field.where, why, overrule))
    for state in states:
        lines = state.series.lines.reshape(-1, *state.series.lines.shape[-2:])  # subgroups as one axis
        is_absent = (lines == NO_LINE).any(axis=(0, 2))
        if is_absent.any():
            absent = [label for label, lacks in zip(keys.strategy.labels, is_absent, strict=True) if lacks]
            what = f"Counted 0 for {state.name!r} under {listed(absent)}"
            guesses.append(Guess(what, state.series.where, "no row gives it"))
    return guesses


def _about_full_health(states: list[SheetState], reading: Reading) -> list[Guess]:
    names = [state.name for state in states]
    sections = [section for section in reading.states.values() if isinstance(section, dict)]
    has_utility = any("utility" in map(folded, section) for section in sections)
    if FULL_HEALTH in names or has_utility or set(names) & set(reading.parameters):
        return []
    what = "Every state is asked about, as something less than full health"
    why = f"none is called {FULL_HEALTH!r} or has a stated utility"
    overrule = "If one is full health, call it so, or give --set STATE=1."
    return [Guess(what, states[0].series.where, why, overrule)]
