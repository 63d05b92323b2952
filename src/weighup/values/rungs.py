"""The round levels of a criterion. Questions show these, and a learned curve bends at them."""

import math
from typing import NamedTuple

import numpy as np

from weighup.numerics import Array
from weighup.values.criteria import Criterion

MOST_INNER_RUNGS, MOST_OUTER_RUNGS = 13, 8  # across the options' span, and across the stated range
NEAR_RUNGS = (1, 4, 16)  # spans beyond the span, so that a wide range is not reached in one leap
# Shares of the first rung. Without them, nobody could show that one thing is all that counts.
FINE_RUNGS = (0.1, 0.2, 0.5)
FEW_LEVELS = 10  # options' own levels count one by one, if they are this few


class Rungs(NamedTuple):
    """Each is some rising levels."""

    inner: Array  # across the options' span
    outer: Array
    own: Array  # the options' own, where they are round enough
    fine: Array  # just past the worst inner one


def round_step(at_least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is not below the given size."""
    power = math.floor(math.log10(at_least))
    steps = (float(f"{lead}e{power}") for lead in (1, 2, 5, 10))
    return next(step for step in steps if step >= at_least * 0.999999)


def allowed_step(criterion: Criterion, at_least: float) -> float:
    """A round distance between levels that the author allows."""
    step = round_step(at_least)
    return step if criterion.step is None else criterion.step * math.ceil(step / criterion.step - 1e-9)


def tidy(levels: Array, step: float) -> Array:
    """The nearest multiples of the step, without binary noise such as 0.30000000000000004."""
    return np.array([float(f"{count * step:.15g}") + 0.0 for count in np.round(levels / step).tolist()])


def multiples(low: float, high: float, step: float) -> Array:
    return tidy(np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step, step)


def rungs_for(criterion: Criterion, span: tuple[float, float], own_levels: Array) -> Rungs:
    """Close together across the span and far apart beyond, within the range and the options' levels."""
    if criterion.labels or criterion.levels:
        none = np.zeros(0)
        return Rungs(np.sort(criterion.levels or criterion.knots), outer=none, own=none, fine=none)
    reached = np.append(own_levels, criterion.knots)
    lowest, highest = reached.min(), reached.max()
    low, high = np.sort(criterion.levels_at(np.array(span))).clip(lowest, highest).tolist()
    if high <= low:
        low, high = lowest, highest
    rung = allowed_step(criterion, (high - low) / MOST_INNER_RUNGS)
    inner = multiples(max(low - 0.7 * rung, lowest), min(high + 0.7 * rung, highest), rung)
    if len(inner) < 2:
        inner = np.array([lowest, highest])
    first, direction = (inner[0], 1) if criterion.best > criterion.worst else (inner[-1], -1)
    fine = np.unique(
        tidy(first + direction * rung * np.array(FINE_RUNGS), allowed_step(criterion, rung / 10))
    )
    outer = _beyond(criterion, (low, high), (lowest, highest))
    own = _round_enough(criterion, own_levels, rung)
    fine = fine[(fine > inner[0]) & (fine < inner[-1])]
    outer = outer[(outer < inner[0]) | (outer > inner[-1])]
    return Rungs(inner, outer, own, np.setdiff1d(fine, np.append(inner, own)))


def _beyond(criterion: Criterion, span: tuple[float, float], ends: tuple[float, float]) -> Array:
    (low, high), (lowest, highest) = span, ends
    coarse = allowed_step(criterion, (highest - lowest) / MOST_OUTER_RUNGS)
    parts = [multiples(lowest, highest, coarse)]
    for spans in NEAR_RUNGS:
        if (reach := spans * (high - low)) < coarse / 2:
            parts.append(tidy(np.array([low - reach, high + reach]), allowed_step(criterion, reach / 2)))
    levels = np.unique(np.concatenate(parts))
    return levels[(levels >= lowest) & (levels <= highest)]


def _round_enough(criterion: Criterion, own_levels: Array, rung: float) -> Array:
    """A threshold between two close options can be found only by showing them."""
    levels = np.unique(own_levels)
    if len(levels) > FEW_LEVELS:
        return np.zeros(0)
    is_short = np.array([float(f"{level:.2g}") == level for level in levels.tolist()])
    kept = is_short | _are_multiples(levels, 10.0 ** math.floor(math.log10(rung / 2)))
    if criterion.step:
        kept &= _are_multiples(levels, criterion.step)
    return np.asarray(levels[kept])


def _are_multiples(levels: Array, step: float) -> Array:
    return np.asarray(np.abs(levels / step - np.round(levels / step)) < 1e-6)
