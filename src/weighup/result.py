"""What an interview concludes, at any point."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from weighup.analysis.estimates import Estimate, estimates
from weighup.analysis.explanation import EvidenceDoubt, evidence_doubt
from weighup.analysis.overview import Overview
from weighup.analysis.smaa import Smaa
from weighup.beliefs.belief import Belief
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
SMAA_SAMPLES = 10_000
MOST_SMAA_VALUES = 2 * 10**8  # samples × options


@dataclass(frozen=True, eq=False)
class Result:
    method: Method[Any]
    belief: Belief
    exchanges: tuple[Exchange, ...]
    losses: tuple[float, ...]  # expected, before any answer and after each
    reason: str | None  # why the interview ended; None while it goes on
    set_aside: int  # answers that no longer apply, because the problem has changed

    @property
    def problem(self) -> Problem:
        return self.method.problem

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
        lots = [sha256(f"{seed} {appraisal.strategies[strategy]}".encode()).hexdigest() for strategy in order]
        return np.asarray(order[np.lexsort((np.array(lots), tiers))])

    @property
    def ranking(self) -> list[str]:
        return [self.belief.appraisal.strategies[strategy] for strategy in self.order]

    @property
    def best(self) -> str:
        return self.belief.appraisal.strategies[int(self.order[0])]

    @property
    def values(self) -> dict[str, float]:
        return dict(zip(self.ranking, self.belief.appraisal.means[self.order].tolist(), strict=True))

    @cached_property
    def chances(self) -> dict[str, float]:
        """The chance that each strategy is the best fit, or tied for it, given doubt about values alone."""
        shares = (self.belief.appraisal.wins @ self.belief.weights)[self.order].clip(0, 1)
        return dict(zip(self.ranking, shares.tolist(), strict=True))

    @property
    def chance_best(self) -> float:
        return self.chances[self.best]

    @cached_property
    def rivals(self) -> list[str]:
        """The strategies that are too close to the best to call."""
        others = sorted(self.ranking[1:], key=lambda name: -self.chances[name])
        if self.chance_best >= CLEAR:
            return [name for name in others if self.chances[name] >= CLEAR]
        return others[:1] + [name for name in others[1:] if self.chances[name] >= RIVAL]

    @property
    def too_close_to_call(self) -> bool:
        return bool(self.rivals)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return estimates(self.belief)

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
        return evidence_doubt(table, self.belief, int(self.order[0]), self.method.settings.seed)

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
        table, settings = self.problem.decision, self.method.settings
        assert isinstance(table, Table)
        if not 100 <= samples <= MOST_SMAA_VALUES / len(table.options):
            raise InputError(
                f"samples is {samples}; expected 100 to {MOST_SMAA_VALUES // len(table.options):,}"
            )
        weights = self.method.fresh_samples(self.belief, samples, random_for(settings.seed, 0, "analysis"))
        return Overview(Smaa(table, weights, Evidence(table, settings.seed), settings.seed), settings.goal)
