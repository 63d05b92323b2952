"""Finds the people whose answers a population is fitted to: in choice data, or in saved interviews."""

import os
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from weighup.errors import InputError, listed
from weighup.files import records
from weighup.files.choice_data.reader import joined, read_experiment
from weighup.files.groups import interviews_in
from weighup.files.offers import with_parameters
from weighup.files.paths import checked_path
from weighup.files.storage import stored_format
from weighup.populations.fitting import experiment_panel, interview_panel
from weighup.populations.interview_tasks import Respondent, in_common
from weighup.populations.panel import Panel
from weighup.problem import Problem, TableProblem


class Saved(NamedTuple):
    """An interview, with what a study knows of its respondent."""

    record: records.Record
    name: str
    covariates: Mapping[str, str]
    is_flagged: bool = False
    origin: Hashable = None  # its file, or its number and start in a study


def holds_interviews(source: object) -> bool:
    """Whether it is a saved interview or a folder, as opposed to a table."""
    if isinstance(source, str | os.PathLike):
        path = checked_path(source)
        return path.is_dir() or stored_format(path) == records.FORMAT
    return isinstance(source, Saved | records.Record)


def panel_from(
    problem: Problem, sources: Sequence[Any], by: Sequence[str], columns: Mapping[str, str], **sheet: Any
) -> Panel:
    """Each source is choice data, or else each is an interview or a folder of them."""
    are_interviews = [holds_interviews(source) for source in sources]
    if all(are_interviews):
        return _of_interviews(problem, [saved for source in sources for saved in _saved_in(source)], by)
    if any(are_interviews):
        other = sources[are_interviews.index(False)]
        name = other if isinstance(other, str | os.PathLike) else "a table"
        raise InputError(
            f"{name}: is not a saved interview, and interviews cannot be fitted together with a table"
        )
    if not isinstance(problem, TableProblem):
        raise InputError(
            f"choice data holds levels of criteria, and {problem.title!r} has none; give saved interviews"
        )
    criteria = problem.decision.criteria
    experiments = [read_experiment(source, criteria, by=by, columns=columns, **sheet) for source in sources]
    return experiment_panel(problem, joined(experiments))


def _saved_in(source: Any) -> list[Saved]:
    if isinstance(source, Saved):
        return [source]
    if isinstance(source, records.Record):
        return [_saved(source, None)]
    paths = [checked_path(source)]
    if paths[0].is_dir():
        paths = interviews_in(paths[0])
    return [_saved(records.open_record(path), path.resolve()) for path in paths]


def _saved(record: records.Record, origin: Hashable) -> Saved:
    return Saved(record, Path(record.source).stem, _stated(record), origin=origin)


def _check_repeats(interviews: Sequence[Saved]) -> None:
    """Two people can give the same answers, so only where they came from shows a repeat."""
    seen = set()
    for saved in interviews:
        if saved.origin is not None and saved.origin in seen:
            raise InputError(f"{saved.record.source}: is in the data twice; give each interview once")
        seen.add(saved.origin)


def _stated(record: records.Record) -> dict[str, str]:
    return {name: str(value) for name, value in (record.document.get("set") or {}).items() if value != ""}


def _of_interviews(problem: Problem, interviews: Sequence[Saved], by: Sequence[str]) -> Panel:
    _check_repeats(interviews)
    variant = cache(lambda values: with_parameters(problem, dict(values)))
    declared = problem.document.get("parameters") or {}
    ready = [saved.record.ready_for(problem) for saved in interviews]
    own_problems = [
        variant(tuple((name, stated[name]) for name in declared if name in stated))
        for stated in map(_stated, ready)
    ]
    common = in_common(problem, own_problems)
    people = []
    for record, saved, own in zip(ready, interviews, own_problems, strict=True):
        given = [exchange.answer for exchange in record.exchanges if exchange.answer != "skip"]
        if given and not any(isinstance(answer, str) for answer in given):
            raise InputError(f"{record.source}: holds no choices about {problem.title!r}")
        people.append(
            Respondent(own, record.choices(common or own), saved.name, saved.covariates, saved.is_flagged)
        )
    for name in by:
        if interviews and not any(saved.covariates.get(name) for saved in interviews):
            known = listed(dict.fromkeys(name for saved in interviews for name in saved.covariates))
            raise InputError(
                f"--by: no interview has a value of {name!r}; they have {known or 'no covariates'}"
            )
    notes = (*_set_aside(ready, people), *_rechecks_left_out(ready))
    return interview_panel(problem, people, by, notes, common)


def _set_aside(saved: Sequence[records.Record], people: Sequence[Respondent]) -> tuple[str, ...]:
    """A sentence for each cause for which answers no longer apply."""
    sources: dict[str, list[str]] = {}
    for record, person in zip(saved, people, strict=True):
        answered = [exchange for exchange in record.exchanges if exchange.answer != "skip"]
        if len(answered) > len(person.choices):
            for why in filter(None, (each.question.misfit(person.problem.decision) for each in answered)):
                sources.setdefault(why, []).append(record.source)
    return tuple(
        f"Answers set aside because {why}: {len(each):,}, in {listed(dict.fromkeys(each))}."
        for why, each in sources.items()
    )


def _rechecks_left_out(saved: Sequence[records.Record]) -> tuple[str, ...]:
    """A sentence, if anyone has answered in a recheck."""
    counts = [sum(each.recheck > 0 for each in record.exchanges) for record in saved]
    if not (people := np.count_nonzero(counts)):
        return ()
    return (
        f"Answers from rechecks are left out: {sum(counts):,}, from {people:,} of the people. They may have "
        "changed in between, so only their first interviews are used.",
    )
