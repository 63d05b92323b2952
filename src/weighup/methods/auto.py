"""The default method: answers may be wrong, and questions aim at the doubt that costs most."""

from collections.abc import Sequence

from weighup.beliefs.belief import FallibleBelief
from weighup.methods.base import Candidates, Method, best_first
from weighup.methods.effort import easiest_first
from weighup.methods.goals import Measure
from weighup.methods.scoring import doubt_removed
from weighup.methods.settings import Settings
from weighup.numerics import Array, Random, random_for
from weighup.problem import Problem
from weighup.questions.base import Contrast, Exchange
from weighup.questions.comparisons import RATING_KINDS
from weighup.questions.gambles import Gambles

SAMPLES = 4096


class Auto(Method[FallibleBelief]):
    SHUFFLES_SIDES = True

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, settings)
        choices = [kind for kind in problem.QUESTIONS if kind not in RATING_KINDS]
        self._catalogues = list(self.catalogues(problem.USUAL_QUESTIONS, choices).values())
        self._gambles = any(isinstance(each, Gambles) for each in self._catalogues)

    def start(self) -> FallibleBelief:
        random = random_for(self.settings.seed, 0, "belief")
        return FallibleBelief.before_answers(self.problem.decision, self.problem.chain, SAMPLES, random)

    def update(
        self, belief: FallibleBelief, exchange: Exchange, contrast: Contrast, step: int
    ) -> FallibleBelief:
        return belief.given(contrast, str(exchange.answer), random_for(self.settings.seed, step, "belief"))

    def candidates(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> Candidates:
        # When all samples agree, the goal gives no lead, and the best use of a question is to measure.
        goal = self.goal if self.goal.expected_loss(belief) > 0 else Measure(self.problem)
        focus = goal.focus(belief)
        scores = [doubt_removed(each, belief, focus, belief.respondents) for each in self._catalogues]
        candidates = best_first(self._catalogues, scores)
        return easiest_first(candidates, belief, exchanges) if self._gambles else candidates

    def fresh_samples(self, belief: FallibleBelief, size: int, random: Random) -> Array:
        return belief.renewed(size, random).samples
