"""What only a result about a table holds."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from weighup.analysis.curves import LearnedCurve, learned_curves, slopes
from weighup.analysis.explanation import EvidenceDoubt, evidence_doubt
from weighup.analysis.frontier import Frontier, frontier
from weighup.analysis.subtotals import Subtotal, subtotals
from weighup.findings.base import Findings
from weighup.goals import Sort
from weighup.numerics import Array, Random
from weighup.problem import TableProblem


class TableFindings(Findings):
    problem: TableProblem

    @cached_property
    def curves(self) -> Mapping[str, LearnedCurve]:
        return learned_curves(self.problem.decision, self.belief, whole_range=self.goal == "measure")

    @cached_property
    def slopes(self) -> Mapping[str, float]:
        return slopes(self.problem.decision, self.belief)

    @cached_property
    def categories(self) -> Mapping[str, str]:
        table = self.problem.decision
        if table.categories is None:
            return {}
        placed = Sort(self.problem).categories(self.belief)
        return {option: table.categories.names[c] for option, c in zip(table.options, placed, strict=True)}

    @cached_property
    def subtotals(self) -> Mapping[str, Subtotal]:
        return subtotals(self.problem.decision, self.belief)

    @cached_property
    def frontier(self) -> Frontier | None:
        table = self.problem.decision
        if table.cost is None or not table.options:
            return None
        return frontier(table, table.cost, self.problem.evidence, self.belief)

    def evidence(self, best: int) -> EvidenceDoubt | None:
        table = self.problem.decision
        if not table.uncertain:
            return None
        return evidence_doubt(table, self.problem.evidence, self.belief, best, self.seed)

    def drawn_winners(self, random: Random) -> Array | None:
        if not self.problem.decision.uncertain:
            return None
        return np.asarray(self.problem.evidence.values(self.belief.samples, random).argmax(axis=0))
