"""The catalogue of questions that compare two of the table's own options, unnamed."""

import numpy as np

from weighup.decisions.measurements import Measurement
from weighup.decisions.table import Table
from weighup.numerics import Array
from weighup.questions.answering import margin
from weighup.questions.base import Positions
from weighup.questions.comparisons import Comparison
from weighup.questions.levels import question_step, round_step, tidy

MOST_OPTIONS = 30


class OptionPairs:
    """Each pair is a family of one question. An uncertain cell is shown as its rounded mean."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._shown = table.levels.copy()
        for j, (criterion, column) in enumerate(zip(table.criteria, table.columns, strict=True)):
            uncertain = [isinstance(cell, Measurement) for cell in column]
            step = 1.0 if criterion.labels else round_step(question_step(criterion) / 5)
            self._shown[uncertain, j] = tidy(self._shown[uncertain, j], step)
        values = np.column_stack([c.value(self._shown[:, j]) for j, c in enumerate(table.criteria)])
        options = _representatives(values)
        pairs = options[np.transpose(np.triu_indices(len(options), 1))]
        gaps = (values[pairs[:, 0]] - values[pairs[:, 1]]).astype(np.float32)
        open_question = (gaps > 0).any(axis=1) & (gaps < 0).any(axis=1)
        self._pairs, self._gaps = pairs[open_question], gaps[open_question]
        self.levels = np.zeros((len(self._pairs), 1))

    def placed(self, samples: Array) -> Positions:
        gains, losses = self._gaps.clip(0), (-self._gaps).clip(0)
        return lambda families: margin(gains[families] @ samples, losses[families] @ samples)

    def question(self, family: int, level: int) -> Comparison:
        a, b = self._shown[self._pairs[family]].tolist()
        levels = zip(self._table.criteria, zip(a, b, strict=True), strict=True)
        return Comparison.of("options", dict(levels))


def _representatives(values: Array) -> Array:
    """The distinct options or, in a long table, those that come closest to winning."""
    distinct = np.sort(np.unique(values, axis=0, return_index=True)[1])
    weights = np.random.default_rng(0).dirichlet(np.ones(values.shape[1]), 500).T
    totals = values[distinct] @ weights
    near_wins = np.exp((totals - totals.max(axis=0)) / 0.01).sum(axis=1)
    return np.sort(distinct[np.argsort(-near_wins, kind="stable")[:MOST_OPTIONS]])
