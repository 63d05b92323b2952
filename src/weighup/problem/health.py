"""Problems whose unknowns are the utilities of health states."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from weighup.beliefs.spaces import PlainSpace
from weighup.beliefs.unusual import with_wider_groups
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.health.states import elicited_rows, is_burden
from weighup.decisions.health.years import Years
from weighup.problem.diagrams import DiagramProblem
from weighup.problem.outcomes import OutcomeProblem

USUAL_HORIZON = 10.0  # years, as is customary in time trade-offs
FREQUENT = 3  # times; a burden that comes more often is asked about in bulk


@dataclass(frozen=True, eq=False, kw_only=True)
class HealthProblem(OutcomeProblem):
    """Its values are QALYs."""

    NOUN = "problem of health states"
    METHODS: ClassVar[tuple[str, ...]] = ("auto",)
    # The prior is so wide that a careful person's true loss is a fraction of the stated one.
    STOPPING_SHARE = 0.155
    MOST_LEFT = 1 / 12  # nobody would say that more than a month in full health hardly matters
    FEWEST_ANSWERS = 2  # one state often settles it, and one slip must not

    horizon: float = USUAL_HORIZON  # the years that a time trade-off is about
    period: str = ""  # that the model covers, in words
    usual_ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # where any is stated
    moments: Mapping[str, tuple[float, float | None]] = field(default_factory=dict)  # a mean, perhaps an sd

    @property
    def usual_questions(self) -> tuple[str, ...]:
        return ("time_tradeoff",)

    @property
    def _are_burdens(self) -> list[bool]:
        return [is_burden(self.decision.outcomes[row]) for row in elicited_rows(self.decision)]

    def times(self, name: str) -> float:
        """How often a burden comes in a question: about as often as under the strategy with most."""
        return 1.0

    def usual_range(self, name: str) -> tuple[float, float]:
        """Where nearly everyone's utility lies. A burden that comes often is taken to be a small one."""
        if name in self.usual_ranges:
            return self.usual_ranges[name]
        is_a_burden = is_burden(self.decision.outcomes[self.decision.index[name]])
        return (-min(1.0, FREQUENT / self.times(name)), 0.0) if is_a_burden else (-1.0, 1.0)

    @cached_property
    def space(self) -> PlainSpace:
        from weighup.beliefs.health_prior import health_groups, health_link  # tables start without SciPy
        from weighup.beliefs.utility_chain import UtilityChain

        values = self.decision.model
        if not values.names:
            return super().space
        if self.prior:
            # No groups are added near a dissenting corner. At -1, a few would outweigh everyone else.
            prior = self.prior if self.classic else with_wider_groups(self.prior)
            return PlainSpace(values, UtilityChain.of(values, prior, self.allowed))
        link = health_link(list(map(self.usual_range, values.names)), self._are_burdens)
        stated = {values.names.index(name): each for name, each in self.moments.items()}
        groups = health_groups(link, stated, as_stated=self.classic)
        return PlainSpace(values, UtilityChain(values, (groups, groups.covariance_of), link, self.allowed))


@dataclass(frozen=True, eq=False, kw_only=True)
class YearsProblem(HealthProblem):
    """From a health model's output."""

    decision: Years

    def times(self, name: str) -> float:
        most = float(self.decision.means[:, self.decision.index[name]].max())
        return float(f"{most:.1g}") if most > FREQUENT else 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class HealthDiagramProblem(HealthProblem, DiagramProblem):
    """A diagram that counts QALYs."""

    decision: Diagram
