"""Comparisons that a caller makes up, such as the two products that someone clicked between."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real

import numpy as np

from weighup.decisions.base import Decision
from weighup.decisions.measurements import Missing
from weighup.decisions.table import Table
from weighup.errors import InputError, unknown
from weighup.questions.comparisons import Comparison
from weighup.values.criteria import BEYOND, Criterion


def own_comparison(table: Decision, a: object, b: object) -> Comparison:
    """Each side is an option's name, or a mapping from criteria to levels.

    A pair in which one side is better for everyone counts as a check, since it shows only care.
    """
    if not isinstance(table, Table):
        raise InputError("comparisons of your own need a table; here, answer the questions of ask()")
    first, second = _levels(table, a), _levels(table, b)
    if isinstance(a, Mapping) and isinstance(b, Mapping) and first.keys() != second.keys():
        raise InputError("the sides name different criteria; give both a level for each")
    # A level that is not known was not seen, so it cannot be a reason for the choice.
    shared = [criterion for criterion in table.criteria if criterion in first and criterion in second]
    kind = "options" if isinstance(a, str) and isinstance(b, str) else "tradeoff"
    question = Comparison.of(kind, {criterion: (first[criterion], second[criterion]) for criterion in shared})
    return question if question.contrast(table) else replace(question, check="dominated")


def _levels(table: Table, side: object) -> dict[Criterion, float]:
    if isinstance(side, Mapping):
        if strange := [name for name in side if name not in table.index]:
            raise InputError(unknown("criterion", strange[0], table.unknowns))
        named = (criterion for criterion in table.criteria if criterion.name in side)
        return {criterion: _position(criterion, side[criterion.name]) for criterion in named}
    if not isinstance(side, str):
        raise InputError(f"a side is {side!r:.60}; expected an option's name, or a dict of levels")
    if side in table.ruled_out:
        raise InputError(f"{side!r} is ruled out by the deal-breaker {table.ruled_out[side]!r}")
    if side not in table.options:
        raise InputError(unknown("option", side, table.options))
    row = table.options.index(side)
    return {
        criterion: float(table.figures[row, column])
        for column, criterion in enumerate(table.criteria)
        if not isinstance(table.columns[column][row], Missing)
    }


def _position(criterion: Criterion, level: object) -> float:
    if criterion.labels:
        if level not in criterion.labels:
            raise InputError(unknown(f"level of {criterion.name!r}", level, criterion.labels))
        return criterion.position(str(level))
    if isinstance(level, bool) or not isinstance(level, Real):
        raise InputError(f"{criterion.name!r} is {level!r:.60}; expected a number")
    if not abs(float(criterion.value(np.array(float(level))))) <= BEYOND:  # NaN fails this too
        raise InputError(
            f"{criterion.name!r} is {level}, far outside its range, "
            f"{criterion.worst:g} to {criterion.best:g}; check its unit"
        )
    return float(level)
