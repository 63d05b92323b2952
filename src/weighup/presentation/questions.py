"""A question in words: a prompt and two cards."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import singledispatch
from itertools import islice
from typing import Any

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.outcomes import sentences
from weighup.decisions.table import Table
from weighup.interview import Stage
from weighup.language import _
from weighup.presentation.numbers import denominator, frequency, level_text
from weighup.questions.comparisons import RATING_KINDS, Comparison
from weighup.questions.gambles import Gamble
from weighup.values.criteria import Level


@dataclass(frozen=True)
class Entry:
    label: str
    text: str
    better: bool = False  # than the same entry on the other card
    risk: tuple[int, int] | None = None  # (count, out of), for an icon array


@dataclass(frozen=True)
class Wording:
    prompt: str
    a: tuple[Entry, ...]
    b: tuple[Entry, ...]
    note: str = ""
    glossary: tuple[tuple[str, str], ...] = ()
    chances: bool = False  # each entry is an outcome and its chance, which then comes first
    rating: bool = False  # answered with a number, not a choice

    def __str__(self) -> str:
        sides = [f"  {letter}: {card_text(card)}" for letter, card in (("A", self.a), ("B", self.b))]
        return "\n".join(filter(None, [self.prompt, *sides, self.note]))


def card_text(card: tuple[Entry, ...]) -> str:
    return "; ".join(f"{entry.label.removesuffix('.')}: {entry.text}" for entry in card)


def practice_question(first: Stage) -> Wording | None:
    """One that looks like the real ones, in which A is better in every way."""
    decision = first.policy.problem.decision
    easy = (
        question.dominated(decision)
        for question, _score in islice(first.candidates(), 200 * bool(first.question))
    )
    return next((worded(question, decision) for question in easy if question), None)


@singledispatch
def worded(question: Any, decision: Any) -> Wording:
    raise NotImplementedError(type(question))


@worded.register
def _comparison(question: Comparison, table: Table) -> Wording:
    criteria = [table.criteria[table.index[name]] for name in question.a if name in table.index]
    totals = _denominators({c.name: (question.a[c.name], question.b[c.name]) for c in criteria if c.risk})
    a, b = (
        tuple(
            Entry(
                c.name,
                level_text(c, this[c.name], totals.get(c.name)),
                c.ordered and bool(c.value(c.position(this[c.name])) > c.value(c.position(other[c.name]))),
                (round(float(this[c.name]) * totals[c.name]), totals[c.name]) if c.risk else None,
            )
            for c in criteria
        )
        for this, other in ((question.a, question.b), (question.b, question.a))
    )
    glossary = tuple(
        (criterion.name, criterion.description) for criterion in criteria if criterion.description
    )
    if question.kind not in RATING_KINDS:
        note = _("Everything else is the same.") if len(criteria) < len(table.criteria) else ""
        return Wording(_("Which would you rather have?"), a, b, note, glossary)
    prompt = _("Say that A's advantage in {first} is worth 1. What is B's advantage in {second} worth?")
    first, second = (next(entry.label for entry in card if entry.better) for card in (a, b))
    note = _("Give a number, such as 0.5 for half as much or 2 for twice as much.")
    if question.kind == "interval_swing":
        note = _("Give a range that you are sure of, such as 0.4 to 0.6.")
    return Wording(prompt.format(first=first, second=second), a, b, note, glossary, rating=True)


def _denominators(risks: Mapping[str, tuple[Level, Level]]) -> dict[str, int]:
    """One for all the risks, unless that would write a common one as thousands in 100,000."""
    own = {name: denominator(map(float, pair)) for name, pair in risks.items()}
    shared = max(own.values(), default=100)
    return {name: shared if shared <= 10 * total else total for name, total in own.items()}


@worded.register
def _gamble(question: Gamble, diagram: Diagram) -> Wording:
    first, *others = question.phrases.values()
    shared = [phrase for phrase in first if all(phrase in other for other in others)]
    if any(len(phrases) == len(shared) for phrases in question.phrases.values()):
        shared = []
    out_of = denominator([*question.a.values(), *question.b.values()])
    a, b = (
        tuple(
            Entry(
                sentences(phrase for phrase in question.phrases[name] if phrase not in shared),
                _("for certain") if len(side) == 1 else frequency(chance, out_of),
                risk=(round(chance * out_of), out_of) if place else None,
            )
            for place, (name, chance) in enumerate(side.items())
        )
        for side in (question.a, question.b)
    )
    note = _("In every case: {facts}").format(facts=sentences(shared)) if shared else ""
    return Wording(
        _("Imagine that you had to choose. Which would you rather have?"), a, b, note, chances=True
    )
