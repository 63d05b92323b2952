"""The questions, for whoever runs the workbench and for the members whom they have invited."""

import hmac
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Blueprint, g, redirect, request, url_for
from werkzeug.exceptions import NotFound

from weighup.errors import InputError
from weighup.files.editing.entries import entry
from weighup.files.translations import open_language
from weighup.language import speaking
from weighup.presentation.html import render
from weighup.presentation.problems import option_names
from weighup.presentation.questions import practice_question, worded_in_turn
from weighup.presentation.results import summary
from weighup.questions.base import LONGEST_REASON, Question
from weighup.workbench.committee import OWN
from weighup.workbench.decision import DecisionFile, stamp_of
from weighup.workbench.folder import MissingError, answers_folder
from weighup.workbench.sitting import OvertakenError, Sitting
from weighup.workbench.web.layout import bench, decision_named, page

routes = Blueprint("asking", __name__)
member_routes = Blueprint("member", __name__)


def own_sitting(decision: DecisionFile) -> Sitting:
    """Going through the answers so far may take long, and so may finding the first question."""
    committee, stamp = bench().committee(decision), stamp_of(answers_folder(decision.path) / OWN)
    if not committee.is_open(OWN):
        key = ("sitting", decision.problem, stamp)
        bench().jobs.result(
            key, "Getting the questions ready", lambda _: committee.sitting(OWN).stage.question
        )
    return committee.sitting(OWN)


@routes.get("/d/<name>/questions")
def own(name: str) -> Any:
    """For their own sake, unless they have come to answer for the group's."""
    decision = decision_named(name)
    sitting = own_sitting(decision)
    with sitting.lock:
        if question := _next_question(decision, sitting, for_group="group" in request.args):
            address = url_for(".own_reply", name=name, group=request.args.get("group"))
            description = sitting.problem.description
            return _question_page("question.html", sitting, question, action=address, description=description)
        if "group" in request.args:
            return redirect(url_for("committee.committee", name=name), 303)
        if not sitting.stage.exchanges:
            return redirect(url_for("results.result", name=name), 303)
        return page("answered.html", token=sitting.token(None), count=len(sitting.stage.exchanges))


@routes.post("/d/<name>/questions")
def own_reply(name: str) -> Any:
    decision, group = decision_named(name), request.args.get("group")
    sitting = bench().committee(decision).sitting(OWN)
    if request.form.get("answer") == "stop":
        return redirect(url_for("committee.committee" if group else "results.result", name=name), 303)
    with sitting.lock:
        is_taken = _is_taken(decision, sitting, for_group=bool(group))
        is_last = not group and not sitting.stage.question
    if is_last and is_taken:
        return redirect(url_for("results.result", name=name), 303)
    return redirect(url_for(".own", name=name, group=group, moved=None if is_taken else 1), 303)


@routes.post("/d/<name>/start-again")
def start_again(name: str) -> Any:
    decision = decision_named(name)
    path, label = answers_folder(decision.path) / OWN, f"Your answers about “{decision.title}”"
    if path.exists():
        with suppress(MissingError):  # a second click
            bench().bin.delete_interview(decision.path, path, label, keeps_member=True)
    return redirect(url_for(".own", name=name, afresh=1), 303)


def _question_page(template: str, sitting: Sitting, question: Question, **values: Any) -> str:
    return page(
        template,
        wording=worded_in_turn(question, sitting.stage),
        token=sitting.token(question),
        stage=sitting.stage,
        moved="moved" in request.args,
        afresh="afresh" in request.args,
        longest_reason=LONGEST_REASON,
        **values,
    )


def _next_question(decision: DecisionFile, sitting: Sitting, for_group: bool) -> Question | None:
    if not for_group:
        return sitting.stage.question
    return bench().committee(decision).question_for(sitting, partial(bench().roll, decision))


