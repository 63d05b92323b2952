"""A belief about one person, held as weighted samples."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from weighup.beliefs.chain import Chain
from weighup.decisions.base import Appraisal, Decision
from weighup.numerics import Array, Random, effective_size, resample
from weighup.questions.answering import CAREFUL, RANDOM, SHARES, Likelihood
from weighup.questions.base import Contrast

THINNEST = 0.6  # the effective share of the samples below which they are renewed


@dataclass(frozen=True, eq=False)
class Belief:
    decision: Decision
    samples: Array  # (unknowns, samples)
    weights: Array  # (samples,), summing to 1
    among: Appraisal | None = field(default=None, kw_only=True)  # if so, only its strategies are listed

    @cached_property
    def appraisal(self) -> Appraisal:
        return self.decision.appraise(self.samples, self.weights, self.among)

    @cached_property
    def mean(self) -> Array:
        return np.asarray(self.samples @ self.weights)

    def facing(self, people: Array) -> "Belief":
        """These (unknowns, people), choosing among this belief's strategies."""
        return Belief(self.decision, people, equally_weighted(people.shape[1]), among=self.appraisal)

    def unweighted(self, size: int, random: Random) -> Array:
        """(unknowns, size) equally likely samples."""
        return self.samples.take(resample(self.weights, size, random), axis=1)


def equally_weighted(size: int) -> Array:
    return np.full(size, 1 / size)


@dataclass(frozen=True, eq=False)
class FallibleBelief(Belief):
    """Given answers that may be wrong. How reliable the person is counts among the unknowns."""

    chain: Chain
    state: Array
    shares: Array  # of each kind of respondent, before any answer
    answers: tuple[tuple[Contrast, str], ...]
    fit: Array  # (respondents, samples): the chance of each kind of respondent, given each sample

    @classmethod
    def before_answers(
        cls, decision: Decision, chain: Chain, size: int, random: Random, shares: Array = SHARES
    ) -> "FallibleBelief":
        state = chain.start(size, random)
        fit = np.broadcast_to(shares[:, None], (len(shares), size))
        return cls(decision, chain.samples(state), equally_weighted(size), chain, state, shares, (), fit)

    @property
    def respondents(self) -> Array:
        """The chance that the person is each kind of respondent."""
        return np.asarray(self.fit @ self.weights)

    @property
    def chance_random(self) -> float:
        return float(self.respondents[RANDOM])

    def hopeful(self, factor: float) -> "FallibleBelief":
        """As if careful respondents were so many times as common."""
        joint = self.fit * np.where(np.arange(len(SHARES)) == CAREFUL, factor, 1.0)[:, None]
        chance = joint.sum(axis=0)
        hoped = replace(self, weights=self.weights * chance / (self.weights @ chance), fit=joint / chance)
        vars(hoped)["appraisal"] = self.appraisal  # the same strategies serve, and cost most to find
        return hoped

    def given(self, contrast: Contrast, answer: str, random: Random) -> "FallibleBelief":
        """Reweight; then, if the samples have thinned out, resample and move."""
        answers = (*self.answers, (contrast, answer))
        joint = self.fit * Likelihood.of(answers[-1:]).by_respondent(self.decision, self.samples)
        chance = joint.sum(axis=0)
        weights, size = self.weights * chance, len(chance)
        reweighted = replace(self, weights=weights / weights.sum(), answers=answers, fit=joint / chance)
        return reweighted if effective_size(weights) >= THINNEST * size else reweighted.renewed(size, random)

    def renewed(self, size: int, random: Random) -> "FallibleBelief":
        """The same belief, as `size` equally likely samples."""
        if not self.answers:
            return self.before_answers(self.decision, self.chain, size, random, self.shares)
        likelihood = Likelihood.of(self.answers)
        state = self.chain.move(
            self.state.take(resample(self.weights, size, random), axis=1),
            lambda samples: np.log(self.shares @ likelihood.by_respondent(self.decision, samples)),
            likelihood.rows,
            random,
        )
        samples = self.chain.samples(state)
        joint = self.shares[:, None] * likelihood.by_respondent(self.decision, samples)
        return replace(
            self, samples=samples, weights=equally_weighted(size), state=state, fit=joint / joint.sum(axis=0)
        )
