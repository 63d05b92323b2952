"""Weights or utilities with intervals."""

from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.numerics import Array, resample

COVERAGE = 0.9  # of every interval; wider ones would rest on a few samples in the tails


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimates(belief: Belief, undiluted: bool = False) -> dict[str, Estimate]:
    model = belief.decision.model
    found = model.estimates(belief.samples, undiluted)
    # Without criteria the estimates are utilities, which pile up at 1.
    summaries = with_intervals(found, belief.weights, belief.average(found), pile_up=not model.criteria)
    return dict(zip(model.names, summaries, strict=True))


def with_intervals(samples: Array, weights: Array, means: Array, *, pile_up: bool = False) -> list[Estimate]:
    """For each row of (quantities, samples), given the samples' probabilities and the rows' means."""
    ordered = np.sort(samples[:, resample(weights, len(weights), np.random.default_rng(0))], axis=1)
    low, high = _shortest(ordered)
    if pile_up:
        # The shortest interval clings to a pile, and so leaves all its misses to people on the other side.
        # The central one alone would always miss those at the very end.
        tail = int((1 - COVERAGE) / 2 * len(weights))
        low, high = np.minimum(low, ordered[:, tail]), np.maximum(high, ordered[:, -1 - tail])
    # A very skewed weight's mean can lie outside its shortest interval, which would only puzzle a reader.
    low, high = np.minimum(low, means), np.maximum(high, means)
    return [Estimate(*figures) for figures in zip(means.tolist(), low.tolist(), high.tolist(), strict=True)]


def _shortest(ordered: Array) -> tuple[Array, Array]:
    """Unlike central intervals, these reach zero when a weight may be nil."""
    held, rows = int(COVERAGE * ordered.shape[1]), np.arange(len(ordered))
    starts = (ordered[:, held:] - ordered[:, :-held]).argmin(axis=1)
    return ordered[rows, starts], ordered[rows, starts + held]
