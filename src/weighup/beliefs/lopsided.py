"""The default prior over weights. It doubts how even they are, and whether a wide range dilutes one."""

from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist

import numpy as np

from weighup.beliefs.chain import LogDensity, accepted, nudged
from weighup.beliefs.polytope import uniform_points
from weighup.beliefs.region import Region, Statement
from weighup.numerics import Array, Random, random_for
from weighup.values.steps import Steps

# A log weight is a normal times the person's spread. Flat weights would have a spread of about 1.2.
SPREAD, SPREAD_DOUBT = 0.8, 0.45
LEXICOGRAPHIC_ABOVE, LEXICOGRAPHIC_GROWTH = 1.3, 0.6  # a tenth of people are more lopsided still
BELOW, ABOVE = 1.2, 0.8  # people ignore a criterion more readily than they dwell on one
DOMINANT, MOST_DOMINANT = 0.03, 0.6  # a criterion's chance of standing out, and the most expected to
DOMINANCE = 1.1  # by a power of the number of criteria
# A criterion's span counts in proportion to (span / range) ** dilution, from 0 to 1.
DILUTION, DILUTION_DOUBT = 0.2, 0.6
OUTLIER_DISCOUNT = 0.5  # off the dilution, since an outlier says less of what matters than a stated range
WIDTH_DOUBT = 0.1  # added to a criterion's spread, for each factor of e by which its range is wider
TRAITS = 2  # rows of a state: the normals of the spread and of the dilution
START_HEAVIEST = 0.5  # a log weight that does not stand out, so that its normal is easy to find exactly
SWEEPS, BURN_IN_SWEEPS, POOL = 2, 20, 8192


