"""The default catalogue for a diagram: gambles that can be read at a glance, and others only at need."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, permutations

import numpy as np

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.stories import chances_in_setting, in_one_setting
from weighup.decisions.outcomes import BEST, WORST
from weighup.numerics import Array
from weighup.questions.blind_spots import BlindSpots
from weighup.questions.gamble_families import (
    MOST_CHAINED_OUTCOMES,
    Gambles,
    chained_triples,
    likeliest_outcomes,
    standard_triples,
)

RARE = 0.05  # an outcome less likely than this is shown as a risk, and never as certain or usual
LEAST_CHANCE = 0.1  # of a gamble's better outcome: below this, both sides look like the same misfortune
CLEARLY_WORSE = 0.75  # the least share of people for whom a risk is worse than its background
MOST_WORDS = 30  # on a side, not counting what both sides share
OUTCOMES_FOR_EACH_UNKNOWN = 3  # the likeliest that hold it; as many as one gamble shows
FEW_OUTCOMES = 8  # with no more, someone who orders them unusually may fit none of the usual gambles


@dataclass(frozen=True)
class GambleTiers:
    """Catalogues, the most readable first. Each later one measures something that those before it cannot."""

    tiers: tuple[Gambles, ...]


def plain_gambles(diagram: Diagram, prior_samples: Array, chances: Array) -> GambleTiers:
    """The readable gambles, and for whatever they cannot measure, the next most readable that can."""
    own = likeliest_outcomes(diagram)
    own_ends = [row for row in (BEST, WORST) if row in own]
    common = np.unique(np.array([*own_ends, *own[:MOST_CHAINED_OUTCOMES]], dtype=int))
    rows = np.union1d(common, _holding_each_unknown(diagram, own))
    natural = _natural(diagram, prior_samples, chances, common)
    is_brief = _words_a_side(natural) <= MOST_WORDS
    tiers = [natural.only(is_brief)]
    others = (
        Gambles.against_sure(diagram, triples, chances)
        for triples in _less_readable(diagram, prior_samples, common, rows)
    )
    for following in chain([natural.only(~is_brief)], others):
        blind_spots = BlindSpots(diagram, tiers, prior_samples, rows)
        if not blind_spots.are_common:
            break
        tiers.append(following.only(blind_spots.seen_by(following)))
    return GambleTiers(tuple(tier for tier in tiers if len(tier.triples)))


def _holding_each_unknown(diagram: Diagram, likeliest: list[int]) -> Array:
    """A few outcomes for each unknown, since a large diagram has too many to consider them all."""
    holders: dict[str, list[int]] = {name: [] for name in diagram.unknowns}
    for row in likeliest:
        for name in {name for monomial in diagram.outcomes[row].utility for name in monomial}:
            holders[name].append(row)
    return np.array([row for rows in holders.values() for row in rows[:OUTCOMES_FOR_EACH_UNKNOWN]], dtype=int)


def _natural(diagram: Diagram, prior_samples: Array, chances: Array, rows: Array) -> Gambles:
    """A sure burden against a risk, or one risk against another, on an ordinary background."""
    outcomes = [diagram.outcomes[row] for row in rows]
    together = in_one_setting(diagram.network, outcomes)
    usual = chances_in_setting(diagram.network, outcomes)

    triples = np.searchsorted(rows, chained_triples(diagram, prior_samples, rows))
    middle, better, worse = triples.T
    sure = triples[(usual[middle] >= RARE) & (usual[better] >= RARE) & together[better, worse]]

    utilities = diagram.model.features(prior_samples, rows)
    varies = np.ptp(utilities, axis=1) > 0
    means = utilities.mean(axis=1)
    paired = []
    for background in np.flatnonzero(usual >= RARE).tolist():
        is_worse = (utilities[background] > utilities).mean(axis=1) >= CLEARLY_WORSE
        same_scope = [outcome.scope == outcomes[background].scope for outcome in outcomes]
        for one, other in combinations(np.flatnonzero(is_worse & together[background] & same_scope), 2):
            milder = one if means[one] > means[other] else other
            # A common burden is plainer, and tells more, as a sure one.
            if usual[milder] < RARE and varies[[one, background, other]].any():
                paired.append((one, background, other))

    triples = np.concatenate([sure, np.array(paired, dtype=int).reshape(-1, 3)])
    two_risks = np.arange(len(triples)) >= len(sure)
    # A real long shot must stay within reach.
    least_chances = np.minimum(LEAST_CHANCE, usual[triples[:, 1]] / 3)
    return Gambles(diagram, rows[triples], chances, two_risks, least_chances)


def _words_a_side(gambles: Gambles) -> Array:
    """For each family: the words on its longer side."""
    counts = []
    for triple, two_risks in zip(gambles.triples.tolist(), gambles.two_risks, strict=True):
        middle, better, worse = (set(gambles.decision.outcomes[row].shown) for row in triple)
        shared = middle & better & worse
        sides = (middle, worse) if two_risks else (middle, better | worse)
        counts.append(max(len(" ".join(side - shared).split()) for side in sides))
    return np.array(counts, dtype=int)


def _less_readable(diagram: Diagram, prior_samples: Array, common: Array, rows: Array) -> Iterator[Array]:
    """Sets of triples: of the problem's own outcomes, then with the best, and last with the worst too."""
    own = [chained_triples(diagram, prior_samples, common), _between_own_ends(diagram, prior_samples, rows)]
    if len(common) <= FEW_OUTCOMES:
        own.append(_in_every_order(diagram, common))
    yield np.unique(np.concatenate(own), axis=0)
    yield chained_triples(diagram, prior_samples, np.union1d(common, [BEST]))
    yield standard_triples(diagram, prior_samples, rows)


def _in_every_order(diagram: Diagram, rows: Array) -> Array:
    triples = [
        triple
        for triple in permutations(rows.tolist(), 3)
        if len({diagram.outcomes[row].scope for row in triple}) == 1
    ]
    return np.array(triples, dtype=int).reshape(-1, 3)


def _between_own_ends(diagram: Diagram, prior_samples: Array, rows: Array) -> Array:
    """Each outcome, against those that are best and worst on average among its like."""
    means = diagram.model.features(prior_samples, rows).mean(axis=1)
    alike: dict[tuple[str, ...], list[int]] = {}
    for row in rows[np.argsort(-means, kind="stable")].tolist():
        alike.setdefault(diagram.outcomes[row].scope, []).append(row)
    triples = [(row, ranked[0], ranked[-1]) for ranked in alike.values() for row in ranked[1:-1]]
    return np.array(triples, dtype=int).reshape(-1, 3)
