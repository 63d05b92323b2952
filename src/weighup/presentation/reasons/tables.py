"""Why a table's best option leads."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from weighup.analysis.explanation import agreed_gaps, gap_shares
from weighup.decisions.table import Table
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.cells import cell_texts
from weighup.presentation.numbers import (
    CURRENCIES,
    CURRENCY_CODES,
    change_text,
    fixed,
    joined,
    rounded_percent,
    share,
    span,
    swing_text,
)
from weighup.presentation.reasons.base import MOST_ROWS, Reasons
from weighup.result import Result

MOST_REASONS = 3  # criteria named in one sentence


class TableReasons(Reasons):
    MOST_STRATEGIES = MOST_ROWS
    SHOWS_OUTCOMES = False

    def __init__(self, table: Table, result: Result) -> None:
        super().__init__(result)
        self.table = table

    def name(self, strategy: int) -> str:
        return self.table.options[strategy]

    @property
    def estimates_title(self) -> str:
        return _("Weights")

    @property
    def shared_scale(self) -> str:
        return _(
            "For each member, an option with every criterion at its worst level is worth 0, and one with "
            "every criterion at its best is worth 1. So nobody counts for more by feeling more strongly."
        )

    @property
    def has_uncertain_figures(self) -> bool:
        return bool(self.table.uncertain)

    @property
    def weight_places(self) -> int:
        """A range that dwarfs the options leaves the other weights too small for whole percentages."""
        return 0 if self.result.estimates == self.result.undiluted_estimates else 2

    def estimate(self, name: str, value: float) -> str:
        return rounded_percent(value, self.weight_places)

    def estimate_tick(self, value: float) -> str:
        return rounded_percent(value, 6)

    def rough_estimate(self, value: float) -> str:
        return share(value)

    def moved(self, name: str, *, is_up: bool) -> str:
        sentence = _("“{name}” now matters more to you.") if is_up else _("“{name}” now matters less to you.")
        return sentence.format(name=name)

    def why(self) -> Iterator[str]:
        if self.rival is None:
            yield _("It is the only option.")
            return
        contest = self.table, self.result.belief, self.best, self.rival
        is_guess = [not each.ordered and each.name in self.result.unasked for each in self.table.criteria]
        shares = np.where(is_guess, 0, gap_shares(*contest) * agreed_gaps(*contest))
        ahead = [j for j in np.argsort(-shares)[:MOST_REASONS] if shares[j] > 1e-9]
        behind = [j for j in np.argsort(shares)[:MOST_REASONS] if shares[j] < -1e-9]
        for criteria, one, other in ((ahead, self.best, self.rival), (behind, self.rival, self.best)):
            yield from self.advantages(criteria, one, other)
        named = [self.table.unknowns[column] for column in (*ahead, *behind)]
        unasked = [name for name in named if name in self.result.unasked]
        if np.array_equal(self.table.shares[self.best], self.table.shares[self.rival]):
            yield _("They are the same on every criterion that counts.")
        elif behind and self.result.answered and unasked:
            sentence = _("You were not asked about {criteria}, so how much that counts is assumed.")
            yield sentence.format(criteria=joined(unasked))
        elif behind and self.result.follows_answers and not self.result.too_close_to_call:
            yield _("By your answers, the first of these differences counts for more.")

    def advantages(self, columns: list[int], one: int, other: int) -> Iterator[str]:
        """The doubt about an estimate can count against the option that its figure favours."""
        plain = [column for column in columns if _figures_agree(self.table, column, one, other)]
        doubtful = [column for column in columns if column not in plain]
        better = _("{one} does better than {other} on {criteria}.")
        not_better = _(
            "The figures do not put {one} ahead of {other} on {criteria}. But they are estimates, and "
            "how far off they could be counts in favour of {one}."
        )
        for sentence, some in ((better, plain), (not_better, doubtful)):
            if some:
                criteria = joined([_compared(self.table, column, one, other) for column in some])
                yield sentence.format(one=self.name(one), other=self.name(other), criteria=criteria)

    def amount(self, at_stake: float) -> str | None:
        """Money if it was asked about, or else the criterion that counts for most."""
        result = self.result
        changes = result.in_units(at_stake)

        def suitability(name: str) -> tuple[bool, bool, float]:
            unit = self.table.criteria[self.table.index[name]].unit
            is_money = unit in CURRENCIES or unit.upper() in CURRENCY_CODES
            return name not in result.unasked, is_money, result.undiluted_estimates[name].mean

        # A change larger than any between the options would be a guess about the curve beyond them.
        changes = {name: change for name, change in changes.items() if change <= self._span_length(name)}
        if not changes or at_stake <= 0:
            return None
        name = max(changes, key=suitability)
        change = change_text(self.table.criteria[self.table.index[name]], changes[name])
        return _("a change of {change} in {criterion}").format(change=change, criterion=name)

    def _span_length(self, name: str) -> float:
        steps = self.table.model.steps[self.table.index[name]]
        return float(np.ptp(steps.criterion.levels_at(np.array(steps.span))))

    def value(self, value: float) -> str:
        return fixed(value, self._digits)

    @cached_property
    def _digits(self) -> int:
        """More where a wide range squeezes all the options together."""
        spread = float(np.ptp(self.result.means))
        return int(np.clip(np.ceil(1 - np.log10(spread)), 3, 7)) if spread > 1e-7 else 3

    def preferences(self) -> Grid:
        estimates = self.result.undiluted_estimates
        rows = []
        for steps in sorted(self.table.model.steps, key=lambda each: -estimates[each.criterion.name].mean):
            name = steps.criterion.name
            mean, low, high = map(rounded_percent, estimates[name])
            rows.append([name, swing_text(steps), self.marked(name, mean), span(low, high)])
        weights = [estimates[name].mean for name, *_cells in rows]
        return Grid([_("Criterion"), _("Change"), _("Weight"), _("90% interval")], rows, {2: weights})


def _compared(table: Table, column: int, *options: int) -> str:
    steps = table.model.steps[column]
    (one, other), _out_of = cell_texts(steps, [table.columns[column][option] for option in options])
    return _("{name} ({one} against {other})").format(name=steps.criterion.name, one=one, other=other)


def _figures_agree(table: Table, column: int, better: int, worse: int) -> bool:
    criterion = table.criteria[column]
    one, other = criterion.value(table.figures[[better, worse], column])
    return not criterion.ordered or one > other
