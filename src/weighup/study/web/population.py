"""The owner's page about what the study's people value."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, redirect, request, url_for
from markupsafe import Markup

from weighup.errors import InputError
from weighup.presentation.population.wording import level
from weighup.study.background_fits import BackgroundFits, FitStatus, UnavailableError
from weighup.study.study import Study
from weighup.study.web.population_form import MEASURES, PopulationForm

REFRESH_SECONDS = 3  # the page reloads itself, so that progress shows without JavaScript
DOWNLOADS = {
    "population.html": "text/html",
    "population.xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "prior.json": "application/json",
}


def add_population_routes(routes: Blueprint, study: Study, page: Callable[..., str], form_key: str) -> None:
    """`page` puts a template in the owner's layout. What the owner asks is kept only in the address."""
    fits = BackgroundFits(study.store)
    criteria = study.problem.decision.model.criteria

    def asked(status: FitStatus, form: PopulationForm, want: str) -> bytes:
        if not status.shown:
            abort(404, "There is no fit just now. The Population page starts one.")
        try:
            return status.shown.ask({"want": want, "by": request.args.get("by") or None, **form.stated()})
        except UnavailableError as error:
            abort(429, str(error))

    @routes.get("/population")
    def population() -> Response:
        status, form = fits.status(), PopulationForm(criteria, request.args)
        added, refusal = "", ""
        if status.finished and request.args:
            try:
                added = asked(status, form, "added").decode()
            except InputError as error:
                refusal = str(error)
        text = page(
            template="owner_population.html",
            status=status,
            report=Markup(status.finished.html if status.finished else ""),
            added=Markup(added),
            refusal=refusal,
            form=form,
            measures=MEASURES,
            level=level,
            query="" if refusal else urlencode(list(request.args.items(multi=True))),
            form_key=form_key,
        )
        response = Response(text, 400 if refusal else 200)
        # With a fit on show, a reload would interrupt reading and typing.
        if status.running and not status.finished:
            response.headers["Refresh"] = str(REFRESH_SECONDS)
        return response

    @routes.post("/population")
    def refit() -> Any:
        if request.form.get("form_key") != form_key:
            abort(403, "to fit again, use the button on the Population page")
        fits.refit()
        return redirect(url_for(".population"), 303)

    @routes.get("/population/<name>")
    def population_file(name: str) -> Response:
        if name not in DOWNLOADS:
            abort(404, "There is no download of this name.")
        content = asked(fits.status(), PopulationForm(criteria, request.args), name)
        headers = {"Content-Disposition": f"attachment; filename={name}", "X-Accel-Buffering": "no"}
        return Response(content, mimetype=DOWNLOADS[name], headers=headers)
