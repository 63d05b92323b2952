"""What a respondent can do, whether through the pages or the JSON API.

A respondent holds a ticket: the id in their link. Coming back by panel id gives a new ticket to the same
interview. Anyone might know a panel id, so only the ticket that gave the first answer sees the whole
interview, and only the one that gave the covariates sees those.
"""

import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from werkzeug.exceptions import Conflict, Forbidden, NotFound, TooManyRequests

from weighup.errors import InputError, unknown
from weighup.interview import Stage
from weighup.questions.base import Question, checked_choice
from weighup.result import Result
from weighup.study.placeholders import is_placeholder, is_placeholder_id
from weighup.study.store import Given, Stored, digest, new_ticket
from weighup.study.study import SEEDS, Study, exchange_of, exchanges_of, question_from

LONGEST_TEXT = 200  # characters of an id or a covariate, which anyone with the link can send
MOST_RECHECKS = 20  # a server that has forgotten an interview goes through all of them again


@dataclass(frozen=True)
class Visit:
    """An interview as the holder of one ticket may see and change it."""

    study: Study
    ticket: str
    stored: Stored

    @classmethod
    def of(cls, study: Study, ticket: str) -> "Visit":
        if not (stored := study.store.by_ticket(ticket)):
            raise NotFound
        return cls(study, ticket, stored)

    @classmethod
    def begin(
        cls,
        study: Study,
        panel_id: Any,
        given: Mapping[str, Any],
        preview: bool = False,
        ticket: str | None = None,
    ) -> "Visit":
        """Or resume, if the panel id is known. Beginning twice with one `ticket` makes one interview."""
        panel_id = _panel_id(study, panel_id, preview)
        if panel_id and (resumed := cls.resume(study, panel_id, preview)):
            has_parameters = study.parameters and all(name in given for name in study.parameters)
            if has_parameters and not resumed.step:
                resumed.restate({**resumed.stored.covariates, **given})
            return cls.of(study, resumed.ticket)
        covariates = _covariates(study, given, preview)
        if study.store.started_since(time.time() - 60) >= study.plan.section.new_per_minute:
            raise TooManyRequests(retry_after=60)
        seed = secrets.randbelow(SEEDS)
        ticket = ticket or new_ticket()
        columns = _showing(study.stage(covariates, seed, []))
        study.store.begin(
            ticket, panel_id=panel_id, preview=preview, seed=seed, covariates=covariates, **columns
        )
        if stored := study.store.by_ticket(ticket):
            return cls(study, ticket, stored)
        # Another request came first with this panel id.
        if panel_id and (resumed := cls.resume(study, panel_id, preview)):
            return resumed
        raise Conflict

    @classmethod
    def resume(cls, study: Study, panel_id: str, preview: bool) -> "Visit | None":
        stored = study.store.by_panel(checked_text("the panel id", panel_id), preview)
        return cls(study, study.store.another_ticket(stored), stored) if stored else None

    @property
    def step(self) -> int:
        return len(self.stored.answers)

    @property
    def question(self) -> Question | None:
        if self.stored.pending and self.stored.status == "open":
            return question_from(self.stored.pending)
        return None

    @property
    def answered_first(self) -> bool:
        """Or may yet do so. Later answers through another ticket take nothing away from this one."""
        return not self.stored.answers or self._owns(self.stored.answers[0])

    @property
    def is_newcomer(self) -> bool:
        """Whether all the answers so far came through other tickets."""
        return self.step > 0 and not any(map(self._owns, self.stored.answers))

    @property
    def stated_covariates(self) -> bool:
        if self.stored.stated_by is None:  # an earlier release began it, and did not note this
            return self.answered_first
        return self.stored.stated_by == digest(self.ticket)

    @property
    def can_withdraw(self) -> bool:
        return self.answered_first or self.stated_covariates

    @property
    def can_go_back(self) -> bool:
        if self.stored.status == "stopped":
            return True
        if self.stored.rechecks and not self.stored.latest:
            return self.answered_first
        return self.step > 0 and (self.answered_first or self._owns(self.stored.answers[-1]))

    @property
    def can_go_on(self) -> bool:
        """After a stop, or after a correction that left more to ask."""
        if self.stored.status == "finished":
            return bool(self.stored.pending) and self.answered_first
        return self.stored.status == "stopped"

    @property
    def can_recheck(self) -> bool:
        return self.answered_first and self._why_no_recheck() is None

    def _why_no_recheck(self) -> str | None:
        stored = self.stored
        if self.study.settings.method != "auto":
            return f"the method {self.study.settings.method!r} has no recheck"
        if stored.status != "finished":
            return "only a finished interview can be rechecked"
        if all(given.answer == "skip" for given in stored.answers):
            return "there are no answers to recheck"
        if stored.rechecks >= MOST_RECHECKS:
            return f"an interview has at most {MOST_RECHECKS} rechecks"
        return None

    def _owns(self, given: Given) -> bool:
        return given.ticket == digest(self.ticket)

    @property
    def result(self) -> Result | None:
        if self.question or not self.study.plan.section.show_result or not self.answered_first:
            return None
        if self.study.parameters and not self.stated_covariates:  # a result names them
            return None
        return self.study.stage_of(self.stored).result()

    def restate(self, given: Mapping[str, Any]) -> None:
        """Replaces the covariates, if nothing has been answered under the old ones."""
        stored = self.stored
        covariates = _covariates(self.study, given, stored.preview)
        if not stored.answers and not self._has_stated(covariates):
            self.study.store.revise(stored, self._under(covariates))

    def correct(self, given: Mapping[str, Any]) -> None:
        """Replaces every parameter. The answers stay, and so does a finished or stopped status."""
        stored, parameters = self.stored, self.study.parameters
        if not self.answered_first:
            raise Forbidden("only the link that gave the first answer can correct the parameters")
        if strange := given.keys() - set(parameters):
            raise InputError(unknown("parameter", min(strange), parameters))
        values = {**stored.covariates, **{name: given.get(name) for name in parameters}}
        covariates = _covariates(self.study, values, stored.preview)
        if self._has_stated(covariates):
            return
        columns = self._under(covariates)
        if stored.status != "open" and columns["pending"]:
            columns["status"] = stored.status
        if not self.study.store.revise(stored, columns):  # another request came first
            self.of(self.study, self.ticket).correct(given)

    def _has_stated(self, covariates: Mapping[str, str]) -> bool:
        return self.stated_covariates and covariates == self.stored.covariates

    def _under(self, covariates: Mapping[str, str]) -> dict[str, Any]:
        """The interview's columns, with these covariates and the same answers."""
        stage = self.study.stage(
            covariates, self.stored.seed, exchanges_of(self.stored), self.stored.rechecks
        )
        return _showing(stage, self.stored) | {"covariates": covariates, "stated_by": digest(self.ticket)}

    def answer(self, step: int, reply: object, token: str | None) -> None:
        """Returns only once the answer is committed. An identical repeat changes nothing."""
        choice = checked_choice(reply)
        stored = self.stored
        if 0 <= step < self.step:
            given = stored.answers[step]
            if self._owns(given) and given.answer == choice and token in (None, given.token):
                return
            raise Conflict("that step has another answer")
        if step != self.step or not self.question or token not in (None, stored.token):
            raise Conflict("that is not the question on show")
        now = time.time()
        new = Given(
            str(stored.pending),
            stored.token,
            choice,
            digest(self.ticket),
            now,
            now - stored.shown,
            stored.rechecks,
        )
        stage = self.study.stage(stored.covariates, stored.seed, [*exchanges_of(stored), exchange_of(new)])
        if not self.study.store.revise(stored, _showing(stage, stored), add=new):
            # Another request came first. It may have been this same answer, clicked twice.
            self.of(self.study, self.ticket).answer(step, choice, stored.token)

    def go_back(self, token: str) -> None:
        """From a stop, back to its question; otherwise back to the question before.

        From the first question of a recheck, it calls the recheck off.
        """
        stored = self.stored
        if token != stored.token or not self.can_go_back:
            raise Conflict
        if stored.status == "stopped":
            self.go_on(token)
        elif stored.rechecks and not stored.latest:
            stage = self.study.stage(stored.covariates, stored.seed, exchanges_of(stored))
            self.study.store.revise(stored, _showing(stage, stored) | {"status": "finished"})
        else:
            stage = self.study.stage(
                stored.covariates, stored.seed, exchanges_of(stored)[:-1], stored.rechecks
            )
            columns = _showing(stage, stored) | {"pending": stored.answers[-1].question, "status": "open"}
            self.study.store.revise(stored, columns, drop_last=True)

    def go_on(self, token: str) -> None:
        if token != self.stored.token or not self.can_go_on:
            raise Conflict
        self.study.store.revise(self.stored, {"status": "open"})

    def recheck(self, token: str) -> None:
        """Begins one. The earlier answers stay as they are."""
        stored = self.stored
        if not self.answered_first:
            raise Forbidden("only the link that gave the first answer can begin a recheck")
        if why_not := self._why_no_recheck():
            raise Conflict(why_not)
        if token != stored.token:
            raise Conflict("that is not the interview's latest token")
        stage = self.study.stage(stored.covariates, stored.seed, exchanges_of(stored), stored.rechecks + 1)
        self.study.store.revise(stored, _showing(stage, stored))

    def stop(self, token: str) -> None:
        if token != self.stored.token or not self.question:
            raise Conflict
        self.study.store.revise(self.stored, {"status": "stopped"})

    def withdraw(self) -> None:
        if not self.can_withdraw:
            raise Forbidden
        self.study.store.withdraw(self.stored)