class LopsidedChain:
    """The state is standard normals: the traits, and then one for each weight that is free to vary."""

    def __init__(
        self, steps: Sequence[Steps], statements: Sequence[Statement] = (), region: Region | None = None
    ) -> None:
        """`region` is the statements', if there are any."""
        self._region, count = region, len(steps)
        self._free: Array = np.arange(count)
        self._lift: Array | None = None
        if region:
            self._free, self._lift = _free_weights(region)
        # How much wider each range is than its span, as a log, and the part of that which outliers cause.
        ratios = np.array([(max(1 / each.width, 1), each.stretch) for each in steps], dtype=np.float32)
        self._wideness, self._stretch = np.log(ratios[self._free].T)[:, :, None]
        self._dominant_above = np.float32(NormalDist().inv_cdf(1 - min(DOMINANT, MOST_DOMINANT / count)))
        self._dominance = np.float32(DOMINANCE * np.log(count))
        self._walls = np.zeros((0, count), dtype=np.float32)
        if self._lift is not None:
            # Weights sum to 1, so each statement holds for any multiple of them too.
            rows = np.vstack([*(each.rows - each.bounds[:, None] for each in statements), -np.eye(count)])
            walls = rows @ self._lift
            binding = walls.max(axis=1) > 1e-9 * np.abs(rows).max(axis=1)
            self._walls = walls[binding].astype(np.float32)

    def start(self, size: int, random: Random) -> Array:
        if not len(self._walls):
            return random.standard_normal((TRAITS + len(self._free), size), dtype=np.float32)
        state = self._pool.take(np.resize(random.permutation(POOL), size), axis=1)
        return state if size <= POOL else self._swept(state, None, np.arange(0), SWEEPS, random)

    def samples(self, state: Array) -> Array:
        weights = self._lifted(self._weights(state))
        return np.asarray(weights / weights.sum(axis=0))

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        """The likelihood gets weights that do not sum to 1."""
        asked = rows if self._lift is None else np.flatnonzero(np.abs(self._lift[rows]).sum(axis=0) > 1e-12)
        return self._swept(state.copy(), log_likelihood, asked, SWEEPS, random)

    @cached_property
    def _pool(self) -> Array:
        """Starts from uniform weights, which are sure to be allowed. All interviews share it."""
        assert self._region
        random = random_for(0, 0, "pool")
        region, points = uniform_points(self._region, POOL, random)
        logs = np.log(region.weights(points)[self._free] + 1e-30)
        state = np.zeros((TRAITS + len(self._free), POOL), dtype=np.float32)
        state[1] = (1 + OUTLIER_DISCOUNT - DILUTION) / DILUTION_DOUBT
        normals = np.linspace(-60, 12, 7201, dtype=np.float32)
        for row, own in enumerate(logs - logs.max(axis=0) + START_HEAVIEST):
            reached = self._log_weights(state[:TRAITS, :1], normals[None], slice(row, row + 1))[0]
            state[TRAITS + row] = np.interp(own, reached, normals)
        state = self._swept(state, None, np.arange(0), BURN_IN_SWEEPS, random)
        # Rounding can leave a few just outside a very thin region.
        allowed = np.flatnonzero((self._walls @ self._weights(state) <= 0).all(axis=0))
        return state.take(np.resize(allowed, POOL), axis=1) if len(allowed) else state

    def _log_weights(self, traits: Array, normals: Array, rows: slice) -> Array:
        extreme = LEXICOGRAPHIC_GROWTH * np.maximum(traits[0] - LEXICOGRAPHIC_ABOVE, 0)
        stated, stretch = self._wideness[rows] - self._stretch[rows], self._stretch[rows]
        spread = SPREAD * np.exp(SPREAD_DOUBT * traits[0] + extreme) + WIDTH_DOUBT * stated
        dilution = DILUTION + DILUTION_DOUBT * traits[1]
        undiluted = stated * (1 - dilution.clip(0, 1)) + stretch * (
            1 - (dilution - OUTLIER_DISCOUNT).clip(0, 1)
        )
        skewed = np.minimum(BELOW * normals, ABOVE * normals)
        dominance = self._dominance * np.sqrt(np.maximum(normals - self._dominant_above, 0))
        return np.asarray(spread * skewed + dominance + undiluted)

    def _weights(self, state: Array, rows: slice = slice(None)) -> Array:
        return np.asarray(np.exp(self._log_weights(state[:TRAITS], state[TRAITS:][rows], rows).clip(-20, 40)))

    def _lifted(self, free: Array) -> Array:
        return free if self._lift is None else np.asarray((self._lift.astype(np.float32) @ free).clip(0))

    def _swept(
        self, state: Array, log_likelihood: LogDensity | None, asked: Array, sweeps: int, random: Random
    ) -> Array:
        """Moves each weight in turn, and then the traits, which change them all."""
        free = self._weights(state)
        height = log_likelihood(self._lifted(free)) if log_likelihood else np.zeros(state.shape[1])

        def taken(walls: Array, is_asked: bool) -> Array:
            """Whether to keep what `free` now holds."""
            allowed = (walls @ free <= 0).all(axis=0)
            if not (log_likelihood and is_asked):
                return np.asarray(allowed)
            new_height = log_likelihood(self._lifted(free))
            kept = allowed & accepted(new_height - height, random)
            height[:] = np.where(kept, new_height, height)
            return np.asarray(kept)

        for _ in range(sweeps):
            proposal = np.vstack([state[:TRAITS], nudged(state[TRAITS:], np.arange(len(free)), random)])
            kept = np.empty(free.shape, dtype=bool)
            for row, proposed in enumerate(self._weights(proposal)):
                before, free[row] = free[row].copy(), proposed
                kept[row] = taken(self._walls[self._walls[:, row] != 0], row in asked)
                free[row] = np.where(kept[row], proposed, before)
            state[TRAITS:] = np.where(kept, proposal[TRAITS:], state[TRAITS:])
            proposal = np.vstack(
                [nudged(state[:TRAITS], np.zeros(TRAITS, dtype=np.int64), random), state[TRAITS:]]
            )
            before, free = free, self._weights(proposal)
            moved = taken(self._walls, True)
            state[:TRAITS], free = (
                np.where(moved, proposal[:TRAITS], state[:TRAITS]),
                np.where(moved, free, before),
            )
        return state


def _free_weights(region: Region) -> tuple[Array, Array]:
    """Some weights that fix the others under the stated equalities, and the matrix that gives them all."""
    count = len(region.origin)
    if region.dimensions == count - 1:
        return np.arange(count), np.eye(count)
    from scipy.linalg import qr

    directions = np.linalg.qr(np.column_stack([region.origin, region.basis]))[0]
    free = np.sort(qr(directions.T, pivoting=True)[2][: directions.shape[1]])
    lift = directions @ np.linalg.inv(directions[free])
    return free, lift * (np.abs(lift) > 1e-12)
