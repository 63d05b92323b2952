"""Fits a population to people's raw answers.

Adaptive questions do not bias a likelihood, though they do bias an average of each person's estimate.
One pool of imagined people stands for the integral over everyone's unknown weights or utilities.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from weighup.beliefs.gaussians import Gaussians, Rows, first_guess, fitted, improved
from weighup.beliefs.learning import FOLDS, Learned, Progress, Shape, borrowing, variables
from weighup.beliefs.priors import Prior
from weighup.decisions.base import Decision
from weighup.numerics import Array, Random, random_for, resample
from weighup.questions.answering import SHARES, Likelihood

POOL = 6_000
MOST_PEOPLE = 5_000
MOST_GROUPS = 4
ROUNDS = 3
STEPS = 40
FIRMNESS = 0.003  # how much each step loosens correlations, which few answers pin down poorly
SHRINKAGE = 0.1
ANCHORING_PEOPLE = 3.0  # what nobody was asked about stays where it started


@dataclass(frozen=True, eq=False)
class Pool:
    points: Array  # (unknowns, pool), as the Gaussians see them
    samples: Array  # the same, as weights or utilities
    log_proposal: Array
    anchor: Array  # (pool,): the starting prior's weight on each
    chances: Array  # (people, pool): of each person's answers, up to a factor for each person

    def odds(self, mixture: Gaussians) -> Array:
        logs = mixture.log_density(self.points) - self.log_proposal
        odds = np.exp(logs - logs.max()).astype(np.float32)
        return np.asarray(odds / odds.sum())

    def people_at(self, mixture: Gaussians, counts: Array) -> Array:
        """How many of the counted people each member of the pool stands for."""
        odds = self.odds(mixture)
        return np.asarray(
            odds * ((counts / (self.chances @ odds + 1e-30)).astype(np.float32) @ self.chances), dtype=float
        )

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.points.T)

    def fit(self, mixture: Gaussians, counts: Array, steps: int = STEPS) -> Gaussians:
        """Expectation-maximisation. Each step is measured against the one that no answers would give,
        or else the fit would chase the pool's own noise."""
        for _ in range(steps):
            people = self.people_at(mixture, counts) + ANCHORING_PEOPLE * self.anchor
            after, before = (
                improved(mixture, self.rows, w, 0)[0] for w in (people, people.sum() * self.odds(mixture))
            )
            shares, stretch = (
                mixture.shares * after.shares / before.shares,
                after.factors @ np.linalg.inv(before.factors),
            )
            covariances = stretch @ mixture.covariances @ stretch.mT
            covariances += FIRMNESS * (covariances * np.eye(len(self.points)) - covariances)
            mixture = Gaussians(
                shares / shares.sum(), mixture.means + after.means - before.means, covariances
            )
        return mixture

    def heights(self, mixture: Gaussians) -> Array:
        return np.asarray(np.log(self.chances @ self.odds(mixture) + 1e-30))


@dataclass(frozen=True, eq=False)
class Population:
    pool: Pool
    mixture: Gaussians

    def estimate(self, quantities: Array, members: Array) -> Array:
        """The members' mean of each of (quantities, pool), with its 95% interval.

        Tilting the fitted population towards the quantities gives a family in which their means are free.
        The interval comes from its Fisher information, so it counts both who was sampled and how little
        each person's answers tell.
        """
        pool = self.pool
        odds = pool.odds(self.mixture if members.all() else pool.fit(self.mixture, members))
        posteriors = pool.chances[members] * odds
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        tilts = (
            np.vstack([quantities, pool.samples**2]) if members.sum() > 20 * len(pool.samples) else quantities
        )
        tilts = tilts - (tilts @ odds)[:, None]
        sizes, axes = np.linalg.eigh((tilts * odds) @ tilts.T)
        kept = sizes > 1e-6 * sizes[-1]
        tilts = (axes[:, kept] / np.sqrt(sizes[kept])).T @ tilts
        # Halfway between the information's two usual estimates, since either alone can come near zero.
        scores, unexplained = posteriors @ tilts.T, len(posteriors) * odds - posteriors.sum(axis=0)
        told, directions = np.linalg.eigh(scores.T @ scores + (tilts * unexplained) @ tilts.T / 2)
        margin = 1.96 * np.sqrt(((quantities * odds) @ tilts.T @ directions) ** 2 @ (1 / (told.clip(0) + 1)))
        mean = quantities @ posteriors.mean(axis=0)
        bounds = quantities.min(axis=1, keepdims=True), quantities.max(axis=1, keepdims=True)
        return np.asarray(np.column_stack([mean, mean - margin, mean + margin]).clip(*bounds))


