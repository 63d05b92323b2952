"""The ranges that a sheet's weights are for, where the sheet does not say."""

import numpy as np

from weighup.decisions.table import Table
from weighup.errors import InputError, listed
from weighup.files.guesses import Doubt, Guess, Ruling, asked, setting
from weighup.files.reading import Reading
from weighup.guesses import At
from weighup.numerics import Array

MEANINGS = {
    "ranges": "each criterion's own worst to best",
    "shared": "scores on one scale",
    "points": "points out of each criterion's weight",
}
# The largest number that may be a score. Where lower can be better, more than 10 is usually a measurement.
LARGEST_SCORE = 100
LARGEST_MIXED_SCORE = 10
TIE = 1e-9  # values closer than this differ only by rounding

WeightRanges = dict[str, tuple[float, float]]  # the lowest and highest level, by criterion


def ranges_for_weights(
    table: Table, weights: Array, where: At, reading: Reading
) -> tuple[WeightRanges, list[Guess]]:
    """Ranges for the criteria that have none. A doubt, if the plausible scales have different winners."""
    own = {c.name: (min(c.worst, c.best), max(c.worst, c.best)) for c in table.criteria if c.floats}
    if not own:
        if reading.scale:
            raise InputError("--scale does not apply, since every criterion has its worst and best")
        return {}, []
    scales = {"ranges": own, "shared": _shared(own), "points": _points(table, weights, own)}
    plausible = _plausible(table, scales)
    winners = {name: _winners(table, weights, scales[name]) for name in plausible}
    if reading.scale:
        name, why = reading.scale, "that was stated"
    elif len(set(winners.values())) > 1:
        name, why = str(asked(_doubt(winners, where), reading)), "that was chosen"
    elif len(winners) > 1:
        name, why = plausible[0], "the other scales give the same best option"
    else:
        name, why = plausible[0], "the columns have no scale in common"
    if not scales[name]:
        raise InputError("--scale points needs every level to be from 0 to its weight, with higher better")
    what = f"Read the weights in {where} as being for {MEANINGS[name]}"
    if name == "shared":
        what += " from {:g} to {:g}".format(*next(iter(scales[name].values())))
    others = tuple(setting("scale", other) for other in plausible if other != name)
    return scales[name], [Guess(what, where, why, others or "To change that, add rows 'worst' and 'best'.")]


def _doubt(winners: dict[str, tuple[str, ...]], where: At) -> Doubt:
    choices: dict[Ruling, str] = {
        name: f"{MEANINGS[name].capitalize()}, which favours {listed(best[:3])}"
        for name, best in winners.items()
    }
    return Doubt.about("scale", where, "what are these weights for? The best option depends on it.", choices)


def _shared(own: WeightRanges) -> WeightRanges:
    """Scores are weighted as they stand, so a narrow column is not stretched to match the rest."""
    lows, highs = zip(*own.values(), strict=True)
    return dict.fromkeys(own, (min(lows), max(highs)))


def _points(table: Table, weights: Array, own: WeightRanges) -> WeightRanges:
    """Points are weighted already, and are only added up. Empty if the levels cannot be points."""
    if not all(each.best > each.worst >= 0 for each in table.criteria if each.floats):
        return {}
    for factor in (1, 100):  # a weight of 70% allows 70 points
        ranges = {name: (0.0, factor * float(weights[table.index[name]])) for name in own}
        if all(own[name][1] <= most + TIE for name, (_, most) in ranges.items()):
            return ranges
    return {}


def _plausible(table: Table, scales: dict[str, WeightRanges]) -> list[str]:
    """The likeliest first."""
    criteria = table.criteria
    if not all(each.floats for each in criteria) or len({(each.unit, each.percent) for each in criteria}) > 1:
        return ["ranges"]
    lows, highs = zip(*scales["ranges"].values(), strict=True)
    is_maximised = all(each.best > each.worst for each in criteria)
    names = ["ranges"]
    if min(lows) >= 0 and max(highs) <= (LARGEST_SCORE if is_maximised else LARGEST_MIXED_SCORE):
        do_overlap = max(lows) <= min(highs)
        names = ["shared", "ranges"] if do_overlap else ["ranges", "shared"]
    # Scores out of 5 fit under weights of 60 and 40 too, but come nowhere near them.
    if scales["points"] and 2 * sum(highs) > sum(most for _, most in scales["points"].values()):
        names.insert(0, "points")
    return names


def _winners(table: Table, weights: Array, ranges: WeightRanges) -> tuple[str, ...]:
    stretches = [
        abs(each.best - each.worst) / np.ptp(ranges[each.name]) if each.floats else 1.0
        for each in table.criteria
    ]
    values = table.partial_values @ (weights / weights.sum() * stretches)
    return tuple(table.options[option] for option in np.flatnonzero(values >= values.max() - TIE))
