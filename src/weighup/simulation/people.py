"""How simulated people answer. These are written apart from the engine's own model, which they test."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from weighup.decisions.base import Decision
from weighup.numerics import Array, Random
from weighup.questions.answering import Likelihood, margin
from weighup.questions.base import Answer, Question
from weighup.questions.comparisons import RATING_KINDS


@dataclass(frozen=True)
class Stakes:
    """A question as one person sees it."""

    gain: float  # from taking A
    loss: float
    log_ratio: float
    level: float  # the question's own log odds, such as a gamble's

    @classmethod
    def of(cls, question: Question, decision: Decision, person: Array) -> "Stakes":
        contrast = question.contrast(decision)
        assert contrast
        asked = Likelihood.of([(contrast, "a")])
        gain, loss = asked.forms @ decision.features(person[:, None], asked.rows)
        sizes = asked.forms.clip(0).sum(axis=1)
        return cls(
            float(gain[0]),
            float(loss[0]),
            float(margin(gain[None], loss[None])[0, 0]),
            math.log(sizes[1] / sizes[0]),
        )

    @property
    def distance(self) -> float:
        """From indifference: for a gamble, how far its probability is from the person's own."""
        return abs(_logistic(self.level) - _logistic(self.level + self.log_ratio))


def _logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2


# Each gives the chance of taking side A.
STYLES: dict[str, Callable[[Stakes], float]] = {
    "careful": lambda stakes: float(stakes.log_ratio > 0),
    "erring": lambda stakes: 0.05 + 0.9 * _logistic(stakes.log_ratio / 0.25),
}


def answer(question: Question, stakes: Stakes, style: str, random: Random) -> Answer:
    if question.kind not in RATING_KINDS:
        return "a" if random.random() < STYLES[style](stakes) else "b"
    ratio = float(np.exp(-stakes.log_ratio + (style != "careful") * random.logistic(0, 0.25)))
    return ratio if question.kind == "exact_swing" else (ratio / 1.2, ratio * 1.2)
