"""How strategies rank against each other over a sample."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from weighup.decisions.table import TIE
from weighup.numerics import Array, kernel, weighted_sums

MOST_RANKS = 500  # or the table of ranks would grow with the square of the options
MOST_LEADERS = 100  # options that get pairwise figures and confidence factors


@dataclass(frozen=True, eq=False)
class Standings:
    values: Array  # (options, samples), on a scale of about 1
    weights: Array | None = field(default=None, kw_only=True)  # None if the samples are equally likely

    @property
    def size(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def chances(self) -> Array:
        """(samples,), summing to 1."""
        return np.full(self.size, 1 / self.size) if self.weights is None else self.weights

    @cached_property
    def means(self) -> Array:
        """(options,)."""
        return np.asarray(self.values @ self.chances.astype(self.values.dtype))

    @cached_property
    def rank_acceptability(self) -> Array:
        """(options, ranks). Tied options split the ranks that they span equally."""
        options = len(self.values)
        steps = np.zeros((options, min(options, MOST_RANKS) + 1))
        count = math.ceil(self.values.size / 2**21)
        batches = np.array_split(self.values, count, axis=1), np.array_split(self.chances, count)
        for batch, chances in zip(*batches, strict=True):
            rows = np.negative(batch.T, order="C")
            _count_ranks(rows, _leading(rows), chances.astype(np.float64), steps)
        shares = steps.cumsum(axis=1, out=steps)[:, :-1]  # in place, since a long table's are 80 MB
        return np.asarray(shares.round(10, out=shares).clip(0, out=shares))

    @cached_property
    def wins(self) -> Array:
        return np.asarray(self.values >= self.values.max(axis=0) - TIE)

    @cached_property
    def winners(self) -> Array:
        """The options that come first in some sample, most often first."""
        shares = weighted_sums(self.wins, self.chances).round(12)
        return np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]

    @cached_property
    def leaders(self) -> Array:
        """The options with the best mean values, in the table's order."""
        return np.sort(np.argsort(-self.means, kind="stable")[:MOST_LEADERS])

    @cached_property
    def pairwise_winning(self) -> Array:
        """(leaders, leaders): the chance that the row beats the column. A tie counts half."""
        values = self.values[self.leaders]
        beats = np.array([np.einsum("os,s->o", row > values + TIE, self.chances) for row in values])
        return np.asarray((1 + beats - beats.T) / 2)


@dataclass(frozen=True, eq=False)
class ListedStandings(Standings):
    """Of some strategies among many. Where the best one is not listed, it still takes the first rank."""

    outdone: Array  # (samples,): whether that is so

    @cached_property
    def rank_acceptability(self) -> Array:
        unlisted = np.where(self.outdone, self.values.max() + 1, self.values.min() - 1).astype(np.float32)
        ranks = Standings(np.vstack([self.values, unlisted]), weights=self.weights).rank_acceptability[:-1]
        return ranks if self.outdone.any() else ranks[:, :-1]


def _leading(costs: Array) -> Array:
    """For each row, its places from the least cost, as far as the ranks that are counted and their ties."""
    if costs.shape[1] <= 2 * MOST_RANKS:
        return np.argsort(costs, axis=1)
    last = np.partition(costs, MOST_RANKS, axis=1)[:, [MOST_RANKS]]
    count = int(np.count_nonzero(costs <= last + 2 * TIE, axis=1).max())
    places = np.argpartition(costs, count - 1, axis=1)[:, :count]
    return np.take_along_axis(places, np.argsort(np.take_along_axis(costs, places, axis=1), axis=1), axis=1)


@kernel
def _count_ranks(costs: Array, orders: Array, chances: Array, steps: Array) -> None:
    """Adds the differences between each option's chances of successive ranks."""
    options, ranks = orders.shape[1], steps.shape[1] - 1
    for sample in range(len(costs)):
        cost, order, start = costs[sample], orders[sample], 0
        while start < ranks:
            end = start + 1
            while end < options and cost[order[end]] - cost[order[start]] <= TIE:
                end += 1
            share = chances[sample] / (end - start)
            for place in range(start, end):
                steps[order[place], start] += share
                steps[order[place], min(end, ranks)] -= share
            start = end
