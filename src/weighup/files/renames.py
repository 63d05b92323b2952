"""Criteria that have been renamed since some answers were given, as their key `formerly` tells."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from weighup.files.editing.entries import entry
from weighup.files.tree_section import leaves_of
from weighup.questions.base import Question
from weighup.questions.comparisons import Comparison

REMOVED = re.compile(r"(?P<name>.+) \(removed(?:, formerly (?P<first>.+))?\)")

FirstNames = Mapping[str, str]  # for each criterion, the name that it began with


def first_names(document: Mapping[str, Any]) -> dict[str, str]:
    leaves = leaves_of(document.get("criteria"))
    return {str(name): str(entry(leaf.section, "formerly") or name) for name, leaf in leaves.items()}


class Earlier(NamedTuple):
    """A criterion as the answers last knew it."""

    name: str
    first: str

    @classmethod
    def lost(cls, written: str) -> "Earlier":
        """One that answers name and their problem lacks."""
        match = REMOVED.fullmatch(written)
        return cls(match["name"], match["first"] or match["name"]) if match else cls(written, written)

    @property
    def was_renamed(self) -> bool:
        return self.name != self.first

    def name_while_lost(self, taken: FirstNames) -> str:
        """It keeps out of the way of other criteria, and says enough to find this one if it returns."""
        if self.was_renamed:
            return f"{self.name} (removed, formerly {self.first})"
        return f"{self.name} (removed)" if self.name in taken else self.name


def new_names(before: FirstNames, after: FirstNames, asked: Iterable[str] = ()) -> dict[str, str]:
    """From old names to new ones, where they differ. `asked` has the names in the answers, lost ones too."""
    if before == after:
        return {}
    present = {name: Earlier(name, first) for name, first in before.items()}
    lost = {name: Earlier.lost(name) for name in asked if name not in before}
    heirs = _heirs(present, lost, after)
    names = {old: heirs.get(old) or each.name_while_lost(after) for old, each in (present | lost).items()}
    return {old: new for old, new in names.items() if old != new}


def _heirs(present: Mapping[str, Earlier], lost: Mapping[str, Earlier], after: FirstNames) -> dict[str, str]:
    """What each criterion that `after` has is called there. The surest claims are settled first."""
    free = dict(after)
    found: dict[str, str] = {}

    def claim(old: str, candidates: list[str]) -> None:
        # A newcomer may have taken the name that a renamed one began with.
        likeliest = [name for name in candidates if free[name] != name] or candidates
        if old not in found and len(likeliest) == 1:  # with more, a guess could be the wrong one
            found[old] = likeliest[0]
            del free[likeliest[0]]

    def begun_as(first: str, old: str) -> list[str]:
        """Without any other that is as it was."""
        names = [name for name, own in free.items() if own == first]
        return [name for name in names if name == old or present.get(name) != (name, first)]

    ordered = [pair for part in (present, lost) for pair in sorted(part.items(), key=_renamed_first)]
    for old, each in ordered:
        if each.was_renamed and free.get(each.name) == each.first:
            claim(old, [each.name])
    for old, each in ordered:
        claim(old, begun_as(each.first, old))
    for old, each in present.items():  # `formerly` may give the latest name, or have been deleted
        claim(old, begun_as(each.name, old))
    return found


def _renamed_first(pair: tuple[str, Earlier]) -> bool:
    return not pair[1].was_renamed


def names_in(questions: Iterable[Question | None]) -> list[str]:
    """The criteria that they show."""
    return list(dict.fromkeys(name for each in questions if isinstance(each, Comparison) for name in each.a))


def with_new_names(question: Question, names: Mapping[str, str]) -> Question:
    if not isinstance(question, Comparison) or not names.keys() & question.a.keys():
        return question

    def in_keys(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {names.get(name, name): value for name, value in entries.items()}

    if len(in_keys(question.a)) < len(question.a):  # two of its criteria would share a name
        return question
    scales = tuple(
        replace(each, criterion=names.get(each.criterion, each.criterion)) for each in question.scales
    )
    return replace(
        question, a=in_keys(question.a), b=in_keys(question.b), units=in_keys(question.units), scales=scales
    )
