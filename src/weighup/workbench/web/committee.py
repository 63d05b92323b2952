"""The committee: its invitations, who has finished, and the group's result."""

import math
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, current_app, jsonify, redirect, request, url_for

from weighup.errors import InputError
from weighup.files.limits import MOST_MEMBERS
from weighup.files.records import Record, open_record
from weighup.files.storage import write_atomically
from weighup.groups.conclusions import Conclusions
from weighup.presentation.blocks import Block
from weighup.presentation.group.text import GroupText
from weighup.progress import CountProgress
from weighup.questions.base import checked_name
from weighup.workbench import listeners
from weighup.workbench.committee import OWN, OWN_NAME, Roll
from weighup.workbench.decision import DecisionFile, stamp_of
from weighup.workbench.folder import MissingError, answers_folder, is_taken, made, numbered, safe_stem
from weighup.workbench.history import digest_of
from weighup.workbench.jobs import WaitingError
from weighup.workbench.sitting import Sitting, resumed
from weighup.workbench.state import Membership
from weighup.workbench.web.fields import lines_of
from weighup.workbench.web.layout import bench, decision_named, page, plainly

routes = Blueprint("committee", __name__)

MOST_SAY = 1e6  # beside such a say, the others' count for nothing already


class MemberRow(NamedTuple):
    file: str
    name: str
    status: str
    tone: str  # "good", "bad" or ""
    answers: int
    last: datetime | None  # when they last answered
    say: float
    link: str
    would_help: bool = False  # by answering more


class GroupView(NamedTuple):
    conclusions: Conclusions
    blocks: list[Block]
    helpful: set[int]  # the places of the members whose next answers are worth asking for


def group_view(decision: DecisionFile) -> GroupView:
    roll, committee = bench().roll(decision), bench().committee(decision)

    def work(progress: CountProgress) -> GroupView:
        found = committee.conclusions(roll, progress)
        return GroupView(found, GroupText(found).blocks(), {offer.place for offer in found.helpful})

    key, topic = ("group", decision.problem, roll), ("group", decision.path)
    return bench().jobs.result(key, "Going through everyone's answers", work, topic)


@routes.get("/d/<name>/committee")
def committee(name: str, refusal: str = "") -> str:
    decision = decision_named(name)
    roll = bench().roll(decision)
    signature = _signature(decision)
    view = job = None
    trouble = ""
    try:
        view = group_view(decision) if len(roll) > 1 else None
    except WaitingError as waiting:
        job = waiting.job
    except InputError as error:
        trouble = plainly(str(error))
    rows = list(_rows(decision, roll, view))
    removed_key = request.args.get("removed", "")
    removed = bench().memory.read().bin.get(removed_key)
    return page(
        "committee.html",
        rows=rows,
        own=OWN,
        own_name=OWN_NAME,
        content=view.blocks if view and any(row.answers for row in rows) else [],
        job=job,
        trouble=trouble,
        refusal=refusal,
        names=request.form.get("names", ""),
        signature=signature,
        shared=bench().shared,
        addresses=listeners.network_addresses(),
        removed=(removed_key, removed) if removed else None,
    )


@routes.get("/d/<name>/committee/signature")
def signature(name: str) -> Any:
    """For an open page to notice that someone has answered."""
    return jsonify(signature=_signature(decision_named(name)))


def _signature(decision: DecisionFile) -> str:
    members = bench().memory.read().extras(decision.path).members
    return digest_of(repr((decision.digest, bench().roll(decision), members)).encode(errors="replace"))


def _rows(decision: DecisionFile, roll: Roll, view: GroupView | None) -> Iterator[MemberRow]:
    members = bench().memory.read().extras(decision.path).members
    shared = bench().shared
    root = shared.address if shared else request.host_url.rstrip("/")
    for place, (path, stamp, say) in enumerate(roll):
        membership = members.get(path.name, Membership())
        link = root + url_for("member.welcome", token=membership.token) if membership.token else ""
        try:
            record = bench().committee(decision).record(path, stamp)
        except InputError:
            yield MemberRow(path.name, path.stem, "Cannot be opened", "bad", 0, None, say, link)
            continue
        # One that has no link was answered here or elsewhere for its own sake, and says itself if it is over.
        is_over = membership.has_finished or bool(record.exchanges and not record.pending)
        would_help = bool(view and place in view.helpful)
        status = "Answering" if record.exchanges else "Not started"
        if is_over:
            status = "Finished; more would help" if would_help else "Finished"
        last = record.exchanges[-1].moment if record.exchanges else None
        name = record.name or path.stem
        tone = "good" if is_over else ""
        yield MemberRow(path.name, name, status, tone, len(record.exchanges), last, say, link, would_help)


@routes.post("/d/<name>/committee")
def act(name: str) -> Any:
    decision = decision_named(name)
    actions = {"invite": _invite, "add": _add_saved, "share": _share, "unshare": _unshare}
    of_a_member = {"say": _set_say, "link": _renew_link, "name": _set_name, "remove": _remove}
    action = request.form.get("action", "")
    removed_key = None  # only removing gives one
    try:
        with bench().enrolling:
            if action in of_a_member:
                removed_key = of_a_member[action](decision, _member_path(decision))
            elif action in actions:
                actions[action](decision)
    except InputError as error:
        return committee(name, plainly(str(error))), 400
    return redirect(url_for(".committee", name=name, removed=removed_key), 303)


