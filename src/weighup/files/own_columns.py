"""A table's column in which some cells depend on the person. Its criterion is the same for everyone.

If its range moved with the person, a weight, a prior and a statement would mean something else for each.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from weighup.decisions.measurements import Cell, figure_of, mean_of
from weighup.errors import InputError
from weighup.files.cells import CellAsRead
from weighup.files.criterion_section import CriterionSection, is_yes_or_no, read_column, read_in_column
from weighup.files.faults import Faults, Place
from weighup.files.missing import is_missing
from weighup.files.own_cells import Case
from weighup.files.statements import check_scale
from weighup.values.criteria import Criterion, WorkedOut
from weighup.values.rungs import round_step

NEEDS_A_RANGE = "its levels depend on parameters, so it needs a range that is the same for everyone"

CellFor = Callable[[Case], Any]  # gives a cell that no longer depends on anything


class Sighting(NamedTuple):
    """What one option's cell comes to in one case."""

    option: str
    case: Case
    reading: CellAsRead


def read_own_column(
    name: str,
    section: CriterionSection,
    cells: Mapping[str, Any],
    varying: Mapping[str, CellFor],
    cases: Sequence[Case],
    faults: Faults,
    place: Place,
    may_lack: bool,
) -> tuple[Criterion, list[Cell]] | None:
    """For the first of the cases. `varying` stands in for those of the `cells` that depend on them."""
    before = len(faults)
    own = dict(cells)
    sightings = []
    for option, cell_for in varying.items():
        for case in cases:
            try:
                cell = cell_for(case)
                if not (may_lack and is_missing(cell)) and not is_yes_or_no(cell, section):
                    sightings.append(Sighting(option, case, read_in_column(cell, section)))
            except InputError as error:
                faults.add(
                    ("options", option, name), str(error) if case is cases[0] else f"{case.when}: {error}"
                )
                break
            if case is cases[0]:
                own[option] = cell
    if len(faults) > before:
        return None
    # The range is judged first, since a level far outside it is otherwise taken for a slip of the pen.
    readings = [each.reading for each in sightings]
    fixed = {option: cell for option, cell in own.items() if option not in varying and not is_missing(cell)}
    if sightings and (column := read_column(name, section, fixed, faults, place, others=readings)):
        _check(column[0], section, sightings, faults, place)
    if len(faults) > before:
        return None
    return read_column(name, section, own, faults, place, may_lack, readings)


def _check(
    criterion: Criterion,
    section: CriterionSection,
    sightings: Sequence[Sighting],
    faults: Faults,
    place: Place,
) -> None:
    if criterion.labels:
        return
    if criterion.floats:
        faults.add(place, f"{NEEDS_A_RANGE}, such as {_covering(criterion, section.better)}")
        return
    low, high = sorted((criterion.worst, criterion.best))
    refused = set()
    # Each cell is refused once, for its furthest level, so that one change of the range mends it.
    by_distance = sorted(sightings, key=lambda each: -abs(figure_of(each.reading.cell) - (low + high) / 2))
    for option, case, reading in by_distance:
        try:
            _check_level(reading, criterion, case)
        except InputError as error:
            if option not in refused:
                faults.add(("options", option, criterion.name), str(error))
            refused.add(option)


def _check_level(reading: CellAsRead, criterion: Criterion, case: Case) -> None:
    is_typed = not isinstance(reading.cell, WorkedOut)
    if reading.percent != criterion.percent and (is_typed or reading.percent):
        check_scale(mean_of(reading.cell), reading.percent, criterion)
    low, high = sorted((criterion.worst, criterion.best))
    level = figure_of(reading.cell)
    if not low <= float(f"{level:.12g}") <= high:
        found, start, end = (_text(each, criterion.percent) for each in (level, low, high))
        raise InputError(
            f"comes to {found} {case.when}".rstrip()
            + f", which is outside the range {start} to {end}; widen the range, or allow fewer values"
        )


def _covering(criterion: Criterion, better: str | None) -> str:
    """Round ends around all that its cells can come to."""
    low, high = sorted((criterion.worst, criterion.best))
    step = round_step(((high - low) or abs(high) or 1) / 10)
    low, high = math.floor(low / step) * step, math.floor(high / step + 1) * step
    worst, best = (low, high) if better == "higher" else (high, low)
    # A formula does not say whether it gives a proportion.
    is_percent = criterion.percent or (low >= 0 and high <= 1 and not criterion.unit)
    return f"'worst: {_text(worst, is_percent)}, best: {_text(best, is_percent)}'"


def _text(level: float, is_percent: bool) -> str:
    return f"{100 * level:.6g}%" if is_percent else f"{level:.10g}"
