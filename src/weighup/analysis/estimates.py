"""Weights or utilities with intervals."""

from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import Belief

COVERAGE = 0.9


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimates(belief: Belief) -> dict[str, Estimate]:
    """The shortest 90% intervals: unlike central ones, they reach zero when a weight may be nil."""
    ordered = np.sort(belief.unweighted(len(belief.weights), np.random.default_rng(0)), axis=1)
    held = int(COVERAGE * ordered.shape[1])
    starts = (ordered[:, held:] - ordered[:, :-held]).argmin(axis=1)
    return {
        name: Estimate(float(mean), float(row[start]), float(row[start + held]))
        for name, mean, row, start in zip(belief.decision.unknowns, belief.mean, ordered, starts, strict=True)
    }
