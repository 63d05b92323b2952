"""Interviews with simulated people."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from weighup import problem as core
from weighup.api.priors import Prior
from weighup.api.problems import Problem, core_problem
from weighup.errors import InputError
from weighup.files.faults import Faults
from weighup.files.learning import people_in
from weighup.files.study_section import read_plan
from weighup.methods import settings_for
from weighup.policies.settings import Settings
from weighup.presentation.blocks import Block, Shown
from weighup.presentation.numbers import level_text
from weighup.presentation.simulations import precision_blocks, simulation_blocks
from weighup.simulation import experiment
from weighup.simulation.precision import MOST_FITTED, Request, check_can_fit, precision_of
from weighup.simulation.summary import Precision, summarise

USUAL_PEOPLE = 200  # a share of them is then within seven points


@dataclass(frozen=True, repr=False)
class Simulation(Shown):
    title: str
    courses: list[experiment.Course]
    answers: str
    settings: Settings
    crowd: str
    precision: Precision | None = None
    why_no_precision: str = ""  # where it would usually be estimated

    def to_dict(self) -> dict[str, Any]:
        figures = summarise(self.title, self.courses, self.crowd, self.answers, self.settings)
        if self.precision:
            figures["precision"] = deepcopy(self.precision)
        if self.why_no_precision:
            figures["why_no_precision"] = self.why_no_precision
        return dict(figures)

    def blocks(self) -> list[Block]:
        figures = self.to_dict()
        return [*simulation_blocks(self.title, figures), *precision_blocks(figures)]


def simulate(
    problem: Problem | str | Path,
    people: int | None = None,
    answers: str = "erring",
    *,
    prior: Prior | str | Path | None = None,
    crowd: str | None = None,
    table: Any = None,
    columns: Mapping[str, str] | None = None,
    folds: int = 5,
    precision: bool | None = None,
    margin: float | None = None,
    effort: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    fit_progress: Callable[[str, float], None] = lambda doing, share: None,
    **settings: Any,
) -> Simulation:
    """People are made up, or come from a `table` as `learn` takes it. Other keywords are settings.

    `precision` fits a population to their answers, to find the margins of a study of this size. It is the
    default for a study and for the goal "measure". A wanted `margin`, or the fit's `effort`, asks for it too.
    """
    subject = core_problem(problem, prior)
    chosen = _settings(subject, settings)
    if table is None:
        cohorts = experiment.made_up(subject, USUAL_PEOPLE if people is None else people)
    else:
        cohorts = experiment.from_table(
            subject, people_in(table, subject, columns or {}), people, folds, chosen.seed
        )
    if crowd and not subject.decision.model.criteria:
        raise InputError(f"a crowd has weights and curves, which {subject.title!r} has no use for")
    crowd = crowd or ("straight" if subject.classic else "mixed")
    has_fit_options = margin is not None or effort is not None
    if precision is False and has_fit_options:
        raise InputError("margin and effort apply only to precision, which is turned off")
    is_asked_for = precision or has_fit_options
    is_usual = precision is None and (chosen.goal == "measure" or _is_study(subject))
    request = Request(sum(cohort.size for cohort in cohorts), margin, effort)
    if is_asked_for:
        request.check(subject)
        check_can_fit(chosen, request.people)
    records = MOST_FITTED if is_asked_for or is_usual else 0
    courses = experiment.run(cohorts, chosen, crowd, answers, workers, scheduler, progress, records)
    simulation = Simulation(
        subject.title, courses, answers, chosen, crowd if subject.decision.model.criteria else ""
    )
    if not records:
        return simulation
    try:
        check_can_fit(chosen, request.people)
        found = precision_of(subject, courses, request, chosen.seed, level_text, fit_progress)
    except InputError as error:
        if is_asked_for:
            raise
        return replace(simulation, why_no_precision=str(error))
    return replace(simulation, precision=found)


def _is_study(problem: core.Problem) -> bool:
    return problem.document.get("study") is not None


def _settings(problem: core.Problem, stated: Mapping[str, Any]) -> Settings:
    """A study is simulated as it would be served."""
    if not _is_study(problem):
        return settings_for(problem, stated)
    plan = read_plan(problem.document["study"], Faults(problem.title))
    return plan.settings_on(problem, stated)
