"""Puts each kind of question into words."""

from functools import singledispatch
from typing import Any

from weighup.decisions.table import Table
from weighup.interview import Stage
from weighup.presentation.comparison_wording import comparison_wording
from weighup.presentation.gamble_wording import gamble_wording
from weighup.presentation.life_wording import life_wording
from weighup.presentation.practice import practice_gamble, practice_holiday, practice_tradeoff
from weighup.presentation.wording import CardLine, Wording
from weighup.questions.base import Question
from weighup.questions.comparisons import RATING_KINDS, Comparison
from weighup.questions.gambles import Gamble
from weighup.questions.lives import Lives


@singledispatch
def worded(question: Question, decision: Any) -> Wording:
    """It depends on the question and the decision alone, and not on when it is asked.

    A form with no richer wording, such as dots for a risk, is shown in its own plain words.
    """
    a, b = (
        tuple(CardLine(name, question.text(name, amount)) for name, amount in side.items())
        for side in (question.a, question.b)
    )
    return Wording(question.prompt, a, b)


worded.register(Comparison, comparison_wording)
worded.register(Gamble, gamble_wording)
worded.register(Lives, lambda question, decision: life_wording(question))


def worded_in_turn(question: Question, stage: Stage) -> Wording:
    """As the next question of this stage, with what is new marked if it looks like the one before."""
    decision = stage.policy.problem.decision
    wording = worded(question, decision)
    earlier = stage.exchanges[stage.begun_at :]
    if not earlier or earlier[-1].question.misfit(decision):
        return wording
    return wording.after(worded(earlier[-1].question, decision))


def practice_question(first: Stage) -> Wording | None:
    """A harmless one that looks like the real ones. None if there are none, or their kind has no practice."""
    return _practice(first.question, first.policy.problem.decision)


@singledispatch
def _practice(question: Any, decision: Any) -> Wording | None:
    return None


@_practice.register
def _practice_comparison(question: Comparison, table: Table) -> Wording | None:
    if question.kind in RATING_KINDS:
        return None
    return practice_tradeoff(with_risk=any(criterion.risk for criterion in table.criteria))


_practice.register(Gamble, lambda question, decision: practice_gamble())
_practice.register(Lives, lambda question, decision: practice_holiday())
