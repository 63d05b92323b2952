"""The catalogue of time trade-offs. In a family, only the years of full health differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Protocol

import numpy as np

from weighup.decisions.health.states import elicited_rows, exposures, is_about_health, is_burden
from weighup.decisions.outcomes import BEST, OutcomeDecision
from weighup.numerics import Array, random_for
from weighup.questions.base import Positions
from weighup.questions.kinds import Kind, Subject
from weighup.questions.lives import TIME_TRADEOFF, Lives, dulling_years

DAY, WEEK, MONTH = 1 / 365, 7 / 365, 1 / 12  # in years
# Mild states cost only days.
SHORT_TIMES = (DAY, 3 * DAY, WEEK, 2 * WEEK, MONTH, 2 * MONTH, 3 * MONTH, 4 * MONTH, 6 * MONTH, 9 * MONTH)
STEPS = 20  # of the horizon, in a question about one state
# Shares of the horizon in a milder and a worse state: one on each side, or both in one life.
APART = ((1.0, 1.0), (1.0, 0.5), (0.5, 1.0))
TOGETHER = (0.5, 0.7, 0.3)
SHORT_ILLNESS = 0.3  # of the horizon; with lead time, it reaches far below death
MOST_PAIRED = 16  # states; those in which the strategies differ most
PEOPLE = 400  # from the prior; they show which states those are, and which are milder


class HealthSubject(Subject[OutcomeDecision], Protocol):
    @property
    def horizon(self) -> float:
        """The years that a time trade-off is about."""

    def times(self, name: str) -> float:
        """How often a burden comes in a question."""


@dataclass(frozen=True, eq=False)
class Family:
    """Each side maps rows of outcomes to years, or for a burden to times."""

    a: Mapping[int, float]
    b: Mapping[int, float]  # empty if side B is all full health
    # In years: how much shorter side B is or, if it has a state, how many more healthy ones it has.
    trades: Array
    is_about_a_burden: bool = False

    @property
    def ill_years(self) -> float:
        return 1.0 if self.is_about_a_burden else max(sum(self.a.values()), sum(self.b.values()))

    @property
    def unit(self) -> float:
        """The years that positions and levels are measured in."""
        return dulling_years(len(self.a) + len(self.b), self.ill_years)

    def sides(self, trade: float, horizon: float) -> tuple[dict[int, float], dict[int, float]]:
        """With the years of full health."""
        if self.b:
            return {BEST: max(-trade, 0), **self.a}, {BEST: max(trade, 0), **self.b}
        if self.is_about_a_burden:
            return {**self.a, BEST: horizon}, {BEST: horizon - trade}
        # Lead time lets someone give up more years than the illness lasts.
        lead = horizon if trade >= self.ill_years - 1e-6 else 0
        return {BEST: lead, **self.a}, {BEST: lead + self.ill_years - trade}


@dataclass(frozen=True, eq=False)
class TimeTradeoffs:
    decision: OutcomeDecision
    horizon: float  # years
    families: tuple[Family, ...]

    @cached_property
    def levels(self) -> Array:
        """(families, most questions in one), padded with NaN."""
        levels = np.full((len(self.families), max(len(each.trades) for each in self.families)), np.nan)
        for row, family in zip(levels, self.families, strict=True):
            trades = family.trades / family.unit
            row[: len(trades)] = trades if family.b else _as_position(trades)
        return levels

    @cached_property
    def _forms(self) -> Array:
        """(families, outcomes): side A's lead over B's state or, with no such state, over full health."""
        forms = np.zeros((len(self.families), len(self.decision.outcomes)), dtype=np.float32)
        for form, family in zip(forms, self.families, strict=True):
            form[list(family.a)] = list(family.a.values())
            form[list(family.b)] = [-years for years in family.b.values()]
            if not family.b and not family.is_about_a_burden:
                form[BEST] = -family.ill_years
            form /= family.unit
        return forms

    @cached_property
    def _are_one_sided(self) -> Array:
        return np.array([not family.b for family in self.families])

    def placed(self, samples: Array) -> Positions:
        """Does the work that all families share, once."""
        everything = np.arange(len(self.decision.outcomes))
        utilities = self.decision.model.features(samples, everything).astype(np.float32)

        def positions(families: Array) -> Array:
            leads, is_one_sided = self._forms[families] @ utilities, self._are_one_sided[families]
            leads[is_one_sided] = _as_position(-leads[is_one_sided])
            return np.asarray(leads)

        return positions

    def question(self, family: int, level: int) -> Lives:
        """One of a family's questions, by its column in `levels`."""
        own = self.families[family]
        return Lives.of(self.decision, *own.sides(float(own.trades[level]), self.horizon))


