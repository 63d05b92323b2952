"""The strategies and the samples that an aid carries for one problem, or why they will not do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import ClassVar, NamedTuple

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import AnswerModel
from weighup.beliefs.belief import Belief, FallibleBelief, equally_weighted
from weighup.decisions.base import Appraisal
from weighup.errors import InputError
from weighup.interview import Stage
from weighup.numerics import Array, effective_size, random_for
from weighup.presentation.aid.packing import Packed, SparseForm
from weighup.presentation.aid.pool import Rehearsals
from weighup.presentation.descriptions import description_of
from weighup.presentation.patients.outcome_tables import OutcomeTable
from weighup.problem import Problem

MOST_SAMPLES = 50_000  # a phone reweights them all after each answer
MOST_STRATEGIES = 64  # each is valued in every sample, and has its own column of words
LOADING_WORK = 10**8  # samples × strategies × terms
STEP_WORK = 12 * 10**5  # samples × strategies, or × contests
MOST_UNLISTED = 0.01  # the share of people whose best strategy is not carried
FEWEST_LEFT = 40  # the effective samples that half of the rehearsals must end with
REHEARSALS_CHECKED = 12  # enough for a median
UNSTATED_SHARE = 0.15  # of the room, for samples that need not keep to what is `known`
ADVICE = (
    "Use fewer criteria, options or offers, or a learned prior; or run it as a study with 'weighup serve'."
)


def too_large(cause: str) -> InputError:
    """The refusal, with what to do."""
    return InputError(f"this problem is too large for an offline aid: {cause}. {ADVICE}")


class PlanPlaces(NamedTuple):
    """Each field is a place among the kit's plans."""

    strategy: int  # whose values it has; a plan that only ties with one is not scored again
    step: int  # the first that begins as it does
    worth: int  # the first that has the same worth for everyone