def fit_population(
    blank: Prior,
    decision: Decision,
    answers: Sequence[Likelihood],
    prior_people: Array,
    random: Random,
    progress: Progress = lambda _: None,
) -> Population:
    """`prior_people` is (unknowns, samples) from the prior that the fit starts from."""
    unit = prior_people.T.astype(float)
    if blank.over == "utilities":
        unit = (unit - blank.ranges[0]) / np.diff(blank.ranges, axis=0)
    points = variables(unit.clip(1e-6, 1 - 1e-6), blank.over, skewed=True)
    # Centred log weights are flat in one direction, which no answer can see. Give it some width.
    rows = Rows(points + (blank.over == "weights") * random.normal(0, 0.5, (len(points), 1)))
    ones, everyone = np.ones(len(points)), np.ones(len(answers))
    start = mixture = fitted(first_guess(rows, ones, 1, random), rows, ones, SHRINKAGE)
    for number in range(ROUNDS):
        progress(f"weighing everyone's answers, round {number + 1} of {ROUNDS}")
        pool = _pool(blank, decision, answers, start, mixture, random)
        mixture = pool.fit(mixture, everyone)
    folds, best = np.arange(len(answers)) % FOLDS, None
    for groups in range(1, 1 + min(MOST_GROUPS, max(1, len(answers) // 30))):
        progress(f"trying {groups} groups")
        first = mixture if groups == 1 else _split(mixture, groups, pool)
        heights = sum(
            pool.heights(pool.fit(first, folds != k, STEPS // 2)) * (folds == k) for k in range(FOLDS)
        )
        if best and np.mean(heights - best[0]) < np.std(heights - best[0]) / np.sqrt(len(answers)):
            break
        best = heights, first
    assert best
    mixture = pool.fit(best[1], everyone)
    pool = _pool(blank, decision, answers, start, mixture, random)
    return Population(pool, pool.fit(mixture, everyone))


def learn_from_answers(
    blank: Prior,
    decision: Decision,
    answers: Sequence[Likelihood],
    prior_people: Array,
    covariate: tuple[str, Array] | None = None,
    seed: int = 0,
    progress: Progress = lambda _: None,
) -> Learned:
    random = random_for(seed, 0, "learning")
    kept = random.permutation(len(answers))[:MOST_PEOPLE]
    found = fit_population(blank, decision, [answers[k] for k in kept], prior_people, random, progress)
    prior = replace(blank, groups=found.mixture)
    if covariate:
        levels = covariate[1][kept]
        bands = {
            level: found.pool.fit(found.mixture, borrowing(levels == level))
            for level in sorted(set(levels.tolist()) - {""})
        }
        prior = replace(prior, covariate=covariate[0], bands=bands)
    return Learned(prior, len(answers), Shape(True, len(found.mixture.shares), SHRINKAGE))


def _pool(
    blank: Prior,
    decision: Decision,
    answers: Sequence[Likelihood],
    start: Gaussians,
    fit: Gaussians,
    random: Random,
) -> Pool:
    widened = fit.covariances * (1 + 2 / len(blank.names))
    proposal = Gaussians(
        np.append(0.8 * fit.shares, 0.2),
        np.vstack([fit.means, start.means]),
        np.concatenate([widened, start.covariances]),
    )
    points = proposal.draw(resample(proposal.shares, POOL, random), random)
    odds = np.exp(points.clip(-40, 40))
    if blank.over == "weights":
        samples = (odds / odds.sum(axis=0)).astype(np.float32)
    else:
        samples = blank.ranges[0, :, None] + np.diff(blank.ranges, axis=0).T * odds / (1 + odds)
    chances = np.empty((len(answers), POOL), dtype=np.float32)
    for row, likelihood in zip(chances, answers, strict=True):
        chance = SHARES @ likelihood.by_respondent(decision, samples)
        row[:] = np.maximum(chance / chance.max(), 1e-20)
    pool = Pool(points, samples, proposal.log_density(points), np.empty(0), chances)
    return replace(pool, anchor=pool.odds(start))


def _split(single: Gaussians, groups: int, pool: Pool) -> Gaussians:
    weights, rows = pool.people_at(single, np.ones(len(pool.chances))), pool.rows
    # People differ most along one direction, so the groups start spread along it.
    centred = pool.samples - (pool.samples @ weights / weights.sum())[:, None]
    along = np.linalg.eigh((centred * weights) @ centred.T)[1][:, -1] @ centred
    edges = np.quantile(along, np.arange(1, groups) / groups, weights=weights, method="inverted_cdf")
    member = np.searchsorted(edges, along)
    means = np.array([rows.moments(weights * (member == group) + 1e-9)[0] for group in range(groups)])
    return Gaussians(np.full(groups, 1 / groups), means, np.repeat(0.7 * single.covariances, groups, axis=0))
