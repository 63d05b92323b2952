"""Where a prior lives: weights on a simplex, or utilities in a box.

Stating, reading and learning a prior differ between the two only in what is here. `unit` values are
(people, names): weights that sum to 1, or utilities scaled to run from 0 to 1.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np

from weighup.beliefs.gaps import affordable, filled
from weighup.beliefs.gaussians import GappedRows, Gaussians, cut_normal, fitted, log_sum
from weighup.beliefs.priors import Prior
from weighup.errors import InputError
from weighup.numerics import Array, Random

MOST_TO_FILL_FROM = 2_000  # people


class Domain(ABC):
    NAMED: ClassVar[str]  # what a name stands for, in messages
    FEWEST_NAMES: ClassVar[int]
    GROUPS_ARE_CHEAP: ClassVar[bool]  # whether a prior's groups leave an interview's steps as quick

    @abstractmethod
    def limits(self, ranges: Array) -> Array:
        """(2, names): the least and the most that an estimate can be."""

    @abstractmethod
    def rating_limits(self, ranges: Array) -> Array:
        """The same for a person's rating of it."""

    @abstractmethod
    def informative(self, ratings: Array) -> Array:
        """Which rows of ratings say anything."""

    @abstractmethod
    def from_ratings(self, ratings: Array, ranges: Array, random: Random) -> Array:
        """Unit values, none of them at an edge."""

    @abstractmethod
    def unbounded(self, unit: Array) -> Array:
        """As a skewed prior's Gaussians see them."""

    @abstractmethod
    def heights(self, prior: Prior, unit: Array) -> Array:
        """Each person's log density under the groups, relative to the uniform, so that families compare."""

    @abstractmethod
    def unbounded_moments(self, mean: Array, deviation: Array) -> tuple[Array, Array]:
        """Of the unbounded normals that give unit values these means and deviations."""

    def before_the_cut(self, groups: Gaussians) -> Gaussians:
        """Plain groups that will have about these means once what is impossible is cut away."""
        return groups

    def check_stated(self, unstated: list[str], mean: Array) -> None:
        """Raises InputError if an author may not leave these out, or state these unit means."""
        return


class Simplex(Domain):
    NAMED = "criterion"
    FEWEST_NAMES = 2
    GROUPS_ARE_CHEAP = True

    def limits(self, ranges: Array) -> Array:
        return np.array([np.zeros(ranges.shape[1]), np.ones(ranges.shape[1])])

    def rating_limits(self, ranges: Array) -> Array:
        return np.array([np.zeros(ranges.shape[1]), np.full(ranges.shape[1], np.inf)])

    def informative(self, ratings: Array) -> Array:
        return np.asarray(((~np.isnan(ratings)).sum(axis=1) > 1) & (np.nansum(ratings, axis=1) > 0))

    def from_ratings(self, ratings: Array, ranges: Array, random: Random) -> Array:
        people = ratings / np.nanmax(ratings, axis=1, keepdims=True)
        nearly_nil = max(_grain(people), 0.01) * random.uniform(0.2, 1.5, people.shape)
        logs = np.log(np.where(people == 0, nearly_nil, people))
        if np.isnan(logs).any():
            # A row with gaps tells only its ratios. A wide random offset hides its own scale from the fit.
            logs += random.normal(0, 10, (len(logs), 1)) - np.nanmean(logs, axis=1, keepdims=True)
            sample = GappedRows(logs[: affordable(logs, MOST_TO_FILL_FROM, 10)])
            start = Gaussians(np.ones(1), np.zeros((1, logs.shape[1])), np.eye(logs.shape[1])[None] + 100)
            counts = np.full(len(sample.values), 1e4)  # so that the offset does not leak in through the floor
            logs = filled(logs, fitted(start, sample, counts, 0.0), random)
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def unbounded(self, unit: Array) -> Array:
        logs = np.log(unit)
        return np.asarray(logs - logs.mean(axis=1, keepdims=True))

    def heights(self, prior: Prior, unit: Array) -> Array:
        return replace(prior, broad=0.0).log_density_of_weights(unit.T)

    def unbounded_moments(self, mean: Array, deviation: Array) -> tuple[Array, Array]:
        variance = np.log1p((deviation / mean) ** 2)
        return np.log(mean) - variance / 2, np.sqrt(variance)

    def check_stated(self, unstated: list[str], mean: Array) -> None:
        if unstated:
            raise InputError(f"{unstated[0]!r} needs both a mean and an sd")
        if abs(mean.sum() - 1) > 0.03:
            raise InputError(f"the mean weights sum to {mean.sum():g}, not 1")


class Box(Domain):
    NAMED = "utility"
    FEWEST_NAMES = 1
    GROUPS_ARE_CHEAP = False

    def limits(self, ranges: Array) -> Array:
        return ranges

    def rating_limits(self, ranges: Array) -> Array:
        return ranges

    def informative(self, ratings: Array) -> Array:
        return np.asarray((~np.isnan(ratings)).any(axis=1))

    def from_ratings(self, ratings: Array, ranges: Array, random: Random) -> Array:
        unit = (ratings - ranges[0]) / np.diff(ranges, axis=0)
        inside = _grain(unit) * random.uniform(0.05, 1, unit.shape)
        return np.asarray(np.where(unit <= 0, inside, np.where(unit >= 1, 1 - inside, unit)))

    def unbounded(self, unit: Array) -> Array:
        return np.asarray(np.log(unit) - np.log1p(-unit))

    def before_the_cut(self, groups: Gaussians) -> Gaussians:
        centres, deviations = groups.means, _deviations(groups)
        for _ in range(20):
            shortfall = groups.means - cut_normal(centres, deviations, 0, 1)[1]
            centres = np.clip(centres + shortfall, -deviations, 1 + deviations)
        return replace(groups, means=centres)

    def heights(self, prior: Prior, unit: Array) -> Array:
        rows, groups = GappedRows(self.unbounded(unit) if prior.skewed else unit), prior.groups
        logs = rows.log_densities(groups)
        if prior.skewed:
            logs -= np.nansum(np.log(unit * (1 - unit)), axis=1)
        else:
            logs -= np.log(cut_normal(groups.means, _deviations(groups), 0, 1)[0]) @ rows.seen.T
        return log_sum(logs)

    def unbounded_moments(self, mean: Array, deviation: Array) -> tuple[Array, Array]:
        """By fixed-point iteration."""
        nodes, masses = np.polynomial.hermite_e.hermegauss(60)
        masses = masses / masses.sum()
        target = np.log(mean / (1 - mean))
        centre, spread = target.copy(), np.minimum(deviation / (mean * (1 - mean)), 1.5)
        for _ in range(200):
            values = 1 / (1 + np.exp(-(centre + spread * nodes[:, None]).clip(-200, 200)))
            found = masses @ values
            centre += target - np.log(found / (1 - found))
            spread *= (deviation**2 / (masses @ (values - found) ** 2)) ** 0.15
        return centre, spread


# By what a value model calls its estimates, which a saved prior records.
DOMAINS: dict[str, Domain] = {"weights": Simplex(), "utilities": Box()}


def _deviations(groups: Gaussians) -> Array:
    return np.asarray(np.sqrt(groups.covariances.diagonal(axis1=1, axis2=2)))


def _grain(values: Array) -> float:
    """About how finely people answered. A 0 or a 1 stands for anything that close to it."""
    steps = np.diff(np.unique(values[~np.isnan(values)]))
    return float(np.clip(np.median(steps) if len(steps) else 0.01, 1e-4, 0.05))
