"""Where a group's members truly differ, as against where they were only not asked."""

from typing import Literal, NamedTuple

import numpy as np

from weighup.analysis.estimates import Estimate
from weighup.groups.group import SAMPLES, Group
from weighup.numerics import Array, random_for

SURE_OF_STANCE = 0.8  # the chance at which a member is said to prefer another choice
SURE_OF_DIFFERENCE = 0.95  # for two members; it rises with their number, since the extremes are picked
# Both are in standard deviations of the prior.
LEAST_DIFFERENCE = 0.5
NARROW_SPREAD = 0.6

Verdict = Literal["disagree", "agree", "unclear", "not asked"]


class Stance(NamedTuple):
    """How one member stands to the group's choice."""

    best: int  # their own
    loss: float  # how much more their own best is worth to them, on average
    chance_prefers_own: float
    verdict: Verdict
    best_without: int  # the group's choice, if they were left out


class Difference(NamedTuple):
    """About one weight or utility. Members are given by their places."""

    verdict: Verdict
    mean: float  # by their says
    estimates: list[Estimate]  # each member's
    asked: list[int]
    highest: int | None  # among those asked, if there are two
    lowest: int | None
    chance: float | None  # that the highest is truly above the lowest

    @property
    def is_stated(self) -> bool:
        """Whether the problem fixes it, so that agreeing about it is not the members' doing."""
        return max(each.high for each in self.estimates) - min(each.low for each in self.estimates) < 1e-5


def stances(group: Group) -> list[Stance]:
    """One for each member."""
    chosen = group.by_mean.best
    found = []
    for place, (member, best) in enumerate(zip(group.members, group.own_bests, strict=True)):
        own, joint = group.values_of(place, np.array([best, chosen]))
        chance = float((own > joint + group.listed.tie).mean())
        loss = max(float(group.own_values[place, best] - group.own_values[place, chosen]), 0.0)
        verdict: Verdict
        if not member.result.answered and not member.result.settled:
            verdict = "not asked"
        elif member.result.flagged:
            verdict = "unclear"
        elif chance >= SURE_OF_STANCE:
            verdict = "disagree"
        else:
            verdict = "unclear" if chance else "agree"
        found.append(Stance(best, loss, chance, verdict, group.best_without(place)))
    return found


def differences(group: Group) -> dict[str, Difference]:
    """By the name of each weight or utility."""
    model = group.problem.decision.model
    usual_spreads = model.estimates(group.problem.draw(SAMPLES, random_for(0, 0, "spreads"))).std(axis=1)
    drawn = np.array([model.estimates(member.samples(SAMPLES)) for member in group.members])
    found = {}
    for row, name in enumerate(model.names):
        estimates = [member.result.estimates[name] for member in group.members]
        asked = [
            place
            for place, member in enumerate(group.members)
            if name not in member.result.unasked and not member.result.flagged
        ]
        mean = float(group.says @ [estimate.mean for estimate in estimates])
        if len(asked) < 2:
            found[name] = Difference("not asked", mean, estimates, asked, None, None, None)
            continue
        lowest, *_, highest = sorted(asked, key=lambda place: estimates[place].mean)
        chance = float((drawn[highest, row] > drawn[lowest, row]).mean())
        gap = estimates[highest].mean - estimates[lowest].mean
        verdict = _verdict(drawn[:, row], len(asked), chance, gap, float(usual_spreads[row]))
        found[name] = Difference(verdict, mean, estimates, asked, highest, lowest, chance)
    return found


def _verdict(drawn: Array, asked: int, chance: float, gap: float, usual_spread: float) -> Verdict:
    """`drawn` is (members, samples). Agreement needs everyone's figure to be known, and near the others'."""
    if 1 - chance <= (1 - SURE_OF_DIFFERENCE) / (asked - 1) and gap > LEAST_DIFFERENCE * usual_spread:
        return "disagree"
    spread = float(np.sqrt(drawn.var(axis=0, ddof=1).mean()))
    return "agree" if asked == len(drawn) and spread <= NARROW_SPREAD * usual_spread + 1e-6 else "unclear"
