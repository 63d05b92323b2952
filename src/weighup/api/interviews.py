"""Interviews, and what they conclude."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import date, datetime
from pathlib import Path
from typing import Any

from weighup import interview as core
from weighup import result as core_result
from weighup.analysis.overview import Overview
from weighup.api.priors import Prior
from weighup.api.problems import Problem, core_problem
from weighup.api.set_aside import set_aside_answers, set_aside_blocks
from weighup.decisions.base import Decision
from weighup.errors import InputError
from weighup.files.paths import checked_path
from weighup.files.records import open_record
from weighup.files.saving import save_interview
from weighup.files.states import open_state, state_of
from weighup.files.stored_questions import is_own_pair, question_from
from weighup.files.tree_section import leaves_of
from weighup.files.versions import version_of
from weighup.methods import settings_for
from weighup.paused import Paused
from weighup.presentation.blocks import Block, Shown
from weighup.presentation.changes import unfinished_blocks
from weighup.presentation.given import given_as_dict
from weighup.presentation.overview import overview_blocks
from weighup.presentation.problems import introduction, reading_as_dict
from weighup.presentation.questions import worded
from weighup.presentation.results import summary
from weighup.presentation.wording import Wording
from weighup.questions import base
from weighup.questions.own_comparisons import own_comparison


@dataclass(frozen=True, repr=False)
class Question:
    _core: base.Question
    _decision: Decision = field(compare=False)

    @property
    def kind(self) -> str:
        return self._core.kind

    @property
    def wording(self) -> Wording:
        """The prompt and the two cards, for showing the question in an interface of your own."""
        if misfit := self._core.misfit(self._decision):
            raise InputError(
                f"that question has been set aside, since {misfit}; to_dict() has what it showed"
            )
        return worded(self._core, self._decision)

    def to_dict(self) -> dict[str, Any]:
        return self._core.to_dict()

    def __hash__(self) -> int:
        return hash(self._core.topic)

    def __repr__(self) -> str:
        if misfit := self._core.misfit(self._decision):
            return f"{self.to_dict()['a']} or {self.to_dict()['b']}, set aside: {misfit}"
        return str(self.wording)

    def _repr_html_(self) -> str | None:
        from weighup.presentation.html import part

        if self._core.misfit(self._decision):
            return None  # the notebook then shows the text
        return str(part("notebook", part("question", self.wording, False)))


@dataclass(frozen=True, eq=False, repr=False)
class Result(Shown, core_result.Result):
    answered_by: str = ""  # the interview's name

    @property
    def version(self) -> base.ProblemVersion:
        """Of the problem: the `digest` of its content, and any version `stated` by its author."""
        return version_of(self.problem)

    @property
    def set_aside_answers(self) -> list[dict[str, Any]]:
        """The `number`, `question` and `answer` of each that no longer applies, and `why`."""
        return set_aside_answers(self.exchanges, self.problem.decision)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "name": self.answered_by or None,
            "version": asdict(self.version),
            "set_aside_answers": self.set_aside_answers,
            "given": given_as_dict(self.problem),
            "reading": reading_as_dict(self.problem),
        }

    def blocks(self) -> list[Block]:
        return [*summary(self), *set_aside_blocks(self.set_aside_answers)]

    def _repr_html_(self) -> str:
        from weighup.presentation.html import part
        from weighup.presentation.report.curves import curve_sections

        curves = [section.block() for section in curve_sections(self)] if self.answered else []
        return str(part("notebook", part("blocks", [*self.blocks(), *curves])))


@dataclass(frozen=True, repr=False)
class Analysis(Shown):
    """What is known without asking more. With no options to compare, that is the weights and curves."""

    result: Result
    _stage: core.Stage

    def to_dict(self) -> dict[str, Any]:
        evidence = self.result.evidence
        return self._figures() | {
            "name": self.result.answered_by or None,
            "version": asdict(self.result.version),
            "best": self.result.best,
            "expected_loss": self.result.expected_loss,
            "evidence": evidence and {"chance_best": evidence.chance_best, "loss": evidence.loss},
            "unfinished_recheck": self._stage.is_rechecking,
            "conflicts": [conflict.to_dict() for conflict in self.result.conflicts],
            "set_aside_answers": self.result.set_aside_answers,
            "given": given_as_dict(self.result.problem),
            "reading": reading_as_dict(self.result.problem),
            **self.result.breakdown(),
        }

    def blocks(self) -> list[Block]:
        return [
            *self._findings(),
            *unfinished_blocks(self._stage),
            *set_aside_blocks(self.result.set_aside_answers),
        ]

    def _figures(self) -> dict[str, Any]:
        figures = self.result.to_dict()
        return {key: figures[key] for key in ("estimates", "curves", "unasked")}

    def _findings(self) -> list[Block]:
        return [*introduction(self.result.problem), *summary(self.result)]


@dataclass(frozen=True, repr=False)
class OptionAnalysis(Analysis):
    _overview: Overview

    def _figures(self) -> dict[str, Any]:
        return self._overview.to_dict()

    def _findings(self) -> list[Block]:
        return overview_blocks(self._overview, self.result)


class Interview:
    """Asks one person about one problem. See docs/python.md for the settings."""

    carried_over: tuple[str, ...] = ()  # on what `resume` did with the saved findings, parameters and names
    _was_waiting: base.Question | None = None  # when it was saved, with what its levels meant then

    def __init__(
        self,
        problem: Problem | str | Path,
        goal: str | None = None,
        method: str = "auto",
        prior: Prior | str | Path | None = None,
        max_loss: float | None = None,
        max_questions: int | None = None,
        seed: int = 0,
        *,
        name: str | None = None,
        **more_settings: Any,
    ) -> None:
        stated = {
            "goal": goal,
            "method": method,
            "max_loss": max_loss,
            "max_questions": max_questions,
            "seed": seed,
            **more_settings,
        }
        subject = core_problem(problem, prior)
        self._core = core.Interview(subject, settings_for(subject, stated), name=name)

    @classmethod
    def _around(cls, interview: core.Interview) -> "Interview":
        """The public face of one that exists already."""
        made = cls.__new__(cls)
        made._core = interview
        return made

    @classmethod
    def resume(
        cls,
        path: str | Path | Mapping[str, Any],
        problem: Problem | str | Path | None = None,
        *,
        given: Mapping[str, object] | None = None,
        parameters: Mapping[str, object] | None = None,
        name: str | None = None,
        **changes: Any,
    ) -> "Interview":
        """A saved interview, on its own problem or on a revision of it, with any settings changed.

        In place of a path it takes a `state()`, which needs the problem.
        Saved findings and parameters carry over, unless the revision has its own. `given` and `parameters`
        add to them or replace them, and a value of None takes one back. `carried_over` says what happened.
        The saved name is kept. `name` can give one to answers that have none, and any other is refused.
        """
        if isinstance(path, str) and path.startswith('{"'):
            raise InputError("expected a path or a state, found JSON text; give it to json.loads first")
        record = open_state(path) if isinstance(path, Mapping) else open_record(checked_path(path))
        revised = None if problem is None else core_problem(problem)
        carried, sentences = record.carried_to(revised, given, parameters)
        interview = cls._around(record.resumed(carried, changes, name))
        if interview.name and record.exchanges and not record.name:
            sentences.append(
                f"The answers in {record.source} had no name, and now count as those of {interview.name!r}."
            )
        if not record.holds_problem and record.digest != version_of(carried).digest:
            sentences.append("The problem or its prior has changed since this state was made.")
        interview.carried_over = tuple(sentences)
        interview._was_waiting = record.pending
        return interview

    @property
    def problem(self) -> Problem:
        return Problem(self._core.problem)

    @property
    def name(self) -> str:
        """Of who answers. It is empty if none was given."""
        return self._core.name

    @property
    def answers(self) -> list[tuple[Question, base.Answer]]:
        return [(self._public(each.question), each.answer) for each in self._core.stage.exchanges]

    @property
    def dates(self) -> list[date | None]:
        """The day of each answer. One that an early release saved has none."""
        return [each.day for each in self._core.stage.exchanges]

    @property
    def times(self) -> list[datetime | None]:
        """The date and time of each answer, with its zone. None where no more than the day is known."""
        return [each.moment for each in self._core.stage.exchanges]

    @property
    def reasons(self) -> list[str]:
        """The reason given with each answer. It is empty where there was none."""
        return [each.reason for each in self._core.stage.exchanges]

    @property
    def versions(self) -> list[base.ProblemVersion | None]:
        """The problem's version when each answer was given. One that an early release saved has none."""
        return [each.version for each in self._core.stage.exchanges]

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self._core.stage.progress

    def ask(self) -> Question | None:
        """The same question until it is answered; None when the interview is done."""
        question = self._core.ask()
        return self._public(question) if question else None

    def answer(
        self,
        question: Question | Mapping[str, Any],
        answer: base.Answer,
        *,
        on: date | None = None,
        reason: str | None = None,
    ) -> None:
        """Takes "a", "b", "same" or "skip". A swing rating takes a ratio, or a (low, high) pair.

        The question may be its `to_dict()`, or two sides of your own: {"a": "Feather 13", "b": "Campus 14"}.
        It is dated now, unless `on` gives another day or time. A `reason` is kept, and changes no result.
        """
        if on is not None and not isinstance(on, date):
            raise InputError(f"on is {on!r:.60}; expected a datetime.date")
        day, moment = _day_and_moment(on or datetime.now().replace(microsecond=0))
        if isinstance(question, Mapping) and is_own_pair(question):
            asked = self._own_question(question, answer)
            may_repeat = True  # an app's user may meet a pair again, and choose otherwise
        else:
            asked = self._core_question(question)
            may_repeat = False
        if not asked:
            return
        self._core.answer(
            asked,
            answer,
            day,
            moment=moment,
            reason=reason,
            version=version_of(self._core.problem),
            may_repeat=may_repeat,
        )

    def _core_question(self, question: object) -> base.Question:
        decision = self._core.problem.decision
        if isinstance(question, Mapping):
            return question_from(question, self._offered())
        if not isinstance(question, Question):
            raise InputError(
                f"expected a question from ask() or candidates(), or a dict, found {question!r:.60}"
            )
        # One from another interview may have meant something else there.
        is_own = question._decision is decision
        return question._core if is_own else question._core.asked_about(question._decision)

    def _own_question(self, sides: Mapping[str, Any], answer: object) -> base.Question | None:
        """None if it adds nothing."""
        problem = self._core.problem
        constant = leaves_of(problem.document.get("criteria")).keys() - set(problem.decision.model.names)
        choice = base.checked_choice(answer)
        question = own_comparison(problem.decision, sides["a"], sides["b"], choice, constant)
        if not self._adds_nothing(question, choice):
            return question
        # A check question is a repeat or a dominated pair too, and must be got past.
        waiting = self._core.ask()
        return waiting if waiting and (waiting.a, waiting.b) == (question.a, question.b) else None

    def _offered(self) -> Iterator[base.Question]:
        """The questions whose dict says less than they do, likeliest first."""
        yield from filter(None, (self._core.ask(), self._was_waiting))
        if not self._core.problem.shows_only_levels:
            yield from (question for question, _ in self._core.stage.candidates())

    def _adds_nothing(self, question: base.Question, choice: str) -> bool:
        """Whether it holds no trade-off, or was already answered so. A second click is no more evidence."""
        mirrored = {"a": "b", "b": "a"}.get(choice, choice)
        ways = (question, choice), (question.swapped(), mirrored)
        is_repeated = any((each.question, each.answer) in ways for each in self._core.stage.counted)
        return is_repeated or not question.contrast(self._core.problem.decision)

    def recheck(self) -> None:
        """Allows that the person has changed, so that `ask` has a few more questions.

        `result().change` then says what moved. A recheck that is under way simply goes on.
        """
        self._core.recheck()

    def undo(self) -> None:
        """Takes back the last answer, or calls off a recheck that has none yet."""
        self._core.undo()

    def candidates(self, limit: int | None = None) -> list[tuple[Question, float]]:
        """(question, score), best first."""
        return [(self._public(question), score) for question, score in self._core.candidates(limit)]

    def result(self) -> Result:
        """What the answers so far conclude, at any point."""
        result = self._core.result()
        return Result(
            **{each.name: getattr(result, each.name) for each in fields(result)}, answered_by=self.name
        )

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Unless forced, it replaces only a saved interview, and none with answers that this one lacks."""
        save_interview(self._core, path, force)

    def state(self) -> dict[str, Any]:
        """Plain data for `resume`, such as a session can hold. It leaves the problem out."""
        Paused.of(self._core.problem).keep(self._core.stage)
        return state_of(self._core)

    def _public(self, question: base.Question) -> Question:
        return Question(question, self._core.problem.decision)


def _day_and_moment(when: date) -> tuple[date, datetime | None]:
    """A time with no zone is in this machine's."""
    if not isinstance(when, datetime):
        return when, None
    return when.date(), when if when.tzinfo else when.astimezone()


def analyze(subject: Interview | Problem | str | Path, samples: int | None = None) -> Analysis:
    """What is known about a problem, or after an interview's answers, without asking more."""
    interview = subject if isinstance(subject, Interview) else Interview(subject)
    result = interview.result()
    stage = interview._core.stage
    if not result.has_options:
        return Analysis(result, stage)
    return OptionAnalysis(result, stage, result.overview(samples))
