"""Answers that no longer apply, because the problem has changed."""

from collections.abc import Sequence
from typing import Any

from weighup.decisions.base import Decision
from weighup.presentation.blocks import Block
from weighup.questions.base import Exchange


def set_aside_answers(exchanges: Sequence[Exchange], decision: Decision) -> list[dict[str, Any]]:
    return [
        {"number": number, "question": exchange.question.to_dict(), "answer": exchange.answer, "why": why}
        for number, exchange in enumerate(exchanges, 1)
        if exchange.answer != "skip" and (why := exchange.question.misfit(decision))
    ]


def set_aside_blocks(answers: Sequence[dict[str, Any]]) -> list[Block]:
    """A sentence for each cause."""
    numbers: dict[str, list[str]] = {}
    for answer in answers:
        numbers.setdefault(answer["why"], []).append(str(answer["number"]))
    sentences = []
    for why, some in numbers.items():
        noun = "Answer" if len(some) == 1 else "Answers"
        sentences.append(f"{noun} {', '.join(some)}: {why}.")
    kept = "They are kept, and count again if the problem is changed back."
    return [Block("Answers set aside", [*sentences, kept])] if answers else []
