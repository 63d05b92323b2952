"""The broad part that every prior keeps, so that an unusual person is not overruled."""

from dataclasses import replace

import numpy as np

from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.priors import Prior
from weighup.numerics import Array

LEAST_BROAD = 0.05  # for a prior that states no broad share
LOPSIDED_SPREAD = 2.0  # of log weights; flat ones have about 1.2
CAUTIOUS = 0.03  # the share of people who run hardly any risk of the worst outcome
WIDER_SHARES, WIDER_DEVIATIONS = (0.6, 0.35), (0.02, 0.1)  # of the broad share, and of each range
ORDINARY_RISK = 0.03  # every prior has room for people who refuse risks above this


def with_unusual_weights(prior: Prior, widths: Array) -> Prior:
    """Half of the broad share is lopsided, and does not take a wide range to dilute a weight.

    `widths` holds the span of each criterion's options, as a share of its range.
    """
    broad = prior.broad or LEAST_BROAD
    wideness = -np.log(np.minimum(widths, 1))
    variances = LOPSIDED_SPREAD**2 + (wideness / 2) ** 2
    lopsided = Gaussians(np.array([broad / 2]), wideness[None] / 2, np.diag(variances)[None])
    return replace(prior, broad=broad, unusual=lopsided)


def with_broad_share(prior: Prior) -> Prior:
    return replace(prior, broad=prior.broad or LEAST_BROAD)


def with_wider_groups(prior: Prior) -> Prior:
    """For health states. People spread evenly far below death would outweigh everyone else's mild state.

    A skewed prior's broad part is centred on its own mean already.
    """
    if prior.skewed:
        return with_broad_share(prior)
    broad = prior.broad or LEAST_BROAD
    mean, variances = prior.groups.moments()
    covariances = np.array([np.diag(np.maximum(4 * variances, width**2)) for width in WIDER_DEVIATIONS])
    wider = Gaussians(broad * np.array(WIDER_SHARES), np.array([mean] * len(covariances)), covariances)
    return replace(prior, broad=broad * (1 - sum(WIDER_SHARES)), unusual=wider)


def cautious_groups(prior: Prior, least_risk: float) -> Gaussians | None:
    """People whose utilities are so near the top that they refuse even the problem's least risk."""
    if least_risk >= ORDINARY_RISK:
        return None
    count = len(prior.names)
    if prior.skewed:
        log_odds = -np.log(least_risk)
        centres, deviations = np.array([0.8 * log_odds]), np.array([0.35 * log_odds])
    else:
        # Normals at the top, each ten times as wide as the last, make every scale about as likely.
        deviations = 2 * least_risk * 10.0 ** np.arange(np.ceil(np.log10(ORDINARY_RISK / least_risk)))
        centres = np.ones(len(deviations))
    return Gaussians(
        np.full(len(centres), CAUTIOUS / len(centres)),
        np.repeat(centres[:, None], count, axis=1),
        deviations[:, None, None] ** 2 * np.eye(count),
    )


def is_cautious(utilities: Array, ranges: Array, least_risk: float) -> bool:
    """Whether the cautious groups already stand for someone with these utilities."""
    below_top = (ranges[1] - utilities) / (ranges[1] - ranges[0])
    return least_risk < ORDINARY_RISK and bool((below_top < ORDINARY_RISK).all())
