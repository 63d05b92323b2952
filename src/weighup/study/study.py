"""A study: its frozen problem, and the engine's view of each stored interview."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from functools import lru_cache
from itertools import product
from typing import Any

from weighup.errors import InputError
from weighup.files.cells import NUMBER
from weighup.files.faults import Faults
from weighup.files.offers import MOST_VARIANTS, open_offers, with_parameters
from weighup.files.priors import prior_as_dict, read_saved_prior
from weighup.files.problems import build_problem, with_ranges_held
from weighup.files.stored_questions import read_question
from weighup.files.study_section import CovariateQuestion, read_plan
from weighup.interview import Stage
from weighup.methods import settings_from
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import Exchange, Question
from weighup.questions.comparisons import RATING_KINDS
from weighup.stages import Stages
from weighup.study.database import connect, name_of
from weighup.study.store import Given, Store, Stored

SEEDS = 16  # respondents share this many, so that sides vary between them and early stages are reused
MEMORY = 1500 * 2**20  # a stage with curves takes about 2 MB, and each live respondent needs one
CHANGEABLE = ("exits", "new_per_minute")  # of the study section: they do not touch what anyone is asked


def parsed_question(text: str) -> Question:
    """For going through a whole study, which would push live respondents' questions out of the cache."""
    faults = Faults("a stored question")
    question = read_question(json.loads(text), faults)
    faults.raise_any()
    assert question
    return question


question_from = lru_cache(maxsize=20_000)(parsed_question)


def exchange_of(given: Given) -> Exchange:
    day = date.fromtimestamp(given.answered)
    return Exchange(question_from(given.question), given.answer, day, given.recheck)


def exchanges_of(stored: Stored) -> list[Exchange]:
    return [exchange_of(given) for given in stored.answers]


