"""How many distinct classes the answers show.

Mixtures of normals are fitted to draws of each person's values under one class. They are compared by the
integrated completed likelihood (Biernacki and others, 2000): the BIC, plus a penalty for classes that
overlap. The BIC alone would split any large population that is not quite normal.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from weighup.beliefs.gaussians import log_sum
from weighup.numerics import Array

MOST_CLASSES = 6  # each number tried costs more fits, and more classes than this are hard to report
PEOPLE_PER_CLASS = 20  # with fewer, another class is not tried
MOST_DIRECTIONS = 3  # in which classes are sought: those in which people are known to differ most
MOST_POINTS = 6000  # draws of people; more would change little but the time
STEPS = 30  # of expectation-maximisation, and of the k-means that starts it


class ClassCount(NamedTuple):
    """Both criteria are less those of one class, and lower is better."""

    members: Array  # (classes, people): each person's chance of being in each
    bic: float
    icl: float

    @property
    def classes(self) -> int:
        return len(self.members)


def candidates(profiles: Array, wanted: int | None) -> list[ClassCount]:
    """One class, and then more until two in a row are no better, or else up to the number wanted.

    `profiles` is (draws, figures, people), less what each person's covariates predict.
    """
    people = profiles.shape[2]
    directions, sizes, _ = np.linalg.svd(profiles.mean(axis=0), full_matrices=False)
    directions = directions[:, sizes >= 1e-4 * sizes[0]][:, :MOST_DIRECTIONS]
    projected = (directions.T @ profiles).astype(float)
    thinning = math.ceil(len(profiles) * people / MOST_POINTS)
    points = np.hstack(list(projected[::thinning]))
    one = _fitted(points, np.ones((1, points.shape[1])))[1]
    found = [ClassCount(np.ones((1, people)), 0.0, 0.0)]
    most = wanted or min(MOST_CLASSES, people // PEOPLE_PER_CLASS)
    for count in range(2, most + 1):
        start = np.tile(_nearest_means(projected.mean(axis=0), count), points.shape[1] // people)
        members, height = _fitted(points, start.astype(float))
        bic = (count - 1) * (len(points) + 1) * np.log(people) - 2 * people * (height - one)
        entropy = -people * (members * np.log(members + 1e-300)).sum(axis=0).mean()
        found.append(
            ClassCount(members.reshape(count, -1, people).mean(axis=1), float(bic), float(bic + 2 * entropy))
        )
        # Three classes can be clear where two are not.
        if not wanted and count >= chosen(found).classes + 2:
            break
    return found


def chosen(tried: Sequence[ClassCount]) -> ClassCount:
    return min(tried, key=lambda each: each.icl)


def _nearest_means(points: Array, count: int) -> Array:
    """(classes, people) by k-means, from equal slices along the first direction."""
    members = np.equal.outer(np.arange(count), points[0].argsort().argsort() * count // points.shape[1])
    for _ in range(STEPS):
        centres = points @ members.T / members.sum(axis=1)
        nearest = (centres.T @ points - (centres**2).sum(axis=0)[:, None] / 2).argmax(axis=0)
        if len(np.unique(nearest)) < count:
            break
        members = np.equal.outer(np.arange(count), nearest)
    return np.asarray(members)


def _fitted(points: Array, members: Array) -> tuple[Array, float]:
    """Normals with one covariance: each point's chance of being in each, and the mean log density."""
    moments = points @ points.T / points.shape[1]
    moments += 1e-9 * np.trace(moments) * np.eye(len(points))
    for _ in range(STEPS):
        shares = members.mean(axis=1) + 1e-12
        means = points @ members.T / (shares * points.shape[1])
        precision = np.linalg.inv(moments - (means * shares) @ means.T)
        towards = precision @ means
        logs = towards.T @ points + (np.log(shares) - (towards * means).sum(axis=0) / 2)[:, None]
        totals = log_sum(logs)
        members = np.exp(logs - totals)
    return members, float(totals.mean() + (np.linalg.slogdet(precision)[1] - np.vdot(precision, moments)) / 2)
