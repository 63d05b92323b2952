"""Fits a population to interviews, or to a choice experiment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weighup.beliefs.learning import FEWEST_PEOPLE
from weighup.errors import InputError
from weighup.numerics import Array, random_for
from weighup.populations.experiment import Experiment
from weighup.populations.experiment_tasks import ExperimentTerms, values_shown
from weighup.populations.fit import Fit, posterior_of
from weighup.populations.interview_tasks import Respondent, laid_out
from weighup.populations.kinds import fit_kind_of
from weighup.populations.likelihood import PopulationLikelihood
from weighup.populations.panel import Panel
from weighup.problem import Problem, TableProblem
from weighup.progress import FitProgress

# Questions that are pitched near indifference hardly tell a firm person from a wavering one, and the chain
# crosses that doubt slowly. With few people the prior bounds it, and with many the time must be bounded.
INTERVIEW_EFFORTS = {10: 1.0, 50: 5.0, 1000: 5.0, 2000: 2.5, 5000: 1.0}  # by the number of people


@dataclass(frozen=True, eq=False, kw_only=True)
class ExperimentPanel(Panel):
    experiment: Experiment
    layout: ExperimentTerms


def fit_to(panel: Panel, classes: int | None, effort: float, seed: int, progress: FitProgress) -> Fit:
    """With no number of classes, the answers choose it. `effort` multiplies the length of the chain."""
    posterior = posterior_of(panel, classes, effort, seed, progress)
    return fit_kind_of(panel.problem).fit(panel, posterior, seed)


def experiment_panel(problem: TableProblem, experiment: Experiment) -> ExperimentPanel:
    layout = ExperimentTerms.of(experiment, values_shown(experiment, is_straight=problem.classic))
    return ExperimentPanel(
        problem=problem,
        values=layout.values,
        coding=layout.coding,
        tasks=layout.tasks(experiment),
        people=experiment.people,
        own_problems=(problem,) * len(experiment.people),
        texts=experiment.covariates,
        notes=experiment.notes,
        experiment=experiment,
        layout=layout,
    )


def interview_panel(
    problem: Problem,
    people: Sequence[Respondent],
    covariates: Sequence[str] = (),
    notes: tuple[str, ...] = (),
    common: Problem | None = None,
) -> Panel:
    """People who have made no choice are left out. Their contrasts are in the terms of `common`, if any."""
    people = [person for person in people if person.choices]
    if not people or not problem.decision.model.names:
        raise InputError(
            "\n".join([f"none of the interviews holds a choice about {problem.title!r}", *notes])
        )
    coding, forms = fit_kind_of(problem).coded(common or problem, people)
    texts: Mapping[str, Sequence[str]] = {
        name: [person.covariates.get(name, "") for person in people] for name in covariates
    }
    return Panel(
        problem=problem,
        values=(common or problem).decision.model,
        coding=coding,
        tasks=laid_out(coding, forms, people),
        people=tuple(person.name for person in people),
        own_problems=tuple(person.problem for person in people),
        texts=texts,
        flagged=frozenset(number for number, person in enumerate(people) if person.is_flagged),
        notes=(*notes, *_hardly_asked(problem, people, common)),
        usual_effort=float(np.interp(len(people), list(INTERVIEW_EFFORTS), list(INTERVIEW_EFFORTS.values()))),
    )


def _hardly_asked(problem: Problem, people: Sequence[Respondent], common: Problem | None) -> list[str]:
    names = problem.decision.model.names
    counts = Counter[int]()
    for person in people:
        rows = {row for contrast, _ in person.choices for gap in contrast.gaps for row in gap}
        counts.update((common or person.problem).decision.model.names_in(np.array(sorted(rows))).tolist())
    return [
        f"{counts[number]} of the people were asked about {name!r}, so its figures are mostly assumed."
        for number, name in enumerate(names)
        if counts[number] < FEWEST_PEOPLE
    ]


def predicted(fit: Fit, layout: ExperimentTerms, later: Experiment) -> Array:
    """(tasks, alternatives): each one's chance, given that person's earlier choices if they made any."""
    posterior, random = fit.posterior, random_for(fit.seed, 0, "newcomers")
    numbers = {name: number for number, name in enumerate(fit.panel.people)}
    places = np.array([numbers.get(name, -1) for name in later.people])
    is_new = places < 0
    design = fit.panel.design_for(later.covariates, len(places))[:, is_new]
    likelihood = PopulationLikelihood(posterior.model, layout.tasks(later))
    total = np.zeros(later.option.T.shape)
    for draw in range(len(posterior.hierarchies)):
        points = np.ascontiguousarray(posterior.points(draw)[:, places])
        if is_new.any():
            points[:, is_new] = posterior.newcomers(draw, design, random)
        chances = likelihood.chances(points)[: len(total)]
        total += chances
    return np.asarray((total / total.sum(axis=0)).T)
