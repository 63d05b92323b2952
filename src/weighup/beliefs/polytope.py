"""Uniform samples of the weights that hard statements allow, by coordinate hit-and-run."""

import math
from collections.abc import Sequence

import numpy as np

from weighup.beliefs.region import Region, Statement, region_of
from weighup.numerics import Array, Random, kernel

CHAINS = 128  # their slacks fit the processor's nearest cache
PILOT_DRAWS = 12
MOST_PILOTS = 30
CORRELATION_LEFT = 0.1  # between one kept sample and the next, along the slowest axis
MARGIN = 2e-5  # the share of room given up so that single precision never crosses a wall


def uniform_weights(statements: Sequence[Statement], criteria: int, size: int, random: Random) -> Array:
    """(criteria, size), exactly where a closed form exists."""
    order = _complete_order(statements, criteria)
    if statements and order is None:
        region, points = uniform_points(region_of(statements, criteria), size, random)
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
    sweep = np.arange(region.dimensions)
    chains = np.zeros((region.dimensions, CHAINS), dtype=np.float32)
    pilot_sweeps = 1 + region.dimensions // 8
    draws = PILOT_DRAWS + region.dimensions // 2
    for pilot in range(MOST_PILOTS):
        path = walk(region, chains, np.tile(sweep, pilot_sweeps), draws, random)[:, draws // 4 :]
        points = path.reshape(region.dimensions, -1).astype(np.float64)
        centre = points.mean(axis=1)
        points -= centre[:, None]
        variances, axes = np.linalg.eigh(points @ points.T / points.shape[1])
        if pilot and variances[0] > 0.4 and variances[-1] < 2.5:
            break
        scales = np.sqrt(variances)
        region = region.moved(centre, axes * scales)
        chains = ((axes / scales).T @ (chains - centre[:, None])).astype(np.float32)
    lagged = (points[:, CHAINS:] * points[:, :-CHAINS]).mean(axis=1) / (points**2).mean(axis=1)
    sweeps = math.ceil(
        pilot_sweeps * math.log(CORRELATION_LEFT) / math.log(np.clip(lagged.max(), 0.01, 0.97))
    )
    path = walk(region, chains, np.tile(sweep, sweeps), math.ceil(size / CHAINS), random)
    return region, path.reshape(region.dimensions, -1)[:, :size]


def walk(region: Region, chains: Array, axes: Array, draws: int, random: Random) -> Array:
    """Moves the chains in place along each axis in turn, `draws` times. Returns each time's points."""
    walls = np.ascontiguousarray((region.walls / (region.room * (1 - MARGIN))[:, None]).T, dtype=np.float32)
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
