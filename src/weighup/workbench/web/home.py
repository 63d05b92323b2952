"""Home: the folder's decisions, the ways to begin one, and the bin."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, redirect, request, url_for

from weighup import examples
from weighup.errors import InputError
from weighup.files import records
from weighup.files.editing.options import blank_table
from weighup.files.limits import MOST_BYTES
from weighup.files.sources import PROBLEM_SUFFIXES
from weighup.files.storage import read_bytes, stored_format, write_atomically
from weighup.files.yaml_text import as_yaml
from weighup.workbench.committee import OWN, interviews_of
from weighup.workbench.folder import (
    MissingError,
    answers_folder,
    made,
    study_path,
    title_of,
)
from weighup.workbench.web.layout import bench, decision_named, page, plainly

routes = Blueprint("home", __name__)


class Listed(NamedTuple):
    name: str
    title: str
    changed: datetime
    interviews: int
    has_study: bool


@routes.get("/")
def home(refusal: str = "") -> str:
    folder, state = bench().folder, bench().memory.read()
    decisions = [
        Listed(
            path.name,
            title_of(path),
            datetime.fromtimestamp(path.stat().st_mtime),
            len(interviews_of(folder, path)),
            study_path(path).exists(),
        )
        for path in folder.decisions()
    ]
    names = {each.name for each in decisions}
    sources = [
        name for name in map(folder.name_of, folder.sources()) if state.made_from.get(name) not in names
    ]
    return page(
        "home.html",
        folder=folder.root,
        decisions=decisions,
        sources=sources,
        examples={name: title_of(path) for name, path in examples.paths().items()},
        deleted=[
            (key, each, datetime.fromisoformat(each.moment)) for key, each in reversed(state.bin.items())
        ],
        just_deleted=request.args.get("deleted"),
        most_bytes=MOST_BYTES,
        refusal=refusal,
    )


@routes.post("/new")
def begin() -> Any:
    try:
        return redirect(_begun(), 303)
    except InputError as error:
        return home(plainly(str(error))), 400


def _begun() -> str:
    """The address at which the user goes on."""
    folder, way = bench().folder, request.form.get("way", "file")
    if way == "blank":
        return _editor(folder.new_decision("New decision", as_yaml(blank_table("New decision"))))
    if way == "paste":
        if not (cells := request.form.get("cells", "")).strip():
            raise InputError("Nothing was pasted. Copy the cells in your spreadsheet, with their headings.")
        name = "Pasted cells.tsv" if "\t" in cells else "Pasted cells.csv"
        return _opened(folder.new_original(name, cells.encode(errors="replace")))
    if way in examples.paths():
        return _editor(folder.new_decision(way, read_bytes(examples.paths()[way])))
    upload = request.files.get("file")
    if not upload or not upload.filename:
        raise InputError("Choose a file first.")
    content = upload.read()
    if not 0 < len(content) <= MOST_BYTES:
        size = f"larger than the limit of {MOST_BYTES // 2**20} MB" if content else "empty"
        raise InputError(f"“{upload.filename[:100]}” is {size}.")
    return _opened(folder.new_original(upload.filename, content))


def _opened(original: Path) -> str:
    """A problem file or a saved interview holds no guesses to check."""
    folder = bench().folder
    if original.suffix in PROBLEM_SUFFIXES:
        return _editor(folder.new_decision(original.stem, read_bytes(original)))
    if stored_format(original) != records.FORMAT:
        return url_for("review.review", source=folder.name_of(original))
    problem = records.open_record(original).problem()
    path = folder.new_decision(problem.title, as_yaml(problem.document))
    write_atomically(made(answers_folder(path), private=True) / OWN, read_bytes(original), private=True)
    return url_for("results.result", name=path.name)


def _editor(path: Path) -> str:
    return url_for("editor.edit", name=path.name)


@routes.post("/d/<name>/delete")
def delete(name: str) -> Any:
    try:
        decision = decision_named(name)
    except MissingError:  # a second click
        return redirect(url_for(".home"), 303)
    bench().studies.stop(decision.path)
    key = bench().bin.delete_decision(decision.path, decision.title)
    return redirect(url_for(".home", deleted=key), 303)


@routes.post("/bin/<key>/restore")
def restore(key: str) -> Any:
    deleted = bench().bin.restore(key)
    if deleted.decision in deleted.files or not (bench().folder.root / deleted.decision).exists():
        return redirect(url_for(".home"), 303)
    if deleted.files[0].endswith(f"/{OWN}"):
        endpoint = "results.result"
    elif deleted.files[0].endswith(".json"):
        endpoint = "committee.committee"
    else:
        endpoint = "study.study"
    return redirect(url_for(endpoint, name=deleted.decision), 303)
