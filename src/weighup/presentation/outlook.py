"""What can be said of a problem before any question, in brief."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from weighup.decisions.conditions import ruled_out_notes
from weighup.interview import Stage
from weighup.methods import settings_for
from weighup.presentation.blocks import Block
from weighup.presentation.descriptions import description_of
from weighup.presentation.reasons import Reasons, reasons_for
from weighup.presentation.report.kinds import parts_for
from weighup.problem import Problem

MOST_LISTED = 8  # contenders; it is meant to be taken in at a glance
LEAST_IF_BEATEN = 0.01  # the chance at which a dominated option is still listed as one that could win


@dataclass(frozen=True)
class Outlook:
    """What the workbench shows beside a problem while it is edited."""

    is_worth_asking: bool
    verdict: str  # why that is so
    contenders: Mapping[str, float]  # the likeliest to be best, with their chances
    more_contenders: int
    notes: Sequence[str]
    beaten: Mapping[str, str] | None = None  # in a table: each dominated option, and one that dominates it
    ruled_out: Mapping[str, str] = field(default_factory=dict)  # each such option, and its deal-breaker

    @classmethod
    def of(cls, problem: Problem) -> "Outlook":
        stage = Stage.first(problem, settings_for(problem, {}))
        result, description = stage.result(), description_of(problem)
        reasons = reasons_for(result)
        beaten = description.dominated()
        # A fixed problem's own page has its best strategy.
        likely = [] if description.is_fixed else _could_win(reasons, beaten or {})
        contenders = {reasons.label(each): float(result.chances[each]) for each in likely[:MOST_LISTED]}
        listed_apart = set(ruled_out_notes(description.ruled_out))
        return cls(
            is_worth_asking=bool(stage.question),
            verdict=_verdict(stage),
            contenders=contenders,
            more_contenders=len(likely) - len(contenders),
            notes=[note for note in problem.notes if note not in listed_apart],
            beaten=beaten,
            ruled_out=description.ruled_out,
        )


def _could_win(reasons: Reasons, beaten: Collection[str]) -> list[int]:
    """From the likeliest down."""
    chances = reasons.result.chances
    return [
        each
        for each in np.argsort(-chances, kind="stable").tolist()
        if chances[each] >= LEAST_IF_BEATEN or (chances[each] > 0 and reasons.name(each) not in beaten)
    ]


def _verdict(stage: Stage) -> str:
    result = stage.result()
    if not result.has_options:
        return "There are no options, so the questions measure what matters to a person."
    reasons = reasons_for(result)
    best = reasons.label(reasons.best)
    if description_of(result.problem).is_fixed:
        return "Nothing is left to ask about: every figure is fixed, so one strategy is best for everyone."
    if result.settled:
        return f"No answer could change this. The best is: {best}."
    if not stage.question:
        return f"No question would do much to change this. The best on average is: {best}."
    amount = reasons.amount(result.policy.goal.loss(result.belief).at_stake)
    cost = f" On average, choosing without asking would cost as much as {amount}." if amount else ""
    return f"Which is best depends on what matters to you.{cost}"


def model_blocks(problem: Problem) -> list[Block]:
    """A diagram's best strategy and its graph, or a health model's years."""
    reasons = reasons_for(Stage.first(problem, settings_for(problem, {})).result())
    return parts_for(reasons).model_blocks()
