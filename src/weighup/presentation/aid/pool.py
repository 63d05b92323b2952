"""The questions that an aid carries: those that live interviews with imagined people found best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from statistics import median
from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import FallibleBelief
from weighup.decisions.base import Appraisal
from weighup.interview import Stage
from weighup.numerics import random_for
from weighup.policies.auto.scoring import Scorer
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import Exchange, Question
from weighup.questions.gambles import Gamble
from weighup.questions.triples import ease_of

STEPS = 220  # over all the rehearsals
LEADERS = 40  # questions kept from each step
MOST_QUESTIONS = 2000  # each takes room in the page, and time at every step


class PoolQuestion(NamedTuple):
    question: Question
    # The share of its score that the policy lets it keep. A gamble loses some for being hard to read.
    ease: float


@dataclass
class Rehearsals:
    """For one problem."""

    ends: list[Stage] = field(default_factory=list)
    appraisals: list[Appraisal] = field(default_factory=list)  # without their samples' values
    leaders: list[list[PoolQuestion]] = field(default_factory=list)  # at each step, best first


def rehearsed(problem: Problem, settings: Settings, steps: int, done: Callable[[], None]) -> Rehearsals:
    """Each answer is drawn by its chance under the belief so far, so the people are like the prior's."""
    found = Rehearsals()
    random = random_for(settings.seed, 0, "rehearsals")
    while len(found.leaders) < steps:
        stage = Stage.first(problem, replace(settings, seed=int(random.integers(2**31))))
        if not stage.question:
            break
        while question := stage.question:
            belief, contrast = stage.belief, question.contrast(problem.decision)
            assert isinstance(belief, FallibleBelief) and contrast
            found.leaders.append(_leaders(stage, Scorer(belief, stage.policy.goal, random)))
            found.appraisals.append(replace(belief.appraisal, values=belief.weights[:0]))
            answer = "a" if random.random() < belief.chance_of_a(contrast) else "b"
            stage = stage.after(Exchange(question, answer))
            done()
        found.ends.append(stage)
    return found


def _leaders(stage: Stage, scorer: Scorer) -> list[PoolQuestion]:
    questions, scores = zip(*islice(stage.candidates(), LEADERS), strict=True)
    if not isinstance(questions[0], Gamble):
        return [PoolQuestion(question, ease_of(question)) for question in questions]
    eases = np.array(scores) / np.maximum(scorer.of_questions(questions), 1e-9)
    return list(map(PoolQuestion, questions, eases.clip(0, 1).tolist()))


def pooled(rehearsals: Sequence[Rehearsals]) -> list[PoolQuestion]:
    """Every step's best question, then every step's second best, and so on. Each has one order of sides."""
    sightings: dict[str, list[PoolQuestion]] = {}
    for rank in zip_longest(*(leaders for each in rehearsals for leaders in each.leaders)):
        for seen in filter(None, rank):
            key = min(repr(seen.question.to_dict()), repr(seen.question.swapped().to_dict()))
            sightings.setdefault(key, []).append(seen)
    return [
        PoolQuestion(seen[0].question, round(median(each.ease for each in seen), 2))
        for seen in islice(sightings.values(), MOST_QUESTIONS)
    ]
