"""Simulated people who weigh criteria."""

from dataclasses import dataclass

import numpy as np

from weighup.beliefs.learning import Ratings
from weighup.decisions.table import Table
from weighup.numerics import Array, Random
from weighup.problem import TableProblem
from weighup.questions.base import Question
from weighup.questions.stakes import TINY, Stakes
from weighup.result import Result
from weighup.simulation.people.base import Person, Truth, from_prior
from weighup.simulation.tastes import CROWDS, Taste, rated, taste_of, weights_down, weights_of
from weighup.values.criteria import Level

TIE = 1e-9  # options whose values are closer than this differ only by rounding


@dataclass(frozen=True, eq=False)
class TablePerson(Person):
    table: Table
    estimates: Array
    tastes: tuple[Taste, ...]

    def stakes(self, question: Question) -> Stakes:
        return question.stakes(self.table, self._worth)

    def _worth(self, name: str, level: Level) -> float:
        column = self.table.index[name]
        criterion = self.table.criteria[column]
        place = criterion.value(np.array([criterion.position(level)]))
        return float(self.estimates[column] * self.tastes[column](place)[0])

    def loss(self, result: Result) -> float:
        goal = result.policy.settings.goal
        if goal == "measure":
            return self._mean_error(result)
        values = self._values()
        if goal == "rank":
            return _mean_reversal(values[result.order])
        if goal == "sort":
            return self._mean_misplacement(values, result)
        return float(values.max() - values[result.order[0]])

    def truth(self) -> Truth:
        from weighup.populations.worths import Worths

        # Weights are for the stated ranges, and importances for the levels that are reported.
        parts = zip(self.estimates, self.tastes, Worths(self.table.model).places, strict=True)
        heights = [weight * taste(places) for weight, taste, places in parts]
        swings = np.array([np.ptp(each) for each in heights])
        worths = np.concatenate([each - each[0] for each in heights])
        whole = swings.sum() + TINY
        return Truth(swings / whole, worths / whole, self._wins())

    def _wins(self) -> Array:
        if not self.table.options:
            return np.empty(0)
        values = self._values()
        is_best = values >= values.max() - TIE
        return np.asarray(is_best / np.count_nonzero(is_best))

    def worths(self, places: Array) -> Array:
        """(profiles, criteria), from their partial values."""
        return np.column_stack([taste(column) for taste, column in zip(self.tastes, places.T, strict=True)])

    def _values(self) -> Array:
        worths = self.worths(self.table.partial_values)
        for column, (options, places, chances) in self.table.uncertain_places.items():
            worths[options, column] = (self.tastes[column](places) * chances).sum(axis=1)
        return np.asarray(worths @ self.estimates)

    def _mean_misplacement(self, values: Array, result: Result) -> float:
        categories = self.table.categories
        assert categories
        as_profiles = self.worths(categories.profiles) @ self.estimates
        starts = np.maximum.accumulate(np.where(categories.overall, categories.profiles[:, 0], as_profiles))
        edges = np.concatenate([[-np.inf], starts, [np.inf]])
        placed = np.array([categories.names.index(name) for name in result.categories.values()])
        return float(np.abs(values - values.clip(edges[placed], edges[placed + 1])).mean())

    def _mean_error(self, result: Result) -> float:
        table = result.problem.decision
        assert isinstance(table, Table)
        parts = zip(self.estimates, self.tastes, table.model.steps, strict=True)
        truth = np.concatenate(
            [self.estimates, *(weight * taste(steps.landmarks) for weight, taste, steps in parts)]
        )
        return float(np.abs(truth - result.belief.average(result.belief.measures)).mean())


def table_crowd(
    problem: TableProblem, crowd: str, size: int, random: Random, given: Ratings | None = None
) -> list[Person]:
    """Each has weights, and a taste for every criterion."""
    table = problem.decision
    usual = problem.prior.curves if problem.prior and crowd == "mixed" else {}
    known = None
    if given:
        known = given.values
    elif problem.prior or problem.statements:
        known = from_prior(problem, size, random)
    people: list[Person] = []
    for number in range(size):
        kind = str(random.choice(CROWDS[1:])) if crowd == "mixed" else crowd
        weights = _own_weights(table, kind, random) if known is None else known[number]
        tastes = []
        for criterion in table.criteria:
            ratings = given.curves.get(criterion.name) if given else None
            if ratings and not np.isnan(heights := ratings.heights[number]).any():
                tastes.append(rated(criterion, ratings.levels, heights))
            else:
                tastes.append(taste_of(kind, criterion, usual.get(criterion.name), random))
        people.append(TablePerson(table, weights / weights.sum(), tuple(tastes)))
    return people


def _own_weights(table: Table, crowd: str, random: Random) -> Array:
    if not table.tree:
        return weights_of(crowd, len(table.criteria), random)
    by_leaf = weights_down(table.tree, crowd, random)
    return np.array([by_leaf[leaf] for leaf in range(len(table.criteria))])


def _mean_reversal(values: Array) -> float:
    """How much better the later of two is, on average over all pairs."""
    count = len(values)
    reversals = sum(float((values[place + 1 :] - values[place]).clip(0).sum()) for place in range(count))
    return reversals / max(count * (count - 1) / 2, 1)
