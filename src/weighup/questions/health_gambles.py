"""Gambles about health states, each of which lasts for the rest of a life."""

from itertools import permutations

import numpy as np

from weighup.decisions.health.states import elicited_rows, is_about_health, is_burden
from weighup.decisions.outcomes import BEST, WORST, OutcomeDecision
from weighup.errors import InputError
from weighup.questions.gamble_families import MOST_CHAINED_OUTCOMES, Gambles, chances_down_to
from weighup.questions.gambles import GAMBLE, Gamble
from weighup.questions.kinds import Kind


def health_gambles(decision: OutcomeDecision, is_chained: bool) -> Gambles:
    """A state against full health and a risk of death or, if chained, of another state."""
    rows = elicited_rows(decision)
    states = [row for row in rows if not is_burden(decision.outcomes[row])]
    if len(states) < (2 if is_chained else 1):
        raise InputError(f"such gambles need {'two states' if is_chained else 'a state'} to elicit")
    if is_chained:
        triples = [(sure, BEST, worse) for sure, worse in permutations(states[:MOST_CHAINED_OUTCOMES], 2)]
    else:
        triples = [(row, BEST, WORST) for row in states] + [(WORST, BEST, row) for row in states]
    return Gambles.against_sure(decision, np.array(triples), chances_down_to(1.0))


def _kind(name: str, is_chained: bool) -> Kind:
    return Kind(
        name, Gamble, is_about_health, lambda problem: health_gambles(problem.decision, is_chained), GAMBLE
    )


KINDS = (_kind("standard_gamble", is_chained=False), _kind("chained_gamble", is_chained=True))
