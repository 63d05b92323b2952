"""A problem: a decision, a prior, and what is known for sure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from weighup.beliefs.chain import Chain
from weighup.beliefs.polytope import uniform_weights
from weighup.beliefs.region import Region, Statement, lowest, region_of
from weighup.beliefs.weight_chains import RegionChain, SimplexChain
from weighup.decisions.base import Decision
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, Random
from weighup.questions.base import Catalogue
from weighup.questions.option_pairs import OptionPairs
from weighup.questions.tradeoffs import Swings, Tradeoffs


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(ABC):
    NOUN: ClassVar[str]
    GOALS: ClassVar[tuple[str, ...]]
    METHODS: ClassVar[tuple[str, ...]]
    CATALOGUES: ClassVar[Mapping[str, Callable[[Any], Catalogue]]]
    USUAL_QUESTIONS: ClassVar[tuple[str, ...]]

    decision: Decision
    title: str
    description: str = ""
    about: Mapping[str, str] = field(default_factory=dict)  # sources, date, funding, intended use
    notes: tuple[str, ...] = ()  # what the reader left out, and why
    document: Mapping[str, Any] = field(default_factory=dict)  # the problem file's content, for saving
    _catalogues: dict[str, Catalogue] = field(default_factory=dict, init=False, repr=False)

    def catalogue(self, kind: str) -> Catalogue:
        if kind not in self._catalogues:
            self._catalogues[kind] = self.CATALOGUES[kind](self.decision)
        return self._catalogues[kind]

    @property
    @abstractmethod
    def chain(self) -> Chain: ...

    @abstractmethod
    def always_best(self, strategy: int) -> bool:
        """Whether a strategy that is best for every sample is also best for everyone unsampled."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TableProblem(Problem):
    NOUN = "table"
    GOALS = ("choose", "rank", "sort", "measure")
    METHODS = ("auto", "valkenhoef")
    CATALOGUES: ClassVar[Mapping[str, Callable[[Any], Catalogue]]] = {
        "tradeoff": Tradeoffs,
        "options": OptionPairs,
        **{kind: partial(Swings, kind=kind) for kind in ("swing_order", "exact_swing", "interval_swing")},
    }
    USUAL_QUESTIONS = ("tradeoff",)

    decision: Table
    statements: tuple[Statement, ...] = ()

    @cached_property
    def region(self) -> Region:
        return region_of(self.statements, len(self.decision.criteria))

    @cached_property
    def chain(self) -> Chain:
        return RegionChain(self.region) if self.statements else SimplexChain(len(self.decision.criteria))

    def weights_given(self, statements: Sequence[Statement], size: int, random: Random) -> Array:
        """(criteria, size) samples of the prior under these statements, in place of the problem's own."""
        return uniform_weights(statements, len(self.decision.criteria), size, random).astype(np.float32)

    def always_best(self, strategy: int) -> bool:
        leads = self.decision.partial_values[strategy] - self.decision.partial_values
        threats = leads[np.argsort(leads.min(axis=1))]
        threats = threats[threats.min(axis=1) < -TIE]
        if not self.statements:
            return not len(threats)
        return all(lowest(self.region, lead) >= -TIE for lead in threats)
