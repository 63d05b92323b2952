"""A diagram solved at the mean utilities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.factors import Factor
from weighup.decisions.diagrams.first_choices import Opening, openings
from weighup.decisions.diagrams.lookup import NextStep, next_step
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.diagrams.utilities import Utility
from weighup.errors import InputError
from weighup.findings.solutions.base import Solved, Totals
from weighup.language import Language, speaking
from weighup.numerics import Array


@dataclass(frozen=True, eq=False)
class ValuedOpening:
    opening: Opening
    value: float


class SolvedDiagram(Solved):
    def __init__(self, diagram: Diagram, samples: Array) -> None:
        super().__init__(diagram, samples)
        self.diagram = diagram
        # Not from the diagram's store, where a strategy has the ties of whoever it first suited.
        self.best = Strategy(diagram.network, diagram.program, self.mean)
        self._tables: dict[str, Sequence[Factor]] = {}

    @property
    def name(self) -> str:
        return self.best.name

    @property
    def value(self) -> float:
        return float(self.best.coefficients @ self.mean)

    @property
    def totals(self) -> Totals:
        return self._totals(self.best)

    @property
    def first_decision(self) -> str | None:
        return self.best.first_step.turn.decision.name if self.best.first_step else None

    @cached_property
    def openings(self) -> list[ValuedOpening]:
        """The best first."""
        valued = [
            ValuedOpening(each, float(each.strategy.coefficients @ self.mean)) for each in openings(self.best)
        ]
        return sorted(valued, key=lambda each: -each.value)

    def total(self, node: str, strategy: Strategy) -> float | None:
        """A utility node's expected value. None if that needs too large a table, though the sum does not."""
        try:
            if node not in self._tables:
                self._tables[node] = [self._mean_table(term) for term in self.diagram.utility_nodes[node]()]
            return float(
                sum((strategy.chances(each.scope) * each.table).sum() for each in self._tables[node])
            )
        except InputError:
            return None

    def _mean_table(self, term: Utility) -> Factor:
        means = np.array([self.mean_of(content) for content in term.contents])
        return Factor(term.cells.scope, means[term.cells.table])

    def _totals(self, strategy: Strategy) -> Totals:
        return {node: self.total(node, strategy) for node in self.diagram.utility_nodes}

    def choices(self) -> list[dict[str, Any]]:
        with speaking(Language()):  # as a strategy's name is
            return [
                {
                    "option": each.opening.option,
                    "value": each.value,
                    "totals": self._totals(each.opening.strategy),
                    "always_allowed": each.opening.is_always_allowed,
                    "then": list(each.opening.strategy.clauses()),
                }
                for each in self.openings
            ]

    def steps(self) -> list[dict[str, Any]]:
        nodes = self.diagram.network.nodes

        def named(node: str, states: Sequence[int]) -> list[str]:
            return [nodes[node].states[state] for state in states]

        return [
            {
                "decision": decision,
                "rules": [
                    {
                        "if": {node: named(node, states) for node, states in rule.tests},
                        "then": named(decision, rule.options),
                    }
                    for rule in step.shortest_rules
                ],
            }
            for decision, step in self.best.steps.items()
        ]

    def next_step(self, observed: Mapping[str, str]) -> NextStep | None:
        return next_step(self.best, observed, [fact.node for fact in self.diagram.given])
