"""A belief about one person, held as weighted samples."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import CAREFUL, RANDOM, AnswerModel
from weighup.beliefs.spaces import Space
from weighup.decisions.base import Appraisal, Decision
from weighup.numerics import Array, Random, effective_size, resample, weighted_sums
from weighup.questions.base import Contrast

THINNEST = 0.6  # the effective share of the samples below which they are renewed


@dataclass(frozen=True, eq=False)
class Belief:
    decision: Decision
    samples: Array  # (rows, samples), as the decision's value model takes them
    weights: Array  # (samples,), summing to 1
    among: Appraisal | None = field(default=None, kw_only=True)  # if so, only its strategies are listed

    @cached_property
    def appraisal(self) -> Appraisal:
        return self.decision.appraise(self.samples, self.weights, self.among)

    @cached_property
    def mean(self) -> Array:
        return self.average(self.samples)

    @cached_property
    def unit(self) -> Array:
        """(samples,): the difference in value that the stated scale calls 1."""
        return self.decision.model.unit(self.samples)

    @cached_property
    def measures(self) -> Array:
        return self.decision.model.measures(self.samples)

    @cached_property
    def undiluted_measures(self) -> Array:
        return self.decision.model.measures(self.samples, undiluted=True)

    def stated(self, values: Array) -> Array:
        """(..., samples) values, on the scale that the author stated."""
        return np.asarray((values - self.decision.model.origin(self.samples)) / self.unit)

    def average(self, quantities: Array) -> Array:
        """Over the last axis, which runs over the samples."""
        return weighted_sums(quantities, self.weights)

    def facing(self, people: Array) -> "Belief":
        """These (rows, people), choosing among this belief's strategies."""
        return Belief(self.decision, people, equally_weighted(people.shape[1]), among=self.appraisal)

    def unweighted(self, size: int, random: Random) -> Array:
        """(rows, size) equally likely samples."""
        return self.samples.take(resample(self.weights, size, random), axis=1)


def equally_weighted(size: int) -> Array:
    return np.full(size, 1 / size)


@dataclass(frozen=True, eq=False)
class FallibleBelief(Belief):
    """Given answers that may be wrong. How reliable the person is counts among the unknowns."""

    space: Space
    state: Array
    answering: AnswerModel
    answers: tuple[tuple[Contrast, str], ...]
    kinds: Array  # (kinds, samples): the chance of each kind of respondent, given each sample

    @classmethod
    def before_answers(
        cls, decision: Decision, space: Space, answering: AnswerModel, size: int, random: Random
    ) -> "FallibleBelief":
        state = space.start(size, random)
        kinds = np.broadcast_to(answering.shares[:, None], (len(answering.kinds), size))
        return cls(decision, space.samples(state), equally_weighted(size), space, state, answering, (), kinds)

    @property
    def chance_random(self) -> float:
        return float(self.answering.marks(RANDOM) @ self.average(self.kinds))

    def with_more_careful(self, factor: float) -> tuple[Array, Array]:
        """The `weights` and `kinds` that it would have if careful people were so many times as common."""
        joint = self.kinds * np.where(self.answering.marks(CAREFUL), factor, 1.0)[:, None]
        chance = joint.sum(axis=0)
        return self.weights * chance / (self.weights @ chance), joint / chance

    def chance_of_a(self, contrast: Contrast) -> float:
        asked = Likelihood.of([(contrast, "a")])
        sides = asked.sides(asked.gaps(self.decision.model, self.samples))
        return float(self.average(self.answering.says_a(sides, self.kinds)[0]))

    def joint_chances(self, contrast: Contrast, answer: str) -> Array:
        """(kinds, samples): the chance that each sample is of each kind, and gives this answer."""
        asked = Likelihood.of([(contrast, answer)])
        return np.asarray(self.kinds * asked.by_kind(self.answering, self.decision.model, self.samples))

    @property
    def is_thin(self) -> bool:
        return effective_size(self.weights) < THINNEST * len(self.weights)

    def given(self, contrast: Contrast, answer: str, random: Random) -> "FallibleBelief":
        """Reweight; then, if the samples have thinned out, resample and move."""
        reweighted, _ = self.reweighted(contrast, answer)
        return reweighted.renewed(len(self.weights), random) if reweighted.is_thin else reweighted

    def reweighted(self, contrast: Contrast, answer: str) -> tuple["FallibleBelief", float]:
        """The same samples after an answer, and the chance that this belief gave that answer."""
        answers = (*self.answers, (contrast, answer))
        joint = self.joint_chances(contrast, answer)
        chance = joint.sum(axis=0)
        weights = self.weights * chance
        foreseen = float(weights.sum())
        return replace(self, weights=weights / foreseen, answers=answers, kinds=joint / chance), foreseen

    def renewed(self, size: int, random: Random) -> "FallibleBelief":
        """The same belief, as `size` equally likely samples."""
        if not self.answers:
            return self.before_answers(self.decision, self.space, self.answering, size, random)
        likelihood = Likelihood.of(self.answers)
        copies = self.state.take(resample(self.weights, size, random), axis=1)
        state = self.space.move(copies, likelihood, self.answering, random)
        samples = self.space.samples(state)
        by_kind = likelihood.by_kind(self.answering, self.decision.model, samples)
        joint = self.answering.shares[:, None] * by_kind
        return replace(
            self,
            samples=samples,
            weights=equally_weighted(size),
            state=state,
            kinds=joint / joint.sum(axis=0),
        )
