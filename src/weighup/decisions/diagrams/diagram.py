"""An influence diagram as a decision: each sample of the utilities has its own best strategy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from weighup.decisions.base import Appraisal
from weighup.decisions.diagrams.network import Network
from weighup.decisions.diagrams.outcomes import Outcome
from weighup.decisions.diagrams.program import Program
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.diagrams.utilities import Unknown, Utility
from weighup.decisions.polynomials import Monomial
from weighup.numerics import Array

MOST_STRATEGIES = 48  # listed; the expected loss still uses every sample's true optimum
MOST_REMEMBERED = 2_000


@dataclass(frozen=True, eq=False)
class Diagram:
    """Values are linear in the monomials: the products of unknowns that the utilities hold."""

    network: Network
    terms: tuple[Utility, ...]  # the total utility is their sum
    elicited: tuple[Unknown, ...] = ()
    outcomes: tuple[Outcome, ...] = ()  # the best and the worst come first
    _strategies: dict[int, Strategy] = field(default_factory=dict, init=False, repr=False)
    _plans: dict[bytes, tuple[Array, Array]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def unknowns(self) -> tuple[str, ...]:
        return tuple(unknown.name for unknown in self.elicited)

    @cached_property
    def ranges(self) -> Array:
        """(2, unknowns): the lowest and highest that each can be."""
        return np.array([(unknown.low, unknown.high) for unknown in self.elicited]).reshape(-1, 2).T

    @property
    def scale(self) -> float:
        best, worst = (outcome.utility.get((), 0.0) for outcome in self.outcomes[:2])
        return best - worst

    @cached_property
    def index(self) -> dict[str, int]:
        return {outcome.name: row for row, outcome in enumerate(self.outcomes)}

    @cached_property
    def monomials(self) -> dict[Monomial, int]:
        """The constant and each unknown come first."""
        contents = [*(c for term in self.terms for c in term.contents), *(o.utility for o in self.outcomes)]
        found = [(), *((name,) for name in self.unknowns), *(monomial for c in contents for monomial in c)]
        return {monomial: row for row, monomial in enumerate(dict.fromkeys(found))}

    @cached_property
    def _factors(self) -> Array:
        """(monomials, highest degree): rows of the constant and the unknowns."""
        factors = np.zeros((len(self.monomials), max(1, *map(len, self.monomials))), dtype=np.int64)
        for row, monomial in zip(factors, self.monomials, strict=True):
            row[: len(monomial)] = [self.monomials[name,] for name in monomial]
        return factors

    @cached_property
    def outcome_forms(self) -> Any:
        """Sparse (outcomes, monomials)."""
        from weighup.decisions.diagrams.elimination import as_rows

        return as_rows([outcome.utility for outcome in self.outcomes], self.monomials)

    @cached_property
    def program(self) -> Program:
        from weighup.decisions.diagrams.elimination import compiled  # tables start sooner without SciPy

        return compiled(self.network, self.terms, self.monomials)

    def expanded(self, samples: Array, factors: Array | None = None) -> Array:
        """(monomials, samples)."""
        factors = self._factors if factors is None else factors
        monomials = np.ones((len(factors), samples.shape[1]))
        for monomial, row in zip(monomials, factors.tolist(), strict=True):
            for factor in filter(None, row):
                monomial *= samples[factor - 1]
        return monomials

    def _plan(self, rows: Array) -> tuple[Array, Array]:
        """The forms of some outcomes over just the monomials that they hold, and those monomials."""
        if (plan := self._plans.get(rows.tobytes())) is None:
            forms = self.outcome_forms[rows]
            used = np.unique(forms.indices)
            plan = _remember(self._plans, rows.tobytes(), (forms[:, used].toarray(), self._factors[used]))
        return plan

    def features(self, samples: Array, rows: Array) -> Array:
        """The utilities of some outcomes."""
        forms, factors = self._plan(rows)
        return np.asarray(forms @ self.expanded(samples, factors))

    def unknowns_in(self, rows: Array) -> Array:
        return np.asarray(np.setdiff1d(self._plan(rows)[1], [0]) - 1)

    def best_for(self, monomials: Array) -> list[Strategy]:
        """A strategy for each column."""
        return [
            self._strategy(c, m) for c, m in zip(self.program.solve(monomials)[1], monomials.T, strict=True)
        ]

    def _strategy(self, code: int, monomials: Array) -> Strategy:
        known = self._strategies.get(code)
        return known or _remember(
            self._strategies, code, Strategy(self.network, self.program, monomials.copy())
        )

    def appraise(self, samples: Array, weights: Array, among: Appraisal | None = None) -> "StrategyAppraisal":
        monomials = self.expanded(samples)
        mean, (optimum, codes) = monomials @ weights, self.program.solve(monomials)
        if isinstance(among, StrategyAppraisal):
            strategies = among.plans
        else:
            codes, firsts, owners = np.unique(codes, return_index=True, return_inverse=True)
            commonest = np.argsort(-np.bincount(owners, weights), kind="stable")[:MOST_STRATEGIES]
            # A compromise can be best on average and best for no sample.
            found = self.best_for(mean[:, None]) + [
                self._strategy(codes[k], monomials[:, firsts[k]]) for k in commonest
            ]
            strategies = tuple({strategy.coefficients.tobytes(): strategy for strategy in found}.values())
        coefficients = np.array([strategy.coefficients for strategy in strategies])
        tie = 1e-10 * float((np.abs(coefficients) @ np.abs(mean)).max())
        return StrategyAppraisal(coefficients @ monomials, coefficients @ mean, optimum, tie, strategies)


@dataclass(frozen=True, eq=False)
class StrategyAppraisal(Appraisal):
    plans: Sequence[Strategy]

    def name(self, strategy: int) -> str:
        return self.plans[strategy].name


def _remember(memory: dict[Any, Any], key: Any, value: Any) -> Any:
    if len(memory) > MOST_REMEMBERED:
        memory.clear()
    memory[key] = value
    return value
