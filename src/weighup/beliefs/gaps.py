"""Tables of people with gaps."""

import numpy as np

from weighup.beliefs.gaussians import NUMBERS_AT_ONCE, GappedRows, Gaussians
from weighup.numerics import Array, Random

PATTERN_WORK = 200_000  # patterns × variables²


def affordable(unit: Array, most: int, allowance: int = 1) -> int:
    """How many of the first rows to use. Each with its own pattern of gaps costs far more than another."""
    firsts = np.sort(np.unique(np.packbits(np.isnan(unit[:most]), axis=1), axis=0, return_index=True)[1])
    patterns = max(100, allowance * PATTERN_WORK // unit.shape[1] ** 2)
    return int(firsts[patterns]) if len(firsts) > patterns else most


def filled(values: Array, single: Gaussians, random: Random) -> Array:
    """Each gap drawn from one Gaussian, given the rest of its row."""
    values = values.copy()
    gappy = np.flatnonzero(np.isnan(values).any(axis=1))
    if not len(gappy):
        return values
    covariance = single.covariances[0]
    for rows in np.array_split(gappy, 1 + len(gappy) * values.shape[1] ** 2 // NUMBERS_AT_ONCE):
        free = single.draw(np.zeros(len(rows), dtype=int), random).T
        _, scores, _ = GappedRows(values[rows] - free).conditioned(np.zeros(values.shape[1]), covariance)
        values[rows] = free + scores @ covariance
    return values
