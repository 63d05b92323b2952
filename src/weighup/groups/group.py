"""A group's values, and the choices that follow from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from weighup.beliefs.belief import equally_weighted
from weighup.choices import close_to_first
from weighup.decisions.base import Appraisal
from weighup.groups.member import Member
from weighup.groups.pooling import Axes, Moments, Pooled, pooled
from weighup.groups.scale import floor_of, optimum_of, terms_of, with_favourites
from weighup.numerics import Array, random_for
from weighup.problem import Problem

SAMPLES = 2048  # of the whole group
LISTING_SAMPLES = 4096  # in all, that find a diagram's strategies


class Standing(NamedTuple):
    """How the strategies do by one rule. Arrays run over the group's listed strategies."""

    values: Array  # on average
    chances: Array  # of being the best by this rule, or tied for it
    order: Array  # from the best
    expected_loss: float  # from taking the first, against knowing everyone's values

    @property
    def best(self) -> int:
        return int(self.order[0])

    def level(self, tie: float) -> list[int]:
        """The best, and any whose mean is the same."""
        return [each for each in self.order.tolist() if self.values[each] >= self.values[self.best] - tie]

    @property
    def close(self) -> list[int]:
        """The strategies that are too close to the best to call."""
        return [int(self.order[place]) for place in close_to_first(self.chances[self.order].tolist())]


class Contribution(NamedTuple):
    """One member's part in the group's samples."""

    terms: Array  # (terms, samples)
    floors: Array  # (samples,)
    moments: Moments


class GroupConstants:
    """What stays the same while a group's members answer."""

    def __init__(self, problem: Problem) -> None:
        samples = problem.draw(LISTING_SAMPLES, random_for(0, 0, "group"))
        self.decision = problem.decision
        self._prior = problem.document.get("prior")
        appraisal = problem.decision.appraise(samples, equally_weighted(LISTING_SAMPLES))
        terms = terms_of(problem.decision, samples)
        self.axes = Axes.of(appraisal.forms, terms)
        values = appraisal.forms.astype(terms.dtype) @ terms
        # What one person would lose with no questions.
        self.stake = float(values.max(axis=0).mean() - values.mean(axis=1).max())

    def contribution(self, member: Member) -> Contribution:
        samples = member.samples(SAMPLES)
        terms, axes = terms_of(self.decision, samples), self.axes
        # With no answers and no prior of their own, any lean in the samples is noise.
        leans = member.result.answered or member.result.problem.document.get("prior") != self._prior
        moments = Moments.of(axes.places(terms)) if leans else Moments.of_prior(len(axes.from_terms))
        return Contribution(terms, floor_of(self.decision, samples), moments)


