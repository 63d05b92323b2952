"""A kind of question in a form of its own: a chance of one criterion's best level, or of another's."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from weighup.questions.base import Contrast, Question
from weighup.questions.comparisons import is_table
from weighup.questions.kinds import Kind
from weighup.questions.stakes import Stakes

CHANCES = np.array([(0.9, 0.1), (0.9, 0.3), (0.9, 0.6), (0.5, 0.5), (0.6, 0.9), (0.3, 0.9), (0.1, 0.9)])


def swing(table, name):
    """The share of each of a criterion's steps that lies between its worst level and its best."""
    column = table.index[name]
    worst, best = table.model.steps[column].shares(np.array([0.0, 1.0]))
    return dict(enumerate((best - worst).tolist(), table.model.rows[column].start))


@dataclass(frozen=True)
class Raffle(Question):
    a: dict[str, float]
    b: dict[str, float]
    prizes: dict[str, str]  # the criterion that each name is about

    prompt = "Which ticket would you take?"

    def text(self, name, amount):
        return f"{amount * 100:.0f} in 100"

    def meaning(self, name):
        return "chance of this prize"

    def flaw(self):
        return None if self.prizes.keys() == {*self.a, *self.b} else "a prize is not named"

    def misfit(self, decision):
        return None if set(self.prizes.values()) <= decision.index.keys() else "a prize has gone"

    def contrast(self, decision):
        if self.misfit(decision):
            return None
        gaps = [
            {row: sign * chance * share for row, share in swing(decision, self.prizes[name]).items()}
            for sign, side in ((1, self.a), (-1, self.b))
            for name, chance in side.items()
        ]
        return Contrast(tuple(gaps))

    def stakes(self, decision, worth):
        def expected(side):
            ((name, chance),) = side.items()
            prize = decision.criteria[decision.index[self.prizes[name]]]
            return chance * (worth(prize.name, prize.best) - worth(prize.name, prize.worst))

        return Stakes(expected(self.a), expected(self.b))


class Raffles:
    def __init__(self, problem):
        self._table = problem.decision
        self._pairs = list(combinations(self._table.unknowns, 2))
        self.levels = np.tile(np.log(CHANCES[:, 1] / CHANCES[:, 0]), (len(self._pairs), 1))

    def placed(self, samples):
        swings = {name: swing(self._table, name) for name in self._table.unknowns}
        logs = {name: np.log(list(own.values()) @ samples[list(own)] + 1e-12) for name, own in swings.items()}
        positions = np.array([logs[one] - logs[other] for one, other in self._pairs], dtype=np.float32)
        return lambda families: positions[families]

    def question(self, family, level):
        prizes = {f"The best {name}": name for name in self._pairs[family]}
        a, b = ({prize: chance} for prize, chance in zip(prizes, CHANCES[level].tolist(), strict=True))
        return Raffle("raffle", a, b, prizes)


KINDS = (Kind("raffle", Raffle, is_table, Raffles),)
