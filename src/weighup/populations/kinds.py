"""What each kind of problem gets from the population model."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from weighup.populations.fit import Fit
from weighup.populations.interview_tasks import Respondent, coded_outcomes, coded_table
from weighup.populations.outcome_fit import OutcomeFit
from weighup.populations.parameters import Coding
from weighup.populations.table_fit import TableFit
from weighup.problem import Problem, TableProblem


class FitKind(NamedTuple):
    coded: Callable[[Any, Sequence[Respondent]], tuple[Coding, Any]]  # from the problem, and its interviews
    fit: type[Fit]


def fit_kind_of(problem: Problem) -> FitKind:
    """By whether its people differ in weights or in utilities."""
    if isinstance(problem, TableProblem):
        return FitKind(coded_table, TableFit)
    return FitKind(coded_outcomes, OutcomeFit)
