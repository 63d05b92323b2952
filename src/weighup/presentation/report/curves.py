"""The section that draws each learned curve with its band."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from weighup.analysis.curves import LearnedCurve
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.curves import curve_sentences
from weighup.presentation.numbers import denominator, level_text, rounded_percent, span
from weighup.presentation.report.figures import BLUE, GREY, Drawing, short
from weighup.presentation.report.sections import ReportSection, as_columns
from weighup.result import Result

MOST_CURVES, ACROSS = 12, 3  # panels that fit a page, and its width
MOST_LABEL_TICKS = 8  # more would overlap on a small panel
TICK_WIDTH, PANEL_WIDTH = 9, 24  # characters


def curve_sections(result: Result) -> Iterator[ReportSection]:
    """Nothing if no curve is learned, or if the answers look random."""
    if not result.curves or result.flagged:
        return
    names = sorted(result.curves, key=lambda name: -result.undiluted_estimates[name].mean)
    curves = [result.curves[name] for name in names]
    sentences = [
        _(
            "What each level is worth, as a share of the best level shown, with a 90% band. A dashed line is "
            "straight."
        ),
        *curve_sentences(result),
    ]
    if set(names) & set(result.unasked):
        sentences.append(_("A grey curve was not asked about, so it shows only what was assumed."))
    if len(curves) > MOST_CURVES:
        sentence = _("The {shown} weightiest of {total} are shown. The exported numbers have them all.")
        sentences.append(sentence.format(shown=MOST_CURVES, total=len(curves)))
    points = [(each.criterion.name, *point.values()) for each in curves for point in each.to_list()]
    columns = as_columns([_("Criterion"), _("Level"), _("Mean"), _("Low"), _("High")], points)
    drawn = curves[:MOST_CURVES]
    rows = [row for curve in drawn for row in _rows(curve)]
    grid = Grid([_("Criterion"), _("Level"), _("Worth"), _("90% interval")], rows)
    yield ReportSection(_("Value curves"), sentences, columns, _drawing(drawn, result.unasked), grid=grid)


def _rows(curve: LearnedCurve) -> Iterator[list[str]]:
    """Every label that can differ, or the level in the middle."""
    marked = _ticks(curve)
    for place in marked[1:-1] if curve.criterion.ordered else marked:
        mean, low, high = map(rounded_percent, curve.band[:, place].tolist())
        yield [curve.criterion.name, _texts(curve)[place], mean, span(low, high)]


def _ticks(curve: LearnedCurve) -> list[int]:
    if curve.criterion.labels:
        count = min(len(curve.levels), MOST_LABEL_TICKS)
        return [round(place) for place in np.linspace(0, len(curve.levels) - 1, count)]
    middle = np.abs(curve.levels - curve.levels[[0, -1]].mean()).argmin()
    return sorted({0, int(middle), len(curve.levels) - 1})


def _texts(curve: LearnedCurve) -> list[str]:
    criterion, levels = curve.criterion, curve.levels.tolist()
    out_of = denominator(levels[place] for place in _ticks(curve)) if criterion.risk else None
    return [level_text(criterion, criterion.shown(level), out_of) for level in levels]


def _drawing(curves: Sequence[LearnedCurve], unasked: Sequence[str]) -> Drawing:
    def draw(figure: Any) -> None:
        across = min(ACROSS, len(curves))
        down = math.ceil(len(curves) / across)
        figure.set_size_inches(max(2.5 * across, 4), 2.3 * down + 0.4)
        panels = figure.subplots(down, across, squeeze=False, sharey=True).ravel()
        for axes, curve in zip(panels, curves, strict=False):
            _panel(axes, curve, curve.criterion.name in unasked)
        for axes in panels[len(curves) :]:
            axes.axis("off")

    return draw


def _panel(axes: Any, curve: LearnedCurve, is_unasked: bool) -> None:
    criterion = curve.criterion
    mean, low, high = curve.band
    colour = GREY if is_unasked else BLUE
    if criterion.labels:
        axes.vlines(curve.levels, low, high, color=colour, alpha=0.3, linewidth=7)
        axes.plot(curve.levels, mean, "o-" if criterion.ordered else "o", color=colour)
    else:
        axes.fill_between(curve.levels, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(curve.levels, mean, color=colour)
    if criterion.ordered:
        axes.plot(curve.levels[[0, -1]], [0, 1], "--", color=GREY, linewidth=0.8)
    ticks, texts = _ticks(curve), _texts(curve)
    # A label may break anywhere, but a number never.
    words = [] if criterion.labels else [word for place in ticks for word in texts[place].split()]
    labels = [short(texts[place], max([TICK_WIDTH, *map(len, words)])) for place in ticks]
    gap = np.abs(np.diff(curve.levels[ticks])).min() / np.ptp(curve.levels)
    is_crowded = max(len(line) for label in labels for line in label.split("\n")) > gap * PANEL_WIDTH
    if is_crowded:
        labels = [short(texts[place], 2 * TICK_WIDTH, 1) for place in ticks]
    axes.set_xticks(curve.levels[ticks], labels, fontsize=8, rotation=90 if is_crowded else 0)
    axes.set_yticks([0, 0.5, 1], list(map(rounded_percent, (0, 0.5, 1))), fontsize=8)
    axes.set_title(short(criterion.name, 26, 3) + ("\n" + _("(not asked)") if is_unasked else ""), fontsize=9)
