"""The first page, where a person agrees to take part or declines.

Its form holds the ticket that agreeing will use. The browser's Back button shows that same form again, and a
new visit gets a new one. So someone who changes their mind is told apart from the next person on the browser.
"""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, make_response, redirect, request, url_for

from weighup.language import _
from weighup.presentation.problems import option_names
from weighup.study.respondents import Visit
from weighup.study.store import TICKET, new_ticket
from weighup.study.study import Study
from weighup.study.web.arrival import NotCoveredError, linked_covariates, linked_panel_id
from weighup.study.web.cookies import keep_ticket, kept_ticket
from weighup.study.web.layout import farewell_page, is_preview, note_preview, respondent_page
from weighup.study.web.owner import require_owner


def welcome_routes(study: Study, key: str) -> Blueprint:
    routes = Blueprint("welcome", __name__)

    # The form posts to an address of its own, since a browser forgets its copy of a page that it posts to.
    @routes.route("/start", methods=["GET", "POST"], endpoint="start")
    @routes.route("/", methods=["GET", "POST"])
    def welcome() -> Any:
        preview = "preview" in request.args
        if preview:
            require_owner(key)
        note_preview(preview)
        panel_id = linked_panel_id(study, preview)
        kept = kept_ticket(key, panel_id, preview)
        if request.method != "POST":
            visit = _returning(study, kept, panel_id, preview)
            return _entered(visit, key) if visit else _form(study, preview)
        if study.plan.section.consent and request.form.get("consent") != "yes":
            return _declined(study, kept, panel_id, preview)
        return _entered(_agreed(study, kept, panel_id, preview), key)

    @routes.errorhandler(NotCoveredError)
    def turn_away(error: NotCoveredError) -> Any:
        heading = _("Sorry, you cannot take part with this link")
        return farewell_page(study, heading, str(error), linked_panel_id(study, is_preview())), 400

    return routes


def _form(study: Study, preview: bool) -> Any:
    linked = linked_covariates(study, preview)  # a broken link is refused before anyone reads the consent
    response = make_response(
        respondent_page(
            study,
            "welcome.html",
            options=_options(study, linked),
            consent=study.plan.section.consent,
            asked={name: each for name, each in study.covariates.items() if not each.from_link},
            ticket=new_ticket(),
            query=request.query_string.decode(errors="replace"),  # as it came, with each plus sign
        )
    )
    response.headers["Cache-Control"] = "private, no-cache"  # kept for Back, and for nothing else
    return response


def _options(study: Study, linked: Mapping[str, str]) -> list[str]:
    """A deal-breaker can rule one out for some people only. Without any, everyone has the same."""
    if not study.problem.document.get("deal_breakers"):
        return option_names(study.problem)
    return option_names(*study.possible_problems(linked))


def _agreed(study: Study, kept: str, panel_id: str | None, preview: bool) -> Visit:
    ticket = request.form.get("ticket", "")
    earlier = _holding(study, ticket, panel_id, preview)
    if earlier and not earlier.step:
        earlier.restate(_given(study, preview))
        return earlier
    if panel_id and (visit := earlier or _returning(study, kept, panel_id, preview)):
        return visit
    is_free = not earlier and TICKET.fullmatch(ticket)
    return Visit.begin(study, panel_id, _given(study, preview), preview, ticket if is_free else None)


def _declined(study: Study, kept: str, panel_id: str | None, preview: bool) -> Any:
    """Deletes what an earlier agreement stored. Answers are deleted only once that is confirmed."""
    own = _holding(study, request.form.get("ticket", ""), panel_id, preview)
    own = own or _returning(study, kept, panel_id, preview)
    if own and own.step:
        return redirect(url_for("pages.withdraw", ticket=own.ticket), 303)
    # After a reload only the cookie is left, and that may be the last person's.
    latest = own or _holding(study, kept, panel_id, preview)
    text = _("You are not taking part, and nothing about you was saved.")
    if latest and not own and (latest.step or latest.stored.status == "finished"):
        text = _(
            "You are not taking part. An earlier interview in this browser is still saved. If it was "
            "yours, go back to its page to withdraw it."
        )
    elif latest:
        latest.withdraw()
    return farewell_page(study, _("Thank you"), text, panel_id)


def _given(study: Study, preview: bool) -> dict[str, Any]:
    asked = {name: request.form.get(f"covariate-{name}") for name in study.covariates}
    return asked | linked_covariates(study, preview)


def _holding(study: Study, ticket: str, panel_id: str | None, preview: bool) -> Visit | None:
    """The ticket's interview, if it began from this link."""
    stored = study.store.by_ticket(ticket)
    if stored and (stored.panel_id, stored.preview) == (panel_id, preview):
        return Visit(study, ticket, stored)
    return None


def _returning(study: Study, kept: str, panel_id: str | None, preview: bool) -> Visit | None:
    if not panel_id:
        return None
    own = _holding(study, kept, panel_id, preview)
    return own or Visit.resume(study, panel_id, preview)


def _entered(visit: Visit, key: str) -> Any:
    page = "pages.practice" if visit.question and not visit.step else "pages.interview"
    response = redirect(url_for(page, ticket=visit.ticket), 303)
    keep_ticket(response, key, visit)
    return response
