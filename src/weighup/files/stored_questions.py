"""Reads any question, as interviews and studies store it: the fields of its class."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING
from functools import cache
from typing import Any

from pydantic import create_model

from weighup.errors import unknown
from weighup.files.faults import Faults, Section
from weighup.files.objects import as_document
from weighup.questions.base import Question
from weighup.questions.kinds import stored_forms


def is_own_pair(data: Mapping[str, Any]) -> bool:
    """Whether a caller has made it up, and not taken it from a question's `to_dict`."""
    return data.keys() == {"a", "b"}


def question_from(data: Mapping[str, Any], offered: Iterable[Question]) -> Question:
    """`offered` are those that it may have been taken from."""
    # The order of a gamble's outcomes has a meaning, and a round trip through JSON may have lost it.
    written = as_document(data)
    for known in offered:
        if as_document(known.to_dict()) == written:
            return known
    faults = Faults("the question")
    question = read_question(dict(data), faults)
    faults.raise_any()
    assert question
    return question


def read_question(data: Any, faults: Faults, *place: str | int) -> Question | None:
    """Whatever is wrong with it goes to `faults`."""
    if not isinstance(data, dict):
        faults.add(place, f"expected a question, as 'name: value' entries, found {data!r:.60}")
        return None
    forms = stored_forms()
    kind = data.get("kind")
    if not isinstance(kind, str) or kind not in forms:
        faults.add((*place, "kind"), "is missing" if kind is None else unknown("value", kind, forms))
        return None
    if not (section := faults.section(_section_of(forms[kind]), data, *place)):
        return None
    question = forms[kind](**dict(section))
    if flaw := question.flaw():
        faults.add(place, flaw)
    return question


@cache
def _section_of(form: type[Question]) -> type[Section]:
    fields: dict[str, Any] = {
        each.name: (each.type, ... if each.default is MISSING else each.default)
        for each in form.stored_fields()
    }
    return create_model(form.__name__, __base__=Section, **fields)
