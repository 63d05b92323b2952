"""Questions for the group's sake: those whose answers matter to the joint choice."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import FallibleBelief
from weighup.decisions.table import Table
from weighup.goals import Focus, Loss
from weighup.groups.group import Group, constants_of
from weighup.groups.member import Member
from weighup.groups.scale import terms_of
from weighup.interview import Stage
from weighup.numerics import Array, random_for
from weighup.policies.auto.checks import CERTAIN
from weighup.policies.auto.families import best_in_families
from weighup.policies.auto.policy import RESCORED, Auto
from weighup.policies.auto.scoring import Scorer
from weighup.policies.base import BestScore, Candidates
from weighup.questions.base import Exchange, Question
from weighup.questions.contenders import Contenders, shown_levels
from weighup.questions.triples import EASE

MOST_CONTENDERS = 12  # the strategies likeliest to be best; ties among the rest seldom matter
MOST_CONTESTS = 5  # the largest are kept, since each adds to the work of scoring a question
MOST_COMPARED = 3  # options that questions set against each other
MOST_SEARCHED = 8  # members whose next question is sought; one with less at stake seldom has the best
SMOOTHING = 0.35  # how near to a tie counts as one, as a share of the doubt about the leaders' gaps
FEWEST_ANSWERS = 2  # from each member, since nobody's say should rest on what the others think
USUAL_UNKNOWNS, USUAL_MEMBERS = 7, 5  # that the price is for
# Of a question, as a share of what one person has at stake. It matches separate interviews' loss.
PRICE = 0.008


class Next(NamedTuple):
    """A member's next question."""

    place: int  # the member's
    question: Question
    gain: float  # the fall in the group's expected loss that its answer should bring
    is_wanted: bool  # whether that is worth asking for


class Contests:
    """The differences between strategies on which the group's choice could still turn.

    Near a tie, the expected loss falls by half of the variance that an answer removes, times the density of
    that tie. The exact gain of one answer would not do: among many members it is nearly always 0.
    """

    def __init__(self, group: Group) -> None:
        self.group = group
        self.forms = np.vstack([self._near_ties(), *self._overruled()])  # (contests, terms)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Of the strategies that are likeliest to be best, and the one that is chosen."""
        standing = self.group.by_mean
        likeliest = np.lexsort((-standing.values, -standing.chances)).tolist()
        compared = list(dict.fromkeys([standing.best, *likeliest]))[:MOST_COMPARED]
        return list(combinations(compared, 2))

    def _near_ties(self) -> Array:
        group = self.group
        chances = group.by_mean.chances
        contenders = np.lexsort((-group.values.mean(axis=1), -chances))[:MOST_CONTENDERS]
        values = group.values[contenders].astype(float)
        gaps = values[1:] - values[0]
        nearness = chances[contenders[1:]] + 1e-9
        doubt = np.sqrt(gaps.var(axis=1) @ nearness / nearness.sum()) if len(gaps) else 0.0
        width = SMOOTHING * doubt + 1e-30
        odds = np.exp((values - values.max(axis=0)) / width)
        shares = odds / odds.sum(axis=0)
        density = (np.diag(shares.mean(axis=1)) - shares @ shares.T / shares.shape[1]) / width
        sizes, directions = np.linalg.eigh(density)
        roots = directions[:, -MOST_CONTESTS:] * np.sqrt(np.maximum(sizes[-MOST_CONTESTS:], 0) / 2)
        return np.asarray(roots.T @ group.listed.forms[contenders])

    def _overruled(self) -> list[Array]:
        """Where members lean together to a choice that their own answers do not yet put first.

        Each answer about that pair carries the plain mean a part of the way to the pooled one. The
        difference is scaled so that its variance is what a member's exact values would gain in that way.
        """
        group, chosen = self.group, self.group.by_mean.best
        pooled = group.values.mean(axis=1, dtype=float)
        likely = int(pooled.argmax())
        ahead = pooled[likely] - pooled[chosen]
        if ahead <= group.listed.tie:
            return []
        behind = group.by_mean.values[chosen] - group.by_mean.values[likely]
        gain = ahead * min((ahead + behind) / (len(group.members) * behind + 1e-30), 1.0)
        form = group.listed.forms[[likely]] - group.listed.forms[[chosen]]
        variance = np.mean([self._variance_from(place, form) for place in range(len(group.members))])
        return [form * np.sqrt(gain / variance)] if variance else []

    def _variance_from(self, place: int, forms: Array) -> float:
        """Of the group's mean, from the doubt about one member."""
        group = self.group
        leverage = group.says[place] + (1 - group.says[place]) * group.pooled.spill
        return float(leverage**2 * (forms @ group.contributions[place].terms).var(axis=1).sum())

    @cached_property
    def price(self) -> float:
        """The least gain that a question is worth asking for."""
        group = self.group
        # With more to ask about, or more people to ask, each answer does less, so more doubt would be left.
        unknowns = min(USUAL_UNKNOWNS / max(len(group.problem.decision.model.names), 1), 1.0)
        members = min(USUAL_MEMBERS / len(group.members), 1.0) ** 0.4
        return float(PRICE * unknowns * members * constants_of(group.problem).stake)

    def stake_of(self, place: int) -> float:
        """What knowing this member's values exactly would gain."""
        return self._variance_from(place, self.forms)

    def wants(self, place: int, score: float) -> bool:
        """Whether to ask this member a question that would remove this share of their stake."""
        member = self.group.members[place]
        is_due = member.result.answered < FEWEST_ANSWERS and len(member.current) < 3 * FEWEST_ANSWERS
        return self.price > 0 and (is_due or score * self.stake_of(place) >= self.price)

    def next_for(self, place: int) -> Next | None:
        """None if they have no question left, or their interview takes none."""
        member = self.group.members[place]
        belief, settings = member.belief, member.result.policy.settings
        if not isinstance(belief, FallibleBelief) or not belief.decision.model.names:
            return None
        if len(member.current) >= settings.most_questions or belief.chance_random > CERTAIN:
            return None
        question, score = next(ForGroup(self, place).offered(belief, member.current), (None, 0.0))
        if question is None:
            return None
        return Next(place, question, score * self.stake_of(place), self.wants(place, score))

    def most_helpful(self) -> list[Next]:
        """Of the members who have most at stake: those worth asking first, and then by gain."""
        members = self.group.members

        def promise(place: int) -> tuple[bool, float]:
            return self.wants(place, 0.0), self.stake_of(place)

        places = sorted(range(len(members)), key=promise, reverse=True)
        offers = islice(filter(None, map(self.next_for, places)), MOST_SEARCHED)
        return sorted(offers, key=lambda offer: (offer.is_wanted, offer.gain), reverse=True)


