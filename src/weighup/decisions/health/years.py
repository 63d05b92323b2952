"""A health model's output as a decision: the years that each strategy gives in each state."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weighup.decisions.base import Appraisal
from weighup.decisions.measurements import Cell, Draws, Measurement, mean_of
from weighup.decisions.outcomes import Outcome, OutcomeDecision, Unknown
from weighup.numerics import Array, Random, random_for

POOLED_NUMBERS = 2**24  # draws × cells: 64 MB
USUAL_DRAWS, FEWEST_DRAWS = 4096, 256  # they give a chance to within two points, and about six
TIE = 1e-9  # QALYs


@dataclass(frozen=True, eq=False)
class YearsAppraisal(Appraisal):
    names: Sequence[str]

    def name(self, strategy: int) -> str:
        return self.names[strategy]


@dataclass(frozen=True, eq=False)
class Years(OutcomeDecision):
    """Values are in QALYs. They are linear in the years, so questions need only the cells' means."""

    strategies: tuple[str, ...]
    elicited: tuple[Unknown, ...]
    outcomes: tuple[Outcome, ...]
    cells: Sequence[Sequence[Cell]]  # (strategies, outcomes)

    @property
    def first_options(self) -> tuple[str, ...]:
        return self.strategies

    @cached_property
    def means(self) -> Array:
        """(strategies, outcomes)."""
        return np.array([[mean_of(cell) for cell in row] for row in self.cells])

    @cached_property
    def forms(self) -> Array:
        """(strategies, monomials)."""
        return np.asarray(self.means @ self.model.outcome_forms.toarray())

    @cached_property
    def is_uncertain(self) -> bool:
        return any(isinstance(cell, Measurement) for row in self.cells for cell in row)

    @property
    def solving_work(self) -> int:
        return len(self.model.monomials) + self.forms.size // 20

    def optimum(self, monomials: Array) -> Array:
        return np.asarray((self.forms @ monomials).max(axis=0))

    def appraise(self, samples: Array, weights: Array, among: Appraisal | None = None) -> YearsAppraisal:
        monomials = self.model.expanded(samples)
        values, centre = self.forms @ monomials, monomials @ weights
        means = self.forms @ centre
        return YearsAppraisal(values, means, values.max(axis=0), TIE, self.forms, centre, self.strategies)

    def drawn_values(self, samples: Array, random: Random) -> Array:
        """(strategies, samples): each sample meets its own draw of the years."""
        utilities = self.model.features(samples, np.arange(len(self.outcomes)))
        picks = np.resize(random.permutation(self._pool.shape[2]), samples.shape[1])
        return np.array([(years[:, picks] * utilities).sum(axis=0) for years in self._pool])

    @cached_property
    def _pool(self) -> Array:
        """(strategies, outcomes, draws). Given draws stay in step, and other cells are independent."""
        own = [len(cell.draws) for row in self.cells for cell in row if isinstance(cell, Draws)]
        size = min(max([USUAL_DRAWS, *own]), max(FEWEST_DRAWS, POOLED_NUMBERS // self.means.size))
        random = random_for(0, 0, "years")
        picks = np.resize(random.permutation(max(own, default=1)), size)
        pool = np.empty((*self.means.shape, size), dtype=np.float32)
        for strategy, row in enumerate(self.cells):
            for outcome, cell in enumerate(row):
                if isinstance(cell, Draws):
                    pool[strategy, outcome] = cell.draws[picks]
                elif isinstance(cell, Measurement):
                    pool[strategy, outcome] = cell.draw(size, random)
                else:
                    pool[strategy, outcome] = cell
        return pool