@dataclass(frozen=True, eq=False)
class Group:
    """Its choice follows the plain mean of its members' own values, which anyone can check.

    Only the doubt about that choice allows that what some members said tells something about the others.
    """

    problem: Problem
    members: tuple[Member, ...]
    contributions: tuple[Contribution, ...]

    @classmethod
    def of(cls, problem: Problem, members: Sequence[Member]) -> "Group":
        seated: list[Member] = []
        for member in members:
            seated.append(member.among(seated))
        return cls(problem, tuple(seated), tuple(map(constants_of(problem).contribution, seated)))

    def with_member(self, place: int, member: Member) -> "Group":
        """In place of the one there, as after they have answered."""
        members, contributions = list(self.members), list(self.contributions)
        member = member.among(members[:place] + members[place + 1 :])
        members[place], contributions[place] = member, constants_of(self.problem).contribution(member)
        return Group(self.problem, tuple(members), tuple(contributions))

    @cached_property
    def says(self) -> Array:
        """They sum to 1."""
        says = np.array([member.say for member in self.members])
        return np.asarray(says / says.sum())

    @cached_property
    def listed(self) -> Appraisal:
        """Only its strategies' names and forms are of use. A diagram's are those that members may want."""
        each = math.ceil(LISTING_SAMPLES / len(self.members))
        samples = np.hstack([member.samples(each) for member in self.members])
        decision, beliefs = self.problem.decision, [member.belief for member in self.members]
        appraisal = decision.appraise(samples, np.repeat(self.says / each, each))
        return with_favourites(decision, appraisal, beliefs, self.says)

    @cached_property
    def own_values(self) -> Array:
        """(members, strategies): each member's mean values."""
        return np.array([member.mean_values(self.listed.forms) for member in self.members])

    @cached_property
    def own_bests(self) -> list[int]:
        """Each member's own best strategy, as their own result has it."""
        bests = []
        for member, values in zip(self.members, self.own_values, strict=True):
            best = int(member.result.order[0])
            alike = np.flatnonzero((self.listed.forms == member.belief.appraisal.forms[best]).all(axis=1))
            named = [each for each in alike.tolist() if self.listed.name(each) == member.result.best]
            # Strategies with one form are worth the same, so the name tells them apart where it can.
            matches = named or alike.tolist()
            bests.append(matches[0] if matches else int(values.argmax()))
        return bests

    @cached_property
    def _independent(self) -> Array:
        total = np.zeros_like(self.contributions[0].terms)
        for say, each in zip(self.says.tolist(), self.contributions, strict=True):
            total += say * each.terms
        return total

    @cached_property
    def pooled(self) -> Pooled:
        moments, axes = [each.moments for each in self.contributions], constants_of(self.problem).axes
        return pooled(moments, self.says, axes.places(self._independent), random_for(0, 0, "pooling"))

    @cached_property
    def terms(self) -> Array:
        """(terms, samples) of the members' mean, by their says."""
        axes, terms = constants_of(self.problem).axes, self._independent
        return np.asarray(
            terms + (axes.to_terms @ (self.pooled.places - axes.places(terms))).astype(terms.dtype)
        )

    @cached_property
    def values(self) -> Array:
        """(strategies, samples): the members' mean value, up to a constant for each sample."""
        return np.asarray(self.listed.forms.astype(self.terms.dtype) @ self.terms)

    @cached_property
    def by_mean(self) -> Standing:
        optimum = optimum_of(self.problem.decision, self.terms, self.values)
        return self._standing(self.says @ self.own_values, self.values, optimum)

    @cached_property
    def by_worst_off(self) -> Standing:
        """Says do not count here. Each member's value follows their own answers alone."""
        lowest = np.full(self.values.shape, np.inf, self.values.dtype)
        for place in range(len(self.members)):
            values = self.values_of(place)
            # Centred on their exact means, or the lowest could come out above a member's own figure.
            values += (self.own_values[place] - values.mean(axis=1, dtype=float))[:, None]
            np.minimum(lowest, values, out=lowest)
        return self._standing(lowest.mean(axis=1, dtype=float), lowest, lowest.max(axis=0))

    def values_of(self, place: int, strategies: Array | slice = slice(None)) -> Array:
        """(strategies, samples) for one member."""
        terms, floors, _ = self.contributions[place]
        return np.asarray(self.listed.forms[strategies].astype(terms.dtype) @ terms - floors)

    @cached_property
    def alike(self) -> list[list[int]]:
        """Sets of members with the very same answers at the very same times, as copies of a file have."""
        found: dict[str, list[int]] = {}
        for place, member in enumerate(self.members):
            record = [(each.question.to_dict(), each.answer, each.moment) for each in member.result.exchanges]
            if record:
                found.setdefault(repr(record), []).append(place)
        return [places for places in found.values() if len(places) > 1]

    def best_without(self, place: int) -> int:
        """By the mean of the other members. The group's own choice keeps a tie."""
        means = self.by_mean.values - self.says[place] * self.own_values[place]
        best = self.by_mean.best
        return best if means[best] >= means.max() - self.listed.tie else int(means.argmax())

    def _standing(self, means: Array, values: Array, optimum: Array) -> Standing:
        tie = self.listed.tie
        order = np.argsort(-means, kind="stable")
        tied = order[means[order] >= means[order[0]] - tie / 1000]
        # A tie for first place falls by lot, and not to the one listed first.
        order[: len(tied)] = sorted(tied, key=lambda each: sha256(self.listed.name(each).encode()).digest())
        loss = float((optimum - values[order[0]]).mean(dtype=float))
        return Standing(means, (values >= optimum - tie).mean(axis=1), order, max(loss, 0.0))


def constants_of(problem: Problem) -> GroupConstants:
    return problem.kept("group", lambda: GroupConstants(problem))
