"""The default policy for someone who has come back, and may have changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weighup.analysis.changes import moves, names_known
from weighup.beliefs.belief import FallibleBelief
from weighup.beliefs.loosened import LoosenedBelief
from weighup.goals import TINY, Focus, Loss
from weighup.numerics import Array
from weighup.policies.auto.policy import Auto
from weighup.policies.base import BestScore, Conflict, ReasonToStop
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import Exchange, Question

FEWEST_ANSWERS = 2  # so that one slip cannot settle a recheck
SHARE_OF_ANSWERS = 0.25  # of the first interview's, that a recheck takes at least
UNCHANGED, CHANGED = 0.25, 0.85  # the chances of a change at which the matter is closed
MOST_EXTRA_ANSWERS = 5  # that are spent on finding out whether the person has changed, and in what
MOST_WATCHED = 8  # weights or utilities, whose directions one question is scored on


class Earlier(NamedTuple):
    """How the questions before a recheck went."""

    belief: FallibleBelief
    highest_loss: Loss
    answers: int  # in the first interview
    is_finished: bool


class Recheck(Auto):
    """Its beliefs are loosened ones, and it sees only the exchanges and losses since the recheck began."""

    def __init__(self, problem: Problem, settings: Settings, earlier: Earlier) -> None:
        super().__init__(problem, settings)
        self._earlier = earlier

    @property
    def fewest_answers(self) -> int:
        """That it takes to test for a change."""
        return max(FEWEST_ANSWERS, int(SHARE_OF_ANSWERS * self._earlier.answers))

    def focus(self, belief: FallibleBelief, weights: Array) -> Focus:
        """The goal's own questions need not reveal a change or its direction, so that doubt counts too."""
        assert isinstance(belief, LoosenedBelief)
        own = super().focus(belief, weights)
        if not self.insists(belief):
            return own
        marks = belief.has_changed[None] if belief.chance_changed < CHANGED else self._has_risen(belief)
        sides = np.vstack([marks, ~marks]).astype(np.float32)
        count = len(own.targets)
        per_doubt = 1 / max(float(own.doubt(own.targets @ weights)), TINY)
        per_overlap = 1 / max(float(_overlap(sides @ weights)), TINY)
        return Focus(
            np.vstack([own.targets, sides]),
            lambda sums: per_doubt * own.doubt(sums[..., :count]) + per_overlap * _overlap(sums[..., count:]),
        )

    def _has_risen(self, belief: LoosenedBelief) -> Array:
        """(watched, samples): whether each is above its earlier mean. Those that lean most are watched."""
        before, model = self._earlier.belief, belief.decision.model
        rows = sorted(names_known(before))
        means = before.average(model.estimates(before.samples, undiluted=True))
        has_risen = (model.estimates(belief.samples, undiluted=True) > means[:, None])[rows]
        leanings = np.abs(belief.average(has_risen) - 0.5)
        return np.asarray(has_risen[np.argsort(-leanings, kind="stable")[:MOST_WATCHED]])

    def insists(self, belief: FallibleBelief) -> bool:
        assert isinstance(belief, LoosenedBelief)
        if len(belief.answers) < self.fewest_answers:
            return True
        is_out_of_answers = len(belief.answers) >= self.fewest_answers + MOST_EXTRA_ANSWERS
        if is_out_of_answers or belief.chance_changed <= UNCHANGED:
            return False
        return belief.chance_changed < CHANGED or not moves(self._earlier.belief, belief)

    def target(self, losses: Sequence[Loss]) -> float | None:
        return super().target([self._earlier.highest_loss, *losses])

    def reason_to_stop(
        self, belief: FallibleBelief, losses: Sequence[Loss], best_score: BestScore
    ) -> str | None:
        assert isinstance(belief, LoosenedBelief)
        if self.insists(belief):
            return None
        if self._is_confirmed(belief, losses):
            return "confirmed"
        return super().reason_to_stop(belief, [self._earlier.highest_loss, *losses], best_score)

    def _is_confirmed(self, belief: LoosenedBelief, losses: Sequence[Loss]) -> bool:
        """The doubt that the earlier questions were content to leave is no reason to ask more now."""
        target = self.target(losses)
        if target is None or not self._earlier.is_finished or self.flags(belief):
            return False
        each_loss = belief.weights * self.goal.losses(belief, belief)
        share_from_change = each_loss[belief.has_changed].sum() / max(each_loss.sum(), TINY)
        return belief.chance_changed <= UNCHANGED and share_from_change * losses[-1].at_stake <= target

    def check(
        self, belief: FallibleBelief, exchanges: Sequence[Exchange], reason: ReasonToStop
    ) -> Question | None:
        """Answers that agree with the earlier ones are not random. Others may be, and look like a change."""
        assert isinstance(belief, LoosenedBelief)
        if belief.chance_changed < CHANGED and self._earlier.is_finished and not self.flags(belief):
            return None
        return super().check(belief, exchanges, reason)

    def holding(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> list[Exchange]:
        assert isinstance(belief, LoosenedBelief)
        held, decision = belief.likeliest.answers, self.problem.decision
        return [
            each if (each.question.contrast(decision), each.answer) in held else replace(each, answer="skip")
            for each in exchanges
        ]

    def conflicts(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> list[Conflict]:
        assert isinstance(belief, LoosenedBelief)
        return super().conflicts(belief.likeliest, self.holding(belief, exchanges))


def _overlap(masses: Array) -> Array:
    """Bhattacharyya's, summed over pairs of groups whose masses are the two halves of the last axis.

    It is least for a question that the groups of a pair would answer differently.
    """
    first, second = np.split(np.maximum(masses, 0), 2, axis=-1)
    return np.asarray(np.sqrt(first * second).sum(axis=-1))
