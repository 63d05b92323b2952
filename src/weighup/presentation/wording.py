"""A question in words: a prompt and two sides."""

from dataclasses import dataclass, replace
from typing import NamedTuple

ICON_ROWS = {100: 20, 1000: 50}  # icons in a row, by how many there are
MINOR_RISK = 0.05  # beside a smaller one, the usual outcome goes without saying


class Bar(NamedTuple):
    """A stretch of a life."""

    length: float  # as a share of the longer life; 0 for something that happens once
    pattern: int  # 0 is solid


@dataclass(frozen=True)
class CardLine:
    """A criterion and its level, an outcome and its chance, or a state and its years."""

    label: str
    text: str
    better: bool = False  # than the same entry on the other side
    risk: tuple[int, int] | None = None  # (count, out of), for an icon array
    stressed: str = ""  # the part of the label that sets it apart from a look-alike on the other side
    bar: Bar | None = None
    is_new: bool = False  # the question before was about the same things, and had another figure here


@dataclass(frozen=True)
class Wording:
    """The same for every place that shows the question."""

    prompt: str
    a: tuple[CardLine, ...]
    b: tuple[CardLine, ...]
    note: str = ""
    glossary: tuple[tuple[str, str], ...] = ()
    chances: bool = False  # each entry is an outcome and its chance, which then comes first
    rating: bool = False  # answered with a number, not a choice
    preface: str = ""  # to be read before the sides: that chances are made up, or an outcome only a yardstick
    warns: bool = False  # the preface announces an outcome that could frighten
    otherwise: str = ""  # what happens on both sides when the risk does not

    def __str__(self) -> str:
        sides = [f"  {letter}: {card_text(card)}" for letter, card in (("A", self.a), ("B", self.b))]
        return "\n".join(filter(None, [self.prompt, self.preface, *sides, self.note, self.otherwise]))

    @property
    def has_bars(self) -> bool:
        return self.a[0].bar is not None

    @property
    def shared(self) -> str:
        """All that holds on both sides."""
        return " ".join(filter(None, [self.note, self.otherwise]))

    @property
    def has_news(self) -> bool:
        return any(entry.is_new for entry in (*self.a, *self.b))

    @property
    def _subjects(self) -> list[list[str]]:
        """What each side is about, whichever way round they are."""
        return sorted(sorted(entry.label for entry in side) for side in (self.a, self.b))

    def after(self, previous: "Wording") -> "Wording":
        """With its new figures marked, if it could be taken for the one before. aid.js does the same.

        A repeat has none, and so a check is not given away.
        """
        if self._subjects != previous._subjects:
            return self
        old_a, old_b = _figures(previous.a), _figures(previous.b)
        if _figures(self.a) == old_b and _figures(self.b) == old_a:
            return self
        return replace(self, a=_marked(self.a, old_a), b=_marked(self.b, old_b))

    def briefly(self) -> list[str]:
        """Each side as a reminder of what was chosen."""
        return [_brief_gamble(side) if self.chances else card_text(side) for side in (self.a, self.b)]


def _figures(side: tuple[CardLine, ...]) -> set[tuple[str, str]]:
    return {(entry.label, entry.text) for entry in side}


def _marked(side: tuple[CardLine, ...], known: set[tuple[str, str]]) -> tuple[CardLine, ...]:
    return tuple(replace(entry, is_new=(entry.label, entry.text) not in known) for entry in side)


def _brief_gamble(side: tuple[CardLine, ...]) -> str:
    """What is certain needs no chance, and what nearly always happens beside a risk goes without saying."""
    parts, risk = [], None
    for entry in side:
        risk = risk or entry.risk
        if not risk:
            parts.append(entry.label.removesuffix("."))
        elif entry.risk or risk[0] > MINOR_RISK * risk[1]:
            parts.append(f"{entry.text}: {entry.label.removesuffix('.')}")
    return ". ".join(parts)


def card_text(card: tuple[CardLine, ...]) -> str:
    """One side on one line, fit to stand inside quotation marks."""
    return "; ".join(f"{entry.label.removesuffix('.')}: {entry.text}" for entry in card)
