"""A saved interview: the problem, the settings, and each question as shown with its answer."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeFloat

from weighup.decisions.base import Decision
from weighup.errors import InputError
from weighup.files.carried import HOW_TO_WITHDRAW, carried_findings, carried_parameters
from weighup.files.faults import Faults, Section
from weighup.files.heading import LONGEST_VERSION
from weighup.files.key_order import in_order, key_order
from weighup.files.priors import read_saved_prior, with_prior
from weighup.files.problems import build_problem
from weighup.files.renames import FirstNames, first_names, names_in, new_names, with_new_names
from weighup.files.storage import read_json
from weighup.files.stored_questions import read_question
from weighup.files.tree_section import leaves_of
from weighup.files.versions import digest_of, version_of
from weighup.goals import Loss
from weighup.interview import Interview, check_can_recheck
from weighup.methods import settings_for, settings_from
from weighup.paused import Paused
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import (
    Contrast,
    Exchange,
    ProblemVersion,
    Question,
    checked_name,
    checked_reason,
    same_words,
)
from weighup.questions.comparisons import Comparison
from weighup.questions.scales import Scale

FORMAT, VERSION = "weighup interview", 2  # version 1 has only the problem, settings, questions and answers
LEVEL_KEYS = ("criteria", "options", "effects")  # of a table's document


class VersionSection(Section):
    digest: str = Field(pattern=r"^[0-9a-f]{1,64}$")
    stated: str = Field("", max_length=LONGEST_VERSION)


class RecordFile(Section):
    format: str
    version: int
    name: str | None = None
    problem_version: VersionSection | None = None
    settings: dict[str, Any]
    answers: list[dict[str, Any]] = Field(max_length=10_000)
    rechecks: int = Field(default=0, ge=0)  # how many have begun; the last may have no answer yet
    pending: dict[str, Any] | None = None
    scales: list[Any] = []  # answers and the pending question point to these by number
    pending_scales: list[int] = []
    losses: list[tuple[NonNegativeFloat, NonNegativeFloat]] = []  # they only make resuming quicker
    # A replay checks only the first and the last, yet a wrong one between them could end the interview.
    losses_digest: str = ""
    problem: dict[str, Any]


class ScaleSection(Section):
    criterion: str
    description: str
    ordered: bool
    labels: tuple[str, ...]
    ends: tuple[float, float]
    landmarks: dict[str, float]


@dataclass(frozen=True)
class Record:
    source: str
    document: Mapping[str, Any]
    settings: Settings
    exchanges: tuple[Exchange, ...]
    pending: Question | None
    rechecks: int = 0
    name: str = ""  # of who answered, if they gave one
    losses: tuple[Loss, ...] = ()  # before any answer and after each, if they were saved
    digest: str = ""  # of its problem, likewise
    holds_problem: bool = True  # a state's document is only a sketch
    renamed_to: FirstNames | None = None  # the criteria that its questions name, if not its document's
    renames: tuple[tuple[str, str], ...] = ()  # the old and new name of each that is still there

    def problem(self) -> Problem:
        if not self.holds_problem:
            raise InputError(f"{self.source}: holds no problem; give that too, as in resume(state, problem)")
        return build_problem(self.document, Faults(f"{self.source}, in its problem"))

    def carried_to(
        self, revised: Problem | None, given: object = None, parameters: object = None
    ) -> tuple[Problem, list[str]]:
        """A revision or its own problem, with the saved prior, findings and parameters, and any new ones.

        The sentences say what became of the saved findings and parameters, and of renamed criteria.
        """
        if revised:
            self.ready_for(revised)  # another problem is refused as such, before its prior or findings misfit
        problem = self._with_saved_prior(revised) if revised else self.problem()
        faults = Faults(self.source)
        with faults.at():
            sections = {
                "set": carried_parameters(self.document, problem, parameters),
                "given": carried_findings(self.document, problem.document, given),
            }
        faults.raise_any()
        kept = "; ".join(
            f"{name} = {value}" for each in sections.values() for name, value in each.kept.items()
        )
        sentences = [f"Carried over from {self.source}: {kept}. {HOW_TO_WITHDRAW}"] if kept else []
        if changed := {key: each.entries for key, each in sections.items() if each.entries != each.own}:
            try:
                rebuilt = build_problem({**problem.document, **changed}, faults)
            except InputError as error:
                if not kept:
                    raise
                raise InputError(f"{error}\n{sentences[0]}") from None
            problem = replace(rebuilt, guesses=revised.guesses) if revised else rebuilt
        sentences += [line for each in sections.values() for line in each.changes()]
        renames = self.in_names_of(problem).renames if self.exchanges else ()
        sentences += [f"Renamed: answers about {old} now count for {new}." for old, new in renames]
        return problem, sentences

    def _with_saved_prior(self, problem: Problem) -> Problem:
        """Unless it has a learned prior of its own."""
        saved = self.document.get("prior")
        if (
            not isinstance(saved, dict)
            or "format" not in saved
            or "format" in (problem.document.get("prior") or {})
        ):
            return problem
        return with_prior(problem, read_saved_prior(saved, Faults(self.source), ("problem", "prior")))

    def asked_about(self, decision: Decision) -> "Record":
        """With a note of what each question meant there, where it has none."""
        exchanges = tuple(
            replace(each, question=each.question.asked_about(decision)) for each in self.exchanges
        )
        return replace(self, exchanges=exchanges, pending=self.pending and self.pending.asked_about(decision))

    def in_names_of(self, problem: Problem) -> "Record":
        """With its questions about the criteria that a revision has renamed."""
        after = first_names(problem.document)
        before = self.renamed_to or first_names(self.document)
        asked = names_in([*(each.question for each in self.exchanges), self.pending])
        names = new_names(before, after, asked)
        if not names:
            return self
        exchanges = tuple(
            replace(each, question=with_new_names(each.question, names)) for each in self.exchanges
        )
        pending = self.pending and with_new_names(self.pending, names)
        renames = (*self.renames, *((old, new) for old, new in names.items() if new in after))
        return replace(self, exchanges=exchanges, pending=pending, renamed_to=after, renames=renames)

    def ready_for(self, problem: Problem) -> "Record":
        """Fit to be judged against a revision of its problem. Raises InputError for another problem."""
        record = self
        questions = [each.question for each in self.exchanges]
        levels = {key: self.document[key] for key in LEVEL_KEYS if key in self.document}
        lacks_scales = any(
            isinstance(each, Comparison) and not each.scales for each in (*questions, self.pending)
        )
        if lacks_scales and self.holds_problem and _differ(levels, problem.document):
            original = build_problem(
                levels | _behind_levels(self.document), Faults(f"{self.source}, in its problem")
            )
            record = self.asked_about(original.decision)
        record = record.in_names_of(problem)
        applying = sum(not each.question.misfit(problem.decision) for each in record.exchanges)
        is_revision = record.renames or _is_revision(self.document, problem.document)
        if applying < len(questions) and not is_revision:
            share = "few" if applying else "none"
            raise InputError(
                f"{self.source}: is about another problem; {share} of its answers apply to {problem.title!r}"
            )
        return record

    def choices(self, problem: Problem) -> list[tuple[Contrast, str]]:
        """Those of the first interview that apply to this problem.

        Those of a recheck are left out, since the person may have changed in between.
        """
        first = [each for each in self.exchanges if not each.recheck and each.answer in ("a", "b", "same")]
        found = [(each.question.contrast(problem.decision), str(each.answer)) for each in first]
        return [(contrast, answer) for contrast, answer in found if contrast]

    def resumed(self, problem: Problem, changes: Mapping[str, Any], name: str | None = None) -> Interview:
        """On the problem from `carried_to`, with any settings changed. Raises InputError for someone else."""
        name = self._name_on_resuming(checked_name(name))
        settings = self.settings_on(problem, changes)
        record = self.ready_for(problem)
        # The question that was waiting may be about something that news has ruled out.
        has_news = problem.document.get("given") != self.document.get("given")
        pending = record.pending if settings == self.settings and not has_news else None
        is_unchanged = bool(self.losses) and self.digest == version_of(problem).digest
        if is_unchanged and not record.rechecks:
            paused = Paused.of(problem).find(settings, record.exchanges, pending)
            if paused and paused.losses == self.losses:
                interview = Interview(problem, settings, name=name)
                interview.stage = paused
                return interview
        losses = self.losses if is_unchanged and settings == self.settings else ()
        return Interview(problem, settings, record.exchanges, pending, record.rechecks, name, losses=losses)

    def settings_on(self, problem: Problem, changes: Mapping[str, Any]) -> Settings:
        """The saved settings with any changes, for a problem that may be a revision."""
        saved = asdict(self.settings)
        if "criteria" in self.document and not self.document.get("options"):
            del saved["goal"]  # it was the only one possible, and the problem may have options by now
        settings = settings_for(problem, {**saved, **changes})
        if self.exchanges and settings.method != self.settings.method:
            raise InputError(f"{self.source}: its answers were given to the method {self.settings.method!r}")
        return settings

    def is_someone_elses(self, name: str) -> bool:
        """Whether it holds answers under another name than this."""
        return bool(self.name and self.exchanges) and not same_words([self.name], [name])

    def _name_on_resuming(self, name: str) -> str:
        if name and self.is_someone_elses(name):
            raise InputError(
                f"{self.source}: holds the answers of {self.name!r}, not {name!r}; "
                f"leave out the name to go on as {self.name!r}, or start from the problem with another file"
            )
        return name or self.name


def _behind_levels(document: Mapping[str, Any]) -> dict[str, Any]:
    """What a table's cells need in order to be read. The rest of `set` is about its prior."""
    sections = {key: document[key] for key in ("missing", "parameters") if key in document}
    declared = document.get("parameters") or {}
    stated = {name: value for name, value in (document.get("set") or {}).items() if name in declared}
    return sections | ({"set": stated} if stated else {})


