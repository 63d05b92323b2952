"""Scores questions by the share of the doubt that their answers are expected to remove."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import Sides
from weighup.beliefs.belief import FallibleBelief
from weighup.goals import Focus
from weighup.numerics import Array, Random, resample
from weighup.questions.base import Question

# Questions are picked as if careful people were this many times as common as they are. That shortens their
# interviews, and lengthens others' by about 2%. The result and its loss take no such liberty.
OPTIMISM = 6.0
SCREENING_SAMPLES = 512  # few, since the leaders are scored again on all the samples


class Aim(Protocol):
    """A goal, or a policy that adds to one."""

    def focus(self, belief: FallibleBelief, weights: Array) -> Focus: ...


class Scorer:
    """For one step. A search screens many questions roughly, and then scores the leaders exactly."""

    def __init__(self, belief: FallibleBelief, aim: Aim, random: Random) -> None:
        self.belief, self.random = belief, random
        self._weights, self._kinds = belief.with_more_careful(OPTIMISM)
        self._focus = aim.focus(belief, self._weights.astype(np.float32))
        # Scaled to about 1, since a diagram's units can be anything.
        targets = self._focus.targets
        scale = float(np.abs(targets @ self._weights.astype(targets.dtype)).max()) or 1.0
        # (samples, targets), each row times its sample's weight.
        self.targets = np.multiply(targets.T, self._weights[:, None] / scale, dtype=np.float32, order="C")

    @cached_property
    def kind_shares(self) -> Array:
        return np.asarray(self._kinds @ self._weights)

    @cached_property
    def screening(self) -> tuple[Array, Array]:
        """A few samples with their targets. They include those that carry most of the doubt."""
        sizes = np.abs(self.targets)
        totals = np.ones(len(sizes), np.float32) @ sizes + 1e-30
        # Importance sampling: half by weight, and half by each sample's mean share of the targets.
        odds = self._weights + sizes @ (1 / (len(totals) * totals))
        few = resample(odds, SCREENING_SAMPLES, self.random)
        targets = self.targets[few] * (odds.sum() / SCREENING_SAMPLES / odds[few, None])
        return self.belief.samples.take(few, axis=1), targets.astype(np.float32)

    def removed(self, with_a: Array, targets: Array) -> Array:
        """`with_a` is (..., targets): the sums of these targets over those who would take side A."""
        total = np.ones(len(targets), np.float32) @ targets
        doubt = self._focus.doubt
        return np.asarray(1 - (doubt(with_a) + doubt(total - with_a)) / max(float(doubt(total)), 1e-30))

    def of_sides(self, sides: Sides) -> Array:
        """With the very answer model that the update will use."""
        return self.removed(self.belief.answering.says_a(sides, self._kinds) @ self.targets, self.targets)

    def of_questions(self, questions: Sequence[Question]) -> Array:
        decision = self.belief.decision
        asked = Likelihood.of(
            [(contrast, "a") for each in questions if (contrast := each.contrast(decision))]
        )
        return self.of_sides(asked.sides(asked.gaps(decision.model, self.belief.samples)))
