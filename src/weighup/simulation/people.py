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
    """A question as each of some people sees it."""

    lead: Array  # of A over B, as a share of the scale from worst to best
    log_ratio: Array  # of what A gains to what it loses
    level: float  # the question's own log odds, such as a gamble's
    risk: float  # the log odds against a small risk that A avoids

    @classmethod
    def of(cls, question: Question, decision: Decision, people: Array) -> "Stakes":
        contrast = question.contrast(decision)
        assert contrast
        asked = Likelihood.of([(contrast, "a")])
        gain, loss = asked.forms @ decision.features(people, asked.rows)
        sizes = asked.forms.clip(0).sum(axis=1) + 1e-12
        log_ratio = margin(gain[None], loss[None])[0].astype(float)
        return cls((gain - loss) / decision.scale, log_ratio, math.log(sizes[1] / sizes[0]), contrast.risk)

    @property
    def distance(self) -> Array:
        """From indifference: for a gamble, how far its probability is from the person's own."""
        return np.asarray(np.abs(_logistic(self.level) - _logistic(self.level + self.log_ratio)))


def _logistic(x: Array | float) -> Array:
    return np.asarray((1 + np.tanh(x / 2)) / 2)


def _erring(log_ratio: Array) -> Array:
    return 0.05 + 0.9 * _logistic(log_ratio / 0.25)


# Each gives the chance of taking side A.
STYLES: dict[str, Callable[[Stakes], Array]] = {
    "careful": lambda stakes: 1.0 * (stakes.log_ratio > 0),
    "erring": lambda stakes: _erring(stakes.log_ratio),
    "slipping": lambda stakes: 0.1 + 0.8 * (stakes.log_ratio > 0),
    "blurred": lambda stakes: _logistic(stakes.lead / 0.02),
    "leaning": lambda stakes: _erring(stakes.log_ratio + 0.25),
    # Odds are felt as their power 0.7, so that 1 in 100 weighs like 4 in 100.
    "fearful": lambda stakes: _erring(stakes.log_ratio + 0.3 * stakes.risk),
    "random": lambda stakes: np.full_like(stakes.lead, 0.5),
}


def answer(question: Question, stakes: Stakes, style: str, random: Random) -> Answer:
    """The first person's."""
    if question.kind not in RATING_KINDS:
        return "a" if random.random() < STYLES[style](stakes)[0] else "b"
    ratio = float(np.exp(-stakes.log_ratio[0] + (style != "careful") * random.logistic(0, 0.25)))
    return ratio if question.kind == "exact_swing" else (ratio / 1.2, ratio * 1.2)
