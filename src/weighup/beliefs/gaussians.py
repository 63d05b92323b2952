"""Mixtures of Gaussians: densities, and fitting them to rows that may have gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weighup.numerics import Array, Random

PSEUDO_ROWS = 2.0  # each group's spread leans on the overall one by this much, so that none collapses
NUMBERS_AT_ONCE = 2**22  # bounds the memory that rows' own precision matrices take
LOG_TAU = float(np.log(2 * np.pi))


def log_sum(logs: Array) -> Array:
    """Over the first axis."""
    top = logs.max(axis=0)
    return np.asarray(top + np.log(np.exp(logs - top).sum(axis=0)))


@dataclass(frozen=True, eq=False)
class Gaussians:
    shares: Array  # (groups,)
    means: Array  # (groups, variables)
    covariances: Array  # (groups, variables, variables), or one that all groups share

    @classmethod
    def joined(cls, mixtures: Sequence["Gaussians"]) -> "Gaussians":
        """All their groups and covariances, with the shares as they are."""
        return cls(
            np.concatenate([each.shares for each in mixtures]),
            np.concatenate([each.means for each in mixtures]),
            np.concatenate([each.covariances for each in mixtures]),
        )

    @property
    def covariance_of(self) -> Array:
        """(groups,): the number of each one's covariance."""
        return np.arange(len(self.shares)) % max(len(self.covariances), 1)

    def moments(self) -> tuple[Array, Array]:
        """Each variable's mean and variance, over all the groups."""
        mean = self.shares @ self.means
        within = self.covariances.diagonal(axis1=1, axis2=2)[self.covariance_of]
        return mean, self.shares @ (within + (self.means - mean) ** 2)

    @cached_property
    def factors(self) -> Array:
        return np.linalg.cholesky(self.covariances)

    @cached_property
    def _whiteners(self) -> Array:
        return np.linalg.inv(self.factors)

    def draw(self, groups: Array, random: Random) -> Array:
        """(variables, samples), each from the given group."""
        points = random.standard_normal((self.means.shape[1], len(groups)))
        for number, factor in enumerate(self.factors):
            members = self.covariance_of[groups] == number
            points[:, members] = factor @ points[:, members]
        return np.asarray(points + self.means[groups].T)

    def log_density(self, points: Array) -> Array:
        """`points` is (variables, samples)."""
        parts = []
        for number, whitener in enumerate(self._whiteners):
            members = self.covariance_of == number
            origin = self.means[members].mean(axis=0)
            white = whitener.astype(points.dtype) @ (points - origin[:, None].astype(points.dtype))
            centres = (self.means[members] - origin) @ whitener.T
            heights = np.log(self.shares[members] + 1e-300) + np.log(whitener.diagonal()).sum()
            heights -= ((centres**2).sum(axis=1) + len(points) * LOG_TAU) / 2
            logs = centres.astype(points.dtype) @ white + heights[:, None].astype(points.dtype)
            parts.append(
                (log_sum(logs) if len(logs) > 1 else logs[0]) - np.einsum("ij,ij->j", white, white) / 2
            )
        return log_sum(np.array(parts))

    def mapped(self, matrix: Array, shift: Array | float = 0.0) -> "Gaussians":
        return Gaussians(self.shares, self.means @ matrix.T + shift, matrix @ self.covariances @ matrix.T)


class GappedRows:
    """(rows, variables), with NaN for a gap. Rows with the same gaps share their linear algebra."""

    def __init__(self, values: Array) -> None:
        self.seen = np.ascontiguousarray(~np.isnan(values))
        self.values = np.where(self.seen, values, 0.0)
        packed = np.packbits(self.seen, axis=1)
        _, firsts, self.pattern_of = np.unique(
            packed.view(f"V{packed.shape[1]}").ravel(),  # each row as one value
            return_index=True,
            return_inverse=True,
        )
        self.patterns = self.seen[firsts]

    def conditioned(self, mean: Array, covariance: Array) -> tuple[Array, Array, Array]:
        """Each row's log density and score (precision × residual), and each pattern's precision."""
        # Each pattern's variables are gathered to the front, and the rest of its block is padding.
        order, used = self._gathered
        both, block = used[:, :, None] & used[:, None], (order[:, :, None], order[:, None])
        padded = np.where(both, covariance[block], np.eye(order.shape[1]))
        precisions = np.linalg.inv(padded) * both
        residuals = (self.values - mean) * self.seen
        if self.patterns.all():
            scores = residuals @ precisions[0]
        else:
            scores = np.zeros(residuals.shape)
            batches = 1 + len(scores) * order.shape[1] ** 2 // NUMBERS_AT_ONCE
            for rows in np.array_split(np.arange(len(scores)), batches):
                cells = rows[:, None], order[self.pattern_of[rows]]
                scores[cells] = np.einsum("nij,nj->ni", precisions[self.pattern_of[rows]], residuals[cells])
        constants = np.linalg.slogdet(padded)[1] + used.sum(axis=1) * LOG_TAU
        log_densities = -(np.einsum("ij,ij->i", scores, residuals) + constants[self.pattern_of]) / 2
        return log_densities, scores, precisions

    @cached_property
    def _gathered(self) -> tuple[Array, Array]:
        order = np.argsort(~self.patterns, axis=1, kind="stable")[:, : self.patterns.sum(axis=1).max()]
        return order, np.take_along_axis(self.patterns, order, axis=1)

    def total_precision(self, precisions: Array, weights: Array) -> Array:
        order, count = self._gathered[0], self.seen.shape[1]
        parts = precisions * np.bincount(self.pattern_of, weights, len(precisions))[:, None, None]
        cells = order[:, :, None] * count + order[:, None]
        return np.bincount(cells.ravel(), parts.ravel(), count**2).reshape(count, count)

    def log_densities(self, mixture: Gaussians) -> Array:
        """(groups, rows), each times the group's share."""
        pairs = zip(mixture.means, (mixture.covariances[c] for c in mixture.covariance_of), strict=True)
        return np.asarray([self.conditioned(*pair)[0] for pair in pairs] + np.log(mixture.shares)[:, None])

    def moments(self, weights: Array) -> tuple[Array, Array]:
        """Each variable's mean and variance. One that is hardly seen borrows from the others."""
        counts = weights @ self.seen
        overall = (weights @ self.values).sum() / counts.sum()
        means = (weights @ self.values + 1e-6 * overall) / (counts + 1e-6)
        squares = weights @ ((self.values - means) * self.seen) ** 2
        between = counts @ (means - overall) ** 2 / counts.sum()
        usual = squares.sum() / counts.sum() + np.where(counts < 1, between, 0.0) + 1e-12
        return means, (squares + 0.5 * usual) / (counts + 0.5)


