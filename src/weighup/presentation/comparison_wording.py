"""A comparison of levels in words."""

from collections.abc import Mapping

import numpy as np

from weighup.decisions.table import Table
from weighup.language import _
from weighup.presentation.numbers import level_text
from weighup.presentation.wording import CardLine, Wording
from weighup.questions.comparisons import RATING_KINDS, Comparison
from weighup.questions.denominators import least_total, risk_totals
from weighup.values.criteria import Criterion, Level


def comparison_wording(question: Comparison, table: Table) -> Wording:
    """As a choice, or as a rating if its kind asks for a number."""
    criteria = [table.criteria[table.index[name]] for name in question.a if name in table.index]
    totals = _denominators(question, table)
    a = tuple(_line(each, question.a, question.b, totals) for each in criteria)
    b = tuple(_line(each, question.b, question.a, totals) for each in criteria)
    glossary = tuple(
        (criterion.name, criterion.description) for criterion in criteria if criterion.description
    )
    if question.kind not in RATING_KINDS:
        note = _("Everything else is the same.") if len(criteria) < len(table.criteria) else ""
        return Wording(question.prompt, a, b, note, glossary)
    prompt = _("Say that A's advantage in {first} is worth 1. What is B's advantage in {second} worth?")
    first, second = (next(entry.label for entry in card if entry.better) for card in (a, b))
    note = _("Give a number, such as 0.5 for half as much or 2 for twice as much.")
    if question.kind == "interval_swing":
        note = _("Give a range that you are sure of, such as 0.4 to 0.6.")
    return Wording(prompt.format(first=first, second=second), a, b, note, glossary, rating=True)


def _line(
    criterion: Criterion, side: Mapping[str, Level], other: Mapping[str, Level], totals: Mapping[str, int]
) -> CardLine:
    name = criterion.name
    is_better = criterion.ordered and bool(
        criterion.value(criterion.position(side[name])) > criterion.value(criterion.position(other[name]))
    )
    risk = (round(float(side[name]) * totals[name]), totals[name]) if criterion.risk else None
    return CardLine(name, level_text(criterion, side[name], totals.get(name)), is_better, risk)


def _denominators(question: Comparison, table: Table) -> dict[str, int]:
    """The interview's own, unless the question was asked of an earlier table and needs larger ones."""
    return {
        name: max(total, least_total(np.array([question.a[name], question.b[name]], dtype=float)))
        for name, total in risk_totals(table, question.kind).items()
        if name in question.a
    }
