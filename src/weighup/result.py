"""What an interview concludes, at any point."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from weighup.analysis.estimates import Estimate, estimates
from weighup.analysis.explanation import EvidenceDoubt, evidence_doubt
from weighup.analysis.overview import Overview, overview_of
from weighup.beliefs.belief import Belief
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.evidence import Evidence
from weighup.decisions.table import Table
from weighup.errors import InputError
from weighup.methods.base import Method
from weighup.methods.goals import Sort
from weighup.numerics import Array, random_for
from weighup.problem import Problem
from weighup.questions.base import Exchange

CLEAR = 0.75  # a leader less likely than this to be best is too close to call
RIVAL = 0.1  # the chance of being best that earns a mention
SOLUTION_WORK = 10**6  # samples × monomials
SMAA_SAMPLES = 10_000
MOST_SMAA_VALUES = 2 * 10**8  # samples × options


@dataclass(frozen=True, eq=False)
class Result:
    method: Method[Any]
    belief: Belief
    exchanges: tuple[Exchange, ...]
    losses: tuple[float, ...]  # expected, before any answer and after each
    find_reason: Callable[[], str | None]  # it may need the next question, which not every reader does
    set_aside: int  # answers that no longer apply, because the problem has changed

    @property
    def problem(self) -> Problem:
        return self.method.problem

    @property
    def reason(self) -> str | None:
        """Why the interview ended; None while it goes on."""
        return self.find_reason()

    @cached_property
    def settled(self) -> bool:
        """Whether no answer could have mattered."""
        return not self.exchanges and self.method.goal.settled(self.belief)

    @property
    def expected_loss(self) -> float:
        return self.losses[-1]

    @property
    def answered(self) -> int:
        """How many answers count."""
        return sum(exchange.answer != "skip" for exchange in self.exchanges) - self.set_aside

    @cached_property
    def order(self) -> Array:
        """Strategies from best to worst on average. Ties fall by lot, not by their place in the list."""
        appraisal, seed = self.belief.appraisal, self.method.settings.seed
        order = np.argsort(-appraisal.means)
        tiers = np.cumsum(np.diff(appraisal.means[order], prepend=np.inf) < -appraisal.tie / 1000)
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
    def best(self) -> str:
        return self.name(self.order[0])

    @property
    def values(self) -> dict[str, float]:
        return dict(zip(self.ranking, self.belief.appraisal.means[self.order].tolist(), strict=True))

    @cached_property
    def chances(self) -> Array:
        """The chance that each strategy is the best fit, or tied for it, given doubt about values alone."""
        return np.asarray((self.belief.appraisal.wins @ self.belief.weights).clip(0, 1))

    @property
    def chance_best(self) -> float:
        return float(self.chances[self.order[0]])

    @cached_property
    def close(self) -> list[int]:
        """The strategies that are too close to the best to call."""
        others = sorted(self.order[1:].tolist(), key=lambda strategy: -self.chances[strategy])
        if self.chance_best >= CLEAR and not self.flagged:
            return [strategy for strategy in others if self.chances[strategy] >= CLEAR]
        return others[:1] + [strategy for strategy in others[1:] if self.chances[strategy] >= RIVAL]

    @property
    def rivals(self) -> list[str]:
        return [self.name(strategy) for strategy in self.close]

    @property
    def too_close_to_call(self) -> bool:
        return bool(self.close)

    @property
    def flagged(self) -> bool:
        """Whether the answers look random. If so, nothing is said with confidence."""
        return self.method.flags(self.belief)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return estimates(self.belief, self.problem.prior is None and self.problem.UNKNOWNS == "weights")

    @cached_property
    def categories(self) -> Mapping[str, str]:
        table = self.problem.decision
        if not isinstance(table, Table) or table.categories is None:
            return {}
        placed = Sort(self.problem).categories(self.belief)
        return {option: table.categories.names[c] for option, c in zip(table.options, placed, strict=True)}

    @cached_property
    def evidence(self) -> EvidenceDoubt | None:
        """The doubt that no answer can remove. None if nothing measured is uncertain."""
        table = self.problem.decision
        if not isinstance(table, Table) or not table.uncertain:
            return None
        return evidence_doubt(
            table,
            self.problem.kept("evidence", lambda: Evidence(table, 0)),
            self.belief,
            int(self.order[0]),
            self.method.settings.seed,
        )

    @cached_property
    def details(self) -> dict[str, Any]:
        return self.method.details(self.belief)

    def to_dict(self) -> dict[str, Any]:
        evidence = self.evidence
        return {
            "best": self.best,
            "expected_loss": self.expected_loss,
            "chance_best": self.chance_best,
            "too_close_to_call": self.too_close_to_call,
            "rivals": self.rivals,
            "flagged": self.flagged,
            "reason": self.reason,
            "questions": len(self.exchanges),
            "set_aside": self.set_aside,
            "ranking": self.ranking,
            "values": self.values,
            "categories": self.categories,
            "estimates": {name: estimate._asdict() for name, estimate in self.estimates.items()},
            "evidence": evidence and {"chance_best": evidence.chance_best, "loss": evidence.loss},
            **self.details,
        }

    def overview(self, samples: int = SMAA_SAMPLES) -> Overview:
        settings, most = self.method.settings, MOST_SMAA_VALUES // len(self.order)
        if not 100 <= samples <= most:
            raise InputError(f"samples is {samples}; expected 100 to {most:,}")
        people = self.method.fresh_samples(self.belief, samples, random_for(settings.seed, 0, "analysis"))
        return overview_of(self.problem.decision, people, settings.goal, settings.seed)

    def solution(self) -> tuple[Strategy, float]:
        """A diagram's best strategy at the mean utilities, and its value, from a large fresh sample."""
        diagram = self.problem.decision
        if not isinstance(diagram, Diagram):
            raise InputError(f"{self.problem.title!r} is a table, not a diagram; use analyze")
        size = int(np.clip(SOLUTION_WORK // len(diagram.monomials), 4000, 100_000)) if diagram.unknowns else 1
        people = self.method.fresh_samples(
            self.belief, size, random_for(self.method.settings.seed, 0, "solution")
        )
        mean = diagram.expanded(people).mean(axis=1)
        (best,) = diagram.best_for(mean[:, None])
        return best, float(best.coefficients @ mean)
