"""What there is to be sure about: each goal's loss, and the doubt that its questions should remove."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from weighup.analysis.entropy import categories
from weighup.beliefs.belief import Belief
from weighup.decisions.table import Table
from weighup.errors import InputError
from weighup.numerics import Array, weighted_sums
from weighup.problem import Problem, TableProblem

MOST_CONTENDERS = 16  # each adds to the work of scoring every question
MOST_CONTESTS = 16  # likewise
MOST_SHARE = 0.2  # of a small stake that may be left
MOST_PAIRED = 24  # options; in a longer ranking, as many pairs as these make stand for the rest
NEAREST_TO_A_BOUNDARY = 300  # pairs of an option and a boundary, among which contests are looked for
MOST_STAKE, MOST_RANKING_STAKE = 1.5, 0.25  # times the usual stake of a choice
TINY = 1e-15  # keeps a divisor above 0


@dataclass(frozen=True)
class Focus:
    """Scoring adds up `targets` over the samples that would give each answer."""

    targets: Array  # (targets, samples)
    # Maps such sums, (..., targets), to the doubt left times the answer's chance. It is concave, so
    # that no question seems to do harm, and curved, so that unlike the loss it never stalls.
    doubt: Callable[[Array], Array]


class Loss(NamedTuple):
    """What perfect answers would still gain."""

    stated: float  # on the author's scale, for reporting
    at_stake: float  # on a scale that no outlier or wide range dilutes, for stopping


@dataclass(frozen=True)
class Goal(ABC):
    SHARE: ClassVar[float]  # of the loss at stake that may be left, by default
    IN_VALUE: ClassVar[bool] = True  # whether its loss is value forgone, and so has a worth in real units

    problem: Problem

    @abstractmethod
    def losses(self, belief: Belief, people: Belief) -> Array:
        """What each of the people's samples loses from the belief's conclusion, on the stated scale."""

    @abstractmethod
    def focus(self, belief: Belief, weights: Array) -> Focus:
        """With these weights on the samples in place of the belief's own."""

    def expected_loss(self, belief: Belief) -> float:
        return self.loss(belief).stated

    def loss(self, belief: Belief) -> Loss:
        """The mean of `losses` over the belief's own samples, on both scales."""
        losses = self.losses(belief, belief)
        at_stake = losses * belief.unit if self.IN_VALUE else losses
        return Loss(float(belief.average(losses)), float(belief.average(at_stake)))

    def target(self, stake: float) -> float:
        """The loss that may be left, given the most that has been at stake."""
        return self.SHARE * stake

    def merits(self, belief: Belief) -> Array:
        """What strategies are put in order by."""
        return belief.appraisal.means

    def settled(self, belief: Belief) -> bool:
        """Whether no answer could matter."""
        return self.loss(belief).at_stake <= belief.appraisal.tie / 1000


class Choose(Goal):
    SHARE = 0.085

    def losses(self, belief: Belief, people: Belief) -> Array:
        return np.asarray(people.appraisal.regret(int(belief.appraisal.means.argmax())) / people.unit)

    def target(self, stake: float) -> float:
        """Where it is known what stakes are usual, smaller ones need a lesser share removed."""
        if (usual := self.problem.usual_stake) is None:
            return min((self.problem.STOPPING_SHARE or self.SHARE) * stake, self.problem.MOST_LEFT)
        # An option far better than the rest on one criterion must not make the others seem alike.
        return min(MOST_SHARE * stake, self.SHARE * math.sqrt(usual * min(stake, MOST_STAKE * usual)))

    def settled(self, belief: Belief) -> bool:
        return super().settled(belief) and self.problem.always_best(belief.appraisal)

    def focus(self, belief: Belief, weights: Array) -> Focus:
        appraisal = belief.appraisal
        shares = weighted_sums(appraisal.wins, weights)
        shares[appraisal.means.argmax()] += 1
        contenders = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), MOST_CONTENDERS)]
        regrets = appraisal.regret(contenders).astype(np.float32)
        count = len(contenders)
        if count < 2:
            return Focus(regrets, _soft_least)
        # A win counts by the root of its margin, so that little effort goes into parting near equals.
        wins = appraisal.wins[contenders]
        margins = np.where(wins, regrets.max(), regrets).min(axis=0)
        wins = wins * np.sqrt(margins / (margins.max() + TINY))
        regrets /= regrets.max() + TINY
        # Entropy plans well for the long run, and regret for the next answer. Each starts near 1.
        per_bit = 1 / (_entropy(wins @ weights) + 1e-6)
        per_regret = 0.5 / (_soft_least(regrets @ weights) + 1e-9)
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
        return np.asarray(regret * (regret > people.appraisal.tie / 4) / people.unit)

    def target(self, stake: float) -> float:
        """The doubt about an outlier's place must not make the other options seem alike."""
        usual = self.problem.usual_stake
        return self.SHARE * (stake if usual is None else min(stake, MOST_RANKING_STAKE * usual))

    def settled(self, belief: Belief) -> bool:
        problem = _table_problem(self.problem)
        rising = problem.decision.shares[np.argsort(belief.appraisal.means)]
        leads = problem.decision.model.least_leads(np.diff(rising, axis=0))
        return super().settled(belief) and problem.never_negative(leads)

    def focus(self, belief: Belief, weights: Array) -> Focus:
        order = np.argsort(belief.appraisal.means)
        lower, upper = np.triu_indices(min(len(order), MOST_PAIRED), 1)
        if len(order) > MOST_PAIRED:
            # Pairs from all along the ranking, and at all distances, stand for the rest.
            random = np.random.default_rng(0)
            lower = random.integers(len(order) - 1, size=len(lower))
            upper = lower + np.ceil((len(order) - 1 - lower) ** random.random(len(lower))).astype(int)
        values = belief.appraisal.values
        return _contests((values[order[upper]] - values[order[lower]]).clip(-1, 1), weights)


