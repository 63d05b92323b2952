"""The answer model. Updating a belief, scoring a question and learning from people all use it.

A person takes side A with chance slip + (1 − 2 slip) G^k / (G^k + L^k), where G and L are what A gains
and loses. That is a logistic curve in log(G / L). With k a power of two it needs no exponential.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from weighup.numerics import Array, kernel


class RespondentKind(NamedTuple):
    doublings: int  # k = 2 ** doublings
    slip: float
    blur: float = 0.0  # added to a gamble's G and L, as a share of the scale: less is hard to feel
    fear: float = 0.0  # a small risk's odds are felt as their power 1 − fear


CAREFUL = RespondentKind(5, 0.004)
RANDOM = RespondentKind(0, 0.5)
# Each kind's share of people. docs/questions.md gives the real answers behind these figures.
USUAL_SHARES = {
    CAREFUL: 0.30,
    RespondentKind(2, 0.05): 0.19,
    RespondentKind(2, 0.05, fear=0.3): 0.12,
    RespondentKind(2, 0.02, blur=0.1): 0.18,
    RespondentKind(1, 0.04): 0.11,
    RespondentKind(3, 0.12): 0.09,
    RANDOM: 0.01,
}

# Nobody who says "about the same" means it to within a few percent, and some mean "I don't know".
SAME_DOUBLINGS = 2
SAME_FLOOR = 0.05  # the least slip in saying it, so that one such answer rules nobody out
MOST_DOUBLINGS = 5  # those of the most careful kind
CERTAIN_ODDS = 1e8  # longer odds change no chance, and would soon pass single precision


class Sides(NamedTuple):
    """What side A of some questions gains and loses, for each sample."""

    gains: Array  # (questions, samples), above 0
    losses: Array
    framings: Array  # (questions, 2): each contrast's `risk` and `scale`


@dataclass(frozen=True, eq=False)
class AnswerModel:
    kinds: tuple[RespondentKind, ...] = tuple(USUAL_SHARES)
    random_share: float = USUAL_SHARES[RANDOM]

    @cached_property
    def shares(self) -> Array:
        """Of each kind of respondent, before any answer."""
        is_random = self.marks(RANDOM)
        usual = np.where(is_random, 0.0, [USUAL_SHARES[kind] for kind in self.kinds])
        return np.asarray(
            np.where(is_random, self.random_share, usual * (1 - self.random_share) / usual.sum())
        )

    @cached_property
    def table(self) -> Array:
        """(kinds, 4), as the fields of RespondentKind."""
        return np.array(self.kinds, dtype=np.float32)

    def marks(self, kind: RespondentKind) -> Array:
        return np.array([each == kind for each in self.kinds])

    def chances(self, sides: Sides, same: Array) -> Array:
        """(kinds, samples): the chance of taking side A of every question, or where `same`, of saying so."""
        chances = np.ones((len(self.kinds), sides.gains.shape[1]))
        _multiply_chances(chances, *sides, same, self.table)
        return chances

    def says_a(self, sides: Sides, kinds: Array) -> Array:
        """(questions, samples), given the (kinds, samples) chance that each sample is of each kind."""
        return _says_a(*sides, kinds.astype(np.float32), self.table)

    def curves(self, margins: Array) -> Array:
        """(kinds, margins): the chance of side A, leaving out what only gambles bring."""
        gains, losses = np.exp([[margins / 2], [-margins / 2]]).astype(np.float32)
        return self.chances(Sides(gains, losses, np.zeros((1, 2), np.float32)), np.array([False]))


@kernel
def chance_of(odds_against: np.float32, doublings: np.float32, slip: np.float32, same: bool) -> np.float32:
    """Of taking a side whose L / G is given, or of calling the sides about the same."""
    one, most = np.float32(1), np.float32(CERTAIN_ODDS)
    floor = max(slip, np.float32(SAME_FLOOR)) if same else slip
    doublings = min(doublings, np.float32(SAME_DOUBLINGS)) if same else doublings
    odds = odds_against
    for doubling in range(MOST_DOUBLINGS):
        odds = min(max(odds, one / most), most)
        odds = odds * odds if np.float32(doubling) < doublings else odds
    taken = one / (one + odds)
    return floor + (one - slip - slip) * (np.float32(4) * taken * (one - taken) if same else taken)


@kernel
def _multiply_chances(
    chances: Array, gains: Array, losses: Array, framings: Array, same: Array, table: Array
) -> None:
    for question in range(len(same)):
        gain, loss = gains[question], losses[question]
        is_same = same[question]
        for kind in range(len(table)):
            doublings, slip, blur, fear = table[kind]
            felt, chance = np.float32(np.exp(-fear * framings[question, 0])), chances[kind]
            blur *= framings[question, 1]
            for sample in range(len(gain)):
                odds = felt * (loss[sample] + blur) / (gain[sample] + blur)
                chance[sample] *= chance_of(odds, doublings, slip, is_same)


@kernel
def _says_a(gains: Array, losses: Array, framings: Array, kinds: Array, table: Array) -> Array:
    chances = np.zeros(gains.shape, np.float32)
    for question in range(len(gains)):
        gain, loss, chance = gains[question], losses[question], chances[question]
        for kind in range(len(table)):
            doublings, slip, blur, fear = table[kind]
            felt, share = np.float32(np.exp(-fear * framings[question, 0])), kinds[kind]
            blur *= framings[question, 1]
            for sample in range(len(gain)):
                odds = felt * (loss[sample] + blur) / (gain[sample] + blur)
                chance[sample] += share[sample] * chance_of(odds, doublings, slip, False)
    return chances
