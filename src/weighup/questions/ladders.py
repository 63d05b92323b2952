"""The round levels at which a criterion is shown when its curve is being learned."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from weighup.numerics import Array
from weighup.questions.levels import round_step, tidy
from weighup.values.criteria import Criterion
from weighup.values.steps import Steps

MOST_INNER_RUNGS, MOST_OUTER_RUNGS = 20, 12  # across the options' span, and across the stated range
FINE_RUNGS = (0.2, 0.4)  # of the first rung; without them nobody could show that one thing is all that counts
NEAR_RUNGS = (1, 4, 16)  # spans beyond the span, so that a wide range is not reached in one leap
FEW_LEVELS = 10  # options' own levels are shown too, if they are this few and round enough
# What a span loses of its score: for each end that is not the roundest, and each time that it is halved.
ODD_END, HALVING = 0.02, 0.01


class Spans(NamedTuple):
    starts: Array  # rungs
    ends: Array
    ease: Array  # up to 1, which is a long span between the roundest numbers
    overlap: Array  # the share of the options' span that each covers


@dataclass(frozen=True, eq=False)
class Ladder:
    steps: Steps
    levels: Array  # from worst to best
    roundest: Array  # whether each is
    is_fine: Array  # whether each is there only to make a very small span
    inner: Array  # those across the options' span

    @property
    def places(self) -> Array:
        return self.steps.criterion.value(self.levels)

    def spans(self) -> Spans:
        """Every improvement, or where people differ in what that is, every change."""
        places, criterion = self.places, self.steps.criterion
        rises = places - places[:, None]
        listed = rises > 0 if criterion.ordered else rises != 0
        # A fine level only ends a span from the first rung.
        listed[self.is_fine] = False
        listed[np.ix_(self.levels != self.inner[0], self.is_fine)] = False
        starts, ends = np.nonzero(listed)
        if criterion.labels and not criterion.ordered:
            lengths = overlap = np.ones(len(starts))
        else:
            inside = places.clip(*self.steps.span)
            lengths = np.abs(rises[starts, ends]) / self.steps.width
            overlap = np.abs(inside[ends] - inside[starts]) / self.steps.width
        odd_ends = 2 - self.roundest[starts].astype(int) - self.roundest[ends] + self.is_fine[ends]
        return Spans(
            starts, ends, 1 - ODD_END * odd_ends + HALVING * np.log2(lengths.clip(2**-10, 1)), overlap
        )


def ladder(steps: Steps, own_levels: Array) -> Ladder:
    """Fine across the options' span and coarse beyond, within the stated range and the options' levels."""
    criterion = steps.criterion
    if criterion.labels:
        levels, everywhere = np.array(criterion.knots), np.ones(len(criterion.labels), dtype=bool)
        return Ladder(steps, levels, everywhere, ~everywhere, levels)
    lowest, highest = min(own_levels.min(), *criterion.knots), max(own_levels.max(), *criterion.knots)
    low, high = np.sort(criterion.levels_at(np.array(steps.span))).clip(lowest, highest).tolist()
    if high <= low:
        low, high = lowest, highest
    rung, coarse = (
        _rung(criterion, (high - low) / MOST_INNER_RUNGS),
        _rung(criterion, (highest - lowest) / MOST_OUTER_RUNGS),
    )
    inner = _multiples(max(low - 0.99 * rung, lowest), min(high + 0.99 * rung, highest), rung)
    if len(inner) < 2:
        inner = np.array([lowest, highest])
    outer = [_multiples(lowest, highest, coarse)]
    for spans in NEAR_RUNGS:
        reach = spans * (high - low)
        if reach < coarse:
            outer.append(tidy(np.array([low - reach, high + reach]), _rung(criterion, reach / 2)))
    beyond = np.concatenate(outer)
    beyond = beyond[(beyond < inner[0]) | (beyond > inner[-1])]
    rising = criterion.best > criterion.worst
    fine_rungs = np.array(FINE_RUNGS) * rung
    fine = tidy(inner[0] + fine_rungs if rising else inner[-1] - fine_rungs, _rung(criterion, rung / 5))
    usual = np.concatenate([inner, beyond, _round_enough(criterion, own_levels, rung)])
    levels = np.union1d(usual, fine)
    levels = levels[(levels >= lowest) & (levels <= highest)][:: 1 if rising else -1]
    is_fine = ~np.isin(levels, usual)
    across = levels[(levels >= inner[0]) & (levels <= inner[-1]) & ~is_fine]
    return Ladder(steps, levels, _are_multiples(levels, round_step(1.5 * rung)), is_fine, across)


def _rung(criterion: Criterion, at_least: float) -> float:
    """A round distance between levels that the author allows."""
    rung = round_step(at_least)
    return rung if criterion.step is None else criterion.step * math.ceil(rung / criterion.step - 1e-9)


def _multiples(low: float, high: float, rung: float) -> Array:
    return tidy(np.arange(math.ceil(low / rung - 1e-9), math.floor(high / rung + 1e-9) + 1) * rung, rung)


def _are_multiples(levels: Array, rung: float) -> Array:
    return np.asarray(np.abs(levels / rung - np.round(levels / rung)) < 1e-6)


def _round_enough(criterion: Criterion, own_levels: Array, rung: float) -> Array:
    """A threshold between two close options can be found only by showing them."""
    levels = np.unique(own_levels)
    if len(levels) > FEW_LEVELS:
        return np.zeros(0)
    short = np.array([float(f"{level:.2g}") == level for level in levels.tolist()])
    kept = short | _are_multiples(levels, 10.0 ** math.floor(math.log10(rung / 2)))
    return np.asarray(levels[kept & _are_multiples(levels, criterion.step) if criterion.step else kept])