class Study:
    def __init__(self, store: Store, problem: Problem, settings: Settings) -> None:
        self.store = store
        self.problem = problem
        self.settings = settings
        self.plan = read_plan(problem.document.get("study"), Faults(problem.title))
        offered = {
            name: CovariateQuestion(problem.parameters[name].description or name, choices)
            for name, choices in open_offers(problem).items()
        }
        self.covariates = {**offered, **self.plan.covariates}
        # The covariates that the problem's figures depend on.
        self.parameters = [
            name for name in self.covariates if name in (problem.document.get("parameters") or ())
        ]
        prior = problem.document.get("prior")
        prior_covariate = prior.get("covariate") if isinstance(prior, dict) else None
        self._settable = {*self.parameters, prior_covariate}
        self._stages = Stages(MEMORY)
        self._variant = lru_cache(maxsize=64)(lambda values: with_parameters(problem, dict(values)))
        self._first = lru_cache(maxsize=8 * SEEDS)(
            lambda values, seed: Stage.first(
                self._variant(values), replace(settings, seed=settings.seed + seed)
            )
        )

    @classmethod
    def start(cls, address: str, problem: Problem, stated: Mapping[str, Any]) -> "Study":
        """Founds the study, or goes on with it. `stated` settings come before the problem file's."""
        plan = read_plan(problem.document.get("study"), Faults(problem.title))
        settings = plan.settings_on(problem, stated)
        if set(settings.questions) & set(RATING_KINDS):
            raise InputError("a study asks only for choices, not for swing ratings")
        Stage.first(problem, settings)  # bad settings must not be frozen
        store = Store(connect(address, create=True))
        heading = store.heading()
        if heading and "classic" not in problem.document:
            problem = _under_model_of(json.loads(heading.frozen)["problem"], problem)
        if not heading or _differences(json.loads(heading.frozen), _frozen(problem, settings)):
            problem = with_ranges_held(problem, Faults(problem.title))
        frozen = _frozen(problem, settings)
        study = cls(store, problem, settings)
        study._check_choices()
        if not store.heading():
            store.create_heading(frozen)
        if changed := _differences(json.loads(store.heading().frozen), frozen):
            raise InputError(
                f"{name_of(address)}: holds a study that differs in {', '.join(changed)}, and answers to "
                "different studies "
                "must not mix. To go on with it, serve the file and settings that it began with. To start "
                "anew, give another --database."
            )
        store.erase_deleted()  # the last server may have stopped before it could
        return study

    @classmethod
    def open(cls, address: str) -> "Study":
        store = Store(connect(address, create=False))
        if not (heading := store.heading()):
            raise InputError(f"{name_of(address)}: holds no weighup study")
        frozen = json.loads(heading.frozen)
        return cls(
            store,
            build_problem(frozen["problem"], Faults(name_of(address))),
            settings_from(frozen["settings"]),
        )

    def stage(
        self, covariates: Mapping[str, str], seed: int, exchanges: list[Exchange], rechecks: int = 0
    ) -> Stage:
        """After these answers. `seed` is the interview's own, which is added to the study's."""
        return self._stages.after(self._first(self._set_by(covariates), seed), exchanges, rechecks)

    def _check_choices(self) -> None:
        """Raises an InputError unless an interview can begin with each choice on offer."""
        for name, covariate in self.covariates.items():
            for value in covariate.choices.values():
                self.stage({name: value}, 0, [])

    def check(self, covariates: Mapping[str, str]) -> None:
        """Raises an InputError unless the problem and its prior cover these covariates."""
        self._variant(self._set_by(covariates))

    def _set_by(self, covariates: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
        """The values that these covariates set in the problem or its prior, as a cache's key."""
        return tuple((name, value) for name, value in covariates.items() if name in self._settable and value)

    def problem_for(self, covariates: Mapping[str, str]) -> Problem:
        """With the figures for someone who has these covariates."""
        return self._variant(
            tuple((name, covariates[name]) for name in self.parameters if covariates.get(name))
        )

    def possible_problems(self, known: Mapping[str, str]) -> Iterator[Problem]:
        """For someone who has these covariates, and has yet to choose their other parameters."""
        choices = {
            name: list(self.covariates[name].choices.values())
            for name in self.parameters
            if name not in known
        }
        if math.prod(map(len, choices.values())) <= MOST_VARIANTS:
            cases = [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
        else:  # too many to build, so they vary one at a time
            cases = [{name: value} for name, values in choices.items() for value in values]
        for case in cases:
            with suppress(InputError):  # the problem need not cover every combination
                yield self.problem_for({**known, **case})

    def stage_of(self, stored: Stored) -> Stage:
        return self.stage(stored.covariates, stored.seed, exchanges_of(stored), stored.rechecks)


def _frozen(problem: Problem, settings: Settings) -> Any:
    return json.loads(json.dumps({"problem": problem.document, "settings": asdict(settings)}))


def _under_model_of(began_with: Mapping[str, Any], problem: Problem) -> Problem:
    """A study goes on under the model that it began with."""
    if not began_with.get("classic"):
        return problem
    return build_problem({**problem.document, "classic": began_with["classic"]}, Faults(problem.title))


def _with_numbers(value: Any) -> Any:
    """A number is the same, whether a reader kept it as text or not."""
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    return float(value) if re.fullmatch(NUMBER, str(value)) else value


def _differences(then: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    def parts(frozen: Mapping[str, Any]) -> dict[str, Any]:
        study = {
            key: value
            for key, value in (frozen["problem"].get("study") or {}).items()
            if key not in CHANGEABLE
        }
        # The order of rows and criteria has meaning, so parts are compared as text.
        settings = asdict(settings_from(frozen["settings"]))
        problem = {**frozen["problem"], "study": study, "classic": bool(frozen["problem"].get("classic"))}
        if isinstance(prior := problem.get("prior"), dict) and "format" in prior:
            # One saved prior is written out in the format of whichever release reads it.
            problem["prior"] = prior_as_dict(read_saved_prior(prior, Faults("the study's prior"), ()))
        problem.pop("notes", None)  # respondents never see them
        return {key: json.dumps(_with_numbers(value)) for key, value in {**problem, **settings}.items()}

    before, after = parts(then), parts(now)
    return [key for key in sorted({*before, *after}) if before.get(key) != after.get(key)]
