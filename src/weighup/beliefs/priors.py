"""What is believed about people before any answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from weighup.beliefs.gaussians import Gaussians, log_sum
from weighup.errors import InputError, listed
from weighup.numerics import Array, Random, random_for, resample

MOST_STRETCH = 10.0  # the most times wider or narrower that a range may be than it was in the prior


class LevelRatings(NamedTuple):
    """Some people's curves for one criterion."""

    levels: tuple[float | str, ...]
    heights: Array  # (people, levels), from 0 for the worst to 1 for the best, with NaN for a gap


class UsualCurve(NamedTuple):
    """What a population's curves for one criterion are like, each rescaled to run from 0 to 1."""

    levels: tuple[float | str, ...]
    means: tuple[float, ...]
    deviations: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Prior:
    """Groups of people, each a Gaussian, and a broad share about whom nothing is assumed.

    Utilities are scaled to run from 0 to 1 over their ranges. A plain Gaussian is over the weights or
    utilities themselves, each group cut to what is possible. A skewed one is over the logits of
    utilities, or over the logs of weights before they are normalised.
    """

    over: str  # "weights" or "utilities"
    names: tuple[str, ...]
    ranges: Array  # (2, names): each utility's lowest and highest, or each criterion's worst and best
    skewed: bool
    groups: Gaussians
    broad: float = 0.0
    covariate: str | None = None
    bands: Mapping[str, Gaussians] = field(default_factory=dict)  # the groups, by the covariate's level
    stretch: Array | None = None  # how much wider each criterion's range is now than it was
    curves: Mapping[str, UsualCurve] = field(default_factory=dict)  # by criterion
    # Groups that a problem adds, with their shares of everyone. For weights they are always skewed, are on
    # the problem's ranges, and take their share out of the broad one.
    unusual: Gaussians | None = None

    def given(self, band: str) -> "Prior":
        """For the people at one level of the covariate."""
        return replace(self, groups=self.bands[band], covariate=None, bands={})

    def fitted_to(self, over: str, names: tuple[str, ...], ranges: Array) -> "Prior":
        """In the problem's order, and on its ranges."""
        if (over, set(names)) != (self.over, set(self.names)):
            missing = [name for name in names if name not in self.names]
            extra = [name for name in self.names if name not in names]
            raise InputError(
                f"the prior is over other {self.over} than the problem's {over}: "
                f"it lacks {listed(missing) or 'none'}, and adds {listed(extra) or 'none'}"
            )
        order = [self.names.index(name) for name in names]
        stretch = np.diff(ranges, axis=0)[0] / np.diff(self.ranges[:, order], axis=0)[0]
        for name, factor, then, now in zip(names, stretch, self.ranges.T[order], ranges.T, strict=True):
            fits = 1 / MOST_STRETCH < factor < MOST_STRETCH if over == "weights" else np.allclose(then, now)
            if not fits:
                raise InputError(
                    f"in the prior, {name!r} runs from {then[0]:g} to {then[1]:g}, "
                    f"but in the problem from {now[0]:g} to {now[1]:g}"
                )
        groups = self.groups.mapped(np.eye(len(names))[order])
        return Prior(
            over, names, ranges, self.skewed, groups, self.broad, stretch=stretch, curves=self.curves
        )

    @cached_property
    def _free(self) -> Gaussians:
        """For weights, over one variable fewer: log ratios to the last, or all but the last."""
        if self.skewed:
            return self.groups.mapped(_log_ratios(len(self.names)))
        groups = self.groups
        # Each group is conditioned on the weights summing to 1.
        with_total = groups.covariances.sum(axis=2)
        gains = with_total / with_total.sum(axis=1, keepdims=True)
        means = groups.means + gains[groups.covariance_of] * (1 - groups.means.sum(axis=1, keepdims=True))
        covariances = groups.covariances - gains[:, :, None] * with_total[:, None]
        free = Gaussians(groups.shares, means[:, :-1], covariances[:, :-1, :-1])
        # Each group keeps its share however much of it is cut away.
        members = np.repeat(np.arange(len(means)), max(100, 20_000 // len(means)))
        points = free.draw(members, random_for(0, 0, "mass"))
        inside = (points.min(axis=0) > 0) & (points.sum(axis=0) < 1)
        return replace(
            free, shares=groups.shares * np.bincount(members) / (np.bincount(members, inside) + 0.5)
        )

    def log_density_of_weights(self, weights: Array) -> Array:
        """Relative to the uniform density."""
        weights = np.maximum(weights, 1e-30)
        then = weights if self.stretch is None else weights / self.stretch[:, None].astype(weights.dtype)
        then = then / then.sum(axis=0)
        logs = np.log(then)
        if self.skewed:
            own = self._free.log_density(logs[:-1] - logs[-1])
        else:
            own = self._free.log_density(then[:-1]) + logs.sum(axis=0)
        now = np.log(weights)
        uniform = now.sum(axis=0) + math.lgamma(len(weights))
        parts = [own + math.log1p(1e-12 - self.broad), uniform + math.log(self._uniform_share + 1e-300)]
        if self.unusual:
            parts.append(self._free_unusual.log_density(now[:-1] - now[-1]))
        return np.asarray(log_sum(np.array(parts)) - uniform)

    @property
    def _uniform_share(self) -> float:
        return self.broad - (float(self.unusual.shares.sum()) if self.unusual else 0.0)

    @cached_property
    def _free_unusual(self) -> Gaussians:
        assert self.unusual
        return self.unusual.mapped(_log_ratios(len(self.names)))

    def draw_weights(self, tries: int, random: Random) -> Array | None:
        """(criteria, at most `tries`); None if so much is cut away that few draws would be left."""
        free = self._free
        odds = np.append(free.shares * (1 - self.broad), self.broad)
        if odds.sum() > 5:
            return None
        members = random.choice(len(odds), tries, p=odds / odds.sum())
        broad = members == len(free.shares)
        points = free.draw(np.where(broad, 0, members), random)
        if self.skewed:
            weights = np.vstack([np.exp(points.clip(-40, 40)), np.ones(tries)])
        else:
            weights = np.vstack([points, 1 - points.sum(axis=0)])
        if self.stretch is not None:
            weights *= self.stretch[:, None]
        weights[:, broad] = random.standard_exponential((len(weights), np.count_nonzero(broad)))
        if self.unusual:
            unusual = broad & (random.random(tries) * self.broad > self._uniform_share)
            groups = resample(self.unusual.shares, tries, random)[unusual]
            weights[:, unusual] = np.exp(self.unusual.draw(groups, random))
        weights = weights[:, weights.min(axis=0) > 0]
        return np.asarray(weights / weights.sum(axis=0))


def _log_ratios(count: int) -> Array:
    """The matrix that takes log weights to their differences from the last."""
    return np.asarray(np.eye(count)[:-1] - np.eye(count)[-1])
