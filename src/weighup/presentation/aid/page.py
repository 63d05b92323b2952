"""The decision aid as one page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from jinja2.utils import htmlsafe_json_dumps

from weighup import choices, goals
from weighup.answers import model as answer_model
from weighup.errors import InputError
from weighup.interview import Stage
from weighup.language import Language, speaking
from weighup.numerics import random_for
from weighup.policies.auto import checks, conflicts, policy, scoring
from weighup.policies.settings import Settings
from weighup.presentation.aid.contents import STAKES, kit_content
from weighup.presentation.aid.kinds import kit_class
from weighup.presentation.aid.kit import Kit, too_large
from weighup.presentation.aid.pool import STEPS, pooled, rehearsed
from weighup.presentation.html import part, render
from weighup.presentation.numbers import share
from weighup.presentation.patients import page as patient_page
from weighup.presentation.patients.sentences import result_sentences
from weighup.presentation.problems import option_names
from weighup.presentation.questions import practice_question, worded
from weighup.problem import Problem
from weighup.questions.base import Question

MOST_BYTES = 5_000_000  # small enough to send by e-mail, and to load on a phone
SAMPLE_BYTES = 2_700_000  # before they are written as text, which takes a third more
CHECKS = 2  # dominated questions to carry; an interview needs few

# The engine's named figures, so that the scripts follow when one changes.
CONSTANTS = {
    "sameDoublings": answer_model.SAME_DOUBLINGS,
    "sameFloor": answer_model.SAME_FLOOR,
    "certainOdds": answer_model.CERTAIN_ODDS,
    "optimism": scoring.OPTIMISM,
    "mostContenders": goals.MOST_CONTENDERS,
    "mostContests": goals.MOST_CONTESTS,
    "flagged": checks.FLAGGED,
    "inconsistent": checks.CERTAIN,
    "fewestAnswers": policy.FEWEST_ANSWERS,
    "referenceScore": policy.REFERENCE_SCORE,
    "leastScore": policy.LEAST_SCORE,
    "stakes": [STAKES[0], STAKES[-1]],
    "clear": choices.CLEAR,
    "rival": choices.RIVAL,
    "mostShown": patient_page.MOST_SHOWN,
    "mostReasons": [patient_page.MOST_FOR, patient_page.MOST_AGAINST],
    "leastEffect": patient_page.LEAST_EFFECT,
    "conflict": {
        "evidence": conflicts.EVIDENCE,
        "strongEvidence": conflicts.STRONG_EVIDENCE,
        "unlikely": conflicts.UNLIKELY,
        "same": conflicts.SAME,
        "against": conflicts.AGAINST,
        "leastChance": 1 / conflicts.SAMPLES,
    },
}


@dataclass(frozen=True)
class Aid:
    html: str
    kits: Sequence[Kit]
    questions: Sequence[Question]


class Distinct:
    """Holds each distinct thing once, since questions share their lines, and kits many of their parts."""

    def __init__(self) -> None:
        self.things: list[Any] = []
        self._places: dict[str, int] = {}

    def place_of(self, thing: Any) -> int:
        place = self._places.setdefault(repr(thing), len(self.things))
        if place == len(self.things):
            self.things.append(thing)
        return place


def build_aid(
    problems: Sequence[Problem],
    offers: Mapping[str, Sequence[str]],
    settings: Settings,
    language: Language,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Aid:
    """`problems` has one for each combination of the offers' choices, the last offer varying fastest."""
    from threadpoolctl import threadpool_limits

    if settings.method != "auto":
        raise InputError(f"an offline aid uses the default method; run {settings.method!r} with ask or serve")
    # The order of BLAS's sums depends on its threads, and the same seed must give the same bytes.
    with threadpool_limits(1), speaking(language):
        kits = _kits(problems, settings, progress)
        pool = pooled([kit.rehearsals for kit in kits])
        questions = [each.question for each in pool]
        check_questions = _checks(questions, problems[0]) if getattr(settings, "checks", False) else []
        questions += check_questions
        content = _content(kits, questions, len(check_questions)) | {"eases": [each.ease for each in pool]}
        html = render(
            "aid.html",
            title=problems[0].title,
            problem=problems[0],
            options=option_names(*problems),
            offers=offers.items(),
            practice=next(filter(None, (practice_question(kit.first) for kit in kits)), None),
            asks=bool(questions),
            content=htmlsafe_json_dumps(content, separators=(",", ":"), ensure_ascii=False),
        )
    if (size := len(html.encode(errors="replace"))) > MOST_BYTES:
        raise too_large(f"it would take {size / 1e6:.1f} MB")
    return Aid(html, kits, questions)


def _kits(problems: Sequence[Problem], settings: Settings, progress: Callable[[int, int], None]) -> list[Kit]:
    steps = count(1)
    unchecked = replace(settings, checks=False)  # type: ignore[call-arg]
    kind = kit_class(problems[0].decision)
    room = (SAMPLE_BYTES - kind.EXTRA_BYTES * (len(problems) - 1)) // len(problems)
    kits = []
    for problem in kind.shown_alike(problems):
        rehearsals = rehearsed(
            problem, unchecked, STEPS // len(problems), lambda: progress(min(next(steps), STEPS), STEPS)
        )
        kit = kind(Stage.first(problem, settings), rehearsals, room)
        kit.check()
        kits.append(kit)
    return kits


def _checks(questions: Sequence[Question], problem: Problem) -> list[Question]:
    found = (question.dominated(problem.decision) for question in questions)
    return list({repr(each.to_dict()): each for each in found if each}.values())[:CHECKS]


def _content(kits: Sequence[Kit], questions: Sequence[Question], check_count: int) -> dict[str, Any]:
    settings = kits[0].first.policy.settings
    distinct = Distinct()
    coins = (random_for(settings.seed, step, "side").random() for step in range(settings.most_questions))
    return {
        "constants": CONSTANTS,
        "goal": settings.goal,
        "mostQuestions": settings.most_questions,
        "maxLoss": settings.max_loss,
        "swaps": [coin < 0.5 for coin in coins],
        "checks": check_count,
        "questions": _wordings(kits, questions, distinct),
        "kits": [
            {key: distinct.place_of(value) for key, value in kit_content(kit, questions).items()}
            for kit in kits
        ],
        "sentences": result_sentences(),
        "chances": [share(whole / 100) for whole in range(101)],
        "distinct": distinct.things,
    }


def _wordings(kits: Sequence[Kit], questions: Sequence[Question], distinct: Distinct) -> list[Any]:
    """For each question: its topic, each side as a phrase, and the lines of its screen either way round."""
    topics: dict[object, int] = {}
    found = []
    for question in questions:
        decision = next(kit.problem.decision for kit in kits if question.contrast(kit.problem.decision))
        wording, swapped = worded(question, decision), worded(question.swapped(), decision)
        sides = [distinct.place_of(side) for side in wording.briefly()]
        screens = [
            [distinct.place_of(line) for line in str(part("question", each)).split("\n") if line]
            for each in (wording, swapped)
        ]
        found.append(
            {"topic": topics.setdefault(question.topic, len(topics)), "sides": sides, "screens": screens}
        )
    return found
