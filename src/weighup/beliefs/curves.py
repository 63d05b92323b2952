"""The prior over the shape of one criterion's curve, as a function of standard normals."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from weighup.numerics import Array, kernel, quick_exp
from weighup.values.criteria import Form
from weighup.values.steps import Steps

# These describe the log of a curve's slope. docs/questions.md compares their curves with real ones.
STRAIGHT_BELOW = -0.6  # a person whose normal for curviness is lower has no bends at all
CURVINESS = 0.9  # for each standard deviation above that
CONCAVITY = 0.8  # the usual fall from the worst level to the best
SHARED_BEND, OWN_BEND = 0.8, 0.9
ROUGHNESS, ROUGH_LENGTH = 0.6, 0.25  # the noise's standard deviation, and its correlation length
STEEP_PLACES = 0.75  # that a person has on average, among all their curves
LEAST_STEEP, MOST_STEEP = 0.06, 0.3  # a curve's chance of having one
STEEP_SHARED = 0.5  # of the variance of the normal that decides it; some people have many
# Its worth, as a multiple of the rest of the curve's, for each standard deviation to spare.
STEEP_GROWTH = 15.0
STEEP_WIDTH, STEEP_WIDTH_DOUBT = 0.04, 1.0  # from a deadline to a gentle S
UNUSUAL_SPREAD = 1.5  # of the curves of someone unlike the people that were learned from
OUTER_DOUBT, OUTER_FLATTENING = 0.3, 0.1  # for each factor of e by which a step reaches beyond the span
MOST_BEYOND = 3.0  # such factors


class Traits(NamedTuple):
    """What one person's curves have in common. Each is (samples,)."""

    curviness: Array  # 0 for straight lines
    bend: Array
    steepness: Array  # a curve has a steep place if this and its own part come to more than 0
    usual: Array  # 1 for someone like the people that were learned from, and 0 for the broad share

    @classmethod
    def of(cls, normals: Array, criteria: int, unusual_above: float) -> "Traits":
        curviness = np.float32(CURVINESS) * np.maximum(normals[0] - STRAIGHT_BELOW, 0)
        chance = min(max(STEEP_PLACES / criteria, LEAST_STEEP), MOST_STEEP)
        steepness = STEEP_SHARED**0.5 * normals[2] + NormalDist().inv_cdf(chance)
        return cls(curviness, normals[1], steepness, (normals[3] < unusual_above).astype(np.float32))


TRAITS = len(Traits._fields)  # the normals that they take


@dataclass(frozen=True, eq=False)
class Curve(ABC):
    """`lean` and `spread` adapt it to a population. See curve_fitting.py."""

    steps: Steps
    lean: Array
    spread: float = 1.0

    @property
    @abstractmethod
    def normals(self) -> int:
        """How many of its own it takes."""

    @abstractmethod
    def worths(self, normals: Array, traits: Traits) -> Array:
        """(steps, samples), scaled so that the span is worth what it would be on a straight line."""

    def lean_basis(self, places: Array) -> Array:
        """(lean, parameters): the leans that a mean curve known at these places can tell apart."""
        return np.eye(len(self.lean))

    def _leaning(self, normals: Array, traits: Traits) -> Array:
        lean = self.lean.astype(np.float32)[:, None]
        return np.asarray(normals + traits.usual * (lean + np.float32(self.spread - 1) * normals))

    def _from_heights(self, heights: Array) -> Array:
        return np.asarray(np.diff(heights, axis=0) / (np.ptp(heights, axis=0) + np.float32(1e-20)))


def curve_for(steps: Steps) -> Curve:
    if steps.criterion.form is Form.UNORDERED:
        return Likings(steps, np.zeros(len(steps.knots)))
    if steps.criterion.form is Form.PEAKED:
        return Peak(steps, np.zeros(Peak.NORMALS))
    return Rise(steps, np.zeros(steps.count)) if steps.count > 1 else Line(steps, np.zeros(0))


class Line(Curve):
    """One step, about which there is nothing to learn."""

    @property
    def normals(self) -> int:
        return 0

    def worths(self, normals: Array, traits: Traits) -> Array:
        return np.ones((1, normals.shape[1]), dtype=np.float32)


class Likings(Curve):
    """Each label is liked independently."""

    @property
    def normals(self) -> int:
        return len(self.steps.knots)

    def worths(self, normals: Array, traits: Traits) -> Array:
        return self._from_heights(self._leaning(normals, traits))


class Peak(Curve):
    """Worth falls with a power of the distance from the best level, more on one side than the other."""

    NORMALS = 3
    POWER, POWER_SPREAD, TILT_SPREAD = 1.2, 0.35, 0.35

    @property
    def normals(self) -> int:
        return self.NORMALS

    def worths(self, normals: Array, traits: Traits) -> Array:
        from scipy.special import ndtr

        where, power, tilt = self._leaning(normals, traits)
        distances = self.steps.knots.astype(np.float32)[:, None] - ndtr(where)
        logs = np.float32(self.POWER) * np.exp(self.POWER_SPREAD * power) * np.log(np.abs(distances) + 1e-6)
        return self._from_heights(-np.exp(logs + self.TILT_SPREAD * tilt * np.sign(distances)))


