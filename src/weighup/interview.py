"""The one loop: ask, answer, undo, result."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from weighup.beliefs.belief import Belief
from weighup.errors import InputError, listed
from weighup.methods.auto import Auto
from weighup.methods.base import Candidates, Method
from weighup.methods.chajewska import Chajewska
from weighup.methods.settings import Settings
from weighup.methods.valkenhoef import Valkenhoef
from weighup.numerics import random_for
from weighup.problem import Problem
from weighup.questions.base import Exchange, Question
from weighup.result import Result

METHODS: dict[str, type[Method[Any]]] = {"auto": Auto, "chajewska": Chajewska, "valkenhoef": Valkenhoef}


@dataclass(frozen=True, eq=False)
class Stage:
    """An interview after some answers. It never changes, so it can be cached, shared and branched."""

    method: Method[Any]
    belief: Belief
    exchanges: tuple[Exchange, ...]
    losses: tuple[float, ...]  # expected, before any answer and after each
    set_aside: int = 0
    shown: Question | None = None  # the next question, if the person has seen one already

    @classmethod
    def first(cls, problem: Problem, settings: Settings) -> "Stage":
        for what, chosen, offered in [
            ("goal", settings.goal, problem.GOALS),
            ("method", settings.method, problem.METHODS),
        ]:
            if chosen not in offered:
                raise InputError(
                    f"the {what} {chosen!r} does not suit a {problem.NOUN}; use {listed(offered)}"
                )
        if settings.goal == "measure" and not problem.decision.unknowns:
            raise InputError(f"{problem.title!r} has no utilities to measure; list some under 'elicit'")
        method = METHODS[settings.method](problem, settings)
        belief = method.start()
        return cls(method, belief, (), (method.goal.expected_loss(belief),))

    def after(self, exchange: Exchange) -> "Stage":
        exchanges, belief, loss = (*self.exchanges, exchange), self.belief, self.losses[-1]
        contrast = exchange.question.contrast(self.method.problem.decision)
        if contrast and exchange.answer != "skip":
            belief = self.method.update(belief, exchange, contrast, len(exchanges))
            loss = self.method.goal.expected_loss(belief)
        return Stage(self.method, belief, exchanges, (*self.losses, loss), self.set_aside + (not contrast))

    def replayed(self, exchanges: Iterable[Exchange], shown: Question | None = None) -> "Stage":
        stage = self
        for exchange in exchanges:
            stage = stage.after(exchange)
        return replace(stage, shown=shown if shown and shown.contrast(self.method.problem.decision) else None)

    def candidates(self) -> Candidates:
        """Best first. None is asked twice, and those on a skipped topic come last."""
        asked = [exchange.question for exchange in self.exchanges]
        skipped = {exchange.question.topic for exchange in self.exchanges if exchange.answer == "skip"}
        unwelcome = []
        for question, score in self.method.candidates(self.belief, self.exchanges):
            if question in asked or question.swapped() in asked:
                continue
            candidate = question.swapped() if self._swaps else question, score
            if question.topic in skipped:
                unwelcome.append(candidate)
            else:
                yield candidate
        yield from unwelcome

    @cached_property
    def _swaps(self) -> bool:
        coin = random_for(self.method.settings.seed, len(self.exchanges), "side").random()
        return self.method.SHUFFLES_SIDES and coin < 0.5

    @cached_property
    def _early_reason(self) -> str | None:
        settings = self.method.settings
        # After answers, a sample that agrees is no proof; before them, the goal can check everyone.
        if not self.exchanges and self.method.goal.settled(self.belief):
            return "settled"
        if settings.max_loss is not None and self.losses[-1] <= settings.max_loss:
            return "max_loss"
        if reason := self.method.reason_to_stop(self.belief, self.losses):
            return reason
        return "max_questions" if self.asked >= settings.most_questions else None

    @property
    def asked(self) -> int:
        return len(self.exchanges) - self.set_aside

    @cached_property
    def question(self) -> Question | None:
        ending = self._early_reason is not None
        # Only the method's own wish to stop gives way to a check; what the user stated does not.
        if (
            self._early_reason not in (None, "confident", "inconsistent")
            or self.asked >= self.method.settings.most_questions
        ):
            return None
        if check := self.method.check(self.belief, self.exchanges, ending):
            return self.shown or (check.swapped() if self._swaps and check.check == "dominated" else check)
        if ending:
            return None
        return self.shown or next((question for question, _ in self.candidates()), None)

    @property
    def reason(self) -> str | None:
        return None if self.question else self._early_reason or "no_questions"

    @property
    def progress(self) -> float:
        return self.headway if self.question else 1.0

    @property
    def headway(self) -> float:
        """From 0 to below 1, and never backwards: the nearer of the target loss and the last question."""
        done = [min(0.95, self.asked / max(self.method.settings.most_questions, 1))]
        for count, loss in enumerate(self.losses, 1):
            stake, target = max(self.losses[:count]), self.method.target_loss(self.losses[:count])
            if target and loss > target:
                done.append(0.95 * math.log(stake / loss) / math.log(stake / target))
        return max(done)

    def result(self) -> Result:
        return Result(
            self.method, self.belief, self.exchanges, self.losses, lambda: self.reason, self.set_aside
        )


class Interview:
    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        exchanges: Iterable[Exchange] = (),
        shown: Question | None = None,
    ) -> None:
        self.problem, self.settings = problem, settings
        self._first = Stage.first(problem, settings)
        self._previous: Stage | None = None
        self.stage = self._first.replayed(exchanges, shown)

    def ask(self) -> Question | None:
        return self.stage.question

    def answer(self, question: Question, answer: object) -> None:
        """Any question about the problem may be answered, not just the one that `ask` gives."""
        if not question.contrast(self.problem.decision):
            raise InputError(f"that question does not apply to {self.problem.title!r}")
        if any(question == earlier.question for earlier in self.stage.exchanges) and question != self.ask():
            raise InputError("that question has been answered already; undo first to change the answer")
        self._previous, self.stage = (
            self.stage,
            self.stage.after(Exchange(question, question.checked(answer))),
        )

    def undo(self) -> None:
        """Takes back the last answer, if there is one, and asks its question again."""
        if self.stage.exchanges:
            *kept, last = self.stage.exchanges
            start, rest = (self._previous, []) if self._previous else (self._first, kept)
            self._previous, self.stage = None, start.replayed(rest, last.question)

    def candidates(self, limit: int | None = None) -> list[tuple[Question, float]]:
        return list(islice(self.stage.candidates(), limit))

    def result(self) -> Result:
        return self.stage.result()
