"""The billiard walk (Gryazina and Polyak 2014): hit-and-run that bounces off a wall where it would stop.

In a rounded region one run of a few bounces forgets where it began, which takes dozens of plain sweeps.
"""

import math

import numpy as np

from weighup.numerics import Array, Random, kernel

DURATION = 2.6  # of a run, at a speed of one standard deviation along each axis
LANES = 16  # walls are padded to a multiple of this, so that the loop over them has no scalar tail
RUNS_AT_ONCE = 8  # rounding builds up no further than this
# Chains share a random heading, and each turns it in its own way. So each still gets a fresh and
# uniform direction, at a fraction of the cost. The number of chains must be a multiple of this.
SHARING = 8
MOST_BOUNCES = 2_000  # in one path, which could otherwise rattle in a corner without end
GRACE = 5e-5  # how far rounding may take a point through a wall, which stands back by more than this


def bounce(walls: Array, chains: Array, runs: int, random: Random) -> Array:
    """Within walls.T @ y <= 1, from (dimensions, chains) points. Returns the point after each run."""
    dimensions, count = walls.shape
    padded = np.zeros((dimensions, math.ceil(count / LANES) * LANES), dtype=np.float32)
    padded[:, :count] = walls
    echoes = 2 * padded.T / np.maximum((padded**2).sum(axis=0), np.float32(1e-30))[:, None] @ padded
    # The kernel knows a point only by its slack at each wall, and this leads back from that.
    wide = padded.astype(np.float64)
    back = np.linalg.solve(wide @ wide.T, wide).T.astype(np.float32)
    headings, durations = _headings(runs, chains.shape[1], dimensions, random)
    turns = np.linalg.qr(random.standard_normal((SHARING, dimensions, dimensions))).Q.astype(np.float32)
    turns[::2] *= -1  # in one dimension, they would otherwise all be alike
    turned = np.hstack(list(turns @ padded))
    echoes = np.ascontiguousarray(echoes)
    path = np.empty((runs, chains.shape[1], dimensions), dtype=np.float32)
    points = np.ascontiguousarray(chains.T)
    for first in range(0, runs, RUNS_AT_ONCE):
        these = slice(first, first + RUNS_AT_ONCE)
        batch = path[these]
        speeds = (headings[these].reshape(-1, dimensions) @ turned).reshape(*batch.shape[:2], -1)
        _bounce(1 - points @ padded, speeds, durations[these], echoes)
        ends = np.matmul(speeds.reshape(-1, len(back)), back, out=batch.reshape(-1, dimensions))
        reached = ends @ padded
        if reached.max() > 1 + GRACE:  # a run that rounding has taken outside is undone
            np.copyto(batch, points, where=reached.max(axis=1).reshape(len(batch), -1, 1) > 1 + GRACE)
        points = batch[-1]
    return path.reshape(-1, dimensions).T


def _headings(runs: int, chains: int, dimensions: int, random: Random) -> tuple[Array, Array]:
    """A velocity for each run and every SHARING chains, and (runs, chains) durations."""
    velocities = random.standard_normal((runs, chains // SHARING, dimensions), dtype=np.float32)
    squares = np.maximum(np.einsum("rcd,rcd->rc", velocities, velocities), np.float32(1e-9))
    velocities *= np.sqrt(dimensions / squares)[:, :, None]
    # Runs differ little in length, since a short one would leave its start half remembered.
    lengths = np.float32(0.8) + np.float32(0.4) * random.random((runs, chains), dtype=np.float32)
    return velocities, np.float32(DURATION) * lengths


@kernel
def _bounce(slack: Array, speeds: Array, durations: Array, echoes: Array) -> None:
    """`speeds` is (runs, chains, walls): how fast each wall nears. It leaves holding 1 − each end's slack.

    The chains take one bounce each in turn, so that the processor never waits for the last one's result.
    """
    chains, count = slack.shape
    times, kicks = np.empty(chains, np.float32), np.empty(chains, np.float32)
    hits, moving = np.zeros(chains, np.uint32), np.empty(chains, np.uint32)
    mask, tiny = np.int32(2 ** int(np.ceil(np.log2(count))) - 1), np.float32(1e-12)
    numbers, high_bits = np.arange(count).astype(np.int32), np.int32(~mask)
    for run in range(len(speeds)):
        closing, left, active = speeds[run], durations[run], chains
        for chain in range(chains):
            times[chain], kicks[chain], moving[chain] = 0, 0, chain
        for _ in range(MOST_BOUNCES):
            for place in range(active):
                chain = moving[place]
                time, kick, hit, soonest = times[chain], kicks[chain], hits[chain], np.int32(0)
                for wall in range(count):
                    room = slack[chain, wall] - time * closing[chain, wall]
                    speed = closing[chain, wall] - kick * echoes[hit, wall]
                    slack[chain, wall], closing[chain, wall] = room, speed
                    # Positive floats sort as their bits do, so one integer maximum finds the next wall.
                    bits = np.float32(speed / max(room, tiny)).view(np.int32)
                    soonest = max(soonest, np.int32(np.int32(bits & high_bits) | numbers[wall]))
                hits[chain] = soonest & mask
            still = 0
            for place in range(active):
                chain = moving[place]
                kicks[chain] = closing[chain, hits[chain]]
                time = max(slack[chain, hits[chain]], np.float32(0)) / max(kicks[chain], tiny)
                times[chain], moving[still] = min(time, left[chain]), chain
                still += time < left[chain]
                left[chain] -= times[chain]
            if not (active := still):
                break
        for chain in range(chains):
            time = times[chain]
            for wall in range(count):
                room = slack[chain, wall] - time * closing[chain, wall]
                slack[chain, wall], closing[chain, wall] = room, np.float32(1) - room
