"""Choice-based matching, the rule of the drugis MCDA tool, as a yardstick.

It asks a fixed number of questions whatever the options. Each halves the feasible range of the weight
ratio that is least known, and every answer is taken as true.
"""

import numpy as np

import weighup


def length(criteria):
    return 4 * (criteria - (1 if criteria <= 4 else 2))


def estimates(truth, says_first, random):
    """The mean weights before any answer and after each. `says_first` maps a gain and a loss to a bool."""
    count = len(truth)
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
        if says_first(truth[first] * min(1, np.exp(-cut)), truth[second] * min(1, np.exp(cut))):
            first, second, cut = second, first, -cut
        most = np.minimum(most, most[:, [first]] + cut + most[[second]])
        rows = np.vstack([rows, np.eye(count)[first] - np.exp(cut) * np.eye(count)[second]])
