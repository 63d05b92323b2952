"""A table of options by criteria, each worth the sum of its levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from weighup.decisions.base import Appraisal
from weighup.decisions.conditions import Condition
from weighup.decisions.measurements import Cell, Discrete, Measurement, figure_of, mean_of
from weighup.numerics import Array
from weighup.values.criteria import Criterion, Form
from weighup.values.partworths import PartWorths
from weighup.values.steps import Steps
from weighup.values.tree import ValueTree

TIE = 1e-6  # single precision's rounding, on values of about 1
OPTIONS_AT_ONCE = 256  # few enough that work on their shares stays in the processor's cache
LIKELY = (0.1, 0.9)  # the part of an uncertain cell that counts towards the options' span


@dataclass(frozen=True, eq=False)
class Categories:
    """Named classes from worst to best. A value at a boundary belongs to the class above it."""

    names: tuple[str, ...]
    profiles: Array  # (boundaries, criteria) partial values
    overall: Array  # (boundaries,): whether each is an overall value, which then fills its row of profiles


class UncertainColumn(NamedTuple):
    """A criterion's uncertain cells, each as a few points."""

    options: Array
    places: Array  # (options, points) partial values
    chances: Array


@dataclass(frozen=True, eq=False)
class Table:
    criteria: tuple[Criterion, ...]
    options: tuple[str, ...]  # those still in the running; a preference study may have none
    columns: tuple[tuple[Cell, ...], ...]  # (criteria, options)
    listed_options: tuple[str, ...] = ()  # with those that were ruled out, in the author's order
    ruled_out: Mapping[str, str] = field(default_factory=dict)  # option: the deal-breaker
    impossible: tuple[Condition, ...] = ()
    categories: Categories | None = None
    classic: bool = False  # lines are straight, and the stated ranges are the stakes
    tree: ValueTree | None = None  # if the criteria are gathered into branches
    cost: int | None = None  # the criterion that the benefit of all the others is set against

    @cached_property
    def unknowns(self) -> tuple[str, ...]:
        """The criteria's names, since it is their weights that are not known."""
        return tuple(criterion.name for criterion in self.criteria)

    @property
    def first_options(self) -> tuple[str, ...]:
        return self.options

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.unknowns)}

    @cached_property
    def uncertain(self) -> list[tuple[int, int, Measurement]]:
        """(option, criterion, measurement) for each cell that is not exact."""
        return [
            (option, criterion, cell)
            for criterion, column in enumerate(self.columns)
            if not _are_exact(column)
            for option, cell in enumerate(column)
            if isinstance(cell, Measurement)
        ]

    @cached_property
    def levels(self) -> Array:
        """(options, criteria): the typical level of each cell."""
        return np.array(list(map(typical_levels, self.criteria, self.columns))).T

    @cached_property
    def figures(self) -> Array:
        """(options, criteria): each cell's level as its author would quote it."""
        return np.array(list(map(quoted_levels, self.criteria, self.columns))).T

    @cached_property
    def partial_values(self) -> Array:
        """(options, criteria): the mean partial value of each cell, before any curve is learned."""
        values = np.column_stack([c.value(self.levels[:, j]) for j, c in enumerate(self.criteria)])
        for option, criterion, cell in self.uncertain:
            if not self.criteria[criterion].linear or self.criteria[criterion].labels:
                values[option, criterion] = cell.expect(self.criteria[criterion].value)
        return values

    @cached_property
    def uncertain_places(self) -> dict[int, UncertainColumn]:
        """For each criterion that has uncertain cells."""
        found = {}
        for column, entries in groupby(self.uncertain, key=lambda entry: entry[1]):
            options, _, cells = zip(*entries, strict=True)
            levels, chances = np.array([cell.points() for cell in cells]).transpose(1, 0, 2)
            places = self.criteria[column].value(levels)
            found[column] = UncertainColumn(np.array(options), places, chances)
        return found

    @property
    def model(self) -> PartWorths:
        return self._laid_out[0]

    @property
    def shares(self) -> Array:
        """(options, rows): each option's mean share of each step. Its value is linear in these."""
        return self._laid_out[1]

    @cached_property
    def _laid_out(self) -> tuple[PartWorths, Array]:
        if self.classic:
            return PartWorths(tuple(map(Steps.straight, self.criteria))), self.partial_values
        if not self.options:
            model = PartWorths(tuple(map(Steps.across, self.criteria)))
            return model, model.shares(self.partial_values)
        uncertain = [self.uncertain_places.get(column) for column in range(len(self.criteria))]
        columns = map(_stepped, self.criteria, self.levels.T, self.partial_values.T, uncertain)
        steps, shares = zip(*columns, strict=True)
        return PartWorths(steps), np.hstack(shares)

    @cached_property
    def single_shares(self) -> Array:
        """In single precision, as samples are."""
        return self.shares.astype(np.float32)

    def values(self, samples: Array) -> Array:
        """(options, samples), on average over the measurements."""
        return np.asarray(self.single_shares @ samples)

    def least_leads(self, option: int) -> Array:
        """(options, criteria): the least that it can lead each option by, for each unit of weight."""
        blocks = np.array_split(self.shares, 1 + len(self.shares) // OPTIONS_AT_ONCE)
        return np.vstack([self.model.least_leads(self.shares[option] - block) for block in blocks])

    def least_margins(self, placed: Array) -> Array:
        """(margins, criteria): the same for how far inside its category each option lies, at either end."""
        assert self.categories
        model = self.model
        margins = [np.zeros((0, len(self.criteria)))]
        ordered = [criterion.ordered for criterion in self.criteria]
        above_worst = self.shares - model.shares(np.zeros((1, len(self.criteria))))
        for number, profile in enumerate(self.categories.profiles):
            for sign, options in ((1, placed == number + 1), (-1, placed == number)):
                if self.categories.overall[number]:
                    # On a matter of taste, any level may be the person's worst or their best.
                    least = np.where(ordered, model.least_leads(sign * above_worst[options]), min(sign, 0))
                    margins.append(least - sign * profile)
                else:
                    leads = self.shares[options] - model.shares(profile[None])
                    margins.append(model.least_leads(sign * leads))
        return np.vstack(margins)

    def boundaries(self, samples: Array) -> Array:
        """(boundaries, samples): the values at which the categories start."""
        assert self.categories
        profiles, overall = self.categories.profiles.astype(np.float32), self.categories.overall[:, None]
        as_profiles = self.model.shares(self.categories.profiles).astype(np.float32) @ samples
        as_overall = self.model.origin(samples) + profiles[:, :1] * self.model.unit(samples)
        # A curve can take a profile past an overall value that it is below on straight lines.
        return np.asarray(np.maximum.accumulate(np.where(overall, as_overall, as_profiles)))

    def centre(self, samples: Array, weights: Array) -> Array:
        return np.asarray(samples @ weights.astype(samples.dtype))

    def appraise(self, samples: Array, weights: Array, among: Appraisal | None = None) -> Appraisal:
        values = self.values(samples)
        centre = self.centre(samples, weights)
        optimum = values.max(axis=0, initial=-np.inf)
        return OptionAppraisal(values, self.shares @ centre, optimum, TIE, self.shares, centre, self.options)


def _are_exact(cells: Sequence[Cell]) -> bool:
    """Much quicker than a look at each, on a long table."""
    return set(map(type, cells)) == {float}


def typical_levels(criterion: Criterion, cells: Sequence[Cell]) -> Array:
    """The mean of each; or for labels with no order, which have none, the likeliest."""
    if _are_exact(cells):
        return np.array(cells)
    if criterion.form is Form.UNORDERED:
        return np.array([c.levels[np.argmax(c.chances)] if isinstance(c, Discrete) else c for c in cells])
    return np.array([mean_of(cell) for cell in cells])


def quoted_levels(criterion: Criterion, cells: Sequence[Cell]) -> Array:
    """As typical levels, but with counted rates unsmoothed, and the estimate of each interval."""
    if criterion.labels or _are_exact(cells):
        return typical_levels(criterion, cells)
    return np.array([figure_of(cell) for cell in cells])


def _stepped(
    criterion: Criterion, levels: Array, typical: Array, uncertain: UncertainColumn | None
) -> tuple[Steps, Array]:
    """The criterion's steps, and (options, steps) shares of them. `typical` are the mean partial values."""
    reaches = np.array([typical, typical])
    if not uncertain:
        steps = Steps.around(criterion, levels, typical, reaches)
        return steps, steps.shares(typical)
    options, places, chances = uncertain
    ends = _likely_ends(places, chances)
    reaches[:, options] = np.minimum(ends[0], typical[options]), np.maximum(ends[1], typical[options])
    steps = Steps.around(criterion, levels, typical, reaches)
    shares = steps.shares(typical)
    if steps.count > 1:
        shares[options] = np.einsum("op,ops->os", chances, steps.shares(places))
    return steps, shares


def _likely_ends(places: Array, chances: Array) -> list[Array]:
    """Each row's LIKELY quantiles. Given weights, `np.quantile` goes through the rows one by one."""
    order = np.argsort(places, axis=1, kind="stable")
    rising = np.take_along_axis(places, order, axis=1)
    passed = np.take_along_axis(chances, order, axis=1).cumsum(axis=1)
    passed /= passed[:, -1:]
    return [rising[np.arange(len(places)), (passed >= share).argmax(axis=1)] for share in LIKELY]


@dataclass(frozen=True, eq=False)
class OptionAppraisal(Appraisal):
    options: tuple[str, ...]

    def name(self, strategy: int) -> str:
        return self.options[strategy]
