"""The respondents' pages. They need no JavaScript and no cookies."""

from contextlib import suppress
from typing import Any
from urllib.parse import quote

from flask import Blueprint, make_response, redirect, request, url_for
from werkzeug.exceptions import Conflict

from weighup.errors import InputError
from weighup.files.study_section import PANEL_BLANK
from weighup.language import _
from weighup.presentation.html import render
from weighup.presentation.problems import option_names
from weighup.presentation.questions import practice_question, worded
from weighup.presentation.results import summary
from weighup.study.quality import quality_of
from weighup.study.respondents import Visit, checked_text
from weighup.study.study import Study
from weighup.study.web.owner import is_owner

COOKIE = "weighup_ticket"  # only lets this browser keep its ticket when it follows the same panel link again


def _filled(link: str | None, panel_id: str | None) -> str | None:
    return link and link.replace(PANEL_BLANK, quote(panel_id or "", safe=""))


def exit_link(visit: Visit) -> str | None:
    exits, stored = visit.study.plan.exits, visit.stored
    if stored.status != "finished":
        return None
    failed = exits.failed_checks and quality_of(visit.study, stored).flagged
    return _filled(exits.failed_checks if failed else exits.complete, stored.panel_id)


def page_routes(study: Study, key: str) -> Blueprint:
    routes, section, problem = Blueprint("pages", __name__), study.plan.section, study.problem
    asked = {name: covariate for name, covariate in study.covariates.items() if not covariate.from_link}

    def page(template: str, **values: Any) -> str:
        return render(template, title=problem.title, problem=problem, **values)

    def entered(visit: Visit) -> Any:
        response = redirect(url_for(".interview" if visit.step else ".practice", ticket=visit.ticket), 303)
        if visit.stored.panel_id:
            response.set_cookie(COOKIE, visit.ticket, httponly=True, samesite="Lax", secure=request.is_secure)
        return response

    @routes.route("/", methods=["GET", "POST"])
    def welcome() -> Any:
        preview = "preview" in request.args and is_owner(key, required=True)
        panel_id = (
            checked_text("the panel id", request.args.get(section.panel_id)) if section.panel_id else ""
        )
        if section.panel_id and not panel_id and not preview:
            raise InputError(
                _("This link is incomplete. Please follow the link that you were given once more.")
            )
        if panel_id:
            own = study.store.by_ticket(ticket := request.cookies.get(COOKIE, ""))
            if own and (own.panel_id, own.preview) == (panel_id, preview):
                return entered(Visit(study, ticket, own))
            if visit := Visit.resume(study, panel_id, preview):
                return entered(visit)
        if request.method != "POST":
            return page(
                "welcome.html",
                options=option_names(problem),
                consent=section.consent,
                asked=asked,
                preview=preview,
            )
        if section.consent and request.form.get("consent") != "yes":
            link = _filled(study.plan.exits.no_consent, panel_id)
            return page(
                "notice.html",
                heading=_("Thank you"),
                text=_("You are not taking part, and nothing about you was saved."),
                link=link,
            )
        given = {
            name: request.args.get(c.from_link) if c.from_link else request.form.get(f"covariate-{name}")
            for name, c in study.covariates.items()
        }
        return entered(Visit.begin(study, panel_id, given, preview))

    @routes.get("/i/<ticket>/practice")
    def practice(ticket: str) -> Any:
        stored, reply = Visit.of(study, ticket).stored, request.args.get("answer")
        first = study.stage(stored.covariates, stored.seed, [])
        wording = first.policy.problem.kept("practice", lambda: practice_question(first))
        if reply == "begin" or stored.answers or not wording:
            return redirect(url_for(".interview", ticket=ticket), 303)
        return page("practice.html", wording=None if reply else wording)

    @routes.get("/i/<ticket>")
    def interview(ticket: str) -> Any:
        visit = Visit.of(study, ticket)
        if question := visit.question:
            return page(
                "question.html",
                visit=visit,
                wording=worded(question, problem.decision),
                moved="moved" in request.args,
            )
        result, link = visit.result, exit_link(visit)
        content = summary(result, technical=False) if result else None
        response = make_response(
            page("ending.html", visit=visit, content=content, link=link, section=section)
        )
        if link and not content:
            response.headers["Refresh"] = f"10; url={link}"
        return response

    @routes.post("/i/<ticket>")
    def respond(ticket: str) -> Any:
        visit, reply, token = (
            Visit.of(study, ticket),
            request.form.get("answer"),
            request.form.get("token", ""),
        )
        if reply in ("back", "stop"):
            with suppress(Conflict):  # a second click
                visit.go_back(token) if reply == "back" else visit.stop(token)
        else:
            try:
                visit.answer(request.form.get("step", -1, type=int), reply, token)
            except Conflict:
                return redirect(url_for(".interview", ticket=ticket, moved=1), 303)
        return redirect(url_for(".interview", ticket=ticket), 303)

    @routes.route("/i/<ticket>/withdraw", methods=["GET", "POST"])
    def withdraw(ticket: str) -> Any:
        visit = Visit.of(study, ticket)
        if request.method != "POST":
            return page("withdraw.html", visit=visit)
        visit.withdraw()
        link = _filled(study.plan.exits.no_consent, visit.stored.panel_id)
        return page(
            "notice.html", heading=_("Thank you"), text=_("Your answers have been deleted."), link=link
        )

    return routes
