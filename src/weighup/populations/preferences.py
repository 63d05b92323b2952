"""Who would prefer what."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from weighup.beliefs.belief import equally_weighted
from weighup.decisions.base import Appraisal, Decision
from weighup.numerics import Array

TIE = 1e-6  # of a person's whole swing: single precision's rounding
LISTING_SAMPLES = 2000  # that find a diagram's strategies
SAMPLES_AT_ONCE = 20_000  # bounds the memory of one appraisal
MOST_STRATEGIES = 12  # a diagram can have thousands, and a reader can compare only a few


def profile_wins(profiles: Array, draws: Iterable[Array]) -> Iterator[Array]:
    """(profiles, people) for each draw, from (profiles, steps) shares. Tied ones share a win."""
    for samples in draws:
        values = profiles @ samples
        wins = values >= values.max(axis=0) - TIE * np.abs(samples).sum(axis=0)
        yield (wins / wins.sum(axis=0)).astype(np.float32)


def strategy_wins(decisions: Sequence[Decision], draws: Array) -> tuple[list[str], Array]:
    """The strategies that are best most often, and (draws, strategies, people) wins.

    `draws` is (draws, utilities, people). Each person faces their own decision, which lists its own
    strategies, so only the names match.
    """
    faced: dict[Decision, list[int]] = {}
    for person, decision in enumerate(decisions):
        faced.setdefault(decision, []).append(person)
    wins: dict[str, Array] = {}
    for decision, people in faced.items():
        listed = _listed(decision, np.hstack(list(draws[:, :, people])))
        names = [listed.name(strategy) for strategy in range(len(listed.means))]
        batches = math.ceil(len(draws) * len(people) / SAMPLES_AT_ONCE)
        for some in np.array_split(np.arange(len(draws)), batches):
            if not len(some):
                continue
            samples = np.hstack(list(draws[some][:, :, people]))
            best = decision.appraise(samples, equally_weighted(samples.shape[1]), among=listed).wins
            for name, row in zip(names, best / np.maximum(best.sum(axis=0), 1), strict=True):
                if row.any():
                    own = wins.setdefault(name, np.zeros((len(draws), len(decisions)), np.float16))
                    own[np.ix_(some, np.array(people))] += row.reshape(len(some), len(people))
    leading = sorted(wins, key=lambda name: -wins[name].sum(dtype=float))[:MOST_STRATEGIES]
    return leading, np.stack([wins[name] for name in leading], axis=1).astype(np.float32)


def _listed(decision: Decision, samples: Array) -> Appraisal:
    some = samples[:, :: math.ceil(samples.shape[1] / LISTING_SAMPLES)]
    return decision.appraise(some, equally_weighted(some.shape[1]))
