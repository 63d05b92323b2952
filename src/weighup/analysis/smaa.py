"""Stochastic multicriteria acceptability analysis, over both the weights and the measurements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weighup.analysis.dominance import dominated
from weighup.analysis.entropy import Entropy, Problematic, categories, outcomes
from weighup.analysis.standings import MOST_LEADERS, Standings
from weighup.decisions.evidence import Evidence
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, random_for

CONFIDENCE_WORK = 10**8  # draws × cells


@dataclass(frozen=True, eq=False)
class Smaa(Standings):
    table: Table
    samples: Array  # (rows, samples)
    evidence: Evidence
    seed: int

    @classmethod
    def of(cls, table: Table, samples: Array, evidence: Evidence, seed: int) -> "Smaa":
        """Each sample meets its own draw of the measurements."""
        values = evidence.values(samples, random_for(seed, 0, "values"))
        return cls(values, table, samples, evidence, seed)

    @cached_property
    def central_weights(self) -> Array:
        """(winners, criteria): the mean of the weights with which each comes first."""
        return self._mean_for_winners(self.table.model.estimates(self.samples))

    @cached_property
    def central_samples(self) -> Array:
        """(winners, rows): the same for whole value functions."""
        return self._mean_for_winners(self.samples)

    def _mean_for_winners(self, quantities: Array) -> Array:
        wins = self.wins[self.winners] * self.chances.astype(np.float32)
        return np.asarray(wins @ quantities.T / wins.sum(axis=1, keepdims=True))

    @cached_property
    def confidence_factors(self) -> Array:
        """For the leading winners: the chance of coming first at their own central weights."""
        leaders = self.winners[:MOST_LEADERS]
        people = self.central_samples[:MOST_LEADERS].T
        if self.evidence.exact:
            values = self.table.values(people)
            own = values[leaders, np.arange(len(leaders))]
            return np.asarray(own >= values.max(axis=0) - TIE, dtype=float)
        size = min(self.size, max(1000, CONFIDENCE_WORK // self.table.shares.size))
        return self.evidence.chances_first(people, leaders, size, random_for(self.seed, 0, "confidence"))

    @cached_property
    def category_acceptability(self) -> Array | None:
        """(options, categories)."""
        if self.table.categories is None:
            return None
        found = categories(self.values, self.table.boundaries(self.samples))
        masses = np.column_stack(
            [(found == c) @ self.chances for c in range(len(self.table.categories.names))]
        )
        return np.asarray(masses / masses.sum(axis=1, keepdims=True))

    @cached_property
    def dominated(self) -> dict[str, str]:
        """Each dominated option's name, and that of one that beats it."""
        names = self.table.options
        return {names[worse]: names[better] for worse, better in dominated(self.table).items()}

    def entropy(self, problematic: Problematic) -> Entropy:
        return Entropy.of(outcomes(self.table, problematic, self.values, self.samples), self.weights)
