"""How far each utility can move before the best strategy changes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.numbers import number, number_apart, span
from weighup.presentation.patients.outcome_tables import quoted
from weighup.presentation.reasons import OutcomeReasons
from weighup.presentation.report import figures
from weighup.presentation.report.sections import MOST_DRAWN, ReportSection, as_columns, rows_not_drawn


class SwitchingUtility(NamedTuple):
    utility: float
    rival: str  # that becomes best there


class UtilityRange(NamedTuple):
    """Where one utility's switches lie, if it has any."""

    name: str
    mean: float
    least: float
    most: float
    below: SwitchingUtility | None
    above: SwitchingUtility | None

    def nearest(self) -> SwitchingUtility | None:
        """The switch that is closer to the mean."""
        points = filter(None, (self.below, self.above))
        return min(points, key=lambda point: abs(point.utility - self.mean), default=None)

    def leeway(self) -> float:
        """The distance to that switch, as a share of the utility's range."""
        point = self.nearest()
        return abs(point.utility - self.mean) / (self.most - self.least or 1) if point else math.inf

    def text(self, point: SwitchingUtility) -> str:
        """With enough digits to tell it from the mean and from the ends."""
        return number_apart(point.utility, (self.mean, self.least, self.most))

    def ends_text(self) -> str:
        """From where to where the best strategy stays."""
        low = self.text(self.below) if self.below else number(self.least, 3)
        high = self.text(self.above) if self.above else number(self.most, 3)
        return span(low, high)


def utility_switch_section(
    reasons: OutcomeReasons, ranges: Sequence[UtilityRange], headings: tuple[str, str], left_out: int = 0
) -> ReportSection:
    """`headings` are for the names and the means. `left_out` counts the utilities that were not looked at."""
    ordered = sorted(ranges, key=UtilityRange.leeway)
    said = _nearest(reasons, ordered[0])
    sentences = [
        _(
            "Each bar covers the values at which “{option}” stays best, if one utility moves and all else "
            "stays as it is. The nearest switch is at the top."
        ).format(option=reasons.label(reasons.best)),
        *said,
        *rows_not_drawn(len(ordered)),
    ]
    if left_out:
        caution = _("Only the first {count} utilities were looked at, and {rest} were not.")
        caution = caution.format(count=len(ordered), rest=left_out)
        said.append(caution)
        sentences.append(caution)
    numbers: list[list[Any]] = []
    rows, bars = [], []
    for each in ordered:
        points = (each.below, each.above)
        utilities = [point.utility if point else None for point in points]
        numbers.append(
            [each.name, each.mean, *utilities, *(point.rival if point else None for point in points)]
        )
        texts = [_switch_text(each, point) for point in points]
        rows.append([each.name, reasons.estimate(each.name, each.mean), *texts])
        bars.append(
            figures.TornadoBar(
                each.name, each.mean, each.least, each.most, utilities[0], utilities[1], each.ends_text()
            )
        )
    header = [*headings, _("Switches below"), _("Switches above")]
    return ReportSection(
        _("Switching points"),
        sentences,
        as_columns([*header, _("Best below"), _("Best above")], numbers),
        figures.tornado(bars[:MOST_DRAWN], _("Utility")),
        grid=Grid(header, rows),
        nearest_switch=said,
    )


def _switch_text(moved: UtilityRange, point: SwitchingUtility | None) -> str:
    if not point:
        return _("none")
    return _("{point} (to {option})").format(point=moved.text(point), option=point.rival)


def _nearest(reasons: OutcomeReasons, moved: UtilityRange) -> list[str]:
    point = moved.nearest()
    if not point:
        return [_("No change in any one utility would change the best strategy.")]
    if point is moved.below:
        sentence = _("“{rival}” draws level if the utility of “{name}” falls from {now} to {point}.")
    else:
        sentence = _("“{rival}” draws level if the utility of “{name}” rises from {now} to {point}.")
    now = reasons.estimate(moved.name, moved.mean)
    if now == reasons.estimate(moved.name, point.utility):
        now = number_apart(moved.mean, [point.utility])
    name = reasons.description(moved.name).removesuffix(".")
    said = [sentence.format(rival=point.rival, name=name, now=now, point=moved.text(point))]
    if reasons.result.answered and moved.name in reasons.result.unasked:
        said.append(
            _("No answer was about {name}, so this rests on what is assumed.").format(name=quoted(name))
        )
    return said
