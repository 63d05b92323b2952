"""The page on which a decision is edited. Each change is saved at once."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from flask import Blueprint, jsonify, redirect, request, url_for

from weighup.errors import InputError
from weighup.files.editing.entries import Content, entry, with_entry
from weighup.files.renames import first_names
from weighup.presentation.outlook import Outlook
from weighup.workbench.decision import DecisionFile, FaultyError
from weighup.workbench.history import History
from weighup.workbench.jobs import WaitingError
from weighup.workbench.regrouping import Leaders, is_regrouped, leaders
from weighup.workbench.renaming import with_first_names
from weighup.workbench.set_aside import set_aside_by_reason
from weighup.workbench.web.editors import Editor, editor_of
from weighup.workbench.web.fault_words import reworded
from weighup.workbench.web.fields import Fields
from weighup.workbench.web.layout import bench, decision_named, is_scripted, page, plainly
from weighup.workbench.web.new_scales import UNNAMED
from weighup.workbench.web.pointers import Pointer, mended, pointers
from weighup.workbench.web.table_fields import TESTS

routes = Blueprint("editor", __name__)

STEPS = {"undo": -1, "redo": 1}
CRITERION_NAME = re.compile(r"criterion-\d+-name")


@routes.get("/d/<name>")
def edit(name: str) -> str:
    decision = decision_named(name)
    try:
        editor = editor_of(decision)
    except InputError as error:
        return page("unreadable.html", text=plainly(str(error)))
    return page(
        "editor.html",
        **_state(decision, editor),
        **_view(editor),
        cancelled="cancelled" in request.args,
    )


@routes.post("/d/<name>")
def change(name: str) -> Any:
    """Saves the posted fields, and then does what a button asks, if one was pressed."""
    decisions = bench().decisions
    posted = request.form
    seen = posted.get("seen", "")
    action = posted.get("action", "")
    redraws = bool(action)

    def with_fields(decision: DecisionFile) -> Content:
        nonlocal redraws
        fields = editor_of(decision).fields
        changed = fields.changed(posted)
        redraws = redraws or any(fields[each].redraws for each in changed)
        if changed:
            _check_stands_alone(decision)
        content = fields.applied(changed) if changed else decision.own
        has_answers = bool(bench().roll(decision))
        return with_first_names(content, _old_names(fields, changed), has_answers)

    def with_action(decision: DecisionFile) -> Content:
        if action == "stand-alone":
            return _standing_alone(decision)
        _check_stands_alone(decision)
        if action.startswith("mend "):
            return mended(decision, action)
        return editor_of(decision).fields.acted(action, posted)

    if action in STEPS:
        decisions.step(name, seen, STEPS[action])
    else:
        seen = decisions.change(name, seen, with_fields).digest
        if action:
            decisions.change(name, seen, with_action)
    decision = decision_named(name)
    if not is_scripted():
        return redirect(url_for(".edit", name=name, **_query()), 303)
    editor = editor_of(decision)
    if added := editor.added_by(action):
        return _reply(decision, editor, _view(editor, **added.query), added.field)
    return _reply(decision, editor, _view(editor) if redraws else None, "")


@routes.get("/d/<name>/outlook")
def outlook(name: str) -> Any:
    """For a page that is still waiting for it, or for a model to be solved."""
    decision = decision_named(name)
    editor = editor_of(decision)
    return _reply(decision, editor, _view(editor) if editor.SOLVES else None, "")


@routes.get("/d/<name>/digest")
def digest(name: str) -> Any:
    """For an open page to notice a change that was made elsewhere."""
    return jsonify(seen=bench().decisions.open(name).digest)


def _reply(decision: DecisionFile, editor: Editor, view: dict[str, Any] | None, focus: str) -> Any:
    state = _state(decision, editor)
    return jsonify(
        seen=decision.digest,
        title=decision.title,
        can_undo=state["can_undo"],
        can_redo=state["can_redo"],
        faulty=[each.field for each in state["faults"] if each.field],
        outlook=page("outlook.html", **state),
        is_waiting=state["is_waiting"] or bool(view and view.get("is_solving")),
        editor=view and page(view["view_template"], **state, **view),
        address=view and url_for(".edit", name=decision.name, **view["query"]),
        focus=focus,
    )


def _old_names(fields: Fields, changed: Mapping[str, str]) -> dict[str, str]:
    """Of the criteria that are being renamed, by their new names."""
    renamed = filter(CRITERION_NAME.fullmatch, changed)
    return {" ".join(changed[field].split()): fields[field].value for field in renamed}


def _renamed(decision: DecisionFile) -> dict[str, str]:
    """The first name of each renamed criterion, unless that was only a new criterion's placeholder."""
    names = first_names(decision.content)
    return {name: first for name, first in names.items() if name != first and not UNNAMED.fullmatch(first)}


