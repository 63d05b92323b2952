"""The weights and curves of simulated people. These share no code or formula with the engine's prior."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from weighup.beliefs.priors import UsualCurve
from weighup.numerics import Array, Random
from weighup.values.criteria import Criterion, Form
from weighup.values.tree import ValueTree

GRID = np.linspace(0, 1, 101)  # a taste is drawn at each 1% of the range, and is straight in between
CROWDS = ("mixed", "straight", "curved", "lopsided", "thresholds")
THRESHOLD_SHARE = 0.4  # of the criteria, for someone who has thresholds


@dataclass(frozen=True, eq=False)
class Taste:
    """One person's curve for one criterion, from 0 at the worst level to 1 at the best."""

    places: Array  # rising partial values
    heights: Array

    @classmethod
    def through(cls, places: Array, heights: Array) -> "Taste":
        order = np.argsort(places)
        return cls(places[order], (heights[order] - heights.min()) / (np.ptp(heights) or 1))

    def __call__(self, places: Array) -> Array:
        """Beyond the ends it goes on at slope 1, the way that it was going."""
        first, last = np.sign(np.diff(self.heights)[[0, -1]] + 1e-12)
        below = np.minimum(places - self.places[0], 0)
        above = np.maximum(places - self.places[-1], 0)
        beyond = first * below + last * above
        return np.asarray(np.interp(places, self.places, self.heights) + beyond)


STRAIGHT = Taste(GRID[[0, -1]], GRID[[0, -1]])


def weights_of(crowd: str, criteria: int, random: Random) -> Array:
    if crowd != "lopsided" or criteria == 1:
        return random.dirichlet(np.ones(criteria))
    if random.random() < 0.3:  # nearly lexicographic: each criterion counts for a fraction of the last
        weights = random.uniform(0.15, 0.6) ** np.arange(criteria)
    else:
        weights = np.append(random.uniform(0.7, 4), random.dirichlet(np.ones(criteria - 1)))
    return np.asarray(random.permutation(weights / weights.sum()))


def weights_down(tree: ValueTree, crowd: str, random: Random) -> dict[int, float]:
    """By leaf. The person divides the weight among the parts, and then each part's among its own."""
    weights: dict[int, float] = {}
    for part, share in zip(tree.parts, weights_of(crowd, len(tree.parts), random).tolist(), strict=True):
        within = weights_down(part, crowd, random) if isinstance(part, ValueTree) else {part: 1.0}
        weights |= {leaf: share * weight for leaf, weight in within.items()}
    return weights


def taste_of(crowd: str, criterion: Criterion, usual: UsualCurve | None, random: Random) -> Taste:
    """`usual` is what a learned prior says of the criterion. It takes the place of the crowd's curves."""
    if criterion.form is Form.STATED:
        return STRAIGHT
    if usual and all(map(criterion.has_level, usual.levels)):
        heights = random.normal(usual.means, usual.deviations).clip(0, 1)
        return rated(criterion, usual.levels, heights)
    if criterion.form is Form.UNORDERED:
        return Taste.through(np.array(criterion.knot_values), random.random(len(criterion.labels)))
    if criterion.form is Form.PEAKED:
        return Taste.through(GRID, -(np.abs(GRID - random.random()) ** random.choice([1, 2])))
    if crowd == "curved":
        return SHAPES[random.integers(len(SHAPES))](random)
    return _threshold(random) if crowd == "thresholds" and random.random() < THRESHOLD_SHARE else STRAIGHT


def rated(criterion: Criterion, levels: tuple[float | str, ...], heights: Array) -> Taste:
    """Where everyone agrees on the levels' order, heights that are out of it are sorted."""
    places = criterion.value(np.array([criterion.position(level) for level in levels]))
    if criterion.ordered:
        return Taste.through(np.sort(places), np.sort(heights))
    return Taste.through(places, heights)


def _power(random: Random) -> Taste:
    power = random.uniform(1, 3.5)
    return Taste(GRID, 1 - (1 - GRID) ** power if random.random() < 0.65 else GRID**power)


def _pieces(random: Random) -> Taste:
    count = random.integers(3, 7)
    rises = random.dirichlet(np.full(count, random.uniform(0.6, 4)))
    return Taste.through(np.linspace(0, 1, count + 1), np.append(0, rises.cumsum()))


def _threshold(random: Random) -> Taste:
    """Nearly all the worth lies on one short ramp."""
    start, share = random.uniform(0.1, 0.8), random.uniform(0.7, 0.97)
    ramp = np.clip((GRID - start) / random.uniform(0.03, 0.25), 0, 1)
    return Taste.through(GRID, share * ramp + (1 - share) * GRID)


SHAPES: tuple[Callable[[Random], Taste], ...] = (_power, _pieces, _pieces)
