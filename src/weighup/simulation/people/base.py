"""What an experiment needs from any simulated person."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from weighup.numerics import Array, Random
from weighup.problem import Problem
from weighup.questions.base import Question
from weighup.questions.stakes import Stakes
from weighup.result import Result

FEWEST_DRAWN = 2000  # a chain needs company to reach its prior, however few people are wanted


class Truth(NamedTuple):
    """One person's figures, as a population's are defined."""

    estimates: Array  # importances or utilities
    worths: Array  # of each of a table's reported levels, above its criterion's first
    wins: Array  # for each of a table's options; tied ones share a win


class Person(ABC):
    estimates: Array  # their true weights or utilities

    @abstractmethod
    def stakes(self, question: Question) -> Stakes: ...

    @abstractmethod
    def loss(self, result: Result) -> float:
        """What they lose by acting on it, in its goal's terms."""

    @abstractmethod
    def truth(self) -> Truth:
        """What a fitted population should find, on average over such people."""


def from_prior(problem: Problem, size: int, random: Random) -> Array:
    """(people, names). Only the engine can draw from a stated prior, or within stated constraints."""
    drawn = problem.decision.model.estimates(problem.draw(max(size, FEWEST_DRAWN), random))
    return np.asarray(random.permutation(drawn.T)[:size], dtype=np.float64)
