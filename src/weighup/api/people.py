"""The people whom `learn` and `population` are given."""

import os
from typing import Any, NamedTuple

from weighup.api.interviews import Interview
from weighup.errors import InputError
from weighup.files.records import Record
from weighup.files.storage import is_database


class People(NamedTuple):
    sources: list[Any]  # as the readers in `files` take them
    covariates: list[str]  # of any studies among them


def opened(data: Any) -> People:
    """A study's database becomes its interviews, and an `Interview` its record. All else stays as it is."""
    people = People([], [])
    for number, source in enumerate(data if isinstance(data, list | tuple) else [data], 1):
        if isinstance(source, Interview):
            people.sources.append(record_of(source, f"interview {number}"))
        elif isinstance(source, str | os.PathLike) and is_database(os.fspath(source)):
            _add_study(people, os.fspath(source))
        else:
            people.sources.append(source)
    return people


def record_of(interview: Interview, source: str) -> Record:
    """`source` is what messages call it."""
    core, stage = interview._core, interview._core.stage
    record = Record(
        source, core.problem.document, core.settings, stage.exchanges, None, stage.rechecks, core.name
    )
    return record.asked_about(core.problem.decision)


def _add_study(people: People, address: str) -> None:
    from weighup.study.database import name_of  # these load SQLAlchemy
    from weighup.study.people import people_of, varying_covariates
    from weighup.study.study import Study

    study = Study.open(address)
    try:
        found = people_of(study, study.store.in_batches())
    finally:
        study.store.engine.dispose()
    if not found:
        raise InputError(f"{name_of(address)}: nobody has answered in this study yet")
    people.sources.extend(found)
    people.covariates.extend(varying_covariates(found))
