"""What each kind of problem adds to a kit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, singledispatch

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.choices import distinct_plans, twins_of, usual_plans
from weighup.decisions.base import Appraisal, Decision
from weighup.decisions.diagrams.diagram import Diagram, StrategyAppraisal
from weighup.decisions.diagrams.first_choices import have_same_worth
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.outcomes import OutcomeDecision
from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.presentation.aid.kit import Kit, PlanPlaces
from weighup.presentation.aid.packing import SparseForm, sparse
from weighup.presentation.descriptions import description_of
from weighup.presentation.patients.outcome_tables import OutcomeTable
from weighup.problem import DiagramProblem, Problem
from weighup.questions.denominators import risk_totals


class TableKit(Kit):
    EXTRA_BYTES = 60_000  # a table's steps follow its cells, so each kit has its own gaps for every question

    @classmethod
    def shown_alike(cls, problems: Sequence[Problem]) -> Sequence[Problem]:
        """Each risk gets the largest denominator that any of them needs, so that no patient sees two."""
        if len(problems) < 2:
            return problems
        tables = [_table(problem) for problem in problems]
        totals: dict[str, int] = {}
        for table, problem in zip(tables, problems, strict=True):
            for name, total in risk_totals(table, problem.usual_questions[0]).items():
                totals[name] = max(total, totals.get(name, 0))
        alike = []
        for table, problem in zip(tables, problems, strict=True):
            criteria = tuple(replace(each, least_total=totals.get(each.name, 0)) for each in table.criteria)
            alike.append(replace(problem, decision=replace(table, criteria=criteria)))
        return alike

    def extras(self, belief: Belief) -> Array:
        """Sorting compares the options' values with the categories' boundaries."""
        if self.goal != "sort":
            return super().extras(belief)
        table = belief.decision
        assert isinstance(table, Table)
        values = belief.stated(belief.appraisal.values[self.strategies])
        boundaries = belief.stated(table.boundaries(belief.samples))
        return np.vstack([super().extras(belief), values, boundaries])


class OutcomeKit(Kit):
    @property
    def _decision(self) -> OutcomeDecision:
        assert isinstance(self.problem.decision, OutcomeDecision)
        return self.problem.decision

    @property
    def terms(self) -> list[list[int]]:
        unknowns = self._decision.unknowns
        return [[unknowns.index(name) for name in monomial] for monomial in self._decision.model.monomials]

    @cached_property
    def _outcome_forms(self) -> Array:
        return np.asarray(self._decision.model.outcome_forms.toarray())

    def form_of(self, rows: list[int], factors: list[float]) -> SparseForm:
        return sparse(factors @ self._outcome_forms[rows])


class DiagramKit(OutcomeKit):
    @cached_property
    def _listed(self) -> Appraisal:
        """A diagram lists only strategies that suit someone, so it takes those of the rehearsals too."""
        problem, belief = self.problem, self.first.belief
        assert isinstance(problem, DiagramProblem) and isinstance(belief.appraisal, StrategyAppraisal)
        rehearsed = [plan for each in self.rehearsals.appraisals for plan in _plans(each)]
        plans = distinct_plans([*belief.appraisal.plans, *usual_plans(problem), *rehearsed])
        return problem.decision.appraise(
            belief.samples, belief.weights, replace(belief.appraisal, plans=plans)
        )

    @cached_property
    def _named(self) -> list[tuple[int, Strategy]]:
        """Those that it carries and then their twins, each with the place of the one whose values it has."""
        listed = _plans(self.belief.appraisal)
        carried = [listed[strategy] for strategy in self.strategies]
        twins = twins_of(carried) if self.goal == "choose" else []
        return [*enumerate(carried), *twins]

    @property
    def plans(self) -> list[PlanPlaces]:
        named = [plan for _, plan in self._named]
        steps = [plan.first_rules for plan in named]
        plans = []
        for strategy, plan in self._named:
            worth = next(place for place, other in enumerate(named) if have_same_worth(other, plan))
            plans.append(PlanPlaces(strategy, steps.index(plan.first_rules), worth))
        return plans

    @property
    def outcomes(self) -> OutcomeTable:
        own = self.belief.appraisal
        assert isinstance(own, StrategyAppraisal)
        plans = [plan for _, plan in self._named]
        named = replace(own, plans=plans, forms=np.array([plan.coefficients for plan in plans]))
        return description_of(self.problem).outcome_table(named, range(len(plans)))


def _table(problem: Problem) -> Table:
    assert isinstance(problem.decision, Table)
    return problem.decision


def _plans(appraisal: Appraisal) -> Sequence[Strategy]:
    assert isinstance(appraisal, StrategyAppraisal)
    return appraisal.plans


@singledispatch
def kit_class(decision: Decision) -> type[Kit]:
    """The one for its kind of decision."""
    raise NotImplementedError(type(decision))


kit_class.register(Table, lambda decision: TableKit)
kit_class.register(OutcomeDecision, lambda decision: OutcomeKit)
kit_class.register(Diagram, lambda decision: DiagramKit)
