"""The sections of a report that are about a table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from weighup.analysis.explanation import gap_shares
from weighup.analysis.sensitivity import Regrets, evidence_values, worst_regret
from weighup.decisions.measurements import Cell, Measurement, Missing, Uniform, interval_of
from weighup.decisions.table import TIE, Table
from weighup.groups.group import Group
from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Grid
from weighup.presentation.cells import cell_texts, range_text
from weighup.presentation.levels import levels_grid, with_branches
from weighup.presentation.numbers import end_cells, fixed, number, rounded, share
from weighup.presentation.reasons import TableReasons
from weighup.presentation.report import figures
from weighup.presentation.report.parts import ReportParts
from weighup.presentation.report.sections import (
    MOST_DRAWN,
    MOST_ROWS,
    NumberColumn,
    ReportSection,
    as_columns,
    distinct,
    rows_left_out,
    rows_not_drawn,
)
from weighup.presentation.report.table_switches import switch_sections
from weighup.problem import Problem, TableProblem
from weighup.result import Result
from weighup.values.criteria import WorkedOut
from weighup.values.steps import Steps

TRIANGLE_DOTS = 700  # more would run together


class TableParts(ReportParts):
    reasons: TableReasons

    def described(self) -> Iterator[ReportSection]:
        table = self.reasons.table
        yield effects_section(table, self.reasons.result.order.tolist())
        yield criteria_section(table)
        if table.ruled_out:
            header = [_("Option"), _("Deal-breaker")]
            yield ReportSection(
                _("Ruled out beforehand"), (), as_columns(header, list(table.ruled_out.items()))
            )

    def sensitivity(self) -> Iterator[ReportSection]:
        if self.reasons.runner_up is not None:
            yield _gap(self.reasons, self.reasons.runner_up)
            yield from switch_sections(self.reasons, self.reasons.runner_up)
        if len(self.reasons.table.criteria) == 3:
            yield _triangle(self.reasons)
        yield _doubts(self.reasons)

    def group_switches(self, group: Group) -> Iterator[ReportSection]:
        if self.reasons.runner_up is not None:
            yield from switch_sections(self.reasons, self.reasons.runner_up)

    def regret_bounds(self) -> tuple[str, dict[str, float]]:
        problem = self.reasons.result.problem
        assert isinstance(problem, TableProblem)
        worst = {_("At worst, even if every answer was wrong"): worst_regret(problem, self.reasons.best)}
        return _("where all worst levels are 0 and all best levels are 1"), worst


def levels_section(problem: Problem) -> ReportSection:
    """The levels that questions can show, in a table with no options."""
    table = problem.decision
    assert isinstance(table, Table)
    levels = levels_grid(table)
    return ReportSection(_("Levels"), (), as_columns(levels.header, levels.rows), grid=levels)


def effects_section(table: Table, order: Sequence[int]) -> ReportSection:
    """Every cell, with the options in this order."""
    columns: dict[str, Sequence[Any]] = {_("Option"): [table.options[row] for row in order]}
    for column, (criterion, cells) in enumerate(zip(table.criteria, table.columns, strict=True)):
        name = criterion.name
        figures_entered = table.figures[order, column]
        own: dict[str, Sequence[Any]] = {name: NumberColumn(figures_entered)}
        if criterion.labels or column in table.uncertain_places:
            own[name] = [
                None if isinstance(cells[row], Missing) else criterion.shown(figure)
                for row, figure in zip(order, figures_entered.tolist(), strict=True)
            ]
        if column in table.uncertain_places:
            lows, highs = zip(*(interval_of(cells[row]) for row in order), strict=True)
            own[_("{name}, mean").format(name=name)] = NumberColumn(table.levels[order, column])
            own[_("{name}, low").format(name=name)] = lows
            own[_("{name}, high").format(name=name)] = highs
        for heading, numbers in own.items():
            columns[distinct(heading, columns)] = numbers
    shown = order[:MOST_ROWS]
    texts = [
        _with_intervals(steps, [cells[row] for row in shown])
        for steps, cells in zip(table.model.steps, table.columns, strict=True)
    ]
    rows = [[table.options[row], *line] for row, line in zip(shown, zip(*texts, strict=True), strict=True)]
    sentences = []
    if any(isinstance(cells[row], WorkedOut) for cells in table.columns for row in shown):
        sentences.append(
            _("Figures that were worked out from the parameters are rounded, except in the exported numbers.")
        )
        if table.uncertain:
            sentences.append(_("An uncertain figure has its 95% interval after it."))
    elif table.uncertain:
        sentences.append(_("Figures are as entered, with an estimate's 95% interval after it."))
    sentences += rows_left_out(len(order))
    if any(isinstance(cell, Missing) for *_place, cell in table.uncertain):
        sentences.append(_("Where a cell was missing, the level shown is assumed from the other options."))
    return ReportSection(
        _("Effects table"), sentences, columns, grid=Grid([_("Option"), *table.unknowns], rows)
    )


def criteria_section(table: Table) -> ReportSection:
    """The range that each weight is for. Exported levels are bare numbers, so there the unit is given too."""
    criteria = table.criteria
    header = [_("Criterion"), _("Worst level"), _("Best level")]
    rows = [[each.name, *end_cells(each)] for each in criteria]
    numbers = [
        [each.name, each.shown(each.worst), each.shown(each.best)] if each.ordered else row
        for each, row in zip(criteria, rows, strict=True)
    ]
    columns = as_columns(header, numbers)
    columns[_("Unit")] = [each.unit for each in criteria]
    if any(each.description for each in criteria):
        columns[_("Description")] = [each.description for each in criteria]
        header.append(_("Description"))
        rows = [[*row, each.description] for row, each in zip(rows, criteria, strict=True)]
    return ReportSection(_("The criteria"), (), columns, grid=with_branches(table, Grid(header, rows)))


def _with_intervals(steps: Steps, cells: list[Cell]) -> list[str]:
    criterion = steps.criterion
    intervals = {
        row: [float(rounded(criterion, end, steps.width)) for end in cell.interval]
        for row, cell in enumerate(cells)
        if isinstance(cell, Measurement) and not (criterion.labels or isinstance(cell, Uniform))
    }
    texts, out_of = cell_texts(steps, cells, [end for ends in intervals.values() for end in ends])
    for row, ends in intervals.items():
        texts[row] += f" ({range_text(criterion, ends, out_of)})"
    return texts


def _triangle(reasons: TableReasons) -> ReportSection:
    table, result = reasons.table, reasons.result
    samples = result.belief.unweighted(TRIANGLE_DOTS, np.random.default_rng(0))
    winner = table.values(samples).argmax(axis=0)
    leaders = [option for option in np.argsort(-result.chances)[:3] if (winner == option).any()]
    marks = {table.options[option]: winner == option for option in leaders}
    if not np.isin(winner, leaders).all():
        marks[distinct(_("Another"), marks)] = ~np.isin(winner, leaders)
    sentences = [
        _(
            "Each dot is a set of weights that is still plausible: the nearer a corner, the more that "
            "criterion counts."
        )
    ]
    if result.answered:
        sentences.append(_("Each line is the cut that a question made, with its number where there is room."))
        if not table.classic:
            sentences.append(_("The lines assume the mean curves."))
    if len(leaders) < len(table.options):
        sentence = _("The table has the leading {shown} of {count} options.")
        sentences.append(sentence.format(shown=fixed(len(leaders)), count=fixed(len(table.options))))
    chances = [(table.options[option], float(result.chances[option])) for option in leaders]
    columns = as_columns([_("Option"), _("Chance of best fit")], chances)
    drawing = figures.triangle(
        table.unknowns, table.model.estimates(samples), marks, list(_cuts(table, result))
    )
    return ReportSection(_("The weight triangle"), sentences, columns, drawing, share)


def _cuts(table: Table, result: Result) -> Array:
    """(answers, criteria): each row times the weights is 0 where that question's sides are equal."""
    model, mean = table.model, result.belief.mean
    per_weight = mean / np.maximum(model.estimates(mean[:, None]), 1e-12)[model.owners, 0]
    cuts = np.zeros((len(result.exchanges), len(table.criteria)))
    for cut, exchange in zip(cuts, result.exchanges, strict=True):
        if exchange.answer != "skip" and (contrast := exchange.question.contrast(table)):
            for row, amount in (entry for gap in contrast.gaps for entry in gap.items()):
                cut[model.owners[row]] += amount * per_weight[row]
            if not isinstance(exchange.answer, str):  # a rating says what B is worth, in terms of A
                cut[cut > 0] *= np.mean(exchange.answer)
    return cuts


