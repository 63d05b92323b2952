"""Catalogues of questions that give up some of one criterion for some of another."""

from itertools import combinations

import numpy as np

from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.questions.base import Positions
from weighup.questions.comparisons import RATING_KINDS, Comparison, is_table
from weighup.questions.kinds import Kind, Subject
from weighup.questions.levels import Spans, spans
from weighup.questions.span_pairs import SpanPairs

LEVEL_SPACING = 0.125  # in log weight ratio; closer questions would tell the same


class Tradeoffs:
    """A family for each pair of criteria. Side A is better on the first, and side B on the second."""

    def __init__(self, table: Table, kind: str = "tradeoff") -> None:
        self._table, self._kind = table, kind
        self._usual = [self._spans(criterion, False) for criterion in range(len(table.criteria))]
        found = {pair: self._family(*pair) for pair in combinations(range(len(table.criteria)), 2)}
        families = {pair: family for pair, family in found.items() if family.size}
        self._pairs = np.array(list(families), dtype=np.int64).reshape(-1, 2)
        self._families = list(families.values())

        self.levels = np.full((len(families), max((f.shape[1] for f in self._families), default=0)), np.nan)
        for row, family in zip(self.levels, self._families, strict=True):
            row[: family.shape[1]] = family[0]

    def placed(self, samples: Array) -> Positions:
        logs = np.log(np.maximum(samples, np.float32(1e-30)))
        return lambda families: logs[self._pairs[families, 0]] - logs[self._pairs[families, 1]]

    def question(self, family: int, level: int) -> Comparison:
        first, second = (self._table.criteria[j] for j in self._pairs[family])
        _, *ends = self._families[family][:, level].tolist()
        return Comparison.of(self._kind, {first: (ends[0], ends[1]), second: (ends[2], ends[3])})

    def _spans(self, criterion: int, anywhere: bool) -> Spans:
        return spans(self._table.criteria[criterion], anywhere)

    def _family(self, first: int, second: int) -> Array:
        """(5, questions): the level, then the first criterion on sides A and B, then the second."""
        names = self._table.unknowns[first], self._table.unknowns[second]
        rules = [rule for rule in self._table.impossible if rule.criteria <= set(names)]
        one, other = (self._spans(j, True) if rules else self._usual[j] for j in (first, second))
        i, j = np.indices((len(one.size), len(other.size))).reshape(2, -1)
        level = np.log(other.size[j] / one.size[i])
        family = np.array([level, one.better[i], one.worse[i], other.worse[j], other.better[j]])
        allowed = np.ones(len(level), dtype=bool)
        for rule in rules:
            for side in (family[1::2], family[2::2]):
                allowed &= ~rule.holds(dict(zip(names, side, strict=True)))
        easiest_first = np.flatnonzero(allowed)[np.argsort(-(one.ease[i] + other.ease[j])[allowed])]
        _, kept = np.unique(np.round(level[easiest_first] / LEVEL_SPACING), return_index=True)
        return family[:, easiest_first[kept]]


class Swings(Tradeoffs):
    """The slides' corner questions: one criterion's whole swing, worst to best, against another's."""

    def placed(self, samples: Array) -> Positions:
        """Where curves are learned, a sample's rows are not the weights, but the worths of steps."""
        swings = [steps.swing(worths) for steps, worths in self._table.model.parts(samples)]
        return super().placed(np.array(swings))

    def _spans(self, criterion: int, anywhere: bool) -> Spans:
        ends = self._table.criteria[criterion]
        return Spans(np.array([ends.worst]), np.array([ends.best]), np.ones(1), np.ones(1))


def _tradeoffs(problem: Subject[Table]) -> Tradeoffs | SpanPairs:
    """Where lines are straight, only a span's size matters, and few enough pairs are left to list."""
    table = problem.decision
    return Tradeoffs(table) if table.classic else SpanPairs(table)


def _swings(name: str) -> Kind:
    return Kind(name, Comparison, is_table, lambda problem: Swings(problem.decision, name))


KINDS = (Kind("tradeoff", Comparison, is_table, _tradeoffs), *map(_swings, ("swing_order", *RATING_KINDS)))
