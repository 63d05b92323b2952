"""The sections on a person's weights or utilities."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from weighup.analysis.estimates import Estimate
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.numbers import joined, span
from weighup.presentation.reasons import Reasons
from weighup.presentation.report import figures
from weighup.presentation.report.sections import (
    MOST_DRAWN,
    MOST_ROWS,
    ReportSection,
    as_columns,
    rows_left_out,
    rows_not_drawn,
)
from weighup.result import Result


def estimate_sections(before: Result, reasons: Reasons) -> Iterator[ReportSection]:
    """`before` is the result with no answers."""
    result = reasons.result
    yield _before_and_after(before, reasons)
    if result.estimates != result.undiluted_estimates:
        sentence = _("Each weight is for the change beside it, which can be less than the whole range.")
        header = [_("Criterion"), _("Weight"), _("Low"), _("High")]
        columns = as_columns(header, [(name, *each) for name, each in result.undiluted_estimates.items()])
        yield ReportSection(_("Weights among these options"), [sentence], columns, grid=reasons.preferences())


def _before_and_after(before: Result, reasons: Reasons) -> ReportSection:
    result = reasons.result
    names = sorted(result.estimates, key=lambda name: -result.estimates[name].mean)
    if result.change:
        stages = {_("Earlier"): result.change.before, _("Now"): result}
    elif result.answered:
        stages = {_("Before"): before, _("After"): result}
    else:
        stages = {_("Prior"): result}
    series = {label: np.array([each.estimates[name] for name in names]) for label, each in stages.items()}
    columns: dict[str, Sequence[Any]] = {_("Name"): names}
    texts: dict[str, Sequence[str]] = {_("Name"): names}
    for label, each in stages.items():
        headings = (label, _("{name}, low").format(name=label), _("{name}, high").format(name=label))
        columns |= zip(headings, series[label].T.tolist(), strict=True)
        texts[label] = [_with_interval(reasons, name, each.estimates[name]) for name in names]
    if result.answered:
        asked = [_("no") if name in result.unasked else _("yes") for name in names]
        columns[_("Asked about")] = texts[_("Asked about")] = asked
    drawn = {label: rows[:MOST_DRAWN] for label, rows in series.items()}
    drawing = figures.intervals(names[:MOST_DRAWN], drawn, reasons.estimates_title, reasons.estimate_tick)
    grid = Grid(list(texts), list(zip(*texts.values(), strict=True))[:MOST_ROWS])
    return ReportSection(
        reasons.estimates_title, list(_sentences(reasons, names)), columns, drawing, grid=grid
    )


def _with_interval(reasons: Reasons, name: str, estimate: Estimate) -> str:
    mean, low, high = (reasons.estimate(name, each) for each in estimate)
    return f"{mean} ({span(low, high)})"


def _sentences(reasons: Reasons, names: Sequence[str]) -> Iterator[str]:
    result = reasons.result
    highest, lowest = (
        f"{name} ({reasons.estimate(name, result.estimates[name].mean)})" for name in (names[0], names[-1])
    )
    if len(names) > 1:
        sentence = _("Means with 90% intervals, from {highest} down to {lowest}.")
        yield sentence.format(highest=highest, lowest=lowest)
    else:
        yield _("The mean, with its 90% interval.")
    if result.change:
        yield _("Earlier is from the answers before the last recheck, on today's problem.")
    if result.estimates != result.undiluted_estimates:
        yield _("Each is for a whole range, from worst to best, even where the options cover little of it.")
    if result.answered and result.unasked:
        yield _("No answer was about {names}.").format(names=joined(result.unasked))
    yield from rows_not_drawn(len(names))
    yield from rows_left_out(len(names))
