"""A diagram's tables, as they depend on its uncertain figures.

A path through a diagram takes one cell from each table. So while each figure is in one table only, a
strategy's expected value is its value with each cell at its mean. A figure that is in several is different:
the mean of p × p is not the square of p's mean, and one result tells something about the next. Such a figure
becomes a hidden chance node, whose few states have all the moments that a path can need.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from weighup.decisions.diagrams.factors import Factor, joint_sizes
from weighup.decisions.diagrams.network import Network, Node
from weighup.decisions.diagrams.quadrature import gauss_rule
from weighup.decisions.diagrams.quantities import FigureSource, Held, Quantities
from weighup.decisions.diagrams.utilities import Utility
from weighup.numerics import Array, Random
from weighup.values.polynomials import Monomial, Polynomial

MOST_HIDDEN_STATES = 16  # each multiplies the tables that share the figure; 16 are exact to degree 31


@dataclass(frozen=True, eq=False)
class UncertainChances:
    """One node's table."""

    means: Factor
    covering: Array  # the row that covers each combination of the parents' states
    rows: Mapping[int, Sequence[Polynomial]]  # those that are uncertain, with each state's chance

    @property
    def cells(self) -> list[Polynomial]:
        return [cell for row in self.rows.values() for cell in row]

    def table(self, quantities: Quantities, held: Held) -> Factor:
        """With an axis for each that the held figures vary along, and the other figures averaged."""
        if quantities.inputs(self.cells).isdisjoint(held):
            return self.means
        sizes = quantities.axes(self.cells, held)
        axes, shape = tuple(sizes), tuple(sizes.values())
        scope = tuple(joint_sizes([Factor(axes, np.broadcast_to(0.0, shape)), self.means]))
        states = self.means.table.shape[-1]
        table = np.repeat(self.means.table.reshape(-1, states, 1), math.prod(shape), axis=2)
        for number, row in self.rows.items():
            if not quantities.inputs(row).isdisjoint(held):
                cells = [np.broadcast_to(quantities.expected(cell, held, axes), shape) for cell in row]
                chances = np.reshape(cells, (states, -1)).clip(0)
                table[self.covering.ravel() == number] = chances / np.maximum(chances.sum(axis=0), 1e-300)
        # The node is the last axis, but the held figures stay innermost in memory, for speed.
        table = np.moveaxis(table, 2, 0).reshape(*shape, *self.means.table.shape)
        return Factor(scope, table)

    def typical(self, table: Factor, random: Random) -> Factor:
        """Shaped as this version of it, and with no likeness between rows that a draw could undo."""
        chances = np.broadcast_to(self.means.over(table.scope), table.table.shape).copy()
        rows = chances.reshape(-1, self.covering.size, chances.shape[-1])
        for number in self.rows:
            rows[:, self.covering.ravel() == number] *= random.uniform(1, 2, (len(rows), 1, rows.shape[2]))
        return Factor(table.scope, chances / chances.sum(axis=-1, keepdims=True))


def by_unknowns(content: Polynomial, quantities: Quantities) -> dict[Monomial, Polynomial]:
    """A utility's coefficient for each product of unknown utilities, in terms of the uncertain figures."""
    coefficients: dict[Monomial, dict[Monomial, float]] = {}
    for monomial, coefficient in content.items():
        unknowns = tuple(name for name in monomial if name not in quantities)
        figures = tuple(name for name in monomial if name in quantities)
        coefficients.setdefault(unknowns, {})[figures] = coefficient
    return dict(coefficients)


def averaged(utility: Utility, quantities: Quantities, held: Held) -> Utility:
    """With an axis for each that the held figures vary along, and the other figures averaged."""
    if not quantities.inputs(utility.contents):
        return utility
    sizes = quantities.axes(utility.contents, held)
    axes, shape = tuple(sizes), tuple(sizes.values())
    points = Factor(axes, np.arange(math.prod(shape)).reshape(shape))
    scope = tuple(joint_sizes([utility.cells, points]))
    contents: list[Polynomial] = []
    for content in utility.contents:
        means = {
            unknowns: np.broadcast_to(quantities.expected(coefficient, held, axes), shape).ravel().tolist()
            for unknowns, coefficient in by_unknowns(content, quantities).items()
        }
        for point in range(points.table.size):
            contents.append({unknowns: mean[point] for unknowns, mean in means.items() if mean[point]})
    cells = utility.cells.over(scope) * points.table.size + points.over(scope)
    return Utility(Factor(scope, np.asarray(cells)), contents)


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """All that is uncertain in a diagram, other than a person's utilities."""

    quantities: Quantities
    chances: Mapping[str, UncertainChances]  # by node
    terms: Sequence[Utility]  # of the total utility; their cells hold uncertain figures too
    node_names: frozenset[str]

    @cached_property
    def figures(self) -> set[str]:
        """Those that the diagram uses."""
        return {figure for degrees in self._degrees for figure in degrees}

    @cached_property
    def sources(self) -> list[FigureSource]:
        """Of those figures."""
        return self.quantities.sources_of(self.figures)

    @cached_property
    def _degrees(self) -> list[Counter[str]]:
        """For each table. The terms count as one, since they are added and not multiplied."""
        tables = [table.cells for table in self.chances.values()]
        tables.append([content for term in self.terms for content in term.contents])
        return [self.quantities.degrees(cells) for cells in tables]

    @cached_property
    def _shared(self) -> dict[str, tuple[Node, Array]]:
        """For each figure that is in several tables: its hidden node, and its value in each state."""
        uses = Counter(figure for degrees in self._degrees for figure in degrees)
        shared = {}
        for source in self.sources:
            for symbol in (symbol for symbol in source.figures if uses[symbol] > 1):
                degree = sum(degrees[symbol] for degrees in self._degrees)
                count = min(degree // 2 + 1, MOST_HIDDEN_STATES)
                values, weights = gauss_rule(source.figures[symbol], count)
                name = f"{source.name} (uncertain)"
                while name in self.node_names:
                    name += " "
                states = tuple(f"{value:.17g}" for value in values)
                shared[symbol] = Node(name, states, (), Factor((name,), weights), is_hidden=True), values
        return shared

    @cached_property
    def hidden(self) -> Held:
        """The shared figures, each along its hidden node."""
        return {symbol: Factor((node.name,), values) for symbol, (node, values) in self._shared.items()}

    def with_hidden_nodes(self, network: Network) -> Network:
        """From the network that has each cell at its mean."""
        nodes = {node.name: node for node, _ in self._shared.values()} | dict(network.nodes)
        return self.holding(replace(network, nodes=nodes), self.hidden)

    def holding(self, network: Network, held: Held) -> Network:
        """With its uncertain tables made afresh."""
        tables = {name: table.table(self.quantities, held) for name, table in self.chances.items()}
        nodes = {name: replace(network.nodes[name], chances=table) for name, table in tables.items()}
        return replace(network, nodes=dict(network.nodes) | nodes)

    def averaged(self, terms: Sequence[Utility], held: Held) -> tuple[Utility, ...]:
        """With no uncertain figure left in their cells."""
        return tuple(averaged(term, self.quantities, held) for term in terms)
