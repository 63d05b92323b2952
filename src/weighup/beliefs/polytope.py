"""Uniform samples of the weights that hard statements allow.

Coordinate hit-and-run explores the region and rounds it. The billiard walk then samples it.
"""

import math
from collections.abc import Sequence

import numpy as np

from weighup.beliefs.billiards import bounce
from weighup.beliefs.region import Region, Statement, region_of
from weighup.beliefs.simplices import exact_points
from weighup.numerics import Array, Random, kernel

CHAINS = 128  # their slacks fit the processor's nearest cache
PILOT_DRAWS = 5  # for each chain, and more with more dimensions; a pilot needs only the rough shape
MOST_PILOTS = 30  # ends the rounding of a region that never looks round
MARGIN = 1e-4  # the share of room given up so that single precision never crosses a wall


def uniform_weights(statements: Sequence[Statement], criteria: int, size: int, random: Random) -> Array:
    """(criteria, size), exactly where a closed form exists."""
    order = _complete_order(statements, criteria)
    if statements and order is None:
        region = region_of(statements, criteria)
        if (points := exact_points(region, size, random)) is None:
            region, points = uniform_points(region, size, random)
        return region.weights(points)
    draws = random.standard_exponential((criteria, size))
    if order is not None:
        # Rényi's representation of sorted exponentials.
        draws[order] = np.cumsum(draws / np.arange(criteria, 0, -1)[:, None], axis=0)
    return np.asarray(draws / draws.sum(axis=0))


def uniform_points(region: Region, size: int, random: Random) -> tuple[Region, Array]:
    """The region in coordinates that make it round, and (dimensions, size) points in them."""
    if not region.dimensions:
        return region, np.zeros((0, size), dtype=np.float32)
    chains = np.zeros((region.dimensions, CHAINS), dtype=np.float32)
    draws = PILOT_DRAWS + region.dimensions // 4
    is_round = False
    for _ in range(MOST_PILOTS):
        # Hit-and-run takes any region in its stride, but the billiard walk needs one that is nearly round.
        if is_round:
            points = bounce(_unit_walls(region), chains, draws, random)
            chains = points[:, -CHAINS:]
        else:
            path = walk(region, chains, np.tile(np.arange(region.dimensions), 2), draws, random)
            points = path[:, draws // 2 :].reshape(region.dimensions, -1)
        centre = points.mean(axis=1, dtype=np.float64)
        spread = points - centre[:, None]
        variances, axes = np.linalg.eigh(spread @ spread.T / spread.shape[1])
        scales = np.sqrt(variances)
        region = region.moved(centre, axes * scales)
        chains = ((axes / scales).T @ (chains - centre[:, None])).astype(np.float32)
        if is_round and variances[0] > 0.3 and variances[-1] < 3:
            break
        is_round = variances[-1] < 30 * variances[0]
    return region, bounce(_unit_walls(region), chains, math.ceil(size / CHAINS), random)[:, :size]


def _unit_walls(region: Region) -> Array:
    """(dimensions, walls), for walls.T @ y <= 1."""
    return np.ascontiguousarray((region.walls / (region.room * (1 - MARGIN))[:, None]).T, dtype=np.float32)


def walk(region: Region, chains: Array, axes: Array, draws: int, random: Random) -> Array:
    """Moves the chains in place along each axis in turn, `draws` times. Returns each time's points."""
    walls = _unit_walls(region)
    path = np.empty((len(chains), draws, chains.shape[1]), dtype=np.float32)
    per_draw = len(axes) * chains.shape[1]
    batch = max(1, 2**19 // per_draw)
    for first in range(0, draws, batch):
        count = min(batch, draws - first)
        # Sixteen bits place a point on a chord finely enough, at a quarter of the cost.
        bits = random.bit_generator.random_raw(math.ceil(count * per_draw / 4)).view(np.uint16)
        _walk(walls, chains, axes, bits[: count * per_draw].reshape(count, len(axes), -1), path, first)
    return path


@kernel
def _walk(walls: Array, chains: Array, axes: Array, bits: Array, path: Array, first: int) -> None:
    """Within walls.T @ y <= 1."""
    count, far = chains.shape[1], np.float32(1e30)
    slack = np.empty((walls.shape[1], count), np.float32)
    low, high, move = np.empty(count, np.float32), np.empty(count, np.float32), np.empty(count, np.float32)
    for draw in range(len(bits)):
        # Slacks are worked out afresh for each draw, so that rounding does not build up.
        for wall in range(len(slack)):
            for chain in range(count):
                slack[wall, chain] = 1
            for axis in range(len(chains)):
                slope = walls[axis, wall]
                for chain in range(count):
                    slack[wall, chain] -= slope * chains[axis, chain]
        for chain in range(count):
            move[chain] = 0
        last = 0
        for step in range(len(axes)):
            axis = axes[step]
            for chain in range(count):
                low[chain], high[chain] = -far, far
            for wall in range(len(slack)):
                before, slope = walls[last, wall], walls[axis, wall]
                reach = np.float32(1) / (slope if abs(slope) > np.float32(1e-15) else np.float32(1e-15))
                if reach > 0:
                    for chain in range(count):
                        left = slack[wall, chain] - before * move[chain]
                        slack[wall, chain] = left
                        high[chain] = min(high[chain], left * reach)
                else:
                    for chain in range(count):
                        left = slack[wall, chain] - before * move[chain]
                        slack[wall, chain] = left
                        low[chain] = max(low[chain], left * reach)
            for chain in range(count):
                along = (np.float32(bits[draw, step, chain]) + np.float32(0.5)) * np.float32(2.0**-16)
                # Rounding can leave a chain just outside, with no chord: it then stays where it is.
                chord = high[chain] - low[chain]
                move[chain] = low[chain] + along * chord if chord > 0 else np.float32(0)
                chains[axis, chain] += move[chain]
            last = axis
        for axis in range(len(chains)):
            for chain in range(count):
                path[axis, first + draw, chain] = chains[axis, chain]


def _complete_order(statements: Sequence[Statement], criteria: int) -> Array | None:
    """The criteria from lightest to heaviest, if the statements say just that."""
    if not statements or any(statement.bounds.any() for statement in statements):
        return None
    rows = np.vstack([statement.rows for statement in statements])
    if (np.count_nonzero(rows, axis=1) != 2).any() or rows.sum(axis=1).any():
        return None
    at_most = np.eye(criteria, dtype=bool)
    at_most[rows.argmax(axis=1), rows.argmin(axis=1)] = True
    for via in range(criteria):
        at_most |= np.outer(at_most[:, via], at_most[via])
    one_way = (at_most ^ at_most.T) | np.eye(criteria, dtype=bool)
    return np.argsort(at_most.sum(axis=0)) if one_way.all() else None
