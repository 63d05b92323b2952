"""The report on a group."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from weighup.files.versions import version_of
from weighup.groups.conclusions import Conclusions
from weighup.groups.differences import Difference, Verdict
from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.frontier import benefit_sentence, cost_text
from weighup.presentation.group.text import GroupText
from weighup.presentation.numbers import fixed, rounded_percent
from weighup.presentation.report import figures
from weighup.presentation.report.kinds import parts_for
from weighup.presentation.report.page import Page
from weighup.presentation.report.record import answers_section, settings_section, when_text
from weighup.presentation.report.sections import (
    MOST_DRAWN,
    MOST_ROWS,
    ReportSection,
    as_columns,
    rows_left_out,
    rows_not_drawn,
)
from weighup.presentation.subtotals import value_text

MOST_SIDE_BY_SIDE = 5  # strategies, beside each member's name


def group_page(conclusions: Conclusions) -> Page:
    """In the current language."""
    text, group = GroupText(conclusions), conclusions.group
    description = list(parts_for(text.reasons).described())
    switches = _switches(text)
    opening = text.opening([line for section in switches for line in section.nearest_switch])
    sections = [_options(text), _members(text), _own_values(text), *_differences(text)]
    sections += [*_subtotals(text), *_benefits(text), *switches, *description]
    key = text.key(MOST_ROWS, _texts_in([*switches, *description]))
    if key.grid:
        sections.append(_with_numbers(key, key.grid.rows))
    scale = text.scale()
    sections += [ReportSection(scale.title, [*scale.sentences, _doubt_method()]), _record(text)]
    for member in group.members:
        if member.result.exchanges:
            sections.append(answers_section(member.result, _("Answers of {name}").format(name=member.name)))
    return Page(group.problem.title, opening, [*sections, *_settings(text)])


def _switches(text: GroupText) -> list[ReportSection]:
    """Those of a person with the members' mean values."""
    sections = parts_for(text.reasons).group_switches(text.group)
    note = _("This is for the members' mean values.")
    return [replace(section, sentences=[*section.sentences, note]) for section in sections]


def _texts_in(sections: Sequence[ReportSection]) -> set[str]:
    """Their headings and cells, among which are the strategies that they name."""
    texts: set[str] = set()
    for section in sections:
        texts.update(section.grid.header if section.grid else ())
        for heading, column in (section.columns or {}).items():
            texts.update([heading, *(cell for cell in column if isinstance(cell, str))])
    return texts


def _settings(text: GroupText) -> Iterator[ReportSection]:
    """Those that all members share, and then any others for each."""
    members = text.group.members
    sections = [settings_section(member.result) for member in members]
    settings = [{row[0]: row[1] for row in section.grid.rows} for section in sections if section.grid]
    names = dict.fromkeys(name for own in settings for name in own)
    varied = [name for name in names if len({own.get(name) for own in settings}) > 1]
    first = sections[0]
    assert first.grid and first.columns
    numbers = [row for row in zip(*first.columns.values(), strict=True) if row[0] not in varied]
    grid = Grid(first.grid.header, [row for row in first.grid.rows if row[0] not in varied])
    yield replace(first, columns=as_columns(grid.header, numbers), grid=grid)
    if varied:
        header = [_("Member"), *varied]
        rows = [
            [member.name, *(own.get(name, "") for name in varied)]
            for member, own in zip(members, settings, strict=True)
        ]
        yield ReportSection(
            _("Each member's own settings"), (), as_columns(header, rows), grid=Grid(header, rows)
        )


def _doubt_method() -> str:
    return _(
        "The mean value is the plain mean of the members' own values, by their says. The chances also allow "
        "that members may lean the same way, so that a large group does not seem sure before it has answered."
    )


def _with_numbers(block: Block, rows: Sequence[Sequence[Any]]) -> ReportSection:
    """The rows are exported, under the headings of the block's table."""
    assert block.grid
    return ReportSection(block.title, block.sentences, as_columns(block.grid.header, rows), grid=block.grid)


