"""What the interview needs from a method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.errors import InputError, unknown
from weighup.methods.goals import GOALS
from weighup.methods.settings import Settings
from weighup.numerics import Array, Random
from weighup.problem import Problem
from weighup.questions.base import Catalogue, Contrast, Exchange, Question

OwnBelief = TypeVar("OwnBelief", bound=Belief)
Candidates = Iterator[tuple[Question, float]]


class Method(ABC, Generic[OwnBelief]):
    """`step` counts the answers so far, and seeds whatever is random."""

    SHUFFLES_SIDES: ClassVar[bool] = False

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.goal = GOALS[settings.goal](problem)

    @abstractmethod
    def start(self) -> OwnBelief: ...

    @abstractmethod
    def update(self, belief: OwnBelief, exchange: Exchange, contrast: Contrast, step: int) -> OwnBelief: ...

    @abstractmethod
    def candidates(self, belief: OwnBelief, exchanges: Sequence[Exchange]) -> Candidates:
        """Questions with their scores, best first."""

    def reason_to_stop(self, belief: OwnBelief, losses: Sequence[float]) -> str | None:
        """The method's own rule. `losses` holds the expected loss before and after each answer."""
        target = self.target_loss(losses)
        return "confident" if len(losses) > 1 and target is not None and losses[-1] <= target else None

    @abstractmethod
    def fresh_samples(self, belief: OwnBelief, size: int, random: Random) -> Array:
        """(unknowns, size) equally likely samples, as many as an analysis wants."""

    def target_loss(self, losses: Sequence[float]) -> float | None:
        """The expected loss at which the interview will end, if the method stops on loss."""
        # A surprising answer can show that more is at stake than it first seemed.
        return self.goal.SHARE * max(losses) if self.settings.max_loss is None else self.settings.max_loss

    def check(self, belief: OwnBelief, exchanges: Sequence[Exchange], ending: bool) -> Question | None:
        """A check question, if one is due."""
        return None

    def flags(self, belief: OwnBelief) -> bool:
        """Whether the answers look random."""
        return False

    def details(self, belief: OwnBelief) -> dict[str, Any]:
        """Figures of the method's own, for the result."""
        return {}

    def kinds(self, usual: Sequence[str], allowed: Sequence[str]) -> Sequence[str]:
        for kind in self.settings.questions:
            if kind not in allowed:
                raise InputError(unknown(f"kind of question for {self.settings.method}", kind, allowed))
        return self.settings.questions or usual


def best_first(catalogues: Sequence[Catalogue], scores: Sequence[Array], highest: bool = True) -> Candidates:
    """Each array is (families, levels), with NaN where there is nothing to ask."""
    flat = np.concatenate([score.ravel() for score in scores])
    starts = np.cumsum([0, *(score.size for score in scores)])
    live = np.flatnonzero(~np.isnan(flat))
    for index in live[np.argsort(-flat[live] if highest else flat[live], kind="stable")]:
        which = int(np.searchsorted(starts, index, side="right")) - 1
        family, level = divmod(int(index - starts[which]), scores[which].shape[1])
        yield catalogues[which].question(family, level), float(flat[index])
