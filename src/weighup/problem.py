"""A problem: a decision, a prior, and what is known for sure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from weighup.beliefs.chain import Chain
from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.polytope import uniform_weights
from weighup.beliefs.priors import Prior
from weighup.beliefs.region import Region, Statement, lowest, region_of
from weighup.beliefs.weight_chains import PriorChain, RegionChain, SimplexChain
from weighup.decisions.base import Decision
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, Random, random_for
from weighup.questions.base import Catalogue
from weighup.questions.gambles import Gambles
from weighup.questions.option_pairs import OptionPairs
from weighup.questions.tradeoffs import Swings, Tradeoffs

Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Parameter:
    """A fact about the person, such as their age, that the problem's figures depend on."""

    value: float | str
    choices: tuple[str, ...] = ()
    low: float = -np.inf
    high: float = np.inf
    description: str = ""
    offer: tuple[tuple[str, str], ...] = ()  # (label, value) choices for a patient to pick from


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(ABC):
    NOUN: ClassVar[str]
    UNKNOWNS: ClassVar[str]
    GOALS: ClassVar[tuple[str, ...]]
    METHODS: ClassVar[tuple[str, ...]]
    QUESTIONS: ClassVar[tuple[str, ...]]
    USUAL_QUESTIONS: ClassVar[tuple[str, ...]]

    decision: Decision
    title: str
    prior: Prior | None = None  # None is uniform
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    description: str = ""
    about: Mapping[str, str] = field(default_factory=dict)  # sources, date, funding, intended use
    notes: tuple[str, ...] = ()  # what the reader left out, and why
    document: Mapping[str, Any] = field(default_factory=dict)  # the problem file's content, for saving
    _kept: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def kept(self, key: str, make: Callable[[], Kept]) -> Kept:
        """Work that every interview on this problem can share."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]  # type: ignore[no-any-return]

    def catalogue(self, kind: str) -> Catalogue:
        return self.kept(kind, lambda: self._catalogue(kind))

    def draw(self, size: int, random: Random) -> Array:
        """(unknowns, size) people from the prior."""
        return self.chain.samples(self.chain.start(size, random))

    @abstractmethod
    def _catalogue(self, kind: str) -> Catalogue: ...

    @property
    @abstractmethod
    def chain(self) -> Chain: ...

    @abstractmethod
    def always_best(self, strategy: int) -> bool:
        """Whether a strategy that is best for every sample is also best for everyone unsampled."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TableProblem(Problem):
    NOUN, UNKNOWNS = "table", "weights"
    GOALS = ("choose", "rank", "sort", "measure")
    METHODS = ("auto", "valkenhoef")
    QUESTIONS = ("tradeoff", "options", "swing_order", "exact_swing", "interval_swing")
    USUAL_QUESTIONS = ("tradeoff",)

    decision: Table
    statements: tuple[Statement, ...] = ()

    def _catalogue(self, kind: str) -> Catalogue:
        if kind == "options":
            return OptionPairs(self.decision)
        return (Tradeoffs if kind == "tradeoff" else Swings)(self.decision, kind)

    @cached_property
    def region(self) -> Region:
        return region_of(self.statements, len(self.decision.criteria))

    @cached_property
    def chain(self) -> Chain:
        return self._chain(self.statements)

    def _chain(self, statements: Sequence[Statement]) -> Chain:
        criteria = len(self.decision.criteria)
        uniform = RegionChain(region_of(statements, criteria)) if statements else SimplexChain(criteria)
        return PriorChain(uniform, self.prior) if self.prior and criteria > 1 else uniform

    def weights_given(self, statements: Sequence[Statement], size: int, random: Random) -> Array:
        """(criteria, size) samples of the prior under these statements, in place of the problem's own."""
        if self.prior:
            chain = self._chain(statements)
            return chain.samples(chain.start(size, random))
        return uniform_weights(statements, len(self.decision.criteria), size, random).astype(np.float32)

    def always_best(self, strategy: int) -> bool:
        leads = self.decision.partial_values[strategy] - self.decision.partial_values
        threats = leads[np.argsort(leads.min(axis=1))]
        threats = threats[threats.min(axis=1) < -TIE]
        if not self.statements:
            return not len(threats)
        return all(lowest(self.region, lead) >= -TIE for lead in threats)


@dataclass(frozen=True, eq=False, kw_only=True)
class DiagramProblem(Problem):
    NOUN, UNKNOWNS = "diagram", "utilities"
    GOALS = ("choose", "measure")
    METHODS = ("auto", "chajewska")
    QUESTIONS = USUAL_QUESTIONS = ("chained_gamble", "standard_gamble")

    decision: Diagram
    orderings: Array = field(default_factory=lambda: np.zeros((0, 2), dtype=int))  # (lower, higher) unknowns

    def _catalogue(self, kind: str) -> Catalogue:
        make = Gambles.chained if kind == "chained_gamble" else Gambles.standard
        return make(self.decision, self.draw(400, random_for(0, 0, "gambles")))

    @cached_property
    def stated_prior(self) -> Prior:
        count = len(self.decision.unknowns)
        nobody = Gaussians(np.zeros(0), np.zeros((0, count)), np.zeros((0, count, count)))
        return self.prior or Prior(
            self.UNKNOWNS, self.decision.unknowns, self.decision.ranges, False, nobody, 1.0
        )

    @cached_property
    def chain(self) -> Chain:
        from weighup.beliefs.utility_chain import UtilityChain  # tables start sooner without SciPy

        return UtilityChain(self.decision, self.stated_prior, self.orderings)

    def always_best(self, strategy: int) -> bool:
        """Tries people far outside the prior: utilities spread evenly, and at the ends of their ranges."""
        diagram, random = self.decision, random_for(0, 0, "extremes")
        unit = random.random((len(diagram.unknowns), 2000))
        unit[:, 1000:] = unit[:, 1000:].round()
        people = diagram.ranges[0, :, None] + unit * np.diff(diagram.ranges, axis=0).T
        people = people[:, (people[self.orderings[:, 0]] <= people[self.orderings[:, 1]]).all(axis=0)]
        people = np.hstack([self.draw(100, random), people])
        appraisal = diagram.appraise(people, np.full(people.shape[1], 1 / people.shape[1]))
        return bool(appraisal.wins.all(axis=1).any())
