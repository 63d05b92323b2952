"""Tables over discrete variables, and variable elimination on them."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weighup.errors import InputError, listed
from weighup.numerics import Array

MOST_CELLS = 2**22  # in one table, which is then 32 MB
MOST_VARIABLES = 32  # in one table

Scope = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Factor:
    scope: Scope
    table: Array  # an axis for each variable

    def over(self, scope: Scope) -> Array:
        """The table, ready to broadcast against one with this wider scope."""
        order = sorted(range(len(self.scope)), key=lambda axis: scope.index(self.scope[axis]))
        sizes = self.sizes
        return self.table.transpose(order).reshape([sizes.get(name, 1) for name in scope])

    @property
    def sizes(self) -> dict[str, int]:
        return dict(zip(self.scope, self.table.shape, strict=True))

    def without(self, name: str, how: np.ufunc = np.add) -> "Factor":
        table = np.asarray(how.reduce(self.table, axis=self.scope.index(name)))
        return Factor(tuple(other for other in self.scope if other != name), table)

    def where(self, states: Mapping[str, int]) -> "Factor":
        """The part of the table in which any of these variables have these states."""
        part = self.table[tuple(states.get(name, slice(None)) for name in self.scope)]
        return Factor(tuple(name for name in self.scope if name not in states), np.asarray(part))

    def trimmed(self) -> "Factor":
        """Without the variables that make no difference. This is what drops irrelevant history."""
        factor = self
        for name in self.scope:
            first = factor.table.take([0], axis=factor.scope.index(name))
            if (np.abs(factor.table - first) <= 1e-13 * np.abs(first)).all():
                factor = Factor(factor.scope, first).without(name)
        return factor


def joint_sizes(factors: Iterable[Factor]) -> dict[str, int]:
    """Refuses a table too large to build."""
    sizes = {name: size for factor in factors for name, size in factor.sizes.items()}
    if math.prod(sizes.values()) > MOST_CELLS or len(sizes) > MOST_VARIABLES:
        raise InputError(
            f"the diagram is too large to solve exactly: it needs a table of {math.prod(sizes.values()):,} "
            f"cells over {listed(sizes)}, and the limit is {MOST_CELLS:,}"
        )
    return sizes


def product(factors: Sequence[Factor]) -> Factor:
    scope, table = tuple(joint_sizes(factors)), np.array(1.0)
    for factor in factors:
        table = table * factor.over(scope)
    return Factor(scope, np.asarray(table))


def cheapest_first(names: Iterable[str], scopes: Iterable[Mapping[str, int]]) -> Iterator[str]:
    """An order of elimination that greedily keeps the next table small."""
    left = dict.fromkeys(names)
    neighbours: dict[str, dict[str, int]] = {name: {} for name in left}
    for sizes in scopes:
        for name in sizes.keys() & left.keys():
            neighbours[name] |= sizes
    costs = {name: math.prod(neighbours[name].values()) for name in left}
    while costs:
        name = min(costs, key=costs.__getitem__)
        del costs[name]
        for other in neighbours[name].keys() & costs.keys():
            neighbours[other] |= neighbours[name]
            del neighbours[other][name]
            costs[other] = math.prod(neighbours[other].values())
        yield name


def marginal(factors: Sequence[Factor], keep: Collection[str]) -> Factor:
    """The product, summed over all other variables."""
    factors = list(factors)
    others = dict.fromkeys(name for factor in factors for name in factor.scope if name not in keep)
    for name in cheapest_first(others, [factor.sizes for factor in factors]):
        joined = product([factor for factor in factors if name in factor.scope])
        factors = [factor for factor in factors if name not in factor.scope] + [joined.without(name)]
    return product(factors)
