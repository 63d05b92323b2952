"""Why one strategy leads, and how much of the remaining doubt is the evidence's."""

from dataclasses import dataclass

import numpy as np

from weighup.analysis.smaa import Smaa
from weighup.beliefs.belief import Belief
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.evidence import Evidence
from weighup.decisions.health.years import Years
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, random_for

EVIDENCE_DRAWS = 10_000  # a chance is then within one point


def gap_shares(table: Table, belief: Belief, best: int, rival: int) -> Array:
    """What each criterion adds to the mean lead of `best` over `rival`, on the stated scale."""
    worths = belief.samples @ (belief.weights / belief.unit)
    leads = worths * (table.shares[best] - table.shares[rival])
    return np.bincount(table.model.owners, leads)


def agreed_gaps(table: Table, belief: Belief, one: int, other: int) -> Array:
    """Whether it is clear which option does better on each criterion. In matters of taste it may not be."""
    leads = table.shares[one] - table.shares[other]
    agreed = np.ones(len(table.criteria), dtype=bool)
    for column, rows in enumerate(table.model.rows):
        if not table.criteria[column].ordered:
            agreed[column] = abs(belief.average(np.sign(leads[rows] @ belief.samples[rows]))) >= 0.5
    return agreed


@dataclass(frozen=True)
class EvidenceDoubt:
    chance_best: float  # that the option is best, given doubt about both values and measurements
    loss: float  # what perfect measurements would gain, on top of perfect answers

    @classmethod
    def of(
        cls, values: Array, best: int, favoured: Array, tie: float, unit: Array | float = 1
    ) -> "EvidenceDoubt":
        """`values` is (strategies, samples), each sample under its own draw of the evidence.

        The strategy that each sample favours on the mean evidence meets the same draws, which cancels most
        of the noise.
        """
        optimum = values.max(axis=0)
        regrets = optimum - values[favoured, np.arange(len(favoured))]
        return cls(float((values[best] >= optimum - tie).mean()), float((regrets / unit).mean()))


def people_for_draws(belief: Belief, draws: int, seed: int) -> Array:
    """(rows, draws) equally likely samples. A result and its analysis share them, so their chances agree."""
    return belief.unweighted(draws, random_for(seed, 0, "evidence doubt"))


def table_draws(table: Table) -> int:
    """How many draws of its uncertain cells a table can afford."""
    return EVIDENCE_DRAWS if len(table.uncertain) < 20_000 else 2_000


def evidence_doubt(table: Table, evidence: Evidence, belief: Belief, best: int, seed: int) -> EvidenceDoubt:
    """For a table with uncertain cells."""
    samples = people_for_draws(belief, table_draws(table), seed)
    favoured = table.values(samples).argmax(axis=0)
    values = Smaa.of(table, samples, evidence, seed).values
    return EvidenceDoubt.of(values, best, favoured, TIE, table.model.unit(samples))


def drawn_years(years: Years, people: Array, seed: int) -> Array:
    """(strategies, people): each person's values under their own draw of the years."""
    return years.drawn_values(people, random_for(seed, 0, "years analysis"))


def outcome_chances(diagram: Diagram, strategy: Strategy) -> Array:
    """The chance of each of the diagram's outcomes."""
    chances = np.zeros(len(diagram.outcomes))
    for row, outcome in enumerate(diagram.outcomes):
        if outcome.cells is not None:
            chances[row] = strategy.chances(outcome.scope).ravel()[outcome.cells].sum()
    return chances
