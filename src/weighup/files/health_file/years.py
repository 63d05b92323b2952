"""The `years` section: what a health model gives for each strategy."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from weighup.decisions.health.states import is_burden
from weighup.decisions.measurements import Cell, Draws, Uniform, figure_of, interval_of, mean_of
from weighup.decisions.outcomes import Outcome
from weighup.errors import InputError, unknown
from weighup.files.cells import CALL, DISTRIBUTIONS, EVENTS, read_cell, read_number
from weighup.files.faults import Faults
from weighup.files.formulas import Formulas
from weighup.files.health_file.states import ANCHOR_SPELLINGS
from weighup.files.reading import folded
from weighup.values.polynomials import Polynomial

MOST_YEARS = 150  # in one cell; more are surely months, days or a whole cohort's
MOST_TIMES = 100_000  # about three a day for life; more must count a cohort


def read_years(
    data: Mapping[str, Any], outcomes: Sequence[Outcome], numbers: Mapping[str, Polynomial], faults: Faults
) -> list[list[Cell]]:
    """(strategies, outcomes). A state that a strategy leaves out has no years."""
    names = [outcome.name for outcome in outcomes]
    burdens = {outcome.name for outcome in outcomes if is_burden(outcome)}
    spellings = ANCHOR_SPELLINGS | {folded(name): name for name in names}
    rows: dict[str, dict[str, Cell]] = {}
    for strategy, content in data.items():
        row = rows[strategy] = {}
        if not isinstance(content, dict) or not content:
            faults.add(("years", strategy), "expected years in some states, such as {Full health: 9.1}")
            continue
        for state, value in content.items():
            with faults.at("years", strategy, state):
                if (name := spellings.get(folded(state))) is None:
                    raise InputError(unknown("state", state, names))
                if name in row:
                    raise InputError("is given twice, in different spellings")
                row[name] = _checked(_cell(value, numbers), name in burdens)
        if (total := sum(mean_of(row[name]) for name in row.keys() - burdens)) > MOST_YEARS:
            faults.add(("years", strategy), f"the states' total {_out_of_range(total, is_count=False)}")
    _check_draws_line_up(rows, faults)
    faults.raise_any()
    return [[row.get(name, 0.0) for name in names] for row in rows.values()]


def _cell(value: Any, numbers: Mapping[str, Polynomial]) -> Cell:
    """Parameters can be used in a formula, and in a distribution's arguments."""
    formulas = Formulas([], "parameter", numbers)
    if isinstance(value, str) and any(folded(name) in folded(value) for name in numbers):
        call = CALL.fullmatch(value.strip())
        if not (call and call[1].lower() in DISTRIBUTIONS):
            return formulas.read(value).get((), 0.0)
        arguments = [formulas.read(part.strip()).get((), 0.0) for part in re.split("[,;]", call[2])]
        value = f"{call[1]}({', '.join(map(repr, arguments))})"
    if isinstance(value, str) and EVENTS.fullmatch(value.strip()):
        return read_number(value)  # 18/12 is eighteen months
    if isinstance(value, str) and "%" in value.replace("95%", ""):
        raise InputError(f"is {value!r}; expected years, and not a share")
    return read_cell(value, "years").cell


def _checked(cell: Cell, is_count: bool) -> Cell:
    most = MOST_TIMES if is_count else MOST_YEARS
    if isinstance(cell, Draws):
        if len(wrong := np.flatnonzero((cell.draws < 0) | (cell.draws > most))):
            raise InputError(f"draw {wrong[0] + 1:,} {_out_of_range(float(cell.draws[wrong[0]]), is_count)}")
        return cell
    for amount in cell.interval if isinstance(cell, Uniform) else (figure_of(cell),):
        if not 0 <= amount <= most:
            raise InputError(_out_of_range(amount, is_count))
    if (lowest := interval_of(cell)[0]) < -figure_of(cell):
        raise InputError(f"often goes below 0, and down to {lowest:.3g}; use a gamma or a lognormal")
    return cell


def _out_of_range(amount: float, is_count: bool) -> str:
    if amount < 0:
        return f"is {amount:g}, but {'times' if is_count else 'years'} cannot be negative"
    if is_count:
        return f"is {amount:g}, which is over {MOST_TIMES:,}; give the times for one person"
    return f"is {amount:g}, which is over {MOST_YEARS}; give years, for one person"


def _check_draws_line_up(rows: Mapping[str, Mapping[str, Cell]], faults: Faults) -> None:
    counts = {
        (strategy, state): len(cell.draws)
        for strategy, row in rows.items()
        for state, cell in row.items()
        if isinstance(cell, Draws)
    }
    if len(set(counts.values())) > 1:
        usual = Counter(counts.values()).most_common(1)[0][0]
        place = next(place for place, count in counts.items() if count != usual)
        cause = f"has {counts[place]:,} draws, where other cells have {usual:,}; each draw needs every cell"
        faults.add(("years", *place), cause)
