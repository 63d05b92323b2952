"""What each branch of a value tree weighs, and what it adds to each option's value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from weighup.analysis.estimates import Estimate, with_intervals
from weighup.beliefs.belief import Belief, equally_weighted
from weighup.decisions.table import Table
from weighup.numerics import Array, random_for
from weighup.values.tree import ValueTree

MOST_VALUES = 2_000_000  # options × samples, for one set of intervals
FEWEST_SAMPLES = 200  # even for the longest table, or the means would be noisy


@dataclass(frozen=True, eq=False)
class Subtotal:
    """A branch, or a criterion at the top of the tree. Those at the top add up to the whole."""

    name: str
    above: tuple[str, ...]  # the branches that hold it, from the top
    criteria: tuple[str, ...]
    description: str
    weight: Estimate  # of its criteria's whole ranges
    _table: Table
    _belief: Belief

    @cached_property
    def options(self) -> dict[str, Estimate]:
        """What it adds to each option's value: 0 at its worst levels, and its weight at its best."""
        table, belief = self._table, self._belief
        if not table.options:
            return {}
        leaves = [table.index[name] for name in self.criteria]
        means = mean_worths(table, belief, leaves, belief.unit)
        people = affordable_samples(belief, len(table.options))
        values = worths(table, people, leaves) / table.model.unit(people)
        found = with_intervals(values, equally_weighted(people.shape[1]), means)
        return dict(zip(table.options, found, strict=True))

    def to_dict(self) -> dict[str, Any]:
        """As `--json` gives it."""
        return {
            "within": self.above[-1] if self.above else None,
            "criteria": list(self.criteria),
            "description": self.description,
            "weight": self.weight._asdict(),
            "options": {name: estimate._asdict() for name, estimate in self.options.items()},
        }

    def __repr__(self) -> str:
        return f"Subtotal({self.name!r}, weight={self.weight})"


def subtotals(table: Table, belief: Belief) -> dict[str, Subtotal]:
    """In the order of the tree's outline. Empty without a tree."""
    if not table.tree:
        return {}
    weights = table.model.estimates(belief.samples)
    found = {}
    for above, part in table.tree.walk():
        if isinstance(part, ValueTree):
            branch = part
        elif above:
            continue
        else:
            branch = ValueTree(table.unknowns[part], (part,), table.criteria[part].description)
        sums = weights[branch.leaves].sum(axis=0, keepdims=True)
        (weight,) = with_intervals(sums, belief.weights, belief.average(sums))
        criteria = tuple(table.unknowns[leaf] for leaf in branch.leaves)
        found[branch.name] = Subtotal(branch.name, above, criteria, branch.description, weight, table, belief)
    return found


def affordable_samples(belief: Belief, options: int) -> Array:
    """(rows, samples), equally likely. They are fewer where the options are very many."""
    size = min(len(belief.weights), max(MOST_VALUES // options, FEWEST_SAMPLES))
    return belief.unweighted(size, random_for(0, 0, "subtotals"))


def worths(table: Table, samples: Array, leaves: Sequence[int]) -> Array:
    """(options, samples): what these criteria are worth above their worst levels, on the samples' scale."""
    rows = np.isin(table.model.owners, leaves)
    return np.asarray(table.shares[:, rows] @ samples[rows] - floor(table, samples, leaves))


def mean_worths(table: Table, belief: Belief, leaves: Sequence[int], units: Array) -> Array:
    """(options,): the mean of `worths` over (samples,) units, with no array of options by samples."""
    rows = np.isin(table.model.owners, leaves)
    steps = belief.average(belief.samples[rows] / units)
    return np.asarray(
        table.shares[:, rows] @ steps - belief.average(floor(table, belief.samples, leaves) / units)
    )


def floor(table: Table, samples: Array, leaves: Sequence[int]) -> Array:
    """(samples,): what these criteria are worth at their worst levels."""
    model = table.model
    return np.asarray(sum(model.steps[leaf].floor(samples[model.rows[leaf]]) for leaf in leaves))