class Rise(Curve):
    """A bend that the person's curves share, one of its own, roughness, and now and then a steep place."""

    @property
    def normals(self) -> int:
        return 4 + self.steps.count

    def worths(self, normals: Array, traits: Traits) -> Array:
        lean, spread = self.lean.astype(np.float32), np.float32(self.spread)
        worths = _rise(np.ascontiguousarray(normals), *traits, lean, spread, *self._layout)
        if (beyond := np.flatnonzero(self.steps.most_beyond)).size:
            most = self.steps.most_beyond[beyond, None] * self.steps.swing(worths)
            worths[beyond] = np.minimum(worths[beyond], most)
            worths *= self.steps.width / self.steps.swing(worths, *self.steps.span)
        return worths

    def lean_basis(self, places: Array) -> Array:
        """The slope leans by one amount between each two places."""
        edges = np.concatenate([[-np.inf], np.sort(places)[1:-1], [np.inf]])
        within = np.diff(np.clip(self.steps.knots[:, None], edges[:-1], edges[1:]), axis=0)
        return np.asarray(within / within.sum(axis=1, keepdims=True))

    @cached_property
    def _layout(self) -> tuple[Array, ...]:
        """The arrays that `_rise` takes last."""
        steps, knots = self.steps, self.steps.knots
        # The span has at least half of this axis, so that a curve can bend within even a narrow one.
        within = (knots.clip(*steps.span) - steps.span[0]) / steps.width
        axis = ((knots - knots[0]) / np.ptp(knots) + within) / 2
        middles = (axis[1:] + axis[:-1]) / 2
        memories = np.append(0, np.exp(-np.diff(middles) / ROUGH_LENGTH))
        beyond = np.log1p(
            np.maximum(steps.span[0] - knots[:-1], knots[1:] - steps.span[1]).clip(0) / steps.width
        )
        beyond = np.minimum(beyond, MOST_BEYOND)
        spanned = steps.shares(steps.span[1]) / steps.width
        layout = np.diff(knots), axis, _steep_axis(steps, axis), memories, beyond, spanned
        return tuple(each.astype(np.float32) for each in layout)


def _steep_axis(steps: Steps, axis: Array) -> Array:
    """A steep place is equally likely anywhere on it. Bids gather near deadlines, so short gaps gain."""
    marks = np.union1d([0, 1], np.interp(steps.occupied, steps.knots, axis))
    stretched = np.append(0, np.sqrt(np.diff(marks)).cumsum())
    return np.asarray(np.interp(axis, marks, stretched / stretched[-1]))


@kernel
def _rise(
    normals: Array,
    curviness: Array,
    shared_bend: Array,
    steepness: Array,
    usual: Array,
    lean: Array,
    spread: np.float32,
    lengths: Array,
    axis: Array,
    steep_axis: Array,
    memories: Array,
    beyond: Array,
    spanned: Array,
) -> Array:
    size, zero, one, half = normals.shape[1], np.float32(0), np.float32(1), np.float32(0.5)
    worths = np.empty((len(lengths), size), np.float32)
    bends, amounts, strengths, places, sharpnesses, edges, noises, totals = np.zeros((8, size), np.float32)
    own_bend, own_steepness, where, sharpness = normals[0], normals[1], normals[2], normals[3]
    for sample in range(size):
        own_spread = spread if usual[sample] else np.float32(UNUSUAL_SPREAD)
        amounts[sample] = curviness[sample] * own_spread
        bend = np.float32(SHARED_BEND) * shared_bend[sample] + np.float32(OWN_BEND) * own_bend[sample]
        bends[sample] = bend - np.float32(CONCAVITY)
        steep = steepness[sample] + np.float32((1 - STEEP_SHARED) ** 0.5) * own_steepness[sample]
        strengths[sample] = np.float32(STEEP_GROWTH) * min(own_spread, one) ** 2 * max(steep, zero)
        # Nearly the normal distribution function, so that every place is about as likely.
        places[sample] = half + np.float32(1.1) * _soft_step(where[sample] / np.float32(1.25))
        sharpnesses[sample] = quick_exp(np.float32(STEEP_WIDTH_DOUBT) * sharpness[sample]) / np.float32(
            STEEP_WIDTH
        )
        edges[sample] = _soft_step(-places[sample] * sharpnesses[sample])
    for step in range(len(lengths)):
        fresh, worth, end = normals[4 + step], worths[step], axis[step + 1]
        middle, per_axis = (axis[step] + end) * half - half, one / (end - axis[step] + np.float32(1e-6))
        memory, renewal = memories[step], np.float32(np.sqrt(one - memories[step] ** 2))
        doubt, fall = np.float32(OUTER_DOUBT) * beyond[step], np.float32(OUTER_FLATTENING) * beyond[step]
        length, own_lean, share, steep_end = lengths[step], lean[step], spanned[step], steep_axis[step + 1]
        for sample in range(size):
            noise = memory * noises[sample] + renewal * fresh[sample]
            log_slope = bends[sample] * middle + np.float32(ROUGHNESS) * noise + doubt * fresh[sample] - fall
            edge = _soft_step((steep_end - places[sample]) * sharpnesses[sample])
            steep = one + strengths[sample] * max(edge - edges[sample], zero) * per_axis
            worth[sample] = length * steep * quick_exp(amounts[sample] * log_slope + usual[sample] * own_lean)
            noises[sample], edges[sample] = noise, edge
            totals[sample] += share * worth[sample]
    for sample in range(size):
        totals[sample] = one / totals[sample]
    for step in range(len(lengths)):
        worth = worths[step]
        for sample in range(size):
            worth[sample] *= totals[sample]
    return worths


@kernel
def _soft_step(x: np.float32) -> np.float32:
    """From −½ to ½."""
    return np.float32(0.5) * x / np.float32(np.sqrt(np.float32(1) + x * x))
