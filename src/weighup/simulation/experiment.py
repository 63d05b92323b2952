"""Interviews simulated people, in parallel."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from weighup.beliefs.learning import Ratings, blank_prior, learn
from weighup.errors import InputError, unknown
from weighup.interview import Stage
from weighup.numerics import random_for
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.progress import CountProgress
from weighup.questions.base import Contrast, Exchange
from weighup.simulation.answering import STYLES
from weighup.simulation.people import Person, Truth, crowd_for
from weighup.simulation.tastes import CROWDS

MOST_PEOPLE = 1_000_000  # more than any study has, so surely a slip
AT_ONCE = 10  # people in a task. It is fixed, since each task's people are drawn together.
WORTH_A_WORKER = 30  # people; for fewer, starting a process takes longer than their interviews


@dataclass(frozen=True, eq=False)
class RawRecord:
    """What a population is fitted to, and what it should find."""

    choices: list[tuple[Contrast, str]]
    truth: Truth


@dataclass(frozen=True)
class Course:
    """One person's interview."""

    predicted: tuple[float, ...]  # the loss before any answer, and after each
    true: tuple[float, ...]
    distances: tuple[float, ...]  # of each question from indifference
    flagged: bool
    covered: float  # the share of their weights or utilities within the 90% intervals
    chance_best: float | None  # as stated at the end, if there are options
    record: RawRecord | None = None  # only if a population is to be fitted


@dataclass(frozen=True, eq=False)
class Cohort:
    problem: Problem  # with the prior that their interviews start from
    size: int
    ratings: Ratings | None = None  # real people's, if they are not to be made up


def made_up(problem: Problem, people: int) -> list[Cohort]:
    _check_count(people)
    return [Cohort(problem, people)]


def from_table(problem: Problem, table: Ratings, people: int | None, folds: int, seed: int) -> list[Cohort]:
    """Each fold meets a prior learned from the others. With one fold, all meet the problem's own."""
    if not isinstance(folds, Integral):
        raise InputError(f"folds is {folds!r}; expected a whole number")
    table = table.of(random_for(seed, 0, "people").permutation(len(table.values)))
    whole = np.flatnonzero(~np.isnan(table.values).any(axis=1))
    if not len(whole) or not 1 <= folds <= len(whole):
        raise InputError(f"{folds} folds need as many people with no gaps, and there are {len(whole)}")
    if people is None:
        people = len(whole)
    _check_count(people)
    chosen = np.resize(whole, people)
    fold_of = np.full(len(table.values), -1)
    fold_of[whole] = np.arange(len(whole)) % folds
    cohorts = []
    for fold in range(min(folds, people)):
        members = chosen[fold_of[chosen] == fold]
        own = problem
        if folds > 1:
            others = table.of(fold_of != fold)
            blank = blank_prior(problem.decision.model, len(others.values))
            own = replace(problem, prior=learn(blank, others, seed=seed).prior)
        cohorts.append(Cohort(own, len(members), table.of(members)))
    return cohorts


def _check_count(people: int) -> None:
    if not (isinstance(people, int) and 1 <= people <= MOST_PEOPLE):
        raise InputError(f"people is {people!r}; expected a whole number from 1 to {MOST_PEOPLE:,}")


def interview_one(
    problem: Problem, settings: Settings, person: Person, style: str, number: int, recorded: bool = False
) -> Course:
    """Everything random derives from the seed and the person's number, whichever worker runs it."""
    own_seed = int(np.random.SeedSequence(settings.seed, spawn_key=[number]).generate_state(1)[0])
    stage = Stage.first(problem, replace(settings, seed=own_seed))
    random = random_for(own_seed, 0, "answers")
    manner = STYLES[style](random)
    true_losses = [person.loss(stage.result())]
    distances = []
    while question := stage.question:
        stakes = person.stakes(question)
        try:
            stage = stage.after(Exchange(question, manner.answer(question.kind, stakes, random)))
        except InputError:  # a rating that contradicts hard constraints is refused, as it would be for anyone
            stage = stage.after(Exchange(question, "skip"))
        distances.append(stakes.distance)
        true_losses.append(person.loss(stage.result()))
    result = stage.result()
    estimates = zip(person.estimates, result.estimates.values(), strict=True)
    covered = sum(low <= truth <= high for truth, (_, low, high) in estimates) / max(len(result.estimates), 1)
    return Course(
        result.losses,
        tuple(true_losses),
        tuple(distances),
        result.flagged,
        float(covered),
        result.chance_best,
        RawRecord(_choices(problem, stage.exchanges), person.truth()) if recorded else None,
    )


def _choices(problem: Problem, exchanges: Sequence[Exchange]) -> list[tuple[Contrast, str]]:
    chosen = [each for each in exchanges if each.answer in ("a", "b")]
    found = [(each.question.contrast(problem.decision), str(each.answer)) for each in chosen]
    return [(contrast, answer) for contrast, answer in found if contrast]


def _interview_some(
    cohort: Cohort, settings: Settings, crowd: str, style: str, first: int, records: int
) -> list[Course]:
    from threadpoolctl import threadpool_limits

    # The order of BLAS's sums depends on its threads, and the result must not depend on the workers.
    with threadpool_limits(1):
        random = random_for(settings.seed, first, "people")
        people = crowd_for(cohort.problem, crowd, cohort.size, random, cohort.ratings)
        return [
            interview_one(cohort.problem, settings, each, style, number, recorded=number < records)
            for number, each in enumerate(people, first)
        ]


def run(
    cohorts: Sequence[Cohort],
    settings: Settings,
    crowd: str,
    style: str,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: CountProgress = lambda done, total: None,
    records: int = 0,
) -> list[Course]:
    """Everyone's course. The first `records` people also keep their raw answers."""
    import joblib

    if not isinstance(style, str) or style not in STYLES:
        raise InputError(unknown("way of answering", style, STYLES))
    if not isinstance(crowd, str) or crowd not in CROWDS:
        raise InputError(unknown("crowd", crowd, CROWDS))
    if workers is not None and not (isinstance(workers, Integral) and workers >= 1):
        raise InputError(f"workers is {workers!r}; expected at least 1, as a whole number")
    total = sum(cohort.size for cohort in cohorts)
    workers = workers or max(1, min(joblib.cpu_count(), total // WORTH_A_WORKER))

    def tasks() -> Iterator[object]:
        first = 0
        for cohort in cohorts:
            # Bad settings fail here and not in a worker, and the work that interviews share is done once.
            Stage.first(cohort.problem, settings).prepare()
            for members in np.split(np.arange(cohort.size), range(AT_ONCE, cohort.size, AT_ONCE)):
                some = Cohort(cohort.problem, len(members), cohort.ratings and cohort.ratings.of(members))
                yield joblib.delayed(_interview_some)(some, settings, crowd, style, first, records)
                first += len(members)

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
