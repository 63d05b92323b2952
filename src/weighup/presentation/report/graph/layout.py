"""Where each box and arrow goes. Lengths are in points, and y runs down.

Boxes lie in bands. An arrow passes a band straight down, in a lane of its own, and moves sideways only in the
gaps between bands, where there are no boxes. So it cannot pass behind one.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.csgraph import connected_components

from weighup.numerics import Array
from weighup.presentation.report.graph.layers import Edge, Layered, differences, layered
from weighup.presentation.report.graph.ordering import ordered_rows

BOX_GAP = 14.0  # between a box and whatever is beside it
LANE_GAP = 8.0  # between two arrows side by side
CORNER = 10.0  # no arrow meets a box this near its side
HEAD = 7.0  # an arrow ends straight down for this long
LEAST_GAP, MOST_GAP = 32.0, 130.0  # between bands
GAP_PER_RUN = 0.2  # an arrow that runs far sideways needs more height, or it would merge with others
STRAIGHTNESS = (8.0, 2.0, 1.0)  # how much a link wants to be upright, if it touches 0, 1 or 2 boxes
NARROWNESS = 4.0  # the same for the picture's width
MOST_STRAIGHTENED = 3000  # stops
CURVE_POINTS = 17  # enough for a bend to look smooth


@dataclass(frozen=True)
class NodeBox:
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, eq=False)
class GraphLayout:
    boxes: Mapping[str, NodeBox]
    routes: Mapping[tuple[str, str], Array]  # (points, 2), from the parent's bottom to the child's top
    width: float
    height: float


def laid_out(sizes: Mapping[str, tuple[float, float]], parents: Mapping[str, Sequence[str]]) -> GraphLayout:
    """`sizes` has the least width and height of each node's box."""
    numbers = {name: number for number, name in enumerate(sizes)}
    arrows = _without_cycles(numbers, parents)
    graph = layered(len(sizes), [(numbers[parent], numbers[child]) for parent, child in arrows])
    rows = ordered_rows(graph)
    widths = _widths(graph, [width for width, _height in sizes.values()])
    centres = _centres(graph, rows, widths)
    starts, ends = _ports(graph, centres, widths)
    heights = [height for _width, height in sizes.values()]
    bands = _bands(graph, rows, heights, {link: abs(ends[link] - starts[link]) for link in graph.links})
    boxes = {}
    for name, box in numbers.items():
        top, bottom = bands[graph.depths[box]]
        boxes[name] = NodeBox(centres[box] - widths[box] / 2, top, centres[box] + widths[box] / 2, bottom)

    def curve(link: Edge) -> Array:
        (_, top), (bottom, _) = (bands[graph.depths[stop]] for stop in link)
        return _curve(starts[link], top, ends[link], bottom)

    routes = [np.vstack([curve(link) for link in pairwise(path)]) for path in graph.paths]
    return GraphLayout(
        boxes, dict(zip(arrows, routes, strict=True)), (centres + widths / 2).max(), bands[-1][1]
    )


def _without_cycles(
    numbers: Mapping[str, int], parents: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    """A decision can be told of a finding that lists it as a parent, to no effect. That arrow is left out."""
    arrows = [(parent, child) for child in numbers for parent in dict.fromkeys(parents[child])]
    ends = np.array([(numbers[parent], numbers[child]) for parent, child in arrows], dtype=int).reshape(-1, 2)
    joined = sparse.csr_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(numbers), len(numbers)))
    loops = connected_components(joined, connection="strong")[1]
    return [
        arrow
        for arrow, (parent, child) in zip(arrows, ends, strict=True)
        if parent < child or loops[parent] != loops[child]
    ]


def _widths(graph: Layered, least: Sequence[float]) -> Array:
    """Of every stop. A box grows until its arrows have room."""
    leaving = np.bincount([path[0] for path in graph.paths], minlength=graph.boxes)
    arriving = np.bincount([path[-1] for path in graph.paths], minlength=graph.boxes)
    widths = np.zeros(len(graph.depths))
    widths[: graph.boxes] = np.maximum(least, LANE_GAP * np.maximum(leaving, arriving) + 2 * CORNER)
    return widths


