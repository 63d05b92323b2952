"""Everything that `analyze` reports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, cast

import numpy as np

from weighup.analysis.diagram_evidence import (
    FEWEST_DRAWS,
    MOST_DRAWS,
    affordable_draws,
    drawn_lanes,
    often_best,
)
from weighup.analysis.entropy import Entropy, Problematic
from weighup.analysis.explanation import EVIDENCE_DRAWS, drawn_years, people_for_draws, table_draws
from weighup.analysis.smaa import Smaa
from weighup.analysis.standings import ListedStandings, Standings
from weighup.beliefs.belief import Belief
from weighup.decisions.base import Decision
from weighup.decisions.diagrams.diagram import Diagram, StrategyAppraisal
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.evidence import evidence_of
from weighup.decisions.health.years import Years
from weighup.decisions.table import Table
from weighup.numerics import effective_size

USUAL_STRATEGIES = 4  # that a diagram's analysis has to value in every draw


@dataclass(frozen=True, eq=False)
class Overview:
    names: Sequence[str]
    standings: Standings
    entropy: Entropy
    error: float  # any share here is within this of the truth, 19 times in 20

    def to_dict(self) -> dict[str, Any]:
        standings = self.standings
        leaders = [self.names[row] for row in standings.leaders]
        return {
            "rank_acceptability": dict(zip(self.names, standings.rank_acceptability.tolist(), strict=True)),
            "entropy": self.entropy.bits,
            "sample_too_small": self.entropy.sample_too_small,
            "pairwise_winning": _labelled(leaders, leaders, standings.pairwise_winning),
            "samples": standings.size,
            "monte_carlo_error": self.error,
        }


@dataclass(frozen=True, eq=False)
class DiagramOverview(Overview):
    plans: Sequence[Strategy]  # one for each name


@dataclass(frozen=True, eq=False)
class TableOverview(Overview):
    standings: Smaa

    def to_dict(self) -> dict[str, Any]:
        smaa, table = self.standings, self.standings.table
        common = super().to_dict()
        ranks = common["rank_acceptability"]
        never = [0.0] * smaa.rank_acceptability.shape[1]  # for an option that is ruled out
        winners = [table.options[row] for row in smaa.winners]
        sorting = None
        if table.categories:
            sorting = _labelled(table.options, table.categories.names, smaa.category_acceptability)
        return common | {
            "rank_acceptability": {option: ranks.get(option, never) for option in table.listed_options},
            "central_weights": _labelled(winners, table.unknowns, smaa.central_weights),
            "confidence_factors": dict(zip(winners, smaa.confidence_factors.tolist(), strict=False)),
            "category_acceptability": sorting,
            "dominated": smaa.dominated,
            "ruled_out": dict(table.ruled_out),
        }


@singledispatch
def overview_of(
    decision: Decision, belief: Belief, goal: str, seed: int, draws: int | None = None
) -> Overview:
    """On the belief's own samples, so that its chances are those of a result.

    If some figures are uncertain, `draws` is how often to draw them, in place of as often as a result does.
    """
    raise NotImplementedError(type(decision))


@overview_of.register
def _diagram_overview(
    diagram: Diagram, belief: Belief, goal: str, seed: int, draws: int | None = None
) -> Overview:
    if diagram.uncertainty:
        return _drawn_overview(diagram, belief, seed, draws)
    appraisal = belief.appraisal
    assert isinstance(appraisal, StrategyAppraisal)
    regrets = appraisal.regret(np.arange(len(appraisal.means)))
    values = (-regrets / (regrets.max(axis=0) + appraisal.tie + 1e-300)).astype(np.float32)
    standings = ListedStandings(values, outdone=appraisal.wins.sum(axis=0) == 0, weights=belief.weights)
    entropy = Entropy.of(appraisal.codes, belief.weights)
    names = [plan.name for plan in appraisal.plans]
    return DiagramOverview(names, standings, entropy, _error(belief, standings), appraisal.plans)


def _drawn_overview(diagram: Diagram, belief: Belief, seed: int, draws: int | None) -> Overview:
    """Each person meets their own draw of the uncertain figures."""
    if draws:
        affordable = draws * affordable_draws(diagram, USUAL_STRATEGIES) // MOST_DRAWS
        draws = min(draws, max(affordable, FEWEST_DRAWS))
    lanes = drawn_lanes(diagram, belief, seed, draws)
    found = often_best(lanes)
    regrets = lanes.optimum - np.array(list(found.values()))
    wins = regrets <= lanes.tie
    values = np.where(wins, 0, -regrets / (regrets.max(axis=0) + lanes.tie + 1e-300)).astype(np.float32)
    outdone = ~wins.any(axis=0)
    # Strategies that are not listed are rare, so each is taken to be best only once.
    codes = np.where(outdone, len(found) + np.arange(len(lanes)), wins.argmax(axis=0))
    standings = ListedStandings(values, outdone=outdone)
    names = [plan.name for plan in found]
    return DiagramOverview(names, standings, Entropy.of(codes), _error(belief, standings), list(found))


@overview_of.register
def _years_overview(years: Years, belief: Belief, goal: str, seed: int, draws: int | None = None) -> Overview:
    if years.is_uncertain:
        values = drawn_years(years, people_for_draws(belief, draws or EVIDENCE_DRAWS, seed), seed)
        weights = None
    else:
        values = belief.appraisal.values
        weights = belief.weights
    regrets = values.max(axis=0) - values
    standings = Standings((-regrets / (regrets.max(axis=0) + 1e-6)).astype(np.float32), weights=weights)
    entropy = Entropy.of(values.argmax(axis=0), weights)
    return Overview(years.strategies, standings, entropy, _error(belief, standings))


@overview_of.register
def _table_overview(table: Table, belief: Belief, goal: str, seed: int, draws: int | None = None) -> Overview:
    evidence = evidence_of(table)
    if table.uncertain:
        smaa = Smaa.of(table, people_for_draws(belief, draws or table_draws(table), seed), evidence, seed)
    else:
        smaa = Smaa(belief.appraisal.values, table, belief.samples, evidence, seed, weights=belief.weights)
    entropy = smaa.entropy("choose" if goal == "measure" else cast(Problematic, goal))
    return TableOverview(table.options, smaa, entropy, _error(belief, smaa))


def _error(belief: Belief, standings: Standings) -> float:
    """Drawing the figures many times for each sample of the values does not add to those samples."""
    size: float = standings.size
    if belief.decision.model.names:
        size = min(size, effective_size(belief.weights))
    return 1.96 * math.sqrt(0.25 / size)


def _labelled(rows: Any, columns: Any, numbers: Any) -> dict[str, dict[str, float]]:
    return {
        row: dict(zip(columns, line, strict=True)) for row, line in zip(rows, numbers.tolist(), strict=True)
    }
