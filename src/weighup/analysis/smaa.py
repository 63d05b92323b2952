"""Stochastic multicriteria acceptability analysis, over both the weights and the measurements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weighup.analysis.entropy import Entropy, Problematic, categories, outcomes
from weighup.analysis.standings import MOST_LEADERS, Standings
from weighup.decisions.evidence import Evidence
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, kernel, random_for

CONFIDENCE_WORK = 10**8  # draws × cells


@dataclass(frozen=True, eq=False)
class Smaa(Standings):
    table: Table
    samples: Array  # (rows, samples), equally likely
    evidence: Evidence
    seed: int

    @classmethod
    def of(cls, table: Table, samples: Array, evidence: Evidence, seed: int) -> "Smaa":
        return cls(evidence.values(samples, random_for(seed, 0, "values")), table, samples, evidence, seed)

    @cached_property
    def central_weights(self) -> Array:
        """(winners, criteria): the mean of the weights with which each comes first."""
        return self._mean_for_winners(self.table.model.estimates(self.samples))

    @cached_property
    def central_samples(self) -> Array:
        """(winners, rows): the same for whole value functions."""
        return self._mean_for_winners(self.samples)

    def _mean_for_winners(self, quantities: Array) -> Array:
        wins = self.wins[self.winners].astype(np.float32)
        return np.asarray(wins @ quantities.T / wins.sum(axis=1, keepdims=True))

    @cached_property
    def confidence_factors(self) -> Array:
        """For the leading winners: the chance of coming first at their own central weights."""
        leaders, weights = self.winners[:MOST_LEADERS], self.central_samples[:MOST_LEADERS]
        cells, random = self.table.shares.size, random_for(self.seed, 0, "confidence")
        size = 1 if self.evidence.exact else min(self.size, max(1000, CONFIDENCE_WORK // cells))
        batch = max(1, 2**22 // (len(self.values) * max(weights.shape)))
        wins = np.zeros(len(leaders))
        for first in range(0, size, batch):
            values = weights @ self.evidence.draws(min(batch, size - first), random)
            wins += (values[leaders, np.arange(len(leaders))] >= values.max(axis=0) - TIE).sum(axis=1)
        return wins / size

    @cached_property
    def category_acceptability(self) -> Array | None:
        """(options, categories)."""
        if self.table.categories is None:
            return None
        found = categories(self.values, self.table.boundaries(self.samples))
        return np.column_stack([(found == c).mean(axis=1) for c in range(len(self.table.categories.names))])

    @cached_property
    def dominated(self) -> dict[str, str]:
        """Each option that another equals or beats on the mean of every criterion, and that other."""
        partial = self.table.partial_values
        # Where tastes differ, only an equal level is sure to be no worse.
        partial = np.hstack([partial, -partial[:, [not each.ordered for each in self.table.criteria]]])
        order = np.argsort(-partial.sum(axis=1), kind="stable")
        betters = _first_dominating(np.ascontiguousarray(partial[order]))
        pairs = sorted((order[row], order[better]) for row, better in enumerate(betters) if better >= 0)
        return {self.table.options[worse]: self.table.options[better] for worse, better in pairs}

    def entropy(self, problematic: Problematic) -> Entropy:
        return Entropy.of(outcomes(self.table, problematic, self.values, self.samples))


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
