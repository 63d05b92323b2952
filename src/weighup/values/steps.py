"""Cuts a criterion's range into steps. A person's curve is then the worth of each step."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from weighup.numerics import Array
from weighup.values.criteria import Criterion, Form

MOST_INNER_STEPS = 8  # more gave no lower loss on real curves, and each slows a question
PEAK_STEPS = 12  # a peak can be anywhere, and one inside a step is cut off
LONGEST_STEP = 0.26  # as a share of the span inside it, and of the range outside it
NEAR_END = 0.15  # a span that comes within this share of itself of the range's end takes that end in
DWARFED = 0.04  # a span below this share of the range
RARE_GAP = 25  # evenly spread levels leave a gap as wide as an outlier's about once in this many tables
LEAST_GAP = 1.5  # an outlier is at least this many times the others' span away from them
FAR_FENCE, FEWEST_FOR_FENCE = 5, 12  # in interquartile ranges, for long tails that have no gap


@dataclass(frozen=True, eq=False)
class Steps:
    """Places along the criterion are its partial values: 0 at the worst level and 1 at the best."""

    criterion: Criterion
    knots: Array  # rising places, between which a curve is straight
    span: tuple[float, float] = (0.0, 1.0)  # where the options lie, outliers aside
    decides: bool = True  # whether the options differ at all
    stretch: float = 1.0  # how many times as wide outliers make the span, within the range

    @classmethod
    def straight(cls, criterion: Criterion) -> "Steps":
        return cls(criterion, np.array([0.0, 1.0]))

    @classmethod
    def around(cls, criterion: Criterion, typical: Array, reaches: Array) -> "Steps":
        """`typical` holds each option's place, and (2, options) `reaches` how far its doubt extends."""
        ordinary = ~outliers(typical)
        low, high = float(reaches[0, ordinary].min()), float(reaches[1, ordinary].max())
        decides = high - low > 1e-12
        if not criterion.ordered or not decides:
            low, high = min(low, 0.0), max(high, 1.0)
        slack = NEAR_END * (high - low)
        low, high = 0.0 if 0 < low < slack else low, 1.0 if 0 < 1 - high < slack else high
        if criterion.form is Form.STATED:
            knots = np.array([0.0, 1.0])
        elif criterion.labels:
            knots = np.array(criterion.knot_values)
        else:
            most = MOST_INNER_STEPS if criterion.ordered else PEAK_STEPS
            knots = _with_outer(_inner(criterion, typical[ordinary], low, high, most), typical)
        extent = min(1.0, max(high, typical.max()) - min(low, typical.min()))
        return cls(criterion, knots, (low, high), decides, max(1.0, extent / (high - low)))

    @property
    def count(self) -> int:
        return len(self.knots) - 1

    @property
    def width(self) -> float:
        """The span, as a share of the stated range."""
        return self.span[1] - self.span[0]

    @property
    def extent(self) -> tuple[float, float]:
        """The stretch worth measuring: the stated range, unless that dwarfs the span or outliers set it."""
        return self.span if self.width < DWARFED or self.stretch > 1 else (0.0, 1.0)

    @property
    def landmarks(self) -> Array:
        """The few places whose worths say most about a curve, beyond its weight."""
        if self.criterion.ordered:
            return np.array([0.5] if self.count > 1 else [])
        return self.knots if self.criterion.labels else np.array([0.0, 0.5, 1.0])

    def position(self, places: Array | float) -> Array:
        """How many steps each place is past the first knot. The end steps extend beyond their knots."""
        places = np.asarray(places, dtype=np.float64)
        step = np.clip(np.searchsorted(self.knots, places) - 1, 0, self.count - 1)
        return np.asarray(step + (places - self.knots[step]) / np.diff(self.knots)[step])

    def shares(self, places: Array | float) -> Array:
        """(..., steps): how much of each step lies between the start of the span and each place.

        Counting from there keeps a small difference exact beside a huge range.
        """
        return np.asarray(self.climbed(self.position(places)) - self.climbed(self.start))

    def climbed(self, positions: Array) -> Array:
        """(..., steps): how much of each step lies below each position."""
        least, most = np.zeros(self.count, positions.dtype), np.ones(self.count, positions.dtype)
        least[0], most[-1] = -np.inf, np.inf
        return np.asarray(
            np.clip(positions[..., None] - np.arange(self.count, dtype=least.dtype), least, most)
        )

    @cached_property
    def start(self) -> Array:
        return self.position(self.span[0])

    def swing(self, worths: Array, low: float = 0.0, high: float = 1.0) -> Array:
        """(samples,): how far the best level in a stretch is above the worst, given (steps, samples)."""
        if self.criterion.ordered:
            return np.asarray((self.shares(high) - self.shares(low)).astype(worths.dtype) @ worths)
        return np.asarray(np.ptp(self._heights(worths, low, high), axis=0))

    def floor(self, worths: Array) -> Array:
        """(samples,): the worth of the worst level in the stated range."""
        if self.criterion.ordered:
            return np.asarray(self.shares(0.0).astype(worths.dtype) @ worths)
        return np.asarray(self._heights(worths, 0.0, 1.0).min(axis=0))

    def curve(self, worths: Array, places: Array) -> Array:
        """(places, samples): each place's worth above the worst level in the stated range."""
        return np.asarray(self.shares(places).astype(worths.dtype) @ worths - self.floor(worths))

    def _heights(self, worths: Array, low: float, high: float) -> Array:
        return np.asarray(self.shares(np.clip(self.knots, low, high)).astype(worths.dtype) @ worths)