def _gap(reasons: TableReasons, rival: int) -> ReportSection:
    table, best, other = reasons.table, reasons.name(reasons.best), reasons.name(rival)
    shares = gap_shares(table, reasons.result.belief, reasons.best, rival)
    order = np.argsort(-shares)
    names = [table.unknowns[column] for column in order]
    drawn = np.sort(np.argsort(-np.abs(shares[order]))[:MOST_DRAWN])
    if shares.sum() > TIE:
        lead = _("{option} leads {other} by {lead} on average.")
    else:
        lead = _("{option} is about level with {other} on average.")
    sentences = [lead.format(option=best, other=other, lead=reasons.value(shares.sum()))]
    if shares.max() > TIE:
        sentences.append(_("{criterion} counts most in its favour.").format(criterion=names[0]))
    axis = "\n".join(
        [_("← favours {option}").format(option=other), _("favours {option} →").format(option=best)]
    )
    return ReportSection(
        _("The gap between the top two"),
        [*sentences, *rows_not_drawn(len(names))],
        {_("Criterion"): names, _("Adds to the lead"): shares[order].tolist()},
        figures.bars([names[place] for place in drawn], shares[order][drawn], axis),
        reasons.value,
    )


def _doubts(reasons: TableReasons) -> ReportSection:
    result, title = reasons.result, _("The doubt that is left")
    values = Regrets.of(result.belief, reasons.best).mean
    if not result.evidence:
        sentence = _(
            "Every figure is exact, so all doubt is about values. Perfect answers would gain {gain}."
        )
        return ReportSection(title, [sentence.format(gain=number(values, 2))])
    gains = evidence_values(reasons.table, result.belief, result.policy.settings.seed)
    ordered = sorted(gains, key=gains.__getitem__, reverse=True)
    if len(gains) == 1:  # the part is the whole, which a second sample would blur
        gains[ordered[0]] = result.evidence.loss
    rows = [
        (_("Perfect answers about values"), values),
        (_("Perfect evidence on everything"), result.evidence.loss),
    ]
    rows += [(_("Perfect evidence on {name}").format(name=name), gains[name]) for name in ordered]
    sentence = _(
        "Perfect answers would gain {answers} on average, and perfect evidence another {evidence}. Better "
        "evidence on {name} would be worth most."
    ).format(answers=number(values, 2), evidence=number(result.evidence.loss, 2), name=ordered[0])
    labels, amounts = zip(*rows[:MOST_DRAWN], strict=True)
    return ReportSection(
        title,
        [sentence, *rows_not_drawn(len(rows))],
        as_columns([_("Knowing"), _("Would gain")], rows),
        figures.bars(labels, np.array(amounts), _("Expected gain")),
        lambda gain: number(gain, 2),
    )
