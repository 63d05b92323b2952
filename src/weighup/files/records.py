"""A saved interview: the problem, the settings, and each question as shown with its answer."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from weighup.answers.likelihood import Likelihood
from weighup.errors import InputError
from weighup.files.faults import Faults, Section
from weighup.files.priors import read_saved_prior, with_prior
from weighup.files.problems import build_problem
from weighup.files.storage import read_json, write_atomically
from weighup.interview import Interview
from weighup.methods import settings_from
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import Exchange, Question
from weighup.questions.comparisons import Comparison
from weighup.questions.gambles import Gamble

FORMAT, VERSION = "weighup interview", 1


class RecordFile(Section):
    format: Literal["weighup interview"]
    version: int
    settings: dict[str, Any]
    answers: list[dict[str, Any]] = Field(max_length=10_000)
    pending: dict[str, Any] | None = None
    problem: dict[str, Any]


class ComparisonSection(Section):
    kind: Literal["tradeoff", "options", "swing_order", "exact_swing", "interval_swing"]
    a: dict[str, float | str]
    b: dict[str, float | str]
    units: dict[str, str]
    check: Literal["", "dominated", "repeat"] = ""


class GambleSection(Section):
    kind: Literal["gamble"]
    a: dict[str, Annotated[float, Field(gt=0, le=1)]]
    b: dict[str, Annotated[float, Field(gt=0, le=1)]]
    phrases: dict[str, tuple[str, ...]]
    check: Literal["", "dominated", "repeat"] = ""


@dataclass(frozen=True)
class Record:
    source: str
    document: Mapping[str, Any]
    settings: Settings
    exchanges: tuple[Exchange, ...]
    pending: Question | None

    def problem(self) -> Problem:
        return build_problem(self.document, Faults(f"{self.source}, in its problem"))

    def likelihood(self, problem: Problem) -> Likelihood | None:
        """Of the choices that apply to this problem, if there are any."""
        found = [(each.question.contrast(problem.decision), each.answer) for each in self.exchanges]
        choices = [
            (contrast, str(answer)) for contrast, answer in found if contrast and answer in ("a", "b", "same")
        ]
        return Likelihood.of(choices) if choices else None

    def resumed(self, problem: Problem | None, changes: Mapping[str, Any]) -> Interview:
        """With the saved problem or a revision of it, and with any settings changed."""
        settings = settings_from({**asdict(self.settings), **changes})
        if self.exchanges and settings.method != self.settings.method:
            raise InputError(f"{self.source}: its answers were given to the method {self.settings.method!r}")
        saved = self.document.get("prior")
        if (
            problem
            and isinstance(saved, dict)
            and "format" in saved
            and "format" not in (problem.document.get("prior") or {})
        ):
            problem = with_prior(problem, read_saved_prior(saved, Faults(self.source), ("problem", "prior")))
        pending = self.pending if settings == self.settings else None
        interview = Interview(problem or self.problem(), settings, self.exchanges, pending)
        if self.exchanges and interview.stage.set_aside == len(self.exchanges):
            raise InputError(f"{self.source}: none of its answers apply to {interview.problem.title!r}")
        return interview


def save_interview(interview: Interview, path: Path) -> None:
    stage = interview.stage
    record = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(interview.settings),
        "answers": [{"question": each.question.to_dict(), "answer": each.answer} for each in stage.exchanges],
        "pending": stage.question and stage.question.to_dict(),
        "problem": interview.problem.document,
    }
    lines = ",\n".join(
        f" {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in record.items()
    )
    write_atomically(path, f"{{\n{lines}\n}}\n", private=True)


def open_record(path: Path) -> Record:
    faults = Faults(str(path))
    file = faults.section(RecordFile, read_json(path, FORMAT, VERSION))
    faults.raise_any()
    assert file
    settings, exchanges = Settings(), []
    with faults.at("settings"):
        settings = settings_from(file.settings)
    for number, entry in enumerate(file.answers):
        with faults.at("answers", number):
            if question := read_question(entry.get("question"), faults, "answers", number):
                exchanges.append(Exchange(question, question.checked(entry.get("answer"))))
    pending = read_question(file.pending, faults, "pending") if file.pending else None
    faults.raise_any()
    return Record(str(path), file.problem, settings, tuple(exchanges), pending)


def read_question(data: Any, faults: Faults, *place: str | int) -> Question | None:
    if isinstance(data, dict) and data.get("kind") == "gamble":
        if not (gamble := faults.section(GambleSection, data, *place)):
            return None
        if (
            sorted(map(len, (gamble.a, gamble.b))) != [1, 2]
            or len(gamble.a | gamble.b) != 3
            or gamble.phrases.keys() != {*gamble.a, *gamble.b}
        ):
            faults.add(place, "expected one outcome against two others, each with its phrases")
        return Gamble(gamble.a, gamble.b, gamble.phrases, gamble.check)
    if not (shown := faults.section(ComparisonSection, data, *place)):
        return None
    if not shown.a.keys() == shown.b.keys() == shown.units.keys():
        faults.add(place, "its sides name different criteria")
    return Comparison(shown.kind, shown.a, shown.b, shown.units, shown.check)
