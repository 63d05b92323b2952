"""A table of options by criteria, valued by a weighted sum."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from weighup.decisions.base import Appraisal
from weighup.decisions.conditions import Condition
from weighup.decisions.criteria import Criterion
from weighup.decisions.measurements import Cell, Measurement, mean_of
from weighup.numerics import Array

TIE = 1e-6  # single precision's rounding, on values of about 1


@dataclass(frozen=True, eq=False)
class Categories:
    """Named classes from worst to best. A value at a boundary belongs to the class above it."""

    names: tuple[str, ...]
    # (boundaries, criteria) partial values. Weights sum to 1, so a fixed value is a constant row.
    profiles: Array


@dataclass(frozen=True, eq=False)
class Table:
    criteria: tuple[Criterion, ...]
    options: tuple[str, ...]  # those still in the running
    columns: tuple[tuple[Cell, ...], ...]  # (criteria, options)
    listed_options: tuple[str, ...] = ()  # with those that were ruled out, in the author's order
    ruled_out: Mapping[str, str] = field(default_factory=dict)  # option: the deal-breaker
    impossible: tuple[Condition, ...] = ()
    categories: Categories | None = None

    @cached_property
    def unknowns(self) -> tuple[str, ...]:
        return tuple(criterion.name for criterion in self.criteria)

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.unknowns)}

    @cached_property
    def ranges(self) -> Array:
        """(2, criteria): the worst and best levels."""
        return np.array([(criterion.worst, criterion.best) for criterion in self.criteria]).T

    @cached_property
    def uncertain(self) -> list[tuple[int, int, Measurement]]:
        """(option, criterion, measurement) for each cell that is not exact."""
        return [
            (option, criterion, cell)
            for criterion, column in enumerate(self.columns)
            for option, cell in enumerate(column)
            if isinstance(cell, Measurement)
        ]

    @cached_property
    def levels(self) -> Array:
        """(options, criteria): the mean level of each cell."""
        return np.array([[mean_of(cell) for cell in column] for column in self.columns]).T

    @cached_property
    def partial_values(self) -> Array:
        """(options, criteria): the mean partial value of each cell."""
        values = np.column_stack([c.value(self.levels[:, j]) for j, c in enumerate(self.criteria)])
        for option, criterion, cell in self.uncertain:
            if not self.criteria[criterion].linear:
                values[option, criterion] = cell.expect(self.criteria[criterion].value)
        return values

    @property
    def scale(self) -> float:
        return 1.0

    def features(self, samples: Array, rows: Array) -> Array:
        return np.asarray(samples[rows])

    def appraise(self, samples: Array, weights: Array, among: Appraisal | None = None) -> Appraisal:
        values = self.partial_values.astype(np.float32) @ samples
        means = self.partial_values @ (samples @ weights)
        return OptionAppraisal(values, means, values.max(axis=0), TIE, self.options)


@dataclass(frozen=True, eq=False)
class OptionAppraisal(Appraisal):
    options: tuple[str, ...]

    def name(self, strategy: int) -> str:
        return self.options[strategy]
