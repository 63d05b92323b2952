"""The kinds of gamble about a diagram's outcomes."""

from collections.abc import Callable

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.health.states import is_about_health
from weighup.numerics import Array, random_for
from weighup.questions.gamble_families import Gambles, chained_gambles, chances_down_to, standard_gambles
from weighup.questions.gambles import GAMBLE, Gamble
from weighup.questions.kinds import Kind, Subject
from weighup.questions.plain_gambles import GambleTiers, plain_gambles

PEOPLE = 400  # from the prior; they show in which order outcomes usually come


def _suits(decision: object) -> bool:
    """A diagram that counts QALYs is asked about its health states instead."""
    return isinstance(decision, Diagram) and not is_about_health(decision)


def _kind(name: str, gambles: Callable[[Diagram, Array, Array], Gambles | GambleTiers]) -> Kind:
    def catalogue(problem: Subject[Diagram]) -> Gambles | GambleTiers:
        chances = chances_down_to(1.0 if problem.classic else problem.decision.least_risk)
        return gambles(problem.decision, problem.draw(PEOPLE, random_for(0, 0, "gambles")), chances)

    return Kind(name, Gamble, _suits, catalogue, stored_as=GAMBLE)


KINDS = (
    _kind("plain_gamble", plain_gambles),
    _kind("chained_gamble", chained_gambles),
    _kind("standard_gamble", standard_gambles),
)
