"""Chains over criterion weights."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from weighup.beliefs.chain import NO_ROWS, Chain, LogDensity, accepted
from weighup.beliefs.polytope import uniform_points, walk
from weighup.beliefs.priors import Prior
from weighup.beliefs.region import Region, Statement, region_of
from weighup.numerics import Array, Random, effective_size, random_for, resample

MEMORY_LEFT = 0.35  # moving stops once the samples correlate no more than this with where they began
TAIL_FREEDOM = 4.0  # the degrees of freedom of the Student t, before those added for each dimension
LEAST_ROOT = np.float32(1e-6)  # has a logarithm, and a fourth power in single precision
OUTSIDE_PENALTY = 1e9  # off the log density of a root that is not positive, so that it is refused


class SimplexChain:
    """Over all weights. Uniform weights are normalised exponentials, and the state is their fourth roots.

    Those are nearly Gaussian, and an answer about a ratio is still a flat cut. Moves are Crank-Nicolson
    steps that keep a Student t fitted to the samples (Karamanis and others 2022, pocoMC).
    """

    def __init__(self, criteria: int) -> None:
        self._criteria = criteria

    def state_of(self, weights: Array, random: Random) -> Array:
        return np.asarray(
            (weights * random.standard_gamma(len(weights), weights.shape[1])) ** 0.25, dtype=np.float32
        )

    def start(self, size: int, random: Random) -> Array:
        return np.sqrt(np.sqrt(random.standard_exponential((self._criteria, size), dtype=np.float32)))

    def samples(self, state: Array) -> Array:
        weights = np.square(np.square(np.maximum(state, LEAST_ROOT)))
        weights /= weights.sum(axis=0)
        return np.asarray(weights)

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        dimensions, size = state.shape
        centre = state.mean(axis=1, keepdims=True)
        spread = (state - centre).astype(np.float64)
        factor = np.linalg.cholesky(spread @ spread.T / size + 1e-9 * np.eye(dimensions))
        origin = (np.linalg.inv(factor) @ spread).astype(np.float32)
        factor = factor.astype(np.float32)
        freedom = TAIL_FREEDOM + 4 * dimensions
        shape = (freedom + dimensions) / 2

        def measured(points: Array) -> tuple[Array, Array]:
            """The t's radius term, and the log of the target over the t."""
            roots = factor @ points
            roots += centre
            radius = freedom + np.einsum("ij,ij->j", points, points)
            penalty = np.where(roots.min(axis=0) <= 0, OUTSIDE_PENALTY, 0.0)
            height = log_likelihood(self.samples(roots)) + shape * np.log(radius) - penalty
            np.maximum(roots, LEAST_ROOT, out=roots)
            squares = np.square(roots)
            return radius, height + 3 * np.log(roots).sum(axis=0) - np.einsum("ij,ij->j", squares, squares)

        points = origin.copy()
        step = min(1.0, 5 / np.sqrt(dimensions))
        radius, height = measured(points)
        for _ in range(10 + 2 * dimensions):
            scale = np.sqrt(radius / (2 * random.standard_gamma(shape, size, dtype=np.float32)))
            proposal = random.standard_normal(points.shape, dtype=np.float32)
            proposal *= np.float32(step) * scale
            proposal += np.float32(np.sqrt(1 - step**2)) * points
            new_radius, new_height = measured(proposal)
            taken = accepted(new_height - height, random)
            points = np.where(taken, proposal, points)
            radius, height = np.where(taken, new_radius, radius), np.where(taken, new_height, height)
            if np.vdot(points, origin) < MEMORY_LEFT * points.size:
                break
            step = min(1.0, step * np.exp(2 * (taken.mean() - 0.25)))
        return np.asarray(centre + factor @ points)


class RegionChain:
    """Over the weights that statements allow. Each hit-and-run step is a Metropolis proposal."""

    def __init__(self, region: Region) -> None:
        self._region, _ = uniform_points(region, 1, random_for(0, 0, "rounding"))

    def start(self, size: int, random: Random) -> Array:
        region, points = uniform_points(self._region, size, random)
        back = np.linalg.pinv(self._region.basis, rcond=1e-14)
        centre = back @ (region.origin - self._region.origin)
        return np.asarray(centre[:, None] + back @ region.basis @ points, dtype=np.float32)

    def samples(self, state: Array) -> Array:
        return self._region.weights(state).astype(np.float32)

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        if not len(state):
            return state
        centre = state.mean(axis=1, keepdims=True)
        spread = (state - centre).astype(np.float64)
        # Answers make the belief long and thin, so steps follow its own axes, not the region's.
        variances, axes = np.linalg.eigh(spread @ spread.T / spread.shape[1])
        scales = np.sqrt(variances + 1e-9)
        region = self._region.moved(centre[:, 0], axes * scales)
        origin = ((axes / scales).T @ spread).astype(np.float32)
        points, height = origin.copy(), log_likelihood(self.samples(state))
        for _ in range(12):
            for axis in range(len(points)):
                before = points[axis].copy()
                walk(region, points, np.array([axis]), 1, random)
                new_height = log_likelihood(region.weights(points).astype(np.float32))
                taken = accepted(new_height - height, random)
                points[axis] = np.where(taken, points[axis], before)
                height = np.where(taken, new_height, height)
            if np.vdot(points, origin) < MEMORY_LEFT * points.size:
                break
        return np.asarray(centre + (axes * scales) @ points, dtype=np.float32)


def uniform_chain(statements: Sequence[Statement], criteria: int) -> Chain:
    """Whichever of the two above suits."""
    return RegionChain(region_of(statements, criteria)) if statements else SimplexChain(criteria)


class DensityChain:
    """A uniform chain, with another density in place of the uniform one."""

    def __init__(self, uniform: Chain, density: LogDensity) -> None:
        self._uniform = uniform
        self._density = density

    def start(self, size: int, random: Random) -> Array:
        """From uniform weights, raising the density's power from 0 to 1 in steps that the sample can bear."""
        state = self._uniform.start(size, random)
        power = 0.0
        while power < 1:
            heights = self._density(self.samples(state)).astype(np.float64)
            heights -= heights.max()
            rise = 1 - power
            while effective_size(np.exp(rise * heights)) < size / 2:
                rise *= 0.7
            power += rise
            state = state.take(resample(np.exp(rise * heights), size, random), axis=1)
            state = self._uniform.move(state, partial(_scaled, self._density, power), NO_ROWS, random)
        return state

    def samples(self, state: Array) -> Array:
        return self._uniform.samples(state)

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        return self._uniform.move(
            state, lambda weights: log_likelihood(weights) + self._density(weights), rows, random
        )


class PriorChain(DensityChain):
    """With a stated or learned prior, which can often be drawn from directly."""

    def __init__(self, uniform: Chain, prior: Prior) -> None:
        super().__init__(uniform, prior.log_density_of_weights)
        self._prior = prior

    def start(self, size: int, random: Random) -> Array:
        if isinstance(self._uniform, SimplexChain):
            for factor in (1, 3, 8) if self._prior.skewed else (3, 8):
                weights = self._prior.draw_weights(factor * size, random)
                if weights is not None and weights.shape[1] >= size:
                    return self._uniform.state_of(weights[:, :size], random)
        return super().start(size, random)


def _scaled(density: LogDensity, power: float, weights: Array) -> Array:
    return power * density(weights)