@dataclass(frozen=True, eq=False)
class Kit:
    """`kinds.py` has what each kind of problem adds."""

    EXTRA_BYTES: ClassVar[int] = 0  # of the samples' room, that each kit after the first takes for the rest

    first: Stage
    rehearsals: Rehearsals
    room: int  # bytes for its samples

    @classmethod
    def shown_alike(cls, problems: Sequence[Problem]) -> Sequence[Problem]:
        """Those of one aid share their questions, and so must word them in the same way."""
        return problems

    @property
    def problem(self) -> Problem:
        return self.first.policy.problem

    @property
    def goal(self) -> str:
        return self.first.policy.settings.goal

    @cached_property
    def _listed(self) -> Appraisal:
        """Says which strategies there are."""
        return self.first.belief.appraisal

    @property
    def terms(self) -> list[list[int]]:
        """Those that values are linear in. Each is a product of some of a sample's rows."""
        return [[row] for row in range(len(self.belief.samples))]

    def form_of(self, rows: list[int], factors: list[float]) -> SparseForm:
        """A sum of the value model's features, as a sum of terms."""
        return rows, factors

    @property
    def plans(self) -> list[PlanPlaces]:
        """What a result can name. One for each strategy that it carries comes first."""
        return [PlanPlaces(place, place, place) for place in range(len(self.strategies))]

    @property
    def outcomes(self) -> OutcomeTable:
        """With a column for each of the `plans`."""
        return description_of(self.problem).outcome_table(self.belief.appraisal, self.strategies)

    @cached_property
    def strategies(self) -> list[int]:
        """Those that it carries. Their order breaks exact ties, and is the result's own."""
        order: list[int] = self.first.result().order.tolist()
        order += range(len(order), len(self._listed.means))
        if len(order) <= MOST_STRATEGIES:
            return order
        shares = self._listed.wins.mean(axis=1)
        kept = set(sorted(order, key=lambda strategy: -shares[strategy])[:MOST_STRATEGIES])
        if self.goal in ("rank", "sort"):
            raise too_large(f"it has over {MOST_STRATEGIES} options to {self.goal}")
        return [strategy for strategy in order if strategy in kept]

    @cached_property
    def contests(self) -> list[tuple[int, int]]:
        """Pairs of the `quantities` whose order is in doubt. A -1 stands for the first one's own mean."""
        count = len(self.strategies)
        if self.goal == "rank":
            return list(combinations(range(count), 2))
        extra = len(self.extras(self.first.belief)) - 1  # the first row is the unit
        if self.goal == "sort":
            return [(option, boundary) for option in range(count) for boundary in range(count, extra)]
        return [(quantity, -1) for quantity in range(extra)]

    def extras(self, belief: Belief) -> Array:
        """Rows that follow from a sample, but not linearly: its unit, and the goal's own quantities."""
        rows = [belief.unit[None]]
        if self.goal == "measure":
            rows.append(belief.undiluted_measures)
        return np.vstack(rows)

    @cached_property
    def _numbers_in_a_sample(self) -> int:
        return len(self.first.belief.samples) + len(self.extras(self.first.belief))

    @property
    def _own_room(self) -> int:
        return int(self.room * (1 - UNSTATED_SHARE)) if self.problem.statements else self.room

    @cached_property
    def unstated(self) -> Packed | None:
        """From the prior as it would be if nothing were `known`."""
        if not self.problem.statements:
            return None
        numbers = len(self.first.belief.samples) + len(self.problem.decision.model.names)
        size = min(MOST_SAMPLES // 4, (self.room - self._own_room) // numbers)
        random = random_for(self.first.policy.settings.seed, 0, "aid conflicts")
        return Packed.of(self.problem.without_statements().draw(size, random), 1)

    @property
    def answering(self) -> AnswerModel:
        assert isinstance(self.first.belief, FallibleBelief)
        return self.first.belief.answering

    @property
    def width(self) -> int:
        """The bytes for each number. More samples are worth more than finer ones."""
        return 2 if 2 * self._numbers_in_a_sample * MOST_SAMPLES <= self._own_room else 1

    @cached_property
    def packed(self) -> Packed:
        """As many samples of the prior as the page has room for, and a phone has time for."""
        count = len(self.strategies)
        by_bytes = self._own_room // (self.width * self._numbers_in_a_sample + 1)
        by_work = (
            LOADING_WORK // max(self._listed.forms[self.strategies].size, 1),
            STEP_WORK // max(count, len(self.contests)),
        )
        size = min(MOST_SAMPLES, by_bytes, *by_work) // 1000 * 1000
        if not size:
            raise too_large("not even a thousand samples fit")
        random = random_for(self.first.policy.settings.seed, 0, "aid")
        return Packed.of(self.problem.draw(size, random), self.width)

    @cached_property
    def belief(self) -> Belief:
        """Before any answer, on the very samples that the page has."""
        samples = self.packed.unpacked
        return Belief(self.problem.decision, samples, equally_weighted(samples.shape[1]), among=self._listed)

    def check(self) -> None:
        """Raises InputError if its samples could not follow an interview to the end."""
        listed = self.belief.appraisal.wins[self.strategies].any(axis=0).mean()
        if self.goal == "choose" and listed < 1 - MOST_UNLISTED:
            raise too_large(f"over {len(self.strategies)} options or strategies could be best")
        if self.rehearsals.ends and np.median(self._left_at_the_end()) < FEWEST_LEFT:
            raise too_large("it takes more answers than the page's samples can follow")

    def _left_at_the_end(self) -> list[float]:
        left = []
        for stage in self.rehearsals.ends[:REHEARSALS_CHECKED]:
            assert isinstance(stage.belief, FallibleBelief)
            answering, likelihood = stage.belief.answering, Likelihood.of(stage.belief.answers)
            by_kind = likelihood.by_kind(answering, self.problem.decision.model, self.belief.samples)
            left.append(effective_size(answering.shares @ by_kind))
        return left
