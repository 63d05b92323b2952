"""A reader's guesses, doubts and faults as notes, each with its place and the buttons that settle it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from weighup.files.editing.options import options_of
from weighup.files.faults import Fault
from weighup.files.guesses import Doubt
from weighup.files.reading import folded
from weighup.files.sheets.notation import text_of
from weighup.guesses import At, Guess, Setting, Where
from weighup.workbench.importing import Review, cell_subject, choice_for
from weighup.workbench.state import ReadingRuling
from weighup.workbench.web.fault_words import reworded
from weighup.workbench.web.layout import plainly

MOST_LABELS = 50  # as many as a criterion may have
ROLES = {"option": "Keep it as an option", "ignore": "Leave it out", "weights": "It holds weights"}
WAYS = {
    "criterion": "Read it as a criterion of its own",
    "unordered": "Use it, as a matter of taste",
    "counts": "They are counts of events",
    "scores": "They are scores",
    "names": "It holds the options' names",
    "state": "It is a health state",
    "burden": "It counts events",
    "years": "They are years",
}
WORDS = {
    ("weights", "known"): "Take the weights as certain",
    ("weights", "prior"): "Start from the weights, and ask",
    ("weights", "ignore"): "Leave the weights out",
    ("scale", "ranges"): "The weights are for each column's own range",
    ("scale", "shared"): "The weights are for scores on one scale",
    ("scale", "points"): "The cells are points out of each weight",
    ("transpose", True): "The options are in columns",
    ("transpose", False): "The options are in rows",
    ("hidden", True): "Read hidden cells too",
    ("tree", True): "Upper headings are branches",
    ("tree", False): "Do not group the criteria",
    ("years", True): "The cells are years in health states",
    ("years", False): "The cells are not years",
    ("decimal", "."): "The decimal mark is a point",
    ("decimal", ","): "The decimal mark is a comma",
    ("recall", "perfect"): "Each decision remembers all before it",
    ("header", "0"): "There are no headings",
}
SENTENCES = {
    "sheet": "Read the sheet “{value}”",
    "cells": "Read the cells {value}",
    "header": "The headings are in row {value}",
    "encoding": "Read the text as {value}",
    "ignore": "Leave out “{value}”",
    "minimize": "Lower is better for “{value}”",
    "maximize": "Higher is better for “{value}”",
    "cost": "“{value}” is the cost",
    "data_sources": "Use “{value}”",
    "unit": "The unit is “{value}”",
    "cell": "Corrected to “{value}”",
}


@dataclass(frozen=True)
class Note:
    kind: str  # "question", "fault" or "guess"
    text: str
    where: Where
    buttons: Sequence[tuple[str, ReadingRuling]] = ()
    labels: ReadingRuling | None = None  # an order that the user may rearrange
    correction: ReadingRuling | None = None  # the cell's text, which the user may change
    subject: str | None = None  # the criterion that it is about
    number: int = 0

    @property
    def place(self) -> str:
        text = str(self.where)
        return text[:1].upper() + text[1:]


def choice_text(choice: ReadingRuling) -> str:
    """What a button that makes this choice says."""
    if isinstance(choice.value, list):
        return f"From worst to best: {', '.join(choice.value)}"
    if choice.name == "rows":
        return ROLES.get(str(choice.value), f"It holds the {choice.value}")
    if choice.name == "read":
        return WAYS.get(str(choice.value), f"Read it as {choice.value}")
    sentence = WORDS.get((choice.name, choice.value)) or SENTENCES.get(choice.name, "{name}: {value}")
    return sentence.format(name=choice.name, value=choice.value)


def ruling_text(choice: ReadingRuling) -> str:
    """The same for the list of what the user has changed, where its subject is not plain from its place."""
    subject = choice.subject
    if choice.name == "cell" and subject:
        subject = str(At(*map(int, subject.split(" ", 2)[:2])))
    return f"{subject}: {choice_text(choice)}" if subject else choice_text(choice)


def notes_of(review: Review) -> list[Note]:
    """What stops the reading comes first."""
    return [replace(note, number=number) for number, note in enumerate(_notes(review), 1)]


def _notes(review: Review) -> Iterator[Note]:
    if doubt := review.doubt:
        yield Note("question", _sentence(doubt.question), doubt.where, _answers(doubt))
    for fault in review.draft.faults:
        if not (review.doubt and fault.cause.startswith(review.doubt.question)):
            yield _with_way_round(_fault(fault, review), review)
    if offer := review.offer:
        text = "This holds weights. They are left out, since the questions find out what matters to you."
        yield Note(
            "guess", text, offer.where, [each for each in _answers(offer) if each[1].value != "ignore"]
        )
    for guess in review.draft.guesses:
        yield _guess(guess, review)


def _answers(doubt: Doubt) -> list[tuple[str, ReadingRuling]]:
    buttons = []
    for meaning, setting in zip(doubt.choices.values(), doubt.settings, strict=True):
        is_preview = setting.name in ("sheet", "cells")
        buttons.append((f"{setting.value}: {meaning}" if is_preview else meaning, choice_for(setting)))
    return buttons


def _fault(fault: Fault, review: Review) -> Note:
    sheet = review.sheet
    cause = reworded(fault.cause.removeprefix(f"{review.path}: "))
    subject = ", ".join(str(part) for part in fault.place if part not in ("options", "criteria"))
    more = f" (and likewise in {fault.repeats:,} more)" if fault.repeats else ""
    text = _sentence(": ".join(filter(None, [subject, cause]))) + more
    note = _with_settings(Note("fault", text, fault.where), fault.fixes, review, {})
    at = fault.where
    if not (
        sheet and isinstance(at, At) and at.row in sheet.row_numbers and at.column in sheet.column_numbers
    ):
        return note
    assert at.row is not None and at.column is not None
    written = text_of(sheet.rows[at.row][at.column])
    return replace(
        note, correction=ReadingRuling(name="cell", value=written, subject=cell_subject(sheet.sheet, at))
    )


def _with_way_round(note: Note, review: Review) -> Note:
    """The option that a fault is in can be left out."""
    at = note.where
    if not isinstance(at, At) or note.buttons:
        return note
    line = At(column=at.column) if review.stated("transpose") else At(at.row)
    choice = ReadingRuling(name="rows", value="ignore", subject=str(line))
    return replace(note, buttons=[(f"Leave out {line}", choice)]) if str(line) else note


def _guess(guess: Guess, review: Review) -> Note:
    settings = () if isinstance(guess.overrule, str) else guess.overrule
    return _with_settings(Note("guess", guess.note, guess.where), settings, review, review.labels)


def _with_settings(
    note: Note, settings: Sequence[Setting], review: Review, labels: dict[str, list[str]]
) -> Note:
    buttons = [
        (choice_text(choice), choice) for choice in map(choice_for, settings) if choice.name != "labels"
    ]
    for subject in (str(each.subject) for each in settings if each.name == "labels"):
        if found := labels.get(subject) or _words_at(note.where, subject, review):
            note = replace(note, labels=ReadingRuling(name="labels", value=found, subject=subject))
    return replace(note, buttons=buttons, subject=next((each.subject for each in settings), None))


def _words_at(where: Where, heading: str, review: Review) -> list[str]:
    """The options' words in a column, or in a row if the options are in columns."""
    if not review.sheet or not isinstance(where, At):
        return []
    lines: Sequence[Sequence[Any]] = review.sheet.rows
    place = where.column
    if place is None:
        lines, place = list(zip(*lines, strict=True)), where.row or 0
    # A weight, a unit or a footnote on the same line is no label.
    names = set(map(str, options_of(review.content)))
    named = [line for line in lines if any(text_of(cell) in names for cell in line)]
    words = list(dict.fromkeys(text_of(line[place]) for line in named or lines if line[place] != ""))
    if not named:
        start = next((n for n, word in enumerate(words) if folded(word).startswith(folded(heading))), 0)
        words = [word for word in words[start + 1 :] if folded(word) not in ("min", "max")]
    return words if len(words) <= MOST_LABELS else []


def _sentence(text: str) -> str:
    text = plainly(text)
    return text[:1].upper() + text[1:]
