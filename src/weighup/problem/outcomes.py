"""A problem whose strategies lead to outcomes, with utilities to elicit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from weighup.beliefs.allowed import Allowed
from weighup.beliefs.dissent import dissenting_groups, strongest_dissent
from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.priors import Prior
from weighup.beliefs.spaces import PlainSpace
from weighup.beliefs.unusual import cautious_groups, with_broad_share
from weighup.decisions.base import Appraisal
from weighup.decisions.outcomes import OutcomeDecision
from weighup.numerics import random_for
from weighup.problem.base import Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class OutcomeProblem(Problem):
    GOALS = ("choose", "measure")

    decision: OutcomeDecision

    @property
    def settable_unknowns(self) -> tuple[str, ...]:
        return self.decision.unknowns

    @cached_property
    def allowed(self) -> Allowed:
        return Allowed.of(self.decision.unknowns, self.decision.model.ranges, self.statements)

    @cached_property
    def stated_prior(self) -> Prior:
        """Without one, everyone is in the broad share."""
        if self.prior:
            return self.prior
        model = self.decision.model
        count = len(model.names)
        nobody = Gaussians(np.zeros(0), np.zeros((0, count)), np.zeros((0, count, count)))
        return Prior(model.ESTIMATES, model.names, model.ranges, skewed=False, groups=nobody, broad=1.0)

    @cached_property
    def space(self) -> PlainSpace:
        from weighup.beliefs.utility_chain import UtilityChain  # tables start sooner without SciPy

        values, prior = self.decision.model, self.stated_prior
        if self.classic or not values.names:
            return PlainSpace(values, UtilityChain.of(values, prior, self.allowed))
        prior = with_broad_share(prior)
        ordinary = PlainSpace(values, UtilityChain.of(values, prior, self.allowed))
        people = ordinary.draw(1000, random_for(0, 0, "dissent"))
        found = [
            cautious_groups(prior, self.decision.least_risk),
            dissenting_groups(self.decision, self.allowed, people, prior.skewed),
        ]
        if not (unusual := [groups for groups in found if groups]):
            return ordinary
        prior = replace(prior, unusual=Gaussians.joined(unusual))
        return PlainSpace(values, UtilityChain.of(values, prior, self.allowed))

    def always_best(self, appraisal: Appraisal) -> bool:
        usual = appraisal.forms[appraisal.means.argmax()]
        _, is_proved = strongest_dissent(self.decision, self.allowed, usual)
        return is_proved
