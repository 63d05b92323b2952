"""Compiles a diagram by variable elimination, with its chances left open as well as its utilities.

A program has its chances built in, so each draw of them would need a new one. A circuit does the probability
work too, for many draws at once. Most cells of a large diagram's tables are in situations that cannot
arise, and it keeps only the arithmetic that the others need.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Literal

import numpy as np

from weighup.decisions.diagrams.factors import Factor, Scope, cheapest_first, joint_sizes
from weighup.decisions.diagrams.network import Network
from weighup.numerics import Array

ZERO, ONE, BARRED = 0, 1, 2  # the first slots
CONSTANTS = np.array([0.0, 1.0, -np.inf])  # what those slots hold

OperationKind = Literal["dot", "ratio", "sum", "maximum", "choice"]


@dataclass(frozen=True, eq=False)
class Operation:
    """It fills a slot for each row of its arguments, which are (rows, terms) earlier slots."""

    kind: OperationKind
    slots: Array
    left: Array
    right: Array  # multiplies the left in a dot, divides it in a ratio, and is otherwise added to it

    def terms(self, held: Array) -> Array:
        """(rows, terms, lanes)."""
        left, right = held[self.left], held[self.right]
        if self.kind == "ratio":
            return np.asarray(left / np.where(right > 0, right, 1))
        return np.asarray(left * right if self.kind == "dot" else left + right)

    def result(self, terms: Array) -> Array:
        """(rows, lanes)."""
        return np.asarray(terms.max(axis=1) if self.kind in ("maximum", "choice") else terms.sum(axis=1))


@dataclass(frozen=True, eq=False)
class Run:
    """Each array's last axis is the lanes."""

    values: Array
    likelihoods: Array  # in proportion to the chance of the findings
    choices: Sequence[Array]


@dataclass(frozen=True, eq=False)
class Circuit:
    """Its slots hold the constants, the inputs that it needs, and then the operations' results."""

    needed: Array  # among all the inputs
    operations: Sequence[Operation]
    value: int
    likelihood: int

    @cached_property
    def size(self) -> int:
        """Its slots."""
        return len(CONSTANTS) + len(self.needed) + sum(len(each.slots) for each in self.operations)

    @cached_property
    def work(self) -> int:
        """Roughly the numbers that one lane takes."""
        return self.size + sum(each.left.size for each in self.operations)

    def run(self, inputs: Array, choices: Sequence[Array] | None = None) -> Run:
        """`inputs` is (inputs, lanes). With an earlier run's `choices`, it makes those, and not the best."""
        held = np.empty((self.size, inputs.shape[1]))
        held[: len(CONSTANTS)] = CONSTANTS[:, None]
        held[len(CONSTANTS) : len(CONSTANTS) + len(self.needed)] = inputs[self.needed]
        made: list[Array] = []
        for operation in self.operations:
            terms = operation.terms(held)
            if operation.kind == "choice":
                made.append(terms.argmax(axis=1)[:, None] if choices is None else choices[len(made)])
                terms = np.take_along_axis(terms, made[-1], axis=1)
            held[operation.slots] = operation.result(terms)
        return Run(held[self.value].copy(), held[self.likelihood].copy(), made)


def compiled_circuit(
    network: Network, utilities: Sequence[tuple[Factor, int]], fixed: Mapping[str, Factor]
) -> Circuit:
    """Its inputs are the cells of each of the network's chance tables, and then the utilities' contents.

    Each utility is a table of positions among so many contents. The network's chances must be typical: a cell
    that is 0, or equal to another, is taken to be so in every lane. `fixed` has the policies to keep to.
    """
    work = _CircuitElimination(network, utilities)
    for stage in reversed(range(len(network.decisions) + 1)):
        scopes = [table.sizes for table in (*work.chances, *work.utilities)]
        for name in cheapest_first(network.revealed[stage], scopes):
            work.average(name)
        if stage:
            decision = network.decisions[stage - 1]
            work.maximise(decision.name, fixed.get(decision.name, decision.chances))
    return work.finished()


def _slot(slot: int) -> Factor:
    return Factor((), np.array(slot))


