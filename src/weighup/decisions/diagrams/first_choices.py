"""The best strategy that begins with each option of the first open decision."""

from dataclasses import dataclass, replace

import numpy as np

from weighup.decisions.diagrams.program import TIE, Program, Turn
from weighup.decisions.diagrams.strategies import Strategy
from weighup.numerics import Array


@dataclass(frozen=True, eq=False)
class Opening:
    """An option that is taken whatever has been seen by then, wherever it is allowed."""

    option: str
    strategy: Strategy  # its rules leave out what the option settles
    is_always_allowed: bool


def openings(best: Strategy) -> list[Opening]:
    """For the same utilities as the best strategy. There are none if nothing is left to decide."""
    if not (step := best.first_step):
        return []
    turn, owners = step.turn, step.owners
    arises = step.chances > 0
    found = []
    for option, name in enumerate(turn.decision.states):
        is_allowed = np.zeros(len(turn.situations), dtype=bool)
        is_allowed[owners[turn.options == option]] = True
        if is_allowed[arises].any():
            others = is_allowed[owners] & (turn.options != option)
            strategy = Strategy(best.network, _without(best.program, turn, step.sums, others), best.features)
            found.append(Opening(name, strategy, bool(is_allowed[arises].all())))
    return found


def twins(plan: Strategy) -> list[Strategy]:
    """Those that begin otherwise and have its worth for everyone, as when a free test's result is ignored."""
    step = plan.first_step
    if not step or step.is_last:  # there, its own rules name every option that is as good
        return []
    sums = plan.program.trace(plan.features).sums[step.sums]
    is_taken = step.turn.options == step.taken[step.owners]
    best = np.zeros(len(step.taken))
    best[step.owners[is_taken]] = sums[is_taken]
    is_tied = np.abs(sums - best[step.owners]) <= TIE * np.abs(best[step.owners])
    if not (is_tied & ~is_taken).any():
        return []
    others = [replace(each.strategy, opened=step.turn.decision.name) for each in openings(plan)]
    return [
        other for other in others if have_same_worth(other, plan) and other.first_rules != plan.first_rules
    ]


def have_same_worth(one: Strategy, other: Strategy) -> bool:
    """For everyone, apart from rounding."""
    return bool(np.allclose(one.coefficients, other.coefficients, rtol=TIE, atol=0))


def _without(program: Program, turn: Turn, sums: Array, dropped: Array) -> Program:
    """`dropped` marks some of the turn's sums. This is far quicker than compiling again."""
    kept = np.ones(len(program.first_terms) - 1, dtype=bool)
    kept[sums[dropped]] = False
    lengths = np.diff(program.first_terms)
    terms = np.repeat(kept, lengths)
    return replace(
        program,
        first_sums=np.concatenate([[0], kept.cumsum()])[program.first_sums],
        first_terms=np.concatenate([[0], lengths[kept].cumsum()]),
        slots=program.slots[terms],
        weights=program.weights[terms],
        turns=tuple(
            replace(turn, options=turn.options[~dropped]) if each is turn else each for each in program.turns
        ),
    )
