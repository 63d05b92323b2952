"""What a belief says about each criterion's curve."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.values.criteria import Criterion, Form
from weighup.values.steps import Steps

SAMPLES = 1000  # enough for a band that is only drawn, and described in words
BAND = (0.05, 0.95)  # nine in ten, as for the estimates' intervals
NARROW = 0.5  # a span below this share of the range is all that the answers can speak of
CLEAR = 0.75  # how likely a feature of a curve must be, to be put into words
FLAT_LENGTH, FLAT_SLOPE = 0.2, 0.4  # a flat end is at least this long, and this much less steep than a line
STEEP_LENGTH, STEEP_SHARE = 0.36, 0.55  # a steep place is at most this long, and holds this much of the worth
PEAK_LENGTH = 0.4  # of the range; a peak that could lie anywhere in a longer stretch is not clear

Stretch = tuple[float, float]  # two levels


@dataclass(frozen=True, eq=False)
class LearnedCurve:
    criterion: Criterion
    levels: Array  # round ones, from worst to best
    heights: Array  # (levels, samples), each sample's from 0 to 1 over these levels

    @cached_property
    def band(self) -> Array:
        """(3, levels): the mean, and the ends of the 90% interval."""
        return np.vstack([self.heights.mean(axis=1), np.quantile(self.heights, BAND, axis=1)])

    def to_list(self) -> list[dict[str, Any]]:
        return [
            {"level": self.criterion.shown(level), "mean": mean, "low": low, "high": high}
            for level, (mean, low, high) in zip(self.levels.tolist(), self.band.T.tolist(), strict=True)
        ]

    @cached_property
    def _along(self) -> Array:
        return np.asarray((self.levels - self.levels[0]) / (self.levels[-1] - self.levels[0]))

    def steep_stretch(self) -> Stretch | None:
        """The shortest one that clearly holds most of the worth."""
        lengths = self._along - self._along[:, None]
        starts, ends = np.nonzero((lengths > 0) & (lengths <= STEEP_LENGTH))
        chances = (self.heights[ends] - self.heights[starts] >= STEEP_SHARE).mean(axis=1)
        clear = np.flatnonzero(chances >= CLEAR)
        if not len(clear):
            return None
        best = clear[np.lexsort((-chances[clear], lengths[starts, ends][clear].round(9)))[0]]
        return float(self.levels[starts[best]]), float(self.levels[ends[best]])

    def flat_ends(self) -> Iterator[Stretch]:
        """Each from the level where it begins to the end that it runs to."""
        for end, lengths, worths in ((0, self._along, self.heights), (-1, 1 - self._along, 1 - self.heights)):
            chances = (worths <= FLAT_SLOPE * lengths[:, None]).mean(axis=1)
            clear_lengths = lengths * (chances >= CLEAR)
            if clear_lengths.max() >= FLAT_LENGTH:
                yield float(self.levels[clear_lengths.argmax()]), float(self.levels[end])

    def favourite(self) -> Stretch | None:
        """Where the best level clearly lies. For labels, that is one of them."""
        tops = self.heights.argmax(axis=0)
        if self.criterion.labels:
            likeliest = np.bincount(tops).argmax()
            return (float(self.levels[likeliest]),) * 2 if np.mean(tops == likeliest) >= CLEAR else None
        first, last = np.quantile(tops, [(1 - CLEAR) / 2, (1 + CLEAR) / 2], method="nearest")
        is_clear = self._along[last] - self._along[first] <= PEAK_LENGTH
        return (float(self.levels[first]), float(self.levels[last])) if is_clear else None


def learned_curves(table: Table, belief: Belief, whole_range: bool) -> dict[str, LearnedCurve]:
    """For the curves that are not known. Unless `whole_range`, a narrow span stands for its range."""
    samples = belief.unweighted(SAMPLES, np.random.default_rng(0))
    found = {}
    for steps, worths in table.model.parts(samples):
        criterion = steps.criterion
        if steps.count == 1 and criterion.form is not Form.UNORDERED:
            continue
        levels = _levels(steps, whole_range)
        heights = steps.shares(criterion.value(levels)) @ worths
        heights = (heights - heights.min(axis=0)) / (np.ptp(heights, axis=0) + 1e-300)
        found[criterion.name] = LearnedCurve(criterion, levels, heights)
    return found


def _levels(steps: Steps, whole_range: bool) -> Array:
    """From worst to best. They are all knots, since nothing is learned about a curve between those."""
    criterion, rungs = steps.criterion, steps.rungs
    assert rungs
    levels = np.union1d(rungs.inner, rungs.own[np.isin(criterion.value(rungs.own), steps.occupied)])
    if steps.extent == (0, 1) and (whole_range or steps.width >= NARROW):
        ends = [end for end in (criterion.worst, criterion.best) if float(f"{end:.6g}") == end]
        levels = np.unique(np.concatenate([levels, rungs.outer, ends]))
    return np.asarray(levels if criterion.best > criterion.worst else levels[::-1])


def slopes(table: Table, belief: Belief) -> dict[str, float]:
    """The worth of one unit of each numeric criterion across its span, on the scale of the stakes."""
    found = {}
    for steps, worths in table.model.parts(belief.mean[:, None]):
        criterion = steps.criterion
        if not criterion.ordered or criterion.labels:
            continue
        worth = float(steps.swing(worths, *steps.span)[0])
        if worth > 1e-9:
            found[criterion.name] = worth / float(np.ptp(criterion.levels_at(np.array(steps.span))))
    return found
