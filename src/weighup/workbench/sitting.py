"""One person's saved interview about a decision, and the steps that they take in it."""

import hashlib
from pathlib import Path
from threading import RLock

from weighup.api import Interview
from weighup.api import Question as PublicQuestion
from weighup.errors import InputError
from weighup.files.groups import Revision
from weighup.files.paths import checked_path
from weighup.files.records import Record, open_record
from weighup.files.saving import reserved
from weighup.interview import Interview as CoreInterview
from weighup.interview import Stage
from weighup.methods import settings_for
from weighup.presentation.given import facts_of
from weighup.presentation.questions import worded
from weighup.problem import Problem
from weighup.questions.base import Question
from weighup.workbench.decision import Stamp, stamp_of
from weighup.workbench.folder import made

UNSAVED: Stamp = (-1,)  # no file has it


class OvertakenError(InputError):
    def __init__(self) -> None:
        super().__init__("Those answers have just been changed elsewhere. Reload the page.")


def revision_to(problem: Problem) -> Revision:
    """The decision's own findings and settings hold, so saved ones that it has lost are taken back."""
    document = problem.document
    found = {fact.node for fact in facts_of(problem) if not fact.is_implied}
    unobserved = [node for node in document.get("nodes") or {} if node not in found]
    unset = [name for name in document.get("parameters") or {} if name not in (document.get("set") or {})]
    return Revision(problem, dict.fromkeys(unobserved), dict.fromkeys([*problem.settable_unknowns, *unset]))


def resumed(record: Record, problem: Problem, name: str | None = None) -> CoreInterview:
    revision = revision_to(problem)
    carried, _ = record.carried_to(problem, revision.given, revision.parameters)
    return record.resumed(carried, {}, name)


class Sitting:
    """Its file need not exist until the first answer."""

    def __init__(self, path: Path, problem: Problem) -> None:
        self.path = path
        self.problem = problem
        self.stamp = stamp_of(path)
        self.lock = RLock()
        if self.stamp:
            self.core = resumed(open_record(path), problem)
        else:
            self.core = CoreInterview(problem, settings_for(problem, {}))

    @property
    def name(self) -> str:
        return self.core.name or self.path.stem

    @property
    def stage(self) -> Stage:
        return self.core.stage

    @property
    def interview(self) -> Interview:
        return Interview._around(self.core)

    def token(self, question: Question | None) -> str:
        """A page's reply counts only if the interview still stands where, and as, the page showed it."""
        shown: list[object] = [len(self.stage.exchanges)]
        if question:
            wording = worded(question, self.core.problem.decision)
            shown += [question.to_dict(), str(wording), wording.glossary]
        return hashlib.sha256(repr(shown).encode(errors="replace")).hexdigest()[:16]

    def answer(self, question: Question, reply: str, reason: str) -> None:
        self.interview.answer(PublicQuestion(question, self.core.problem.decision), reply, reason=reason)
        self.save()

    def go_back(self) -> None:
        if self.stage.counted:
            self.core.undo()
            self.save()

    def save(self) -> None:
        """If that fails, the stamp no longer fits, and so the interview is read again as it was."""
        expected, self.stamp = self.stamp, UNSAVED
        self._check_file_is(expected)  # before its folder is made, which may just have gone to the bin
        made(self.path.parent, private=True)
        with reserved(checked_path(self.path)):
            self._check_file_is(expected)
            self.interview.save(self.path)
            self.stamp = stamp_of(self.path)

    def _check_file_is(self, expected: Stamp) -> None:
        if stamp_of(self.path) != expected:
            raise OvertakenError
