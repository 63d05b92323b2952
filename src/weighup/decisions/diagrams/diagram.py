"""An influence diagram as a decision: each sample of the utilities has its own best strategy."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from weighup.decisions.base import Appraisal
from weighup.decisions.diagrams.given import Fact
from weighup.decisions.diagrams.names import Event, StrategyName
from weighup.decisions.diagrams.network import Network
from weighup.decisions.diagrams.program import Program
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.diagrams.uncertainty import Uncertainty, by_unknowns
from weighup.decisions.diagrams.utilities import Utility
from weighup.decisions.outcomes import Outcome, OutcomeDecision, Unknown
from weighup.numerics import Array
from weighup.values.polynomials import Polynomial

MOST_STRATEGIES = 48  # listed; the expected loss still uses every sample's true optimum
MOST_REMEMBERED = 2_000  # strategies; it bounds the memory of a server that runs for long
LEAST_RISK = 1e-6  # 1 less a much smaller risk is 1 in single precision


@dataclass(frozen=True, eq=False)
class Diagram(OutcomeDecision):
    network: Network
    terms: tuple[Utility, ...]  # the total utility is their sum
    elicited: tuple[Unknown, ...] = ()
    outcomes: tuple[Outcome, ...] = ()  # the best and the worst come first
    events: tuple[Event, ...] = ()  # what the author wants a person to see for each strategy
    strategy_names: tuple[StrategyName, ...] = ()
    outcomes_are_whole: bool = True  # their utilities are the total, and leave out no costs
    # The terms of each utility node, for showing its own total. Multiplying them out waits until then.
    utility_nodes: Mapping[str, Callable[[], Sequence[Utility]]] = field(default_factory=dict)
    uncertainty: Uncertainty | None = None  # None if every figure is exact
    given: tuple[Fact, ...] = ()  # the network has them entered already
    earlier_least_risk: float = 1.0  # before anything was given
    _strategies: dict[int, Strategy] = field(default_factory=dict, init=False, repr=False)

    @property
    def _other_utilities(self) -> Iterable[Polynomial]:
        cells = [cell for term in self.terms for cell in term.contents]
        if uncertainty := self.uncertainty:
            # A coefficient whose mean is 0 is not 0 in a draw.
            drawn = (cell for term in uncertainty.terms for cell in term.contents)
            cells += [dict.fromkeys(by_unknowns(cell, uncertainty.quantities), 1.0) for cell in drawn]
        return cells

    @property
    def first_options(self) -> tuple[str, ...]:
        if not self.network.decisions:
            return ()
        due = self.network.decisions[0]
        if not self.given:
            return due.states
        chances = self.network.chances((due.name,))
        return tuple(option for option, chance in zip(due.states, chances, strict=True) if chance)

    @cached_property
    def least_risk(self) -> float:
        """About the smallest chance of any outcome, or as small as single precision can tell from none."""
        risks = [self.earlier_least_risk]  # a prior rests on this, and news does not change a person
        for outcome in self.outcomes:
            if outcome.cells is not None and outcome.chance:
                # That one option is taken among many is no risk.
                decided = [name for name in outcome.scope if self.network.nodes[name].is_decision]
                risks.append(outcome.chance * math.prod(self.network.shape(decided)))
        return max(LEAST_RISK, min(risks))

    @cached_property
    def program(self) -> Program:
        from weighup.decisions.diagrams.elimination import compiled  # tables start sooner without SciPy

        return compiled(self.network, self.terms, self.model.monomials)

    @property
    def solving_work(self) -> int:
        return len(self.model.monomials) + len(self.program.slots) // 20

    def optimum(self, monomials: Array) -> Array:
        return self.program.solve(monomials)[0]

    def short_name(self, strategy: Strategy) -> str | None:
        """The first of the author's names that fits it, if any does."""
        return next((each.name for each in self.strategy_names if each.fits(strategy)), None)

    def best_for(self, monomials: Array) -> list[Strategy]:
        """A strategy for each column."""
        _, codes = self.program.solve(monomials)
        return list(map(self._strategy, codes, monomials.T))

    def _strategy(self, code: int, monomials: Array) -> Strategy:
        if (strategy := self._strategies.get(code)) is None:
            if len(self._strategies) > MOST_REMEMBERED:
                self._strategies.clear()
            strategy = self._strategies[code] = Strategy(self.network, self.program, monomials.copy())
        return strategy

    def appraise(self, samples: Array, weights: Array, among: Appraisal | None = None) -> "StrategyAppraisal":
        monomials = self.model.expanded(samples)
        mean = monomials @ weights
        optimum, codes = self.program.solve(monomials)
        if isinstance(among, StrategyAppraisal):
            strategies = among.plans
        else:
            distinct, firsts, owners = np.unique(codes, return_index=True, return_inverse=True)
            commonest = np.argsort(-np.bincount(owners, weights), kind="stable")[:MOST_STRATEGIES]
            # A compromise can be best on average and best for no sample.
            found = self.best_for(mean[:, None]) + [
                self._strategy(distinct[k], monomials[:, firsts[k]]) for k in commonest
            ]
            strategies = tuple({strategy.coefficients.tobytes(): strategy for strategy in found}.values())
        coefficients = np.array([strategy.coefficients for strategy in strategies])
        tie = 1e-10 * float((np.abs(coefficients) @ np.abs(mean)).max())
        return StrategyAppraisal(
            coefficients @ monomials, coefficients @ mean, optimum, tie, coefficients, mean, strategies, codes
        )


@dataclass(frozen=True, eq=False)
class StrategyAppraisal(Appraisal):
    plans: Sequence[Strategy]
    codes: Array  # (samples,): equal where the best strategy is, whether or not it is listed

    def name(self, strategy: int) -> str:
        return self.plans[strategy].name
