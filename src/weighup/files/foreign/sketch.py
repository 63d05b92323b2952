"""What the diagram formats have in common: nodes with flat tables."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from weighup.errors import InputError, unknown
from weighup.files.guesses import Guess
from weighup.files.limits import MOST_NODES, MOST_ROWS, MOST_STATES
from weighup.numerics import Array

MOST_NAMED_CHANCES = 8  # in a row; longer rows are plain lists
MOST_AXES = 30  # of a table, which keeps within what NumPy allows


class Sketch:
    """Collects a diagram. A table has an axis for each parent, and a chance node's own axis last."""

    def __init__(self, may_forget: bool = False) -> None:
        self.may_forget = may_forget  # in its own tool, a decision knows only its parents
        self.title = ""
        self.guesses: list[Guess] = []
        self.states: dict[str, list[str]] = {}
        self.parameters: dict[str, str] = {}
        self._nodes: dict[str, Any] = {}
        self._utilities: dict[str, Any] = {}
        self._declared: dict[str, None] = {}
        self._rows = 0

    def declare(self, name: str | None, states: Sequence[str | None] | None) -> str:
        """A utility node has no states."""
        name = " ".join((name or "").split())
        if not name:
            raise InputError("a node has no name")
        if name in self._declared:
            raise InputError(f"the node {name!r} is declared twice")
        if len(self._declared) >= MOST_NODES:
            raise InputError(f"more than the limit of {MOST_NODES:,} nodes")
        self._declared[name] = None
        if states is not None:
            self.states[name] = [
                " ".join((state or "").split()) or f"state {k + 1}" for k, state in enumerate(states)
            ]
            if not 0 < len(set(self.states[name])) == len(states) <= MOST_STATES:
                raise InputError(f"the node {name!r} needs 1 to {MOST_STATES:,} states, all different")
        return name

    def check_states(self, name: str, states: Iterable[str]) -> None:
        """Raises InputError for a state that the node does not have."""
        known = set(self.states[name])
        for state in states:
            if state not in known:
                raise InputError(f"the node {name!r}: {unknown('state', state, self.states[name])}")

    def shape(self, name: str, scope: Sequence[str]) -> tuple[int, ...]:
        """Of the node's table over these nodes. Raises InputError if it cannot have one."""
        for other in scope:
            if other not in self.states:
                raise InputError(
                    f"the node {name!r}: {unknown('chance or decision node', other, self.states)}"
                )
        shape = tuple(len(self.states[other]) for other in scope)
        if len(set(scope)) < len(scope):
            raise InputError(f"the node {name!r} has a parent twice, or is its own parent")
        if math.prod(shape) > 10 * MOST_ROWS or len(shape) > MOST_AXES:
            raise InputError(
                f"the node {name!r} has a table of more than the limit of {10 * MOST_ROWS:,} cells"
            )
        return shape

    def table(self, name: str, scope: Sequence[str], numbers: str | Sequence[str] | None) -> Array:
        """From numbers in which the last of the scope varies fastest."""
        shape = self.shape(name, scope)
        values = as_numbers(name, numbers)
        if len(values) != math.prod(shape):
            raise InputError(
                f"the node {name!r} has {len(values)} numbers in its table, and needs {math.prod(shape)}"
            )
        return values.reshape(shape)

    def chance(self, name: str, parents: Sequence[str], table: Array) -> None:
        states = self.states[name]
        rows: list[Any] = table.reshape(-1, len(states)).tolist()
        if len(states) <= MOST_NAMED_CHANCES:
            rows = [{state: p for state, p in zip(states, row, strict=True) if p} or row for row in rows]
        self._add(self._nodes, name, {"states": states, **self._given(parents, "chance", rows)})

    def decision(self, name: str, parents: Sequence[str]) -> None:
        content = {"decision": self.states[name]}
        if parents:
            content["observes"] = list(parents)
        self._add(self._nodes, name, content)

    def utility(self, name: str, parents: Sequence[str], table: Array) -> None:
        self._add(self._utilities, name, self._given(parents, "values", table.ravel().tolist()))

    def restate(self, name: str, parents: Sequence[str], cells: Sequence[Sequence[int]], row: Any) -> None:
        """Gives one row to these combinations of the parents' states, in place of their numbers."""
        key = "chance" if name in self._nodes else "values"
        content = self._nodes.get(name) or self._utilities[name]
        if not parents:
            content[key] = row
            return
        states = [self.states[parent] for parent in parents]
        keys = [", ".join(own[state] for own, state in zip(states, cell, strict=True)) for cell in cells]
        sides = [sorted(set(column)) for column in zip(*cells, strict=True)]
        if math.prod(map(len, sides)) == len(cells) > 1:  # one key covers them, so they share one draw
            for each in keys:
                del content[key][each]
            named = ([own[state] for state in side] for own, side in zip(states, sides, strict=True))
            keys = [", ".join(map(" or ".join, named))]
        content[key] |= dict.fromkeys(keys, row)

    def formula(self, name: str, text: str) -> None:
        self._add(self._utilities, name, {"is": text})

    def _given(self, parents: Sequence[str], key: str, rows: list[Any]) -> dict[str, Any]:
        self._rows += len(rows)
        if self._rows > MOST_ROWS:
            raise InputError(f"its tables hold more than the limit of {MOST_ROWS:,} rows")
        if not parents:
            return {key: rows[0]}
        keys = map(", ".join, product(*(self.states[parent] for parent in parents)))
        return {"given": list(parents), key: dict(zip(keys, rows, strict=True))}

    @staticmethod
    def _add(section: dict[str, Any], name: str, content: dict[str, Any]) -> None:
        if section.setdefault(name, content) != content:
            raise InputError(f"the node {name!r} is defined twice, differently")

    @property
    def utility_names(self) -> list[str]:
        return list(self._utilities)

    def undefined(self) -> list[str]:
        return [name for name in self._declared if name not in self._nodes and name not in self._utilities]

    def document(self, usual_title: str) -> dict[str, Any]:
        """The content of a problem file."""
        if undefined := self.undefined():
            raise InputError(f"the node {undefined[0]!r} has no table")
        if not self._utilities:
            raise InputError("has no utility node, so it is not an influence diagram")
        return {
            "title": self.title or usual_title,
            **({"parameters": self.parameters} if self.parameters else {}),
            "nodes": {name: self._nodes[name] for name in self.states},
            "utilities": self._utilities,
        }


def as_numbers(name: str, numbers: str | Sequence[str] | None) -> Array:
    try:
        values = np.array(numbers.split() if isinstance(numbers, str) else numbers or [], dtype=float)
    except ValueError as error:
        raise InputError(f"the node {name!r}: {error}") from None
    if not (np.abs(values) < 1e100).all():
        raise InputError(f"the node {name!r} has a number that is not finite")
    return values
