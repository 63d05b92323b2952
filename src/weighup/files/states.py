"""An interview's state: its record as plain data, with a sketch in place of the problem."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from weighup.errors import InputError
from weighup.files.key_order import key_order
from weighup.files.records import Record, record_of_data, record_parts
from weighup.files.renames import first_names
from weighup.files.storage import check_version
from weighup.files.tree_section import leaves_of
from weighup.interview import Interview

FORMAT, VERSION = "weighup state", 1
SOURCE = "the state"  # what messages call it
MOST_LANDMARKS = 8  # options' levels for each criterion; enough to notice a change of unit
SKETCHED_OPTIONS = 3  # enough to know a problem whose criteria were mostly renamed


def state_of(interview: Interview) -> dict[str, Any]:
    """It holds only what JSON can, and survives tools that sort keys."""
    parts: dict[str, Any] = record_parts(interview) | {"format": FORMAT, "version": VERSION}
    parts["problem"] = _sketch(interview.problem.document)
    for scale in parts["scales"]:
        scale["landmarks"] = dict(islice(scale["landmarks"].items(), MOST_LANDMARKS))
    ordered = {
        "answers": [{"question": _sides(each["question"])} for each in parts["answers"]],
        "pending": _sides(parts["pending"] or {}),
        "problem": {"given": parts["problem"].get("given")},
    }
    state: dict[str, Any] = json.loads(json.dumps(parts | {"key_order": key_order(ordered)}))
    return state


def open_state(state: Mapping[str, Any]) -> Record:
    try:
        data = check_version(dict(state), FORMAT, VERSION)
    except InputError as error:
        raise InputError(f"{SOURCE}: {error}") from None
    return replace(record_of_data(data, SOURCE), holds_problem=False)


def _sides(question: Mapping[str, Any]) -> dict[str, Any]:
    """The parts whose order has a meaning."""
    return {key: question[key] for key in ("a", "b", "phrases") if key in question}


def _sketch(document: Mapping[str, Any]) -> dict[str, Any]:
    """What tells a revision from another problem, and the facts about this person."""
    names = {
        "criteria": list(leaves_of(document.get("criteria"))),
        "elicit": list(document.get("elicit") or ()),
        "states": list(document.get("states") or ()),
        "options": list(islice(document.get("options") or (), SKETCHED_OPTIONS)),
        "years": list(islice(document.get("years") or (), SKETCHED_OPTIONS)),
    }
    facts = {key: document[key] for key in ("set", "given") if document.get(key)}
    sketch: dict[str, Any] = {key: dict.fromkeys(map(str, each)) for key, each in names.items() if each}
    for name, first in first_names(document).items():
        if first != name:
            sketch["criteria"][name] = {"formerly": first}
    return sketch | facts
