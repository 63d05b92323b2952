"""A decision's faults as the editor lists them, each with the way to its field and its remedies."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from flask import url_for

from weighup.errors import InputError
from weighup.files.editing.entries import Content
from weighup.files.faults import Fault
from weighup.workbench.decision import DecisionFile
from weighup.workbench.web.fault_words import BLANK, NEEDS_RANGES, NO_DIRECTION, reworded
from weighup.workbench.web.fields import Fields
from weighup.workbench.web.layout import plainly
from weighup.workbench.web.remedies import Remedy, remedies_for

STATEMENTS = {"known": "Known preference", "deal_breakers": "Deal-breaker"}
UNSAID = ("options", "criteria", "parts", "outcomes", "labels", "peak_between")


class Pointer(NamedTuple):
    text: str
    field: str = ""
    address: str = ""
    buttons: Mapping[str, str] = {}  # each action, with its label
    blanks: int = 0  # how many empty cells it stands for


def pointers(decision: DecisionFile, fields: Fields) -> list[Pointer]:
    """One change gives every statement its ranges, so that is told once."""
    faults = list(_faults(decision))
    rangeless = [fault for fault in faults if reworded(fault.cause) == NEEDS_RANGES]
    return [_pointer(decision, fields, fault) for fault in faults if fault not in rangeless[1:]]


def mended(decision: DecisionFile, action: str) -> Content:
    for fault in _faults(decision):
        for remedy in _remedies(decision, fault):
            if remedy.action(fault) == action:
                return remedy.change(decision.content)
    raise InputError("That has been put right already, or has changed.")


def _faults(decision: DecisionFile) -> Iterator[Fault]:
    """A reader asks about all missing directions at once, and here each has its own field."""
    for fault in decision.draft.faults:
        undirected = [str(fix.value) for fix in fault.fixes if fix.name == "maximize" and not fault.place]
        if not undirected:
            yield fault
        for name in undirected:
            yield Fault(fault.source, "", ("criteria", name), NO_DIRECTION)


def _remedies(decision: DecisionFile, fault: Fault) -> list[Remedy]:
    return [] if decision.base else remedies_for(fault, decision.content, decision.path)


def _pointer(decision: DecisionFile, fields: Fields, fault: Fault) -> Pointer:
    field, query = fields.field_at(fault)
    cause = reworded(fault.cause)
    buttons = {remedy.action(fault): remedy.label for remedy in _remedies(decision, fault)}
    more = f" (and {fault.repeats:,} more like it)" if fault.repeats else ""
    where = "" if field or query or buttons or not fault.where else f" ({fault.where})"
    text = plainly(": ".join(filter(None, [_subject(fault), cause]))) + more + where
    address = url_for(".edit", name=decision.name, _anchor=field or None, **query) if field or query else ""
    blanks = 1 + fault.repeats if cause == BLANK and fault.place[:1] == ("options",) else 0
    return Pointer(text if _subject(fault) else text[:1].upper() + text[1:], field, address, buttons, blanks)


def _subject(fault: Fault) -> str:
    match fault.place:
        case (str(key), int(number)) if key in STATEMENTS:
            return f"{STATEMENTS[key]} {number + 1}"
        case (str(key),) if key in STATEMENTS:
            return f"{STATEMENTS[key]}s"
        case ("prior", *_):
            return "The starting weights"
    return ", ".join(
        str(part + 1) if isinstance(part, int) else part for part in fault.place if part not in UNSAID
    )
