"""Scores every question of a catalogue on one sample."""

from functools import cache

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.methods.goals import Focus
from weighup.numerics import Array, kernel, resample
from weighup.questions.answering import chance_of_a
from weighup.questions.base import Catalogue

REACH = 10  # positions and levels beyond ±REACH count as ±REACH
BINS_PER_UNIT = 8
TICKS_PER_BIN = 8  # levels are placed this much more finely than samples
TICKS_PER_UNIT = BINS_PER_UNIT * TICKS_PER_BIN
MARGINS = np.linspace(-2 * REACH, 2 * REACH, 4 * REACH * TICKS_PER_UNIT + 1)
SHORTLIST = 100
SCREENING_SAMPLES = 512
BATCH = 128  # families; bounds the memory for positions


def doubt_removed(catalogue: Catalogue, belief: Belief, focus: Focus, respondents: Array) -> Array:
    """(families, levels): the share of the doubt that each question is expected to remove.

    NaN where there is no question, or where a long catalogue's family did not make the shortlist.
    """
    says_a = (respondents @ _curves()).astype(np.float32)
    # Scaled to about 1, since a diagram's units can be anything.
    scale = float(np.abs(focus.targets @ belief.weights.astype(focus.targets.dtype)).max()) or 1.0
    targets = np.multiply(focus.targets.T, belief.weights[:, None] / scale, dtype=np.float32, order="C")
    total = targets.sum(axis=0, dtype=np.float64)
    before = float(focus.doubt(total))
    removed = np.full(catalogue.levels.shape, np.nan)
    shortlist = _shortlist(catalogue, belief, targets)
    for families in np.split(shortlist, range(BATCH, len(shortlist), BATCH)) if len(shortlist) else ():
        levels = catalogue.levels[families]
        ticks = np.where(np.isnan(levels), -1, (levels.clip(-REACH, REACH) + REACH) * TICKS_PER_UNIT)
        with_a = _sums_with_a(
            catalogue.positions(belief.samples, families), ticks.round().astype(np.int64), targets, says_a
        )
        after = focus.doubt(with_a) + focus.doubt(total.astype(np.float32) - with_a)
        removed[families] = np.where(np.isnan(levels), np.nan, 1 - after / max(before, 1e-300))
    return removed


@cache
def _curves() -> Array:
    return chance_of_a(MARGINS)


def _shortlist(catalogue: Catalogue, belief: Belief, targets: Array) -> Array:
    """In a long catalogue, the families whose positions go most with the targets, on a few samples."""
    families = np.arange(len(catalogue.levels))
    if len(families) <= 2 * SHORTLIST:
        return families
    # The few samples that carry most of the doubt must be among them.
    sizes = np.abs(targets)
    carried = (sizes / (sizes.sum(axis=0) + 1e-30)).mean(axis=1)
    chosen = resample(belief.weights + carried, SCREENING_SAMPLES, np.random.default_rng(0))
    values = targets[chosen] / belief.weights[chosen, None].astype(np.float32)
    positions = catalogue.positions(belief.samples.take(chosen, axis=1), families).clip(-REACH, REACH)
    positions -= positions.mean(axis=1, keepdims=True)
    values = np.sign(values) * np.sqrt(np.abs(values))
    values -= values.mean(axis=0)
    # A position's spread counts only as far as it exceeds people's own noise.
    spread = np.einsum("ij,ij->i", positions, positions) + 0.2 * SCREENING_SAMPLES
    explained = ((positions @ values) ** 2 / (np.linalg.norm(values, axis=0) + 1e-20)).sum(axis=1) / spread
    return np.sort(np.argsort(-explained, kind="stable")[:SHORTLIST])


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
