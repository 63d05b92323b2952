"""The pages of an interview. They need no JavaScript and no cookies."""

from contextlib import suppress
from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug.exceptions import Conflict, NotFound

from weighup.errors import InputError
from weighup.language import _
from weighup.presentation.questions import practice_question
from weighup.study.study import Study
from weighup.study.web.ending import ending_page
from weighup.study.web.layout import farewell_page, note_preview, respondent_page, visit_of
from weighup.study.web.owner import is_owner
from weighup.study.web.parameters import refusal
from weighup.study.web.wordings import wording_for


def page_routes(study: Study, key: str) -> Blueprint:
    routes = Blueprint("pages", __name__)

    def page(template: str, **values: Any) -> str:
        return respondent_page(study, template, **values)

    @routes.get("/i/<ticket>/practice")
    def practice(ticket: str) -> Any:
        stored = visit_of(study, ticket).stored
        reply = request.args.get("answer")
        first = study.stage(stored.covariates, stored.seed, [])
        wording = first.policy.problem.kept("practice", lambda: practice_question(first))
        if reply == "begin" or stored.answers or not wording:
            return redirect(url_for(".interview", ticket=ticket), 303)
        return page("practice.html", wording=None if reply else wording)

    @routes.get("/i/<ticket>")
    def interview(ticket: str) -> Any:
        visit = visit_of(study, ticket)
        if visit.question and visit.is_newcomer and "here" not in request.args:
            return page("elsewhere.html", visit=visit)
        if question := visit.question:
            return page(
                "question.html",
                visit=visit,
                wording=wording_for(visit, question),
                moved="moved" in request.args,
            )
        return ending_page(visit, corrected="corrected" in request.args)

    @routes.get("/i/<ticket>/reopen")
    def reopen(ticket: str) -> Any:
        visit = visit_of(study, ticket)
        if visit.stored.status == "finished" and (visit.can_go_back or visit.can_go_on):
            return page("reopen.html", visit=visit)
        return redirect(url_for(".interview", ticket=ticket), 303)

    @routes.get("/i/<ticket>/recheck")
    def recheck(ticket: str) -> Any:
        visit = visit_of(study, ticket)
        if visit.can_recheck:
            return page("recheck.html", visit=visit)
        return redirect(url_for(".interview", ticket=ticket), 303)

    @routes.route("/i/<ticket>/parameters", methods=["GET", "POST"])
    def correct(ticket: str) -> Any:
        visit = visit_of(study, ticket)
        if request.method != "POST" or visit.question:
            return redirect(url_for(".interview", ticket=ticket), 303)
        given = {name: request.form.get(f"parameter-{name}", "") for name in study.parameters}
        try:
            visit.correct(given)
        except InputError:
            values = {name: study.covariates[name].choices.get(text, text) for name, text in given.items()}
            reason = refusal(study, values) or _("Please fill in each of your details.")
            return ending_page(visit, refused=reason), 400
        return redirect(url_for(".interview", ticket=ticket, corrected=1), 303)

    @routes.post("/i/<ticket>")
    def respond(ticket: str) -> Any:
        visit = visit_of(study, ticket)
        reply = request.form.get("answer")
        token = request.form.get("token", "")
        moves = {"back": visit.go_back, "stop": visit.stop, "go_on": visit.go_on, "recheck": visit.recheck}
        if reply in moves:
            with suppress(Conflict):  # a second click
                moves[reply](token)
        else:
            try:
                visit.answer(request.form.get("step", -1, type=int), reply, token)
            except Conflict:
                return redirect(url_for(".interview", ticket=ticket, moved=1), 303)
        return redirect(url_for(".interview", ticket=ticket), 303)

    @routes.route("/i/<ticket>/withdraw", methods=["GET", "POST"])
    def withdraw(ticket: str) -> Any:
        # After a second click the interview is gone, so the form's address says that it was a preview.
        note_preview("preview" in request.args and is_owner(key))
        if request.method != "POST":
            visit = visit_of(study, ticket)
            if visit.stored.preview and "preview" not in request.args:
                return redirect(url_for(".withdraw", ticket=ticket, preview=1), 303)
            return page("withdraw.html", visit=visit)
        panel_id = request.form.get("panel_id")
        with suppress(NotFound):  # a second click
            visit = visit_of(study, ticket)
            visit.withdraw()
            panel_id = visit.stored.panel_id
        return farewell_page(study, _("Thank you"), _("Your answers have been deleted."), panel_id)

    return routes
