"""Choice-based matching, the rule of the drugis MCDA tool, as a yardstick.

It asks a fixed number of questions whatever the options. Each halves the feasible range of the weight
ratio that is least known, and every answer is taken as true. Lines are straight, as is its default.
"""

import numpy as np
from common import random_table
from courses import met

import weighup
from weighup.simulation.answering import Stakes

TABLES = 15


def length(criteria):
    return 4 * (criteria - (1 if criteria <= 4 else 2))


def estimates(count, says_first, random):
    """The mean weights before any answer and after each.

    `says_first` maps two criteria, each with a share of its range from the worst level, to a bool.
    """
    rows, means = np.zeros((0, count)), []
    most = np.where(np.eye(count), 0.0, 30.0)  # the log of the most that each ratio can be
    while True:
        weights = weighup.sample_weights(
            rows, np.zeros(len(rows)), size=500, seed=int(random.integers(2**31))
        )
        means.append(weights.mean(axis=0))
        if len(rows) == length(count):
            return np.array(means)
        widths = (
            np.tanh(most / 2) + np.tanh(most.T / 2) + 1e-3 * random.random(most.shape) - 9 * np.eye(count)
        )
        first, second = np.unravel_index(widths.argmax(), widths.shape)
        cut = np.median(np.log((weights[:, first] + 1e-15) / (weights[:, second] + 1e-15)))
        if says_first((first, min(1, np.exp(-cut))), (second, min(1, np.exp(cut)))):
            first, second, cut = second, first, -cut
        most = np.minimum(most, most[:, [first]] + cut + most[[second]])
        rows = np.vstack([rows, np.eye(count)[first] - np.exp(cut) * np.eye(count)[second]])


def matched(crowd, style, number):
    """A path as `courses.run` takes it. Matching ignores the options, so one interview serves many tables."""
    _, person, manner, random = met(crowd, style, number)
    options, criteria = person.table.levels.shape

    def says_first(*sides):
        gain, loss = (person.estimates[j] * float(person.tastes[j](np.array(share))) for j, share in sides)
        return manner.answer("tradeoff", Stakes(gain, loss, 1.0), random) == "a"

    weights, losses = estimates(criteria, says_first, random), []
    for seed in random.integers(2**31, size=TABLES):
        rows = random_table(options, criteria, seed)["options"].values()
        places = np.array([list(row.values()) for row in rows]) / 100
        values = person.worths(places) @ person.estimates
        losses.append(values.max() - values[(places @ weights.T).argmax(axis=0)])
    return np.repeat(np.mean(losses, axis=0)[:, None], 3, axis=1)
