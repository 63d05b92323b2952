"""The default prior over weights. It doubts how even they are, and whether a wide range dilutes one."""

from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from weighup.beliefs.chain import NO_ROWS, LogDensity, accepted, nudged
from weighup.beliefs.polytope import uniform_points
from weighup.beliefs.region import Region, Statement
from weighup.numerics import Array, Random, random_for
from weighup.values.steps import Steps

# A log weight is a normal times the person's spread. Flat weights would have a spread of about 1.2.
SPREAD_OF_THREE, SPREAD_DOUBT = 1.3, 0.4
EVENING, LEAST_SPREAD = 0.42, 0.95  # it falls with this power of the number of criteria
LEXICOGRAPHIC_ABOVE, LEXICOGRAPHIC_GROWTH = 1.3, 0.6  # a tenth of people are more lopsided still
BELOW, ABOVE = 1.35, 0.7  # people ignore a criterion more readily than they dwell on one
# One criterion may outweigh the rest together. Among few, the spread alone often does that.
MOST_DOMINANT, MOST_DOMINANT_FROM = 0.7, 15  # its chance grows with the square of the criteria, up to these
DOMINANCE, DOMINANCE_DOUBT = 0.2, 0.7  # the log of its weight over the rest's
# A criterion's span counts in proportion to (span / range) ** dilution, from 0 to 1.
DILUTION, DILUTION_DOUBT = 0.2, 0.6
OUTLIER_DISCOUNT = 0.5  # off the dilution, since a bad outlier says less of what matters than a stated range
# Onto it, since a level far better than the rest is often the point of the choice: a drug among placebos.
GOOD_OUTLIER_PREMIUM = 0.7
WIDTH_DOUBT = 0.1  # added to a criterion's spread, for each factor of e by which its range is wider
TRAITS = 5  # the first rows of a state, which are these:
SPREAD, DILUTED, WHETHER, WHICH, HOW_DOMINANT = range(TRAITS)
TRAIT_MOVES = ([SPREAD, DILUTED], [WHETHER, WHICH, HOW_DOMINANT])
SWEEPS = 2  # of each move
BURN_IN_SWEEPS = 20  # that take the pool from uniform weights to this prior
POOL = 8192  # samples within the statements, which all interviews share so that the burn-in is paid once


class Reach(NamedTuple):
    """How far a criterion's range reaches beyond the options' span."""

    wideness: float  # how many times wider it is
    stretch: float  # the factor in that which outliers cause
    stretch_up: float  # and the factor in that which those on the better side cause

    @classmethod
    def of(cls, steps: Steps) -> "Reach":
        """A criterion's."""
        return cls(max(1 / steps.width, 1), steps.stretch, steps.stretch_up)

    @classmethod
    def mean_of(cls, reaches: Sequence["Reach"]) -> "Reach":
        """A branch's, from those of its criteria."""
        return cls(*np.mean(reaches, axis=0).tolist())


