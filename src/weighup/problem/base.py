"""A problem: a decision, a prior, and what is known for sure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np

from weighup.beliefs.priors import Prior
from weighup.beliefs.region import Statement
from weighup.beliefs.spaces import Space
from weighup.decisions.base import Appraisal, Decision
from weighup.guesses import Guess
from weighup.numerics import Array, Random
from weighup.questions.base import Families
from weighup.questions.kinds import Kind, all_kinds
from weighup.questions.plain_gambles import GambleTiers
from weighup.questions.span_pairs import SpanPairs
from weighup.values.criteria import Criterion

Catalogue = Families | SpanPairs | GambleTiers
Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Parameter:
    """A fact about the person, such as their age, that the problem's figures depend on."""

    value: float | str
    choices: tuple[str, ...] = ()
    low: float = -np.inf
    high: float = np.inf
    description: str = ""
    offer: tuple[tuple[str, str], ...] = ()  # (label, value) choices for a patient to pick from
    written: str = ""  # the value as it was given, such as "35%"


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(ABC):
    NOUN: ClassVar[str]  # for messages
    GOALS: ClassVar[tuple[str, ...]]  # the first is the default
    METHODS: ClassVar[tuple[str, ...]]
    FEWEST_ANSWERS: ClassVar[int] = 1  # before the default method stops by itself
    STOPPING_SHARE: ClassVar[float | None] = None  # of a choice's stake that may be left, if unusual
    MOST_LEFT: ClassVar[float] = np.inf  # however large that stake, where values have a real unit

    decision: Decision
    title: str
    prior: Prior | None = None  # as stated or learned
    statements: tuple[Statement, ...] = ()  # about the weights or utilities
    classic: bool = False  # the model is taken as the papers take it, with no doubt about its form
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    description: str = ""
    about: Mapping[str, str] = field(default_factory=dict)  # sources, date, funding, intended use
    notes: tuple[str, ...] = ()  # what the reader left out, and why
    guesses: tuple[Guess, ...] = ()  # behind some of the notes, if it has just been read
    document: Mapping[str, Any] = field(default_factory=dict)  # the problem file's content, for saving
    _kept: dict[str, Any] = field(default_factory=dict, init=False, repr=False)
    _local: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def kept(self, key: str, make: Callable[[], Kept]) -> Kept:
        """Work that every interview on this problem can share."""
        return _made_once(self._kept, key, make)

    def kept_here(self, key: str, make: Callable[[], Kept]) -> Kept:
        """As `kept`, for what is too large to send to a simulation's other processes."""
        return _made_once(self._local, key, make)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_local": {}}

    @property
    def _kinds(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in all_kinds() if kind.suits(self.decision)}

    @property
    def question_kinds(self) -> tuple[str, ...]:
        """The kinds of question that can be chosen for it."""
        return tuple(name for name, kind in self._kinds.items() if not kind.is_needed)

    def needed_beside(self, chosen: Sequence[str]) -> tuple[str, ...]:
        """Further kinds of question, for what these cannot measure at all."""
        kinds = self._kinds.values()
        return tuple(kind.name for kind in kinds if kind.is_needed and kind.is_needed(self, chosen))

    def catalogue(self, kind: str) -> Catalogue:
        """All its questions of this kind."""
        catalogue: Catalogue = self.kept(kind, lambda: self._kinds[kind].catalogue(self))
        return catalogue

    @property
    def shows_only_levels(self) -> bool:
        """Whether that is so of every question that it could be asked."""
        return all(kind.form.ONLY_LEVELS for kind in self._kinds.values())

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """Whatever its options have levels on."""
        return ()

    @property
    def settable_unknowns(self) -> tuple[str, ...]:
        """Those that a person may state with `set`, and is then not asked about."""
        return ()

    def draw(self, size: int, random: Random) -> Array:
        """(rows, size) people from the prior."""
        return self.space.draw(size, random)

    @property
    def usual_stake(self) -> float | None:
        """What problems like it lose with no questions, if their stakes share a scale."""
        return None

    def check_can_ask(self) -> None:
        """Raises InputError if the problem lacks something that an interview needs."""
        return

    def in_classic(self) -> Self:
        """The same problem under the classic model."""
        return self if self.classic else self.kept("classic", self.made_classic)

    def made_classic(self) -> Self:
        """As `in_classic`, but made afresh."""
        return self.as_stated()

    def as_stated(self) -> Self:
        """With no broad part added to its prior."""
        return replace(self, classic=True)

    def for_any_figures(self) -> Self | None:
        """One with a value model that suits everyone's figures, where its own is fitted to one person's."""
        return None

    def without_statements(self) -> Self:
        return self.kept("unstated", lambda: replace(self, statements=()))

    @property
    @abstractmethod
    def usual_questions(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def space(self) -> Space: ...

    @abstractmethod
    def always_best(self, appraisal: Appraisal) -> bool:
        """Whether the strategy that is best on average is proved to be best for everyone allowed."""


def _made_once(store: dict[str, Any], key: str, make: Callable[[], Kept]) -> Kept:
    if key not in store:
        store.setdefault(key, make())  # threads that race here must end up sharing one
    return cast(Kept, store[key])