def _differ(sections: Mapping[str, Any], document: Mapping[str, Any]) -> bool:
    return any(section != document.get(key) for key, section in sections.items())


def _is_revision(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Whether two problems share most of their criteria or utilities, or some of them and an option."""
    before, after = _unknowns_in(old), _unknowns_in(new)
    shared = before & after
    if 2 * len(shared) > min(len(before), len(after)):
        return True
    return bool(shared and _options_in(old) & _options_in(new))


def _unknowns_in(document: Mapping[str, Any]) -> set[str]:
    criteria = set(leaves_of(document.get("criteria")))
    return criteria or _names_in(document.get("elicit") or document.get("states"))


def _options_in(document: Mapping[str, Any]) -> set[str]:
    return _names_in(document.get("options") or document.get("years"))


def _names_in(section: Any) -> set[str]:
    return set(map(str, section)) if isinstance(section, dict | list) else set()


def record_parts(interview: Interview) -> dict[str, Any]:
    """All but the problem."""
    stage, problem = interview.stage, interview.problem
    scales: list[Scale] = []

    def scale_numbers(question: Question) -> list[int]:
        noted = question.asked_about(problem.decision)
        own = noted.scales if isinstance(noted, Comparison) else ()
        scales.extend([scale for scale in own if scale not in scales])
        return [scales.index(scale) for scale in own]

    def entry(exchange: Exchange) -> dict[str, Any]:
        found = {
            "question": exchange.question.to_dict(),
            "answer": exchange.answer,
            "scales": scale_numbers(exchange.question),
        }
        if exchange.day:
            found["date"] = exchange.day.isoformat()
        if exchange.moment:
            found["time"] = exchange.moment.isoformat()
        if exchange.reason:
            found["reason"] = exchange.reason
        if exchange.version:
            found["problem_version"] = asdict(exchange.version)
        if exchange.recheck:
            found["recheck"] = exchange.recheck
        return found

    answers = [entry(each) for each in stage.exchanges]
    pending_scales = scale_numbers(stage.question) if stage.question else []
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": interview.name or None,
        "problem_version": asdict(version_of(problem)),
        "settings": asdict(interview.settings),
        "answers": answers,
        "rechecks": stage.rechecks,
        "pending": stage.question and stage.question.to_dict(),
        "pending_scales": pending_scales,
        "scales": [asdict(scale) for scale in scales],
        "losses": [list(loss) for loss in stage.losses],
        "losses_digest": digest_of(stage.losses),
    }


def record_text(interview: Interview) -> str:
    """JSON with a line for each key. `saving.py` relies on the answers coming before the problem."""
    parts, problem = record_parts(interview), interview.problem
    ordered = {key: parts[key] for key in ("answers", "rechecks", "pending", "pending_scales", "scales")}
    texts = {key: _as_json(value) for key, value in parts.items()}
    # A problem can hold millions of draws, and is saved after every answer.
    texts["problem"] = problem.kept("JSON", lambda: _as_json(problem.document))
    problem_order = problem.kept("key order", lambda: key_order(problem.document))
    texts["key_order"] = _as_json([*key_order(ordered), ["problem", problem_order]])
    lines = ",\n".join(f' "{key}": {text}' for key, text in texts.items())
    return f"{{\n{lines}\n}}\n"


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def open_record(path: Path) -> Record:
    return record_of_data(read_json(path, FORMAT, VERSION), str(path))


def record_of_data(data: dict[str, Any], source: str) -> Record:
    """`source` is what messages call it."""
    faults = Faults(source)
    order = data.pop("key_order", None)
    try:
        file = faults.section(RecordFile, in_order(data, order))
    except RecursionError:
        raise InputError(f"{source}: key_order: is nested too deeply") from None
    faults.raise_any()
    assert file
    if not order and list(data) == sorted(data) and _leans_on_order(file.problem):
        raise InputError(
            f"{source}: its keys have been sorted, and this older file's meaning lay in their order; "
            "use it as it was saved"
        )
    settings = Settings()
    exchanges: list[Exchange] = []
    name = ""
    with faults.at("name"):
        name = checked_name(file.name)
    with faults.at("settings"):
        settings = settings_from(file.settings)
    sections = [faults.section(ScaleSection, each, "scales", place) for place, each in enumerate(file.scales)]
    faults.raise_any()
    scales = [Scale(**section.model_dump()) for section in sections if section]
    for number, entry in enumerate(file.answers):
        with faults.at("answers", number):
            if question := read_question(entry.get("question"), faults, "answers", number):
                question = _with_scales(question, entry.get("scales", []), scales)
                exchanges.append(_exchange(question, entry, faults, number))
    faults.raise_any()
    exchanges = _in_rechecks(exchanges, file, settings, faults)
    pending = read_question(file.pending, faults, "pending") if file.pending else None
    with faults.at("pending_scales"):
        pending = pending and _with_scales(pending, file.pending_scales, scales)
    faults.raise_any()
    losses = tuple(Loss(*each) for each in file.losses)
    if digest_of(losses) != file.losses_digest:
        losses = ()
    digest = file.problem_version.digest if file.problem_version else ""
    return Record(
        source, file.problem, settings, tuple(exchanges), pending, file.rechecks, name, losses, digest
    )


def _exchange(question: Question, entry: Mapping[str, Any], faults: Faults, number: int) -> Exchange:
    version = None
    if (stored := entry.get("problem_version")) is not None:
        section = faults.section(VersionSection, stored, "answers", number, "problem_version")
        version = ProblemVersion(section.digest, section.stated) if section else None
    return Exchange(
        question,
        question.checked(entry.get("answer")),
        _day(entry.get("date")),
        moment=_moment(entry.get("time")),
        reason=checked_reason(entry.get("reason")),
        version=version,
    )


def _moment(text: Any) -> datetime | None:
    if text is None:
        return None
    with suppress(TypeError, ValueError):
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            return moment
    raise InputError(f"expected a time with its zone, such as 2026-03-31T14:05:00+02:00, found {text!r:.60}")


def _day(text: Any) -> date | None:
    if text is None:
        return None
    try:
        return date.fromisoformat(text)
    except (TypeError, ValueError):
        raise InputError(f"expected a date such as 2026-03-31, found {text!r:.60}") from None


def _in_rechecks(
    exchanges: list[Exchange], file: RecordFile, settings: Settings, faults: Faults
) -> list[Exchange]:
    """Each with the number of its recheck. The numbers start at 0, and rise by at most 1."""
    numbered: list[Exchange] = []
    allowed = [0]
    for place, (exchange, entry) in enumerate(zip(exchanges, file.answers, strict=True)):
        number = entry.get("recheck", 0)
        with faults.at("answers", place, "recheck"):
            _check_among(number, allowed)
        faults.raise_any()
        numbered.append(replace(exchange, recheck=number))
        allowed = [number, number + 1]
    with faults.at("rechecks"):
        _check_among(file.rechecks, allowed)
        if file.rechecks:
            check_can_recheck(settings)
    return numbered


def _check_among(number: Any, allowed: list[int]) -> None:
    if type(number) is not int or number not in allowed:
        expected = " or ".join(map(str, allowed))
        raise InputError(f"expected {expected}, since rechecks are numbered in order; found {number!r:.60}")


def _leans_on_order(document: Mapping[str, Any]) -> bool:
    """A diagram does throughout, and a table where a covariance follows the order of its means."""
    prior = document.get("prior")
    has_stated_covariance = isinstance(prior, dict) and '"covariance"' in _as_json(prior)
    return bool(document.get("nodes") or document.get("effects") or has_stated_covariance)


def _with_scales(question: Question, numbers: Any, scales: list[Scale]) -> Question:
    if not isinstance(question, Comparison):
        return question
    if not isinstance(numbers, list) or not all(type(n) is int and 0 <= n < len(scales) for n in numbers):
        raise InputError(f"expected the numbers of some of the file's scales, found {numbers!r:.60}")
    for scale in (scales[number] for number in numbers):
        levels = {side.get(scale.criterion) for side in (question.a, question.b)}
        fit = levels <= set(scale.labels) if scale.labels else all(isinstance(x, float) for x in levels)
        if len(levels) < 2 or not fit:
            raise InputError(f"the scale of {scale.criterion!r} does not fit the question")
    return replace(question, scales=tuple(scales[number] for number in numbers))
