"""A space is all the values that a person might have. It owns the prior over them, and its chain."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import AnswerModel
from weighup.beliefs.chain import Chain
from weighup.beliefs.priors import LevelRatings, UsualCurve
from weighup.numerics import Array, Random
from weighup.values.base import ValueModel


class Space(ABC):
    """A state is (rows, samples), in whatever coordinates move best."""

    @abstractmethod
    def start(self, size: int, random: Random) -> Array: ...

    @abstractmethod
    def samples(self, state: Array) -> Array:
        """As the value model takes them, in single precision."""

    @abstractmethod
    def move(self, state: Array, likelihood: Likelihood, answering: AnswerModel, random: Random) -> Array:
        """Spreads out copies, and keeps prior × likelihood as it is."""

    @abstractmethod
    def people_with(self, estimates: Array, random: Random) -> Array:
        """Samples that have these (names, samples) weights or utilities, and are otherwise from the prior."""

    def rated(self, samples: Array) -> dict[str, LevelRatings]:
        """Each curve that differs between people, at a few levels."""
        return {}

    def with_curves(self, usual: Mapping[str, UsualCurve]) -> "Space":
        """For a population whose curves are like these."""
        return self

    def draw(self, size: int, random: Random) -> Array:
        """Samples from the prior."""
        return self.samples(self.start(size, random))


class PlainSpace(Space):
    """Where a person is nothing but their weights, or their utilities, and one chain moves them."""

    def __init__(self, values: ValueModel, chain: Chain) -> None:
        self._values, self.chain = values, chain

    def start(self, size: int, random: Random) -> Array:
        return self.chain.start(size, random)

    def samples(self, state: Array) -> Array:
        return self.chain.samples(state)

    def move(self, state: Array, likelihood: Likelihood, answering: AnswerModel, random: Random) -> Array:
        def log_likelihood(samples: Array) -> Array:
            return np.asarray(np.log(answering.shares @ likelihood.by_kind(answering, self._values, samples)))

        return self.chain.move(state, log_likelihood, likelihood.rows, random)

    def people_with(self, estimates: Array, random: Random) -> Array:
        return estimates.astype(np.float32)
