"""Comparisons that a caller makes up, such as the two products that someone clicked between."""

import sys
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

from weighup.decisions.base import Decision
from weighup.decisions.measurements import Cell, Discrete, Missing, mean_of
from weighup.decisions.table import Table
from weighup.errors import InputError, unknown
from weighup.questions.comparisons import Comparison
from weighup.values.criteria import BEYOND, Criterion

UNLIKELY = 0.1  # the chance in each tail of an uncertain label that is passed over


def own_comparison(
    table: Decision, a: object, b: object, choice: str, constant: Collection[str]
) -> Comparison:
    """Each side is an option's name, or a mapping from criteria to levels. `choice` is the answer.

    The table has left out the `constant` criteria. If the choice tells nothing, there is no contrast.
    """
    if not isinstance(table, Table):
        raise InputError("comparisons of your own need a table; here, answer the questions of ask()")
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        _check_alike(a, b, constant)
    first, second = _cells(table, a, constant), _cells(table, b, constant)
    levels = {}
    for criterion in table.criteria:
        # A level that is not known was not seen, so it cannot be a reason for the choice.
        if criterion not in first or criterion not in second:
            continue
        one, other = first[criterion], second[criterion]
        if one == other or choice not in ("a", "b") or not criterion.ordered:
            levels[criterion] = _likeliest(one), _likeliest(other)
        else:
            levels[criterion] = _bound(one, choice == "a", criterion), _bound(other, choice == "b", criterion)
    return Comparison.of("options" if isinstance(a, str) and isinstance(b, str) else "tradeoff", levels)


def _check_alike(a: Mapping[Any, Any], b: Mapping[Any, Any], constant: Collection[str]) -> None:
    if a.keys() - constant != b.keys() - constant:
        raise InputError("the sides name different criteria; give both a level for each")
    for name in constant:
        if name in a and name in b and a[name] != b[name]:
            raise InputError(
                f"the sides differ on {name!r}, which is left out since it is the same for every option; "
                "give it a worst and a best level in the problem"
            )


def _likeliest(cell: Cell) -> float:
    return cell.levels[int(np.argmax(cell.chances))] if isinstance(cell, Discrete) else mean_of(cell)


def _bound(cell: Cell, is_chosen: bool, criterion: Criterion) -> float:
    """The best plausible label of the chosen side, and the worst of the other.

    No one label stands for an uncertain one. Whoever made the choice would make it between these too.
    """
    if not isinstance(cell, Discrete):
        return mean_of(cell)
    order = np.argsort(criterion.value(np.array(cell.levels)))
    order = order[::-1] if is_chosen else order
    reached = np.cumsum(np.take(cell.chances, order))
    return cell.levels[int(order[np.argmax(reached > UNLIKELY)])]


def _cells(table: Table, side: object, constant: Collection[str]) -> dict[Criterion, Cell]:
    """An uncertain number is taken as it was quoted, so only a label stays uncertain."""
    if isinstance(side, Mapping):
        if strange := [name for name in side if name not in table.index and name not in constant]:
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
        criterion: cells[row] if criterion.labels else float(figure)
        for criterion, cells, figure in zip(table.criteria, table.columns, table.figures[row], strict=True)
        if not isinstance(cells[row], Missing)
    }


def _position(criterion: Criterion, level: object) -> float:
    if criterion.labels:
        if level not in criterion.labels:
            raise InputError(unknown(f"level of {criterion.name!r}", level, criterion.labels))
        return criterion.position(str(level))
    if isinstance(level, bool) or not isinstance(level, Real):
        raise InputError(f"{criterion.name!r} is {level!r:.60}; expected a number")
    is_finite = abs(level) <= sys.float_info.max  # type: ignore[operator]  # NaN fails this too
    if not is_finite or abs(float(criterion.value(np.array(float(level))))) > BEYOND:
        raise InputError(
            f"{criterion.name!r} is {level!s:.60}, far outside its range, "
            f"{criterion.worst:g} to {criterion.best:g}; check its unit"
        )
    return float(level)
