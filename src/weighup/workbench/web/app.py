"""The workbench's two applications: its owner's, and one that has only the members' pages."""

import logging
import traceback
from typing import Any

from flask import Flask, g, jsonify, request
from werkzeug.exceptions import HTTPException

from weighup.errors import InputError
from weighup.files.limits import MOST_BYTES
from weighup.language import _
from weighup.workbench.bench import Workbench
from weighup.workbench.decision import ChangedError, FaultyError
from weighup.workbench.folder import MissingError
from weighup.workbench.jobs import WaitingError
from weighup.workbench.web import asking, committee, editor, home, results, review, share, study, waiting
from weighup.workbench.web.guards import LOOPBACK_NAMES, add_guards, require_key
from weighup.workbench.web.layout import is_scripted, page, plainly

MOST_OWNER_BYTES = MOST_BYTES + 2**16  # a file, and the form around it
MOST_MEMBER_BYTES = 32_000  # a member sends only answers, and never a file
log = logging.getLogger("weighup")


def owner_app(bench: Workbench) -> Flask:
    """For loopback alone."""
    app = _app(bench, LOOPBACK_NAMES, MOST_OWNER_BYTES)
    for module in (home, review, editor, asking, results, committee, share, study, waiting):
        app.register_blueprint(module.routes)
    app.extensions["member app"] = member_app

    @app.before_request
    def guard() -> Any:
        if request.path.startswith("/m/"):
            request.max_content_length = MOST_MEMBER_BYTES
            return None
        return require_key(bench)

    return app


def member_app(bench: Workbench, host: str) -> tuple[Flask, int]:
    """For other machines, with the most bytes that a request may have. The owner's pages are not in it."""
    return _app(bench, (host,), MOST_MEMBER_BYTES), MOST_MEMBER_BYTES


def _app(bench: Workbench, hosts: tuple[str, ...], most_bytes: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config |= {"MAX_CONTENT_LENGTH": most_bytes, "MAX_FORM_MEMORY_SIZE": most_bytes}
    app.extensions["workbench"] = bench
    add_guards(app, bench, hosts)
    app.register_blueprint(asking.member_routes)
    app.register_error_handler(WaitingError, waiting.waiting_page)
    app.register_error_handler(Exception, _explained)
    return app


def _explained(error: Exception) -> Any:
    status, cause = _cause(error)
    if request.path.startswith("/m/"):
        return _for_a_member(status), status
    if is_scripted():
        return jsonify(error=cause), status
    headings = {403: "This page is not open to you", 404: "That is not here", 409: "That was not saved"}
    is_faulty = isinstance(error, FaultyError)
    heading = "Not ready yet" if is_faulty else headings.get(status, "That did not work")
    return page("notice.html", heading=heading, text=cause, is_faulty=is_faulty), status


def _for_a_member(status: int) -> str:
    """A cause could tell of the folder, or of the other members."""
    text = _(
        "This cannot be opened just now. Your answers are safe. Please try again later, or tell "
        "whoever invited you."
    )
    if status in (403, 404):
        text = _(
            "This link does not lead to an interview. It may be incomplete, or the answers may "
            "have been withdrawn."
        )
    g.pop("decision", None)
    return page("member_notice.html", title="weighup", heading=_("Sorry, that did not work"), text=text)


def _cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        causes = {
            404: "There is no page at this address.",
            413: f"That is larger than the limit of {MOST_BYTES // 2**20} MB, so nothing was kept.",
        }
        return error.code or 500, causes.get(error.code or 500, str(error.description))
    for kind, status in ((ChangedError, 409), (MissingError, 404), (InputError, 400)):
        if isinstance(error, kind):
            return status, plainly(str(error))
    # The route stands for the path, and the message is left out: either could hold a secret.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s in %s\n%s", type(error).__name__, request.url_rule, where)
    return 500, "weighup has failed, through no fault of yours. Nothing that was saved is lost."
