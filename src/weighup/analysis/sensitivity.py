"""What would change a result, and how wrong it could be."""

from dataclasses import dataclass

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.beliefs.region import lowest
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.evidence import Evidence
from weighup.decisions.table import Table
from weighup.numerics import Array, random_for
from weighup.problem import TableProblem

GRID = 401


def switching_levels(table: Table, belief: Belief, best: int, rival: int) -> list[float | None]:
    """For each criterion, the level at which `best` would tie with `rival` on average, if any."""
    lead, levels = belief.appraisal.means[best] - belief.appraisal.means[rival], []
    for criterion, value, weight in zip(table.criteria, table.partial_values[best], belief.mean, strict=True):
        level = criterion.level_at(value - lead / weight) if weight > 1e-9 else None
        # A label or a price cannot cross zero, nor a proportion pass 1.
        low = 0 if min(criterion.knots) >= 0 else -np.inf
        high = 1 if criterion.percent and max(criterion.knots) <= 1 else np.inf
        levels.append(level if level is not None and low <= level <= high else None)
    return levels


def switching_utilities(
    diagram: Diagram, belief: Belief, unknowns: Array
) -> list[tuple[float | None, float | None]]:
    """How low and how high each can go, the others at their means, before the best strategy changes."""
    found = []
    for unknown in unknowns:
        grid, people = (
            np.linspace(diagram.ranges[0, unknown], diagram.ranges[1, unknown], GRID),
            np.tile(belief.mean[:, None], GRID + 1),
        )
        people[unknown, 1:] = grid
        codes = diagram.program.solve(diagram.expanded(people))[1]
        other = grid[codes[1:] != codes[0]]
        below, above = other[other < belief.mean[unknown]], other[other > belief.mean[unknown]]
        found.append((float(below.max()) if len(below) else None, float(above.min()) if len(above) else None))
    return found


def evidence_values(table: Table, belief: Belief, seed: int) -> dict[str, float]:
    """What it would gain to know one criterion's cells exactly, for someone whose weights are known."""
    random, evidence = random_for(seed, 0, "evidence values"), Evidence(table, seed)
    samples = belief.unweighted(
        int(np.clip(2e8 / len(table.uncertain) / len(table.criteria), 200, 10_000)), random
    )
    partial, gains = table.partial_values.astype(np.float32), {}
    means = partial @ samples
    for criterion in sorted({criterion for _, criterion, _ in table.uncertain}):
        alone = samples * (np.arange(len(samples)) == criterion)[:, None]
        values = means + evidence.values(alone, random) - partial @ alone
        favoured = values[means.argmax(axis=0), np.arange(samples.shape[1])]
        gains[table.unknowns[criterion]] = float((values.max(axis=0) - favoured).mean())
    return gains


@dataclass(frozen=True)
class Regrets:
    mean: float
    one_in_twenty: float
    one_in_a_thousand: float

    @classmethod
    def of(cls, belief: Belief, best: int) -> "Regrets":
        regret = belief.appraisal.regret(best)
        tails = np.quantile(regret, [0.95, 0.999], weights=belief.weights, method="inverted_cdf")
        return cls(float(regret @ belief.weights), *tails.tolist())


def worst_regret(problem: TableProblem, best: int) -> float:
    """Over all weights that the statements allow, whatever the answers were."""
    leads, worst = problem.decision.partial_values[best] - problem.decision.partial_values, 0.0
    for lead in leads[np.argsort(leads.min(axis=1))]:
        if -lead.min() <= worst:
            break
        worst = max(worst, -(lowest(problem.region, lead) if problem.statements else lead.min()))
    return float(worst)
