"""What has moved between an earlier belief and one that allows for a change."""

from typing import NamedTuple

import numpy as np

from weighup.analysis.estimates import Estimate, estimates
from weighup.beliefs.belief import FallibleBelief
from weighup.beliefs.loosened import LoosenedBelief, names_asked
from weighup.numerics import Array

SURE_OF_DIRECTION = 0.9  # a move that is less sure than this could well be the other way


class Move(NamedTuple):
    """Of one weight or utility."""

    name: str
    before: Estimate
    now: Estimate
    is_up: bool
    chance: float  # that it went that way, if the person has changed


def names_known(belief: FallibleBelief) -> set[int]:
    """The numbers of the weights or utilities that the answers which most likely hold are about."""
    return names_asked(belief, (belief.likeliest if isinstance(belief, LoosenedBelief) else belief).answers)


def moves(before: FallibleBelief, now: LoosenedBelief) -> list[Move]:
    """Among those asked about both times, the surest first. Any other has only left or rejoined the prior."""
    model, has_changed = now.decision.model, now.has_changed
    old = model.estimates(before.samples, undiluted=True)
    new = model.estimates(now.samples[:, has_changed], undiluted=True)
    weights = now.weights[has_changed] / now.weights[has_changed].sum()
    old_estimates = estimates(before, undiluted=True)
    new_estimates = estimates(now, undiluted=True)
    found = []
    for row in sorted(names_known(before) & names_asked(now, now.answers)):
        name = model.names[row]
        up = float(_share_below(old[row], before.weights, new[row]) @ weights)
        move = Move(name, old_estimates[name], new_estimates[name], up > 0.5, max(up, 1 - up))
        if move.chance >= SURE_OF_DIRECTION and move.is_up == (move.now.mean > move.before.mean):
            found.append(move)
    return sorted(found, key=lambda move: -move.chance)


def _share_below(values: Array, weights: Array, levels: Array) -> Array:
    """The weight of the values below each level. A tie counts half."""
    order = np.argsort(values)
    totals = np.append(0, np.cumsum(weights[order]))
    below = totals[np.searchsorted(values[order], levels, side="left")]
    up_to = totals[np.searchsorted(values[order], levels, side="right")]
    return np.asarray((below + up_to) / 2)
