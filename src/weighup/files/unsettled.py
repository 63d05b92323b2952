"""Readings that an author must settle, though a problem that was stored with them must still open."""

from collections.abc import Iterable
from dataclasses import dataclass

from weighup.files.faults import Faults, Place
from weighup.guesses import Guess


@dataclass(frozen=True, kw_only=True)
class Unsettled(Guess):
    """A warning in a stored problem. In any other, it is a fault."""

    place: Place
    cause: str


def refuse_unsettled(guesses: Iterable[Guess], faults: Faults) -> None:
    """Raises a Refusal if any of the guesses is one that its author must settle."""
    for guess in guesses:
        if isinstance(guess, Unsettled):
            faults.add(guess.place, guess.cause)
    faults.raise_any()
