"""Cuts a criterion's range into steps. A person's curve is then the worth of each step."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from weighup.numerics import Array
from weighup.values.criteria import Criterion, Form
from weighup.values.rungs import FEW_LEVELS, Rungs, rungs_for

NEAR_END = 0.15  # a span that comes within this share of itself of the range's end takes that end in
DWARFED = 0.04  # a span below this share of the range
DIGITS = 11  # of a place; later ones are noise from arithmetic
STEEPEST_BEYOND = 4.0  # beyond the stated range, a curve's slope is at most this many times its mean within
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
    stretch_up: float = 1.0  # the factor in that which outliers on the better side cause
    rungs: Rungs | None = None
    occupied: Array = field(default_factory=lambda: np.zeros(0))  # the options' places, if they are few

    @classmethod
    def straight(cls, criterion: Criterion) -> "Steps":
        return cls(criterion, np.array([0.0, 1.0]))

    @classmethod
    def across(cls, criterion: Criterion) -> "Steps":
        """Over the whole stated range, where there are no options to say which part of it matters."""
        ends = np.array([0.0, 1.0])
        levels = np.array([criterion.worst, criterion.best])
        return cls.around(criterion, levels, ends, np.array([ends, ends]))

    @classmethod
    def around(cls, criterion: Criterion, levels: Array, typical: Array, reaches: Array) -> "Steps":
        """From each option's level and mean place, and the (2, options) places that its doubt reaches."""
        ordinary = ~outliers(typical.round(DIGITS))
        low, high = float(reaches[0, ordinary].min()), float(reaches[1, ordinary].max())
        decides = high - low > 1e-12
        if not criterion.ordered or not decides:
            low, high = min(low, 0.0), max(high, 1.0)
        slack = NEAR_END * (high - low)
        if 0 < low < slack:
            low = 0.0
        if 0 < 1 - high < slack:
            high = 1.0
        rungs = rungs_for(criterion, (low, high), levels)
        occupied = np.unique(typical[ordinary])
        occupied = occupied if len(occupied) <= FEW_LEVELS else np.zeros(0)
        if criterion.form is Form.STATED:
            knots = np.array([0.0, 1.0])
        elif criterion.labels:
            knots = np.array(criterion.knot_values)
        else:
            # With a knot at each level that is shown or on offer, no shape of curve is misjudged there.
            shown = criterion.value(np.concatenate([rungs.inner, rungs.outer, rungs.own]))
            ends = [0, 1, low, high, typical.min(), typical.max()]
            knots = _distinct(np.concatenate([shown, occupied, ends]), high - low)
        top = max(high, typical.max())
        stretch = max(1.0, min(1.0, top - min(low, typical.min())) / (high - low))
        stretch_up = min(stretch, (top - low) / (high - low))
        return cls(criterion, knots, (low, high), decides, stretch, stretch_up, rungs, occupied)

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
        criterion = self.criterion
        if criterion.ordered and self.count == 1:
            return np.zeros(0)
        if criterion.levels and self.extent == (0, 1):
            # No answer is about the places between these.
            listed = criterion.value(np.array(criterion.levels))
            return listed[1:-1] if criterion.ordered else listed
        if criterion.ordered:
            return np.array([0.5])
        return self.knots if criterion.labels else np.array([0.0, 0.5, 1.0])

    @cached_property
    def most_beyond(self) -> Array:
        """The most that each step beyond the stated range is worth, per unit of weight; 0 for the others."""
        is_beyond = (self.knots[1:] <= 1e-9) | (self.knots[:-1] >= 1 - 1e-9)
        return np.where(is_beyond, STEEPEST_BEYOND * np.diff(self.knots), 0.0)

    def position(self, places: Array | float) -> Array:
        """How many steps each place is past the first knot. The end steps extend beyond their knots."""
        places = np.asarray(places, dtype=np.float64)
        step = np.clip(np.searchsorted(self.knots, places) - 1, 0, self.count - 1)
        return np.asarray(step + (places - self.knots[step]) / np.diff(self.knots)[step])

    def shares(self, places: Array | float) -> Array:
        """(..., steps): how much of each step lies between the start of the span and each place.

        Counting from there keeps a small difference exact beside a huge range.
        """
        shares = self.climbed(self.position(places))
        shares -= self.climbed(self.start)
        return shares

    def climbed(self, positions: Array) -> Array:
        """(..., steps): how much of each step lies below each position."""
        least, most = np.zeros(self.count, positions.dtype), np.ones(self.count, positions.dtype)
        least[0], most[-1] = -np.inf, np.inf
        climbed = np.asarray(positions[..., None] - np.arange(self.count, dtype=least.dtype))
        return np.asarray(np.minimum(np.maximum(climbed, least, out=climbed), most, out=climbed))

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
    ways = [(below, total - below) for total in range(1, most + 1) for below in range(total + 1)]
    for below, above in ways:
        rest = distinct[below : len(distinct) - above]
        gaps = [rest[0] - distinct[below - 1]] if below else []
        gaps += [distinct[-above] - rest[-1]] if above else []
        if min(gaps) > max(LEAST_GAP, RARE_GAP ** (1 / (len(rest) - 1)) - 1) * (rest[-1] - rest[0]):
            low, high = max(low, rest[0]), min(high, rest[-1])
    return np.asarray((places < low) | (places > high))


def _distinct(places: Array, length: float) -> Array:
    """Sorted, without those that differ only by rounding."""
    places = np.sort(places)
    return places[np.diff(places, prepend=-np.inf) > 1e-9 * length]
