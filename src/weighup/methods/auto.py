"""The default method: answers may be wrong, and questions aim at the doubt that costs most."""

from collections.abc import Sequence

from weighup.beliefs.belief import FallibleBelief
from weighup.methods import checks
from weighup.methods.base import Candidates, Method, best_first
from weighup.methods.effort import easiest_first
from weighup.methods.goals import Measure
from weighup.methods.scoring import doubt_removed
from weighup.methods.settings import Settings
from weighup.numerics import Array, Random, random_for
from weighup.problem import Problem
from weighup.questions.answering import SHARES, shares_with
from weighup.questions.base import Contrast, Exchange, Question
from weighup.questions.comparisons import RATING_KINDS
from weighup.questions.gambles import Gambles

SAMPLES = 4096
# Questions are picked as if the person were likelier to be careful than they are. That shortens careful
# people's interviews, and costs others nothing measurable. The result and its loss take no such liberty.
HOPE = 6.0


class Auto(Method[FallibleBelief]):
    SHUFFLES_SIDES = True

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, settings)
        choices = [kind for kind in problem.QUESTIONS if kind not in RATING_KINDS]
        self._kinds = self.kinds(problem.USUAL_QUESTIONS, choices)

    def start(self) -> FallibleBelief:
        random = random_for(self.settings.seed, 0, "belief")
        shares = shares_with(checks.RANDOM_SHARE) if self.settings.checks else SHARES
        return FallibleBelief.before_answers(
            self.problem.decision, self.problem.chain, SAMPLES, random, shares
        )

    def update(
        self, belief: FallibleBelief, exchange: Exchange, contrast: Contrast, step: int
    ) -> FallibleBelief:
        return belief.given(contrast, str(exchange.answer), random_for(self.settings.seed, step, "belief"))

    def candidates(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> Candidates:
        # When all samples agree, the goal gives no lead, and the best use of a question is to measure.
        goal = self.goal if self.goal.expected_loss(belief) > 0 else Measure(self.problem)
        hoped = belief.hopeful(HOPE)
        focus = goal.focus(hoped)
        catalogues = [self.problem.catalogue(kind) for kind in self._kinds]
        candidates = best_first(
            catalogues, [doubt_removed(each, hoped, focus, hoped.respondents) for each in catalogues]
        )
        return (
            easiest_first(candidates, belief, exchanges) if isinstance(catalogues[0], Gambles) else candidates
        )

    def fresh_samples(self, belief: FallibleBelief, size: int, random: Random) -> Array:
        return belief.renewed(size, random).samples

    def check(self, belief: FallibleBelief, exchanges: Sequence[Exchange], ending: bool) -> Question | None:
        if not self.settings.checks:
            return None
        return checks.next_check(belief, exchanges, lambda: self.candidates(belief, exchanges), ending)

    def flags(self, belief: FallibleBelief) -> bool:
        return belief.chance_random > checks.FLAGGED

    def reason_to_stop(self, belief: FallibleBelief, losses: Sequence[float]) -> str | None:
        if belief.chance_random > checks.CERTAIN:
            return "inconsistent"
        return None if self.flags(belief) else super().reason_to_stop(belief, losses)
