"""The process that fits a study's population for its owner, and then answers questions about the fit.

It reads and writes one JSON object to a line. The first line that it reads is the database's address. It
ends when its input does, or when someone in the fit withdraws, so that nothing of theirs stays in memory.
"""

import base64
import json
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from weighup.errors import InputError
from weighup.files.changes import read_tradeoff
from weighup.files.priors import prior_as_dict
from weighup.files.profiles import shares_of
from weighup.files.workbook_output import as_workbook
from weighup.populations.account import Account, fitted
from weighup.populations.fit import FEWEST_IN_A_GROUP
from weighup.populations.stated_tradeoffs import TradeoffMeasure
from weighup.presentation.html import part
from weighup.presentation.population import page
from weighup.presentation.population.cautions import cautions
from weighup.presentation.population.tables import tables
from weighup.study.background_fits import TOO_FEW, WITHDRAWN
from weighup.study.people import panel_of
from weighup.study.store import Identity
from weighup.study.study import Study

WATCH_SECONDS = 2.0  # how soon a fit stops after someone in it withdraws


def main() -> None:
    request = json.loads(sys.stdin.readline())
    try:
        account = _fitted(Study.open(request["address"]), request["effort"])
    except InputError as error:
        _send(error=str(error))
        return
    for line in sys.stdin:
        try:
            _send(reply=base64.b64encode(_reply(account, json.loads(line))).decode())
        except InputError as error:
            _send(refusal=str(error))


def _fitted(study: Study, effort: float | None) -> Account:
    _send(doing="reading the answers", done=0)
    began = time.time()
    everyone = list(study.store.in_batches())
    revisions = {(stored.number, stored.started): stored.revision for stored in everyone}
    Thread(target=_end_on_withdrawal, args=(study, set(revisions)), daemon=True).start()
    panel = panel_of(study, everyone)
    del everyone  # a large study's records take more memory than its fit
    if len(panel.people) < FEWEST_IN_A_GROUP:
        raise InputError(f"{TOO_FEW} Only {len(panel.people)} have made any.")
    account = fitted(
        panel, None, effort, study.settings.seed, lambda doing, done: _send(doing=doing, done=done)
    )
    validation = account.fit.validation(lambda _, done: _send(doing="predicting held-out answers", done=done))
    account = replace(account, is_validated=True, validation=validation)
    _send(doing="drawing the figures", done=1)
    _send(
        finished={
            "began": began,
            "people": len(panel.people),
            "revisions": [[*identity, revision] for identity, revision in revisions.items()],
            "covariates": list(panel.texts),
            "cautions": cautions(account),
            "html": _html(page.page_blocks(account)),
        }
    )
    return account


def _reply(account: Account, request: Mapping[str, Any]) -> bytes:
    if request["want"] == "prior.json":
        return json.dumps(prior_as_dict(account.fit.prior(request["by"]).prior)).encode()
    if stated := request["tradeoff"]:
        measure = TradeoffMeasure(stated["measure"])
        found = read_tradeoff(account.table_fit, measure, stated["name"], stated["change"], stated["start"])
        account = replace(account, tradeoffs=(found,))
    if request["profiles"]:
        shares = shares_of(account.table_fit, request["profiles"], request["with_options"])
        account = replace(account, added_shares=shares)
    if request["want"] == "population.xlsx":
        return as_workbook(tables(account))
    if request["want"] == "population.html":
        return page.page_html(account).encode(errors="replace")
    return _html([section.block() for section in page.added_sections(account)]).encode(errors="replace")


def _html(blocks: Any) -> str:
    return str(part("blocks", blocks, False))


def _end_on_withdrawal(study: Study, people: set[Identity]) -> None:
    """Another server may take the withdrawal, so only the database can tell."""
    seen = None
    while True:
        with suppress(SQLAlchemyError):  # it is down; the next look will tell
            withdrawals = study.store.heading().withdrawals
            if withdrawals != seen and not people <= study.store.revisions().keys():
                os._exit(WITHDRAWN)
            seen = withdrawals
        time.sleep(WATCH_SECONDS)


def _send(**message: Any) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):  # the server has stopped
        main()
    os._exit(0)  # or Python would flush the closed pipe once more, and complain
