"""The application: its routes, its guards, and what it says when something fails."""

import logging
import traceback
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, jsonify, request
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException

from weighup.errors import InputError
from weighup.language import Language, _, current
from weighup.presentation.html import hashed
from weighup.study.study import Study
from weighup.study.web.api import api_routes
from weighup.study.web.layout import respondent_page
from weighup.study.web.owner import owner_routes
from weighup.study.web.pages import page_routes
from weighup.study.web.priority import Priority
from weighup.study.web.welcome import welcome_routes

MOST_REQUEST_BYTES = 32_000  # far more than any of its forms sends
UNTRANSLATABLE_CHARACTER = "22P05"  # from PostgreSQL; all text but panel ids is stored as ASCII
log = logging.getLogger("weighup")


def create_app(study: Study, language: Language) -> Flask:
    """It speaks this language to respondents, and English to the owner."""
    key = study.store.heading().owner_key
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(welcome_routes(study, key))
    app.register_blueprint(page_routes(study, key))
    app.register_blueprint(api_routes(study, key))
    priority = Priority()
    app.register_blueprint(owner_routes(study, key, priority))
    policy = f"default-src 'none'; img-src data:; style-src {hashed('style.css')} {hashed('owner.css')}; "
    policy += "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

    @app.before_request
    def guard() -> None:
        g.language = current.set(language if request.blueprint != "owner" else Language())
        if request.blueprint != "owner":
            priority.enter()
            g.has_priority = True
        if request.method == "POST" and _is_from_elsewhere():
            abort(403, "this request came from another site")

    @app.teardown_request
    def restore(_error: BaseException | None) -> None:
        if g.pop("has_priority", False):
            priority.leave()
        if "language" in g:
            current.reset(g.pop("language"))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers.update(
            {
                "Content-Security-Policy": policy,
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
            }
        )
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        status, cause = _cause(error)
        if request.path.startswith("/api/"):
            response = jsonify(error=cause)
        else:
            advice = {
                404: _(
                    "This link does not lead to an interview. It may be incomplete, or the answers may "
                    "have been withdrawn."
                ),
                429: _("Many people are starting just now. Please try again in a minute."),
                503: _(
                    "That could not be saved just now. Your earlier answers are safe. Please reload this "
                    "page in a moment."
                ),
            }
            # Someone who has just withdrawn and goes back must not think that it failed.
            heading = _("No answers are saved here") if status == 404 else _("Sorry, that did not work")
            response = Response(
                respondent_page(
                    study, "notice.html", heading=heading, text=advice.get(status, cause), exit=None
                )
            )
        response.status_code = status
        if status in (429, 503):
            response.headers["Retry-After"] = "60" if status == 429 else "5"
        return response

    return app


def _is_from_elsewhere() -> bool:
    """Our own pages send no referrer, so their origin is "null"; browsers then say where they are."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin", "null")
    return origin != "null" and urlsplit(origin).netloc != request.host


def _cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.code or 500, str(error.description)
    if isinstance(error, InputError):
        return 400, str(error)
    # The route stands for the path, and the message is left out: either could hold an id.
    if isinstance(error, SQLAlchemyError):
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlstate", None) == UNTRANSLATABLE_CHARACTER:
            return 400, "the panel id has a character that this study's database cannot store"
        log.error(
            "The database failed in %s: %s",
            request.url_rule,
            getattr(cause, "sqlite_errorname", type(cause).__name__),
        )
        return 503, "the database is not available; try again"
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s in %s\n%s", type(error).__name__, request.url_rule, where)
    return 500, "the server failed; nothing that was saved is lost"
