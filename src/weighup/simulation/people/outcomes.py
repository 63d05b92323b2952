"""Simulated people who have a utility for each outcome."""

import math
from dataclasses import dataclass

import numpy as np

from weighup.beliefs.learning import Ratings
from weighup.decisions.health.states import elicited_rows, is_burden
from weighup.decisions.outcomes import OutcomeDecision
from weighup.numerics import Array, Random
from weighup.problem import DiagramProblem, HealthProblem
from weighup.questions.base import Question
from weighup.questions.stakes import Stakes
from weighup.result import Result
from weighup.simulation.people.base import Person, Truth, from_prior
from weighup.simulation.valuations import valuations


@dataclass(frozen=True, eq=False)
class OutcomePerson(Person):
    decision: OutcomeDecision
    estimates: Array

    def stakes(self, question: Question) -> Stakes:
        return question.stakes(self.decision, self._worth)

    def loss(self, result: Result) -> float:
        # Only the solver can say what a strategy is worth, and it is tested against enumeration.
        alone = result.belief.facing(self.estimates[:, None])
        return float(result.policy.goal.losses(result.belief, alone)[0])

    def truth(self) -> Truth:
        return Truth(self.estimates, worths=np.empty(0), wins=np.empty(0))

    def _worth(self, outcome: str, amount: float) -> float:
        own = dict(zip(self.decision.unknowns, self.estimates.tolist(), strict=True))
        terms = self.decision.outcomes[self.decision.index[outcome]].utility.items()
        return amount * float(sum(factor * math.prod(own[name] for name in names) for names, factor in terms))


def diagram_crowd(
    problem: DiagramProblem, crowd: str, size: int, random: Random, given: Ratings | None = None
) -> list[Person]:
    """Their utilities are as the diagram's author expects, unless they are given."""
    known = given.values if given else from_prior(problem.in_classic(), size, random)
    return [OutcomePerson(problem.decision, utilities) for utilities in known]


def health_crowd(
    problem: HealthProblem, crowd: str, size: int, random: Random, given: Ratings | None = None
) -> list[Person]:
    """They value states as real people do, unless the problem says how."""
    decision = problem.decision
    if given:
        known = given.values
    elif problem.prior or problem.statements or problem.usual_ranges:
        known = from_prior(problem, size, random)
    else:
        ranges = np.array(list(map(problem.usual_range, decision.unknowns))).reshape(-1, 2).T
        are_burdens = np.array(
            [is_burden(decision.outcomes[row]) for row in elicited_rows(decision)], dtype=bool
        )
        known = np.array([valuations(ranges, are_burdens, random) for _ in range(size)])
    return [OutcomePerson(decision, utilities) for utilities in known]
