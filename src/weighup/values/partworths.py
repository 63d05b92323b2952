"""The value model of a table: a profile is worth the sum of what its levels are worth."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np

from weighup.numerics import Array
from weighup.values.criteria import Criterion
from weighup.values.steps import Steps


@dataclass(frozen=True, eq=False)
class PartWorths:
    """A sample holds the worth of each step of each criterion, and those are the features too.

    With one step to a criterion and spans as wide as the ranges, a sample is simply the weights.
    """

    ESTIMATES: ClassVar[str] = "weights"

    steps: tuple[Steps, ...]

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(each.criterion for each in self.steps)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(each.criterion.name for each in self.steps)

    @cached_property
    def ranges(self) -> Array:
        """(2, criteria): the worst and best levels."""
        return np.array([(each.criterion.worst, each.criterion.best) for each in self.steps]).T

    @cached_property
    def rows(self) -> tuple[slice, ...]:
        """Where each criterion's steps are in a sample."""
        ends = np.cumsum([each.count for each in self.steps]).tolist()
        return tuple(slice(end - each.count, end) for each, end in zip(self.steps, ends, strict=True))

    @cached_property
    def owners(self) -> Array:
        """The criterion of each row."""
        return np.repeat(np.arange(len(self.steps)), [each.count for each in self.steps])

    def parts(self, samples: Array) -> Iterator[tuple[Steps, Array]]:
        """Each criterion's steps, with their (steps, samples) worths."""
        return ((each, samples[rows]) for each, rows in zip(self.steps, self.rows, strict=True))

    def shares(self, places: Array) -> Array:
        """(profiles, rows), from (profiles, criteria) partial values."""
        return np.hstack([each.shares(column) for each, column in zip(self.steps, places.T, strict=True)])

    def features(self, samples: Array, rows: Array) -> Array:
        return np.asarray(samples[rows])

    def names_in(self, rows: Array) -> Array:
        return np.unique(self.owners[rows])

    def estimates(self, samples: Array, undiluted: bool = False) -> Array:
        """The weights: each criterion's share of the swing from all worst to all best."""
        swings = self._swings(samples, undiluted)
        return np.asarray(swings / swings.sum(axis=0))

    def measures(self, samples: Array, undiluted: bool = False) -> Array:
        """The weights, and the worth of each landmark on a curve."""
        swings = self._swings(samples, undiluted)
        curves = []
        for steps, worths in self.parts(samples):
            low, high = steps.extent if undiluted else (0.0, 1.0)
            above_floor = steps.curve(worths, np.append(low, low + steps.landmarks * (high - low)))
            curves.append(above_floor[1:] - above_floor[0] if steps.criterion.ordered else above_floor[1:])
        return np.asarray(np.vstack([swings, *curves]) / swings.sum(axis=0))

    @cached_property
    def landmark_rows(self) -> tuple[range, ...]:
        """Where each criterion's landmarks are among the measures."""
        edges = np.cumsum([len(self.steps), *(len(each.landmarks) for each in self.steps)]).tolist()
        return tuple(range(start, end) for start, end in pairwise(edges))

    def origin(self, samples: Array) -> Array:
        return np.asarray(self._stated[0] @ samples + sum(s.floor(w) for s, w in self._unordered(samples)))

    def unit(self, samples: Array) -> Array:
        return np.asarray(self._stated[1] @ samples + sum(s.swing(w) for s, w in self._unordered(samples)))

    def stakes(self, samples: Array) -> Array:
        """(samples,): the swing across the options' own spans."""
        unordered = (each.swing(worths) for each, worths in self._unordered(samples) if self._counts(each))
        return np.asarray(self._spanned @ samples + sum(unordered))

    def least_leads(self, leads: Array) -> Array:
        """(..., criteria): the least that leads in (..., rows) shares can be worth, per unit of weight."""
        starts = [rows.start for rows in self.rows]
        most_beyond = np.concatenate([each.most_beyond for each in self.steps])
        least = np.minimum.reduceat(np.where(most_beyond, np.inf, leads), starts, axis=-1)
        least += np.add.reduceat(np.minimum(leads, 0) * most_beyond, starts, axis=-1)
        differs = np.maximum.reduceat(np.abs(leads), starts, axis=-1) > 0
        return np.where([each.criterion.ordered for each in self.steps], least, np.where(differs, -1.0, 0.0))

    def _swings(self, samples: Array, undiluted: bool) -> Array:
        if undiluted:
            return np.array([each.swing(worths, *each.extent) for each, worths in self.parts(samples)])
        return np.array([each.swing(worths) for each, worths in self.parts(samples)])

    def _unordered(self, samples: Array) -> Iterator[tuple[Steps, Array]]:
        """Their best and worst levels differ between people, so no one form gives their swing."""
        return ((each, worths) for each, worths in self.parts(samples) if not each.criterion.ordered)

    def _counts(self, steps: Steps) -> bool:
        return steps.decides or not any(each.decides for each in self.steps)

    @cached_property
    def _stated(self) -> Array:
        """(2, rows): the forms of the ordered criteria's worst levels, and of their swings."""
        ordered = np.array([each.criterion.ordered for each in self.steps])[self.owners]
        ends = np.repeat([[0.0], [1.0]], len(self.steps), axis=1)
        worst, best = np.where(ordered, self.shares(ends), 0.0)
        return np.array([worst, best - worst], dtype=np.float32)

    @cached_property
    def _spanned(self) -> Array:
        counted = np.array([each.criterion.ordered and self._counts(each) for each in self.steps])
        tops = np.array([[each.span[1] for each in self.steps]])
        return np.asarray(np.where(counted[self.owners], self.shares(tops)[0], 0.0), dtype=np.float32)
