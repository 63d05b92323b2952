"""A criterion, and its partial values: the curve that its author stated, or else a straight line."""

from dataclasses import dataclass
from enum import Enum
from numbers import Real

import numpy as np

from weighup.numerics import Array

Level = float | str

BEYOND = 10  # ranges; no cell lies further outside its criterion's


class WorkedOut(float):
    """A level that a formula gave. Nobody typed its digits, so it is rounded where it is shown."""


class Form(Enum):
    """What is known about a criterion's curve before any answer."""

    RISING = "rising"  # only which end is better
    STATED = "stated"  # all of it
    UNORDERED = "unordered"  # nothing: any label may be the best
    PEAKED = "peaked"  # that it rises to some level, and then falls


@dataclass(frozen=True)
class Criterion:
    """Levels are numbers inside; those of a criterion with labels are the labels' positions.

    Where no end is better for everyone, `worst` and `best` are merely the first level and the last.
    """

    name: str
    knots: tuple[float, ...]  # levels from worst to best
    knot_values: tuple[float, ...] = (0.0, 1.0)
    labels: tuple[str, ...] = ()
    unit: str = ""
    description: str = ""
    percent: bool = False  # levels are proportions, shown as percentages
    risk: bool = False  # levels are chances, shown as "3 in 100"
    step: float | None = None  # questions show only multiples of this
    form: Form = Form.RISING
    floats: bool = False  # its ends are the options' own extremes; with no options, they are placeholders
    levels: tuple[float, ...] = ()  # from worst to best; if any are listed, questions show no others
    may_be_risk: bool = False  # it runs within 0% to 100%, and nothing says whether it is a chance
    least_total: int = 0  # a risk is shown out of at least this many people

    @property
    def worst(self) -> float:
        return self.knots[0]

    @property
    def best(self) -> float:
        return self.knots[-1]

    @property
    def ordered(self) -> bool:
        """Whether everyone agrees which of two levels is better."""
        return self.form in (Form.RISING, Form.STATED)

    @property
    def linear(self) -> bool:
        return len(self.knots) == 2

    def value(self, levels: Array | float) -> Array:
        """0 at the worst level and 1 at the best. The end segments extend beyond them, unclipped."""
        along = (np.asarray(levels, dtype=np.float64) - self.worst) / (self.best - self.worst)
        if self.linear:
            return along
        knots = (np.array(self.knots) - self.worst) / (self.best - self.worst)
        slopes = np.diff(self.knot_values) / np.diff(knots)
        beyond = slopes[0] * np.minimum(along, 0) + slopes[-1] * np.maximum(along - 1, 0)
        return np.asarray(np.interp(along, knots, self.knot_values) + beyond)

    def levels_at(self, values: Array) -> Array:
        """The inverse of `value`. Where that is flat, any level on the flat part."""
        if self.linear:
            return np.asarray(self.worst + values * (self.best - self.worst))
        far = BEYOND * (self.best - self.worst)
        levels = np.array([self.worst - far, *self.knots, self.best + far])
        return np.asarray(np.interp(values, self.value(levels), levels))

    def shown(self, level: float) -> Level:
        return self.labels[round(level)] if self.labels else float(level)

    def has_level(self, level: object) -> bool:
        """Whether `position` can read it."""
        return level in self.labels if self.labels else isinstance(level, Real)

    def position(self, level: Level) -> float:
        """The inverse of `shown`."""
        return float(self.labels.index(level) if isinstance(level, str) else level)