def _showing(stage: Stage, stored: Stored | None = None) -> dict[str, Any]:
    """The columns for this stage, which follows what is `stored`."""
    question, result = stage.question, stage.result()
    standing = {
        "best": result.best or "",
        "expected_loss": result.expected_loss,
        # Quality checks are about the first interview.
        "random": stored.standing["random"] if stored and stage.rechecks else result.flagged,
        "progress": stage.progress,
        "change": result.change and result.change.verdict,
    }
    return {
        "pending": question and json.dumps(question.to_dict()),
        "status": "open" if question else "finished",
        "standing": standing,
        "rechecks": stage.rechecks,
    }


def checked_text(what: str, value: Any) -> str:
    """A value that a respondent sent, as stripped text. `what` names it in an error."""
    text = "" if value is None else str(value).strip()
    if len(text) > LONGEST_TEXT or not text.isprintable() or isinstance(value, dict | list):
        raise InputError(f"{what} must be plain text of at most {LONGEST_TEXT} characters")
    return text


def _panel_id(study: Study, given: Any, preview: bool) -> str | None:
    text = checked_text("the panel id", given)
    parameter = study.plan.section.panel_id
    if is_placeholder_id(text, parameter):
        raise InputError(f"the panel id is {text!r}, which is a blank that was not filled in")
    if parameter and not text and not preview:
        raise InputError("this study needs a panel id")
    return text or None


def _covariates(study: Study, given: Mapping[str, Any], preview: bool) -> dict[str, str]:
    """One that is not given stays blank, unless the problem's figures depend on it."""
    if strange := given.keys() - study.covariates.keys():
        raise InputError(unknown("covariate", min(strange), study.covariates))
    found = {}
    for name, covariate in study.covariates.items():
        text = checked_text(name, given.get(name))
        if covariate.from_link and is_placeholder(text):
            text = ""
        if not text and name in study.parameters and not preview:
            raise InputError(f"this study needs the covariate {name!r}, because its figures depend on it")
        if text and covariate.choices and text not in (*covariate.choices, *covariate.choices.values()):
            raise InputError(unknown(name, text, covariate.choices))
        found[name] = covariate.choices.get(text, text)
    return found
