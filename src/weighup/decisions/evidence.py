"""Option values with the doubt in the measurements included.

A samples × options × criteria array would not fit in memory for a large table. So each uncertain cell
keeps a pool of draws, and every sample picks from each pool afresh.
"""

from collections.abc import Hashable, Iterator
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np

from weighup.decisions.measurements import Measurement, normal_scores
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, Random, kernel, random_for
from weighup.values.partworths import PartWorths
from weighup.values.steps import Steps

POOLED_DRAWS = 2**24  # over all cells: 64 MB
FEWEST, QUANTILES, DRAWS = 2**6, 2**11, 2**15  # in a pool; evenly spaced quantiles need far fewer
SMALL_POOL = 2**12  # random draws whose own mean is off by enough to tilt every sample


class Evidence:
    """A pool holds positions along a criterion's steps, counted from the start of its span."""

    def __init__(self, table: Table, seed: int) -> None:
        self._model = table.model
        cells = table.uncertain
        room = max(FEWEST, 2 ** int(np.log2(POOLED_DRAWS / max(len(cells), 1))))
        self.exact = not cells
        self._places = np.array([cell[:2] for cell in cells], dtype=np.int64).reshape(-1, 2)
        self._means = table.single_shares
        # Cells that are correlated all take the number of the first of them.
        first_of: dict[Hashable, int] = {}
        sources = [
            row if cell.source is None else first_of.setdefault(cell.source, row)
            for row, (_, _, cell) in enumerate(cells)
        ]
        self._sources = np.array(sources, dtype=np.int64)
        levels = _pooled_levels([cell for _, _, cell in cells], sources, room, seed)
        pools, sizes = [np.zeros(0, np.float32)], [0]
        for criterion, column in groupby(zip(cells, levels, strict=True), key=lambda pair: pair[0][1]):
            own = [pool for _, pool in column]
            steps = self._model.steps[criterion]
            values = steps.criterion.value(np.concatenate(own))
            positions = values if steps.count == 1 else steps.position(values)
            pools.append((positions - steps.start).astype(np.float32))
            sizes += map(len, own)
        self._pools, self._starts = np.concatenate(pools), np.cumsum(sizes)

    def values(self, samples: Array, random: Random, only: int | None = None) -> Array:
        """(options, samples): each sample meets its own draw of the measurements.

        With `only`, just that criterion's cells are drawn, and the others stay at their means.
        """
        drawn = np.ones(len(self._places), bool) if only is None else self._places[:, 1] == only
        values = (self._means * self._at_mean(drawn)) @ samples
        if not self.exact:
            self._add(values, np.ascontiguousarray(samples), self._model, self._places, drawn, random)
        return np.asarray(values)

    def chances_first(self, people: Array, options: Array, size: int, random: Random) -> Array:
        """How often each of `options` is best for its own column of (rows, people), over `size` draws."""
        people = np.ascontiguousarray(people, dtype=np.float32)
        undrawn = (self._means * self._at_mean(np.ones(len(self._places), bool))) @ people
        intercepts = np.vstack([_intercepts(steps, worths) for steps, worths in self._model.parts(people)])
        by_option = np.argsort(self._places[:, 0], kind="stable")
        edges = np.searchsorted(self._places[by_option, 0], np.arange(len(undrawn) + 1))
        layouts = [
            (steps.start, rows.start, steps.count - 1)
            for steps, rows in zip(self._model.steps, self._model.rows, strict=True)
        ]
        layouts_by_cell = np.array(layouts, dtype=np.float32)[self._places[:, 1]]
        pooled = self._pools, self._starts, *self._keys_and_salts(size, random)
        lines = people, intercepts, layouts_by_cell
        best, own = _best_and_own(undrawn, options, by_option, edges, *lines, *pooled)
        return np.asarray((own >= best - TIE).mean(axis=0))

    def draws(self, size: int, random: Random) -> Array:
        """(options, rows, size) shares of the steps, for work that meets each draw many times."""
        options, criteria = len(self._means), len(self._model.steps)
        # On a straight line of slope 1, a position is its own value.
        line = PartWorths((Steps.straight(self._model.steps[0].criterion),))
        positions = np.zeros((options * criteria, size), np.float32)
        # Each cell stands as an option of its own, on that one line.
        flat = self._places @ [criteria, 1]
        places = np.column_stack([flat, np.zeros_like(flat)])
        everything = np.ones(len(flat), bool)
        self._add(positions, np.ones((1, size), np.float32), line, places, everything, random)
        draws = np.empty((options, len(self._model.owners), size), np.float32)
        for number, (steps, rows) in enumerate(zip(self._model.steps, self._model.rows, strict=True)):
            own = positions[number::criteria]
            if steps.count == 1:
                draws[:, rows.start] = own
            else:
                climbed = steps.climbed(own + np.float32(steps.start)) - steps.climbed(steps.start)
                draws[:, rows] = climbed.transpose(0, 2, 1)
        is_exact = self._at_mean(everything)
        draws[is_exact] = self._means[is_exact][:, None]
        return draws

    def _at_mean(self, drawn: Array) -> Array:
        """(options, rows): whether each share stays at its mean, when these uncertain cells are `drawn`."""
        at_mean = np.ones((len(self._means), len(self._model.steps)), dtype=bool)
        at_mean[tuple(self._places[drawn].T)] = False
        return at_mean[:, self._model.owners]

    def _keys_and_salts(self, size: int, random: Random) -> tuple[Array, Array]:
        """A key for each sample, and two salts for each cell."""
        keys = random.integers(2**32, size=(size,), dtype=np.uint64)
        salts = random.integers(2**64, size=(len(self._places), 2), dtype=np.uint64)
        return keys, salts[self._sources]

    def _add(
        self, totals: Array, samples: Array, model: PartWorths, places: Array, drawn: Array, random: Random
    ) -> None:
        pooled = self._pools, self._starts, *self._keys_and_salts(totals.shape[1], random)
        for criterion in np.unique(places[drawn, 1]).tolist():
            steps, worths = model.steps[criterion], samples[model.rows[criterion]]
            cells = np.flatnonzero(drawn & (places[:, 1] == criterion))
            intercepts = _intercepts(steps, worths)
            _add_draws(totals, worths, intercepts, np.float32(steps.start), cells, places[:, 0], *pooled)


