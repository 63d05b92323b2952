"""The Markov chain over everyone's parameters and the population's.

Hamiltonian leaps of each person alternate with leaps of the population that carry the people along. Both
keep most of their momentum (Horowitz, 1991), so together they glide where separate moves would shuffle.
That suits what answers say little about. A Gibbs step for the population suits the rest.
"""

from dataclasses import replace

import numpy as np

from weighup.numerics import Array, Random, kernel
from weighup.populations.hierarchy import Hierarchy, Hyperprior
from weighup.populations.likelihood import Evaluation, PopulationLikelihood
from weighup.populations.together import Metric, size_of

LEAPS = 4  # of each kind in a sweep
FRICTION = 0.06  # the rate at which momentum is renewed
ACCEPTANCE = 0.88  # that step sizes are tuned to; a refusal turns the momentum round
FIRST_STEP, LARGEST_STEP = 0.15, 0.7  # tuning starts from a cautious step, and may not grow it without end
TUNING_RATE = 0.2  # of the log step, per miss in acceptance; small, since one sweep's rate is noisy
TUNING_FRICTION = 1.0  # at first, or the energy of a poor start would throw the chain far past the answer
CURVATURE_MEMORY = 0.95  # the share of the old estimate that a sweep keeps
DRIFT = 0.03  # see _accepted
LARGEST_LOG_RATIO = 50.0  # keeps its exponential finite and above 0


class Leaps:
    """The momenta and step sizes of some things that move independently, one to a column."""

    def __init__(self, dimensions: int, count: int, random: Random) -> None:
        self._random = random
        self.momenta = random.standard_normal((dimensions, count), dtype=np.float32)
        self.steps = np.full(count, FIRST_STEP, np.float32)
        self._thresholds = random.uniform(-1, 1, count)

    def renew(self, tuning: float) -> None:
        kept = np.exp(np.float32(-(FRICTION + TUNING_FRICTION * tuning) * LEAPS) * self.steps)
        self.momenta *= kept
        self.momenta += np.sqrt(1 - kept**2) * self._random.standard_normal(
            self.momenta.shape, dtype=np.float32
        )

    def are_accepted(self, momenta: Array, gains: Array, tuning: float) -> Array:
        """Given the momenta after a leap, and its gains in the log posterior."""
        logs = np.fmax(gains + _half_squares(self.momenta) - _half_squares(momenta), -LARGEST_LOG_RATIO)
        ratios = np.exp(np.minimum(logs, LARGEST_LOG_RATIO))  # NaN is refused
        is_accepted = _accepted(ratios, self._thresholds)
        self.momenta = _either(is_accepted, momenta, -self.momenta)
        if tuning:
            tuned = self.steps * np.exp(TUNING_RATE * tuning * (np.minimum(ratios, 1) - ACCEPTANCE))
            self.steps = np.minimum(tuned, LARGEST_STEP).astype(np.float32)
        return is_accepted


