"""A criterion, and the value function that turns its levels into partial values."""

from dataclasses import dataclass

import numpy as np

from weighup.numerics import Array

Level = float | str


@dataclass(frozen=True)
class Criterion:
    """Levels are numbers inside; those of a criterion with labels are the labels' positions."""

    name: str
    knots: tuple[float, ...]  # levels from worst to best
    knot_values: tuple[float, ...] = (0.0, 1.0)
    labels: tuple[str, ...] = ()
    unit: str = ""
    description: str = ""
    percent: bool = False  # levels are proportions, shown as percentages
    risk: bool = False  # levels are chances, shown as "3 in 100"
    step: float | None = None  # questions show only multiples of this

    @property
    def worst(self) -> float:
        return self.knots[0]

    @property
    def best(self) -> float:
        return self.knots[-1]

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

    def level_at(self, value: float) -> float | None:
        """The inverse of `value`, from a whole range below the worst level to the best; None outside that."""
        levels = np.array([2 * self.worst - self.best, *self.knots])
        values = self.value(levels)
        return float(np.interp(value, values, levels)) if values[0] <= value <= 1 + 1e-9 else None

    def shown(self, level: float) -> Level:
        return self.labels[round(level)] if self.labels else float(level)

    def position(self, level: Level) -> float:
        """The inverse of `shown`."""
        return float(self.labels.index(level) if isinstance(level, str) else level)
