"""The parts of a result that only some kinds of problem have."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, singledispatch

import numpy as np

from weighup.analysis.curves import LearnedCurve, learned_curves, slopes
from weighup.analysis.explanation import EvidenceDoubt, evidence_doubt
from weighup.beliefs.belief import Belief
from weighup.decisions.diagrams.strategies import Strategy
from weighup.errors import InputError
from weighup.goals import Loss, Sort
from weighup.numerics import Array
from weighup.problem import DiagramProblem, Problem, TableProblem

SOLUTION_WORK = 10**6  # samples × monomials


@dataclass(frozen=True)
class Shortlist:
    chance: float  # that the best fit is on it
    loss: Loss  # the most that taking any one of them is expected to lose, against the best of them

    @classmethod
    def of(cls, belief: Belief, strategies: list[int]) -> "Shortlist":
        values = belief.appraisal.values[strategies]
        regrets = values.max(axis=0) - values
        loss = Loss(float(belief.average(regrets / belief.unit).max()), float(belief.average(regrets).max()))
        holds_best = np.asarray(belief.appraisal.wins[strategies].any(axis=0))
        return cls(min(1.0, float(belief.average(holds_best))), loss)


@dataclass(frozen=True, eq=False)
class Findings:
    problem: Problem
    belief: Belief
    goal: str
    seed: int

    @cached_property
    def curves(self) -> Mapping[str, LearnedCurve]:
        return {}

    @cached_property
    def slopes(self) -> Mapping[str, float]:
        return {}

    @cached_property
    def categories(self) -> Mapping[str, str]:
        return {}

    def evidence(self, best: int) -> EvidenceDoubt | None:
        return None

    def solution(self, draw: Callable[[int], Array]) -> tuple[Strategy, float]:
        """`draw` gives so many samples of the belief."""
        raise InputError(f"{self.problem.title!r} is a {self.problem.NOUN}, not a diagram; use analyze")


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

    def evidence(self, best: int) -> EvidenceDoubt | None:
        table = self.problem.decision
        return (
            evidence_doubt(table, self.problem.evidence, self.belief, best, self.seed)
            if table.uncertain
            else None
        )


class DiagramFindings(Findings):
    problem: DiagramProblem

    def solution(self, draw: Callable[[int], Array]) -> tuple[Strategy, float]:
        diagram, model = self.problem.decision, self.problem.decision.model
        size = int(np.clip(SOLUTION_WORK // len(model.monomials), 4000, 100_000)) if model.names else 1
        mean = model.expanded(draw(size)).mean(axis=1)
        (best,) = diagram.best_for(mean[:, None])
        return best, float(best.coefficients @ mean)


@singledispatch
def findings_of(problem: Problem, belief: Belief, goal: str, seed: int) -> Findings:
    return Findings(problem, belief, goal, seed)


findings_of.register(TableProblem, TableFindings)
findings_of.register(DiagramProblem, DiagramFindings)
