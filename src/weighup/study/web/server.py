"""Runs the application on Waitress."""

import logging
from typing import Any

from waitress import create_server

from weighup.errors import InputError
from weighup.language import Language
from weighup.questions.base import Exchange
from weighup.study.study import Study
from weighup.study.web.app import MOST_REQUEST_BYTES, create_app
from weighup.study.web.downloads import MOST_DOWNLOADS

MOST_CONNECTIONS = 4000  # each browser keeps several open while its respondent thinks
RESPONDENT_THREADS = 4  # Python runs one at a time, so more would only share the same work
MOST_UNSENT_BYTES = 2**19  # an export then waits for the browser; from 1 MB, Waitress would put it on disk


def listening(study: Study, language: Language, host: str, port: int, behind_proxy: bool) -> Any:
    """A server that is bound and warm. `run_paced` serves with it."""
    _warm_up(study)
    # Waitress names the path, which holds an id, when a client goes away.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    proxy: dict[str, Any] = (
        {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-host"}
        if behind_proxy
        else {}
    )
    try:
        return create_server(
            create_app(study, language),
            host=host,
            port=port,
            threads=RESPONDENT_THREADS + MOST_DOWNLOADS,
            outbuf_high_watermark=MOST_UNSENT_BYTES,
            connection_limit=MOST_CONNECTIONS,
            asyncore_use_poll=True,
            backlog=2048,
            channel_timeout=30,
            max_request_body_size=MOST_REQUEST_BYTES,
            max_request_header_size=MOST_REQUEST_BYTES,
            ident="weighup",
            **proxy,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
        ) from None


def _warm_up(study: Study) -> None:
    """Runs the start of an interview, so that no respondent waits for the numeric code to compile."""
    stage = study.stage({}, 0, [])
    for _ in range(2):
        if stage.question:
            stage = stage.after(Exchange(stage.question, "a"))
    stage.result().to_dict()
