"""What there is to be sure about: each goal's loss, and the doubt that its questions should remove."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from weighup.analysis.entropy import categories
from weighup.beliefs.belief import Belief
from weighup.decisions.table import Table
from weighup.errors import InputError
from weighup.numerics import Array
from weighup.problem import Problem

MOST_CONTENDERS = 16
MOST_CONTESTS = 16
TINY = 1e-15


@dataclass(frozen=True)
class Focus:
    """Scoring adds up `targets` over the samples that would give each answer."""

    targets: Array  # (targets, samples)
    # Maps such sums, (..., targets), to the doubt left times the answer's chance. It is concave, so
    # that no question seems to do harm, and curved, so that unlike the loss it never stalls.
    doubt: Callable[[Array], Array]


@dataclass(frozen=True)
class Goal(ABC):
    SHARE: ClassVar[float]  # of the loss at stake that may be left, by default

    problem: Problem

    @abstractmethod
    def losses(self, belief: Belief, people: Belief) -> Array:
        """What each of the people's samples loses from the conclusion that the belief draws."""

    @abstractmethod
    def focus(self, belief: Belief) -> Focus: ...

    def expected_loss(self, belief: Belief) -> float:
        return float(self.losses(belief, belief) @ belief.weights)

    def settled(self, belief: Belief) -> bool:
        """Whether no answer could matter."""
        return self.expected_loss(belief) <= belief.appraisal.tie / 1000


class Choose(Goal):
    SHARE = 0.085

    def losses(self, belief: Belief, people: Belief) -> Array:
        return people.appraisal.regret(int(belief.appraisal.means.argmax()))

    def settled(self, belief: Belief) -> bool:
        return super().settled(belief) and self.problem.always_best(int(belief.appraisal.means.argmax()))

    def focus(self, belief: Belief) -> Focus:
        appraisal = belief.appraisal
        shares = appraisal.wins @ belief.weights.astype(np.float32)
        shares[appraisal.means.argmax()] += 1
        contenders = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), MOST_CONTENDERS)]
        regrets, count = appraisal.regret(contenders).astype(np.float32), len(contenders)
        if count < 2:
            return Focus(regrets, _soft_least)
        # A win counts by the root of its margin, so that little effort goes into parting near equals.
        wins = appraisal.wins[contenders]
        margins = np.where(wins, regrets.max(), regrets).min(axis=0)
        wins = wins * np.sqrt(margins / (margins.max() + TINY))
        regrets /= regrets.max() + TINY
        weights = belief.weights.astype(np.float32)
        # Entropy plans well for the long run, and regret for the next answer. Each starts near 1.
        per_bit, per_regret = (
            1 / (_entropy(wins @ weights) + 1e-6),
            0.5 / (_soft_least(regrets @ weights) + 1e-9),
        )
        return Focus(
            np.vstack([wins, regrets]),
            lambda sums: per_bit * _entropy(sums[..., :count]) + per_regret * _soft_least(sums[..., count:]),
        )


class Rank(Goal):
    SHARE = 0.1

    def losses(self, belief: Belief, people: Belief) -> Array:
        # The regrets of all pairs add up to a weighted sum of values: in the best order, less in ours.
        values = people.appraisal.values
        count = len(values)
        places = (np.arange(count) / max(count * (count - 1) / 2, 1)).astype(np.float32)
        ours = places[np.argsort(np.argsort(belief.appraisal.means))]
        regret = np.sort(np.ascontiguousarray(values.T), axis=1) @ places - ours @ values
        return np.asarray(regret * (regret > people.appraisal.tie / 4))

    def focus(self, belief: Belief) -> Focus:
        order = np.argsort(belief.appraisal.means)
        lower, upper = np.triu_indices(min(len(order), 24), 1)
        if len(order) > 24:
            # Pairs from all along the ranking, and at all distances, stand for the rest.
            random = np.random.default_rng(0)
            lower = random.integers(len(order) - 1, size=len(lower))
            upper = lower + np.ceil((len(order) - 1 - lower) ** random.random(len(lower))).astype(int)
        values = belief.appraisal.values
        return _contests(values[order[upper]] - values[order[lower]], belief)


class Sort(Goal):
    SHARE = 0.1

    @property
    def _table(self) -> Table:
        assert isinstance(self.problem.decision, Table)
        return self.problem.decision

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if self._table.categories is None:
            raise InputError(f"the goal 'sort' needs categories, and {problem.title!r} has none")

    def categories(self, belief: Belief) -> Array:
        return categories(self._table, belief.appraisal.means[:, None], belief.mean[:, None])[:, 0]

    def _boundaries(self, people: Belief) -> Array:
        assert self._table.categories
        return np.asarray(self._table.categories.profiles.astype(np.float32) @ people.samples)

    def losses(self, belief: Belief, people: Belief) -> Array:
        edges = np.pad(self._boundaries(people), [(1, 1), (0, 0)], constant_values=(-np.inf, np.inf))
        placed, values = self.categories(belief), people.appraisal.values
        outside = np.maximum(edges[placed] - values, values - edges[placed + 1])
        return np.asarray(np.where(outside > people.appraisal.tie, outside, 0).mean(axis=0))

    def focus(self, belief: Belief) -> Focus:
        boundaries = self._boundaries(belief)
        distances = np.abs(belief.appraisal.means[:, None] - boundaries @ belief.weights)
        option, boundary = np.unravel_index(np.argsort(distances, axis=None)[:300], distances.shape)
        return _contests(belief.appraisal.values[option] - boundaries[boundary], belief)


class Measure(Goal):
    SHARE = 0.4

    def losses(self, belief: Belief, people: Belief) -> Array:
        return np.asarray(np.abs(people.samples - belief.mean[:, None].astype(np.float32)).mean(axis=0))

    def focus(self, belief: Belief) -> Focus:
        errors = belief.samples - belief.mean[:, None].astype(np.float32)
        widest = errors[np.argsort(-(errors**2 @ belief.weights))[:MOST_CONTENDERS]]
        return Focus(np.vstack([np.ones_like(errors[0]), widest, widest**2]), _deviations)


GOALS: dict[str, type[Goal]] = {"choose": Choose, "rank": Rank, "sort": Sort, "measure": Measure}


def _soft_least(regrets: Array) -> Array:
    """Just below the least regret, and lower still the more strategies come close to it."""
    return np.asarray(
        (np.square(1 / np.maximum(regrets, TINY)) @ np.ones(regrets.shape[-1], np.float32)) ** -0.5
    )


def _entropy(masses: Array) -> Array:
    """Times their total."""
    masses, ones = np.maximum(masses, TINY), np.ones(masses.shape[-1], np.float32)
    total = masses @ ones
    return np.asarray(total * np.log(total) - (masses * np.log(masses)) @ ones)


def _contests(leads: Array, belief: Belief) -> Focus:
    """For two-sided contests: the regret of calling each either way, for the most doubtful ones."""
    regrets = np.stack([np.maximum(leads, 0), np.maximum(-leads, 0)], axis=1)
    doubtful = np.argsort(-_soft_least(regrets @ belief.weights.astype(np.float32)))[:MOST_CONTESTS]
    return Focus(
        regrets[doubtful].reshape(-1, leads.shape[1]),
        lambda sums: _soft_least(sums.reshape(*sums.shape[:-1], -1, 2)).sum(axis=-1),
    )


def _deviations(sums: Array) -> Array:
    first, second = np.split(sums[..., 1:], 2, axis=-1)
    return np.asarray(np.sqrt(np.maximum(sums[..., :1] * second - first**2, 0)).sum(axis=-1))