_made: WeakKeyDictionary[Table, Evidence] = WeakKeyDictionary()


def evidence_of(table: Table) -> Evidence:
    """Made once for each table, so that all its figures rest on the same pools."""
    if table not in _made:
        _made[table] = Evidence(table, 0)
    return _made[table]


def _pooled_levels(cells: list[Measurement], sources: list[int], room: int, seed: int) -> Iterator[Array]:
    scores = normal_scores(min(room, QUANTILES))
    independent = random_for(seed, 0, "evidence")
    for cell, source in zip(cells, sources, strict=True):
        if (levels := cell.at(scores)) is None:
            random = independent if cell.source is None else random_for(seed, source, "joint evidence")
            levels = cell.draw(min(room, DRAWS), random)
            if room <= SMALL_POOL:
                levels = _with_mean(levels, cell.mean)
        yield levels


def _intercepts(steps: Steps, worths: Array) -> Array:
    """(steps, samples). Along each step, the value is its intercept plus the position times its worth."""
    offsets = (np.arange(steps.count) - steps.start).astype(np.float32)
    return np.asarray(steps.shares(steps.knots[:-1]).astype(np.float32) @ worths - offsets[:, None] * worths)


def _with_mean(draws: Array, mean: float) -> Array:
    """Stretches the longer tail, where the error mostly lies. A shift would move a skewed cell's median."""
    if len(set(draws[:32].tolist())) < 32:
        return draws  # levels that repeat keep their exact ties with other cells
    apart = draws - np.partition(draws, len(draws) // 2)[len(draws) // 2]
    tail = np.maximum(apart, 0) if apart.sum() > 0 else np.minimum(apart, 0)
    return np.asarray(draws + tail * max((mean - draws.mean()) / tail.mean(), -0.9))


@kernel
def _pick(key: np.uint64, factor: np.uint64, offset: np.uint64, mask: np.uint64) -> np.uint64:
    """A place in a pool, by a multiply-add-shift hash: cells with the same salts pick the same draw."""
    return ((key * factor + offset) >> np.uint64(40)) & mask


@kernel
def _add_draws(
    totals: Array,
    worths: Array,
    intercepts: Array,
    start: np.float32,
    cells: Array,
    options: Array,
    pools: Array,
    starts: Array,
    keys: Array,
    salts: Array,
) -> None:
    last, first_worth = np.float32(len(worths) - 1), worths[0]
    for cell in cells:
        total, pool = totals[options[cell]], pools[starts[cell] : starts[cell + 1]]
        mask = np.uint64(len(pool) - 1)
        factor, offset = salts[cell, 0], salts[cell, 1]
        if len(worths) == 1:
            for sample in range(len(keys)):
                position = pool[_pick(keys[sample], factor, offset, mask)]
                total[sample] += first_worth[sample] * position
            continue
        for sample in range(len(keys)):
            position = pool[_pick(keys[sample], factor, offset, mask)]
            step = np.uint32(min(max(position + start, np.float32(0)), last))
            total[sample] += intercepts[step, sample] + worths[step, sample] * position


@kernel
def _best_and_own(
    undrawn: Array,
    options: Array,
    by_option: Array,
    edges: Array,
    worths: Array,
    intercepts: Array,
    layouts: Array,
    pools: Array,
    starts: Array,
    keys: Array,
    salts: Array,
) -> tuple[Array, Array]:
    """Each (draws, people): the values of a person's best option and of their own, on the same draws.

    A cell's layout is its criterion's start, first row and last step.
    """
    size, people = len(keys), len(options)
    best, own = np.empty((size, people), np.float32), np.empty((size, people), np.float32)
    totals = np.empty((size, people), np.float32)
    for option in range(len(undrawn)):
        for draw in range(size):
            for person in range(people):
                totals[draw, person] = undrawn[option, person]
        for place in range(edges[option], edges[option + 1]):
            cell = by_option[place]
            pool = pools[starts[cell] : starts[cell + 1]]
            factor, offset, mask = salts[cell, 0], salts[cell, 1], np.uint64(len(pool) - 1)
            start, first_row, last_step = layouts[cell, 0], layouts[cell, 1], layouts[cell, 2]
            for draw in range(size):
                position = pool[_pick(keys[draw], factor, offset, mask)]
                row = np.uint32(first_row) + np.uint32(min(max(position + start, np.float32(0)), last_step))
                for person in range(people):
                    totals[draw, person] += intercepts[row, person] + worths[row, person] * position
        for draw in range(size):
            for person in range(people):
                total = totals[draw, person]
                best[draw, person] = max(best[draw, person], total) if option else total
                if options[person] == option:
                    own[draw, person] = total
    return best, own