def _options(text: GroupText) -> ReportSection:
    block = text.options(MOST_ROWS)
    by_mean, by_worst_off = text.group.by_mean, text.group.by_worst_off
    columns = np.transpose([by_mean.values, by_mean.chances, by_worst_off.values, by_worst_off.chances])
    rows = [[text.label(each), *columns[each].tolist()] for each in by_mean.order.tolist()]
    return _with_numbers(block, rows)


def _members(text: GroupText) -> ReportSection:
    block, group = text.members(), text.group
    rows = []
    for member, say, stance in zip(group.members, group.says.tolist(), text.conclusions.stances, strict=True):
        own_best = text.label(stance.best)
        rows.append(
            [member.name, say, member.result.answered, own_best, stance.loss, stance.chance_prefers_own]
        )
    return _with_numbers(block, rows)


def _own_values(text: GroupText) -> ReportSection:
    group = text.group
    order = group.by_mean.order.tolist()
    names = [*(member.name for member in group.members), _("Mean value")]
    values = np.vstack([group.own_values, group.by_mean.values])
    shown = order[:MOST_SIDE_BY_SIDE]
    grid = Grid(
        [_("Member"), *map(text.label, shown)],
        [[name, *map(text.reasons.value, row[shown])] for name, row in zip(names, values, strict=True)],
    )
    sentences = [_("Each member's value for each choice, from their own answers alone.")]
    if any(row[best] < row.max() - 1e-6 for row, best in zip(group.own_values, group.own_bests, strict=True)):
        sentences.append(
            _(
                "Where two choices are nearly level for a member, their own best can have the slightly "
                "lower value here. Their own result also counts how much is at stake."
            )
        )
    if len(shown) < len(order):
        sentence = _("The table has the leading {shown} of {count} options.")
        sentences.append(sentence.format(shown=fixed(len(shown)), count=fixed(len(order))))
    drawn = order[:MOST_DRAWN]
    drawing = _spread([*map(text.label, drawn)], values[:-1, drawn].T, values[-1, drawn], _("Value"))
    columns = as_columns(
        [_("Option"), *names], [[text.label(each), *values[:, each].tolist()] for each in order]
    )
    return ReportSection(
        _("Each member's values"), [*sentences, *rows_not_drawn(len(order))], columns, drawing, grid=grid
    )


def _spread(
    labels: Sequence[str], members: Array, means: Array, axis: str, written: Any = None
) -> figures.Drawing:
    """`members` is (labels, members)."""
    legend = [_("A member"), _("The group's mean")]

    def draw(figure: Any) -> None:
        axes = figures.row_axes(figure, labels)
        rows = np.arange(len(labels))
        axes.hlines(rows, members.min(axis=1), members.max(axis=1), color=figures.GREY, linewidth=0.6)
        (own,) = axes.plot(
            members.ravel(), rows.repeat(members.shape[1]), "o", color=figures.GREY, mfc="white"
        )
        (mean,) = axes.plot(means, rows, "D", color=figures.BLUE)
        figures.name_axis(axes, axis, written)
        figure.legend([own, mean], legend, loc="outside upper right", ncols=2)

    return draw


def _differences(text: GroupText) -> Iterator[ReportSection]:
    block, reasons, members = text.differences(), text.reasons, text.group.members
    if not block.sentences:
        return
    verdicts: dict[Verdict, str] = {
        "disagree": _("they disagree"),
        "agree": _("they agree"),
        "unclear": _("not clear"),
        "not asked": _("not asked"),
    }
    found = dict(sorted(text.conclusions.differences.items(), key=lambda item: -item[1].mean))

    def extreme(name: str, place: int | None) -> str:
        if place is None:
            return ""
        return f"{reasons.estimate(name, found[name].estimates[place].mean)} ({members[place].name})"

    def finding(each: Difference) -> str:
        return _("stated") if each.is_stated else verdicts[each.verdict]

    def asked(each: Difference) -> str:
        return _("{count} of {total}").format(count=fixed(len(each.asked)), total=fixed(len(members)))

    rows = [
        [
            reasons.description(name),
            reasons.estimate(name, each.mean),
            extreme(name, each.lowest),
            extreme(name, each.highest),
            asked(each),
            finding(each),
        ]
        for name, each in found.items()
    ]
    header = [reasons.estimates_title, _("Mean"), _("Lowest"), _("Highest"), _("Asked"), _("Finding")]
    numbers = [
        [name, each.mean, finding(each), *(estimate.mean for estimate in each.estimates)]
        for name, each in found.items()
    ]
    drawn = list(found)[:MOST_DRAWN]
    drawing = _spread(
        [reasons.description(name) for name in drawn],
        np.array([[estimate.mean for estimate in found[name].estimates] for name in drawn]),
        np.array([found[name].mean for name in drawn]),
        reasons.estimates_title,
        reasons.estimate_tick,
    )
    note = _("The lowest and highest are among the members who were asked about it.")
    yield ReportSection(
        block.title,
        [*block.sentences, note, *rows_not_drawn(len(rows)), *rows_left_out(len(rows))],
        as_columns([_("Name"), _("Mean"), _("Finding"), *(member.name for member in members)], numbers),
        drawing,
        grid=Grid(header, rows[:MOST_ROWS]),
    )


