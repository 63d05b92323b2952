"""A few values and weights that stand for an uncertain figure in an average."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from weighup.decisions.measurements import Beta, Measurement, normal_scores
from weighup.numerics import Array, random_for

QUANTILES = 4096  # stand for a distribution, and are far more than the levels taken from them
GRID_POINTS, MOST_ON_GRID = 32, 2  # along each figure, and figures; a grid over more would be too coarse
DRAWS_TO_A_LEVEL = 16  # so that no level rests on one draw


def joint_rule(figures: Sequence[Measurement], sobol_points: int) -> tuple[list[Array], Array]:
    """Each of these independent figures' values at some points, and the points' weights.

    `sobol_points` is a power of 2, and is their number where there are too many figures for a grid.
    """
    if len(figures) > MOST_ON_GRID:
        places = _sobol_places(len(figures), sobol_points)
        values = [_levels(figure, sobol_points)[own] for figure, own in zip(figures, places, strict=True)]
        return values, np.full(sobol_points, 1 / sobol_points)
    rules = [gauss_rule(figure, GRID_POINTS) for figure in figures]
    grids = np.meshgrid(*(values for values, _ in rules))
    weights = np.prod(np.meshgrid(*(weights for _, weights in rules)), axis=0).ravel()
    return [grid.ravel() for grid in grids], weights


@lru_cache(maxsize=32)
def _sobol_places(dimensions: int, count: int) -> Array:
    """(dimensions, count). Each row has every number below the count once."""
    from scipy.stats import qmc

    points = qmc.Sobol(dimensions, seed=random_for(0, 0, "sobol")).random(count)
    return np.asarray(points.T * count).astype(int)


@lru_cache(maxsize=128)
def _levels(figure: Measurement, count: int) -> Array:
    """Rising and equally likely, with the figure's mean."""
    levels = figure.at(normal_scores(count))
    if levels is None:
        draws = np.sort(figure.draw(count * DRAWS_TO_A_LEVEL, random_for(0, 0, "levels")))
        levels = draws.reshape(count, -1).mean(axis=1)
    if levels.min() >= 0:  # a shift could take the lowest below 0
        return np.asarray(levels * figure.mean / levels.mean())
    return np.asarray(levels + figure.mean - levels.mean())


@lru_cache(maxsize=4096)
def gauss_rule(figure: Measurement, count: int) -> tuple[Array, Array]:
    """Values and weights that give the mean of any polynomial of degree below 2 × count.

    That is exact for a beta. Any other distribution is first cut into quantiles, which keep its mean.
    """
    if count == 1:
        return np.array([figure.mean]), np.ones(1)
    centres, links = _of_beta(figure, count) if isinstance(figure, Beta) else _of_quantiles(figure, count)
    # Golub and Welsch (1969), from the recurrence of the distribution's orthogonal polynomials.
    values, vectors = np.linalg.eigh(np.diag(centres) + np.diag(links, 1) + np.diag(links, -1))
    return values, vectors[0] ** 2


def _of_beta(figure: Beta, count: int) -> tuple[Array, Array]:
    """Jacobi's recurrence, from the beta's canonical moments, which is stable for any counts."""
    alpha, total = figure.alpha, figure.alpha + figure.beta
    steps = np.arange(count)
    odd = (alpha + steps) / (total + 2 * steps)
    even = np.concatenate([[0.0], steps[1:] / (total + 2 * steps[1:] - 1)])
    rises = odd * (1 - even)
    falls = even * (1 - np.concatenate([[0.0], odd[:-1]]))
    return rises + falls, np.sqrt(rises[:-1] * falls[1:])


def _of_quantiles(figure: Measurement, count: int) -> tuple[Array, Array]:
    """Lanczos's method."""
    levels = figure.at(normal_scores(QUANTILES))
    levels = figure.reference() if levels is None else levels
    apart = levels - levels.mean()
    basis = [np.full(len(levels), len(levels) ** -0.5)]
    centres, links = [0.0], []
    for _ in range(count - 1):
        known = np.array(basis)
        following = apart * basis[-1]
        following -= known.T @ (known @ following)
        if (length := float(np.linalg.norm(following))) <= 1e-12 * abs(figure.mean):
            break
        basis.append(following / length)
        links.append(length)
        centres.append(float(apart @ basis[-1] ** 2))
    return np.array(centres) + figure.mean, np.array(links)
