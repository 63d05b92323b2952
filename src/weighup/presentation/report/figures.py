"""Figures. Colours are Okabe and Ito's, and never the only thing that tells two series apart."""

import base64
import io
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Picture
from weighup.presentation.numbers import brief_share, fixed, number

BLUE, ORANGE, GREY, INK = "#0072B2", "#D55E00", "#77858c", "#1c2b33"
STYLE: Any = {
    "font.size": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "weighup",
    "font.family": "sans-serif",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}

# Lengths are in inches.
WIDTH = 7.5
LINE = 0.17
ROW_LABEL_WIDTH, ROW_LABEL_LINES = 34, 4  # characters and lines; more would crowd out the bars
TRIANGLE = np.array([[0.5, 0.866], [0, 0], [1, 0]])
CUT_LABEL_GAP = 0.045  # in sides of the triangle

Drawing = Callable[[Any], None]  # draws on a Matplotlib figure

_style_lock = Lock()  # Matplotlib's settings belong to all threads


def picture(draw: Drawing) -> Picture:
    """In the current language."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    def encoded(kind: str, **options: Any) -> str:
        data = io.BytesIO()
        figure.savefig(data, format=kind.split("+")[0], **options)
        return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"

    with _style_lock, rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the SVG uses the reader's own fonts
        figure = Figure(layout="constrained")
        draw(figure)
        _localize_ticks(figure)
        svg = encoded("svg+xml", metadata={"Date": None, "Creator": None, "Type": None, "Format": None})
        figure.set_layout_engine("none")
        return Picture(svg, encoded("png", dpi=130))


def _localize_ticks(figure: Any) -> None:
    """Matplotlib's own numbers are English, and may hide an offset in a corner."""
    from matplotlib.ticker import ScalarFormatter

    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), ScalarFormatter):
                axis.set_major_formatter(lambda value, _place: number(round(value, 12), 10))


def short(label: str, width: int = 34, lines: int = 2) -> str:
    """On a few lines. One that is still too long loses its middle, since names often differ at the end."""
    wrapped = textwrap.wrap("".join(filter(str.isprintable, label)), width)
    if len(wrapped) > 1 and lines == 1:
        whole, half = " ".join(wrapped), (width - 1) // 2
        return f"{whole[:half]}…{whole[-half:]}"
    if len(wrapped) > lines:
        ending = " ".join(wrapped)[-(width - 1) :]
        wrapped = [*wrapped[: lines - 1], f"…{ending}"]
    return "\n".join(wrapped)


def row_axes(figure: Any, labels: Sequence[str], each: float = 0.32) -> Any:
    """Sizes the figure for a row to each label, at least `each` inches high."""
    texts = [short(label, ROW_LABEL_WIDTH, ROW_LABEL_LINES) for label in labels]
    lines = max(text.count("\n") + 1 for text in texts)
    figure.set_size_inches(WIDTH, 1.2 + max(each, LINE * lines + 0.04) * len(labels))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), texts, fontsize=9)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.locator_params(axis="x", nbins=5)
    return axes


def name_axis(axes: Any, title: str, written: Callable[[float], str] | None) -> None:
    """The horizontal one. `written` gives a tick's text."""
    axes.set_xlabel(title)
    if written:
        axes.xaxis.set_major_formatter(lambda value, _place: written(value))


def heat_map(labels: Sequence[str], shares: Array) -> Drawing:
    """`shares` is (labels, ranks)."""

    def draw(figure: Any) -> None:
        axes = row_axes(figure, labels)
        axes.pcolormesh(
            np.arange(shares.shape[1]) + 1,
            range(len(labels)),
            shares,
            cmap="Blues",
            vmin=0,
            vmax=1,
            edgecolors="white",
        )
        for (row, column), share in np.ndenumerate(shares):
            if share >= 0.01:
                colour = "white" if share > 0.6 else INK
                axes.text(column + 1, row, brief_share(share), ha="center", va="center", color=colour)
        axes.set(xlabel=_("Rank"), xticks=range(1, shares.shape[1] + 1))

    return draw


def intervals(
    labels: Sequence[str],
    series: Mapping[str, Array],
    axis: str,
    written: Callable[[float], str] | None = None,
) -> Drawing:
    """Each series is (labels, 3): mean, low and high. The last stands out. `written` gives a tick's text."""

    def draw(figure: Any) -> None:
        axes = row_axes(figure, labels, 0.4)
        for place, (name, rows) in enumerate(series.items()):
            means, lows, highs = rows.T
            heights = np.arange(len(rows)) + 0.3 * (place - (len(series) - 1) / 2)
            if place == len(series) - 1:
                axes.hlines(heights, lows, highs, color=BLUE, linewidth=3)
                axes.plot(means, heights, "o", color=BLUE, ms=8, label=name)
            else:
                axes.hlines(heights, lows, highs, color=GREY, linewidth=1.2)
                axes.plot(means, heights, "s", color=GREY, mfc="white", ms=5, label=name)
        name_axis(axes, axis, written)
        figure.legend(loc="outside upper right", ncols=2)

    return draw


def bars(labels: Sequence[str], values: Array, axis: str) -> Drawing:
    """A bar for each label, from zero."""

    def draw(figure: Any) -> None:
        axes = row_axes(figure, labels)
        axes.barh(
            range(len(labels)), values, 0.65, color=[BLUE if value >= 0 else ORANGE for value in values]
        )
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set_xlabel("\n".join(short(line, 56) for line in axis.split("\n")))

    return draw