def _subtotals(text: GroupText) -> Iterator[ReportSection]:
    parts = text.conclusions.parts.subtotals
    order = text.group.by_mean.order.tolist()
    if not parts:
        return
    paths = [" › ".join([*part.above, name]) for name, part in parts.items()]
    header = [_("Option"), *paths]
    weights = [part.weight for part in parts.values()]
    worths = {each: [float(part.options[each]) for part in parts.values()] for each in order}
    rows = [[text.label(each), *worths[each]] for each in order]
    shown = [[text.label(each), *map(value_text, worths[each])] for each in order[:MOST_ROWS]]
    grid = Grid(header, [[_("Weight"), *map(rounded_percent, weights)], *shown])
    sentence = _(
        "What each branch adds to an option's mean value. Those at the top of the tree add up to it."
    )
    columns = as_columns(header, [[_("Weight"), *weights], *rows])
    yield ReportSection(_("Subtotals"), [sentence, *rows_left_out(len(rows))], columns, grid=grid)


def _benefits(text: GroupText) -> Iterator[ReportSection]:
    found = text.conclusions.parts.benefits
    if not found:
        return
    criterion, chosen = found.criterion, text.group.by_mean.best
    by_cost = np.lexsort((-found.benefits, found.costs)).tolist()
    rows = {
        each: (
            text.label(each),
            float(found.costs[each]),
            float(found.benefits[each]),
            _("yes") if found.on_frontier[each] else _("no"),
        )
        for each in by_cost
    }
    sentences = [
        benefit_sentence(criterion.name),
        _("Each benefit is the mean over the members, counted by their say and their weight on benefit."),
    ]
    shown = list(rows.values())
    if len(shown) > MOST_ROWS:
        shown = [row for each, row in rows.items() if found.on_frontier[each] or each == chosen]
        sentences.append(_("Only those on the frontier are listed, with the group's choice."))
    header = [_("Option"), criterion.name, _("Benefit"), _("On the frontier")]
    grid = Grid(
        header,
        [[name, cost_text(criterion, cost), value_text(worth), is_on] for name, cost, worth, is_on in shown],
    )
    yield ReportSection(
        _("Benefit against cost"), sentences, as_columns(header, list(rows.values())), grid=grid
    )


def _record(text: GroupText) -> ReportSection:
    group = text.group
    rows = []
    for member in group.members:
        exchanges = member.result.exchanges
        versions = dict.fromkeys(str(each.version) for each in exchanges if each.version)
        entries = ["", "", ""]
        if exchanges:
            entries = [
                when_text(exchanges[0]),
                when_text(exchanges[-1]),
                ", ".join(versions) or _("not recorded"),
            ]
        rows.append([member.name, len(exchanges), *entries])
    header = [
        _("Member"),
        _("Questions asked"),
        _("First answer"),
        _("Last answer"),
        _("Version of the problem"),
    ]
    version = version_of(group.problem)
    sentences = [
        _("This result is for version {version} of the problem.").format(version=version),
        _("The version's code is worked out from the problem's content, and changes with any figure."),
    ]
    if any(version_of(member.result.problem).digest != version.digest for member in group.members):
        sentences.append(_("The members differ in their prior, so that version has none."))
    grid = Grid(header, [list(map(str, row)) for row in rows])
    return ReportSection(_("The record"), sentences, as_columns(header, rows), grid=grid)
