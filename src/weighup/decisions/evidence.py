"""Option values with the doubt in the measurements included.

A samples × options × criteria array would not fit in memory for a large table. So each uncertain cell
keeps a pool of draws, and every sample picks from each pool afresh.
"""

from collections.abc import Hashable
from functools import cache
from statistics import NormalDist

import numpy as np

from weighup.decisions.table import Table
from weighup.numerics import Array, Random, kernel, random_for

POOLED_DRAWS = 2**24  # over all cells: 64 MB
FEWEST, QUANTILES, DRAWS = 2**6, 2**11, 2**15  # in a pool; evenly spaced quantiles need far fewer


@cache
def _normal_scores(count: int) -> Array:
    scores = np.array([NormalDist().inv_cdf((k + 0.5) / count) for k in range(count)])
    return np.asarray(scores / scores.std())


class Evidence:
    def __init__(self, table: Table, seed: int) -> None:
        cells = table.uncertain
        room = max(FEWEST, 2 ** int(np.log2(POOLED_DRAWS / max(len(cells), 1))))
        self.exact = not cells
        self._means = table.partial_values.astype(np.float32)
        self._places = np.array([cell[:2] for cell in cells], dtype=np.int64).reshape(-1, 2)
        scores, independent = _normal_scores(min(room, QUANTILES)), random_for(seed, 0, "evidence")
        pools, sources, first_of = [np.zeros(0, np.float32)], [], dict[Hashable, int]()
        for row, (option, criterion, cell) in enumerate(cells):
            sources.append(row if cell.source is None else first_of.setdefault(cell.source, row))
            levels, repeats = cell.at(scores), False
            if levels is None:
                random = (
                    independent if cell.source is None else random_for(seed, sources[-1], "joint evidence")
                )
                levels = cell.draw(min(room, DRAWS), random)
                repeats = len(set(levels[:32].tolist())) < 32
            values = table.criteria[criterion].value(levels)
            # A small pool's own mean is off, which would tilt every sample the same way. Levels that
            # repeat stay as they are, so that their ties with other cells stay exact.
            centre = table.partial_values[option, criterion] if repeats else values.sum() / len(values)
            pools.append((values - centre).astype(np.float32))
        self._pools, self._sources = np.concatenate(pools), np.array(sources, dtype=np.int64)
        self._starts = np.cumsum([len(pool) for pool in pools])

    def values(self, samples: Array, random: Random) -> Array:
        """(options, samples): each sample of weights meets its own draw of the measurements."""
        values = self._means @ samples
        self._add(values, np.ascontiguousarray(samples), self._places, random)
        return np.asarray(values)

    def draws(self, size: int, random: Random) -> Array:
        """(options, criteria, size) partial values, for work that meets each draw many times."""
        draws = np.repeat(self._means.reshape(-1, 1), size, axis=1)
        flat = np.ravel_multi_index(tuple(self._places.T), self._means.shape)
        self._add(draws, np.ones((1, size), np.float32), np.column_stack([flat, 0 * flat]), random)
        return draws.reshape(*self._means.shape, size)

    def _add(self, totals: Array, weights: Array, places: Array, random: Random) -> None:
        keys: Array = random.integers(2**32, size=(totals.shape[1],), dtype=np.uint64)
        salts = random.integers(2**64, size=(len(places), 2), dtype=np.uint64)
        _add_deviations(totals, weights, places, self._pools, self._starts, keys, salts[self._sources])


@kernel
def _add_deviations(
    totals: Array, weights: Array, places: Array, pools: Array, starts: Array, keys: Array, salts: Array
) -> None:
    """Picks by a multiply-add-shift hash of the sample's key: cells with one salt pick the same draw."""
    for cell in range(len(places)):
        total, weight, pool = (
            totals[places[cell, 0]],
            weights[places[cell, 1]],
            pools[starts[cell] : starts[cell + 1]],
        )
        mask = np.uint64(len(pool) - 1)
        factor, offset = salts[cell, 0], salts[cell, 1]
        for sample in range(len(keys)):
            total[sample] += weight[sample] * pool[((keys[sample] * factor + offset) >> np.uint64(40)) & mask]
