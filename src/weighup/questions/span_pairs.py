"""Trade-offs between any span of one criterion and any span of another.

There are far too many to list, so this holds the spans, and a policy searches among their pairs.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.questions.base import Question
from weighup.questions.comparisons import Comparison
from weighup.questions.ladders import Ladder


class SpanPairs:
    """Side A is at the end of its first span and the start of its second, and side B the reverse."""

    def __init__(self, table: Table) -> None:
        self._table = table
        model = table.model
        ladders = [Ladder.of(steps) for steps in model.steps]
        self.levels = np.concatenate([each.levels for each in ladders])
        self._shares = [
            steps.shares(steps.criterion.value(each.levels)).astype(np.float32)
            for steps, each in zip(model.steps, ladders, strict=True)
        ]
        firsts = np.cumsum([0, *(len(each.levels) for each in ladders)])
        # Each of these has an entry for each span. Starts and ends are rows of `heights`.
        self.owners = np.repeat(np.arange(len(ladders)), [len(each.starts) for each in ladders])
        self.starts = np.concatenate([each.starts for each in ladders]) + firsts[self.owners]
        self.ends = np.concatenate([each.ends for each in ladders]) + firsts[self.owners]
        self.ease = np.concatenate([each.ease for each in ladders])
        self.overlap = np.concatenate([each.overlap for each in ladders])

    def heights(self, samples: Array) -> Array:
        """(levels, samples): the worth of every level that can be shown."""
        heights = np.empty((len(self.levels), samples.shape[1]), np.float32)
        first = 0
        for shares, rows in zip(self._shares, self._table.model.rows, strict=True):
            np.matmul(shares, samples[rows], out=heights[first : first + len(shares)])
            first += len(shares)
        return heights

    def allowed(self, pairs: Array) -> Array:
        """Whether each of (pairs, 2) spans is on two criteria, and shows no impossible combination."""
        first, second = self.owners[pairs.T]
        allowed = first != second
        for rule in self._table.impossible:
            named = {name: self._table.index[name] for name in rule.criteria if name in self._table.index}
            if len(named) == len(rule.criteria) <= 2:
                applies = np.all([(first == j) | (second == j) for j in named.values()], axis=0)
                for one, other in self._sides(pairs):
                    levels = {name: np.where(first == j, one, other) for name, j in named.items()}
                    allowed &= ~(applies & rule.holds(levels))
        return np.asarray(allowed)

    def topics(self, questions: Sequence[Question]) -> Array:
        """(criteria, criteria): the pairs that these questions are about."""
        names, topics = self._table.unknowns, {question.topic for question in questions}
        marks = np.zeros((len(names), len(names)), dtype=bool)
        if not topics:
            return marks
        for first, second in permutations(range(len(names)), 2):
            marks[first, second] = frozenset((names[first], names[second])) in topics
        return marks

    def question(self, pair: Array) -> Comparison:
        criteria = [self._table.criteria[owner] for owner in self.owners[pair]]
        a, b = np.array(self._sides(pair)).tolist()
        # In the table's order, so that one question has one form.
        order = np.argsort(self.owners[pair])
        return Comparison.of("tradeoff", {criteria[k]: (a[k], b[k]) for k in order})

    def _sides(self, pairs: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
        """The levels of the first criterion and the second, on side A and then on side B."""
        starts, ends = self.levels[self.starts[pairs.T]], self.levels[self.ends[pairs.T]]
        return (ends[0], starts[1]), (starts[0], ends[1])
