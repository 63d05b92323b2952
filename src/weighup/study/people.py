"""A study's respondents, as the population model takes them."""

from collections.abc import Iterable, Sequence

from weighup.files.populations import Saved, panel_from
from weighup.files.records import Record
from weighup.populations.covariates import Covariate
from weighup.populations.panel import Panel
from weighup.study.quality import flags_of
from weighup.study.store import Stored
from weighup.study.study import Study, exchanges_of


def people_of(study: Study, everyone: Iterable[Stored]) -> list[Saved]:
    """Each is named by the interview's number, as in the exports, and never by a panel id."""
    return [_saved(study, stored) for stored in everyone if stored.answers]


def _saved(study: Study, stored: Stored) -> Saved:
    # The problem that they are fitted to may be a revision of the one that the study asked about.
    document = dict(study.problem.document)
    document["set"] = {**(document.get("set") or {}), **stored.covariates}
    record = Record(f"interview {stored.number}", document, study.settings, tuple(exchanges_of(stored)), None)
    covariates = {
        name: covariate.as_chosen(value)
        for name, covariate in study.covariates.items()
        if (value := stored.covariates.get(name))
    }
    is_flagged = flags_of(study, stored.summary).flagged
    return Saved(
        record.asked_about(study.problem.decision),
        str(stored.number),
        covariates,
        is_flagged,
        (stored.number, stored.started),
    )


def varying_covariates(people: Sequence[Saved]) -> list[str]:
    """Those on which people differ. One that is another text for most is an id, and makes no groups."""
    values: dict[str, list[str]] = {}
    for person in people:
        for name, value in person.covariates.items():
            values.setdefault(name, []).append(value)
    return [
        name
        for name, given in values.items()
        if 1 < len(set(given)) < len(given) and not Covariate.of(name, given).is_id(given)
    ]


def panel_of(study: Study, everyone: Iterable[Stored]) -> Panel:
    """For the study's own problem, with its covariates."""
    people = people_of(study, everyone)
    return panel_from(study.problem, people, varying_covariates(people), {})
