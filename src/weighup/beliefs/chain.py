"""What a belief needs from a prior: a way to draw samples, and to move them without bias."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from weighup.numerics import Array, Random

# Maps (unknowns, samples) to a log density for each sample, up to a constant.
LogDensity = Callable[[Array], Array]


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
