"""Strategies' values under draws of a diagram's uncertain figures."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from weighup.decisions.diagrams.circuit import Circuit, compiled_circuit
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.factors import Factor
from weighup.decisions.diagrams.quantities import Held
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.diagrams.uncertainty import Uncertainty, by_unknowns
from weighup.decisions.diagrams.utilities import Utility
from weighup.numerics import Array, Random, random_for

LANE = "\0lane"  # an axis that no node is named after
NUMBERS_AT_ONCE = 2**22  # 32 MB in double precision
LANE_TIE = 1e-10  # relative to the largest value
POOL = 5  # draws for each one that is kept, where findings make some likelier than others
MOST_CIRCUITS = 8  # kept for one diagram

# By the policies that they keep to. They go when their diagram does.
_circuits: WeakKeyDictionary[Diagram, dict[tuple[Factor, ...], Circuit]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Lanes:
    """People, each of whom meets their own draw of the figures."""

    diagram: Diagram
    monomials: Array  # (monomials, lanes)
    figures: Mapping[str, Array]  # (lanes,) for those that are drawn; the others stay uncertain

    @classmethod
    def drawn(cls, diagram: Diagram, people: Array, random: Random) -> "Lanes":
        """Every figure is drawn, in the light of any findings."""
        uncertainty, size = _uncertainty(diagram), people.shape[1]
        if not diagram.network.findings:
            figures = uncertainty.quantities.draw(uncertainty.figures, size, random)
        else:
            pool = uncertainty.quantities.draw(uncertainty.figures, POOL * size, random)
            anyone = np.broadcast_to(1.0, (len(diagram.model.monomials), POOL * size))
            weights = cls(diagram, anyone, pool)._likelihoods()
            steps = (np.arange(size) + random.random()) / size
            kept = random.permutation(np.searchsorted(weights.cumsum(), steps * weights.sum(), side="left"))
            figures = {symbol: draws.take(kept, mode="clip") for symbol, draws in pool.items()}
        return cls(diagram, diagram.model.expanded(people), figures)

    def __len__(self) -> int:
        return int(self.monomials.shape[1])

    def only(self, lanes: Array | slice) -> "Lanes":
        """Some of the lanes."""
        figures = {symbol: draws[lanes] for symbol, draws in self.figures.items()}
        return Lanes(self.diagram, self.monomials[:, lanes], figures)

    @cached_property
    def optimum(self) -> Array:
        """(lanes,): the value of the best strategy for someone who knew what was drawn."""
        return self.values([])

    @property
    def tie(self) -> float:
        """Values closer than this differ only by rounding."""
        return LANE_TIE * float(np.abs(self.optimum).max())

    def values(self, policies: Sequence[Factor]) -> Array:
        """(lanes,): the value of keeping to these policies, with any other decision made at its best."""
        circuit = _circuit(self.diagram, tuple(policies))
        return np.concatenate([circuit.run(batch._inputs()).values for batch in self._batches(circuit)])

    def gains(self, learned: Sequence[Collection[str]]) -> Array:
        """(sets, lanes): what each person gains by knowing a set of the figures, while others stay uncertain.

        The strategy that they would take without that meets the same draws, which cancels most of the noise.
        """
        circuit = _circuit(self.diagram, ())
        found = []
        for batch in self._batches(circuit):
            favoured = circuit.run(batch._knowing(())._inputs()).choices
            gains = np.empty((len(learned), len(batch)))
            for row, figures in zip(gains, learned, strict=True):
                inputs = batch._knowing(figures)._inputs()
                best, own = circuit.run(inputs).values, circuit.run(inputs, favoured).values
                row[:] = np.where(best - own > LANE_TIE * np.abs(best).max(), best - own, 0)
            found.append(gains)
        return np.hstack(found)

    def best_in(self, lane: int) -> Strategy:
        """For that person, if they knew what was drawn."""
        uncertainty = _uncertainty(self.diagram)
        drawn = {symbol: Factor((), np.asarray(draws[lane])) for symbol, draws in self.figures.items()}
        held = {**uncertainty.hidden, **drawn}
        network = uncertainty.holding(self.diagram.network, held)
        known = replace(self.diagram, network=network, terms=uncertainty.averaged(uncertainty.terms, held))
        monomials = self.monomials[[self.diagram.model.monomials[each] for each in known.model.monomials]]
        return known.best_for(monomials[:, [lane]])[0]

    def _knowing(self, figures: Collection[str]) -> "Lanes":
        return replace(self, figures={symbol: self.figures[symbol] for symbol in figures})

    def _likelihoods(self) -> Array:
        circuit = _circuit(self.diagram, ())
        return np.concatenate([circuit.run(batch._inputs()).likelihoods for batch in self._batches(circuit)])

    def _batches(self, circuit: Circuit) -> Iterator["Lanes"]:
        inputs = sum(table.table.size for table in self.diagram.network.chance_tables)
        inputs += sum(len(term.contents) for term in self.diagram.terms)
        size = max(1, NUMBERS_AT_ONCE // (circuit.work + inputs))
        return (self.only(slice(first, first + size)) for first in range(0, len(self), size))

    def _inputs(self) -> Array:
        """(inputs, lanes), for any of the diagram's circuits."""
        uncertainty, network = _uncertainty(self.diagram), self.diagram.network
        held = {**uncertainty.hidden, **{name: Factor((LANE,), each) for name, each in self.figures.items()}}
        parts = []
        for usual, own in zip(
            network.chance_tables, uncertainty.holding(network, held).chance_tables, strict=True
        ):
            cells = np.broadcast_to(own.over((*usual.scope, LANE)), (*usual.table.shape, len(self)))
            parts.append(cells.reshape(-1, len(self)))
        return np.concatenate([*parts, *(self._contents(term, held) for term in uncertainty.terms)])

    def _contents(self, term: Utility, held: Held) -> Array:
        """In the order of the diagram's own term, which has each content for each state of hidden nodes."""
        uncertainty, rows = _uncertainty(self.diagram), self.diagram.model.monomials
        quantities = uncertainty.quantities
        sizes = quantities.axes(term.contents, uncertainty.hidden)
        contents = np.zeros((len(term.contents), *sizes.values(), len(self)))
        for values, content in zip(contents, term.contents, strict=True):
            for unknowns, coefficient in by_unknowns(content, quantities).items():
                mean = quantities.expected(coefficient, held, (*sizes, LANE))
                values += mean * self.monomials[rows[unknowns]]
        return contents.reshape(-1, len(self))


def lane_work(diagram: Diagram) -> int:
    """Roughly the numbers that solving one lane takes. Raises InputError if the diagram is too large."""
    return _circuit(diagram, ()).work


def _circuit(diagram: Diagram, policies: tuple[Factor, ...]) -> Circuit:
    known = _circuits.setdefault(diagram, {})
    if (circuit := known.get(policies)) is None:
        if len(known) >= MOST_CIRCUITS:
            known.clear()
        circuit = known[policies] = _compiled(diagram, policies)
    return circuit


def _compiled(diagram: Diagram, policies: tuple[Factor, ...]) -> Circuit:
    random = random_for(0, 0, "circuit")
    nodes = dict(diagram.network.nodes)
    for name, chances in _uncertainty(diagram).chances.items():
        nodes[name] = replace(nodes[name], chances=chances.typical(nodes[name].chances, random))
    utilities = [(term.cells, len(term.contents)) for term in diagram.terms]
    fixed = {policy.scope[-1]: policy for policy in policies}
    return compiled_circuit(replace(diagram.network, nodes=nodes), utilities, fixed)


def _uncertainty(diagram: Diagram) -> Uncertainty:
    assert diagram.uncertainty
    return diagram.uncertainty
