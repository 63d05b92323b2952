"""Trade-offs that set a gain on one criterion against gains on two others.

Between few listed levels, two criteria often give no question that is near even, and with two levels each
they can only put the weights in order.
"""

import numpy as np

from weighup.decisions.table import Table
from weighup.numerics import Array, random_for
from weighup.questions.base import Positions, Question
from weighup.questions.comparisons import Comparison, is_table
from weighup.questions.kinds import Kind
from weighup.questions.margins import margin
from weighup.questions.span_pairs import SpanPairs

MOST_TRIPLES = 600  # all are screened at every step
DRAWS = 10 * MOST_TRIPLES  # enough to find nearly all of them, where there are few
EASE = 0.85  # the share of its score that one keeps, since a third line takes more thought
FEW_LEVELS = 3  # a criterion with more is a yardstick for the others, and pairs then measure as well


def needs_triples(table: Table) -> bool:
    """Whether its author has left every ordered criterion with few levels to show."""
    if table.classic or len(table.criteria) < 3:
        return False
    if table.options and not any(criterion.levels for criterion in table.criteria):
        return False
    shown = [criterion.levels or criterion.labels for criterion in table.criteria if criterion.ordered]
    return all(0 < len(levels) <= FEW_LEVELS for levels in shown)


def ease_of(question: Question) -> float:
    """What a question keeps of its score for the number of criteria in it."""
    is_triple = isinstance(question, Comparison) and question.kind == "tradeoff" and len(question.a) > 2
    return EASE if is_triple else 1.0


class Triples:
    """Each is a family of one question. Side A is at the end of the first span, and side B of the others."""

    def __init__(self, table: Table, spans: SpanPairs) -> None:
        self._table = table
        self._spans = spans
        drawn = self._drawn()
        self._triples = drawn[self._are_possible(drawn)][:MOST_TRIPLES]
        self.levels = np.zeros((len(self._triples), 1))

    def placed(self, samples: Array) -> Positions:
        heights = self._spans.heights(samples)
        worths = heights[self._spans.ends] - heights[self._spans.starts]
        # On a matter of taste, a span can be a loss.
        rises = worths.clip(0)
        falls = (-worths).clip(0)

        def positions(families: Array) -> Array:
            first, second, third = self._triples[families].T
            gains = rises[first] + falls[second] + falls[third]
            losses = falls[first] + rises[second] + rises[third]
            return margin(gains, losses)

        return positions

    def question(self, family: int, level: int) -> Comparison:
        triple = self._triples[family]
        a, b = (self._spans.levels[side].tolist() for side in self._sides(triple))
        owners = self._spans.owners[triple]
        # In the table's order, so that one question has one form.
        levels = {self._table.criteria[owners[k]]: (a[k], b[k]) for k in np.argsort(owners)}
        return Comparison.of("tradeoff", levels)

    def _drawn(self) -> Array:
        """(triples, 3) spans of three criteria, all different, in no order. Each criterion is as likely."""
        random = random_for(0, 0, "triples")
        owners = self._spans.owners
        criteria, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
        picks = random.random((DRAWS, len(criteria))).argsort(axis=1)[:, :3]
        triples = firsts[picks] + random.integers(counts[picks])
        triples[:, 1:] = np.sort(triples[:, 1:], axis=1)
        return np.asarray(random.permutation(np.unique(triples, axis=0)))

    def _sides(self, triples: Array) -> tuple[Array, Array]:
        """For side A and side B: (..., 3) places among the spans' levels."""
        starts = self._spans.starts[triples]
        ends = self._spans.ends[triples]
        is_first = np.array([True, False, False])
        return np.where(is_first, ends, starts), np.where(is_first, starts, ends)

    def _are_possible(self, triples: Array) -> Array:
        possible = np.ones(len(triples), dtype=bool)
        owners = self._spans.owners[triples]
        for rule in self._table.impossible:
            if not rule.criteria <= self._table.index.keys():
                continue
            places = {name: owners == self._table.index[name] for name in rule.criteria}
            applies = np.all([place.any(axis=1) for place in places.values()], axis=0)
            for side in self._sides(triples):
                shown = self._spans.levels[side]
                levels = {name: shown.sum(axis=1, where=place) for name, place in places.items()}
                possible &= ~(applies & rule.holds(levels))
        return possible


KINDS = (
    Kind(
        "triples",
        Comparison,
        is_table,
        lambda problem: Triples(problem.decision, SpanPairs(problem.decision)),
        stored_as="tradeoff",
        is_needed=lambda problem, chosen: "tradeoff" in chosen and needs_triples(problem.decision),
    ),
)
