"""Lays out a choice experiment for the model."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack

from weighup.numerics import Array
from weighup.populations.experiment import ABSENT, Experiment
from weighup.populations.parameters import ParameterPrior
from weighup.populations.table_coding import TableCoding
from weighup.populations.tasks import Tasks
from weighup.values.criteria import Criterion, Form
from weighup.values.partworths import PartWorths
from weighup.values.steps import Steps

MOST_KNOTS = 9  # eight steps, one for each of a curve's waves in table_coding.py
MOST_NAMED = 12  # options; more names than this are the ids of profiles
# Its worth above an average profile's, where all weights sum to about 1.
OPT_OUT = ParameterPrior(0.0, 0.5, 0.3)
NAMED = ParameterPrior(0.0, 0.3, 0.15)  # likewise for an option with a name, such as "bus"
PLACED = ParameterPrior(0.0, 0.03)  # and for one that is only first or second on the page
PLACE = re.compile(
    r"(?:alt(?:ernative)?|option|concept|choice|treatment)?[\W_]*(?:\d+|[a-z])|left|right", re.I
)


def values_shown(experiment: Experiment, is_straight: bool) -> PartWorths:
    """With a knot at each level, or at evenly spread ranks where there are many."""
    columns = np.moveaxis(experiment.levels, 2, 0)
    pairs = zip(experiment.criteria, columns, strict=True)
    return PartWorths(
        tuple(_steps(each, levels, is_straight or each.form is Form.STATED) for each, levels in pairs)
    )


def _steps(criterion: Criterion, levels: Array, is_straight: bool) -> Steps:
    places = criterion.value(levels[~np.isnan(levels)]).round(12)
    knots = shown = np.unique(places)
    if criterion.labels:
        # A label that no task shows keeps its step, since the next person's prior needs it.
        every = np.array([0.0, 1.0] if is_straight else criterion.knot_values)
        return Steps(criterion, every, occupied=shown)
    if is_straight:
        knots = np.unique(knots[[0, -1]])
    if len(knots) > MOST_KNOTS:
        knots = np.unique(np.quantile(places, np.linspace(0, 1, MOST_KNOTS), method="nearest"))
    if len(knots) < 2:
        return Steps.straight(criterion)
    return Steps(criterion, knots, span=(float(knots[0]), float(knots[-1])), occupied=shown)


@dataclass(frozen=True, eq=False)
class ExperimentTerms:
    """What an experiment adds to the criteria: a worth for opting out, and for each name or place."""

    values: PartWorths
    average: tuple[Array, ...]  # each criterion's mean shares of its steps, which an opt-out starts from
    has_opt_out: bool
    named: tuple[str, ...]

    @classmethod
    def of(cls, experiment: Experiment, values: PartWorths) -> "ExperimentTerms":
        average = []
        for column, steps in enumerate(values.steps):
            shares, places = _distinct_shares(steps, experiment.levels[:, :, column])
            counts = np.bincount(places[places >= 0], minlength=len(shares))
            average.append(counts @ shares / max(counts.sum(), 1))
        return cls(values, tuple(average), bool(experiment.is_opt_out.any()), _named(experiment))

    @property
    def constants(self) -> tuple[ParameterPrior, ...]:
        of_names = tuple(PLACED if PLACE.fullmatch(name) else NAMED for name in self.named)
        return (*of_names, OPT_OUT) if self.has_opt_out else of_names

    @cached_property
    def coding(self) -> TableCoding:
        return TableCoding(self.values, self.constants)

    def tasks(self, experiment: Experiment) -> Tasks:
        blocks, parts, first = [], [], 1
        for column, steps in enumerate(self.values.steps):
            shares, places = _distinct_shares(steps, experiment.levels[:, :, column])
            blocks.append(np.vstack([shares, self.average[column]]))
            parts.append(first + np.where(places >= 0, places, len(shares)))
            first += len(shares) + 1
        if self.constants:
            blocks.append(np.eye(len(self.constants)))
            parts.append(self._constant_forms(experiment, first))
        forms = self.coding.forms(block_diag(blocks, format="csr"))
        is_shown, count = (experiment.option != ABSENT).T, len(experiment.person)
        by_alternative = np.array(parts).transpose(0, 2, 1)
        return Tasks(
            forms=csr_array(vstack([csr_array((1, forms.shape[1])), forms])),
            parts=np.where(is_shown, by_alternative, by_alternative[:, :1]),
            is_shown=np.ascontiguousarray(is_shown),
            answer=experiment.chosen,
            person=experiment.person,
            may_tie=np.zeros(count, dtype=bool),
            risk=np.zeros(count, np.float32),
            scale=np.ones(count, np.float32),
        )

    def _constant_forms(self, experiment: Experiment, first: int) -> Array:
        by_option = [
            first + self.named.index(name) if name in self.named else 0 for name in experiment.options
        ]
        forms = np.array(by_option)[experiment.option]
        return np.where(experiment.is_opt_out & self.has_opt_out, first + len(self.named), forms)


def _named(experiment: Experiment) -> tuple[str, ...]:
    """The options that may have a worth of their own. None have if a criterion just repeats their names."""
    is_real = (experiment.option != ABSENT) & ~experiment.is_opt_out
    options, levels = experiment.option[is_real], experiment.levels[is_real]
    places = np.unique(options)
    if len(places) > MOST_NAMED:
        return ()
    varies = [np.ptp(levels[options == place], axis=0) != 0 for place in places]
    return tuple(experiment.options[place] for place in places) if np.any(varies, axis=0).all() else ()


def _distinct_shares(steps: Steps, levels: Array) -> tuple[Array, Array]:
    """The (levels, steps) shares of each distinct level, and each cell's place among them, or −1 if blank."""
    is_blank = np.isnan(levels)
    distinct, found = np.unique(levels[~is_blank], return_inverse=True)
    places = np.full(levels.shape, -1)
    places[~is_blank] = found
    return steps.shares(steps.criterion.value(distinct)), places
