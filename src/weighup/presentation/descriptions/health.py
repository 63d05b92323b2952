"""What can be said of a problem that counts QALYs, whoever is asked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weighup.choices import usual_plans
from weighup.decisions.base import Appraisal
from weighup.decisions.health.states import FULL_HEALTH, elicited_rows, exposures, is_burden
from weighup.decisions.outcomes import Outcome
from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Grid
from weighup.presentation.descriptions.base import ProblemDescription
from weighup.presentation.descriptions.diagrams import DiagramDescription
from weighup.presentation.numbers import fixed, joined, number, span
from weighup.presentation.patients.outcome_tables import OutcomeTable, StrategyColumn, quoted
from weighup.problem import HealthDiagramProblem, HealthProblem, YearsProblem
from weighup.values.polynomials import is_constant


class HealthDescription(ProblemDescription):
    COUNTS_QALYS = True

    def measured_things(self) -> list[tuple[str, str]]:
        return [(name, "") for name in self.problem.decision.model.names]


class YearsDescription(HealthDescription):
    problem: YearsProblem

    def understood(self) -> tuple[list[str], Grid | None]:
        years = self.problem.decision
        rows = []
        for outcome, amounts in zip(years.outcomes, years.means.T, strict=True):
            if amounts.any():
                is_stated = is_constant(outcome.utility)
                utility = number(outcome.utility.get((), 0.0)) if is_stated else "to be asked"
                ends = span(number(amounts.min(), 3), number(amounts.max(), 3))
                unit = "times" if is_burden(outcome) else "years"
                rows.append([outcome.name, utility, f"{ends} {unit}"])
        grid = Grid(["State", "Utility", "Across the strategies"], rows)
        return [f"The strategies: {joined(years.strategies)}."], grid

    def outcome_table(self, appraisal: Appraisal, strategies: Sequence[int]) -> OutcomeTable:
        years = self.problem.decision
        shown = [row for row, each in enumerate(years.outcomes) if each.scope and years.means[:, row].any()]
        lived = [row for row in shown if not is_burden(years.outcomes[row])]
        amounts = np.column_stack([years.means[:, lived].sum(axis=1), years.means[:, shown]])
        places = _decimal_places(amounts)
        columns = [
            StrategyColumn(
                years.strategies[k], quoted(years.strategies[k]), [fixed(each, places) for each in amounts[k]]
            )
            for k in strategies
        ]
        rows = [_("All states together"), *(_label(years.outcomes[row]) for row in shown)]
        return OutcomeTable(_("What could happen"), [_years_caption(self.problem)], rows, columns)


class HealthDiagramDescription(HealthDescription, DiagramDescription):
    problem: HealthDiagramProblem

    def outcome_table(self, appraisal: Appraisal, strategies: Sequence[int]) -> OutcomeTable:
        """The author's events, or else the years in the states that are asked about."""
        chances = super().outcome_table(appraisal, strategies)
        diagram = self.problem.decision
        if diagram.events or not diagram.unknowns:
            return chances
        usual_forms = np.array([plan.coefficients for plan in usual_plans(self.problem)])
        places = _decimal_places(exposures(diagram, usual_forms))
        years = exposures(diagram, appraisal.forms[strategies])
        columns = [
            replace(column, cells=[fixed(each, places) for each in amounts])
            for column, amounts in zip(chances.columns, years, strict=True)
        ]
        rows = [_label(diagram.outcomes[row]) for row in elicited_rows(diagram)]
        captions = [
            _years_caption(self.problem),
            _("Years in full health, and in states that were not asked about, are left out."),
        ]
        return OutcomeTable(chances.title, captions, rows, columns)


def _years_caption(problem: HealthProblem) -> str:
    """A model may stop long before life does."""
    sentence = _("Years within {period}, on average over many people like you. Your own would be different.")
    return sentence.format(period=problem.period or _("the time that the figures cover"))


def _label(outcome: Outcome) -> str:
    if is_burden(outcome):
        return _("{burden} (how many times)").format(burden=outcome.name)
    return _("Full health") if outcome.name == FULL_HEALTH else outcome.name


def _decimal_places(amounts: Array) -> int:
    """For (strategies, rows): enough to show that each row has something."""
    largest = amounts.max(axis=0)
    least = min(largest[largest > 0].min(initial=1), np.ptp(amounts, axis=0).max() or 1)
    return int(np.clip(np.ceil(0.5 - np.log10(least)), 1, 4))