class Sort(Goal):
    SHARE = 0.1
    IN_VALUE = False

    @property
    def _table(self) -> Table:
        return _table_problem(self.problem).decision

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if self._table.categories is None:
            raise InputError(f"the goal 'sort' needs categories, and {problem.title!r} has none")

    def merits(self, belief: Belief) -> Array:
        """Categories are set on the stated scale, so every sample counts alike on it."""
        return belief.average(belief.stated(belief.appraisal.values))

    def settled(self, belief: Belief) -> bool:
        leads = self._table.least_margins(self.categories(belief))
        return super().settled(belief) and _table_problem(self.problem).never_negative(leads)

    def categories(self, belief: Belief) -> Array:
        boundaries = belief.average(self._boundaries(belief))
        return categories(self.merits(belief)[:, None], boundaries[:, None])[:, 0]

    def losses(self, belief: Belief, people: Belief) -> Array:
        edges = np.pad(self._boundaries(people), [(1, 1), (0, 0)], constant_values=(-np.inf, np.inf))
        placed, values = self.categories(belief), people.stated(people.appraisal.values)
        outside = np.maximum(edges[placed] - values, values - edges[placed + 1])
        return np.asarray(np.where(outside > people.appraisal.tie, outside, 0).mean(axis=0))

    def focus(self, belief: Belief, weights: Array) -> Focus:
        values, boundaries = belief.stated(belief.appraisal.values), self._boundaries(belief)
        distances = np.abs((values @ weights)[:, None] - boundaries @ weights)
        nearest = np.argsort(distances, axis=None)[:NEAREST_TO_A_BOUNDARY]
        option, boundary = np.unravel_index(nearest, distances.shape)
        return _contests(values[option] - boundaries[boundary], weights)

    def _boundaries(self, people: Belief) -> Array:
        return people.stated(self._table.boundaries(people.samples))


class Measure(Goal):
    SHARE = 0.4
    IN_VALUE = False

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        model = problem.decision.model
        if not model.names:
            raise InputError(
                f"{problem.title!r} has no {model.ESTIMATES} to measure; list some under 'elicit'"
            )

    def losses(self, belief: Belief, people: Belief) -> Array:
        mean = belief.average(belief.measures).astype(np.float32)
        return np.asarray(np.abs(people.measures - mean[:, None]).mean(axis=0))

    def loss(self, belief: Belief) -> Loss:
        mean = belief.average(belief.undiluted_measures).astype(np.float32)
        errors = belief.undiluted_measures - mean[:, None]
        return Loss(super().loss(belief).stated, float(belief.average(np.abs(errors).mean(axis=0))))

    def focus(self, belief: Belief, weights: Array) -> Focus:
        errors = belief.undiluted_measures - (belief.undiluted_measures @ weights)[:, None]
        widest = errors[np.argsort(-(errors**2 @ weights))[:MOST_CONTENDERS]]
        return Focus(np.vstack([np.ones_like(errors[0]), widest, widest**2]), _deviations)


GOALS: dict[str, type[Goal]] = {"choose": Choose, "rank": Rank, "sort": Sort, "measure": Measure}


def _table_problem(problem: Problem) -> TableProblem:
    """For the goals that only tables offer."""
    assert isinstance(problem, TableProblem)
    return problem


def _soft_least(regrets: Array) -> Array:
    """Just below the least regret, and lower still the more strategies come close to it."""
    inverse_squares = np.square(1 / np.maximum(regrets, TINY))
    return np.asarray((inverse_squares @ np.ones(regrets.shape[-1], np.float32)) ** -0.5)


def _entropy(masses: Array) -> Array:
    """Times their total."""
    masses, ones = np.maximum(masses, TINY), np.ones(masses.shape[-1], np.float32)
    total = masses @ ones
    return np.asarray(total * np.log(total) - (masses * np.log(masses)) @ ones)


def _contests(leads: Array, weights: Array) -> Focus:
    """For two-sided contests: the regret of calling each either way, for the most doubtful ones."""
    regrets = np.stack([np.maximum(leads, 0), np.maximum(-leads, 0)], axis=1)
    doubtful = np.argsort(-_soft_least(regrets @ weights))[:MOST_CONTESTS]
    return Focus(
        regrets[doubtful].reshape(-1, leads.shape[1]),
        lambda sums: _soft_least(sums.reshape(*sums.shape[:-1], -1, 2)).sum(axis=-1),
    )


def _deviations(sums: Array) -> Array:
    """The sum of some standard deviations, times the mass. `sums` are of 1, each error, and each square."""
    first, second = np.split(sums[..., 1:], 2, axis=-1)
    return np.asarray(np.sqrt(np.maximum(sums[..., :1] * second - first**2, 0)).sum(axis=-1))
