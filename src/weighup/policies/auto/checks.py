"""Check questions. Informative questions are near 50:50, so only easy ones can reveal random answers."""

from collections.abc import Callable, Sequence
from itertools import islice, takewhile

from weighup.beliefs.belief import FallibleBelief
from weighup.policies.base import Candidates
from weighup.questions.base import Exchange, Question

RANDOM_SHARE = 0.08  # of people, where checks are worth asking
FIRST_AFTER, BETWEEN = 1, 2  # ordinary answers
FEWEST, MOST = 2, 7  # checks: a dominated pair and a repeat, and more while a doubt remains
CLEARED, FLAGGED, CERTAIN = 0.02, 0.5, 0.95  # chances that the person answers at random
PREDICTABLE = 0.7  # an answer less likely than this says little when it is repeated


def next_check(
    belief: FallibleBelief,
    exchanges: Sequence[Exchange],
    candidates: Callable[[], Candidates],
    is_ending: Callable[[], bool],
) -> Question | None:
    """A check after every second ordinary question, and at the end, for as long as there is a doubt."""
    checks = [exchange for exchange in exchanges if exchange.question.check]
    since = len(list(takewhile(lambda exchange: not exchange.question.check, reversed(exchanges))))
    wanted = len(checks) < FEWEST or (CLEARED < belief.chance_random < CERTAIN and len(checks) < MOST)
    is_due = since >= (BETWEEN if checks else FIRST_AFTER)
    if not wanted or not (is_due or is_ending()):
        return None
    asked = [exchange.question for exchange in exchanges]
    unrepeated = [exchange for exchange in exchanges if exchange.question.repeated() not in asked]
    has_repeated = any(exchange.question.check == "repeat" for exchange in checks)
    if checks and not has_repeated and (repeat := _surest(belief, unrepeated)):
        return repeat
    dominated = (question.dominated(belief.decision) for question, _ in islice(candidates(), 500))
    new = (check for check in dominated if check and check not in asked and check.swapped() not in asked)
    return next(new, None) or _surest(belief, unrepeated)


def _surest(belief: FallibleBelief, exchanges: Sequence[Exchange]) -> Question | None:
    """The earlier question that the person is likeliest to answer alike, with its sides swapped."""
    chances = {}
    for number, exchange in enumerate(exchanges[:-1]):
        if (
            not exchange.question.check
            and exchange.answer in ("a", "b")
            and (contrast := exchange.question.contrast(belief.decision))
        ):
            chances[number] = belief.chance_of_a(contrast if exchange.answer == "a" else contrast.reversed())
    best = max(chances, key=chances.__getitem__, default=None)
    return None if best is None or chances[best] < PREDICTABLE else exchanges[best].question.repeated()