def outliers(places: Array) -> Array:
    """Marks the few places that lie far from all the others."""
    distinct = np.unique(places)
    low, high = distinct[0], distinct[-1]
    if len(distinct) >= FEWEST_FOR_FENCE:
        first, third = np.quantile(distinct, [0.25, 0.75])
        low, high = first - FAR_FENCE * (third - first), third + FAR_FENCE * (third - first)
    # The most that can be set aside at once is a third, so try each way of sharing a few between the ends.
    most = min(max(1, len(distinct) // 3), len(distinct) - 2, FEWEST_FOR_FENCE)
    for below, above in (
        (below, total - below) for total in range(1, most + 1) for below in range(total + 1)
    ):
        rest = distinct[below : len(distinct) - above]
        gaps = [rest[0] - distinct[below - 1]] if below else []
        gaps += [distinct[-above] - rest[-1]] if above else []
        if min(gaps) > max(LEAST_GAP, RARE_GAP ** (1 / (len(rest) - 1)) - 1) * (rest[-1] - rest[0]):
            low, high = max(low, rest[0]), min(high, rest[-1])
    return np.asarray((places < low) | (places > high))


def _inner(criterion: Criterion, typical: Array, low: float, high: float, most: int) -> Array:
    """At the options' own levels where they are few, so that a threshold can fall between any two."""
    knots = _distinct(np.concatenate([[low, high], typical]), high - low)
    while len(knots) > 4 * most:
        knots = np.append(knots[:-1:2], high)
    while len(knots) > most + 1:
        knots = np.delete(knots, 1 + np.argmin(knots[2:] - knots[:-2]))
    extra = np.setdiff1d(_split(knots, LONGEST_STEP * (high - low)), knots)
    if criterion.step:
        # No question can show a level between two multiples.
        grain = criterion.step / abs(criterion.best - criterion.worst)
        extra = (np.round(extra / grain) * grain).clip(low, high)
    return _distinct(np.concatenate([knots, extra]), high - low)


def _with_outer(inner: Array, typical: Array) -> Array:
    """Out to the ends of the range, and to any outlier beyond them."""
    below = _split(np.array([min(0, typical.min(), inner[0]), inner[0]]), LONGEST_STEP)
    above = _split(np.array([inner[-1], max(1, typical.max(), inner[-1])]), LONGEST_STEP)
    return _distinct(np.concatenate([below, inner, above]), inner[-1] - inner[0])


def _split(knots: Array, longest: float) -> Array:
    """With each longer step cut into equal parts. Options far outside the range add only a few."""
    parts = [
        np.linspace(start, end, 1 + min(4, math.ceil((end - start) / longest)))[:-1]
        for start, end in pairwise(knots.tolist())
    ]
    return np.concatenate([*parts, knots[-1:]])


def _distinct(places: Array, length: float) -> Array:
    """Sorted, without those that differ only by rounding."""
    places = np.sort(places)
    return places[np.diff(places, prepend=-np.inf) > 1e-9 * length]
