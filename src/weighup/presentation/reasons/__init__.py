"""Why the best option or strategy leads, and what the answers say about the person."""

from functools import singledispatch

from weighup.decisions.base import Decision
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.health.years import Years
from weighup.decisions.table import Table
from weighup.presentation.reasons.base import MOST_ROWS, Reasons
from weighup.presentation.reasons.outcomes import DiagramReasons, OutcomeReasons, YearsReasons
from weighup.presentation.reasons.tables import TableReasons
from weighup.result import Result

__all__ = [
    "MOST_ROWS",
    "DiagramReasons",
    "OutcomeReasons",
    "Reasons",
    "TableReasons",
    "YearsReasons",
    "reasons_for",
]


def reasons_for(result: Result) -> Reasons:
    """Those for its kind of problem."""
    return _reasons(result.problem.decision, result)


@singledispatch
def _reasons(decision: Decision, result: Result) -> Reasons:
    raise NotImplementedError(type(decision))


_reasons.register(Table, TableReasons)
_reasons.register(Diagram, DiagramReasons)
_reasons.register(Years, YearsReasons)
