"""What the interview needs from a policy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.errors import InputError, unknown
from weighup.goals import GOALS, Loss
from weighup.numerics import Array, Random, random_for
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import Contrast, Exchange, Families, Question

OwnBelief = TypeVar("OwnBelief", bound=Belief)
Candidates = Iterator[tuple[Question, float]]
ReasonToStop = Callable[[], str | None]  # a function, since it may take a search for the next question
BestScore = Callable[[], float]  # of the question that would come next, or 0; it takes a search to find


class Conflict(NamedTuple):
    """Some answers, by their numbers from 1, that a result cannot follow."""

    statement: str  # what they go against; empty if that is other answers, or a utility's range
    answers: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"known": self.statement, "answers": list(self.answers)}


class Policy(ABC, Generic[OwnBelief]):
    """`step` counts the answers so far, and seeds whatever is random."""

    SETTINGS: ClassVar[type[Settings]] = Settings
    SHUFFLES_SIDES: ClassVar[bool] = False

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.goal = GOALS[settings.goal](problem)

    @abstractmethod
    def start(self) -> OwnBelief: ...

    @abstractmethod
    def update(self, belief: OwnBelief, exchange: Exchange, contrast: Contrast, step: int) -> OwnBelief: ...

    def after(self, belief: OwnBelief, exchange: Exchange, step: int) -> OwnBelief | None:
        """The same belief after a skip, and None if the question no longer applies."""
        if not (contrast := exchange.question.contrast(self.problem.decision)):
            return None
        return belief if exchange.answer == "skip" else self.update(belief, exchange, contrast, step)

    @abstractmethod
    def candidates(self, belief: OwnBelief, exchanges: Sequence[Exchange]) -> Candidates:
        """Questions with their scores, best first."""

    @abstractmethod
    def reason_to_stop(self, belief: OwnBelief, losses: Sequence[Loss], best_score: BestScore) -> str | None:
        """The policy's own rule. `losses` holds the expected loss before any answer and after each."""

    @abstractmethod
    def fresh_samples(self, belief: OwnBelief, size: int, random: Random) -> Array:
        """(rows, size) equally likely samples, as many as an analysis wants."""

    def offered(self, belief: OwnBelief, exchanges: Sequence[Exchange]) -> Candidates:
        """The candidates as they are shown. None is asked twice, and those on a skipped topic come last."""
        asked = [exchange.question for exchange in exchanges]
        skipped = {exchange.question.topic for exchange in exchanges if exchange.answer == "skip"}
        is_swapped = self.swaps_sides(len(exchanges))
        unwelcome = []
        for question, score in self.candidates(belief, exchanges):
            if question in asked or question.swapped() in asked:
                continue
            candidate = (question.swapped() if is_swapped else question, score)
            if question.topic in skipped:
                unwelcome.append(candidate)
            else:
                yield candidate
        yield from unwelcome

    def swaps_sides(self, step: int) -> bool:
        """By lot, so that a habit of taking one side favours nothing."""
        return self.SHUFFLES_SIDES and random_for(self.settings.seed, step, "side").random() < 0.5

    def target(self, losses: Sequence[Loss]) -> float | None:
        """The loss at stake at which the policy will stop, if that is its rule."""
        return None

    def check(
        self, belief: OwnBelief, exchanges: Sequence[Exchange], reason: ReasonToStop
    ) -> Question | None:
        """A check question, if one is due. `reason` finds why the policy would otherwise stop."""
        return None

    @property
    def fewest_answers(self) -> int:
        """That it insists on, whatever they are."""
        return 0

    def insists(self, belief: OwnBelief) -> bool:
        """Whether it has more to ask however low the loss is."""
        return False

    def holding(self, belief: OwnBelief, exchanges: Sequence[Exchange]) -> list[Exchange]:
        """With a skip in place of each answer that the person has most likely changed their mind about."""
        return list(exchanges)

    def flags(self, belief: OwnBelief) -> bool:
        """Whether the answers look random."""
        return False

    def conflicts(self, belief: OwnBelief, exchanges: Sequence[Exchange]) -> list[Conflict]:
        """None, for a policy that refuses such answers."""
        return []

    def details(self, belief: OwnBelief) -> dict[str, Any]:
        """Figures of the policy's own, for the result."""
        return {}

    def kinds(self, usual: Sequence[str], allowed: Sequence[str]) -> Sequence[str]:
        """The kinds of question that the settings choose, or else the usual ones."""
        for kind in self.settings.questions:
            if kind not in allowed:
                raise InputError(unknown(f"kind of question for {self.settings.method}", kind, allowed))
        return self.settings.questions or usual


class LossPolicy(Policy[OwnBelief]):
    """Stops once little of the loss is left, unless the user has stated how much may be."""

    def target(self, losses: Sequence[Loss]) -> float | None:
        if self.settings.max_loss is not None:
            return None
        # A surprising answer can show that more is at stake than it first seemed.
        return self.goal.target(max(loss.at_stake for loss in losses))

    def reason_to_stop(self, belief: OwnBelief, losses: Sequence[Loss], best_score: BestScore) -> str | None:
        # After answers, a sample that agrees is no proof; before them, the goal can check everyone.
        if len(losses) == 1:
            return "settled" if self.goal.settled(belief) else None
        target = self.target(losses)
        return "confident" if target is not None and losses[-1].at_stake <= target else None


def best_first(catalogues: Sequence[Families], scores: Sequence[Array], highest: bool = True) -> Candidates:
    """Each array is (families, levels), with NaN where there is nothing to ask."""
    flat = np.concatenate([score.ravel() for score in scores])
    starts = np.cumsum([0, *(score.size for score in scores)])
    live = np.flatnonzero(~np.isnan(flat))
    for index in live[np.argsort(-flat[live] if highest else flat[live], kind="stable")]:
        which = int(np.searchsorted(starts, index, side="right")) - 1
        family, level = divmod(int(index - starts[which]), scores[which].shape[1])
        yield catalogues[which].question(family, level), float(flat[index])
