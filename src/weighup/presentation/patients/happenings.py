"""What could happen under a diagram's strategies, counted out of one number of people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.factors import Factor
from weighup.decisions.diagrams.names import Event
from weighup.decisions.diagrams.stories import chosen_nodes
from weighup.decisions.diagrams.strategies import Strategy
from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.numbers import fixed

FEW_ROWS = 8  # with more, each node's likeliest state is left to be understood
MOST_ROWS = 40  # fit a printed page
NEVER = 1e-12  # a smaller chance is rounding error


@dataclass(frozen=True)
class Happenings:
    """The rows of a table of outcomes, each counted out of `total` people."""

    events: Sequence[Event]
    total: int
    left_out: int = 0

    @classmethod
    def of(cls, diagram: Diagram, plans: Sequence[Strategy]) -> "Happenings":
        """All the events that the author named, or else the states that the utility depends on."""
        events = list(diagram.events) or _states(diagram, plans)
        chances = _chances(events, plans)
        if diagram.events or len(events) <= MOST_ROWS:
            return cls(events, _denominator(chances))
        # By ratio, so that a rare harm of one plan outranks a common thing that differs a little.
        differences = np.ptp(chances, axis=1) / chances.max(axis=1)
        kept = np.sort(np.argsort(-differences, kind="stable")[:MOST_ROWS])
        return cls([events[row] for row in kept], _denominator(chances[kept]), len(events) - MOST_ROWS)

    @property
    def names(self) -> list[str]:
        return [event.name for event in self.events]

    def counts(self, plan: Strategy) -> list[str]:
        """Never rounded to nobody or to everybody."""
        return [_count(event.chance(plan), self.total) for event in self.events]


def _chances(events: Sequence[Event], plans: Sequence[Strategy]) -> Array:
    return np.array([[event.chance(plan) for plan in plans] for event in events]).reshape(-1, len(plans))


def _states(diagram: Diagram, plans: Sequence[Strategy]) -> list[Event]:
    """Each on its own: outcomes that are valued alike are still different things to a person."""
    valued = {name for term in diagram.terms for name in term.cells.scope} - chosen_nodes(diagram.network)
    everything, unusual = [], []
    for node in (node for name, node in diagram.network.nodes.items() if name in valued):
        is_state = np.eye(len(node.states), dtype=bool)
        events = [
            Event(node.phrase(place) or f"{node.name}: {state}", Factor((node.name,), is_state[place]))
            for place, state in enumerate(node.states)
        ]
        chances = _chances(events, plans).mean(axis=1)
        possible = np.flatnonzero(chances > NEVER)
        everything += [events[place] for place in possible]
        unusual += [events[place] for place in possible if place != chances.argmax()]
    return everything if len(everything) <= FEW_ROWS else unusual


def _denominator(chances: Array) -> int:
    """The smallest in which each row shows something, and any difference that is worth seeing."""
    rows = chances[chances.max(axis=1, initial=0) > 0]
    largest, differences = rows.max(axis=1, initial=0), np.ptp(rows, axis=1)
    for total in (100, 1_000, 10_000):
        is_blurred = (differences * total > 0.05) & (differences * total < 1.5)
        if (largest * total >= 2.5).all() and not is_blurred.any():
            return total
    return 10_000 if (largest >= 1e-4).all() else 100_000


def _count(chance: float, total: int) -> str:
    count = round(chance * total)
    if count == 0 and chance > NEVER:
        return _("under 1")
    if count == total and chance < 1 - NEVER:
        return fixed(total - 1)
    return fixed(count)
