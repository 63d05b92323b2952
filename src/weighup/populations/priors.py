"""A fitted population as the prior for the next person's interview."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from weighup.beliefs.curve_fitting import summarised
from weighup.beliefs.domains import DOMAINS
from weighup.beliefs.learning import Learned, Shape, blank_prior, fitted_prior
from weighup.beliefs.priors import Prior, UsualCurve
from weighup.errors import InputError, unknown
from weighup.numerics import Array, Random
from weighup.populations.panel import Panel
from weighup.populations.posterior import Posterior
from weighup.populations.worths import Worths
from weighup.values.partworths import PartWorths

NEWCOMERS, DRAWS = 4000, 100  # imagined people, and the draws of the population that they come from
SHRINKAGE = 0.1  # of correlations, which few answers pin down poorly
EDGE = 1e-5  # no weight or utility is taken to be nearer to its limit


def learned_prior(
    panel: Panel,
    posterior: Posterior,
    by: str | None,
    random: Random,
    curves_of: Callable[[Array], dict[str, UsualCurve]],
) -> Learned:
    """Fitted to people who might come next, so the doubt about the population itself widens it."""
    blank = blank_prior(panel.values, len(panel.people))
    classes = len(posterior.hierarchies[0].shares)
    # A second group takes up the skew of the weights' logs.
    shape = Shape(True, max(classes, 2) if DOMAINS[blank.over].GROUPS_ARE_CHEAP else classes, SHRINKAGE)

    def like(members: Array) -> tuple[Prior, Array]:
        samples = _newcomers(posterior, panel.design[:, members], random)
        low, high = DOMAINS[blank.over].limits(blank.ranges)
        unit = ((panel.values.estimates(samples).T - low) / (high - low)).clip(EDGE, 1 - EDGE)
        return fitted_prior(blank, unit, np.ones(len(unit)), shape, seed=0), samples

    prior, samples = like(np.ones(len(panel.people), dtype=bool))
    prior = replace(prior, curves=curves_of(samples))
    if by is not None:
        covariates = {each.name: each for each in panel.covariates}
        if by not in covariates:
            raise InputError(unknown("covariate", by, covariates))
        if covariates[by].is_id(panel.texts[by]):
            raise InputError(f"most people have their own value of {by!r}, so a prior by it would name them")
        levels = zip(covariates[by].levels, covariates[by].members(panel.texts[by]), strict=True)
        # A prior is handed on, so no band may show one person's values.
        bands = {}
        for level, members in levels:
            own = like(members)[0] if members.sum() > 1 else prior
            bands[level] = own.groups
        prior = replace(prior, covariate=by, bands=bands)
    return Learned(prior, len(panel.people), shape, panel.notes)


def _newcomers(posterior: Posterior, design: Array, random: Random) -> Array:
    model, samples = posterior.model, []
    for draw in np.linspace(0, len(posterior.hierarchies) - 1, DRAWS).astype(int):
        alike = design[:, random.integers(design.shape[1], size=NEWCOMERS // DRAWS)]
        samples.append(model.coding.samples(model.values_of(posterior.newcomers(draw, alike, random))))
    return np.hstack(samples)[:, random.permutation(NEWCOMERS)]


def usual_curves(values: PartWorths, samples: Array) -> dict[str, UsualCurve]:
    """By criterion, for these people."""
    # The next person may be asked about a label that no task showed, so its doubt belongs in the prior.
    worths = Worths(PartWorths(tuple(replace(each, occupied=np.zeros(0)) for each in values.steps)))
    return {
        name: summarised([level for owner, level in worths.levels if owner == name], heights)
        for name, steps, heights in zip(
            worths.values.names, worths.values.steps, worths.heights(samples), strict=True
        )
        if steps.count > 1 or not steps.criterion.ordered
    }
