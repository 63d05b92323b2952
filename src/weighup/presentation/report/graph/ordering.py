"""Orders each layer from left to right, so that few arrows cross."""

import numpy as np

from weighup.numerics import Array, random_for
from weighup.presentation.report.graph.layers import Layered

MOST_STARTS = 24  # a small graph has few orders to try
WORK = 4000  # starts × stops
SWEEPS = 6  # from each start; it bounds the time
WIDEST_SIFTED = 120  # stops in a layer


def ordered_rows(graph: Layered) -> list[list[int]]:
    """Each layer's stops. It is the best of several tries, from shuffles that are the same every time."""
    depths = np.array(graph.depths)
    random = random_for(0, 0, "graph")
    members = [np.flatnonzero(depths == depth) for depth in range(depths.max() + 1)]
    places = {stop: place for row in members for place, stop in enumerate(row.tolist())}
    joined = [np.zeros((len(members[k]), len(members[k + 1])), np.float32) for k in range(len(members) - 1)]
    for upper, lower in graph.links:
        joined[depths[upper]][places[upper], places[lower]] = 1
    best = _Ordering(joined, [np.arange(len(row)) for row in members])
    fewest = best.crossings()
    for _start in range(int(np.clip(WORK // len(depths), 1, MOST_STARTS))):
        if not fewest:
            break
        trial = _Ordering(joined, [random.permutation(len(row)) for row in members])
        trial.improve()
        if (crossings := trial.crossings()) < fewest:
            best, fewest = trial, crossings
    return [row[order].tolist() for row, order in zip(members, best.orders, strict=True)]


class _Ordering:
    def __init__(self, joined: list[Array], orders: list[Array]) -> None:
        """`joined` has a matrix for each layer but the last: whether each stop leads to each of the next."""
        self._joined, self.orders = joined, orders

    def crossings(self) -> int:
        total = 0.0
        for layer in range(len(self._joined)):
            links = self._below(layer)
            earlier = links.cumsum(axis=0) - links  # the links to each stop from further left
            total += float((links * (earlier.sum(axis=1, keepdims=True) - earlier.cumsum(axis=1))).sum())
        return round(total)

    def improve(self) -> None:
        downward = range(len(self.orders))
        for _sweep in range(SWEEPS):
            for layer in downward[1:]:
                self._follow(layer, self._above(layer))
            for layer in reversed(downward[:-1]):
                self._follow(layer, self._below(layer))
        for _sweep in range(SWEEPS):
            before = self.crossings()
            for layer in (*downward, *reversed(downward)):
                if len(self.orders[layer]) <= WIDEST_SIFTED:
                    self._sift(layer)
            if self.crossings() == before:
                break

    def _below(self, layer: int) -> Array:
        """(its stops, the next layer's), both in their present order."""
        if layer == len(self._joined):
            return np.zeros((len(self.orders[layer]), 0))
        return self._joined[layer][self.orders[layer]][:, self.orders[layer + 1]]

    def _above(self, layer: int) -> Array:
        return self._below(layer - 1).T if layer else np.zeros((len(self.orders[0]), 0))

    def _follow(self, layer: int, links: Array) -> None:
        """Sorts the stops by the mean place of their neighbours. One with none stays where it is."""
        counts = links.sum(axis=1)
        linked = np.flatnonzero(counts)
        means = links[linked] @ np.arange(links.shape[1]) / counts[linked]
        order = self.orders[layer]
        order[linked] = order[linked[np.argsort(means, kind="stable")]]

    def _sift(self, layer: int) -> None:
        """Moves each stop in turn to the place where it crosses least."""
        # The crossings between two stops' links, if the first is left of the second.
        if_left = sum(
            links @ (links.cumsum(axis=1) - links).T for links in (self._above(layer), self._below(layer))
        )
        gains = np.asarray(if_left - np.transpose(if_left))
        row = list(range(len(gains)))
        for stop in range(len(gains)):
            row.remove(stop)
            saved = np.concatenate([[0], gains[stop, row].cumsum()])  # by passing so many of the others
            row.insert(int(saved.argmax()), stop)
        self.orders[layer] = self.orders[layer][row]
