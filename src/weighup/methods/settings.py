"""How an interview is run."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from weighup.errors import InputError, unknown

USUAL_MOST_QUESTIONS = 25
MOST_QUESTIONS = 500

NAMED = {
    "goal": ("choose", "rank", "sort", "measure"),
    "method": ("auto", "chajewska", "valkenhoef"),
    "answer_weights": ("equal", "probability"),
    "stopping": ("relative", "absolute"),
    "points": ("sample", "central"),
}
RANGES = {
    "max_loss": (Real, 0, math.inf),
    "max_questions": (Integral, 0, MOST_QUESTIONS),
    "seed": (Integral, 0, math.inf),
    "epsilon": (Real, 0, math.inf),
    "quantile": (Real, 0, 0.5),
}


@dataclass(frozen=True)
class Settings:
    goal: str = "choose"
    method: str = "auto"
    max_loss: float | None = None
    max_questions: int | None = None
    seed: int = 0
    questions: tuple[str, ...] = ()  # the kinds to ask; empty for the method's own
    checks: bool = False  # for auto: ask check questions too
    # The rest are for valkenhoef alone.
    answer_weights: str = "equal"
    stopping: str | None = None  # relative, unless max_loss is stated
    epsilon: float = 0.01
    quantile: float = 0.0
    points: str = "sample"

    def __post_init__(self) -> None:
        for name, allowed in NAMED.items():
            if (value := getattr(self, name)) not in (*allowed, getattr(Settings, name)):
                raise InputError(unknown(name, value, allowed))
        for name, (kind, low, high) in RANGES.items():
            value = getattr(self, name)
            if value is None and getattr(Settings, name) is None:
                continue
            if not (issubclass(type(value), kind) and low <= value <= high and value < math.inf):
                number = "a whole number" if kind is Integral else "a number"
                reach = f"from {low} to {high}" if high < math.inf else f"of at least {low}"
                raise InputError(f"{name} is {value!r}; expected {number} {reach}")
            object.__setattr__(self, name, int(value) if kind is Integral else float(value))
        if self.checks not in (True, False) or (self.checks and self.method != "auto"):
            raise InputError("checks is true or false, and only the method 'auto' can ask them")
        kinds = [self.questions] if isinstance(self.questions, str) else self.questions
        object.__setattr__(self, "questions", tuple(kinds))
        for name in ("answer_weights", "stopping", "epsilon", "quantile", "points"):
            if self.method != "valkenhoef" and getattr(self, name) != getattr(Settings, name):
                raise InputError(f"the setting {name} applies only to the method 'valkenhoef'")

    @property
    def most_questions(self) -> int:
        return USUAL_MOST_QUESTIONS if self.max_questions is None else self.max_questions
