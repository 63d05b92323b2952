"""What the interview needs from any kind of question."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from datetime import date, datetime
from typing import Any, ClassVar, Literal, Protocol, Self

from weighup.errors import InputError, unknown
from weighup.language import _
from weighup.numerics import Array
from weighup.questions.stakes import Stakes, Worth

CHOICES = ("a", "b", "same", "skip")
LONGEST_NAME = 100  # characters
LONGEST_REASON = 500  # a few sentences; it is shown in a table of answers
# Unicode's bidirectional controls.
REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

# One of CHOICES, or for a swing rating a number or an interval.
Answer = str | float | tuple[float, float]

# Maps some families to their (families, samples) positions.
Positions = Callable[[Array], Array]


def choice_in(answer: Answer) -> str:
    """A rating says what B is worth in terms of A, and so which is preferred, unless its range spans both."""
    if isinstance(answer, str):
        return answer
    low, high = answer if isinstance(answer, tuple) else (answer, answer)
    if high < 1:
        return "a"
    if low > 1:
        return "b"
    return "same" if low == high else "skip"


def checked_choice(answer: object) -> str:
    choice = str(answer).strip().lower()
    if choice not in CHOICES:
        raise InputError(unknown("answer", answer, CHOICES))
    return choice


def checked_name(name: object) -> str:
    """Who answers, as one line of text. None is no name."""
    return _checked_line(name, "name", LONGEST_NAME)


def checked_reason(reason: object) -> str:
    """Why an answer was given, as one line of text. None is no reason."""
    return _checked_line(reason, "reason", LONGEST_REASON)


def _checked_line(text: object, noun: str, longest: int) -> str:
    if text is None:
        return ""
    if not isinstance(text, str):
        raise InputError(f"the {noun} is {text!r:.60}; expected text")
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if len(line) > longest:
        raise InputError(f"the {noun} has {len(line):,} characters; shorten it to {longest} or fewer")
    return "".join("\ufffd" if _is_control(character) else character for character in line)


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cs") or unicodedata.bidirectional(character) in REORDERING
    )


def same_words(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether two sets of phrases differ in no more than capitals, spacing and a full stop."""

    def plain(phrases: Iterable[str]) -> set[str]:
        return {" ".join(phrase.casefold().split()).removesuffix(".") for phrase in phrases}

    return plain(first) == plain(second)


@dataclass(frozen=True)
class Contrast:
    """How side A differs from side B. A gap that is positive for a person is a gain, and any other a loss."""

    gaps: tuple[Mapping[int, float], ...]  # each a weighted sum of the value model's features
    risk: float = 0.0  # the log odds against a small risk that A avoids; negative if A runs it
    scale: float = 0.0  # of the utilities, if the sides can differ by too little of it to feel

    def reversed(self) -> "Contrast":
        gaps = tuple({row: -factor for row, factor in gap.items()} for gap in self.gaps)
        return Contrast(gaps, -self.risk, self.scale)


@dataclass(frozen=True)
class Question(ABC):
    """A question exactly as shown, in real units, so that it outlives changes to the problem.

    Each subclass is a *form*, which several kinds of question may share. Its fields are what is stored.
    """

    # Whether its sides hold nothing but criteria's levels, which mean the same in any order.
    ONLY_LEVELS: ClassVar[bool] = False

    kind: str
    # A criterion's name maps to its level. What any other name maps to is for `meaning` to say.
    a: Mapping[str, Any]
    b: Mapping[str, Any]
    check: Literal["", "dominated", "repeat"] = field(default="", kw_only=True)

    @abstractmethod
    def contrast(self, decision: Any) -> Contrast | None:
        """None if the decision has changed so that the question no longer applies."""

    @abstractmethod
    def misfit(self, decision: Any) -> str | None:
        """Why it has no contrast, in words; None if it has one."""

    @abstractmethod
    def stakes(self, decision: Any, worth: Worth) -> Stakes:
        """From the sides as shown, and never from `contrast`, which simulations are there to test."""

    @property
    def prompt(self) -> str:
        return _("Which would you rather have?")

    @property
    def topic(self) -> Hashable:
        """What the question is about, whatever its levels and sides."""
        return frozenset((*self.a, *self.b))

    def text(self, name: str, amount: Any) -> str:
        """A side's entry in words, unless `presentation` has a richer wording for this form."""
        return amount if isinstance(amount, str) else f"{amount:g}"

    def meaning(self, name: str) -> str:
        """What a side's entry for this name is, for a codebook."""
        return "level"

    def flaw(self) -> str | None:
        """What is wrong with one that came from outside, beyond the types of its fields."""
        return None

    def asked_about(self, decision: Any) -> Self:
        """With a note of what it means in this decision, if its fields do not say, for later revisions."""
        return self

    def checked(self, answer: object) -> Answer:
        """The answer in its stored form. Raises InputError if it does not suit the question."""
        return checked_choice(answer)

    def swapped(self) -> Self:
        """The same question with its sides exchanged."""
        return replace(self, a=self.b, b=self.a)

    def repeated(self) -> Self:
        """As a check, with its sides exchanged."""
        return replace(self.swapped(), check="repeat")

    def dominated(self, decision: Any) -> "Question | None":
        """A check that looks like this question, in which side A is better for everyone."""
        return None

    @classmethod
    def stored_fields(cls) -> list[Field[Any]]:
        """In the order that they are written. One that is hidden from `repr` is no part of what was shown."""
        return sorted((each for each in fields(cls) if each.repr), key=lambda each: each.name == "check")

    def to_dict(self) -> dict[str, Any]:
        """As plain data, without the fields that have their defaults."""
        values = ((each, getattr(self, each.name)) for each in self.stored_fields())
        return {each.name: _plain(value) for each, value in values if value != each.default}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return list(value) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class ProblemVersion:
    """Which problem an answer was about."""

    digest: str  # of its content
    stated: str = ""  # by its author

    def __str__(self) -> str:
        return f"{self.stated} ({self.digest})" if self.stated else self.digest


@dataclass(frozen=True)
class Exchange:
    question: Question
    answer: Answer
    day: date | None = field(default=None, compare=False)  # only ever shown; older files have none
    recheck: int = 0  # which one it belongs to, counting from 1; 0 in the first interview
    # These are for the record alone. Older files have none of them.
    # The moment has its zone, and is None if only the day is known.
    moment: datetime | None = field(default=None, compare=False)
    reason: str = field(default="", compare=False)
    version: ProblemVersion | None = field(default=None, compare=False)

    def without_record(self) -> "Exchange":
        """Fit to share with anyone else who gave that answer on that day."""
        return replace(self, moment=None, reason="", version=None)


class Families(Protocol):
    """A catalogue that lists all questions of one kind.

    A family places each sample on one line, and each of its questions sets a level on that line.
    The log of gain over loss for side A is the position less the level.
    """

    @property
    def levels(self) -> Array:
        """(families, most questions in one), padded with NaN."""

    def placed(self, samples: Array) -> Positions:
        """Does the work that all families share, once."""

    def question(self, family: int, level: int) -> Question: ...
