"""The round levels at which a criterion is shown in questions."""

import math
from dataclasses import dataclass

import numpy as np

from weighup.numerics import Array
from weighup.values.criteria import Criterion

MOST_STEPS = 25


def round_step(at_least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is not below the given size."""
    power = math.floor(math.log10(at_least))
    return next(step for lead in (1, 2, 5, 10) if (step := float(f"{lead}e{power}")) >= at_least * 0.999999)


def tidy(levels: Array, step: float) -> Array:
    """The nearest multiples of the step, without binary noise such as 0.30000000000000004."""
    return np.array([float(f"{count * step:.15g}") + 0.0 for count in np.round(levels / step).tolist()])


def question_step(criterion: Criterion, share: float = 1.0) -> float:
    """The distance between round levels, across this share of the range."""
    if criterion.labels:
        return 1.0
    step = round_step(share * abs(criterion.best - criterion.worst) / MOST_STEPS)
    return step if criterion.step is None else criterion.step * math.ceil(step / criterion.step - 1e-9)


@dataclass(frozen=True, eq=False)
class Spans:
    """Improvements in one criterion, each from a worse round level to a better one."""

    worse: Array
    better: Array
    size: Array  # in partial value
    ease: Array  # higher for a large improvement between rounder numbers


def spans(criterion: Criterion, anywhere: bool = False) -> Spans:
    """Improvements from the worst round level, or with `anywhere` between any two."""
    step = question_step(criterion)
    low, high = sorted((criterion.worst, criterion.best))
    ladder = tidy(np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step, step)
    if len(ladder) < 2:
        ladder = np.array([low, high])
    ladder = ladder[:: 1 if criterion.best > criterion.worst else -1]
    if anywhere or criterion.labels:
        worse, better = (ladder[ends] for ends in np.triu_indices(len(ladder), 1))
    else:
        better = np.concatenate([_first_small_steps(criterion, ladder, step), ladder[1:]])
        worse = np.full(len(better), ladder[0])
    size = criterion.value(better) - criterion.value(worse)
    coarse = better / round_step(1.5 * step)
    kept = size > 1e-9
    ease = np.log(size[kept]) + 0.25 * (np.abs(coarse - np.round(coarse)) < 1e-6)[kept]
    return Spans(worse[kept], better[kept], size[kept], ease)


def _first_small_steps(criterion: Criterion, ladder: Array, step: float) -> Array:
    """Without these, nobody could show that one criterion matters a hundred times more than another."""
    fine = max(round_step(step / 5), criterion.step or 0)
    if criterion.step is not None:
        fine = criterion.step * math.ceil(fine / criterion.step - 1e-9)
    sizes = np.array([size for size in (fine, 2 * fine) if size < 0.99 * step])
    return tidy(ladder[0] + np.sign(ladder[1] - ladder[0]) * sizes, fine)
