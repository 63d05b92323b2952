"""How people answer: the likelihood of a set of answers, for each sample and each kind of respondent.

A person takes side A with chance slip + (1 − 2 slip) G^k / (G^k + L^k), where G and L are what A gains
and loses. That is a logistic curve in log(G / L). With k a power of two it needs no exponential.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from weighup.decisions.base import Decision
from weighup.numerics import Array, kernel
from weighup.questions.base import Contrast


class Respondent(NamedTuple):
    share: float  # of people, before any answer
    doublings: int  # k = 2 ** doublings, at most 32
    slip: float
    blur: float = 0.0  # added to a gamble's G and L, as a share of the scale: less is hard to feel
    fear: float = 0.0  # a small risk's odds are felt as their power 1 − fear


# docs/questions.md gives the real answers behind these figures.
RESPONDENTS = np.array(
    [
        Respondent(0.30, 5, 0.004),
        Respondent(0.19, 2, 0.05),
        Respondent(0.12, 2, 0.05, fear=0.3),
        Respondent(0.18, 2, 0.02, blur=0.1),
        Respondent(0.11, 1, 0.04),
        Respondent(0.09, 3, 0.12),
        Respondent(0.01, 0, 0.50),  # answers at random
    ],
    dtype=np.float32,
)
CAREFUL, RANDOM = 0, -1
SHARES = RESPONDENTS[:, 0].astype(np.float64)

# Nobody who says "about the same" means it to within a few percent, and some mean "I don't know".
SAME_DOUBLINGS = 2
SAME_FLOOR = 0.05


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Some answers, each as the contrast of the side that was taken."""

    rows: Array  # the features that they involve
    forms: Array  # (2 × answers, rows): each answer's gain, then its loss
    same: Array  # (answers,): whether the answer was "about the same"
    traits: Array  # (answers, 2): each contrast's `risk` and `scale`

    @classmethod
    def of(cls, answers: Sequence[tuple[Contrast, str]]) -> "Likelihood":
        taken = [contrast.reversed() if answer == "b" else contrast for contrast, answer in answers]
        sums = [side for contrast in taken for side in (contrast.gain, contrast.loss)]
        rows = sorted({row for side in sums for row in side})
        forms = np.array([[side.get(row, 0.0) for row in rows] for side in sums])
        same = np.array([answer == "same" for _, answer in answers], dtype=np.bool_)
        traits = np.array([(contrast.risk, contrast.scale) for contrast in taken], dtype=np.float32)
        return cls(np.array(rows, dtype=np.int64), forms.reshape(len(sums), len(rows)), same, traits)

    def by_respondent(self, decision: Decision, samples: Array) -> Array:
        """(respondents, samples)."""
        features = decision.features(samples, self.rows)
        return _chances(self.forms.astype(features.dtype) @ features, self.same, self.traits)


def shares_with(random_share: float) -> Array:
    return np.append(SHARES[:RANDOM] * (1 - random_share) / (1 - SHARES[RANDOM]), random_share)


def chance_of_a(margins: Array) -> Array:
    """(respondents, margins), where a margin is log(G / L)."""
    gain = (1 / (1 + np.exp(-margins))).astype(np.float32)
    return _chances(np.array([gain, 1 - gain]), np.array([False]), np.zeros((1, 2), np.float32))


def margin(gain: Array, loss: Array) -> Array:
    """log(G / L), for (questions, samples) arrays."""
    ratios = _ratios(gain.astype(np.float32, order="C"), loss.astype(np.float32, order="C"))
    return np.asarray(np.log(ratios, out=ratios))


@kernel
def _net(gain: np.float32, loss: np.float32) -> np.float32:
    """A negative loss is a gain."""
    return max(gain, np.float32(0)) - min(loss, np.float32(0)) + np.float32(1e-12)


@kernel
def ratio(gain: np.float32, loss: np.float32) -> np.float32:
    return _net(gain, loss) / _net(loss, gain)


@kernel
def _ratios(gain: Array, loss: Array) -> Array:
    for row in range(len(gain)):
        for sample in range(gain.shape[1]):
            gain[row, sample] = ratio(gain[row, sample], loss[row, sample])
    return gain


def _chances(sides: Array, same: Array, traits: Array) -> Array:
    chances = np.ones((len(RESPONDENTS), sides.shape[1]))
    _multiply_chances(chances, sides.astype(np.float32, copy=False), same, traits, RESPONDENTS)
    return chances


@kernel
def _multiply_chances(chances: Array, sides: Array, same: Array, traits: Array, respondents: Array) -> None:
    zero, one = np.float32(0), np.float32(1)
    for_a, for_b = np.empty(sides.shape[1], np.float32), np.empty(sides.shape[1], np.float32)
    for answer in range(len(same)):
        gain, loss, level = sides[2 * answer], sides[2 * answer + 1], same[answer]
        for sample in range(len(for_a)):
            for_a[sample], for_b[sample] = _net(gain[sample], loss[sample]), _net(loss[sample], gain[sample])
        for kind in range(len(respondents)):
            _, doublings, slip, blur, fear = respondents[kind]
            floor, rise, chance = slip, one - slip - slip, chances[kind]
            if level:
                doublings, floor = (
                    min(doublings, np.float32(SAME_DOUBLINGS)),
                    max(slip, np.float32(SAME_FLOOR)),
                )
            limit = np.float32(1e8 ** (0.5**doublings))  # keeps the power within single precision
            least, felt = one / limit, np.float32(np.exp(-fear * traits[answer, 0]))
            blur *= traits[answer, 1]
            for sample in range(len(for_a)):
                power = min(max(felt * (for_b[sample] + blur) / (for_a[sample] + blur), least), limit)
                for doubling in range(5):
                    power = power * power if zero + doubling < doublings else power
                taken = one / (one + power)
                shape = np.float32(4) * taken * (one - taken) if level else taken
                chance[sample] *= floor + rise * shape