def first_guess(rows: GappedRows, weights: Array, groups: int, random: Random) -> Gaussians:
    """Centres spread out as in k-means++."""
    mean, variances = rows.moments(weights)
    scaled = (rows.values - mean) * rows.seen / np.sqrt(variances)
    distances, centres = np.ones(len(scaled)), []
    for _ in range(groups):
        odds = weights * distances + 1e-12
        centres.append(scaled[random.choice(len(scaled), p=odds / odds.sum())])
        distances = np.min([((scaled - centre) ** 2).sum(axis=1) for centre in centres], axis=0)
    reach = 0.7 if groups > 1 else 0.0
    means = mean + reach * np.array(centres) * np.sqrt(variances)
    return Gaussians(np.full(groups, 1 / groups), means, np.tile(np.diag(variances), (groups, 1, 1)))


def improved(
    mixture: Gaussians, rows: GappedRows, weights: Array, shrinkage: float
) -> tuple[Gaussians, float]:
    """One step of expectation-maximisation, and the mean log density before it.

    `weights` counts people. `shrinkage` scales correlations towards zero: at 1 the variables are
    independent within a group.
    """
    parts = [rows.conditioned(*pair) for pair in zip(mixture.means, mixture.covariances, strict=True)]
    logs = np.array([part[0] for part in parts]) + np.log(mixture.shares)[:, None]
    total = log_sum(logs)
    members = np.exp(logs - total) * weights + 1e-12
    pseudo = PSEUDO_ROWS / len(parts)
    floor = np.diag(rows.moments(weights)[1])
    means, covariances = [], []
    for member, mean, old, (_, scores, precisions) in zip(
        members, mixture.means, mixture.covariances, parts, strict=True
    ):
        filled, count = scores @ old, member.sum()
        shift = member @ filled / count
        filled -= shift
        known = rows.total_precision(precisions, member)
        scatter = (filled.T * member) @ filled + count * old - old @ known @ old
        covariance = ((scatter + scatter.T) / 2 + pseudo * floor) / (count + pseudo)
        means.append(mean + shift)
        covariances.append((1 - shrinkage) * covariance + shrinkage * np.diag(covariance.diagonal()))
    counts = members.sum(axis=1) + 0.5
    mean_log_density = float(total @ weights / weights.sum())
    return Gaussians(counts / counts.sum(), np.array(means), np.array(covariances)), mean_log_density


def fitted(
    mixture: Gaussians, rows: GappedRows, weights: Array, shrinkage: float, most_steps: int = 60
) -> Gaussians:
    """Repeats `improved` until the fit settles."""
    before = -np.inf
    for _ in range(most_steps):
        mixture, height = improved(mixture, rows, weights, shrinkage)
        if abs(height - before) < 1e-3:
            break
        before = height
    return mixture


def cut_normal(
    mean: Array, deviation: Array, low: Array | float, high: Array | float
) -> tuple[Array, Array, Array]:
    """The mass, mean and variance of a normal between two limits, in closed form."""
    from scipy.special import log_ndtr

    ends = np.array(np.broadcast_arrays((low - mean) / deviation, (high - mean) / deviation))
    # The distribution function keeps its precision only in the lower tail, so mirror the upper.
    sign = np.where(ends.sum(axis=0) > 0, -1.0, 1.0)
    lower, upper = np.sort(sign * ends, axis=0)
    log_mass = log_ndtr(upper) + np.log(np.maximum(-np.expm1(log_ndtr(lower) - log_ndtr(upper)), 1e-300))
    at_lower, at_upper = (
        np.exp(np.minimum(-(end**2 + LOG_TAU) / 2 - log_mass, 300)) for end in (lower, upper)
    )
    shift = np.clip(at_lower - at_upper, lower, upper)
    variance = np.clip(1 + lower * at_lower - upper * at_upper - shift**2, 1e-14, 1)
    return np.exp(log_mass), mean + sign * shift * deviation, variance * deviation**2
