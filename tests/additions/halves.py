"""A kind of question in a form that exists: half of one criterion's range against all of another's."""

from itertools import permutations

import numpy as np

from weighup.questions.comparisons import Comparison, is_table
from weighup.questions.kinds import Kind
from weighup.questions.margins import margin


class Halves:
    def __init__(self, problem):
        table = problem.decision
        self._questions = [
            Comparison.of(
                "halves", {one: ((one.worst + one.best) / 2, one.worst), other: (other.worst, other.best)}
            )
            for one, other in permutations(table.criteria, 2)
        ]
        self._gaps = [question.contrast(table).gaps for question in self._questions]
        self.levels = np.zeros((len(self._questions), 1))

    def placed(self, samples):
        sums = np.array([[list(gap.values()) @ samples[list(gap)] for gap in gaps] for gaps in self._gaps])
        return lambda families: margin(sums[families, 0], -sums[families, 1])

    def question(self, family, level):
        return self._questions[family]


KINDS = (Kind("halves", Comparison, is_table, Halves),)
