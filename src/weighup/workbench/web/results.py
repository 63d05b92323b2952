"""The user's own result, and what it would be if some figures were different."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, jsonify, redirect, request, url_for

from weighup.api.people import record_of
from weighup.errors import InputError
from weighup.files.problems import content_draft
from weighup.presentation.blocks import Block
from weighup.presentation.report.interviews import interview_page
from weighup.presentation.report.page import Page
from weighup.presentation.results import figures_beside
from weighup.presentation.what_if import what_if_blocks
from weighup.problem import Problem
from weighup.workbench.committee import OWN
from weighup.workbench.decision import ChangedError, DecisionFile
from weighup.workbench.sitting import Sitting, resumed
from weighup.workbench.web.asking import own_sitting
from weighup.workbench.web.editors import editor_of
from weighup.workbench.web.fault_words import reworded
from weighup.workbench.web.layout import bench, decision_named, is_scripted, page, plainly

routes = Blueprint("results", __name__)


def own_report(sitting: Sitting) -> Page:
    """In English."""
    stage, name = sitting.stage, sitting.core.name
    return bench().jobs.result(
        ("report", stage, name), "Working out the result", lambda _: interview_page(stage, name)
    )


@routes.get("/d/<name>/result")
def result(name: str, tried: Mapping[str, str] | None = None, outcome: list[Block] | None = None) -> str:
    decision = decision_named(name)
    sitting = own_sitting(decision)
    editor = editor_of(decision)
    found = sitting.interview.result()
    return page(
        "result.html",
        lead=own_report(sitting).lead,
        figures=figures_beside(found),
        set_aside=found.set_aside,
        answers=len(found.exchanges),
        has_more=bool(sitting.stage.question),
        fields=editor.fields,
        tried=tried or {},
        outcome=outcome or [],
        **editor.what_if_rows(found, request.args.to_dict()),
    )


@routes.post("/d/<name>/what-if")
def what_if(name: str) -> Any:
    """Nothing is saved, unless the user asks to keep the changes."""
    decision = decision_named(name)
    if decision.digest != request.form.get("seen"):
        raise ChangedError
    tried = editor_of(decision).fields.changed(request.form)
    if request.form.get("action") == "keep" and not decision.base:
        _tried_problem(decision, tried)  # raises InputError, so that a fault is not saved
        bench().decisions.change(name, decision.digest, lambda each: editor_of(each).fields.applied(tried))
        return redirect(url_for(".result", name=name), 303)
    outcome = _outcome(decision, tried) if tried else []
    if is_scripted():
        return jsonify(outcome=page("what_if_outcome.html", outcome=outcome))
    return result(name, tried, outcome)


def _tried_problem(decision: DecisionFile, tried: Mapping[str, str]) -> Problem:
    draft = content_draft(editor_of(decision).fields.applied(tried), decision.path)
    if not draft.problem:
        fault = draft.faults[0]
        subject = ", ".join(map(str, fault.place[1:]))
        raise InputError(plainly(": ".join(filter(None, [subject, reworded(fault.cause)]))))
    return draft.problem


def _outcome(decision: DecisionFile, tried: Mapping[str, str]) -> list[Block]:
    problem, sitting = _tried_problem(decision, tried), bench().committee(decision).sitting(OWN)
    with sitting.lock:
        stage, record = sitting.stage, record_of(sitting.interview, OWN)

    def work(_progress: object) -> list[Block]:
        return what_if_blocks(stage.result(), resumed(record, problem).result())

    return bench().jobs.result(("what if", stage, tuple(tried.items())), "Trying the change", work)