def _is_taken(decision: DecisionFile, sitting: Sitting, for_group: bool) -> bool:
    """Acts on the reply, unless its page was out of date."""
    reply, question = request.form.get("answer", ""), _next_question(decision, sitting, for_group)
    if request.form.get("token") != sitting.token(question):
        return False
    try:
        if reply == "back":
            sitting.go_back()
            bench().committee(decision).show(sitting, sitting.stage.shown)
            _note_finished(decision, sitting, False)
        elif question:
            sitting.answer(question, reply, request.form.get("reason", ""))
    except OvertakenError:
        return False
    return True


def _invited(token: str) -> tuple[DecisionFile, Sitting]:
    """The rest of the request speaks the decision's language."""
    offered = token.encode(errors="replace")
    for name, extras in bench().memory.read().decisions.items():
        for file, membership in extras.members.items():
            if membership.token and hmac.compare_digest(membership.token.encode(), offered):
                decision = bench().decisions.open(name)
                with suppress(InputError):
                    code = str(entry(decision.content, "study", "language") or "en")
                    g.contexts.enter_context(speaking(open_language(code, bench().folder.root)))
                if (answers_folder(decision.path) / file).exists():
                    return decision, bench().committee(decision).sitting(file)
    raise NotFound


def _is_for_group() -> bool:
    """A member who asks for more goes on for their own sake."""
    return "own" not in request.args


def _member_page(template: str, sitting: Sitting, **values: Any) -> str:
    return page(template, title=sitting.problem.title, problem=sitting.problem, member=sitting.name, **values)


@member_routes.get("/m/<token>")
def welcome(token: str) -> Any:
    _, sitting = _invited(token)
    if sitting.stage.exchanges:
        return redirect(url_for(".result", token=token), 303)
    options = option_names(sitting.problem)
    return _member_page(
        "member_welcome.html", sitting, options=options, start=url_for(".practice", token=token)
    )


@member_routes.get("/m/<token>/practice")
def practice(token: str) -> Any:
    _, sitting = _invited(token)
    reply, stage = request.args.get("answer"), sitting.stage
    wording = None if stage.exchanges else practice_question(stage)
    if reply == "begin" or not wording:
        return redirect(url_for(".questions", token=token), 303)
    return render("practice.html", title=sitting.problem.title, wording=None if reply else wording)


@member_routes.get("/m/<token>/questions")
def questions(token: str) -> Any:
    decision, sitting = _invited(token)
    with sitting.lock:
        if question := _next_question(decision, sitting, _is_for_group()):
            address = url_for(".reply", token=token, own=request.args.get("own"))
            return _question_page(
                "member_question.html", sitting, question, title=sitting.problem.title, action=address
            )
    _note_finished(decision, sitting, True)
    return redirect(url_for(".result", token=token), 303)


@member_routes.post("/m/<token>/questions")
def reply(token: str) -> Any:
    decision, sitting = _invited(token)
    if request.form.get("answer") == "stop":
        return redirect(url_for(".result", token=token), 303)
    with sitting.lock:
        is_taken = _is_taken(decision, sitting, _is_for_group())
    return redirect(
        url_for(".questions", token=token, own=request.args.get("own"), moved=None if is_taken else 1), 303
    )


@member_routes.get("/m/<token>/result")
def result(token: str) -> Any:
    """Their own, and never the group's."""
    decision, sitting = _invited(token)
    membership = bench().memory.read().extras(decision.path).members.get(sitting.path.name)
    if not membership:
        raise NotFound
    with sitting.lock:
        question, stage = _next_question(decision, sitting, _is_for_group()), sitting.stage
        return _member_page(
            "member_result.html",
            sitting,
            content=summary(stage.result(), technical=False) if stage.exchanges or not question else [],
            has_finished=membership.has_finished or not question,
            is_wanted=bool(question),
            has_more=bool(stage.question),
            can_go_back=bool(stage.counted),
            token=sitting.token(question),
            questions=partial(url_for, ".questions", token=token),
        )


def _note_finished(decision: DecisionFile, sitting: Sitting, has_finished: bool) -> None:
    with bench().memory.changing() as state:
        if membership := state.extras(decision.path).members.get(sitting.path.name):
            membership.has_finished = has_finished
