"""Simulated interviews whose true loss is measured with little noise.

A person's own loss is mostly zero and now and then large. So each interview's loss is averaged over a pool
of people, weighted by how likely each was to give the same answers. The mean is the same.
"""

from dataclasses import dataclass, replace

import joblib
import numpy as np

from weighup.interview import Stage
from weighup.methods.settings import Settings
from weighup.questions.base import Exchange
from weighup.simulation.people import STYLES, Stakes


@dataclass(frozen=True)
class Courses:
    """(people, questions + 1) losses. Someone who has stopped keeps their last."""

    true: np.ndarray
    predicted: np.ndarray
    lengths: np.ndarray
    own: np.ndarray  # each person's own final loss

    def stopped_at(self, threshold):
        """Each person's questions, true loss and predicted loss."""
        ends = np.minimum(
            (np.minimum.accumulate(self.predicted, axis=1) > threshold).sum(axis=1), self.lengths
        )
        return ends, self.true[np.arange(len(ends)), ends], self.predicted[np.arange(len(ends)), ends]

    def questions_for(self, loss):
        """The mean number of questions under the one threshold that gives this mean true loss."""
        thresholds = np.geomspace(self.predicted[:, -1].mean() / 30 + 1e-9, self.predicted.max(), 120)
        questions, losses, _ = np.array([np.mean(self.stopped_at(t), axis=1) for t in thresholds]).T
        return np.interp(loss, np.maximum.accumulate(losses), questions, left=np.inf)

    def resampled(self, random):
        rows = random.integers(len(self.true), size=len(self.true))
        return Courses(self.true[rows], self.predicted[rows], self.lengths[rows], self.own[rows])


def course(problem, pool, style, settings, at_random):
    random = np.random.default_rng([settings.seed, 1])
    person, weights, true = random.integers(pool.shape[1]), np.ones(pool.shape[1]), []
    stage = Stage.first(problem, settings)
    while True:
        losses = stage.method.goal.losses(stage.belief, stage.belief.facing(pool))
        true.append(losses @ weights / weights.sum())
        if at_random and stage.asked < settings.most_questions:
            catalogue = problem.catalogue("tradeoff")
            # Ratios beyond about 12 to 1 would make the baseline needlessly weak.
            stage = replace(
                stage, shown=catalogue.question(*random.choice(np.argwhere(np.abs(catalogue.levels) < 2.5)))
            )
        if not (question := stage.question):
            return true, stage.losses, losses[person]
        says_a = STYLES[style](Stakes.of(question, problem.decision, pool))
        reply = "a" if random.random() < says_a[person] else "b"
        weights *= says_a if reply == "a" else 1 - says_a
        stage = stage.after(Exchange(question, reply))


def _some(problem, pool, style, seeds, at_random, settings):
    return [course(problem, pool, style, Settings(seed=seed, **settings), at_random) for seed in seeds]


def run(cases, people, style, at_random=False, **settings):
    """`cases` is a list of (problem, pool), which share the people equally."""
    seeds = np.array_split(np.arange(people), max(len(cases), 4))
    tasks = [
        (*cases[k % len(cases)], style, some.tolist(), at_random, settings) for k, some in enumerate(seeds)
    ]
    found = [
        each
        for some in joblib.Parallel(-1, max_nbytes=None)(joblib.delayed(_some)(*task) for task in tasks)
        for each in some
    ]
    width = Settings(**settings).most_questions + 1
    true, predicted = (
        np.array([np.pad(each[k], (0, width - len(each[k])), "edge") for each in found]) for k in (0, 1)
    )
    return Courses(
        true, predicted, np.array([len(each[0]) - 1 for each in found]), np.array([each[2] for each in found])
    )


def with_interval(figure, *runs, digits=2):
    """A figure of some runs, with its 95% bootstrap interval. Paired runs are resampled together."""
    again = [figure(*(each.resampled(np.random.default_rng(seed)) for each in runs)) for seed in range(60)]
    low, high = np.quantile(again, [0.025, 0.975], method="nearest")
    return f"{figure(*runs):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
