"""Scores every question of a catalogue on one sample."""

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.methods.goals import Focus
from weighup.numerics import Array, kernel
from weighup.questions.answering import chance_of_a
from weighup.questions.base import Catalogue

REACH = 10  # positions and levels beyond ±REACH count as ±REACH
BINS_PER_UNIT = 8
TICKS_PER_BIN = 8  # levels are placed this much more finely than samples
TICKS_PER_UNIT = BINS_PER_UNIT * TICKS_PER_BIN
MARGINS = np.linspace(-2 * REACH, 2 * REACH, 4 * REACH * TICKS_PER_UNIT + 1)
BATCH = 128  # families; bounds the memory for positions


def doubt_removed(catalogue: Catalogue, belief: Belief, focus: Focus, respondents: Array) -> Array:
    """(families, levels): the share of the doubt that each question is expected to remove."""
    says_a = (respondents @ chance_of_a(MARGINS)).astype(np.float32)
    targets = np.multiply(focus.targets.T, belief.weights[:, None], dtype=np.float32, order="C")
    total = targets.sum(axis=0, dtype=np.float64)
    before = float(focus.doubt(total))
    levels = catalogue.levels
    ticks = np.where(np.isnan(levels), -1, (levels.clip(-REACH, REACH) + REACH) * TICKS_PER_UNIT)
    ticks = ticks.round().astype(np.int64)
    removed = np.empty(levels.shape)
    for first in range(0, len(levels), BATCH):
        batch = slice(first, first + BATCH)
        with_a = _sums_with_a(catalogue.positions(belief.samples, batch), ticks[batch], targets, says_a)
        after = focus.doubt(with_a) + focus.doubt(total.astype(np.float32) - with_a)
        removed[batch] = 1 - after / max(before, 1e-300)
    return np.where(np.isnan(levels), np.nan, removed)


@kernel
def _sums_with_a(positions: Array, ticks: Array, targets: Array, says_a: Array) -> Array:
    """(families, levels, targets). Samples are binned by position once, and the bins serve every level."""
    width, last = targets.shape[1], 2 * REACH * BINS_PER_UNIT
    sums = np.zeros((len(ticks), ticks.shape[1], width), np.float32)
    bins = np.empty((last + 1, width), np.float32)
    places = np.empty(len(targets), np.int32)
    for family in range(len(ticks)):
        low, high = last, 0
        for sample in range(len(places)):
            position = min(max(positions[family, sample], np.float32(-REACH)), np.float32(REACH))
            places[sample] = np.int32(position * np.float32(BINS_PER_UNIT) + np.float32(last / 2 + 0.5))
            low, high = min(low, places[sample]), max(high, places[sample])
        for place in range(low, high + 1):
            for target in range(width):
                bins[place, target] = 0
        for sample in range(len(places)):
            place = places[sample]
            for target in range(width):
                bins[place, target] += targets[sample, target]
        for level in range(ticks.shape[1]):
            if ticks[family, level] < 0:
                continue
            for place in range(low, high + 1):
                chance = says_a[(place + last) * TICKS_PER_BIN - ticks[family, level]]
                for target in range(width):
                    sums[family, level, target] += chance * bins[place, target]
    return sums
