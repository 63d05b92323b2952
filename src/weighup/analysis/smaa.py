"""Stochastic multicriteria acceptability analysis, over both the weights and the measurements."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weighup.analysis.entropy import Entropy, Problematic, categories, outcomes
from weighup.decisions.evidence import Evidence
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, kernel, random_for

MOST_RANKS = 500
MOST_LEADERS = 100  # options that get pairwise figures and confidence factors
CONFIDENCE_WORK = 10**8  # draws × cells


@dataclass(frozen=True, eq=False)
class Smaa:
    table: Table
    samples: Array  # (criteria, samples), equally likely
    evidence: Evidence
    seed: int

    @cached_property
    def values(self) -> Array:
        return self.evidence.values(self.samples, random_for(self.seed, 0, "values"))

    @property
    def size(self) -> int:
        return int(self.samples.shape[1])

    @property
    def error(self) -> float:
        """Any share here is within this of the truth, 19 times in 20."""
        return 1.96 * math.sqrt(0.25 / self.size)

    @cached_property
    def rank_acceptability(self) -> Array:
        """(options, ranks). Tied options split the ranks that they span equally."""
        options = len(self.values)
        steps = np.zeros((options, min(options, MOST_RANKS) + 1))
        for batch in np.array_split(self.values, math.ceil(self.values.size / 2**21), axis=1):
            rows = np.negative(batch.T, order="C")
            _count_ranks(rows, np.argsort(rows, axis=1), steps)
        return np.asarray((steps.cumsum(axis=1)[:, :-1] / self.size).round(10).clip(0))

    @cached_property
    def _wins(self) -> Array:
        return np.asarray(self.values >= self.values.max(axis=0) - TIE)

    @cached_property
    def winners(self) -> Array:
        """The options that come first in some sample, most often first."""
        counts = self._wins.sum(axis=1)
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]

    @cached_property
    def central_weights(self) -> Array:
        """(winners, criteria): the mean of the weights with which each comes first."""
        wins = self._wins[self.winners].astype(np.float32)
        return np.asarray(wins @ self.samples.T / wins.sum(axis=1, keepdims=True))

    @cached_property
    def confidence_factors(self) -> Array:
        """For the leading winners: the chance of coming first at their own central weights."""
        leaders, weights = self.winners[:MOST_LEADERS], self.central_weights[:MOST_LEADERS]
        cells, random = self.table.levels.size, random_for(self.seed, 0, "confidence")
        size = 1 if self.evidence.exact else min(self.size, max(1000, CONFIDENCE_WORK // cells))
        batch = max(1, 2**22 // (len(self.values) * max(weights.shape)))
        wins = np.zeros(len(leaders))
        for first in range(0, size, batch):
            values = weights @ self.evidence.draws(min(batch, size - first), random)
            wins += (values[leaders, np.arange(len(leaders))] >= values.max(axis=0) - TIE).sum(axis=1)
        return wins / size

    @cached_property
    def leaders(self) -> Array:
        """The options with the best mean values, in the table's order."""
        return np.sort(np.argsort(-self.values.mean(axis=1), kind="stable")[:MOST_LEADERS])

    @cached_property
    def pairwise_winning(self) -> Array:
        """(leaders, leaders): the chance that the row beats the column. A tie counts half."""
        values = self.values[self.leaders]
        beats = np.array([np.count_nonzero(row > values + TIE, axis=1) for row in values]) / self.size
        return np.asarray((1 + beats - beats.T) / 2)

    @cached_property
    def category_acceptability(self) -> Array | None:
        """(options, categories)."""
        if self.table.categories is None:
            return None
        found = categories(self.table, self.values, self.samples)
        return np.column_stack([(found == c).mean(axis=1) for c in range(len(self.table.categories.names))])

    @cached_property
    def dominated(self) -> dict[str, str]:
        """Each option that another equals or beats on the mean of every criterion, and that other."""
        partial = self.table.partial_values
        order = np.argsort(-partial.sum(axis=1), kind="stable")
        betters = _first_dominating(np.ascontiguousarray(partial[order]))
        pairs = sorted((order[row], order[better]) for row, better in enumerate(betters) if better >= 0)
        return {self.table.options[worse]: self.table.options[better] for worse, better in pairs}

    def entropy(self, problematic: Problematic) -> Entropy:
        return Entropy.of(outcomes(self.table, problematic, self.values, self.samples))


@kernel
def _count_ranks(costs: Array, orders: Array, steps: Array) -> None:
    """Adds the differences between each option's successive rank counts."""
    options, ranks = costs.shape[1], steps.shape[1] - 1
    for sample in range(len(costs)):
        cost, order, start = costs[sample], orders[sample], 0
        while start < ranks:
            end = start + 1
            while end < options and cost[order[end]] - cost[order[start]] <= TIE:
                end += 1
            share = 1 / (end - start)
            for place in range(start, end):
                steps[order[place], start] += share
                steps[order[place], min(end, ranks)] -= share
            start = end


@kernel
def _first_dominating(partial: Array) -> Array:
    """Rows are sorted by falling total, so only an earlier row can dominate."""
    betters = np.full(len(partial), -1)
    for row in range(len(partial)):
        for earlier in range(row):
            lead = 0.0
            for criterion in range(partial.shape[1]):
                gap = partial[earlier, criterion] - partial[row, criterion]
                if gap < -1e-12:
                    lead = 0.0
                    break
                lead += gap
            if lead > 1e-10:
                betters[row] = earlier
                break
    return betters
