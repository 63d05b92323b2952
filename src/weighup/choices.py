"""What there is to choose between today. Plans that differ only in a later step are one choice."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import Belief, equally_weighted
from weighup.decisions.base import Appraisal
from weighup.decisions.diagrams.diagram import StrategyAppraisal
from weighup.decisions.diagrams.first_choices import have_same_worth, twins
from weighup.decisions.diagrams.strategies import Strategy
from weighup.numerics import Array, random_for
from weighup.problem import DiagramProblem, Problem

CLEAR = 0.75  # a leader less likely than this to be best is too close to call
RIVAL = 0.1  # the chance of being best that earns a mention
PRIOR_SAMPLES = 4000  # a plan that suits 1 person in 1,000 is then nearly always found


class Choice(NamedTuple):
    strategy: int  # the best on average of those that begin so
    chance: float  # that the best one of all does


@dataclass(frozen=True, eq=False)
class Choices:
    appraisal: Appraisal  # that numbers the strategies
    ranked: Sequence[Choice]  # from best to worst on average
    equal: Sequence[Choice] = ()  # those whose plans have the very same worth as the first's, for everyone

    @property
    def rest(self) -> list[Choice]:
        """All but the first and its equals."""
        return [each for each in self.ranked[1:] if each not in self.equal]

    @property
    def leading_chance(self) -> float:
        """That of the first, or of an equal that has more."""
        return max(each.chance for each in (self.ranked[0], *self.equal))

    @property
    def close(self) -> list[Choice]:
        """Those of the rest that are too close to the first to call."""
        rest = self.rest
        places = close_to_first([self.leading_chance, *(each.chance for each in rest)])
        return [rest[place - 1] for place in places]


def close_to_first(chances: Sequence[float], is_doubted: bool = False) -> list[int]:
    """The places of those that are too close to the first to call, the likeliest first."""
    if len(chances) < 2:
        return []
    others = sorted(range(1, len(chances)), key=lambda place: -chances[place])
    if chances[0] >= CLEAR and not is_doubted:
        return [place for place in others if chances[place] >= CLEAR]
    return others[:1] + [place for place in others[1:] if chances[place] >= RIVAL]


@singledispatch
def choices_of(problem: Problem, belief: Belief, order: Array) -> Choices:
    """`order` is that of the belief's own strategies."""
    chances = belief.average(belief.appraisal.wins).clip(0, 1)[order]
    return Choices(belief.appraisal, list(map(Choice, order.tolist(), chances.tolist())))


@choices_of.register
def _diagram_choices(problem: DiagramProblem, belief: Belief, order: Array) -> Choices:
    """With the plans that suit other people, since a patient wants to see what they have rejected."""
    own = belief.appraisal
    assert isinstance(own, StrategyAppraisal)
    plans = distinct_plans([*own.plans, *usual_plans(problem)])
    plans += tuple(twin for _, twin in twins_of(plans))
    appraisal = problem.decision.appraise(belief.samples, belief.weights, replace(own, plans=plans))
    members: dict[Hashable, list[int]] = {}
    for strategy in (int(order[0]), *np.argsort(-appraisal.means, kind="stable").tolist()):
        members.setdefault(plans[strategy].first_rules, []).append(strategy)
    # Where there are too many strategies to list, those listed stand for the rest.
    covered = float(belief.average(np.any(appraisal.wins, axis=0)))
    ranked = []
    for strategies in members.values():
        share = float(belief.average(np.any(appraisal.wins[strategies], axis=0)))
        ranked.append(Choice(strategies[0], min(share / covered, 1) if share else 0.0))
    first = plans[ranked[0].strategy]
    equal = [each for each in ranked[1:] if have_same_worth(plans[each.strategy], first)]
    return Choices(appraisal, ranked, equal)


def distinct_plans(plans: Sequence[Strategy]) -> tuple[Strategy, ...]:
    """The first of each that has the same worth for everyone."""
    found: dict[bytes, Strategy] = {}
    for plan in plans:
        found.setdefault(plan.coefficients.tobytes(), plan)
    return tuple(found.values())


def twins_of(plans: Sequence[Strategy]) -> list[tuple[int, Strategy]]:
    """The first steps that only tie, which no solver lists. Each has the place of the plan it equals."""
    found: list[tuple[int, Strategy]] = []
    for place, plan in enumerate(plans):
        for twin in twins(plan):
            known = [*plans, *(each for _, each in found)]
            if not any(
                each.first_rules == twin.first_rules and have_same_worth(each, twin) for each in known
            ):
                found.append((place, twin))
    return found


def usual_plans(problem: DiagramProblem) -> Sequence[Strategy]:
    """Those that are best for someone, before any answer."""

    def find() -> Sequence[Strategy]:
        people = problem.draw(PRIOR_SAMPLES, random_for(0, 0, "plans"))
        return problem.decision.appraise(people, equally_weighted(PRIOR_SAMPLES)).plans

    return problem.kept("usual plans", find)
