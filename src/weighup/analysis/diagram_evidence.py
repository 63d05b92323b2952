"""The doubt that comes from a diagram's uncertain figures, and what removing it would be worth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weighup.analysis.explanation import EvidenceDoubt
from weighup.beliefs.belief import Belief
from weighup.decisions.diagrams.diagram import MOST_STRATEGIES, Diagram
from weighup.decisions.diagrams.draws import Lanes, lane_work
from weighup.decisions.diagrams.factors import Factor
from weighup.decisions.diagrams.quantities import FigureSource
from weighup.decisions.diagrams.strategies import Strategy
from weighup.numerics import Array, Random, random_for

MOST_DRAWS, FEWEST_DRAWS = 10_000, 400  # they give a chance to within one point, and five
WORK = 10**8  # numbers over all draws, for one figure of a result
MOST_SOURCES = 200  # that are valued one by one


class Gain(NamedTuple):
    """In expected utility, from learning something before deciding."""

    mean: float
    error: float  # the standard error that comes from sampling

    @classmethod
    def of(cls, gains: Array) -> "Gain":
        """From the gain in each draw."""
        return cls(float(gains.mean()), float(gains.std() / np.sqrt(len(gains))))


class EvidenceValues(NamedTuple):
    """For someone whose utilities are known."""

    total: Gain
    by_source: dict[FigureSource, Gain]  # the highest first
    left_out: int  # sources past the limit


def affordable_draws(diagram: Diagram, runs: float = 1) -> int:
    """For each of so many runs of the solver."""
    return int(np.clip(WORK / runs / lane_work(diagram), FEWEST_DRAWS, MOST_DRAWS))


def first_policies(plan: Strategy) -> Sequence[Factor]:
    """Up to the first decision that leaves a choice, which is today's."""
    today = next(iter(plan.rules), None)
    decisions = [policy.scope[-1] for policy in plan.policies]
    return plan.policies[: decisions.index(today) + 1] if today else []


def drawn_lanes(diagram: Diagram, belief: Belief, seed: int, draws: int | None = None) -> Lanes:
    """People in a random order, each with a draw of the figures. A result and its analysis share them."""
    random = random_for(seed, 0, "evidence doubt")
    people = belief.unweighted(draws or affordable_draws(diagram), random)
    return Lanes.drawn(diagram, people[:, random.permutation(people.shape[1])], random)


def diagram_doubt(diagram: Diagram, belief: Belief, plan: Strategy, seed: int) -> EvidenceDoubt:
    """Its chance is that the best strategy begins as this plan does."""
    lanes = drawn_lanes(diagram, belief, seed)
    wins = lanes.values(first_policies(plan)) >= lanes.optimum - lanes.tie
    return EvidenceDoubt(float(wins.mean()), float(lanes.gains([lanes.figures]).mean()))


def gain_at_mean_utilities(diagram: Diagram, belief: Belief, seed: int) -> Gain:
    """From knowing every figure, for someone who answers no more questions.

    It can be far above the gain with known utilities, since a close call on average is a clear one for most.
    """
    lanes = drawn_lanes(diagram, belief, seed)
    means = belief.average(diagram.model.expanded(belief.samples))
    average = replace(lanes, monomials=np.broadcast_to(means[:, None], lanes.monomials.shape))
    return Gain.of(average.gains([average.figures])[0])


def evidence_values(diagram: Diagram, belief: Belief, seed: int) -> EvidenceValues:
    """What it would gain to know all the figures exactly, and those of each row or parameter alone."""
    assert diagram.uncertainty
    lanes, sources = drawn_lanes(diagram, belief, seed), diagram.uncertainty.sources
    total = Gain.of(lanes.gains([lanes.figures])[0])
    if len(sources) == 1 or not total.mean:
        return EvidenceValues(total, dict.fromkeys(sources, total), 0)
    valued = sources[:MOST_SOURCES]
    some = lanes.only(slice(affordable_draws(diagram, max(1, len(valued) / 4))))
    gains = []
    for source, own in zip(valued, some.gains([source.figures for source in valued]), strict=True):
        gain = Gain.of(own)
        # A part is never worth more than the whole, though its sample may say so.
        gains.append((source, gain._replace(mean=min(gain.mean, total.mean))))
    gains.sort(key=lambda pair: -pair[1].mean)
    return EvidenceValues(total, dict(gains), len(sources) - len(valued))


def drawn_first_steps(
    diagram: Diagram, people: Array, plans: Mapping[int, Strategy], random: Random
) -> Array:
    """For each person and a draw, the number of the plan that begins as their best does, or -1."""
    lanes = Lanes.drawn(diagram, people, random)
    enough = lanes.optimum - lanes.tie
    winners = np.full(len(lanes), -1)
    for number, plan in plans.items():
        left = np.flatnonzero(winners < 0)
        if not len(left):
            break
        wins = lanes.only(left).values(first_policies(plan)) >= enough[left]
        winners[left[wins]] = number
    return winners


def often_best(lanes: Lanes) -> dict[Strategy, Array]:
    """Strategies with their values in every lane. It begins with the best one on average."""
    (plan,) = lanes.diagram.best_for(lanes.monomials.mean(axis=1, keepdims=True))
    plans = {plan.name: plan}
    found = {plan.name: lanes.values(plan.policies)}
    enough = lanes.optimum - lanes.tie
    is_open = found[plan.name] < enough
    # Lanes are in a random order, so the commoner a strategy is, the sooner it is met.
    while is_open.any() and len(found) < MOST_STRATEGIES:
        lane = int(is_open.argmax())
        plan = lanes.best_in(lane)
        if plan.name not in found:
            plans[plan.name] = plan
            found[plan.name] = lanes.values(plan.policies)
        is_open &= found[plan.name] < enough
        is_open[lane] = False
    return {plans[name]: values for name, values in found.items()}
