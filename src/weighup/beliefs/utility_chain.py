"""The chain over utilities: Gibbs sampling from the prior, checked against the answers."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from weighup.beliefs.allowed import Allowed
from weighup.beliefs.chain import LogDensity, accepted
from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.links import Link, RangeLink
from weighup.beliefs.priors import Prior
from weighup.numerics import Array, Random, random_for, resample
from weighup.values.utilities import OutcomeUtilities

FLAT_DEVIATION, UNIFORM_LOGIT = 10.0, 1.7  # of a plain and a skewed normal that are close to uniform
WIDENING = 1.7  # a skewed prior's broad group is this many times as wide as its people
BURN_IN_SWEEPS = 30  # from a start that was only clipped and sorted into what is allowed
POOL = 8192  # samples that all interviews share, so that the burn-in is paid once
SWEEPS = 3  # of Gibbs sampling, to part the copies that resampling makes

Mixture = tuple[Gaussians, Array]  # with the number of each group's covariance


def with_broad_groups(prior: Prior) -> Mixture:
    """Its own groups, then one for its broad share, then any unusual ones."""
    groups, count = prior.groups, len(prior.names)
    if not prior.broad:
        return groups, groups.covariance_of
    mean, variances = np.full(count, 0.5), np.full(count, FLAT_DEVIATION**2)
    if prior.skewed:
        # Uniform would be absurd for a utility that everyone puts near 1, and would set the questions.
        mean, variances = groups.moments()
        variances = np.maximum(WIDENING**2 * variances, UNIFORM_LOGIT**2)
    others = [Gaussians(np.array([prior.broad]), mean[None], np.diag(variances)[None])]
    if prior.unusual:
        others.append(prior.unusual)
    mixture = Gaussians.joined([replace(groups, shares=groups.shares * (1 - prior.broad)), *others])
    added = np.arange(len(groups.covariances), len(mixture.covariances))
    shares = mixture.shares / mixture.shares.sum()
    return replace(mixture, shares=shares), np.append(groups.covariance_of, added)


class UtilityChain:
    """The state is the Gaussian's variables, and in a last row the person's group."""

    def __init__(self, values: OutcomeUtilities, mixture: Mixture, link: Link, allowed: Allowed) -> None:
        self._values, self._link, self._count = values, link, len(values.names)
        self._allowed, self._orderings = allowed, allowed.pairs
        self._mixture, self._covariance_of = mixture
        covariances = self._mixture.covariances
        self._independent = np.count_nonzero(covariances) == covariances.shape[0] * covariances.shape[1]
        self._precisions = np.linalg.inv(covariances)

    @classmethod
    def of(cls, values: OutcomeUtilities, prior: Prior, allowed: Allowed) -> "UtilityChain":
        """Over a stated or a learned prior."""
        return cls(values, with_broad_groups(prior), RangeLink(values.ranges, prior.skewed), allowed)

    def samples(self, state: Array) -> Array:
        return self._link.utilities(state[:-1], slice(None))

    def start(self, size: int, random: Random) -> Array:
        if self._allowed.is_whole_box and (self._link.is_unbounded or self._independent):
            return self._burnt_in(size, 0 if self._link.is_unbounded else 1, random)
        state = self._pool.take(np.sort(np.resize(random.permutation(POOL), size)), axis=1)
        return state if size <= POOL else self._swept(state, [range(self._count)] * SWEEPS, None, random)

    @cached_property
    def _pool(self) -> Array:
        """A burn-in takes a while, so every interview on this problem draws on the same one."""
        return self._burnt_in(POOL, BURN_IN_SWEEPS, random_for(0, 0, "pool"))

    def _burnt_in(self, size: int, sweeps: int, random: Random) -> Array:
        groups = resample(self._mixture.shares, size, random)
        state = np.empty((self._count + 1, size), dtype=np.float32)
        noise = random.standard_normal((self._count, size), dtype=np.float32)
        state[:-1], state[-1] = self._mixture.means[groups].T, groups
        for number, members in self._members(state):
            factor = self._mixture.factors[number].astype(np.float32)
            own = noise[:, members]
            state[:-1, members] += factor.diagonal()[:, None] * own if self._independent else factor @ own
        if not sweeps:
            return state
        utilities = self.samples(state).clip(*self._allowed.limits[:, :, None])
        for _ in range(self._count if len(self._orderings) else 0):
            if (utilities[self._orderings[:, 0]] <= utilities[self._orderings[:, 1]]).all():
                break
            for pair in self._orderings:
                utilities[pair] = np.sort(utilities[pair], axis=0)
        state[:-1] = self._link.variables(utilities, slice(None))
        return self._swept(state, [range(self._count)] * sweeps, None, random)

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        asked = self._values.names_in(rows).tolist()
        others = sorted(set(range(self._count)) - set(asked))
        state = state.take(np.argsort(state[-1], kind="stable"), axis=1)
        for _ in range(1 if self._independent else 2):
            state = self._swept(state, [asked] * (SWEEPS if self._independent else 2), log_likelihood, random)
            state = self._swept(state, [others], None, random)
        return state

    def _members(self, state: Array) -> list[tuple[int, slice]]:
        """Samples are kept sorted by group, so each covariance's are side by side."""
        edges = np.searchsorted(
            self._covariance_of[state[-1].astype(int)], np.arange(len(self._precisions) + 1)
        )
        return [(number, slice(*edges[number : number + 2])) for number in range(len(self._precisions))]

    def _swept(
        self, state: Array, sweeps: Iterable[Iterable[int]], log_likelihood: LogDensity | None, random: Random
    ) -> Array:
        members, groups = self._members(state), state[-1].astype(int)
        utilities = self.samples(state)
        height = log_likelihood(utilities) if log_likelihood else None
        for unknown in (unknown for sweep in sweeps for unknown in sweep):
            mean, deviation = self._conditional(unknown, state, groups, members)
            limits = self._limits(unknown, utilities)
            now = (state[unknown] - mean) / deviation
            bounds = None if limits is None else (limits - mean) / deviation
            proposal = mean + deviation * _standard_step(now, bounds, log_likelihood is not None, random)
            proposal = proposal if limits is None else proposal.clip(*limits)
            row = slice(unknown, unknown + 1)
            before = utilities[unknown].copy()
            utilities[row] = self._link.utilities(proposal[None], row)
            if log_likelihood and height is not None:
                new_height = log_likelihood(utilities)
                taken = accepted(new_height - height, random)
                proposal = np.where(taken, proposal, state[unknown])
                height = np.where(taken, new_height, height)
                utilities[unknown] = np.where(taken, utilities[unknown], before)
            state[unknown] = proposal
        return state

    def _conditional(
        self, unknown: int, state: Array, groups: Array, members: list[tuple[int, slice]]
    ) -> tuple[Array, Array]:
        """The mean and deviation of one variable in each sample, given the others."""
        means = self._mixture.means
        mean = means[groups, unknown]
        deviations = self._precisions[:, unknown, unknown] ** -0.5
        for number, own in members:
            slopes = -self._precisions[number, unknown] * deviations[number] ** 2
            slopes[unknown] = 0
            if slopes.any():
                mean[own] += slopes.astype(np.float32) @ state[:-1, own] - (means @ slopes)[groups[own]]
        return mean, deviations[self._covariance_of][groups]

    def _limits(self, unknown: int, utilities: Array) -> Array | None:
        """(2, samples or 1): what the variable may be, given the others."""
        lower, higher = self._orderings.T
        below, above = lower[higher == unknown], higher[lower == unknown]
        least, most = limits = self._allowed.limits[:, unknown]
        if len(below) == len(above) == 0 and np.array_equal(limits, self._values.ranges[:, unknown]):
            return None if self._link.is_unbounded else np.array([[0.0], [1.0]])
        ends = [utilities[below].max(axis=0, initial=least), utilities[above].min(axis=0, initial=most)]
        own = slice(unknown, unknown + 1)
        return np.vstack([self._link.variables(end[None], own) for end in ends])


def _standard_step(now: Array, bounds: Array | None, cautious: bool, random: Random) -> Array:
    """A step that keeps a standard normal within bounds. Cautious steps come in all sizes; others redraw."""
    size = len(now)
    step = random.random(size, dtype=np.float32) ** 1.5 if cautious else np.float32(1)
    if bounds is None:
        return np.asarray(np.sqrt(1 - step**2) * now + step * random.standard_normal(size, dtype=np.float32))
    # The distribution function keeps its precision only in the lower tail, so mirror the upper.
    sign = np.where(bounds.sum(axis=0) > 0, -1.0, 1.0)
    first, last = ndtr(sign * bounds)
    along = random.random(size)
    if cautious:
        here = (ndtr(sign * now) - first) / np.where(last == first, 1, last - first)
        along = (here + step * (along - 0.5)) % 1
    return np.asarray(sign * ndtri((first + along * (last - first)).clip(1e-300, 1 - 1e-16)))
