"""Tables written as rows, such as `CVS or amniocentesis, any: 2%`. The first row that fits wins."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from weighup.decisions.diagrams.factors import Factor, joint_sizes
from weighup.errors import InputError, unknown
from weighup.files.faults import Faults, Place
from weighup.files.formulas import name_pattern, position_of
from weighup.numerics import Array

ANY = ("any", "otherwise")
MISSING = -1  # in place of a row's number, where no row covers the cell

StatesByNode = Mapping[str, Sequence[str]]  # of each parent, in order


def read_rows(
    rows: Any, parents: StatesByNode, faults: Faults, place: Place
) -> tuple[Array, list[tuple[Place, Any]]]:
    """Which row covers each combination of the parents' states, and each row's place and content."""
    shape = tuple(
        joint_sizes(Factor((name,), np.empty(len(states))) for name, states in parents.items()).values()
    )
    if not parents:
        return np.array(0), [(place, rows)]
    if not isinstance(rows, dict):
        raise InputError(f"expected a row for each state of {', '.join(parents)}")
    covering, reader = np.full(shape, MISSING), _Keys(parents)
    for number, key in enumerate(rows):
        try:
            cells = reader.cells(key)
            free = covering[cells] == MISSING
            if not free.any() and key not in ANY:
                raise InputError("is never used, because earlier rows cover it")
            covering[cells] = np.where(free, number, covering[cells])
        except InputError as error:
            faults.add((*place, key), str(error))
    return covering, [((*place, key), content) for key, content in rows.items()]


def row_name(cell: Sequence[int], parents: StatesByNode) -> str:
    """The key of the row for just this cell."""
    return ", ".join(states[state] for states, state in zip(parents.values(), cell, strict=True))


class _Keys:
    def __init__(self, parents: StatesByNode) -> None:
        self._parents = parents
        self._positions = [{state: k for k, state in enumerate(states)} for states in parents.values()]

    def cells(self, key: str) -> tuple[Any, ...]:
        parts = key.split(", ")
        if len(parts) == len(self._positions):
            plain = tuple(positions.get(part) for positions, part in zip(self._positions, parts, strict=True))
            if None not in plain:
                return plain
        chosen, rest = [], key.strip()
        for name, states in self._parents.items():
            # Parents left off the end may be anything.
            found = [] if rest else list(range(len(states)))
            pattern = rf"({name_pattern([*states, *ANY])})\s*(,|or\s|$)\s*"
            while rest:
                match = re.match(pattern, rest, re.IGNORECASE)
                if not match:
                    raise InputError(unknown(f"state of {name!r}:", re.split(",| or ", rest)[0], states))
                wild = match[1].lower() in ANY and match[1] not in states
                found += range(len(states)) if wild else [position_of(match[1], states)]
                rest = rest[match.end() :]
                if match[2] in (",", ""):
                    break
            chosen.append(found)
        if rest:
            raise InputError(f"names more states than there are parents ({', '.join(self._parents)})")
        return np.ix_(*chosen)


def uncovered(rows: Mapping[str, Any], earlier: Mapping[str, Any], parents: StatesByNode) -> dict[str, Any]:
    """The rows that the earlier ones leave some use for."""
    covered, reader = np.zeros([len(states) for states in parents.values()], dtype=bool), _Keys(parents)
    for key in earlier:
        covered[reader.cells(key)] = True
    return {key: content for key, content in rows.items() if not covered[reader.cells(key)].all()}
