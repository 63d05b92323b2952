"""What would change a result, and how wrong it could be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from weighup.beliefs.belief import Belief
from weighup.beliefs.region import lowest
from weighup.decisions.diagrams.strategies import Strategy
from weighup.decisions.evidence import evidence_of
from weighup.decisions.health.states import exposures
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, random_for
from weighup.problem import DiagramProblem, TableProblem, YearsProblem
from weighup.values.steps import Steps

GRID, ZOOMS = 201, 4  # each zoom searches one step of the last grid
EVIDENCE_WORK = 2e9  # draws × shares × criteria, for the values of all the evidence
FEWEST_DRAWS, MOST_DRAWS = 200, 10_000  # whatever that work would allow


class CellSwitch(NamedTuple):
    """A change in one cell that takes a rival level with the best option, on the learned curves."""

    criterion: int
    option: int  # whose cell it is
    rival: int
    level: float  # for labels, the first at which the rival is level or ahead
    distance: float  # as a share of the stretch that the options cover


def worsening_switches(table: Table, belief: Belief, best: int, rival: int) -> list[CellSwitch | None]:
    """For each criterion, how bad the cell of `best` must become for `rival` to draw level, if it can."""
    columns = range(len(table.criteria))
    return [
        _cell_switch(table, belief, column, best, np.array([rival]), is_rivals_cell=False)
        for column in columns
    ]


def improving_switches(table: Table, belief: Belief, best: int) -> list[CellSwitch | None]:
    """For each criterion, the least improvement in another option's cell that draws it level with `best`."""
    order = np.argsort(-belief.appraisal.means, kind="stable")
    rivals = order[order != best]
    columns = range(len(table.criteria))
    return [_cell_switch(table, belief, column, best, rivals, is_rivals_cell=True) for column in columns]


def nearest(switches: Iterable[CellSwitch | None]) -> CellSwitch | None:
    """The one that needs the least change."""
    return min(filter(None, switches), key=lambda switch: switch.distance, default=None)


def _cell_switch(
    table: Table, belief: Belief, column: int, best: int, rivals: Array, *, is_rivals_cell: bool
) -> CellSwitch | None:
    """The nearest switch to any of the rivals; the first, of those that tie."""
    steps, rows = table.model.steps[column], table.model.rows[column]
    criterion, worths, means = steps.criterion, belief.mean[rows], belief.appraisal.means
    options = rivals if is_rivals_cell else np.full(len(rivals), best)
    leads = means[best] - means[rivals]
    needed = (table.shares[:, rows] @ worths)[options] + (leads if is_rivals_cell else -leads)
    levels = _levels_worth(steps, worths, needed)
    # A label or a price cannot cross zero, nor a proportion pass 1.
    low = 0 if min(criterion.knots) >= 0 else -np.inf
    high = 1 if criterion.percent and max(criterion.knots) <= 1 else np.inf
    possible = (low <= levels) & (levels <= high)
    if not possible.any():
        return None
    levels, options, rivals = levels[possible], options[possible], rivals[possible]
    if criterion.labels:
        levels = np.ceil(levels - 1e-9) if is_rivals_cell else np.floor(levels + 1e-9)
    distances = np.abs(criterion.value(levels) - table.partial_values[options, column]) / steps.width
    least = distances.argmin()
    level = float(levels[least]) + 0.0  # adding zero takes the sign off -0.0
    return CellSwitch(column, int(options[least]), int(rivals[least]), level, float(distances[least]))


def _levels_worth(steps: Steps, worths: Array, needed: Array) -> Array:
    """The levels with these worths on one curve, from a range below the worst up to the best; else NaN."""
    places = np.concatenate([[min(-1, steps.knots[0])], steps.knots])
    heights = steps.shares(places) @ worths
    # Where the options do not differ, a worth is out of all proportion to the stakes, and says nothing.
    if not (steps.criterion.ordered and steps.decides) or np.ptp(heights) < 1e-9:
        return np.full(len(needed), np.nan)
    levels = steps.criterion.levels_at(np.interp(needed, heights, places))
    return np.where((heights[0] <= needed) & (needed <= heights[-1] + 1e-9), levels, np.nan)


class WeightSwitch(NamedTuple):
    weight: float
    rival: int  # that becomes best there


