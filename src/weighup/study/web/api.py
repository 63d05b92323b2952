"""The JSON API."""

from typing import Any

from flask import Blueprint, request

from weighup.errors import InputError
from weighup.questions.base import Question
from weighup.study.respondents import Visit
from weighup.study.study import Study
from weighup.study.web.exits import exit_after
from weighup.study.web.owner import require_owner
from weighup.study.web.wordings import wording_for


def api_routes(study: Study, key: str) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api/interviews")

    @routes.post("")
    def begin() -> dict[str, Any]:
        body = _body()
        if study.plan.section.consent and body.get("consent") is not True:
            raise InputError('this study needs consent: send {"consent": true} once it is given')
        if not isinstance(covariates := body.get("covariates", {}), dict):
            raise InputError("covariates must be an object")
        if not isinstance(preview := body.get("preview", False), bool):
            raise InputError("preview must be true or false")
        if preview:
            require_owner(key)
        return _state(Visit.begin(study, body.get("panel_id"), covariates, preview))

    @routes.get("/<ticket>")
    def show(ticket: str) -> dict[str, Any]:
        return _state(Visit.of(study, ticket))

    @routes.post("/<ticket>/answers")
    def answer(ticket: str) -> dict[str, Any]:
        visit, body = Visit.of(study, ticket), _body()
        if type(body.get("step")) is not int:
            raise InputError("step must be a whole number")
        visit.answer(body["step"], body.get("answer"), body.get("token"))
        return _state(Visit.of(study, ticket))

    @routes.post("/<ticket>/back")
    def back(ticket: str) -> dict[str, Any]:
        Visit.of(study, ticket).go_back(str(_body().get("token")))
        return _state(Visit.of(study, ticket))

    @routes.post("/<ticket>/recheck")
    def recheck(ticket: str) -> dict[str, Any]:
        Visit.of(study, ticket).recheck(str(_body().get("token")))
        return _state(Visit.of(study, ticket))

    @routes.post("/<ticket>/parameters")
    def correct(ticket: str) -> dict[str, Any]:
        Visit.of(study, ticket).correct(_body())
        return _state(Visit.of(study, ticket))

    @routes.delete("/<ticket>")
    def withdraw(ticket: str) -> dict[str, Any]:
        Visit.of(study, ticket).withdraw()
        return {}

    return routes


def _body() -> dict[str, Any]:
    try:
        body = request.get_json(force=True, silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the request must hold a JSON object")
    return body


def _shown(question: Question, visit: Visit) -> dict[str, Any]:
    wording = wording_for(visit, question)
    return question.to_dict() | {"text": str(wording), "glossary": dict(wording.glossary)}


def _state(visit: Visit) -> dict[str, Any]:
    question, result = visit.question, visit.result
    way_out = exit_after(visit) if visit.stored.status == "finished" else None
    return {
        "id": visit.ticket,
        "step": visit.step,
        "recheck": visit.stored.rechecks,
        "can_recheck": visit.can_recheck,
        "question": question and _shown(question, visit),
        "result": result and result.to_dict(),
        "token": visit.stored.token,
        "exit": way_out and way_out.link,
        "preview": visit.stored.preview,
        "preview_exit": way_out.address if way_out and way_out.preview else None,
    }
