"""A belief about someone who may have changed since they last answered.

It is a mixture of hypotheses about which of their earlier answers still hold. Each hypothesis is an ordinary
belief with samples of its own, so every chain serves as it is, and an unlikely one never dies out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.beliefs.belief import FallibleBelief, equally_weighted
from weighup.numerics import Array, Random, resample
from weighup.questions.base import Contrast

# The chances, before any new answer, that everything has changed and that one weight or utility has.
WHOLE_CHANGE, PARTIAL_CHANGE = 0.15, 0.15
MOST_PARTS = 8  # more weights or utilities than this are loosened several at a time
MOST_CARRIED, LEAST_CARRIED = 3, 0.02  # of the last recheck's hypotheses: how many, and how likely
FEWEST_SAMPLES, MOST_SAMPLES = 512, 4096  # of one hypothesis

Answers = tuple[tuple[Contrast, str], ...]


class Hypothesis(NamedTuple):
    """About which of the earlier answers still hold."""

    chance: float
    is_change: bool
    belief: FallibleBelief  # given the earlier answers that still hold, and all the new ones


@dataclass(frozen=True, eq=False)
class LoosenedBelief(FallibleBelief):
    """Its samples are those of all the hypotheses, side by side. Its `answers` are the new ones."""

    hypotheses: tuple[Hypothesis, ...]

    @classmethod
    def of(cls, hypotheses: Sequence[Hypothesis], answers: Answers) -> "LoosenedBelief":
        """The hypotheses' chances need not add up to 1."""
        total = sum(each.chance for each in hypotheses)
        hypotheses = tuple(each._replace(chance=each.chance / total) for each in hypotheses)
        beliefs = [each.belief for each in hypotheses]
        return cls(
            decision=beliefs[0].decision,
            samples=np.hstack([belief.samples for belief in beliefs]),
            weights=np.concatenate([each.chance * each.belief.weights for each in hypotheses]),
            space=beliefs[0].space,
            state=np.empty(0),  # each hypothesis moves its own
            answering=beliefs[0].answering,
            answers=answers,
            kinds=np.hstack([belief.kinds for belief in beliefs]),
            hypotheses=hypotheses,
        )

    @property
    def chance_changed(self) -> float:
        """That the person has changed in anything."""
        return sum(each.chance for each in self.hypotheses if each.is_change)

    @property
    def has_changed(self) -> Array:
        """(samples,): whether each is of someone who has changed."""
        sizes = [len(each.belief.weights) for each in self.hypotheses]
        return np.repeat([each.is_change for each in self.hypotheses], sizes)

    @property
    def likeliest(self) -> FallibleBelief:
        """The belief of the likeliest hypothesis."""
        return max(self.hypotheses, key=lambda each: each.chance).belief

    def given(self, contrast: Contrast, answer: str, random: Random) -> "LoosenedBelief":
        """Each hypothesis gains or loses by how well it foresaw the answer."""
        weighed = []
        for hypothesis in self.hypotheses:
            belief, foreseen = hypothesis.belief.reweighted(contrast, answer)
            weighed.append(Hypothesis(hypothesis.chance * foreseen, hypothesis.is_change, belief))
        total = sum(each.chance for each in weighed)
        renewed = []
        for hypothesis in weighed:
            size = _samples_for(hypothesis.chance / total)
            if hypothesis.belief.is_thin or size > 2 * len(hypothesis.belief.weights):
                hypothesis = hypothesis._replace(belief=hypothesis.belief.renewed(size, random))
            renewed.append(hypothesis)
        return self.of(renewed, (*self.answers, (contrast, answer)))

    def renewed(self, size: int, random: Random) -> "LoosenedBelief":
        """The same belief, as `size` equally likely samples."""
        picks = resample(np.array([each.chance for each in self.hypotheses]), size, random)
        drawn = [
            Hypothesis(count, hypothesis.is_change, _renewed(hypothesis.belief, count, random))
            for hypothesis, count in zip(self.hypotheses, np.bincount(picks).tolist(), strict=False)
            if count
        ]
        return self.of(drawn, self.answers)


def loosened(earlier: FallibleBelief, random: Random) -> LoosenedBelief:
    """Allows for a change since the answers behind this belief, which may be a loosened one itself."""
    carried = _carried(earlier)
    total = sum(each.chance for each in carried)
    unchanged = 1 - WHOLE_CHANGE - PARTIAL_CHANGE
    hypotheses = [Hypothesis(unchanged * each.chance / total, False, each.belief) for each in carried]
    parts = _without_each_part(carried[0].belief)
    changes = [(PARTIAL_CHANGE / len(parts), answers) for answers in parts]
    changes.append((WHOLE_CHANGE + PARTIAL_CHANGE - sum(chance for chance, _ in changes), ()))
    for chance, answers in changes:
        size = _samples_for(2 * chance)  # the first questions are aimed at these few
        belief = FallibleBelief.before_answers(
            earlier.decision, earlier.space, earlier.answering, size, random
        )
        for contrast, answer in answers:
            belief = belief.given(contrast, answer, random)
        hypotheses.append(Hypothesis(chance, True, belief))
    return LoosenedBelief.of(hypotheses, ())


def names_asked(belief: FallibleBelief, answers: Answers) -> set[int]:
    """The numbers of the weights or utilities that these answers are about."""
    return set(belief.decision.model.names_in(Likelihood.of(answers).rows).tolist()) if answers else set()


def _carried(earlier: FallibleBelief) -> list[Hypothesis]:
    """The likeliest first. Without a limit, their number would grow with every recheck."""
    if not isinstance(earlier, LoosenedBelief):
        return [Hypothesis(1.0, False, earlier)]
    ranked = sorted(earlier.hypotheses, key=lambda each: -each.chance)
    return [each for each in ranked[:MOST_CARRIED] if each.chance >= LEAST_CARRIED]


def _without_each_part(belief: FallibleBelief) -> list[Answers]:
    """For each weight or utility that was asked about, the answers that would outlast a change in it."""
    subjects = [names_asked(belief, (each,)) for each in belief.answers]
    names = sorted(set().union(*subjects))
    parts = [set(names[first::MOST_PARTS]) for first in range(min(len(names), MOST_PARTS))]
    return [
        tuple(each for each, about in zip(belief.answers, subjects, strict=True) if not about & part)
        for part in parts
    ]


def _samples_for(chance: float) -> int:
    return max(FEWEST_SAMPLES, min(round(chance * MOST_SAMPLES), MOST_SAMPLES))


def _renewed(belief: FallibleBelief, size: int, random: Random) -> FallibleBelief:
    """A chain steers by the spread of its samples, so a few are picked from among more."""
    many = belief.renewed(max(size, FEWEST_SAMPLES), random)
    kept = resample(many.weights, size, random)
    return replace(
        many,
        samples=many.samples[:, kept],
        weights=equally_weighted(size),
        state=many.state[:, kept],
        kinds=many.kinds[:, kept],
    )
