"""A person's parameters: those of their values, and then those of their manner of answering."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weighup.answers.luce import TaskManner
from weighup.numerics import Array, kernel
from weighup.populations.parameters import Coding, ParameterPrior
from weighup.populations.tasks import SAME, Tasks

# Each is a log, or for the lapse and fear a logit.
PRECISION = ParameterPrior(1.5, 0.7, 0.9)  # centred on a power of 4.5 for gain over loss
# Centred on 3% of answers at random, with room for a few who lapse often.
LAPSE = ParameterPrior(-3.5, 1.0, 1.6)
BLUR = ParameterPrior(-3.0, 1.5, 1.5)  # centred on 5% of the scale
# Where the size of a person's values is free, it says how blurred they are.
SHARED_BLUR = ParameterPrior(-1.5, 2.0)
FEAR = ParameterPrior(-3.0, 1.0, 1.5)  # centred on 0.05, which is hardly any, until answers show more
# Wide, since people differ much in how readily they say "about the same".
TIE = ParameterPrior(-2.0, 2.0, 1.2)
# Sharpness grows with blur, so that precision stays the slope at a shortfall of about this size.
USUAL_SHORTFALL = 0.25
LARGEST_LOG = 12.0  # keeps a wild leap within single precision


@dataclass(frozen=True, eq=False)
class Model:
    coding: Coding
    has_fear: bool
    has_ties: bool

    @classmethod
    def of(cls, coding: Coding, tasks: Tasks) -> "Model":
        """With only the parameters that these answers can speak to."""
        return cls(coding, bool(tasks.risk.any()), bool((tasks.answer == SAME).any()))

    @cached_property
    def _manner_rows(self) -> Array:
        return np.flatnonzero([True, True, True, self.has_fear, self.has_ties])

    @property
    def parameters(self) -> tuple[ParameterPrior, ...]:
        blur = BLUR if self.coding.HAS_SCALE else SHARED_BLUR
        manner = PRECISION, blur, LAPSE, FEAR, TIE
        return (*self.coding.parameters, *(manner[row] for row in self._manner_rows))

    def values_of(self, points: Array) -> Array:
        return points[: len(self.coding.parameters)]

    def manner_of(self, points: Array) -> Array:
        """(5, people), as the fields of TaskManner. Blur is for a scale of 1, and lean for a risk of 1."""
        logs = np.zeros((5, points.shape[1]), np.float32)
        logs[self._manner_rows] = points[len(self.coding.parameters) :]
        return _manner(logs, np.exp(np.minimum(logs[:4], np.float32(LARGEST_LOG))))

    def lapses(self, points: Array) -> Array:
        """(people,): the chance of an answer at random."""
        return TaskManner(*self.manner_of(points)).lapse

    def slopes_of(self, manner: Array, in_manner: Array) -> Array:
        """Carries slopes back through `manner_of`."""
        return np.asarray(_slopes(manner, in_manner)[self._manner_rows])


@kernel
def _manner(logs: Array, exponentials: Array) -> Array:
    manner, one = logs.copy(), np.float32(1)
    for person in range(logs.shape[1]):
        precision, blur, odds = exponentials[0, person], exponentials[1, person], exponentials[2, person]
        manner[0, person] = precision * (one + blur / np.float32(USUAL_SHORTFALL))
        manner[1, person] = blur
        manner[2, person] = odds / (one + odds)
        manner[3, person] = exponentials[3, person] / (one + exponentials[3, person])
    return manner


@kernel
def _slopes(manner: Array, in_manner: Array) -> Array:
    slopes, one = in_manner.copy(), np.float32(1)
    for person in range(manner.shape[1]):
        sharpness, blur, lapse = manner[0, person], manner[1, person], manner[2, person]
        slopes[0, person] *= sharpness
        slopes[1, person] = blur * (
            in_manner[1, person] + slopes[0, person] / (blur + np.float32(USUAL_SHORTFALL))
        )
        slopes[2, person] *= lapse * (one - lapse)
        slopes[3, person] *= manner[3, person] * (one - manner[3, person])
    return slopes
