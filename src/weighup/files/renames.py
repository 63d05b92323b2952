"""Criteria that have been renamed since some answers were given, as their key `formerly` tells."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from weighup.files.editing.entries import entry
from weighup.files.tree_section import leaves_of
from weighup.questions.base import Question
from weighup.questions.comparisons import Comparison

REMOVED = "{} (removed)"

FirstNames = Mapping[str, str]  # for each criterion, the name that it began with


def first_names(document: Mapping[str, Any]) -> dict[str, str]:
    leaves = leaves_of(document.get("criteria"))
    return {str(name): str(entry(leaf.section, "formerly") or name) for name, leaf in leaves.items()}


def new_names(before: FirstNames, after: FirstNames) -> dict[str, str]:
    """From old names to new ones, where they differ. A name may have passed to another criterion."""
    new = {name: first for name, first in after.items() if before.get(name) != first}
    found: dict[str, str] = {}
    # One that was renamed before goes ahead of a newcomer that has since taken its first name.
    for name, first in sorted(before.items(), key=lambda pair: pair[0] == pair[1]):
        if name != first and after.get(name) == first:
            continue
        heirs = [each for each, own in new.items() if own in (first, name) and each not in found.values()]
        renamed = [each for each in heirs if new[each] != each] or heirs
        if len(renamed) == 1:  # with more, a guess could give the answers to the wrong one
            found[name] = renamed[0]
    moved = {name: now for name, now in found.items() if name != now}
    return moved | _displaced(before, after, moved)


def _displaced(before: FirstNames, after: FirstNames, moved: Mapping[str, str]) -> dict[str, str]:
    """A lost criterion's answers keep out of the way of another that has its name, for as long as it does."""
    found = {}
    for name, first in after.items():
        is_another = first not in (name, before.get(name))
        if is_another and name not in moved:
            found[name] = REMOVED.format(name)
    for name, first in before.items():
        if first != name and after.get(name, name) == name and name not in moved.values():
            found[REMOVED.format(name)] = name
    return found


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
