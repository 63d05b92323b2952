"""How far a table's cells and weights can move before the winner changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from weighup.analysis.sensitivity import (
    CellSwitch,
    WeightSwitch,
    improving_switches,
    nearest,
    switching_weights,
    worsening_switches,
)
from weighup.decisions.measurements import mean_of
from weighup.decisions.table import TIE, Table
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.cells import cell_texts
from weighup.presentation.numbers import rounded, rounded_percent, span
from weighup.presentation.reasons import TableReasons
from weighup.presentation.report import figures
from weighup.presentation.report.sections import MOST_DRAWN, ReportSection, as_columns, rows_not_drawn
from weighup.values.criteria import WorkedOut
from weighup.values.steps import Steps

MOST_PLACES = 4  # of a weight's percentage


def switch_sections(reasons: TableReasons, runner_up: int) -> Iterator[ReportSection]:
    """In the winner's cells, in the other options' cells, and in the weights."""
    table, belief, best = reasons.table, reasons.result.belief, reasons.best
    if belief.appraisal.means[best] - belief.appraisal.means[runner_up] <= TIE:
        sentence = _("{option} and {other} are level already, so the least change could put either first.")
        said = [sentence.format(option=reasons.name(best), other=reasons.name(runner_up))]
        yield ReportSection(_("Switching points"), said, nearest_switch=said)
        return
    worse = worsening_switches(table, belief, best, runner_up)
    better = improving_switches(table, belief, best)
    said = [*_leader(reasons), *_said(reasons, [*worse, *better])]
    yield replace(_winners_cells(reasons, runner_up, worse), nearest_switch=said)
    if any(better):
        yield _rivals_cells(reasons, better)
    if len(table.criteria) > 1:
        yield _weights(reasons)


def _leader(reasons: TableReasons) -> list[str]:
    """Whom a rival draws level with, unless the headline has named one winner."""
    result = reasons.result
    if result.policy.settings.goal == "choose" and not result.too_close_to_call:
        return []
    return [_("{option} is ahead on average.").format(option=reasons.name(reasons.best))]


def _said(reasons: TableReasons, switches: Sequence[CellSwitch | None]) -> list[str]:
    switch = nearest(switches)
    if not switch:
        return [_("No plausible change in any one figure would change the winner.")]
    criterion = reasons.table.criteria[switch.criterion]
    if criterion.labels:
        sentence = _("{rival} draws level or ahead if {criterion} for {option} is {level} instead of {now}.")
    else:
        sentence = _("{rival} draws level if {criterion} for {option} is {level} instead of {now}.")
    now, level = _texts(reasons.table, switch)
    rival, option = reasons.name(switch.rival), reasons.name(switch.option)
    said = [sentence.format(rival=rival, criterion=criterion.name, option=option, level=level, now=now)]
    if reasons.result.answered and criterion.name in reasons.result.unasked:
        said.append(
            _("No answer was about {name}, so this rests on what is assumed.").format(name=criterion.name)
        )
    return said


def _winners_cells(
    reasons: TableReasons, runner_up: int, switches: Sequence[CellSwitch | None]
) -> ReportSection:
    table, best = reasons.table, reasons.best
    numbers, rows = [], []
    for column, (steps, switch) in enumerate(zip(table.model.steps, switches, strict=True)):
        criterion = steps.criterion
        now = criterion.shown(table.figures[best, column])
        numbers.append((criterion.name, now, criterion.shown(switch.level) if switch else None))
        if switch:
            rows.append([criterion.name, *_texts(table, switch)])
        else:
            (text,), _out_of = cell_texts(steps, [table.columns[column][best]])
            rows.append([criterion.name, text, _why_none(steps)])
    sentences = [
        _(
            "{rival} would draw level if any one of these figures for {option} were known to be as shown."
        ).format(rival=reasons.name(runner_up), option=reasons.name(best))
    ]
    if not table.classic:
        sentences.append(_("The levels follow the learned curves, which go on straight beyond their ends."))
    header = [_("Criterion"), _("Now"), _("Switches at")]
    return ReportSection(
        _("Switching points"), sentences, as_columns(header, numbers), grid=Grid(header, rows)
    )


def _why_none(steps: Steps) -> str:
    if not steps.decides:
        return _("the options do not differ")
    return _("no plausible level") if steps.criterion.ordered else _("not worked out for tastes")


def _rivals_cells(reasons: TableReasons, switches: Sequence[CellSwitch | None]) -> ReportSection:
    table = reasons.table
    numbers, rows = [], []
    for switch in sorted(filter(None, switches), key=lambda each: each.distance):
        criterion, option = table.criteria[switch.criterion], reasons.name(switch.option)
        now = criterion.shown(table.figures[switch.option, switch.criterion])
        numbers.append((criterion.name, option, now, criterion.shown(switch.level)))
        rows.append([criterion.name, option, *_texts(table, switch)])
    sentences = [
        _(
            "For each criterion, the option that needs the least improvement to draw level with {option}."
        ).format(option=reasons.name(reasons.best))
    ]
    if not all(switches):
        sentences.append(_("A criterion is left out if no level up to its best would be enough."))
    header = [_("Criterion"), _("Option"), _("Now"), _("Switches at")]
    return ReportSection(
        _("What a rival would need"), sentences, as_columns(header, numbers), grid=Grid(header, rows)
    )


def _texts(table: Table, switch: CellSwitch) -> list[str]:
    """The cell as it is, and its level at the switch."""
    steps, cell = table.model.steps[switch.criterion], table.columns[switch.criterion][switch.option]
    criterion = steps.criterion
    if criterion.labels:
        return cell_texts(steps, [cell, switch.level])[0]
    # In a close call the point is near the present level, and rounding must not hide the distance.
    distance = abs(switch.level - mean_of(cell)) / abs(criterion.best - criterion.worst)
    width = float(np.clip(4 * distance, steps.width / 10_000, steps.width))
    stepless = replace(criterion, step=None)
    if isinstance(cell, WorkedOut):
        cell = float(rounded(stepless, cell, width))
    return cell_texts(steps, [cell, float(rounded(stepless, switch.level, width))])[0]


class _WeightRange(NamedTuple):
    name: str
    weight: float
    below: WeightSwitch | None
    above: WeightSwitch | None

    def nearest(self) -> WeightSwitch | None:
        switches = filter(None, (self.below, self.above))
        return min(switches, key=lambda switch: abs(switch.weight - self.weight), default=None)

    def leeway(self) -> float:
        switch = self.nearest()
        return abs(switch.weight - self.weight) if switch else np.inf


def _weight_range(reasons: TableReasons, name: str, criteria: Sequence[str], weight: float) -> _WeightRange:
    table, belief = reasons.table, reasons.result.belief
    columns = [table.index[criterion] for criterion in criteria]
    return _WeightRange(name, weight, *switching_weights(table, belief, reasons.best, columns, weight))


def _weights(reasons: TableReasons) -> ReportSection:
    result = reasons.result
    branches = [part for part in result.subtotals.values() if len(part.criteria) > 1]
    ranges = [_weight_range(reasons, name, [name], each.mean) for name, each in result.estimates.items()]
    ranges += [_weight_range(reasons, part.name, part.criteria, part.weight.mean) for part in branches]
    # A branch can tie with a criterion that is all the rest, and then the criterion comes first.
    ranges.sort(key=lambda each: round(each.leeway(), 6))
    said = _nearest_weight(reasons, ranges[0])
    sentences = [
        _(
            "Each bar covers the weights at which {option} stays first, if the other weights keep their "
            "proportions and the curves their shapes. The nearest switch is at the top."
        ).format(option=reasons.name(reasons.best)),
        said,
        *rows_not_drawn(len(ranges)),
    ]
    if branches:
        sentences.append(_("A branch moves as a whole, and its criteria keep their proportions."))
    if result.problem.document.get("known"):
        sentences.append(_("The bars are not limited by what was stated as known."))
    header = [
        _("Criterion"),
        _("Weight"),
        _("Switches below"),
        _("Best below"),
        _("Switches above"),
        _("Best above"),
    ]
    numbers: list[list[Any]] = []
    rows, bars = [], []
    for each in ranges:
        below, above = each.below, each.above
        numbers.append([each.name, each.weight, *_exported(reasons, below), *_exported(reasons, above)])
        texts = [_weight_switch_text(reasons, each, switch) for switch in (below, above)]
        rows.append([each.name, reasons.estimate(each.name, each.weight), *texts])
        bars.append(_bar(reasons, each))
    return ReportSection(
        _("How far each weight can move"),
        sentences,
        as_columns(header, numbers),
        figures.tornado(bars[:MOST_DRAWN], _("Weight"), reasons.estimate_tick),
        grid=Grid([_("Criterion"), _("Weight"), _("Switches below"), _("Switches above")], rows),
        nearest_switch=[said],
    )


def _bar(reasons: TableReasons, moved: _WeightRange) -> figures.TornadoBar:
    below, above = moved.below, moved.above
    low = _apart(reasons, moved, below)[1] if below else rounded_percent(0)
    high = _apart(reasons, moved, above)[1] if above else rounded_percent(1)
    return figures.TornadoBar(
        moved.name,
        moved.weight,
        least=0,
        most=1,
        switch_below=below.weight if below else None,
        switch_above=above.weight if above else None,
        text=span(low, high),
    )


def _exported(reasons: TableReasons, switch: WeightSwitch | None) -> tuple[float | None, str | None]:
    return (switch.weight, reasons.name(switch.rival)) if switch else (None, None)


def _weight_switch_text(reasons: TableReasons, moved: _WeightRange, switch: WeightSwitch | None) -> str:
    if not switch:
        return _("none")
    weight = _apart(reasons, moved, switch)[1]
    return _("{point} (to {option})").format(point=weight, option=reasons.name(switch.rival))


def _apart(reasons: TableReasons, moved: _WeightRange, switch: WeightSwitch) -> tuple[str, str]:
    """The weight and its switch, with as many decimals as tell the switch from it, and from 0 and 1."""
    for places in range(reasons.weight_places, MOST_PLACES + 1):
        text = rounded_percent(switch.weight, places)
        if text not in (rounded_percent(other, places) for other in (0, moved.weight, 1)):
            break
    return rounded_percent(moved.weight, places), text


def _nearest_weight(reasons: TableReasons, moved: _WeightRange) -> str:
    switch = moved.nearest()
    if not switch:
        return _("No change in any one weight would change the winner.")
    if switch is moved.below:
        sentence = _("{rival} comes first if the weight of {criterion} falls from {now} to below {point}.")
    else:
        sentence = _("{rival} comes first if the weight of {criterion} rises from {now} to above {point}.")
    now, point = _apart(reasons, moved, switch)
    return sentence.format(rival=reasons.name(switch.rival), criterion=moved.name, now=now, point=point)
