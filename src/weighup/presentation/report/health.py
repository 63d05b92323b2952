"""The sections of a report that are about years in health states."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from weighup.analysis.sensitivity import switching_states
from weighup.decisions.health.states import DEAD, FULL_HEALTH, is_burden
from weighup.decisions.measurements import Measurement, interval_of
from weighup.decisions.outcomes import Outcome
from weighup.groups.group import Group
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.durations import rough_duration
from weighup.presentation.numbers import joined, number, span
from weighup.presentation.reasons import YearsReasons
from weighup.presentation.report.parts import ReportParts
from weighup.presentation.report.sections import ReportSection
from weighup.presentation.report.utility_switches import (
    SwitchingUtility,
    UtilityRange,
    utility_switch_section,
)
from weighup.problem import YearsProblem

MOST_COLUMNS = 30  # strategies
MOST_DIFFERENCES = 3  # states named in one sentence


class YearsParts(ReportParts):
    reasons: YearsReasons

    def advantages(self) -> Iterator[str]:
        return _advantages(self.reasons)

    def described(self) -> Iterator[ReportSection]:
        return _years(self.reasons)

    def sensitivity(self) -> Iterator[ReportSection]:
        yield from _switching_points(self.reasons)
        yield from _better_evidence(self.reasons)

    def group_switches(self, group: Group) -> Iterator[ReportSection]:
        return _switching_points(self.reasons)

    def regret_bounds(self) -> tuple[str, dict[str, float]]:
        return _("in QALYs"), {}


def _advantages(reasons: YearsReasons) -> Iterator[str]:
    yield from reasons.lead()
    if reasons.rival is None:
        return
    years, pair = reasons.years, (reasons.best, reasons.rival)
    gaps = np.abs(years.means[reasons.best] - years.means[reasons.rival])
    rows = [row for row in np.argsort(-gaps).tolist() if gaps[row] and years.outcomes[row].name != DEAD]
    differences = []
    for row in rows[:MOST_DIFFERENCES]:
        one, other = (_mean_text(reasons, strategy, row) for strategy in pair)
        name = _label(years.outcomes[row])
        differences.append(_("{name} ({one} against {other})").format(name=name, one=one, other=other))
    if differences:
        yield _("Their expected years differ most in {states}.").format(states=joined(differences))


def _label(outcome: Outcome) -> str:
    if is_burden(outcome):
        return _("{burden} (times)").format(burden=outcome.name)
    return {FULL_HEALTH: _("Full health"), DEAD: _("Dead")}.get(outcome.name, outcome.name)


def _years(reasons: YearsReasons) -> Iterator[ReportSection]:
    years, order = reasons.years, reasons.result.order.tolist()
    used = [row for row in range(len(years.outcomes)) if years.means[:, row].any()]
    labels = list(map(_label, years.outcomes))
    columns: dict[str, Sequence[Any]] = {_("State"): [labels[row] for row in used]}
    for strategy in order:
        name = years.strategies[strategy]
        columns[_("{name}, mean").format(name=name)] = years.means[strategy, used].tolist()
        if years.is_uncertain:
            lows, highs = zip(*(interval_of(years.cells[strategy][row]) for row in used), strict=True)
            columns[_("{name}, low").format(name=name)] = lows
            columns[_("{name}, high").format(name=name)] = highs
    shown = order[:MOST_COLUMNS]
    rows = [[labels[row], *(_cell_text(reasons, strategy, row) for strategy in shown)] for row in used]
    sentences = [_("Expected years under each strategy.")]
    if years.is_uncertain:
        sentences.append(_("An uncertain figure has its 95% interval after it."))
    if len(order) > MOST_COLUMNS:
        sentences.append(
            _("The leading {shown} of {total} are listed.").format(shown=MOST_COLUMNS, total=len(order))
        )
    grid = Grid([_("State"), *(years.strategies[strategy] for strategy in shown)], rows)
    yield ReportSection(_("Years in each state"), sentences, columns, grid=grid)


def _mean_text(reasons: YearsReasons, strategy: int, row: int) -> str:
    cell = reasons.years.cells[strategy][row]
    return number(cell.mean, 3) if isinstance(cell, Measurement) else number(cell, 12)


def _cell_text(reasons: YearsReasons, strategy: int, row: int) -> str:
    cell, mean = reasons.years.cells[strategy][row], _mean_text(reasons, strategy, row)
    if not isinstance(cell, Measurement):
        return mean
    return f"{mean} ({span(*(number(end, 3) for end in cell.interval))})"


def _switching_points(reasons: YearsReasons) -> Iterator[ReportSection]:
    """How far each state's mean utility can move."""
    result = reasons.result
    problem = result.problem
    assert isinstance(problem, YearsProblem)
    ranges = []
    for place, unknown in enumerate(reasons.years.elicited):
        below, above = (
            SwitchingUtility(switch.utility, reasons.label(switch.strategy)) if switch else None
            for switch in switching_states(problem, result.belief, place)
        )
        least, most = problem.allowed.limits[:, place].tolist()
        ranges.append(UtilityRange(unknown.name, float(result.belief.mean[place]), least, most, below, above))
    if ranges:
        yield utility_switch_section(reasons, ranges, (_("State"), _("Mean utility")))


def _better_evidence(reasons: YearsReasons) -> Iterator[ReportSection]:
    if evidence := reasons.result.evidence:
        gain = _("{amount} QALYs").format(amount=number(evidence.loss, 2))
        if evidence.loss > 0:
            gain = _("{gain}, or about {time} in full health").format(
                gain=gain, time=rough_duration(evidence.loss)
            )
        sentence = _(
            "Knowing the years exactly would gain {gain}, for someone whose utilities are known. A study "
            "would remove only part of that doubt."
        )
        yield ReportSection(_("The value of better evidence"), [sentence.format(gain=gain)])
