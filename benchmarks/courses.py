"""Simulated interviews, answer by answer. A crowd maps a number and a generator to a problem and a person."""

from dataclasses import dataclass, replace

import joblib
import numpy as np
from crowds import FIRST_SEED

from weighup.interview import Stage
from weighup.methods import settings_from
from weighup.questions.base import Exchange
from weighup.simulation.answering import STYLES

NO_LOSS = 1e-12


@dataclass(frozen=True)
class Courses:
    """(people, questions + 1) figures. Someone who has stopped keeps their last."""

    true: np.ndarray
    predicted: np.ndarray
    chance: np.ndarray  # stated, that the best is the best
    lengths: np.ndarray

    @classmethod
    def of(cls, paths):
        """Each path has a row of the three figures before any answer, and after each."""
        lengths = np.array([len(path) - 1 for path in paths])
        padded = [np.pad(path, [(0, lengths.max() + 1 - len(path)), (0, 0)], "edge") for path in paths]
        return cls(*np.transpose(padded, (2, 0, 1)), lengths)

    def stopped_at(self, threshold):
        """Each person's questions and true loss."""
        ends = (np.minimum.accumulate(self.predicted, axis=1) > threshold).sum(axis=1)
        ends = np.minimum(ends, self.lengths)
        return ends, self.true[np.arange(len(ends)), ends]

    def questions_for(self, loss):
        """The mean number of questions under the one threshold that gives this mean true loss."""
        thresholds = np.geomspace(self.predicted[:, -1].mean() / 30 + 1e-9, self.predicted.max(), 120)
        questions, losses = np.array([np.mean(self.stopped_at(t), axis=1) for t in thresholds]).T
        return np.interp(loss, np.maximum.accumulate(losses), questions, left=np.inf)

    def resampled(self, random):
        rows = random.integers(len(self.true), size=len(self.true))
        return Courses(self.true[rows], self.predicted[rows], self.chance[rows], self.lengths[rows])


def met(crowd, style, number):
    """The same problem, person and manner for every method, and a generator for their answers."""
    random = np.random.default_rng([FIRST_SEED, number])
    problem, person = crowd(FIRST_SEED + number, random)
    return problem, person, STYLES[style](random), random


def interviewed(crowd, style, number, at_random=False, **settings):
    problem, person, manner, random = met(crowd, style, number)
    stage, path = Stage.first(problem._core, settings_from({"seed": number, **settings})), []
    while True:
        result = stage.result()
        path.append((person.loss(result), result.expected_loss, result.chance_best))
        if at_random:
            stage = replace(stage, shown=_random_tradeoff(problem._core.in_classic(), random))
        if not (question := stage.question):
            return np.array(path)
        stage = stage.after(Exchange(question, manner.answer(question.kind, person.stakes(question), random)))


def _random_tradeoff(problem, random):
    catalogue = problem.catalogue("tradeoff")
    # Ratios beyond about 12 to 1 would make the baseline needlessly weak.
    return catalogue.question(*random.choice(np.argwhere(np.abs(catalogue.levels) < 2.5)))


def run(crowd, people, style="erring", method_of=interviewed, **settings):
    def some(numbers):
        return [method_of(crowd, style, number, **settings) for number in numbers.tolist()]

    tasks = (joblib.delayed(some)(numbers) for numbers in np.array_split(np.arange(people), 8))
    return Courses.of([path for paths in joblib.Parallel(-1, max_nbytes=None)(tasks) for path in paths])


def with_interval(figure, *runs, digits=2):
    """A figure of some runs, with its 95% bootstrap interval. Paired runs are resampled together."""
    again = [figure(*(each.resampled(np.random.default_rng(seed)) for each in runs)) for seed in range(100)]
    low, high = np.quantile(again, [0.025, 0.975], method="nearest")
    return f"{figure(*runs):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
