"""The catalogue of questions that compare two of the table's own options, unnamed."""

import numpy as np

from weighup.decisions.measurements import Measurement
from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.questions.base import Positions
from weighup.questions.comparisons import Comparison
from weighup.questions.kinds import Kind
from weighup.questions.levels import question_step
from weighup.questions.margins import margin
from weighup.values.rungs import round_step, tidy

MOST_OPTIONS = 30  # their pairs grow with the square of this


class OptionPairs:
    """Each pair is a family of one question. An uncertain cell is shown as its rounded figure."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._shown = np.column_stack([shown_figures(table, j) for j in range(len(table.criteria))])
        values = np.column_stack([c.value(self._shown[:, j]) for j, c in enumerate(table.criteria)])
        options = _showable(table, self._shown)
        if len(options):
            options = options[_representatives(values[options], [each.ordered for each in table.criteria])]
        pairs = np.transpose(np.triu_indices(len(options), 1))
        leads = values[options[pairs[:, 0]]] - values[options[pairs[:, 1]]]
        either_way = (leads[:, [not criterion.ordered for criterion in table.criteria]] != 0).any(axis=1)
        is_tradeoff = (leads > 0).any(axis=1) & (leads < 0).any(axis=1)
        self._options = options
        self._pairs = pairs[either_way | is_tradeoff]
        self._shares = table.model.shares(values[options]).astype(np.float32)
        self.levels = np.zeros((len(self._pairs), 1))

    def placed(self, samples: Array) -> Positions:
        model = self._table.model
        ordered = np.array([criterion.ordered for criterion in self._table.criteria])
        tastes = [rows for rows, is_ordered in zip(model.rows, ordered, strict=True) if not is_ordered]

        def positions(families: Array) -> Array:
            leads = self._shares[self._pairs[families, 0]] - self._shares[self._pairs[families, 1]]
            agreed = leads * ordered[model.owners]
            gains, losses = agreed.clip(0) @ samples, (-agreed).clip(0) @ samples
            for rows in tastes:
                gaps = leads[:, rows] @ samples[rows]
                gains, losses = gains + gaps.clip(0), losses + (-gaps).clip(0)
            return margin(gains, losses)

        return positions

    def question(self, family: int, level: int) -> Comparison:
        a, b = self._shown[self._options[self._pairs[family]]].tolist()
        levels = zip(self._table.criteria, zip(a, b, strict=True), strict=True)
        return Comparison.of("options", dict(levels))


def shown_figures(table: Table, column: int) -> Array:
    """Each option's level on one criterion, rounded where it is uncertain."""
    criterion, figures = table.criteria[column], table.figures[:, column].copy()
    uncertain = [isinstance(cell, Measurement) for cell in table.columns[column]]
    width = table.model.steps[column].width
    step = 1.0 if criterion.labels else round_step(question_step(criterion, width) / 5)
    figures[uncertain] = tidy(figures[uncertain], step)
    return np.asarray(figures)


def _showable(table: Table, shown: Array) -> Array:
    """The options that have a listed level wherever levels are listed."""
    is_showable = np.ones(len(shown), dtype=bool)
    for criterion, column in zip(table.criteria, shown.T, strict=True):
        if criterion.levels:
            is_showable &= np.isin(column, criterion.levels)
    return np.flatnonzero(is_showable)


def _representatives(values: Array, ordered: list[bool]) -> Array:
    """The distinct options or, in a long table, those that come closest to winning."""
    distinct = np.sort(np.unique(values, axis=0, return_index=True)[1])
    random = np.random.default_rng(0)
    weights = random.dirichlet(np.ones(values.shape[1]), 500).T
    totals = (values[distinct] * ordered) @ weights
    for column in np.flatnonzero(np.logical_not(ordered)):
        totals -= weights[column] * np.abs(values[distinct, column, None] - random.random(500))
    near_wins = np.exp((totals - totals.max(axis=0)) / 0.01).sum(axis=1)
    return np.sort(distinct[np.argsort(-near_wins, kind="stable")[:MOST_OPTIONS]])


def _has_options(decision: object) -> bool:
    return isinstance(decision, Table) and bool(decision.options)


KINDS = (Kind("options", Comparison, _has_options, lambda problem: OptionPairs(problem.decision)),)