class _CircuitElimination:
    """Its tables hold slots. It runs one typical lane as it goes, to see which chances are 0 or alike."""

    def __init__(self, network: Network, utilities: Sequence[tuple[Factor, int]]) -> None:
        self._network, self._typical = network, CONSTANTS
        self._operations: list[Operation] = []
        self.chances = [
            self._trimmed(
                Factor(table.scope, self._new_slots(table.table.ravel()).reshape(table.table.shape))
            )
            for table in network.chance_tables
        ]
        # A utility's typical value only has to be above 0, so that no sum of them is taken for 0.
        self.utilities = [
            Factor(cells.scope, np.asarray(self._new_slots(np.ones(contents))[cells.table])).trimmed()
            for cells, contents in utilities
        ]
        self._inputs_end = len(self._typical)

    def _new_slots(self, typical: Array) -> Array:
        slots = len(self._typical) + np.arange(len(typical))
        self._typical = np.concatenate([self._typical, typical])
        return np.where(typical == 0, ZERO, slots)

    def _trimmed(self, table: Factor) -> Factor:
        needed = Factor(table.scope, np.asarray(self._typical[table.table])).trimmed().scope
        return table.where({name: 0 for name in table.scope if name not in needed})

    def _applied(self, kind: OperationKind, left: Factor, right: Factor, over: Scope = ()) -> Factor:
        """Cell by cell, and then reduced over these nodes."""
        whole = Factor(over, np.empty(self._network.shape(over)))
        sizes = joint_sizes([left, right, whole])
        scope = tuple(name for name in sizes if name not in over)
        shape = tuple(sizes[name] for name in scope)
        lefts, rights = (
            np.broadcast_to(each.over(scope + over), shape + whole.table.shape).reshape(-1, whole.table.size)
            for each in (left, right)
        )
        # What is multiplied by 0, or barred, need not be worked out.
        if kind in ("dot", "ratio"):
            is_zero = (lefts == ZERO) | (rights == ZERO)
            lefts, rights = np.where(is_zero, ZERO, lefts), np.where(is_zero, ZERO, rights)
        else:
            lefts = np.where(rights == BARRED, ZERO, lefts)
        operation = Operation(kind, np.arange(len(lefts)) + len(self._typical), lefts, rights)
        self._operations.append(operation)
        typical = operation.result(operation.terms(self._typical))
        # A fixed policy has no option in a situation that it cannot lead to.
        return Factor(scope, self._new_slots(np.where(typical > 0, typical, 0)).reshape(shape))

    def _product(self, tables: Sequence[Factor]) -> Factor:
        return reduce(lambda one, other: self._applied("dot", one, other), tables or [_slot(ONE)])

    def _sum(self, tables: Sequence[Factor]) -> Factor:
        return reduce(lambda one, other: self._applied("sum", one, other), tables or [_slot(ZERO)])

    def _take(self, name: str) -> tuple[list[Factor], list[Factor]]:
        chances = [table for table in self.chances if name in table.scope]
        utilities = [table for table in self.utilities if name in table.scope]
        self.chances = [table for table in self.chances if name not in table.scope]
        self.utilities = [table for table in self.utilities if name not in table.scope]
        return chances, utilities

    def average(self, name: str) -> None:
        chances, utilities = self._take(name)
        joint = self._product(chances)
        total = self._applied("dot", joint, _slot(ONE), (name,))
        self.chances.append(self._trimmed(total))
        if utilities:
            given = self._trimmed(self._applied("ratio", joint, total))
            self.utilities += [self._applied("dot", table, given, (name,)) for table in utilities]

    def maximise(self, name: str, allowed: Factor) -> None:
        chances, utilities = self._take(name)
        if chances:
            # What is left happened before the decision, so these cannot depend on it where they matter.
            highest = self._applied("maximum", self._product(chances), _slot(ZERO), (name,))
            self.chances.append(self._trimmed(highest))
        barred = Factor(allowed.scope, np.where(allowed.table > 0, ZERO, BARRED))
        self.utilities.append(self._applied("choice", self._sum(utilities), barred, (name,)))

    def finished(self) -> Circuit:
        """Keeps only what the results need, working back from them."""
        value, likelihood = int(self._sum(self.utilities).table), int(self._product(self.chances).table)
        is_live = np.zeros(len(self._typical), dtype=bool)
        is_live[[ZERO, ONE, BARRED, value, likelihood]] = True
        kept = []
        for each in reversed(self._operations):
            if (rows := is_live[each.slots]).any():
                kept.append(Operation(each.kind, each.slots[rows], each.left[rows], each.right[rows]))
                is_live[kept[-1].left] = is_live[kept[-1].right] = True
        places = is_live.cumsum() - 1
        operations = [
            replace(each, slots=places[each.slots], left=places[each.left], right=places[each.right])
            for each in reversed(kept)
        ]
        needed = np.flatnonzero(is_live[len(CONSTANTS) : self._inputs_end])
        return Circuit(needed, operations, int(places[value]), int(places[likelihood]))