def _centres(graph: Layered, rows: Sequence[Sequence[int]], widths: Array) -> Array:
    neighbours = [pair for row in rows for pair in pairwise(row)]
    apart = {
        (left, right): (widths[left] + widths[right]) / 2
        + (BOX_GAP if min(left, right) < graph.boxes else LANE_GAP)
        for left, right in neighbours
    }
    if graph.paths and len(widths) <= MOST_STRAIGHTENED:
        centres = _straightened(graph, apart, widths)
    else:
        centres = np.zeros(len(widths))
        for row in rows:
            offsets = np.cumsum([0, *(apart[pair] for pair in pairwise(row))])
            centres[row] = offsets - offsets[-1] / 2
    return np.asarray(centres - (centres - widths / 2).min())


def _straightened(graph: Layered, apart: Mapping[Edge, float], widths: Array) -> Array:
    """A linear program. Its unknowns are the centres, each link's sideways run, and the picture's width."""
    stops, links = len(widths), graph.links
    slants, runs = differences(links, stops), sparse.eye_array(len(links))
    matrix = sparse.block_array(
        [
            [slants, -runs, None],
            [-slants, -runs, None],
            [-differences(list(apart), stops), None, None],
            [sparse.eye_array(stops), None, -np.ones((stops, 1))],
            [-sparse.eye_array(stops), None, None],
        ]
    )
    limits = np.concatenate(
        [np.zeros(2 * len(links)), -np.array(list(apart.values())), -widths / 2, -widths / 2]
    )
    boxes_touched = [sum(stop < graph.boxes for stop in link) for link in links]
    weights = [STRAIGHTNESS[count] for count in boxes_touched]
    costs = np.concatenate([np.zeros(stops), weights, [NARROWNESS]])
    # Many layouts are equally straight. Halfway between the leftmost and the rightmost, boxes are centred.
    lean = np.concatenate([np.full(stops, 1e-4), np.zeros(len(links) + 1)])
    extremes = [linprog(costs + side * lean, A_ub=matrix, b_ub=limits).x[:stops] for side in (1, -1)]
    return np.asarray(np.mean(extremes, axis=0))


def _ports(graph: Layered, centres: Array, widths: Array) -> tuple[dict[Edge, float], dict[Edge, float]]:
    """Where each link starts and ends. Those at one box are spread along it, without crossing."""
    leaving, arriving = defaultdict(list), defaultdict(list)
    for link in sorted(graph.links, key=lambda link: centres[link[0]] + centres[link[1]]):
        leaving[link[0]].append(link)
        arriving[link[1]].append(link)

    def spread(groups: Mapping[int, Sequence[Edge]]) -> dict[Edge, float]:
        places = {}
        for stop, links in groups.items():
            step = max(0, widths[stop] - 2 * CORNER) / len(links)
            for place, link in enumerate(links):
                places[link] = centres[stop] + step * (place - (len(links) - 1) / 2)
        return places

    return spread(leaving), spread(arriving)


def _bands(
    graph: Layered, rows: Sequence[Sequence[int]], heights: Sequence[float], runs: Mapping[Edge, float]
) -> list[tuple[float, float]]:
    """The top and the bottom of each."""
    longest = np.zeros(len(rows))
    for (upper, _lower), run in runs.items():
        longest[graph.depths[upper]] = max(longest[graph.depths[upper]], run)
    bands, top = [], 0.0
    for row, run in zip(rows, longest.tolist(), strict=True):
        bottom = top + max(heights[stop] for stop in row if stop < graph.boxes)
        bands.append((top, bottom))
        top = bottom + min(LEAST_GAP + GAP_PER_RUN * run, MOST_GAP)
    return bands


def _curve(start: float, top: float, end: float, bottom: float) -> Array:
    """An S across a gap. All in one gap have the same shape, so two cross only if they change places."""
    along = np.linspace(0, 1, CURVE_POINTS)
    sideways = 3 * along**2 - 2 * along**3
    downward = 1.2 * along - 0.6 * along**2 + 0.4 * along**3
    first, last = top + HEAD / 2, bottom - HEAD
    points = np.column_stack([start + (end - start) * sideways, first + (last - first) * downward])
    return np.vstack([(start, top), points, (end, bottom)])
