"""A population's values for the levels of some criteria."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from weighup.beliefs.priors import UsualCurve
from weighup.decisions.measurements import Cell
from weighup.decisions.table import Table
from weighup.errors import InputError
from weighup.numerics import Array
from weighup.populations.averages import PopulationEstimate
from weighup.populations.fit import Fit
from weighup.populations.likelihood import PopulationLikelihood
from weighup.populations.preferences import profile_wins
from weighup.populations.priors import usual_curves
from weighup.populations.worths import Worths
from weighup.problem import TableProblem
from weighup.values.criteria import Level
from weighup.values.partworths import PartWorths

SPREAD = (0.1, 0.25, 0.5, 0.75, 0.9)  # the percentiles among people that a trade-off gives
DIRECTION_DRAWS = 40  # that the score test of each direction averages over
AGAINST = -3.0  # standard errors; a criterion that goes its stated way falls below this once in 700 studies


class FittedTradeoff(NamedTuple):
    """The level of one criterion that just cancels a change in others, in one group of people.

    A level is infinite where it lies beyond those studied.
    """

    percentiles: dict[float, PopulationEstimate]  # by the share of people whose level is lower
    beyond: PopulationEstimate  # the share of people for whom no level that was studied would do

    @property
    def median(self) -> PopulationEstimate:
        return self.percentiles[0.5]


class TableFit(Fit):
    ESTIMATES: ClassVar[str] = "importances"

    @cached_property
    def worths(self) -> Worths:
        assert isinstance(self.panel.values, PartWorths)
        return Worths(self.panel.values)

    @property
    def level_worths(self) -> dict[str, dict[str, dict[Level, PopulationEstimate]]]:
        """By group, criterion and level: the mean worth above the criterion's first level."""
        names = self.panel.values.names
        found: dict[str, dict[str, dict[Level, PopulationEstimate]]] = {}
        for group, means in self._means.items():
            found[group] = {name: {} for name in names}
            for (name, level), mean in zip(self.worths.levels, means[len(names) :], strict=True):
                found[group][name][level] = mean
        return found

    def profile_shares(
        self, profiles: Mapping[str, Sequence[Cell]]
    ) -> dict[str, dict[str, PopulationEstimate]]:
        """The share of people who would prefer each. A profile holds a level of every criterion."""
        return self._shares(list(profiles), profile_wins(self._shares_of(profiles), self.posterior.samples()))

    def tradeoff(
        self, change: Mapping[int, tuple[float, float]], number: int, start: float
    ) -> dict[str, FittedTradeoff]:
        """Criteria are given by number. `change` takes some from one level to another, and one offsets it."""
        worths, form = self.worths, self.worths.form_of(change)
        criterion = worths.values.criteria[number]
        if criterion.labels or not criterion.ordered:
            raise InputError(
                f"{criterion.name!r} cannot measure a change; that takes numbers with a better end"
            )
        if number in change:
            raise InputError(f"{criterion.name!r} cannot both change and measure the change")
        levels = np.array(
            [worths.offsetting(each, form @ each, number, start) for each in self.posterior.samples()]
        )
        beyond = self._bootstrap.shares(np.isinf(levels)[:, None], self.groups)
        return {
            group.name: FittedTradeoff(
                dict(zip(SPREAD, self._bootstrap.quantiles(levels, group, SPREAD), strict=True)), share
            )
            for group, (share,) in zip(self.groups, beyond, strict=True)
        }

    @cached_property
    def against_direction(self) -> list[str]:
        """Criteria on which some people clearly prefer what the problem calls worse.

        The model can only give such people a weight of 0. This is a score test of adding a straight line.
        """
        posterior, values = self.posterior, self.worths.values
        likelihood = PopulationLikelihood(posterior.model, self.panel.tasks)
        draws = np.linspace(0, len(posterior.hierarchies) - 1, DIRECTION_DRAWS).astype(int)
        slopes = np.mean([likelihood.slopes_in_features(posterior.points(draw)) for draw in draws], axis=0)
        found = []
        for steps, own in values.parts(slopes):
            scores = (steps.knots[1:] - steps.knots[0]) @ own
            if steps.criterion.ordered and scores.sum() < AGAINST * np.linalg.norm(scores):
                found.append(steps.criterion.name)
        return found

    def _curves(self, samples: Array) -> dict[str, UsualCurve]:
        return usual_curves(self.worths.values, samples)

    def _figures(self, samples: Array) -> Array:
        return self.worths.importances_and_worths(samples)

    def _wins(self) -> tuple[Sequence[str], Iterator[Array]]:
        """Each person chooses from their own table, whose deal-breakers may leave them other options."""
        faced: dict[Table, list[int]] = {}
        for person, problem in enumerate(self.panel.own_problems):
            assert isinstance(problem, TableProblem)
            faced.setdefault(problem.decision, []).append(person)
        in_the_running = {option for table in faced for option in table.options}
        options = [option for option in next(iter(faced)).listed_options if option in in_the_running]
        return options, self._own_wins(options, faced)

    def _own_wins(self, options: Sequence[str], faced: Mapping[Table, list[int]]) -> Iterator[Array]:
        rows = {option: row for row, option in enumerate(options)}
        parts = []
        for table, people in faced.items():
            profiles = dict(zip(table.options, zip(*table.columns, strict=True), strict=True))
            place = np.ix_([rows[option] for option in table.options], people)
            parts.append((self._shares_of(profiles), people, place))
        for samples in self.posterior.samples():
            wins = np.zeros((len(options), samples.shape[1]), np.float32)
            for shares, people, place in parts:
                wins[place] = next(profile_wins(shares, [samples[:, people]]))
            yield wins

    def _shares_of(self, profiles: Mapping[str, Sequence[Cell]]) -> Array:
        """(profiles, steps)"""
        shares = []
        for name, profile in profiles.items():
            try:
                shares.append(self.worths.shares_of(profile))
            except InputError as error:
                raise InputError(f"{name!r}: {error}") from None
        return np.array(shares)
