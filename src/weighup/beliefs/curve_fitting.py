"""Adapts the prior over curves to what is known of a population's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from weighup.beliefs.curves import TRAITS, Curve, Traits, curve_for
from weighup.beliefs.priors import UsualCurve
from weighup.numerics import Array, random_for
from weighup.values.steps import Steps

PEOPLE = 1500  # imagined, and the same at every trial, so that the fit is smooth
RESTRAINT = 0.01  # on the lean and the log of the spread, against a miss in the mean curve
LEAST_SPREAD, MOST_SPREAD = 0.15, 2.0  # so that a fit to few people makes curves neither all alike nor wild


def fitted_curves(all_steps: Sequence[Steps], usual: Mapping[str, UsualCurve]) -> list[Curve]:
    """The prior over each criterion's curve, adapted wherever a population's is known."""
    curves = []
    for steps in all_steps:
        curve = curve_for(steps)
        if curve.normals and steps.criterion.name in usual:
            curve = _fitted(curve, usual[steps.criterion.name], len(all_steps))
        curves.append(curve)
    return curves


def summarised(levels: Sequence[float | str], heights: Array, weights: Array | None = None) -> UsualCurve:
    """From (levels, people) heights. Each person's are rescaled to run from 0 to 1."""
    heights = (heights - heights.min(axis=0)) / (np.ptp(heights, axis=0) + 1e-30)
    mean = np.average(heights, axis=1, weights=weights)
    variances = np.average((heights - mean[:, None]) ** 2, axis=1, weights=weights)
    return UsualCurve(tuple(levels), tuple(mean.clip(0, 1).tolist()), tuple(np.sqrt(variances).tolist()))


def _fitted(curve: Curve, usual: UsualCurve, criteria: int) -> Curve:
    """With the lean and spread that come nearest to the population's means and deviations."""
    from scipy.optimize import least_squares

    criterion = curve.steps.criterion
    # A prior can come from a version of the problem that had other labels.
    kept = [k for k, level in enumerate(usual.levels) if criterion.has_level(level)]
    if len(kept) < 2 or (criterion.ordered and len(kept) < len(usual.levels)):
        return curve
    levels = [usual.levels[k] for k in kept]
    places = criterion.value(np.array([criterion.position(level) for level in levels]))
    shares, basis = curve.steps.shares(places), curve.lean_basis(places)
    normals = random_for(0, 0, "curve").standard_normal((TRAITS + curve.normals, PEOPLE), np.float32)
    traits, own = Traits.of(normals, criteria, np.inf), normals[TRAITS:]

    def adapted(parameters: Array) -> Curve:
        spread = float(np.clip(np.exp(parameters[0]), LEAST_SPREAD, MOST_SPREAD))
        return replace(curve, lean=basis @ parameters[1:], spread=spread)

    def misses(parameters: Array) -> Array:
        found = summarised(levels, shares @ adapted(parameters).worths(own, traits))
        in_mean = np.subtract(found.means, np.take(usual.means, kept))
        in_deviation = np.mean(found.deviations) - np.take(usual.deviations, kept).mean()
        return np.concatenate([in_mean, [2 * in_deviation], RESTRAINT * parameters])

    def slopes(parameters: Array) -> Array:
        """By wide differences, since the curves are in single precision."""
        here = misses(parameters)
        nudge = 0.02
        return np.transpose(
            [(misses(parameters + each) - here) / nudge for each in nudge * np.eye(len(parameters))]
        )

    return adapted(least_squares(misses, np.zeros(1 + basis.shape[1]), slopes, ftol=1e-3, max_nfev=20).x)
