"""What an interview concludes, at any point."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from weighup.analysis.changes import Move, moves
from weighup.analysis.curves import LearnedCurve
from weighup.analysis.estimates import Estimate, estimates
from weighup.analysis.explanation import EvidenceDoubt
from weighup.analysis.frontier import Frontier
from weighup.analysis.overview import Overview, overview_of
from weighup.analysis.subtotals import Subtotal
from weighup.beliefs.belief import Belief, FallibleBelief, equally_weighted
from weighup.beliefs.loosened import LoosenedBelief
from weighup.choices import Choices, choices_of, close_to_first
from weighup.errors import InputError
from weighup.findings import Findings, Shortlist, findings_of
from weighup.numerics import Array, random_for, weighted_sums
from weighup.policies.auto.recheck import CHANGED, UNCHANGED
from weighup.policies.base import Conflict, Policy
from weighup.policies.settings import check_number
from weighup.problem import Problem
from weighup.questions.base import Contrast, Exchange

FIXED = 1e-6  # an estimate with no wider an interval was stated
MOST_SMAA_VALUES = 2 * 10**8  # samples × options
MOST_SAMPLED_VALUES = 3 * 10**7  # samples × the numbers that describe a person


@dataclass(frozen=True, eq=False)
class Result:
    policy: Policy[Any]
    belief: Belief
    exchanges: tuple[Exchange, ...]
    losses: tuple[float, ...]  # expected, before any answer and after each
    find_reason: Callable[[], str | None]  # it may need the next question, which not every reader does
    settled: bool  # whether no answer could have mattered
    set_aside: int  # answers that no longer apply, because the problem has changed
    centres: tuple[Array, ...]  # the appraisal's, before any answer and after each
    rechecks: int = 0  # how many have begun
    earlier: "Result | None" = None  # when the last of them began

    @classmethod
    def of(
        cls, policy: Policy[Any], belief: Belief, exchanges: Sequence[Exchange] = (), set_aside: int = 0
    ) -> "Result":
        """Where a belief stands, without the losses and centres on the way to it."""
        losses, centres = (policy.goal.loss(belief).stated,), (belief.appraisal.centre,)
        return cls(policy, belief, tuple(exchanges), losses, lambda: None, False, set_aside, centres)

    @property
    def problem(self) -> Problem:
        return self.policy.problem

    @property
    def reason(self) -> str | None:
        """Why the interview ended; None while it goes on."""
        return self.find_reason()

    @property
    def is_finished(self) -> bool:
        """For the person's own sake. One that ended for a group's sake may leave much doubt about that."""
        return self.reason not in (None, "group")

    @property
    def expected_loss(self) -> float:
        return self.losses[-1]

    @cached_property
    def _contrasts(self) -> list[Contrast]:
        """Of the answers that say something about the person's values."""
        holding = self.policy.holding(self.belief, self.exchanges)
        answered = [each.question for each in holding if each.answer != "skip"]
        found = [each.contrast(self.problem.decision) for each in answered if each.check != "dominated"]
        return [contrast for contrast in found if contrast]

    @property
    def answered(self) -> int:
        """How many answers count."""
        return len(self._contrasts)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """The answers that go against what the problem states as known, which the result holds to."""
        return self.policy.conflicts(self.belief, self.exchanges)

    @property
    def last_day(self) -> date | None:
        """Of the last answer, if that is known."""
        return self.exchanges[-1].day if self.exchanges else None

    @cached_property
    def change(self) -> "Change | None":
        """What the last recheck found. None without one, or if no earlier answer applies."""
        if not self.earlier or not self.earlier.answered:
            return None
        return Change(self.earlier, self)

    @property
    def follows_answers(self) -> bool:
        return bool(self.answered) and not self.conflicts

    @cached_property
    def means(self) -> Array:
        """Each strategy's mean value on the stated scale, but never above that of one that is ahead of it.

        The order counts each sample by its stakes, so on this scale a close pair can be the other way round.
        """
        belief = self.belief
        origin, shares = belief.decision.model.origin(belief.samples), belief.weights / belief.unit
        means = weighted_sums(belief.appraisal.values, shares) - origin @ shares
        means[self.order] = np.minimum.accumulate(means[self.order])
        return np.asarray(means)

    @cached_property
    def order(self) -> Array:
        """Strategies from best to worst on average. Ties fall by lot, not by their place in the list."""
        appraisal, seed = self.belief.appraisal, self.policy.settings.seed
        merits = self.policy.goal.merits(self.belief)
        order = np.argsort(-merits)
        tiers = np.cumsum(np.diff(merits[order], prepend=np.inf) < -appraisal.tie / 1000)
        lots = np.zeros(len(order))
        for place in np.flatnonzero(np.bincount(tiers)[tiers] > 1):
            lots[place] = int(sha256(f"{seed} {appraisal.name(order[place])}".encode()).hexdigest()[:12], 16)
        return np.asarray(order[np.lexsort((lots, tiers))])

    def name(self, strategy: int) -> str:
        return self.belief.appraisal.name(strategy)

    @property
    def ranking(self) -> list[str]:
        return [self.name(strategy) for strategy in self.order]

    @property
    def has_options(self) -> bool:
        """Without any, it only says what matters to the person."""
        return len(self.order) > 0

    @property
    def best(self) -> str | None:
        """None if there are no options."""
        return self.name(self.order[0]) if self.has_options else None

    @property
    def values(self) -> dict[str, float]:
        return dict(zip(self.ranking, self.means[self.order].tolist(), strict=True))

    @cached_property
    def chances(self) -> Array:
        """The chance that each strategy is the best fit, or tied for it, given doubt about values alone."""
        return np.asarray(self.belief.average(self.belief.appraisal.wins).clip(0, 1))

    @property
    def chance_best(self) -> float | None:
        return float(self.chances[self.order[0]]) if self.has_options else None

    @cached_property
    def close(self) -> list[int]:
        """The strategies that are too close to the best to call."""
        places = close_to_first(self.chances[self.order].tolist(), self.flagged)
        return [int(self.order[place]) for place in places]

    @cached_property
    def choices(self) -> Choices:
        """What there is to choose between today."""
        return choices_of(self.problem, self.belief, self.order)

    @property
    def rivals(self) -> list[str]:
        return [self.name(strategy) for strategy in self.close]

    @cached_property
    def shortlist(self) -> Shortlist:
        """The best strategy with its rivals."""
        return Shortlist.of(self.belief, [int(self.order[0]), *self.close])

    @cached_property
    def shortlist_of_choices(self) -> Shortlist:
        """The same for today's choices, each with its best later steps."""
        listed = [self.choices.ranked[0], *self.choices.close]
        belief = self.belief
        if self.choices.appraisal is not belief.appraisal:
            belief = Belief(belief.decision, belief.samples, belief.weights, among=self.choices.appraisal)
        loss = Shortlist.of(belief, [choice.strategy for choice in listed]).loss
        return Shortlist(min(1.0, sum(choice.chance for choice in listed)), loss)

    @property
    def too_close_to_call(self) -> bool:
        return bool(self.close)

    @property
    def flagged(self) -> bool:
        """Whether the answers look random. If so, nothing is said with confidence."""
        return self.policy.flags(self.belief)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return estimates(self.belief)

    @cached_property
    def undiluted_estimates(self) -> dict[str, Estimate]:
        """With the options' span in place of each range that dwarfs it, which says more of what matters."""
        return estimates(self.belief, undiluted=True)

    @cached_property
    def unasked(self) -> list[str]:
        """The weights or utilities that no answer was about, so that their estimates are only assumed."""
        decision = self.problem.decision
        rows = {row for contrast in self._contrasts for gap in contrast.gaps for row in gap}
        asked = decision.model.names_in(np.array(sorted(rows))).tolist() if rows else []
        names = [name for number, name in enumerate(decision.model.names) if number not in asked]
        return [name for name in names if self.estimates[name].high - self.estimates[name].low > FIXED]

    @property
    def curves(self) -> Mapping[str, LearnedCurve]:
        """For the criteria whose curves are learned."""
        return self._findings.curves

    @property
    def loss_in_units(self) -> dict[str, float]:
        """The change in each numeric criterion that is worth as much as the expected loss."""
        if not self.policy.goal.IN_VALUE:
            return {}
        return self.in_units(self.policy.goal.loss(self.belief).at_stake)

    def in_units(self, amount: float) -> dict[str, float]:
        """For an amount on the scale of the stakes."""
        return {name: amount / slope for name, slope in self._findings.slopes.items()}

    @cached_property
    def _findings(self) -> Findings:
        return findings_of(self.problem, self.belief, self.policy.settings.goal, self.policy.settings.seed)

    @property
    def categories(self) -> Mapping[str, str]:
        return self._findings.categories

    @property
    def subtotals(self) -> Mapping[str, Subtotal]:
        """For each branch of the value tree, and each criterion at its top. Empty without a tree."""
        return self._findings.subtotals

    @property
    def frontier(self) -> Frontier | None:
        """Benefit against cost. None unless a criterion is marked as the cost."""
        return self._findings.frontier

    def breakdown(self) -> dict[str, Any]:
        """The subtotals and the frontier as plain data, for a problem that has them."""
        found = {}
        if self.subtotals:
            found["subtotals"] = {name: part.to_dict() for name, part in self.subtotals.items()}
        if self.frontier:
            found["frontier"] = self.frontier.to_dict()
        return found

    @cached_property
    def evidence(self) -> EvidenceDoubt | None:
        """The doubt that no answer can remove. None if nothing measured is uncertain."""
        return self._findings.evidence(int(self.order[0])) if self.has_options else None

    @cached_property
    def details(self) -> dict[str, Any]:
        return self.policy.details(self.belief)

    def to_dict(self) -> dict[str, Any]:
        evidence = self.evidence
        return {
            "best": self.best,
            "expected_loss": self.expected_loss,
            "loss_in_units": self.loss_in_units,
            "chance_best": self.chance_best,
            "too_close_to_call": self.too_close_to_call,
            "rivals": self.rivals,
            "shortlist": self._shortlist_as_dict() if self.has_options else None,
            "flagged": self.flagged,
            "conflicts": [conflict.to_dict() for conflict in self.conflicts],
            "reason": self.reason,
            "questions": len(self.exchanges),
            "dates": [_iso(each.day) for each in self.exchanges],
            "recheck": self.change and self.change.to_dict(),
            "set_aside": self.set_aside,
            "ranking": self.ranking,
            "values": self.values,
            "categories": self.categories,
            "estimates": {name: estimate._asdict() for name, estimate in self.estimates.items()},
            "curves": {name: curve.to_list() for name, curve in self.curves.items()},
            "unasked": self.unasked,
            "evidence": evidence and {"chance_best": evidence.chance_best, "loss": evidence.loss},
            **self.breakdown(),
            **self.details,
        }

    def _shortlist_as_dict(self) -> dict[str, Any]:
        return {
            "options": [self.best, *self.rivals],
            "chance": self.shortlist.chance,
            "loss": self.shortlist.loss.stated,
        }

    def overview(self, samples: int | None = None) -> Overview:
        """On this result's own samples, so that their chances agree; or else on so many new ones."""
        if not self.has_options:
            raise InputError(f"{self.problem.title!r} has no options to compare")
        settings, decision = self.policy.settings, self.problem.decision
        if samples is None:
            return overview_of(decision, self.belief, settings.goal, settings.seed)
        most = min(MOST_SMAA_VALUES // len(self.order), MOST_SAMPLED_VALUES // (len(self.belief.samples) + 8))
        check_number("samples", samples, whole=True)
        if not 100 <= samples <= most:
            raise InputError(f"samples is {samples}; expected 100 to {most:,}")
        people = self.policy.fresh_samples(self.belief, samples, random_for(settings.seed, 0, "analysis"))
        belief = Belief(decision, people, equally_weighted(people.shape[1]))
        return overview_of(decision, belief, settings.goal, settings.seed, samples)


@dataclass(frozen=True, eq=False)
class Change:
    """What a recheck found."""

    before: Result
    now: Result

    @property
    def _belief(self) -> LoosenedBelief:
        assert isinstance(self.now.belief, LoosenedBelief)
        return self.now.belief

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        """The recheck's own."""
        return self.now.exchanges[len(self.before.exchanges) :]

    @property
    def chance(self) -> float:
        """That the person has changed."""
        return self._belief.chance_changed

    @property
    def verdict(self) -> str:
        """One of "changed", "unchanged" and "unclear". Random answers, then or now, show neither."""
        if self.before.flagged or self.now.flagged:
            return "unclear"
        if self.chance >= CHANGED:
            return "changed"
        is_tested = not self.now.policy.insists(self._belief)
        return "unchanged" if is_tested and self.chance <= UNCHANGED else "unclear"

    @cached_property
    def moved(self) -> list[Move]:
        """The weights or utilities that were asked about both times, and have clearly gone up or down."""
        if self.verdict != "changed":
            return []
        assert isinstance(self.before.belief, FallibleBelief)
        return moves(self.before.belief, self._belief)

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.now.rechecks,
            "verdict": self.verdict,
            "chance_changed": self.chance,
            "questions": len(self.exchanges),
            "date": _iso(self.now.last_day) if self.exchanges else None,
            "earlier_date": _iso(self.before.last_day),
            "earlier_best": self.before.best,
            "best_changed": self.before.best != self.now.best,
            "moved": {
                move.name: {
                    "direction": "up" if move.is_up else "down",
                    "before": move.before._asdict(),
                    "now": move.now._asdict(),
                }
                for move in self.moved
            },
        }


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
