"""Kinds of question. A module of this package declares its own in a tuple called `KINDS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from weighup.decisions.base import Decision
from weighup.discovery import declared
from weighup.numerics import Array, Random
from weighup.questions.base import Question

OwnDecision = TypeVar("OwnDecision", covariant=True)


class Subject(Protocol[OwnDecision]):
    """What a catalogue may need of a problem."""

    @property
    def decision(self) -> OwnDecision: ...

    @property
    def classic(self) -> bool: ...

    def draw(self, size: int, random: Random) -> Array:
        """(rows, size) people from the prior."""


@dataclass(frozen=True)
class Kind:
    name: str  # as users give it to `questions`
    form: type[Question]
    suits: Callable[[Decision], bool]
    catalogue: Callable[[Any], Any]  # from a `Subject` that it suits; see `Families`
    stored_as: str = ""  # its questions' own `kind`, if that is not its name
    # Whether the problem needs it beside the kinds that were chosen. Such a kind is never chosen by name.
    is_needed: Callable[[Any, Sequence[str]], bool] | None = None


def all_kinds() -> tuple[Kind, ...]:
    """Whatever problems they suit."""
    return declared("weighup.questions", "KINDS")


def stored_forms() -> dict[str, type[Question]]:
    """The class that each stored question's `kind` stands for."""
    return {kind.stored_as or kind.name: kind.form for kind in all_kinds()}
