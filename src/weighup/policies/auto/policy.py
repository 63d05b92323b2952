"""The default policy: answers may be wrong, and questions aim at the doubt that costs most."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from weighup.answers.model import AnswerModel
from weighup.beliefs.belief import FallibleBelief
from weighup.errors import InputError
from weighup.goals import Focus, Loss, Measure
from weighup.numerics import Array, Random, random_for
from weighup.policies.auto import checks
from weighup.policies.auto.conflicts import conflicts_with_statements
from weighup.policies.auto.effort import easiest_first, most_readable_first
from weighup.policies.auto.families import best_in_families
from weighup.policies.auto.refusals import heeding_refusals
from weighup.policies.auto.scoring import Scorer
from weighup.policies.auto.span_search import best_span_pairs
from weighup.policies.base import BestScore, Candidates, Conflict, LossPolicy, ReasonToStop
from weighup.policies.settings import Settings
from weighup.problem import Catalogue, Problem
from weighup.questions.base import Contrast, Exchange, Question, choice_in
from weighup.questions.comparisons import RATING_KINDS
from weighup.questions.gamble_families import Gambles
from weighup.questions.plain_gambles import GambleTiers
from weighup.questions.span_pairs import SpanPairs
from weighup.questions.triples import ease_of

SAMPLES = 4096  # a chance is then within two points, and a step takes about 10 ms
LONG_TABLE = 8192  # options; above it, half the samples keep every option's values for them under 200 MB
RESCORED, RESCORED_GAMBLES = 12, 40  # a first score is roughest for gambles
REFERENCE_SCORE = 0.25  # more than a table's best question usually removes near the end
FEWEST_ANSWERS = 3  # a sudden threshold can hide behind two
LEAST_SCORE = 0.005  # by default, doubt that no question can dent is stated, and not chased


@dataclass(frozen=True)
class AutoSettings(Settings):
    checks: bool = False  # ask check questions too

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.checks not in (True, False):
            raise InputError(f"checks is {self.checks!r}; expected true or false")
        object.__setattr__(self, "checks", bool(self.checks))  # NumPy's cannot be saved


class Auto(LossPolicy[FallibleBelief]):
    SETTINGS = AutoSettings
    SHUFFLES_SIDES = True

    settings: AutoSettings

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, settings)
        choices = [kind for kind in problem.question_kinds if kind not in RATING_KINDS]
        chosen = self.kinds(problem.usual_questions, choices)
        self._kinds = (*chosen, *problem.needed_beside(chosen))

    def start(self) -> FallibleBelief:
        answering = AnswerModel(random_share=checks.RANDOM_SHARE) if self.settings.checks else AnswerModel()
        random = random_for(self.settings.seed, 0, "belief")
        decision = self.problem.decision
        size = SAMPLES // 2 if len(decision.first_options) > LONG_TABLE else SAMPLES
        return FallibleBelief.before_answers(decision, self.problem.space, answering, size, random)

    def update(
        self, belief: FallibleBelief, exchange: Exchange, contrast: Contrast, step: int
    ) -> FallibleBelief:
        if (choice := choice_in(exchange.answer)) == "skip":
            return belief
        return belief.given(contrast, choice, random_for(self.settings.seed, step, "belief"))

    def focus(self, belief: FallibleBelief, weights: Array) -> Focus:
        """The doubt that the next question should remove."""
        # When all samples agree, the goal gives no lead, and the best use of a question is to measure.
        goal = self.goal if self.goal.expected_loss(belief) > 0 else Measure(self.problem)
        return goal.focus(belief, weights)

    def candidates(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> Candidates:
        scorer = Scorer(belief, self, random_for(self.settings.seed, len(exchanges), "search"))
        found = [_best_in(self.problem.catalogue(kind), scorer, exchanges) for kind in self._kinds]
        return heapq.merge(*found, key=lambda candidate: -candidate[1])

    def fresh_samples(self, belief: FallibleBelief, size: int, random: Random) -> Array:
        return belief.renewed(size, random).samples

    def check(
        self, belief: FallibleBelief, exchanges: Sequence[Exchange], reason: ReasonToStop
    ) -> Question | None:
        if not self.settings.checks or (not exchanges and reason() == "settled"):
            return None
        return checks.next_check(
            belief, exchanges, lambda: self.candidates(belief, exchanges), lambda: reason() is not None
        )

    def flags(self, belief: FallibleBelief) -> bool:
        return belief.chance_random > checks.FLAGGED

    def conflicts(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> list[Conflict]:
        return conflicts_with_statements(self.problem, belief, exchanges, self.settings.seed)

    def reason_to_stop(
        self, belief: FallibleBelief, losses: Sequence[Loss], best_score: BestScore
    ) -> str | None:
        if belief.chance_random > checks.CERTAIN:
            return "inconsistent"
        if self.flags(belief):
            return None
        reason = super().reason_to_stop(belief, losses, best_score)
        target = self.target(losses)
        if target is None or len(losses) == 1:
            return reason
        if reason and self._has_asked_enough(losses, target, best_score):
            return reason
        return (reason or "no_questions") if best_score() < LEAST_SCORE else None

    def _has_asked_enough(self, losses: Sequence[Loss], target: float, best_score: BestScore) -> bool:
        if self.problem.usual_stake is None:
            return len(losses) > self.problem.FEWEST_ANSWERS
        # Where curves are learned, even a small loss is worth a question that would remove much of it.
        return (
            len(losses) > FEWEST_ANSWERS
            and losses[-1].at_stake * (best_score() / REFERENCE_SCORE) ** 4 <= target
        )


def _best_in(catalogue: Catalogue, scorer: Scorer, exchanges: Sequence[Exchange]) -> Candidates:
    if isinstance(catalogue, SpanPairs):
        return best_span_pairs(catalogue, scorer, exchanges)
    if isinstance(catalogue, GambleTiers):
        found = most_readable_first([_best_in(tier, scorer, exchanges) for tier in catalogue.tiers])
        return heeding_refusals(found, scorer.belief, exchanges)
    if isinstance(catalogue, Gambles):
        return easiest_first(best_in_families(catalogue, scorer, RESCORED_GAMBLES), scorer.belief, exchanges)
    found = best_in_families(catalogue, scorer, RESCORED)
    return ((question, score * ease_of(question)) for question, score in found)
