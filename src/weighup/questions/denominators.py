"""Each risk's denominator, such as 100 in "3 in 100". One that changed between questions would mislead."""

from functools import lru_cache

import numpy as np

from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.questions.levels import spans
from weighup.questions.option_pairs import shown_figures
from weighup.values.steps import Steps

TOTALS = (100, 1_000, 10_000, 100_000, 1_000_000)  # powers of ten, which are the easiest to compare


def are_whole(risks: Array, total: int) -> Array:
    """Whether each risk is a whole number out of the total."""
    return np.asarray(np.abs(risks * total - np.round(risks * total)) <= 1e-7)


def least_total(risks: Array) -> int:
    """The smallest denominator that shows all these risks exactly."""
    return next((total for total in TOTALS if are_whole(risks, total).all()), TOTALS[-1])


@lru_cache(maxsize=1024)  # every question about a risk asks again
def tradeoff_total(steps: Steps) -> int:
    """The denominator of every level that a trade-off can show."""
    if steps.rungs:
        return least_total(np.concatenate([steps.rungs.inner, steps.rungs.outer, steps.rungs.own]))
    straight = spans(steps.criterion)
    return least_total(np.concatenate([straight.worse, straight.better]))


def risk_totals(table: Table, kind: str) -> dict[str, int]:
    """For each risk, in all questions of this kind.

    They share one, unless that would write a common risk as thousands in 100,000.
    """
    own = {}
    for column, criterion in enumerate(table.criteria):
        if not criterion.risk:
            continue
        if kind == "tradeoff":
            own[criterion.name] = tradeoff_total(table.model.steps[column])
        elif kind == "options":
            own[criterion.name] = least_total(shown_figures(table, column))
        else:
            own[criterion.name] = least_total(np.array([criterion.worst, criterion.best]))
        own[criterion.name] = max(own[criterion.name], criterion.least_total)
    shared = max(own.values(), default=TOTALS[0])
    return {name: shared if shared <= 10 * total else total for name, total in own.items()}