@dataclass(frozen=True, eq=False)
class GroupPurpose:
    """A stage's purpose, when it is that of the member at this place."""

    group: Group
    place: int

    def __call__(self, stage: Stage) -> "ForGroup":
        before = self.group.members[self.place]
        group = self.group.with_member(self.place, Member.at(stage, before.name, before.say))
        return ForGroup(Contests(group), self.place)


class ForGroup(Auto):
    """Picks one member's next question, given all the answers so far."""

    def __init__(self, contests: Contests, place: int) -> None:
        self._own = contests.group.members[place].result
        super().__init__(self._own.problem, self._own.policy.settings)
        self._contests = contests
        self._place = place

    def candidates(self, belief: FallibleBelief, exchanges: Sequence[Exchange]) -> Candidates:
        usual = super().candidates(belief, exchanges)
        if (
            "tradeoff" not in self.problem.question_kinds
            or self.settings.questions
            or not self._contests.pairs
        ):
            return usual
        contending = self._between_contenders(belief, len(exchanges))
        return heapq.merge(usual, contending, key=lambda candidate: -candidate[1])

    def _between_contenders(self, belief: FallibleBelief, step: int) -> list[tuple[Question, float]]:
        """Trade-offs that set the leading options against each other, the best first."""
        table = belief.decision
        assert isinstance(table, Table)
        scorer = Scorer(belief, self, random_for(self.settings.seed, step, "contenders"))
        shown = self.problem.kept("shown levels", lambda: shown_levels(table))
        catalogue = Contenders(table, shown, self._contests.pairs, scorer.screening[0])
        found = islice(best_in_families(catalogue, scorer, RESCORED), RESCORED)
        eased = [(question, score * EASE ** (len(question.to_dict()["a"]) - 2)) for question, score in found]
        return sorted(eased, key=lambda candidate: -candidate[1])

    def reason_to_stop(
        self, belief: FallibleBelief, losses: Sequence[Loss], best_score: BestScore
    ) -> str | None:
        if belief.chance_random > CERTAIN:
            return "inconsistent"
        if self._own.settled:
            return "settled"
        return None if self._contests.wants(self._place, best_score()) else "group"

    def focus(self, belief: FallibleBelief, weights: Array) -> Focus:
        leads = self._contests.forms @ terms_of(belief.decision, belief.samples)
        leads -= (leads @ weights)[:, None]
        squares = (leads**2).sum(axis=0)
        if not (variance := float(squares @ weights)) > 0:
            return super().focus(belief, weights)
        targets = np.vstack([np.ones_like(squares), squares / variance, leads / np.sqrt(variance)])
        return Focus(targets.astype(np.float32), _variance)


def _variance(sums: Array) -> Array:
    """Times the mass, from the sums of 1, of the squared length, and of each lead."""
    return np.asarray(sums[..., 1] - (sums[..., 2:] ** 2).sum(axis=-1) / np.maximum(sums[..., 0], 1e-12))
