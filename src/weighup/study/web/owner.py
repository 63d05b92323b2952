"""The owner's pages, behind the study's key."""

import hmac
import math
from datetime import UTC, datetime
from threading import Lock
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.exceptions import HTTPException

from weighup.presentation.html import render
from weighup.presentation.report.interviews import interview_page
from weighup.study import progress
from weighup.study.quality import quality_of
from weighup.study.store import Stored, Summary, digest
from weighup.study.study import Study
from weighup.study.web.downloads import add_download_routes
from weighup.study.web.exits import every_exit
from weighup.study.web.population import add_population_routes
from weighup.study.web.priority import Priority

PAGE = 25  # interviews


def _cookie(key: str) -> str:
    """Cookies ignore ports, so two studies on one machine need different names."""
    return f"weighup_owner_{digest(key)[:8]}"


def is_owner(key: str) -> bool:
    """Whether the request has the study's key: in its address, its cookie or its header."""
    offered = (
        request.args.get("key"),
        request.cookies.get(_cookie(key)),
        request.headers.get("Authorization", "").removeprefix("Bearer "),
    )
    return any(hmac.compare_digest(digest(each or ""), digest(key)) for each in offered)


def require_owner(key: str) -> None:
    if not is_owner(key):
        abort(403, "this page needs the owner's link, which the server prints when it starts")


def owner_routes(study: Study, key: str, priority: Priority) -> Blueprint:
    """The overview, each interview, the population and the exports."""
    routes = Blueprint("owner", __name__, url_prefix="/admin")
    # One heavy page at a time leaves the other threads to the respondents, and Matplotlib needs it too.
    working = Lock()
    form_key = digest(f"form {key}")

    def page(content: Any = (), template: str = "owner.html", **values: Any) -> str:
        return render(
            template,
            title=study.problem.title,
            study=study,
            content=content,
            here=request.endpoint,
            url_for=url_for,
            moment=_moment,
            **values,
        )

    def numbered(number: int) -> Stored:
        stored = study.store.by_number(number)
        return stored or abort(404, f"There is no interview {number}. It may have been withdrawn or deleted.")

    @routes.before_request
    def guard() -> Any:
        require_owner(key)
        if "key" not in request.args:
            return None
        # The key moves to a cookie, and so out of the address bar and the history.
        response = redirect(request.script_root + request.path, 303)
        response.set_cookie(_cookie(key), key, httponly=True, samesite="Lax", secure=request.is_secure)
        return response

    @routes.errorhandler(404)
    @routes.errorhandler(429)
    def explain(error: HTTPException) -> Any:
        return page(template="owner_notice.html", error=error), error.code

    @routes.get("")
    def overview() -> str:
        summaries = study.store.summaries()
        everyone = [summary for summary in summaries if not summary.preview]
        deleted = request.args.get("deleted", type=int)
        is_gone = all(summary.number != deleted for summary in summaries)
        return page(
            template="owner_overview.html",
            counts=progress.counts(study, everyone),
            drop_out=progress.drop_out(everyone),
            started=len(everyone),
            exits=every_exit(study),
            deleted=deleted if is_gone else None,
            **_listing(study, summaries),
        )

    @routes.get("/exports")
    def exports() -> str:
        return page(template="owner_exports.html")

    @routes.get("/interviews/<int:number>")
    def report(number: int) -> str:
        stored = numbered(number)
        with working:
            content = interview_page(study.stage_of(stored)).blocks() if stored.answers else []
        return page(
            content,
            "owner_interview.html",
            stored=stored,
            quality=quality_of(study, stored),
            time_taken=progress.duration(sum(stored.summary.first_seconds)),
        )

    @routes.get("/interviews/<int:number>/delete")
    def warn(number: int) -> str:
        return page(template="owner_delete.html", stored=numbered(number), form_key=form_key)

    @routes.post("/interviews/<int:number>/delete")
    def delete(number: int) -> Any:
        if request.form.get("form_key") != form_key:
            abort(403, "to delete an interview, use the button on its page")
        if stored := study.store.by_number(number):  # a second click finds none
            study.store.withdraw(stored)
        return redirect(url_for(".overview", deleted=number), 303)

    add_population_routes(routes, study, page, form_key)
    add_download_routes(routes, study, priority)
    return routes


def _listing(study: Study, summaries: list[Summary]) -> dict[str, Any]:
    """The page of the list of interviews that the request asks for."""
    search = request.args.get("search", "").strip()
    view = request.args.get("show", "all")
    if view not in progress.VIEWS:
        view = "all"
    found = progress.listed(study, summaries, view, search)
    last_page = max(1, math.ceil(len(found) / PAGE))
    page_number = min(max(1, request.args.get("page", 1, type=int)), last_page)
    first = (page_number - 1) * PAGE
    shown = study.store.by_numbers([summary.number for summary in found[first : first + PAGE]])
    return {
        "search": search,
        "view": view,
        "views": progress.VIEWS,
        "found": len(found),
        "page_number": page_number,
        "last_page": last_page,
        "rows": [(stored, quality_of(study, stored)) for stored in shown],
        "names_best": any(stored.standing.get("best") for stored in shown),
    }


def _moment(seconds: float) -> str:
    when = datetime.fromtimestamp(seconds, UTC)
    return f"{when.day} {when:%b %Y, %H:%M}"
