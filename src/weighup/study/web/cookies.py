"""The tickets that a browser keeps, for when it follows the study's link again."""

from datetime import timedelta

from flask import request
from werkzeug import Response

from weighup.study.respondents import Visit
from weighup.study.store import digest

LATEST = "weighup_ticket"  # where there is no panel id; it lasts until the browser closes
PANEL_PREFIX = "weighup_panel_"
PANEL_LIFETIME = timedelta(days=365)  # long enough to come back for a recheck, or to withdraw
MOST_PANEL_IDS = 50  # on a shared tablet, more would grow past the size of header that a proxy accepts


def kept_ticket(key: str, panel_id: str | None, preview: bool) -> str:
    """Earlier releases kept every ticket as the latest, so the caller must check whose this one is."""
    return request.cookies.get(_name(key, panel_id, preview)) or request.cookies.get(LATEST, "")


def keep_ticket(response: Response, key: str, visit: Visit) -> None:
    name = _name(key, visit.stored.panel_id, visit.stored.preview)
    response.set_cookie(
        name,
        visit.ticket,
        max_age=PANEL_LIFETIME if visit.stored.panel_id else None,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure,
    )
    # Browsers send their oldest cookies first.
    others = [other for other in request.cookies if other.startswith(PANEL_PREFIX) and other != name]
    room = MOST_PANEL_IDS - 1
    for oldest in others[:-room]:
        response.delete_cookie(oldest)


def _name(key: str, panel_id: str | None, preview: bool) -> str:
    """Cookies ignore ports, so the study's key keeps two studies apart. It also hides the id."""
    return PANEL_PREFIX + digest(f"{key} {preview} {panel_id}")[:12] if panel_id else LATEST
