"""What both forms of the export share."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from weighup.files.spreadsheet_output import as_csv, csv_pieces
from weighup.questions.scales import unit_of
from weighup.study.panel_ids import panel_key
from weighup.study.quality import quality_of
from weighup.study.store import Given, Stored
from weighup.study.study import Study, parsed_question
from weighup.values.criteria import Criterion, Level

INTERVIEW = "The interview's number. Previews and withdrawn interviews are not exported."
PANEL_COLUMNS = {
    "panel_id": (
        "The id that came in the link, if any. Read it as text. One that a spreadsheet would run as a "
        "formula has an apostrophe in front."
    ),
    "panel_key": (
        "The column to join on: id: and then the panel id, with a plus sign for each space. "
        "Every program reads it as text, so that 007 and +49151 stay as they are."
    ),
}
ANSWER_COLUMNS = {
    "answer": "a, b, same (about the same) or skip.",
    "check": "dominated or repeat for a check question; otherwise blank.",
    "recheck": (
        "0 in the first interview; 1, 2 and so on in each recheck. The person may have changed in between, "
        "so do not pool their answers across these."
    ),
    "seconds": "From when the question was ready to when the answer came.",
}
STATUS = "finished; stopped, by the respondent; or open. Of the first interview or recheck in this row."
FLAG_COLUMNS = {
    "flagged": (
        "1 if the interview looks random, or is too_fast, one_side, mostly_skipped or no_side. "
        "These are about the first interview, and not its rechecks."
    ),
    "failed_dominated": "How often the interview took the side that was worse in every way.",
    "failed_repeat": "How often the interview reversed itself on a repeated question.",
    "looks_random": "1 if random answering is more likely than not, given all its answers.",
    "too_fast": "1 if its median answer took less than the study's fastest_seconds.",
    "one_side": "1 if it chose a side at least 8 times, and always the same one.",
    "mostly_skipped": "1 if it skipped more of its questions than the study's most_skipped.",
    "no_side": "1 if it never chose a side in at least 6 answers, and did not just skip.",
}
PARAMETER = "The value that the problem's figures used; blank for its default."


@dataclass(frozen=True)
class Attribute:
    """A criterion or an outcome: something that the sides of a question give a level to."""

    meaning: str  # of that level
    description: str  # as respondents read it
    neutral: Level  # adds nothing to a choice between sides that both have it
    absence: str  # what it means that a side has the neutral level, as a sentence

    @property
    def described(self) -> str:
        return f" It was described as: {self.description}" if self.description else ""


class Export(ABC):
    """It holds no transaction, so answers that come meanwhile may be in it or not."""

    def __init__(self, study: Study) -> None:
        self._study = study
        levels = {criterion.name: _of_criterion(criterion) for criterion in study.problem.criteria}
        self._attributes = levels if study.problem.shows_only_levels else _amounts_shown(study) | levels

    @abstractmethod
    def columns(self) -> dict[str, str]:
        """Each heading in order, with its meaning."""

    @abstractmethod
    def rows(self) -> Iterator[Sequence[object]]:
        """In the order of the interviews and their answers."""

    def pieces(self) -> Iterator[str]:
        """The CSV file."""
        return csv_pieces(list(self.columns()), self.rows())

    def codebook(self) -> str:
        """A CSV file with a row for each column."""
        return as_csv(["column", "meaning"], self.columns().items())

    def _answers(self, stored: Stored) -> Iterator[tuple[int, Given, dict[str, Any]]]:
        """Each answer's step, the answer, and its question as a dictionary."""
        for step, given in enumerate(stored.answers):
            shown = json.loads(given.question)
            if not {*shown["a"], *shown["b"]} <= self._attributes.keys():
                return  # it came after the headings were written, and has an outcome that they lack
            yield step, given, shown

    def _flags(self, stored: Stored) -> list[int]:
        quality = quality_of(self._study, stored)
        return [int(getattr(quality, name)) for name in FLAG_COLUMNS]

    def _covariates(self, stored: Stored) -> list[str]:
        """Each covariate as it was chosen, and then each parameter's value."""
        values, study = stored.covariates, self._study
        chosen = [covariate.as_chosen(values.get(name, "")) for name, covariate in study.covariates.items()]
        return chosen + [values.get(name, "") for name in study.parameters]


def panel_cells(stored: Stored) -> list[str]:
    """For the PANEL_COLUMNS."""
    return [stored.panel_id or "", panel_key(stored.panel_id)]


def status_at(stored: Stored, given: Given) -> str:
    """Of the first interview or the recheck that this answer belongs to."""
    return stored.status if given.recheck == stored.rechecks else "finished"


def _of_criterion(criterion: Criterion) -> Attribute:
    if criterion.labels:
        meaning = f"level, one of {', '.join(criterion.labels)}"
    elif criterion.percent:
        meaning = "level, as a proportion (0.05 is 5%)"
    else:
        meaning = f"level, in {unit_of(criterion) or 'its own units'}"
    neutral = criterion.shown(criterion.worst)
    absence = (
        f"Where a question did not show it, both sides have {neutral}, which cancels in a "
        "model with no interactions."
    )
    return Attribute(meaning, criterion.description, neutral, absence)


def _amounts_shown(study: Study) -> dict[str, Attribute]:
    """A diagram can have far more outcomes than anyone was asked about, so this reads the questions."""
    meanings = defaultdict(set)  # a state has years in one question, and a chance in another
    descriptions = {}
    for stored in study.store.in_batches():
        for given in stored.answers:
            question = parsed_question(given.question)
            for name in {*question.a, *question.b}:
                meanings[name].add(question.meaning(name))
            descriptions.update(question.to_dict().get("phrases", {}))
    return {
        name: Attribute(
            ", or ".join(sorted(meanings[name])),
            " ".join(descriptions.get(name, ())),
            neutral=0,
            absence="0 if the side does not have it.",
        )
        for name in sorted(meanings)
    }
