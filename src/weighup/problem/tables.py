"""A problem whose options have levels on some criteria."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np

from weighup.beliefs.chain import Chain
from weighup.beliefs.curve_fitting import fitted_curves
from weighup.beliefs.curved_space import CurvedSpace
from weighup.beliefs.lopsided import LopsidedChain, Reach
from weighup.beliefs.polytope import uniform_weights
from weighup.beliefs.priors import Prior
from weighup.beliefs.region import Region, Statement, lowest, region_of
from weighup.beliefs.spaces import PlainSpace, Space
from weighup.beliefs.tree_weights import lopsided_shares, tree_chain, uniform_shares
from weighup.beliefs.unusual import with_unusual_weights
from weighup.beliefs.weight_chains import PriorChain, uniform_chain
from weighup.decisions.base import Appraisal
from weighup.decisions.evidence import Evidence, evidence_of
from weighup.decisions.table import TIE, Table
from weighup.errors import InputError, listed
from weighup.numerics import Array, Random
from weighup.problem.base import Problem
from weighup.values.criteria import Criterion
from weighup.values.tree import ValueTree

UNUSUAL_CURVES = 0.1  # the least share of people whose curves are unlike those learned
USUAL_STAKE = 0.265  # of a table with five criteria, as a share of what its options' spans are worth
ROUNDING = 1e-12  # of partial values


@dataclass(frozen=True, eq=False, kw_only=True)
class TableProblem(Problem):
    NOUN = "table"
    GOALS: ClassVar[tuple[str, ...]] = ("choose", "rank", "sort", "measure")
    METHODS: ClassVar[tuple[str, ...]] = ("auto", "valkenhoef")

    decision: Table

    def made_classic(self) -> Self:
        if tastes := [criterion.name for criterion in self.decision.criteria if not criterion.ordered]:
            raise InputError(
                f"the classic model needs a worst and a best level, and there are none for {listed(tastes)}; "
                "state values, or use the default model and method"
            )
        return replace(self, classic=True, decision=replace(self.decision, classic=True))

    def for_any_figures(self) -> Self | None:
        """A table's steps follow its cells. With no options, they run across each range."""
        table = self.decision
        if not table.options:
            return None
        return replace(self, decision=replace(table, options=(), columns=((),) * len(table.criteria)))

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.decision.criteria

    @property
    def usual_questions(self) -> tuple[str, ...]:
        return ("options",) if len(self.criteria) == 1 else ("tradeoff",)

    @property
    def usual_stake(self) -> float | None:
        if self.decision.classic:
            return None
        # With few criteria the options differ more, since there is less to even them out.
        return float(USUAL_STAKE * (5 / np.clip(len(self.decision.criteria), 3, 8)) ** 0.6)

    @property
    def evidence(self) -> Evidence:
        return evidence_of(self.decision)

    @cached_property
    def region(self) -> Region:
        return region_of(self.statements, len(self.decision.criteria))

    @cached_property
    def space(self) -> Space:
        values, prior = self.decision.model, self.prior
        if self.decision.classic:
            return PlainSpace(values, self._chain(self.statements, prior))
        if prior:
            prior = with_unusual_weights(prior, np.array([steps.width for steps in values.steps]))
            curves = fitted_curves(values.steps, prior.curves)
            return CurvedSpace(
                values,
                self._chain(self.statements, prior),
                curves,
                anchored=True,
                broad=max(prior.broad, UNUSUAL_CURVES) if prior.curves else 0.0,
            )
        curves = fitted_curves(values.steps, {})
        return CurvedSpace(values, self._lopsided_chain(), curves, anchored=bool(self.statements))

    @property
    def _weighing_tree(self) -> ValueTree | None:
        """The tree that the prior follows. A stated or learned prior says for itself what leaves weigh."""
        return self.decision.tree if len(self.decision.criteria) > 1 and not self.prior else None

    def _lopsided_chain(self) -> Chain:
        reaches = [Reach.of(steps) for steps in self.decision.model.steps]
        if tree := self._weighing_tree:
            return tree_chain(tree, self.statements, partial(lopsided_shares, reaches))
        return LopsidedChain(reaches, self.statements, self.region if self.statements else None)

    def _chain(self, statements: Sequence[Statement], prior: Prior | None) -> Chain:
        if tree := self._weighing_tree:
            return tree_chain(tree, statements, uniform_shares)
        criteria = len(self.decision.criteria)
        uniform = uniform_chain(statements, criteria)
        return PriorChain(uniform, prior) if prior and criteria > 1 else uniform

    def weights_given(self, statements: Sequence[Statement], size: int, random: Random) -> Array:
        """(criteria, size) samples of the prior under these statements, in place of the problem's own."""
        if self.prior or self._weighing_tree:
            chain = self._chain(statements, self.prior)
            return chain.samples(chain.start(size, random))
        return uniform_weights(statements, len(self.decision.criteria), size, random).astype(np.float32)

    def always_best(self, appraisal: Appraisal) -> bool:
        return self.never_negative(self.decision.least_leads(int(appraisal.means.argmax())))

    def never_negative(self, leads: Array) -> bool:
        """Whether each of (leads, criteria), times the weights, is at least 0 for everyone allowed."""
        threats = leads[np.argsort(leads.min(axis=1))]
        threats = threats[threats.min(axis=1) < -ROUNDING]
        if not self.statements:
            return not len(threats)
        return all(lowest(self.region, lead) >= -TIE * min(1, -lead.min()) for lead in threats)
