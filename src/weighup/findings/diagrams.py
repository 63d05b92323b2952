"""What only a result about a diagram holds."""

from collections.abc import Hashable

import numpy as np

from weighup.analysis.diagram_evidence import diagram_doubt, drawn_first_steps
from weighup.analysis.explanation import EvidenceDoubt
from weighup.decisions.diagrams.diagram import StrategyAppraisal
from weighup.findings.base import Findings
from weighup.numerics import Array, Random
from weighup.problem import DiagramProblem


class DiagramFindings(Findings):
    problem: DiagramProblem

    @property
    def _appraisal(self) -> StrategyAppraisal:
        appraisal = self.belief.appraisal
        assert isinstance(appraisal, StrategyAppraisal)
        return appraisal

    def evidence(self, best: int) -> EvidenceDoubt | None:
        """Its chance is for today's choice, whatever the later steps turn out to be."""
        diagram = self.problem.decision
        if not diagram.uncertainty:
            return None
        return diagram_doubt(diagram, self.belief, self._appraisal.plans[best], self.seed)

    def drawn_winners(self, random: Random) -> Array | None:
        """The plan that is best on average stands for all that begin as it does."""
        diagram, plans = self.problem.decision, self._appraisal.plans
        if not diagram.uncertainty:
            return None
        leaders: dict[Hashable, int] = {}
        for number in np.argsort(-self._appraisal.means, kind="stable").tolist():
            leaders.setdefault(plans[number].first_rules, number)
        standing = {number: plans[number] for number in leaders.values()}
        return drawn_first_steps(diagram, self.belief.samples, standing, random)
