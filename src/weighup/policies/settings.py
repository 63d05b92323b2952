"""The settings that every interview has. A policy with more of its own extends them."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from weighup.errors import InputError, unknown
from weighup.goals import GOALS

USUAL_MOST_QUESTIONS = 25  # a backstop for the person's patience; most interviews stop well before it
MOST_QUESTIONS = 500  # far more than anyone answers; it bounds the time that a replay takes


@dataclass(frozen=True)
class Settings:
    goal: str = "choose"
    method: str = "auto"
    max_loss: float | None = None
    max_questions: int | None = None
    seed: int = 0
    questions: tuple[str, ...] = ()  # the kinds to ask; empty for the method's own

    def __post_init__(self) -> None:
        self._check_choice("goal", list(GOALS))
        if self.max_loss is not None:
            self._check_number("max_loss", math.inf)
        if self.max_questions is not None:
            self._check_number("max_questions", MOST_QUESTIONS, whole=True)
        self._check_number("seed", math.inf, whole=True)
        object.__setattr__(self, "questions", _checked_kinds(self.questions))

    @property
    def most_questions(self) -> int:
        return USUAL_MOST_QUESTIONS if self.max_questions is None else self.max_questions

    def _check_choice(self, name: str, allowed: Sequence[str]) -> None:
        if (value := getattr(self, name)) not in allowed:
            raise InputError(unknown(name, value, allowed))

    def _check_number(self, name: str, most: float, whole: bool = False) -> None:
        """Also makes it a plain number, so that it can be saved."""
        value = getattr(self, name)
        check_number(name, value, most, whole=whole)
        object.__setattr__(self, name, int(value) if whole else float(value))


def _checked_kinds(stated: object) -> tuple[str, ...]:
    """From one name, several or None."""
    if stated is None:
        return ()
    kinds = tuple(stated) if isinstance(stated, Iterable) and not isinstance(stated, str) else (stated,)
    if not all(isinstance(kind, str) for kind in kinds):
        raise InputError(f"questions is {stated!r:.60}; expected the name of a kind, or a list of them")
    return kinds


def check_number(name: str, value: Any, most: float = math.inf, *, whole: bool = False) -> None:
    """Raises InputError unless it is a finite number from 0 to `most`."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and 0 <= value <= most and (whole or value <= sys.float_info.max)):
        number = "a whole number" if whole else "a number"
        reach = f"from 0 to {most}" if most < math.inf else "of at least 0"
        raise InputError(f"{name} is {value!r:.60}; expected {number} {reach}")
