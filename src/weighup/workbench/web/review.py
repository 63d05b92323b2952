"""The page that asks whether a file was read rightly, before it becomes a decision."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flask import Blueprint, redirect, request, url_for
from pydantic import ValidationError

from weighup.errors import InputError
from weighup.files.editing.criteria import criteria_of, scale_of
from weighup.files.editing.entries import Content, entry
from weighup.files.editing.options import cell_text, options_of
from weighup.files.sheets.grids import SheetGrid
from weighup.files.sheets.notation import text_of
from weighup.files.yaml_text import as_yaml
from weighup.guesses import At, column_letters
from weighup.presentation.blocks import Block
from weighup.presentation.problems import introduction
from weighup.presentation.report.diagram_graph import graph_block
from weighup.problem import Problem
from weighup.workbench.decision import stamp_of
from weighup.workbench.history import digest_of
from weighup.workbench.importing import Review, with_choice
from weighup.workbench.state import ReadingRuling
from weighup.workbench.web.fields import lines_of
from weighup.workbench.web.layout import bench, page
from weighup.workbench.web.review_notes import Note, notes_of, ruling_text

routes = Blueprint("review", __name__)

MOST_ROWS = 30  # of either table, beside those that a note is about
MOST_COLUMNS = 26  # A to Z; a later one is shown only if a note points to it


class CriterionAsRead(NamedTuple):
    """A criterion as it was read."""

    name: str
    above: tuple[str, ...]
    direction: str  # "higher" or "lower"; empty if it has none yet, or none is asked for
    is_open: bool  # whether the user must still give one
    unit: str
    labels: Sequence[str]  # from worst to best


def _current(source: str) -> tuple[Review, str]:
    """With a digest of the file's state and the user's choices."""
    path = bench().folder.source_path(source)
    choices = bench().memory.read().readings.get(source, [])
    seen = digest_of(repr((source, stamp_of(path), choices)).encode(errors="replace"))
    return bench().jobs.result(seen, f"Reading {path.name}", lambda _: Review.of(path, choices)), seen


@routes.get("/read/<path:source>")
def review(source: str) -> str:
    found, seen = _current(source)
    notes, content = notes_of(found), found.content
    columns, options = list(_columns(found)), options_of(content)
    problem = found.draft.problem
    return page(
        "review.html",
        source=source,
        seen=seen,
        review=found,
        notes=notes,
        columns=columns,
        options={
            name: [cell_text(entry(row, column.name)) for column in columns]
            for name, row in list(options.items())[:MOST_ROWS]
        },
        total=len(options),
        faulty={fault.place[1:] for fault in found.draft.faults if fault.place[:1] == ("options",)},
        description=_description(problem, found.content, seen) if problem and not columns else [],
        excerpt=_excerpt(found.sheet, notes) if found.sheet else None,
        changes=list(map(ruling_text, found.choices)),
        encoded=_encoded,
    )


def _description(problem: Problem, content: Content, seen: str) -> list[Block]:
    """Of a model, which has no table to show."""
    if entry(content, "nodes") is None:
        return introduction(problem)
    graph = bench().jobs.result(("graph", seen), "Drawing the diagram", lambda _: graph_block(problem))
    return [*introduction(problem), graph]


def _encoded(name: str | ReadingRuling, value: Any = "", subject: str | None = None) -> str:
    """A choice, as the value of its button."""
    choice = (
        name if isinstance(name, ReadingRuling) else ReadingRuling(name=name, value=value, subject=subject)
    )
    return json.dumps(choice.model_dump())


def _columns(found: Review) -> Iterator[CriterionAsRead]:
    for name, leaf in criteria_of(found.content).items():
        scale, is_open = scale_of(leaf.section), name in found.undirected
        direction = scale if scale in ("higher", "lower") and not is_open else ""
        unit = str(entry(leaf.section, "unit") or "")
        yield CriterionAsRead(name, leaf.above, direction, is_open, unit, found.labels.get(name, ()))


def _excerpt(sheet: SheetGrid, notes: Sequence[Note]) -> dict[str, Any]:
    """The sheet's first cells, and all those that a note is about."""
    marks: dict[At, list[Note]] = {}
    for note in notes:
        if isinstance(note.where, At):
            marks.setdefault(note.where, []).append(note)
    rows = [n for n in sheet.row_numbers if n < MOST_ROWS or any(at.row == n for at in marks)]
    columns = [n for n in sheet.column_numbers if n < MOST_COLUMNS or any(at.column == n for at in marks)]
    return {
        "columns": {column: column_letters(column) for column in columns},
        "rows": {row: {column: text_of(sheet.rows[row][column]) for column in columns} for row in rows},
        "marks": marks,
        "is_whole": (len(rows), len(columns)) == (len(sheet.rows), len(sheet.column_numbers)),
    }


@routes.post("/read/<path:source>")
def choose(source: str) -> Any:
    bench().folder.source_path(source)
    with bench().memory.changing() as state:
        choices = state.readings.get(source, [])
        if (undone := request.form.get("undo", type=int)) is not None:
            choices = [each for number, each in enumerate(choices) if number != undone]
        for choice in _posted():
            choices = with_choice(choices, choice)
        state.readings[source] = choices
    return redirect(url_for(".review", source=source), 303)


def _posted() -> Iterator[ReadingRuling]:
    """A choice whose value is typed comes with that value beside it."""
    for text in request.form.getlist("choice"):
        try:
            choice = ReadingRuling.model_validate_json(text)
        except ValidationError:
            raise InputError("That is not a way to read a file.") from None
        if (typed := request.form.get("typed")) is not None:
            choice.value = lines_of(typed) if choice.name == "labels" else typed.strip()
        yield choice


@routes.post("/accept/<path:source>")
def accept(source: str) -> Any:
    found, seen = _current(source)
    if seen != request.form.get("seen") or not found.is_ready:
        return redirect(url_for(".review", source=source), 303)
    folder, text = bench().folder, as_yaml(found.content)
    with bench().memory.changing() as state:
        earlier = [each for each in folder.decisions() if each.name == state.made_from.get(source)]
        # A second click must not make a second decision.
        is_repeat = earlier and earlier[0].read_bytes() == text.encode(errors="backslashreplace")
        path = earlier[0] if is_repeat else folder.new_decision(found.path.stem, text)
        state.made_from[source] = path.name
    endpoint = "asking.own" if request.form.get("next") == "ask" else "editor.edit"
    return redirect(url_for(endpoint, name=path.name), 303)