def _as_position(shortfalls: Array) -> Array:
    """Higher is better. Small shortfalls are felt by their ratio, and those above 1 by their difference."""
    return np.asarray(-np.log(shortfalls.clip(1e-9, 1)) - np.maximum(shortfalls - 1, 0))


def burden_tradeoffs(problem: HealthSubject) -> TimeTradeoffs:
    """Each burden against some time in full health."""
    decision, horizon = problem.decision, problem.horizon
    families = []
    for row, unknown in zip(elicited_rows(decision), decision.elicited, strict=True):
        if is_burden(decision.outcomes[row]):
            count = problem.times(unknown.name)
            most = min(-unknown.low * count, horizon)
            families.append(Family({row: count}, {}, _trades(most, _months(most / STEPS)), True))
    return TimeTradeoffs(decision, horizon, tuple(families))


def time_tradeoffs(problem: HealthSubject) -> TimeTradeoffs:
    """About each burden, each state, and pairs of the states in which the strategies differ most."""
    decision, horizon = problem.decision, problem.horizon
    people = problem.draw(PEOPLE, random_for(0, 0, "time trade-offs"))
    forms = decision.appraise(people, np.full(PEOPLE, 1 / PEOPLE)).forms
    spreads = np.ptp(exposures(decision, forms), axis=0) * people.std(axis=1)
    means = people.mean(axis=1)
    rows, step = elicited_rows(decision), _months(horizon / STEPS)
    families = list(burden_tradeoffs(problem).families)
    order = np.argsort(-spreads, kind="stable").tolist()
    states = [place for place in order if not is_burden(decision.outcomes[rows[place]])]
    briefly = _months(SHORT_ILLNESS * horizon)
    for row in (rows[place] for place in states):
        families.append(Family({row: horizon}, {}, _trades(2 * horizon, step)))
        families.append(Family({row: briefly}, {}, np.arange(2 * briefly, horizon + briefly - 1e-6, step)))
    # The milder state is lived first, since the other way round would read as a cure.
    mildest_first = [rows[place] for place in sorted(states[:MOST_PAIRED], key=lambda place: -means[place])]
    for milder, worse in combinations(mildest_first, 2):
        for one, other in APART:
            trades = 2 * step * np.arange(-STEPS // 2, STEPS // 2 + 1)
            families.append(
                Family({milder: _months(one * horizon)}, {worse: _months(other * horizon)}, trades)
            )
        for share in TOGETHER:
            first = _months(share * horizon)
            trades = np.arange(step, 2 * horizon - 1e-6, step)
            families.append(Family({milder: first, worse: horizon - first}, {}, trades))
    return TimeTradeoffs(decision, horizon, tuple(families))


def _months(years: float) -> float:
    """Rounded to whole months, and at least one."""
    return max(1, round(12 * years)) * MONTH


def _trades(most: float, step: float) -> Array:
    """Round times below the most. They are fine at first, since mild states cost only days."""
    times = np.unique(np.round([*SHORT_TIMES, *np.arange(step, most, step)], 9))
    return np.asarray(times[times < max(most - 1e-6, 2 * DAY)])


def _are_burdens_left_out(problem: HealthSubject, chosen: Sequence[str]) -> bool:
    """No gamble is about a burden."""
    outcomes = problem.decision.outcomes
    has_burdens = any(is_burden(outcomes[row]) for row in elicited_rows(problem.decision))
    return has_burdens and TIME_TRADEOFF not in chosen


KINDS = (
    Kind(TIME_TRADEOFF, Lives, is_about_health, time_tradeoffs),
    Kind(
        "burden_tradeoff",
        Lives,
        is_about_health,
        burden_tradeoffs,
        stored_as=TIME_TRADEOFF,
        is_needed=_are_burdens_left_out,
    ),
)