def switching_weights(
    table: Table, belief: Belief, best: int, columns: Sequence[int], weight: float
) -> tuple[WeightSwitch | None, WeightSwitch | None]:
    """How low and how high the mean `weight` of these criteria together can go before `best` is overtaken.

    The curves keep their shapes and the other weights their proportions, so each lead is a straight line.
    """
    if not TIE < weight < 1 - TIE:
        return None, None
    rows = np.concatenate([np.arange(len(belief.mean))[table.model.rows[column]] for column in columns])
    means = belief.appraisal.means
    own_leads = (table.shares[best, rows] - table.shares[:, rows]) @ belief.mean[rows]
    at_one = own_leads / weight
    at_zero = (means[best] - means - own_leads) / (1 - weight)

    def crossings(at_end: Array) -> list[WeightSwitch]:
        rivals = np.flatnonzero((at_end < -TIE) & (at_zero != at_one))
        weights = at_zero[rivals] / (at_zero[rivals] - at_one[rivals])
        return list(map(WeightSwitch, weights.tolist(), rivals.tolist()))

    return max(crossings(at_zero), default=None), min(crossings(at_one), default=None)


class PlanSwitch(NamedTuple):
    utility: float
    plan: Strategy  # that becomes best there


def switching_utilities(
    problem: DiagramProblem, belief: Belief, unknown: int
) -> tuple[PlanSwitch | None, PlanSwitch | None]:
    """How low and how high one utility's mean can go, all else as it is, before the best strategy changes."""
    diagram, mean = problem.decision, float(belief.mean[unknown])
    low, high = problem.allowed.limits[:, unknown].tolist()
    # Moving every sample alike makes the mean of each monomial a polynomial in the distance.
    degree = max(monomial.count(diagram.unknowns[unknown]) for monomial in diagram.model.monomials)
    distances = np.arange(degree + 1) * (high - low or 1)
    along = np.eye(len(belief.mean))[:, [unknown]]
    means = [belief.average(diagram.model.expanded(belief.samples + each * along)) for each in distances]
    coefficients = polynomial.polyfit(distances, means, degree)

    def first_switch(end: float) -> PlanSwitch | None:
        start = mean
        for _ in range(ZOOMS):
            grid = np.linspace(start, end, GRID)
            _, codes = diagram.program.solve(polynomial.polyval(grid - mean, coefficients))
            changed = np.flatnonzero(codes != codes[0])
            if not len(changed):
                return None
            start, end = grid[changed[0] - 1], grid[changed[0]]
        (plan,) = diagram.best_for(polynomial.polyval(np.array([end - mean]), coefficients))
        return PlanSwitch(float(end), plan)

    return first_switch(low), first_switch(high)


class Switch(NamedTuple):
    utility: float
    strategy: int  # that becomes best there


def switching_states(
    problem: YearsProblem, belief: Belief, unknown: int
) -> tuple[Switch | None, Switch | None]:
    """The same for a state, in closed form: each strategy's value is a straight line in its utility."""
    means, best = belief.appraisal.means, int(belief.appraisal.means.argmax())
    years = exposures(problem.decision, problem.decision.forms)[:, unknown]
    mean = float(belief.mean[unknown])
    low, high = problem.allowed.limits[:, unknown]
    below: list[Switch] = []
    above: list[Switch] = []
    for rival in np.flatnonzero(years != years[best]).tolist():
        level = mean + float((means[best] - means[rival]) / (years[rival] - years[best]))
        if low <= level <= high:
            (above if years[rival] > years[best] else below).append(Switch(level, rival))
    return max(below, default=None), min(above, default=None)


def evidence_values(table: Table, belief: Belief, seed: int) -> dict[str, float]:
    """What it would gain to know one criterion's cells exactly, for someone whose values are known."""
    random = random_for(seed, 0, "evidence values")
    evidence = evidence_of(table)
    size = int(np.clip(EVIDENCE_WORK / table.shares.size / len(table.criteria), FEWEST_DRAWS, MOST_DRAWS))
    samples = belief.unweighted(size, random)
    favoured = table.values(samples).argmax(axis=0)
    gains = {}
    for criterion in sorted({criterion for _, criterion, _ in table.uncertain}):
        values = evidence.values(samples, random, only=criterion)
        regrets = values.max(axis=0) - values[favoured, np.arange(samples.shape[1])]
        gains[table.unknowns[criterion]] = float((regrets / table.model.unit(samples)).mean())
    return gains


@dataclass(frozen=True)
class Regrets:
    mean: float
    one_in_twenty: float
    one_in_a_thousand: float

    @classmethod
    def of(cls, belief: Belief, best: int) -> "Regrets":
        regret = belief.appraisal.regret(best) / belief.unit
        tails = np.quantile(regret, [0.95, 0.999], weights=belief.weights, method="inverted_cdf")
        return cls(float(regret @ belief.weights), *tails.tolist())


def worst_regret(problem: TableProblem, best: int) -> float:
    """Over all curves, and all weights that the statements allow, whatever the answers were."""
    leads = problem.decision.least_leads(best)
    worst = 0.0
    for lead in leads[np.argsort(leads.min(axis=1))]:
        if -lead.min() <= worst:
            break
        worst = max(worst, -(lowest(problem.region, lead) if problem.statements else lead.min()))
    return float(worst)