def by_question(panels: Mapping[str, Mapping[str, Sequence[float]]], counts: Sequence[int] = ()) -> Drawing:
    """A panel for each axis title, with up to two named lines. `counts` of answers default to 0, 1, 2."""

    def draw(figure: Any) -> None:
        figure.set_size_inches(WIDTH, 3)
        (row,) = figure.subplots(1, len(panels), squeeze=False)
        looks = (("o-", BLUE), ("s--", ORANGE))
        for axes, (axis, series) in zip(row, panels.items(), strict=True):
            for (name, values), (look, colour) in zip(series.items(), looks, strict=False):
                answers = counts or range(len(values))
                axes.plot(answers, values, look, color=colour, markersize=4, label=name, clip_on=False)
            axes.set(xlabel=_("Questions answered"), ylabel=axis, ylim=(0, None))
            axes.locator_params(axis="x", integer=True)
            if len(series) > 1:
                axes.legend()

    return draw


class TornadoBar(NamedTuple):
    """How far one quantity can move."""

    label: str
    now: float
    least: float  # that it can be
    most: float
    switch_below: float | None
    switch_above: float | None
    text: str = ""  # the bar's ends in figures, since a near switch can hide behind the dot


def tornado(rows: Sequence[TornadoBar], axis: str, written: Callable[[float], str] | None = None) -> Drawing:
    """Each bar covers the values at which the winner stays. `written` gives the text of a tick."""

    def draw(figure: Any) -> None:
        axes = row_axes(figure, [row.label for row in rows])
        places = range(len(rows))
        lows = np.array([row.least if row.switch_below is None else row.switch_below for row in rows])
        highs = np.array([row.most if row.switch_above is None else row.switch_above for row in rows])
        axes.hlines(
            places, [row.least for row in rows], [row.most for row in rows], color=GREY, linewidth=0.6
        )
        stays = axes.barh(places, highs - lows, 0.5, lows, color="#9ecae1", zorder=2)
        (now,) = axes.plot([row.now for row in rows], places, "o", color=INK, markersize=5, zorder=4)
        switches = [
            (point, place)
            for place, row in enumerate(rows)
            for point in (row.switch_below, row.switch_above)
            if point is not None
        ]
        (marks,) = axes.plot(*np.reshape(switches, (-1, 2)).T, "|", color=ORANGE, ms=15, mew=3, zorder=3)
        axes.use_sticky_edges = False
        ends = axes.secondary_yaxis("right")
        ends.set_yticks(places, [row.text for row in rows], fontsize=9)
        ends.tick_params(length=0)
        ends.spines["right"].set_visible(False)
        name_axis(axes, axis, written)
        names = [_("Now"), _("The winner stays"), _("The winner changes")]
        figure.legend([now, stays, marks], names, loc="outside upper right", ncols=3)

    return draw


def triangle(
    names: Sequence[str], samples: Array, winners: Mapping[str, Array], cuts: Sequence[Array]
) -> Drawing:
    """Along each cut, cut @ weights = 0. `winners` marks the samples that each option wins."""

    def draw(figure: Any) -> None:
        figure.set_size_inches(WIDTH, 5.6)
        axes = figure.subplots()
        axes.fill(*TRIANGLE.T, facecolor="none", edgecolor=INK)
        points = samples.T @ TRIANGLE
        marks = [
            axes.plot(*points[wins].T, marker, color=colour, markersize=2.5, alpha=0.6)[0]
            for wins, colour, marker in zip(
                winners.values(), (BLUE, ORANGE, "#009E73", GREY), "o^sx", strict=False
            )
        ]
        _draw_cuts(axes, cuts)
        top, left, right = (short(name, 24, 3) for name in names)
        axes.text(0.5, 0.94, top, ha="center", va="bottom", weight="bold")
        axes.text(0, -0.07, left, ha="center", va="top", weight="bold")
        axes.text(1, -0.07, right, ha="center", va="top", weight="bold")
        axes.set(aspect="equal", xlim=(-0.3, 1.3), ylim=(-0.2, 1.06))
        axes.axis("off")
        labels = [short(name, 40, 3) for name in winners]
        figure.legend(
            marks, labels, title=_("Best fit"), loc="outside lower center", ncols=2, markerscale=2.5
        )

    return draw


def _draw_cuts(axes: Any, cuts: Sequence[Array]) -> None:
    """A cut's number stands at one of its ends, unless other numbers have taken both."""
    taken: list[Array] = []
    for count, row in enumerate(cuts, 1):
        sides = [(i, j) for i in range(3) for j in range(3) if row[i] > 0 > row[j]]
        if not sides:
            continue
        crossings = [(row[i] * TRIANGLE[j] - row[j] * TRIANGLE[i]) / (row[i] - row[j]) for i, j in sides]
        start, end = np.vstack([*crossings, TRIANGLE[row == 0]])
        axes.plot([start[0], end[0]], [start[1], end[1]], color=INK, linewidth=0.7)
        outward = 0.035 * (start - end) / np.linalg.norm(start - end)
        for spot in (start + outward, end - outward):
            if all(np.abs(spot - other).max() > CUT_LABEL_GAP for other in taken):
                axes.text(*spot, fixed(count), ha="center", va="center", fontsize=8)
                taken.append(spot)
                break


def graph(kinds: Mapping[str, str], parents: Mapping[str, Sequence[str]]) -> Drawing:
    """An influence diagram. Each node's kind is "decision", "chance" or "utility"."""

    def draw(figure: Any) -> None:
        from weighup.presentation.report.graph.drawing import draw_graph  # it loads Matplotlib and SciPy

        draw_graph(figure, {name: short(name, 18, 3) for name in kinds}, kinds, parents, INK)

    return draw
