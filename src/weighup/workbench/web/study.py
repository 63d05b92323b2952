"""Setting up a study, trying its preview, and launching it."""

from typing import Any

from flask import Blueprint, jsonify, redirect, request, url_for

from weighup.errors import InputError
from weighup.files.editing.entries import Content, entry, with_entry
from weighup.files.faults import Faults
from weighup.files.study_section import read_plan
from weighup.workbench.decision import ChangedError, DecisionFile
from weighup.workbench.folder import study_path
from weighup.workbench.listeners import LOOPBACK
from weighup.workbench.web.layout import bench, decision_named, is_scripted, page, plainly
from weighup.workbench.web.study_form import EXITS, LANGUAGES, StudyFields, with_goal

routes = Blueprint("study", __name__)


@routes.get("/d/<name>/study")
def study(name: str, refusal: str = "", typed: Any = None) -> str:
    decision = decision_named(name)
    faults = [fault for fault in decision.draft.faults if fault.place[:1] == ("study",)]
    has_begun, running = study_path(decision.path).exists(), bench().studies.live(decision.path)
    problem = decision.draft.problem if faults or has_begun else decision.problem
    return page(
        "study.html",
        fields=StudyFields(decision.content),
        typed=typed or {},
        arguments=request.args,
        goals=problem.GOALS if problem else ("choose", "measure"),
        languages=LANGUAGES,
        exits=EXITS,
        refusal=refusal or " ".join(plainly(f"{fault.place[-1]}: {fault.cause}") for fault in faults),
        has_begun=has_begun,
        running=running,
        counts=running.counts() if running else {},
        preview=bench().studies.known_preview(decision) if "preview" in request.args else None,
        shared=bench().shared,
    )


@routes.post("/d/<name>/study")
def act(name: str) -> Any:
    decision = decision_named(name)
    action = request.form.get("action", "")
    studies = bench().studies
    if action == "delete":
        studies.stop(decision.path)
        bench().bin.delete_study(decision.path, f"The study of “{decision.title}”")
        return redirect(url_for(".study", name=name, deleted=1), 303)
    try:
        if action == "pause":
            studies.stop(decision.path)
        elif not study_path(decision.path).exists():
            decision = _saved(decision, "" if action in ("preview", "launch") else action)
        if action == "preview":
            studies.preview(decision)
        elif action == "launch":
            _launch(decision)
    except ChangedError:
        raise
    except InputError as error:
        if is_scripted():
            raise
        return study(name, plainly(str(error)), request.form), 400
    if is_scripted():
        return jsonify(seen=decision.digest)
    return redirect(url_for(".study", name=name, preview=1 if action == "preview" else None), 303)


def _saved(decision: DecisionFile, action: str) -> DecisionFile:
    def edit(current: DecisionFile) -> Content:
        fields = StudyFields(with_goal(current.content))
        content = fields.applied(fields.changed(request.form))
        content = StudyFields(content).acted(action, request.form) if action else content
        # A fault here would stop the committee too, so it is refused and not saved.
        read_plan(entry(content, "study"), Faults(""))
        # This section is taken whole from the upper file, so it can be written there whatever lies below.
        return with_entry(current.own, ("study",), entry(content, "study"))

    return bench().decisions.change(decision.name, request.form.get("seen", ""), edit)


def _launch(decision: DecisionFile) -> None:
    shared, port = bench().shared, bench().memory.read().extras(decision.path).study_port
    running = bench().studies.launch(decision, shared.host if shared else LOOPBACK, port)
    with bench().memory.changing() as state:
        state.extras(decision.path).study_port = running.listener.port
