"""Interviews simulated people, in parallel."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from weighup.beliefs.learning import blank_prior, learn
from weighup.errors import InputError, unknown
from weighup.interview import Stage
from weighup.methods.settings import Settings
from weighup.numerics import Array, random_for
from weighup.problem import Problem
from weighup.questions.base import Exchange
from weighup.simulation.people import STYLES, Stakes, answer

MOST_PEOPLE = 1_000_000
WORTH_A_WORKER = 30  # people; for fewer, starting a process takes longer than their interviews

Progress = Callable[[int, int], None]  # told how many people are done, and of how many


@dataclass(frozen=True)
class Course:
    """One person's interview."""

    predicted: tuple[float, ...]  # the loss before any answer, and after each
    true: tuple[float, ...]
    distances: tuple[float, ...]  # of each question from indifference
    flagged: bool
    covered: float  # the share of their weights or utilities within the 90% intervals


@dataclass(frozen=True, eq=False)
class Cohort:
    problem: Problem  # with the prior that their interviews start from
    people: Array  # (unknowns, people): the truth


def from_prior(problem: Problem, people: int, seed: int) -> list[Cohort]:
    _check_count(people)
    random = random_for(seed, 0, "people")
    return [
        Cohort(
            problem,
            problem.draw(max(people, 2000), random)[:, random.permutation(max(people, 2000))[:people]],
        )
    ]


def from_table(problem: Problem, table: Array, people: int | None, folds: int, seed: int) -> list[Cohort]:
    """Each fold meets a prior learned from the others. With one fold, all meet the problem's own."""
    random = random_for(seed, 0, "people")
    table = table[random.permutation(len(table))]
    whole = np.flatnonzero(~np.isnan(table).any(axis=1))
    if not len(whole) or not 1 <= folds <= len(whole):
        raise InputError(f"{folds} folds need as many people with no gaps, and there are {len(whole)}")
    _check_count(people := len(whole) if people is None else people)
    chosen, cohorts, decision = np.resize(whole, people), [], problem.decision
    fold_of = np.full(len(table), -1)
    fold_of[whole] = np.arange(len(whole)) % folds
    for fold in range(min(folds, people)):
        truth, others, own = table[chosen[fold_of[chosen] == fold]].T, table[fold_of != fold], problem
        if folds > 1:
            blank = blank_prior(problem.UNKNOWNS, decision.unknowns, decision.ranges, len(others))
            own = replace(problem, prior=learn(blank, others, seed=seed).prior)
        cohorts.append(Cohort(own, truth / truth.sum(axis=0) if problem.UNKNOWNS == "weights" else truth))
    return cohorts


def _check_count(people: int) -> None:
    if not (isinstance(people, int) and 1 <= people <= MOST_PEOPLE):
        raise InputError(f"people is {people!r}; expected a whole number from 1 to {MOST_PEOPLE:,}")


def interview_one(problem: Problem, settings: Settings, person: Array, style: str, number: int) -> Course:
    """Everything random derives from the seed and the person's number, whichever worker runs it."""
    own_seed = int(np.random.SeedSequence(settings.seed, spawn_key=[number]).generate_state(1)[0])
    stage, random = Stage.first(problem, replace(settings, seed=own_seed)), random_for(own_seed, 0, "answers")
    true: list[float] = []
    distances: list[float] = []
    while True:
        true.append(float(stage.method.goal.losses(stage.belief, stage.belief.facing(person[:, None]))[0]))
        if not (question := stage.question):
            result = stage.result()
            inside = [
                low <= x <= high for x, (_, low, high) in zip(person, result.estimates.values(), strict=True)
            ]
            return Course(
                stage.losses, tuple(true), tuple(distances), result.flagged, sum(inside) / max(len(inside), 1)
            )
        stakes = Stakes.of(question, problem.decision, person[:, None])
        distances.append(float(stakes.distance[0]))
        try:
            stage = stage.after(Exchange(question, answer(question, stakes, style, random)))
        except InputError:  # a rating that contradicts hard constraints is refused, as it would be for anyone
            stage = stage.after(Exchange(question, "skip"))


def _interview_some(
    problem: Problem, settings: Settings, people: Array, style: str, first: int
) -> list[Course]:
    from threadpoolctl import threadpool_limits

    # The order of BLAS's sums depends on its threads, and the result must not depend on the workers.
    with threadpool_limits(1):
        return [
            interview_one(problem, settings, person, style, first + k) for k, person in enumerate(people.T)
        ]


def run(
    cohorts: Sequence[Cohort],
    settings: Settings,
    style: str,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> list[Course]:
    import joblib

    if style not in STYLES:
        raise InputError(unknown("way of answering", style, STYLES))
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}; expected at least 1")
    total = sum(cohort.people.shape[1] for cohort in cohorts)
    workers = workers or max(1, min(joblib.cpu_count(), total // WORTH_A_WORKER))
    size = int(np.clip(math.ceil(total / (8 * workers)), 1, 25))

    def tasks() -> Iterator[object]:
        first = 0
        for cohort in cohorts:
            # Bad settings fail here and not in a worker, and the work that interviews share is done once.
            assert Stage.first(cohort.problem, settings).reason != ""
            for people in np.split(cohort.people, range(size, cohort.people.shape[1], size), axis=1):
                yield joblib.delayed(_interview_some)(cohort.problem, settings, people, style, first)
                first += people.shape[1]

    courses: list[Course] = []
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_dask_client(scheduler))
            stack.enter_context(joblib.parallel_config(backend="dask"))
        parallel = joblib.Parallel(
            -1 if scheduler else workers, return_as="generator", batch_size=1, max_nbytes=None
        )
        for done in parallel(list(tasks())):
            courses += done
            progress(len(courses), total)
    return courses


def _dask_client(address: str) -> ExitStack:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs the extra "dask": pip install ".[dask]" in a clone') from None
    try:
        return Client(address, timeout=10)  # type: ignore[no-any-return]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