def _regrouping(decision: DecisionFile, history: History) -> Leaders | None:
    """If the last change was to the tree, and someone has answered. Raises WaitingError if it takes long."""
    roll = bench().roll(decision)
    data = history.previous() if roll else None
    if not data:
        return None
    before = _earlier(decision.path, data)
    committee = bench().committee(decision)
    with suppress(InputError):  # the earlier text had a fault, or the committee's page tells of one
        if is_regrouped(before.own, decision.own):
            key = "regrouping", before.digest, decision.problem, roll
            return bench().jobs.result(key, "Weighing the answers", partial(leaders, before, committee, roll))
    return None


@lru_cache(maxsize=1)
def _earlier(path: Path, data: bytes) -> DecisionFile:
    """A page that waits asks again and again."""
    return DecisionFile(path, data)


def _check_stands_alone(decision: DecisionFile) -> None:
    if decision.base:
        raise InputError(f"This builds on {decision.base}. Make it stand alone first.")


def _standing_alone(decision: DecisionFile) -> Content:
    """All that it is laid over is copied in. A prior in a file of its own stays there."""
    if not decision.draft.problem:
        raise FaultyError
    prior = entry(decision.own, "prior")
    return with_entry(decision.content, ("prior",), prior) if isinstance(prior, str) else decision.content


def _state(decision: DecisionFile, editor: Editor) -> dict[str, Any]:
    history = bench().decisions.history(decision)
    faults = pointers(decision, editor.fields)
    found = regrouping = None
    is_waiting = False
    if problem := decision.draft.problem:
        try:
            found = bench().jobs.result(
                ("outlook", problem), "Weighing the options", lambda _: Outlook.of(problem)
            )
            regrouping = _regrouping(decision, history)
        except WaitingError:
            is_waiting = True
        except InputError as error:
            address = url_for(".edit", name=decision.name, view=editor.FAULT_VIEW)
            faults.append(Pointer(plainly(reworded(str(error))), address=address))
    return {
        "fields": editor.fields,
        "has_utilities": editor.has_utilities,
        "faults": faults,
        "outlook": found,
        "regrouping": regrouping,
        "renamed": _renamed(decision),
        "set_aside": set_aside_by_reason(bench().roll(decision), problem) if problem else {},
        "is_waiting": is_waiting,
        "can_undo": history.can_move(-1),
        "can_redo": history.can_move(1),
    }


def _query() -> dict[str, Any]:
    return {key: request.args[key] for key in ("view", "page", "find") if request.args.get(key)}


def _view(editor: Editor, **changes: Any) -> dict[str, Any]:
    """What the part of the editor that is in view needs."""
    query = {key: value for key, value in (_query() | changes).items() if value}
    views = editor.views
    view = query["view"] if query.get("view") in views else next(iter(views))
    found = {
        "views": views,
        "view": view,
        "view_template": f"edit_{view}.html",
        "query": query,
        "tests": TESTS,
    }
    return found | editor.contents(view, query)
