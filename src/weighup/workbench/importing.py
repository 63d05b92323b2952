"""A file that is not yet a decision: how it reads, given what its user has said about it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from weighup.errors import InputError
from weighup.files.editing.criteria import criteria_of, with_setting
from weighup.files.editing.entries import Content, entry, listing, mapping, with_entry
from weighup.files.guesses import Doubt, Ruling, Unsettled
from weighup.files.problems import Draft, file_draft
from weighup.files.reading import FOR_SOME, Reading, folded
from weighup.files.sheets.grids import SheetGrid
from weighup.files.sheets.sources import is_sheet, is_workbook, read_grids
from weighup.guesses import At, Setting
from weighup.workbench.state import ReadingRuling

DIRECTIONS = ("minimize", "maximize", "ignore")
BY_SUBJECT = ("rows", "read", "labels", "data_sources", "unit", "cell")
# These say where the table is, so what was said about its rows and columns no longer holds.
LAYOUT = ("sheet", "cells", "header", "transpose", "years")
KEPT_BY_LAYOUT = (*LAYOUT, "cell", "encoding", "decimal", "hidden")
NAMES = (*FOR_SOME, "unit", "cell")


def choice_for(setting: Setting) -> ReadingRuling:
    return ReadingRuling(name=setting.name, value=setting.value, subject=setting.subject)


def cell_subject(sheet: str, at: At) -> str:
    """Of a choice that corrects a cell."""
    return f"{at.row} {at.column} {sheet}"


def with_choice(choices: Sequence[ReadingRuling], new: ReadingRuling) -> list[ReadingRuling]:
    """In place of any that it contradicts. One with no value only takes those back."""
    if new.name not in NAMES or (new.name in BY_SUBJECT) != (new.subject is not None):
        raise InputError("That is not a way to read a file.")
    kept = [each for each in choices if _topic(each) != _topic(new)]
    if new.name in LAYOUT and new not in choices:
        later = LAYOUT[LAYOUT.index(new.name) + 1 :]
        kept = [each for each in kept if each.name in KEPT_BY_LAYOUT and each.name not in later]
    if new.name == "labels":  # their order says which is better
        kept = [each for each in kept if _topic(each) != ("direction", folded(new.subject))]
    is_blank = new.value in ("", []) and new.name != "unit"
    return kept if is_blank else [*kept, new]


def _topic(choice: ReadingRuling) -> tuple[str, str]:
    if choice.name in DIRECTIONS:
        return "direction", folded(choice.value)
    name = "read" if choice.name == "labels" else choice.name
    return name, folded(choice.subject or "")


@dataclass(frozen=True)
class Review:
    path: Path
    choices: Sequence[ReadingRuling]
    draft: Draft
    doubt: Doubt | None  # that the reading stopped at
    undirected: Sequence[str]  # criteria that have no direction yet; the draft takes higher as better
    offer: Doubt | None  # about a row of weights, which is left out unless the user says otherwise
    sheets: Sequence[SheetGrid]

    @classmethod
    def of(cls, path: Path, choices: Sequence[ReadingRuling]) -> "Review":
        doubts: dict[str, list[Doubt]] = {"maximize": [], "weights": [], "open": []}

        def ask(doubt: Doubt) -> Ruling:
            topic = doubt.settings[0].name
            doubts.get(topic, doubts["open"]).append(doubt)
            if topic not in doubts:
                raise Unsettled(doubt)
            return "higher" if topic == "maximize" else "ignore"

        reading = _reading(choices)
        draft = file_draft(path, replace(reading, ask=ask))
        sheets: list[SheetGrid] = []
        with suppress(InputError):  # the draft has that fault
            if is_sheet(path):
                sheets = list(read_grids(path, None, reading.encoding, hidden=True))
        undirected = [str(doubt.subject) for doubt in doubts["maximize"]]
        doubt = next(iter(doubts["open"]), None)
        offer = next(iter(doubts["weights"]), None)
        return cls(path, choices, draft, doubt, undirected, offer, sheets)

    @property
    def is_sheet(self) -> bool:
        return is_sheet(self.path)

    @property
    def is_workbook(self) -> bool:
        return is_workbook(self.path)

    @property
    def is_ready(self) -> bool:
        return bool(self.draft.problem) and not self.undirected

    @cached_property
    def content(self) -> Content:
        """Of the problem file that it would become."""
        content = mapping(self.draft.content)
        if self.offer:
            note = f"Left out {self.offer.where}: it holds weights, and those are asked for."
            content = with_entry(content, ("notes",), [*listing(content, "notes"), note])
        if self.stated("weights") == "known":
            content = with_entry(content, ("known",), list(map(_in_percent, listing(content, "known"))))
        for choice in self.choices:
            if choice.name == "unit" and choice.subject in criteria_of(content):
                content = with_setting(content, choice.subject, "unit", choice.value)
        return content

    @property
    def labels(self) -> dict[str, list[str]]:
        """From worst to best, for the criteria that have them."""
        found = {name: entry(leaf.section, "labels") for name, leaf in criteria_of(self.content).items()}
        return {name: list(map(str, labels)) for name, labels in found.items() if isinstance(labels, list)}

    @property
    def sheet(self) -> SheetGrid | None:
        """The one that was read, if that is known."""
        filled = [each for each in self.sheets if each.rows]
        sources = {self.draft.source, *(fault.source for fault in self.draft.faults)}
        return next((each for each in filled if each.source in sources or len(filled) == 1), None)

    def stated(self, name: str) -> Any:
        return next((each.value for each in self.choices if each.name == name), None)


def _in_percent(statement: str) -> str:
    """A share as a person would write it, with all its digits."""
    return re.sub(r"(?<= = )[01](\.\d+)?$", lambda share: f"{100 * float(share[0]):.12g}%", statement)


def _reading(choices: Sequence[ReadingRuling]) -> Reading:
    stated: dict[str, Any] = {}
    for choice in choices:
        if choice.name in DIRECTIONS:
            stated.setdefault(choice.name, []).append(choice.value)
        elif choice.name == "cell":
            row, column, sheet = str(choice.subject).split(" ", 2)
            stated.setdefault("corrections", {})[sheet, At(int(row), int(column))] = choice.value
        elif choice.name in BY_SUBJECT:
            stated.setdefault(choice.name, {})[choice.subject] = choice.value
        else:
            stated[choice.name] = choice.value
    stated.pop("unit", None)
    return Reading(**stated)
