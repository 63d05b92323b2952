"""Draws a laid-out diagram."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, Patch, Polygon, Rectangle
from matplotlib.textpath import text_to_path

from weighup.presentation.report.graph.layout import CORNER, HEAD, GraphLayout, NodeBox, laid_out

# Lengths are in points.
FONT_SIZE = 9.0
LINE_HEIGHT = 11.0
PADDING = 7.0
MARGIN = 12.0
POINTS_PER_INCH = 72
LEAST_WIDTH = 540.0  # that of the other figures
LARGEST = 3600.0  # a picture is shrunk to this width or height, which bounds the PNG's memory
FILLS = {"decision": "#cfe6f5", "chance": "#f2f6f8", "utility": "#fde3cf"}
# The arrows from one node share a colour, which helps the eye through a crossing.
ARROW_COLOURS = ("#55636b", "#0072B2", "#D55E00", "#009E73", "#B8568C", "#A87400")


def draw_graph(
    figure: Any,
    labels: Mapping[str, str],
    kinds: Mapping[str, str],
    parents: Mapping[str, Sequence[str]],
    ink: str,
) -> None:
    """On a Matplotlib figure, which it gives its size."""
    layout = laid_out({name: box_size(label) for name, label in labels.items()}, parents)
    axes, scale = _canvas(figure, layout)
    colours = _arrow_colours(layout)
    for (parent, child), route in layout.routes.items():
        x, y = route[-1]
        style = "--" if kinds[child] == "decision" else "-"
        axes.plot(*route[:-1].T, style, color=colours[parent], linewidth=scale)
        head = [(x, y), (x - 0.4 * HEAD, y - HEAD), (x + 0.4 * HEAD, y - HEAD)]
        axes.add_artist(Polygon(head, facecolor=colours[parent], linewidth=0))
    for name, box in layout.boxes.items():
        shape = _shape(kinds[name], box)
        shape.set(facecolor=FILLS[kinds[name]], edgecolor=ink, linewidth=scale, zorder=2.5)
        axes.add_artist(shape)
        centre = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        axes.text(*centre, labels[name], ha="center", va="center", color=ink, fontsize=FONT_SIZE * scale)


def box_size(label: str) -> tuple[float, float]:
    """The width and the height that a label needs."""
    lines = label.split("\n")
    return max(map(_text_width, lines)) + 2 * CORNER, LINE_HEIGHT * len(lines) + 2 * PADDING


def _text_width(line: str) -> float:
    """Matplotlib's font lacks East Asian letters, which the reader's own fonts make square."""
    narrow = "".join(letter for letter in line if unicodedata.east_asian_width(letter) not in "WF")
    font = FontProperties(size=FONT_SIZE)
    width, _height, _descent = text_to_path.get_text_width_height_descent(narrow, font, ismath=False)
    return float(width) + FONT_SIZE * (len(line) - len(narrow))


def _canvas(figure: Any, layout: GraphLayout) -> tuple[Any, float]:
    """Axes whose unit is the layout's, and how many points that is on paper."""
    width = max(layout.width + 2 * MARGIN, LEAST_WIDTH)
    height = layout.height + 2 * MARGIN
    scale = min(1.0, LARGEST / max(width, height))
    figure.set_layout_engine("none")
    figure.set_size_inches(np.array([width, height]) * scale / POINTS_PER_INCH)
    axes = figure.add_axes((0, 0, 1, 1))
    left = (layout.width - width) / 2
    axes.set(xlim=(left, left + width), ylim=(height - MARGIN, -MARGIN))
    axes.axis("off")
    return axes, scale


def _arrow_colours(layout: GraphLayout) -> dict[str, str]:
    """For each parent, the colour that is rarest among the arrows that run at the same heights as its own."""
    reaches: dict[str, float] = {}
    for parent, child in layout.routes:
        reaches[parent] = max(reaches.get(parent, 0), layout.boxes[child].top)
    colours: dict[str, str] = {}
    for parent in sorted(reaches, key=lambda name: layout.boxes[name].top):
        beside = [colour for other, colour in colours.items() if reaches[other] > layout.boxes[parent].bottom]
        colours[parent] = min(ARROW_COLOURS, key=beside.count)
    return colours


def _shape(kind: str, box: NodeBox) -> Patch:
    corner, width, height = (box.left, box.top), box.right - box.left, box.bottom - box.top
    if kind == "decision":
        return Rectangle(corner, width, height)
    if kind == "chance":
        return FancyBboxPatch(corner, width, height, boxstyle=f"round,pad=0,rounding_size={CORNER + 2}")
    left, right, middle = box.left + CORNER, box.right - CORNER, box.top + height / 2
    upper = [(box.left, middle), (left, box.top), (right, box.top)]
    lower = [(box.right, middle), (right, box.bottom), (left, box.bottom)]
    return Polygon([*upper, *lower])
