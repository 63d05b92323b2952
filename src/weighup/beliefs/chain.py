"""Markov chains over weights or utilities: a way to draw samples, and to move them without bias."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from weighup.numerics import Array, Random, kernel

# Maps (unknowns, samples) to a log density for each sample, up to a constant.
LogDensity = Callable[[Array], Array]
NO_ROWS = np.zeros(0, dtype=np.int64)  # for a move with no answers to read


class Chain(Protocol):
    """Many Markov chains at once, over a prior under the hard statements.

    A state is (rows, samples), in whatever coordinates move best.
    """

    def start(self, size: int, random: Random) -> Array: ...

    def samples(self, state: Array) -> Array:
        """(unknowns, samples), in single precision."""

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        """Spread out copies, keeping prior × likelihood as it is. The likelihood reads features `rows`."""


def accepted(log_ratio: Array, random: Random) -> Array:
    """Metropolis's rule."""
    return np.asarray(log_ratio > -random.standard_exponential(len(log_ratio), dtype=np.float32))


def nudged(normals: Array, blocks: Array, random: Random) -> Array:
    """A proposal that keeps standard normals standard (preconditioned Crank-Nicolson).

    `blocks` numbers the block of each row. Each block of each sample takes a step of its own size.
    """
    count, size = normals.shape
    steps = random.random((blocks.max(initial=0) + 1, size), dtype=np.float32)
    # Each row reads one pool of noise from its own offset, which is far quicker than drawing it all.
    spare = max(size, 4 * count)
    pool = random.standard_normal(size + spare, dtype=np.float32)
    return _nudged(normals, blocks, steps, pool, random.choice(spare, count, replace=False))


@kernel
def _nudged(normals: Array, blocks: Array, steps: Array, pool: Array, offsets: Array) -> Array:
    proposal, one = np.empty(normals.shape, np.float32), np.float32(1)
    for row in range(len(normals)):
        old, new, sizes, noise = normals[row], proposal[row], steps[blocks[row]], pool[offsets[row] :]
        for sample in range(len(old)):
            # The sine and cosine of an angle from 0 to 90 degrees, with no root or trigonometry.
            size = sizes[sample]
            new[sample] = ((one - size * size) * old[sample] + (size + size) * noise[sample]) / (
                one + size * size
            )
    return proposal


@kernel
def adopt(current: Array, proposal: Array, kept: Array, blocks: Array) -> None:
    """Copies each row's proposal for the samples that (blocks, samples) `kept` marks in the row's block."""
    for row in range(len(current)):
        old, new, marks = current[row], proposal[row], kept[blocks[row]]
        for sample in range(len(old)):
            before, after = old[sample], new[sample]
            old[sample] = after if marks[sample] else before