class PopulationChain:
    def __init__(self, likelihood: PopulationLikelihood, covariates: Array, random: Random) -> None:
        """`covariates` is (columns, people)."""
        self._likelihood, self._covariates, self._random = likelihood, covariates, random
        self.hierarchy = Hierarchy.first(Hyperprior.of(likelihood.model.parameters), len(covariates))
        self.classes = np.zeros(covariates.shape[1], dtype=np.int64)
        self._design = covariates
        self._normals = random.standard_normal(
            (len(self.hierarchy.root), len(self.classes)), dtype=np.float32
        )
        self._here = likelihood(self.points)
        self._people = Leaps(len(self._normals), len(self.classes), random)
        self._together = Leaps(size_of(self.hierarchy), 1, random)
        self._information = self._spread_of_slopes()
        self._precision = self.hierarchy.precision
        self._tune_metric()

    @property
    def points(self) -> Array:
        """(parameters, people)."""
        return self.hierarchy.points(self._design, self._normals)

    def split(self, members: Array) -> None:
        """Goes on with several classes, given each person's (classes, people) chance of being in each."""
        hierarchy, points = self.hierarchy, self.points
        self.classes = members.argmax(axis=0)
        shifts = np.hstack([hierarchy.shifts, np.zeros((len(hierarchy.root), len(members)))])
        self.hierarchy = replace(hierarchy, shares=members.mean(axis=1), shifts=shifts)
        self._design = self.hierarchy.design(self._covariates, self.classes)
        self.hierarchy = self.hierarchy.given(points, self._design, self._random)
        self._draw_population(points)
        self._together = Leaps(size_of(self.hierarchy), 1, self._random)
        self._tune_metric()

    def sweep(self, tuning: float) -> None:
        """`tuning` falls from 1 to 0 while the steps adapt. Later sweeps are draws from the posterior."""
        self._people.renew(tuning)
        self._together.renew(tuning)
        with np.errstate(all="ignore"):  # a leap that overflows is refused
            for _ in range(LEAPS):
                self._leap_people(tuning)
                self._leap_together(tuning)
        if len(self.hierarchy.shares) > 1:
            self._jump_between_classes()
        self._draw_population(self.points)
        if tuning:
            self._tune_metric()

    def _leap_people(self, tuning: float) -> None:
        """The prior's part of the motion is a rotation, which is exact (Shahbaba and others, 2014)."""
        hierarchy, steps = self.hierarchy, self._people.steps
        to_normals, personal = hierarchy.root.T.astype(np.float32), hierarchy.prior.personal
        halves = steps / 2
        momenta = self._people.momenta + halves * (to_normals @ self._here.slopes[personal])
        normals = _rotated(self._normals, momenta, np.cos(steps), np.sin(steps))
        there = self._likelihood(hierarchy.points(self._design, normals))
        momenta += halves * (to_normals @ there.slopes[personal])
        gains = there.log_likelihoods - self._here.log_likelihoods
        gains += _half_squares(self._normals) - _half_squares(normals)
        is_accepted = self._people.are_accepted(momenta, gains, tuning)
        self._normals = _either(is_accepted, normals, self._normals)
        self._adopt(there, is_accepted)

    def _leap_together(self, tuning: float) -> None:
        metric, design, normals, step = self._metric, self._design, self._normals, self._together.steps[0]
        momentum = self._together.momenta[:, 0] + step / 2 * metric.slopes(
            self.hierarchy, design, normals, self._here.slopes
        )
        hierarchy = metric.moved(self.hierarchy, step * momentum)
        there = self._likelihood(hierarchy.points(design, normals))
        momentum += step / 2 * metric.slopes(hierarchy, design, normals, there.slopes)
        gain = (there.log_likelihoods - self._here.log_likelihoods).sum()
        gain += hierarchy.log_prior.height - self.hierarchy.log_prior.height
        if self._together.are_accepted(momentum[:, None].astype(np.float32), np.array([gain]), tuning)[0]:
            self.hierarchy, self._here = hierarchy, there

    def _jump_between_classes(self) -> None:
        """A person is offered another class together with its shift, or far-apart classes would trap them."""
        hierarchy, random = self.hierarchy, self._random
        offered = random.choice(len(hierarchy.shares), len(self.classes), p=hierarchy.shares)
        design = hierarchy.design(self._covariates, offered)
        there = self._likelihood(hierarchy.points(design, self._normals))
        is_accepted = (
            random.exponential(size=len(offered)) > self._here.log_likelihoods - there.log_likelihoods
        )
        self._design = np.where(is_accepted, design, self._design)
        self._adopt(there, is_accepted)

    def _adopt(self, there: Evaluation, is_accepted: Array) -> None:
        self._here = Evaluation(
            np.where(is_accepted, there.log_likelihoods, self._here.log_likelihoods),
            _either(is_accepted, there.slopes, self._here.slopes),
        )

    def _draw_population(self, points: Array) -> None:
        """The people stay at these points."""
        if len(self.hierarchy.shares) > 1:
            self.hierarchy, self.classes = self.hierarchy.with_classes_drawn(
                points, self._covariates, self._random
            )
            self._design = self.hierarchy.design(self._covariates, self.classes)
        self.hierarchy = self.hierarchy.given(points, self._design, self._random)
        self._normals = self.hierarchy.normals(self._design, points)

    def _spread_of_slopes(self) -> Array:
        """Among people. It estimates the likelihood's curvature."""
        return np.asarray(np.atleast_2d(np.cov(self._here.slopes)) * len(self.classes))

    def _tune_metric(self) -> None:
        information = self._spread_of_slopes()
        self._information = CURVATURE_MEMORY * self._information + (1 - CURVATURE_MEMORY) * information
        self._precision = (
            CURVATURE_MEMORY * self._precision + (1 - CURVATURE_MEMORY) * self.hierarchy.precision
        )
        self._metric = Metric(self.hierarchy, self._design, self._information, self._precision)


@kernel
def _accepted(ratios: Array, thresholds: Array) -> Array:
    """Thresholds drift and are not drawn afresh, so refusals come in runs and mostly cancel (Neal, 2020)."""
    is_accepted = np.empty(len(ratios), np.bool_)
    for column in range(len(ratios)):
        threshold = thresholds[column] + DRIFT
        threshold = threshold - 2 if threshold > 1 else threshold
        is_accepted[column] = abs(threshold) < ratios[column]
        thresholds[column] = threshold / ratios[column] if is_accepted[column] else threshold
    return is_accepted


@kernel
def _either(is_accepted: Array, new: Array, old: Array) -> Array:
    """Column by column. It writes over `new`, and takes a fraction of the time of NumPy's `where`."""
    for row in range(len(new)):
        for column in range(new.shape[1]):
            proposed, kept = new[row, column], old[row, column]
            new[row, column] = proposed if is_accepted[column] else kept
    return new


@kernel
def _rotated(normals: Array, momenta: Array, cosines: Array, sines: Array) -> Array:
    """The new normals. The momenta turn in place."""
    turned = np.empty_like(normals)
    for row in range(len(normals)):
        for person in range(normals.shape[1]):
            normal, momentum = normals[row, person], momenta[row, person]
            turned[row, person] = cosines[person] * normal + sines[person] * momentum
            momenta[row, person] = cosines[person] * momentum - sines[person] * normal
    return turned


@kernel
def _half_squares(vectors: Array) -> Array:
    """Of each column's length."""
    totals = np.zeros(vectors.shape[1], vectors.dtype)
    for row in range(len(vectors)):
        for column in range(len(totals)):
            totals[column] += vectors[row, column] ** 2
    return totals / 2
