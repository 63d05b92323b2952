"""Weights or utilities with intervals."""

from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.numerics import Array, resample

COVERAGE = 0.9


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimates(belief: Belief, assumed_flat: bool) -> dict[str, Estimate]:
    """`assumed_flat` says that the weights' prior is uniform only for want of a better one.

    Real people care about fewer things than that suggests. So each interval then also covers what it
    would be under a Dirichlet(½) prior.
    """
    low, high = _shortest(belief.samples, belief.weights)
    if assumed_flat:
        lopsided = -0.5 * np.log(belief.samples.astype(float) + 1e-4).sum(axis=0)
        weights = belief.weights * np.exp(np.minimum(lopsided - np.quantile(lopsided, 0.99), 0))
        other = _shortest(belief.samples, weights)
        low, high = np.minimum(low, other[0]), np.maximum(high, other[1])
    rows = zip(belief.decision.unknowns, belief.mean.tolist(), low.tolist(), high.tolist(), strict=True)
    return {name: Estimate(*figures) for name, *figures in rows}


def _shortest(samples: Array, weights: Array) -> tuple[Array, Array]:
    """Unlike central intervals, these reach zero when a weight may be nil."""
    ordered = np.sort(samples[:, resample(weights, len(weights), np.random.default_rng(0))], axis=1)
    held, rows = int(COVERAGE * len(weights)), np.arange(len(samples))
    starts = (ordered[:, held:] - ordered[:, :-held]).argmin(axis=1)
    return ordered[rows, starts], ordered[rows, starts + held]
