"""Lays out the answers of weighup's own interviews for the model."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from weighup.numerics import random_for
from weighup.populations.outcome_coding import OutcomeCoding
from weighup.populations.parameters import Coding
from weighup.populations.table_coding import TableCoding
from weighup.populations.tasks import SAME, Tasks
from weighup.problem import OutcomeProblem, Problem, TableProblem
from weighup.questions.base import Contrast
from weighup.values.polynomials import Monomial

ANSWERS = {"a": 0, "b": 1, "same": SAME}
USUAL_PEOPLE = 2000  # drawn from the problem's prior, to centre the population's


class Respondent(NamedTuple):
    problem: Problem  # with their own parameters, on which the outcomes that they weighed may depend
    choices: Sequence[tuple[Contrast, str]]
    name: str
    covariates: Mapping[str, str]
    is_flagged: bool = False


def in_common(problem: Problem, own_problems: Sequence[Problem]) -> Problem | None:
    """The problem in whose terms everyone's contrasts must be, if their own will not do."""
    return None if all(own is problem for own in own_problems) else problem.for_any_figures()


def laid_out(coding: Coding, forms: Any, people: Sequence[Respondent]) -> Tasks:
    """Side A's parts are the gaps of its contrast, and side B's are all 0."""
    contrasts = [contrast for person in people for contrast, _ in person.choices]
    counts = np.array([len(contrast.gaps) for contrast in contrasts])
    gap = np.arange(counts.max())[:, None]
    side_a = np.where(gap < counts, 1 + counts.cumsum() - counts + gap, 0)
    return Tasks(
        forms=csr_array(vstack([csr_array((1, forms.shape[1])), forms])),
        parts=np.stack([side_a, np.zeros_like(side_a)], axis=1),
        is_shown=np.ones((2, len(counts)), dtype=bool),
        answer=np.array([ANSWERS[answer] for person in people for _, answer in person.choices]),
        person=np.repeat(np.arange(len(people)), [len(person.choices) for person in people]),
        may_tie=np.ones(len(counts), dtype=bool),
        risk=np.array([contrast.risk for contrast in contrasts], np.float32),
        scale=np.array([each.scale if coding.HAS_SCALE else 1.0 for each in contrasts], np.float32),
    )


def coded_table(problem: TableProblem, people: Sequence[Respondent]) -> tuple[Coding, Any]:
    """With everyone's gaps as sparse (gaps, features)."""
    coding = TableCoding(problem.decision.model)
    return coding, coding.forms(_gaps(people, coding.feature_count))


def coded_outcomes(problem: OutcomeProblem, people: Sequence[Respondent]) -> tuple[Coding, Any]:
    """With everyone's gaps as sparse (gaps, features)."""
    monomials: dict[Monomial, int] = {}
    gaps = []
    for person in people:
        assert isinstance(person.problem, OutcomeProblem)
        outcomes = person.problem.decision.outcomes
        for gap in (gap for contrast, _ in person.choices for gap in contrast.gaps):
            form: dict[int, float] = {}
            for row, factor in gap.items():
                for monomial, coefficient in outcomes[row].utility.items():
                    column = monomials.setdefault(monomial, len(monomials))
                    form[column] = form.get(column, 0.0) + factor * coefficient
            gaps.append(form)
    usual = problem.draw(USUAL_PEOPLE, random_for(0, 0, "population"))
    coding = OutcomeCoding(problem.decision.unknowns, problem.allowed.limits, list(monomials), usual)
    return coding, _sparse(gaps, len(monomials))


def _gaps(people: Sequence[Respondent], columns: int) -> Any:
    return _sparse(
        [gap for person in people for contrast, _ in person.choices for gap in contrast.gaps], columns
    )


def _sparse(forms: Sequence[Any], columns: int) -> Any:
    factors = [factor for form in forms for factor in form.values()]
    places = [place for form in forms for place in form]
    return csr_array((factors, places, np.cumsum([0, *map(len, forms)])), shape=(len(forms), columns))