class LopsidedChain:
    """The state is standard normals: the traits, and then one for each weight that is free to vary."""

    def __init__(
        self, reaches: Sequence[Reach], statements: Sequence[Statement] = (), region: Region | None = None
    ) -> None:
        """`region` is the statements', if there are any."""
        self._region = region
        count = len(reaches)
        self._free: Array = np.arange(count)
        self._lift: Array | None = None
        if region:
            self._free, self._lift = _free_weights(region)
        # How much wider each range is than its span, as a log, and the part of that which outliers cause.
        ratios = np.array(reaches, dtype=np.float32)
        self._wideness, self._stretch, self._stretch_up = np.log(ratios[self._free].T)[:, :, None]
        self._spread = max(LEAST_SPREAD, SPREAD_OF_THREE * (3 / max(count, 3)) ** EVENING)
        chance = MOST_DOMINANT * min(1, count / MOST_DOMINANT_FROM) ** 2
        self._dominant_above = NormalDist().inv_cdf(1 - chance)
        shares = np.linspace(0, 1, len(self._free) + 1).clip(1e-300, 1 - 1e-16)
        self._turns = np.array([NormalDist().inv_cdf(share) for share in shares], dtype=np.float32)[:, None]
        self._log_rest = float(np.log(max(count - 1, 1)))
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
        return state if size <= POOL else self._swept(state, None, NO_ROWS, SWEEPS, random)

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
        # Wholly diluted and with no dominant criterion, so that the weights are just those drawn.
        state[DILUTED] = (1 + OUTLIER_DISCOUNT - DILUTION) / DILUTION_DOUBT
        state[WHETHER] = self._dominant_above
        state[WHETHER] -= random.exponential(0.7, POOL)
        state[WHICH], state[HOW_DOMINANT] = random.standard_normal((2, POOL))
        logs -= logs.mean(axis=0)
        spreads = self._spread + WIDTH_DOUBT * (self._wideness - self._stretch)
        state[TRAITS:] = logs / spreads / np.where(logs < 0, BELOW, ABOVE)
        state = self._swept(state, None, NO_ROWS, BURN_IN_SWEEPS, random)
        # Rounding can leave a few just outside a very thin region.
        allowed = np.flatnonzero((self._walls @ self._weights(state) <= 0).all(axis=0))
        return state.take(np.resize(allowed, POOL), axis=1) if len(allowed) else state

    def _weights(self, state: Array) -> Array:
        """(free weights, samples), on no particular scale."""
        normals = state[TRAITS:]
        stated = self._wideness - self._stretch
        extreme = LEXICOGRAPHIC_GROWTH * np.maximum(state[SPREAD] - LEXICOGRAPHIC_ABOVE, 0)
        spread = self._spread * np.exp(SPREAD_DOUBT * state[SPREAD] + extreme) + WIDTH_DOUBT * stated
        logs = spread * np.minimum(BELOW * normals, ABOVE * normals)
        which = np.where(state[WHETHER] > self._dominant_above, state[WHICH], np.nan)
        dominant = (self._turns[:-1] < which) & (which <= self._turns[1:])
        np.copyto(logs, self._log_rest + DOMINANCE + DOMINANCE_DOUBT * state[HOW_DOMINANT], where=dominant)
        if self._wideness.any():
            dilution = DILUTION + DILUTION_DOUBT * state[DILUTED]
            logs += stated * (1 - dilution.clip(0, 1))
            logs += (self._stretch - self._stretch_up) * (1 - (dilution - OUTLIER_DISCOUNT).clip(0, 1))
            logs += self._stretch_up * (1 - (dilution + GOOD_OUTLIER_PREMIUM).clip(0, 1))
        return np.asarray(np.exp(logs.clip(-20, 40)))

    def _lifted(self, free: Array) -> Array:
        return free if self._lift is None else np.asarray((self._lift.astype(np.float32) @ free).clip(0))

    def _swept(
        self, state: Array, log_likelihood: LogDensity | None, asked: Array, sweeps: int, random: Random
    ) -> Array:
        """Moves each weight in turn, and then the traits, which change them all."""
        free = self._weights(state)
        height = log_likelihood(self._lifted(free)) if log_likelihood else np.zeros(state.shape[1])

        def taken(tried: Array, walls: Array, is_asked: bool) -> Array:
            """Whether each sample keeps these weights. Those that do have their height updated."""
            allowed = (walls @ tried <= 0).all(axis=0)
            if not (log_likelihood and is_asked):
                return np.asarray(allowed)
            new_height = log_likelihood(self._lifted(tried))
            kept = allowed & accepted(new_height - height, random)
            height[:] = np.where(kept, new_height, height)
            return np.asarray(kept)

        for _ in range(sweeps):
            proposal = np.vstack([state[:TRAITS], nudged(state[TRAITS:], np.arange(len(free)), random)])
            kept = np.empty(free.shape, dtype=bool)
            for row, proposed in enumerate(self._weights(proposal)):
                before = free[row].copy()
                free[row] = proposed
                kept[row] = taken(free, self._walls[self._walls[:, row] != 0], row in asked)
                free[row] = np.where(kept[row], proposed, before)
            state[TRAITS:] = np.where(kept, proposal[TRAITS:], state[TRAITS:])
            for rows in TRAIT_MOVES:
                proposal = state.copy()
                proposal[rows] = nudged(state[rows], np.zeros(len(rows), dtype=np.int64), random)
                before, free = free, self._weights(proposal)
                moved = taken(free, self._walls, is_asked=True)
                state[rows] = np.where(moved, proposal[rows], state[rows])
                free = np.where(moved, free, before)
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
    return free, np.where(np.abs(lift) > 1e-12, lift, 0.0)
