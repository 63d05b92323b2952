"""Gives ranges that stand still to the criteria whose weights a problem makes statements about.

A weight is the worth of a whole range. Where the options set that range, adding one that nobody would
choose would change what every statement means.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from weighup.analysis.dominance import dominated
from weighup.beliefs.polytope import uniform_weights
from weighup.beliefs.region import Statement
from weighup.decisions.measurements import interval_of
from weighup.decisions.table import Table
from weighup.errors import listed
from weighup.files.faults import Faults
from weighup.files.tree_section import with_ends
from weighup.guesses import Guess
from weighup.numerics import Array, random_for
from weighup.problem import Problem, TableProblem
from weighup.values.criteria import BEYOND, Criterion

SAMPLES = 1000  # a chance is then within about three points, which is enough for the tests below
LOSING = 0.05  # the chance of being best
UPSET = 0.5  # a rise in another option's chance of being best
STRETCH = 3.0  # of a range; less is what any set of options does
MOST_SWAYING = 20  # options; each count that is tried means weighing the table again


def with_standing_ranges(problem: Problem, faults: Faults) -> tuple[Mapping[str, Any], Guess] | None:
    """The problem's document with ranges added, if it needs any.

    An inequality is read on the options that no other dominates. An exact weight needs its author's ranges.
    """
    if not isinstance(problem, TableProblem):
        return None
    table, prior = problem.decision, problem.document.get("prior")
    floating = np.array([criterion.floats for criterion in table.criteria])
    states_prior = problem.prior is not None and "format" not in (prior or {})
    if not floating.any() or not (problem.statements or states_prior):
        return None
    if not table.options:
        names = listed(criterion.name for criterion in table.criteria if criterion.floats)
        cause = f"a weight is the worth of a whole range, so give {names} levels, or a worst and a best"
        faults.add(("prior" if states_prior else "known",), cause)
        faults.raise_any()
    contenders = np.setdiff1d(np.arange(len(table.options)), list(dominated(table)))
    cells = np.array([[interval_of(cell) for cell in column] for column in table.columns])
    ranges = _ranges(table, cells, contenders)
    if states_prior:
        faults.add(("prior",), _advice("a stated weight", table, ranges, floating))
    named = np.zeros(len(floating), dtype=bool)
    for number, statement in enumerate(problem.statements):
        # A share of the whole depends on every range.
        involved = floating & (statement.rows.any(axis=0) | statement.bounds.any())
        # With parameters, which options could win differs from one person to the next.
        if involved.any() and (_is_exact(statement) or problem.document.get("parameters")):
            faults.add(("known", number), _advice(repr(statement.text), table, ranges, involved))
        named |= involved
    faults.raise_any()
    if not named.any():
        return None
    far = _far_options(table, ranges, named)
    swaying = _swaying_options(problem, cells, contenders, named)
    if options := listed(table.options[option] for option in far or swaying):
        effect = "stretches a range over ten times" if far else "by stretching a range changes which does"
        advice = _advice("Leave that out, or else what is known", table, ranges, named)
        faults.add(("known",), f"{options} can hardly win, yet {effect}. {advice}")
    faults.raise_any()
    ends = {column: written_ends(table.criteria[column], ranges[column]) for column in np.flatnonzero(named)}
    criteria = with_ends(problem.document["criteria"], {table.unknowns[j]: each for j, each in ends.items()})
    swings = "; ".join(f"{table.unknowns[j]} from {worst} to {best}" for j, (worst, best) in ends.items())
    guess = Guess(
        f"Read what is known as being about {swings}",
        "",
        "the options that could win span that much",
        "To change that, give each its worst and best.",
    )
    return {**problem.document, "criteria": criteria}, guess


def _is_exact(statement: Statement) -> bool:
    """An equality has a row twice, with opposite signs."""
    rows = np.column_stack([statement.rows, statement.bounds])
    return any((-row == rows).all(axis=1).any() for row in rows)


def _ranges(table: Table, cells: Array, options: Array) -> Array:
    """(criteria, 2): lowest and highest, from (criteria, options, 2) intervals.

    Where these options do not differ, the criterion keeps its own.
    """
    own = np.sort([(criterion.worst, criterion.best) for criterion in table.criteria])
    found = np.column_stack([cells[:, options, 0].min(axis=1), cells[:, options, 1].max(axis=1)])
    return np.where(np.ptp(found, axis=1, keepdims=True) > 0, found, own)


def _swaying_options(problem: TableProblem, cells: Array, contenders: Array, named: Array) -> list[int]:
    """Some at one end of a range that seldom win, and without which the ranges would favour another."""
    table, random = problem.decision, random_for(0, 0, "ranges")
    weights = uniform_weights(problem.statements, len(table.criteria), SAMPLES, random)
    own_widths = np.abs(table.model.ranges[1] - table.model.ranges[0])

    def widths_of(options: Array) -> Array:
        return np.asarray(np.where(named, np.ptp(_ranges(table, cells, options), axis=1), own_widths))

    def chances_given(widths: Array) -> Array:
        """Of being best, on straight lines."""
        values = (table.partial_values[contenders] * own_widths / widths) @ weights
        return np.bincount(values.argmax(axis=0), minlength=len(contenders)) / SAMPLES

    widths = widths_of(contenders)
    now = chances_given(widths)
    for column, sign in product(np.flatnonzero(named), (1, -1)):
        order = np.argsort(sign * table.levels[contenders, column])
        for count in range(1, 1 + min(len(order) // 2, len(order) - 2, MOST_SWAYING)):
            if now[order[count - 1]] >= LOSING:
                break
            narrower = widths_of(contenders[order[count:]])
            if widths[column] > STRETCH * narrower[column] and (chances_given(narrower) - now).max() > UPSET:
                return [int(option) for option in contenders[order[:count]]]
    return []


def _far_options(table: Table, ranges: Array, named: Array) -> list[int]:
    """Those further beyond these ranges than any level may be."""
    low, high = ranges.T
    beyond = np.maximum(low - table.levels, table.levels - high) / (high - low)
    return np.flatnonzero((beyond[:, named] > BEYOND - 1).any(axis=1)).tolist()


def written_ends(criterion: Criterion, ends: Sequence[float]) -> list[str]:
    """The worst and the best, as a problem file writes them."""
    scale, mark = (100, "%") if criterion.percent else (1, "")
    low, high = (scale * end for end in ends)
    # An end that is not short comes from an interval, whose later digits would mean nothing.
    decimals = 2 - math.floor(math.log10(high - low))
    kept = [
        end if float(f"{end:.8g}") == float(f"{end:.12g}") else round(end, decimals) for end in (low, high)
    ]
    texts = [f"{end:.12g}{mark}" for end in kept]
    return texts if criterion.best > criterion.worst else texts[::-1]


def _advice(subject: str, table: Table, ranges: Array, columns: Array) -> str:
    lines = [
        "  {}: {{worst: {}, best: {}}}".format(table.unknowns[j], *written_ends(table.criteria[j], ranges[j]))
        for j in np.flatnonzero(columns)
    ]
    cause = f"{subject} needs each worst and best to be stated, or its meaning would change with the options."
    heading = "each in its own branch:" if table.tree else "criteria:"
    return "\n".join([f"{cause} For example:", heading, *lines])
