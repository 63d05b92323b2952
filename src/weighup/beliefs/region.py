"""The weights that hard statements allow, as a full-dimensional polytope."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weighup.errors import InputError
from weighup.numerics import Array

FLAT = 1e-9  # a region thinner than this is an equality, stated or implied
ROUNDING = 1e-13  # less room than this is only the error of arithmetic
NEWTON_STEPS = 60  # a region that is not centred by then is taken to be flat


@dataclass(frozen=True, eq=False)
class Statement:
    """Something known for sure: rows @ weights <= bounds. An equality is two rows."""

    text: str
    rows: Array
    bounds: Array
    # Pairs (row, bound) that may not hold with equality everywhere. Without them, "A > B" and "B > A"
    # would quietly make the two equal, and "A / B = 2" with "A / B = 3" would make both zero.
    strict: tuple[tuple[Array, float], ...] = ()


@dataclass(frozen=True, eq=False)
class Region:
    """The weights origin + basis @ y for which walls @ y <= room. y = 0 is strictly inside."""

    origin: Array  # (criteria,)
    basis: Array  # (criteria, dimensions)
    walls: Array  # (walls, dimensions)
    room: Array  # (walls,)

    @property
    def dimensions(self) -> int:
        return int(self.basis.shape[1])

    def weights(self, points: Array) -> Array:
        weights = self.basis @ points
        weights += self.origin[:, None]
        return np.asarray(np.maximum(weights, 0, out=weights))

    def moved(self, centre: Array, axes: Array) -> "Region":
        """The same weights in coordinates z, where y = centre + axes @ z."""
        room = self.room - self.walls @ centre
        return Region(self.origin + self.basis @ centre, self.basis @ axes, self.walls @ axes, room)


def region_of(statements: Sequence[Statement], criteria: int) -> Region:
    """Raises InputError, naming a smallest set of statements, if no weights satisfy them all."""
    rows = np.vstack([*(statement.rows for statement in statements), -np.eye(criteria)])
    bounds = np.concatenate([*(statement.bounds for statement in statements), np.zeros(criteria)])
    lengths = np.linalg.norm(rows, axis=1)
    lengths[lengths == 0] = 1
    rows, bounds = rows / lengths[:, None], bounds / lengths
    origin, basis = np.full(criteria, 1 / criteria), _null_space(np.ones((1, criteria)))
    region = Region(origin, basis, rows @ basis, bounds - rows @ origin)
    # Most regions are roomy, and then Newton's method spares the far slower linear programs.
    if rounded := _centred(region):
        return rounded
    point, depth, binding = _deepest(region)
    texts = np.array([each.text for each in statements for _ in each.bounds] + [""] * criteria, dtype=object)
    if depth < -FLAT:
        raise InputError(_contradiction(list(texts[binding])))
    pinned: list[str] = []
    while depth <= FLAT and region.dimensions:
        if depth < ROUNDING:
            pinned += list(texts[binding])
        region = region.moved(point, _null_space(region.walls[binding]))
        live = np.linalg.norm(region.walls, axis=1) > 1e-12
        region = Region(region.origin, region.basis, region.walls[live], region.room[live])
        texts = texts[live]
        point, depth, binding = _deepest(region)
    if pinned:
        _check_strict(statements, region, pinned)
    region = region.moved(point, np.eye(region.dimensions))
    return _centred(region, inside=True) or region


def _check_strict(statements: Sequence[Statement], region: Region, pinned: Sequence[str]) -> None:
    """Raises InputError if the `pinned` statements have turned a strict inequality into an equality."""
    for statement in statements:
        for row, bound in statement.strict:
            if max(np.abs(row @ region.basis).max(initial=0), bound - row @ region.origin) < ROUNDING:
                involved = {*pinned, statement.text}
                raise InputError(_contradiction([each.text for each in statements if each.text in involved]))


def lowest(region: Region, direction: Array) -> float:
    """The least of direction @ weights over the region."""
    from scipy.optimize import linprog

    at_origin = float(direction @ region.origin)
    if not region.dimensions:
        return at_origin
    walls = region.walls / region.room[:, None]
    found = linprog(direction @ region.basis, walls, np.ones(len(walls)), bounds=(None, None))
    return at_origin + float(found.fun)


def _contradiction(texts: list[str]) -> str:
    first, *others = dict.fromkeys(filter(None, texts))
    if not others:
        return f"no weights satisfy {first!r}, since weights are at least 0 and sum to 1"
    return "these statements contradict each other: " + "; ".join(map(repr, [first, *others]))


def _null_space(rows: Array) -> Array:
    _, sizes, axes = np.linalg.svd(rows)
    return np.asarray(axes[np.count_nonzero(sizes > 1e-8 * sizes[0]) :].T)


def _deepest(region: Region) -> tuple[Array, float, Array]:
    """The point with the most room at every wall, that room, and the walls that limit it."""
    from scipy.optimize import linprog

    if not len(region.room):
        return np.zeros(region.dimensions), 1.0, np.zeros(0, dtype=int)
    tolerances = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    found = linprog(
        np.append(np.zeros(region.dimensions), -1),
        np.column_stack([region.walls, np.ones(len(region.room))]),
        region.room,
        bounds=(None, None),
        method="highs-ds",
        options=tolerances,
    )
    # A wall's slack is at most depth / price, so only walls with a real price are pinned.
    prices = -found.ineqlin.marginals
    least_price = 1e-9 if found.x[-1] < -FLAT else 1e-3 * prices.max()
    return found.x[:-1], float(found.x[-1]), np.flatnonzero(prices > least_price)


def _centred(region: Region, inside: bool = False) -> Region | None:
    """The region about its analytic centre, scaled by the ellipsoid there; None if it seems flat.

    Newton's method from an infeasible start (Boyd and Vandenberghe, Convex Optimization, 10.3).
    """
    walls, room = region.walls, region.room
    if not region.dimensions:
        return region if (room >= -FLAT).all() else None
    point = np.zeros(region.dimensions)
    slack = room.copy() if inside else np.maximum(room, 0.5 / len(region.origin))
    for _ in range(NEWTON_STEPS):
        if slack.min() < (0 if inside else 100 * FLAT):
            break
        scaled, excess = walls / slack[:, None], (slack + walls @ point - room) / slack
        step = np.linalg.lstsq(scaled, -1 - excess)[0]
        change = -excess - scaled @ step  # of each slack, as a share of it
        length = min(1.0, 0.8 / max(-change.min(), 1e-9))
        point, slack = point + length * step, slack * (1 + length * change)
        if length == 1 and np.abs(change).max() < 0.5:
            _, sizes, axes = np.linalg.svd(walls / slack[:, None], full_matrices=False)
            return region.moved(point, axes.T / sizes)
    return None
