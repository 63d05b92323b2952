"""Compiles a diagram by variable elimination, with the utilities left as symbols.

Averaging over a chance node is linear, so all that depends on the utilities is a sequence of weighted
sums and maxima. The probability work is done here, once, and the program that is left runs per sample.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from weighup.decisions.diagrams.factors import Factor, cheapest_first, joint_sizes, product
from weighup.decisions.diagrams.network import Network, Node
from weighup.decisions.diagrams.program import Program, Turn
from weighup.decisions.diagrams.utilities import Utility
from weighup.errors import InputError
from weighup.numerics import Array
from weighup.values.polynomials import Monomial, as_rows

MOST_TERMS = 20_000_000  # refuses a diagram before it fills the memory


@dataclass(frozen=True, eq=False)
class Symbolic:
    """A utility table. Each cell is a row of `sums`, over the features and the maxima found so far."""

    cells: Factor
    sums: Any

    def mixed(self, rows: Array, weights: Array) -> Any:
        """A weighted sum of cells for each line of the two (lines, terms) arrays."""
        if np.diff(self.sums.indptr)[rows[weights != 0]].sum() > MOST_TERMS:
            raise _too_large()
        starts = np.arange(len(rows) + 1) * rows.shape[1]
        mixer = sparse.csr_array(
            (weights.ravel(), rows.ravel(), starts), shape=(len(rows), self.sums.shape[0]), copy=True
        )
        mixer.eliminate_zeros()
        return mixer @ self.sums


def compiled(network: Network, terms: Sequence[Utility], features: Mapping[Monomial, int]) -> Program:
    work = _Elimination(network, terms, features)
    for stage in reversed(range(len(network.decisions) + 1)):
        scopes = [factor.sizes for factor in (*work.chances, *(table.cells for table in work.tables))]
        for name in cheapest_first(network.revealed[stage], scopes):
            work.average(name)
        if stage:
            work.maximise(network.decisions[stage - 1])
    return work.finished(len(features))


class _Elimination:
    def __init__(self, network: Network, terms: Sequence[Utility], features: Mapping[Monomial, int]) -> None:
        self.chances = [table.trimmed() for table in network.chance_tables]
        self.tables = [Symbolic(term.cells.trimmed(), as_rows(term.contents, features)) for term in terms]
        self._network, self._width = network, len(features)
        self._turns: list[tuple[Node, Factor, Any]] = []

    def _take(self, name: str) -> tuple[list[Factor], list[Symbolic]]:
        chances = [factor for factor in self.chances if name in factor.scope]
        tables = [table for table in self.tables if name in table.cells.scope]
        self.chances = [factor for factor in self.chances if name not in factor.scope]
        self.tables = [table for table in self.tables if name not in table.cells.scope]
        return chances, tables

    def average(self, name: str) -> None:
        chances, tables = self._take(name)
        # Trimming takes a node out of its own table when its states are equally likely.
        joint = product([Factor((name,), np.ones(self._network.shape([name]))), *chances])
        total = joint.without(name)
        self.chances.append(total.trimmed())
        divisor = total.over(joint.scope)
        given = Factor(joint.scope, joint.table / np.where(divisor > 0, divisor, 1)).trimmed()
        for table in tables:
            sizes = joint_sizes([given, table.cells])
            states = sizes.pop(name)
            scope, shape = (*sizes, name), (*sizes.values(), states)
            rows, weights = (
                np.broadcast_to(f.over(scope), shape).reshape(-1, states) for f in (table.cells, given)
            )
            self._keep(
                Factor(scope[:-1], np.arange(len(rows)).reshape(shape[:-1])), table.mixed(rows, weights)
            )

    def maximise(self, decision: Node) -> None:
        chances, tables = self._take(decision.name)
        if chances:
            # What is left happened before the decision, so these cannot depend on it where they matter.
            self.chances.append(product(chances).without(decision.name, np.maximum).trimmed())
        sizes = joint_sizes([decision.chances, *(table.cells for table in tables)])
        options = sizes.pop(decision.name)
        scope, shape = (*sizes, decision.name), (*sizes.values(), options)
        allowed = Factor(scope, np.broadcast_to(decision.chances.over(scope) > 0, shape))
        self._turns.append((decision, allowed, self._summed(tables, allowed)))
        cells = allowed.table.size // options
        maxima = sparse.eye_array(cells, self._width + cells, k=self._width, format="csr")
        self._width += cells
        self._keep(Factor(scope[:-1], np.arange(cells).reshape(shape[:-1])), maxima)

    def _keep(self, cells: Factor, sums: Any) -> None:
        self.tables.append(Symbolic(cells, sums))
        held = [*(table.sums for table in self.tables), *(each for _, _, each in self._turns)]
        if sum(each.nnz + each.shape[0] for each in held) > MOST_TERMS:
            raise _too_large()

    def _summed(self, tables: list[Symbolic], wanted: Factor) -> Any:
        total = sparse.csr_array((int(wanted.table.sum()), self._width))
        for table in tables:
            cells = np.broadcast_to(table.cells.over(wanted.scope), wanted.table.shape)
            rows = cells[wanted.table].reshape(-1, 1)
            part = table.mixed(rows, np.ones(rows.shape))
            part.resize(total.shape)
            total = total + part
            if total.nnz > MOST_TERMS:
                raise _too_large()
        return total

    def finished(self, features: int) -> Program:
        """Keeps only the situations that can arise, working from the first decision on."""
        blocks = [self._summed(self.tables, Factor((), np.array(True)))]
        live = np.zeros(self._width, dtype=bool)
        live[:features] = live[blocks[0].indices] = True
        turns = []
        counts = [np.ones(1, dtype=np.int64)]  # of each situation's options
        end = self._width
        for decision, allowed, sums in reversed(self._turns):
            options = allowed.table.reshape(-1, len(decision.states))
            arising = live[end - len(options) : end]
            end -= len(options)
            block = sums[np.flatnonzero(np.repeat(arising, options.sum(axis=1)))]
            block.resize(block.shape[0], self._width)
            live[block.indices] = True
            blocks.insert(0, block)
            counts.insert(0, options[arising].sum(axis=1))
            turns.append(
                Turn(decision, allowed.scope[:-1], np.flatnonzero(arising), np.nonzero(options[arising])[1])
            )
        sums = sparse.vstack(blocks, format="csr")
        columns = (np.cumsum(live) - 1)[sums.indices]
        starts = np.concatenate([[0], np.cumsum(np.concatenate(counts))])
        return Program(features, starts, sums.indptr.astype(np.int64), columns, sums.data, tuple(turns))


def _too_large() -> InputError:
    return InputError(f"the diagram is too large to solve exactly: it needs over {MOST_TERMS:,} terms")