def _member_path(decision: DecisionFile) -> Path:
    for path, _, _ in bench().roll(decision):
        if path.name == request.form.get("file"):
            return path
    raise MissingError("That member has been removed already.")


def _check_can_join(decision: DecisionFile, names: list[str]) -> None:
    if len(bench().roll(decision)) + len(names) > MOST_MEMBERS:
        raise InputError(f"A committee may have up to {MOST_MEMBERS} members.")
    taken = _names(decision)
    for name in names:
        if name.casefold() in taken:
            raise InputError(f"There is a member called {name} already. Add a surname or an initial.")
        taken.add(name.casefold())


def _names(decision: DecisionFile) -> set[str]:
    """With those that the user's own answers have at first, even if there are none yet."""
    rows = _rows(decision, bench().roll(decision), None)
    return {Path(OWN).stem, OWN_NAME.casefold(), *(row.name.casefold() for row in rows)}


def _new_token() -> str:
    return secrets.token_urlsafe(18)


def _free_path(decision: DecisionFile, name: str) -> Path:
    names = numbered(made(answers_folder(decision.path), private=True), safe_stem(name, "member"), ".json")
    return next(path for path in names if not is_taken(path) and path.name.casefold() != OWN)


def _invite(decision: DecisionFile) -> None:
    """Each member has a saved interview from the start, so that the commands count them too."""
    names = list(map(checked_name, lines_of(request.form.get("names", ""))))
    if not names:
        raise InputError("Type a name for each member, one on a line.")
    _check_can_join(decision, names)
    sitting = Sitting(_free_path(decision, names[0]), decision.problem)
    for name in names:
        path = _free_path(decision, name)
        sitting.core.name = name
        sitting.interview.save(path)
        with bench().memory.changing() as state:
            state.extras(decision.path).members[path.name] = Membership(token=_new_token())


def _add_saved(decision: DecisionFile) -> None:
    """An interview that was answered elsewhere."""
    upload = request.files.get("interview")
    if not upload or not upload.filename:
        raise InputError("Choose a saved interview first.")
    content = upload.read()
    original = bench().folder.new_original(upload.filename, content)
    record = open_record(original)
    resumed(record, decision.problem)  # raises InputError if it is about something else
    name = record.name or safe_stem(original.stem, "member")
    _check_can_join(decision, [name])
    if twin := _twin_of(decision, record):
        raise InputError(f"Those answers are here already, in {twin.name}.")
    path = _free_path(decision, name)
    write_atomically(path, content, private=True)
    with bench().memory.changing() as state:
        state.extras(decision.path).members[path.name] = Membership()


def _twin_of(decision: DecisionFile, record: Record) -> Path | None:
    """A copy of it, or of an earlier or later state of it, that no name tells apart."""
    for path, stamp, _ in bench().roll(decision):
        with suppress(InputError):
            other = bench().committee(decision).record(path, stamp)
            pairs = list(zip(record.exchanges, other.exchanges, strict=False))
            is_alike = pairs and all(a == b and a.moment == b.moment for a, b in pairs)
            if is_alike and not (record.name and other.name):
                return path
    return None


def _set_say(decision: DecisionFile, path: Path) -> None:
    say = request.form.get("say", math.nan, type=float)
    if not 1 / MOST_SAY <= say <= MOST_SAY:
        raise InputError("A say is a number above 0, such as 2 for twice the usual.")
    with bench().memory.changing() as state:
        state.extras(decision.path).members.setdefault(path.name, Membership()).say = say


def _renew_link(decision: DecisionFile, path: Path) -> None:
    with bench().memory.changing() as state:
        state.extras(decision.path).members.setdefault(path.name, Membership()).token = _new_token()


def _set_name(decision: DecisionFile, path: Path) -> None:
    """For answers that have none, as the user's own do at first."""
    name = checked_name(request.form.get("own_name", ""))
    if not name or name.casefold() in _names(decision):
        raise InputError("Give a name that no other member has.")
    sitting = bench().committee(decision).sitting(path.name)
    with sitting.lock:
        if not sitting.core.name:
            sitting.core.name = name
            sitting.save()


def _remove(decision: DecisionFile, path: Path) -> str:
    (row,) = _rows(decision, ((path, stamp_of(path), 1.0),), None)
    return bench().bin.delete_interview(decision.path, path, f"{row.name}, of “{decision.title}”")


def _share(_decision: DecisionFile) -> None:
    """On the same port as the workbench, so that links outlive a restart."""
    address = request.form.get("address", "")
    if address not in listeners.network_addresses():
        raise InputError("That is not an address of this computer.")
    bench().stop_sharing()
    app, most_bytes = current_app.extensions["member app"](bench(), address)
    port = int(request.environ["SERVER_PORT"])
    bench().shared = listeners.Listener(listeners.bound(app, address, port, most_bytes))


def _unshare(_decision: DecisionFile) -> None:
    bench().stop_sharing()
