"""Scores every question of a catalogue on one sample."""

from functools import cache

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.methods.goals import Focus
from weighup.numerics import Array, kernel, resample
from weighup.questions.answering import chance_of_a
from weighup.questions.base import Catalogue

REACH = 9  # positions and levels beyond ±REACH count as ±REACH
TICKS_PER_UNIT = 64  # levels are placed this finely
FINE, COARSE = 8, 32  # ticks in a bin of samples
SHORTLIST = 64
SCREENING_SAMPLES = 512
SCREENING_LEVELS = 12
POSITIONS_AT_ONCE = 2**16  # few enough to stay in the processor's cache


def doubt_removed(catalogue: Catalogue, belief: Belief, focus: Focus, respondents: Array) -> Array:
    """(families, levels): the share of the doubt that each question is expected to remove.

    NaN where there is no question, or where a long catalogue's family did not make the shortlist.
    """
    says_a = (respondents @ _curves()).astype(np.float32)
    # Scaled to about 1, since a diagram's units can be anything.
    scale = float(np.abs(focus.targets @ belief.weights.astype(focus.targets.dtype)).max()) or 1.0
    targets = np.multiply(focus.targets.T, belief.weights[:, None] / scale, dtype=np.float32, order="C")

    def removed(samples: Array, targets: Array, families: Array, levels: Array, width: int) -> Array:
        total = targets.sum(axis=0, dtype=np.float64).astype(np.float32)
        ticks = np.where(
            np.isnan(levels), -1, (levels.clip(-REACH, REACH) + REACH) * TICKS_PER_UNIT + 0.5
        ).astype(np.int64)
        after, step = np.empty(levels.shape), max(16, POSITIONS_AT_ONCE // len(targets))
        positions = catalogue.placed(samples)
        for first in range(0, len(families), step):
            batch = slice(first, first + step)
            with_a = _sums_with_a(positions(families[batch]), ticks[batch], targets, says_a, width)
            after[batch] = focus.doubt(with_a) + focus.doubt(total - with_a)
        return np.where(np.isnan(levels), np.nan, 1 - after / max(float(focus.doubt(total)), 1e-300))

    families, scores = np.arange(len(catalogue.levels)), np.full(catalogue.levels.shape, np.nan)
    if not len(families):
        return scores
    if len(families) > 2 * SHORTLIST:
        # A rough pass on a few samples, which must include those that carry most of the doubt.
        sizes = np.abs(targets)
        odds = belief.weights + (sizes / (sizes.sum(axis=0) + 1e-30)).mean(axis=1)
        few = resample(odds, SCREENING_SAMPLES, np.random.default_rng(0))
        stride = max(1, catalogue.levels.shape[1] // SCREENING_LEVELS)
        rough = removed(
            belief.samples.take(few, axis=1),
            (targets[few] * (odds.sum() / SCREENING_SAMPLES / odds[few, None])).astype(np.float32),
            families,
            catalogue.levels[:, ::stride],
            COARSE,
        )
        families = np.sort(np.argsort(-np.nanmax(rough, axis=1), kind="stable")[:SHORTLIST])
    scores[families] = removed(belief.samples, targets, families, catalogue.levels[families], FINE)
    return scores


@cache
def _curves() -> Array:
    return chance_of_a(np.linspace(-2 * REACH, 2 * REACH, 4 * REACH * TICKS_PER_UNIT + 1))


@kernel
def _sums_with_a(positions: Array, ticks: Array, targets: Array, says_a: Array, width: int) -> Array:
    """(families, levels, targets). Samples are binned by position once, and the bins serve every level."""
    count, last = targets.shape[1], 2 * REACH * TICKS_PER_UNIT // width
    sums = np.zeros((len(ticks), ticks.shape[1], count), np.float32)
    bins, across = np.empty((last + 1, count), np.float32), np.empty((count, last + 1), np.float32)
    chances, places = np.empty(last + 1, np.float32), np.empty(len(targets), np.uint32)
    per_unit, middle = np.float32(TICKS_PER_UNIT / width), np.float32(last / 2 + 0.5)
    for family in range(len(ticks)):
        for sample in range(len(places)):
            position = min(max(positions[family, sample], np.float32(-REACH)), np.float32(REACH))
            places[sample] = np.int32(position * per_unit + middle)
        for place in range(last + 1):
            for target in range(count):
                bins[place, target] = 0
        for sample in range(len(places)):
            for target in range(count):
                bins[places[sample], target] += targets[sample, target]
        for place in range(last + 1):
            for target in range(count):
                across[target, place] = bins[place, target]
        for level in range(ticks.shape[1]):
            if ticks[family, level] < 0:
                continue
            for place in range(last + 1):
                chances[place] = says_a[np.uint64((place + last) * width - ticks[family, level])]
            for target in range(count):
                total = np.float32(0)
                for place in range(last + 1):
                    total += chances[place] * across[target, place]
                sums[family, level, target] = total
    return sums
