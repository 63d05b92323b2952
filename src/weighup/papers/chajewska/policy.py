"""Chajewska, Koller and Parr (2000): answers are true, and gambles maximise myopic value of information."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from weighup.beliefs.belief import Belief, equally_weighted
from weighup.beliefs.gaussians import GappedRows, Gaussians, first_guess, fitted, log_sum
from weighup.decisions.outcomes import BEST, WORST
from weighup.errors import InputError
from weighup.numerics import Array, Random, random_for, resample
from weighup.papers.chajewska.matched import Matched
from weighup.papers.chajewska.split_points import (
    ConditionalMean,
    split_points,
    value_of_information,
    viable_strategies,
)
from weighup.policies.base import Candidates, Conflict, LossPolicy
from weighup.policies.settings import Settings
from weighup.problem import DiagramProblem, Problem
from weighup.questions.base import Contrast, Exchange
from weighup.questions.gamble_families import is_possible
from weighup.questions.gambles import Gamble

RISK = 0.05  # the paper's δ
FEWEST_SAMPLES, MOST_SAMPLES = 2_000, 8_192  # limits on the paper's Chebyshev size
MOST_GROUPS = 6  # of the Gaussian mixture that is fitted to a prior that is not one
MOST_SPLITTINGS = 10  # each keeps a tenth, so an answer rarer than about 1e-10 counts as ruled out
SAME_WITHIN = 0.25  # "about the same", in the log odds of the gamble


@dataclass(frozen=True)
class Bound:
    """sign × (the outcome's utility − level) >= 0."""

    outcome: int
    sign: float
    level: float


@dataclass(frozen=True, eq=False)
class GaussianBelief(Belief):
    """Samples of the true conditioned distribution, and the Gaussian stand-in that scores questions."""

    state: Array
    bounds: tuple[Bound, ...]
    matched: Matched
    unused: tuple[tuple[int, Bound], ...] = ()  # answers, by step, that nobody could give with the others


class Chajewska(LossPolicy[GaussianBelief]):
    problem: DiagramProblem

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem.in_classic(), settings)
        if settings.goal != "choose" or set(settings.questions) - {"standard_gamble"}:
            raise InputError("the method 'chajewska' has only the goal 'choose', and only standard gambles")
        self._diagram = self.problem.decision
        self._forms = self._diagram.model.outcome_forms.toarray()
        ends = self._forms[[BEST, WORST], 0] if len(self._forms) else [1, 0]
        self._high, self._low = float(ends[0]), float(ends[1])

    @cached_property
    def _samples_needed(self) -> float:
        """Chebyshev's N > x² / (2 ε² δ), where no loss can exceed x."""
        threshold = self.settings.max_loss
        if threshold is None:
            people = self.problem.draw(FEWEST_SAMPLES, random_for(self.settings.seed, 0, "pilot"))
            pilot = Belief(self._diagram, people, equally_weighted(FEWEST_SAMPLES))
            threshold = self.goal.SHARE * self.goal.expected_loss(pilot)
        return float((self._high - self._low) ** 2 / (2 * max(threshold, 1e-100) ** 2 * RISK))

    def start(self) -> GaussianBelief:
        size = math.ceil(np.clip(self._samples_needed, FEWEST_SAMPLES, MOST_SAMPLES))
        state = self.problem.space.chain.start(size, random_for(self.settings.seed, 0, "belief"))
        matched = self.problem.kept("gaussians", lambda: _as_gaussians(self.problem))
        samples = self.problem.space.chain.samples(state)
        return GaussianBelief(self._diagram, samples, equally_weighted(size), state, (), matched)

    def update(
        self, belief: GaussianBelief, exchange: Exchange, contrast: Contrast, step: int
    ) -> GaussianBelief:
        question = exchange.question
        safe_is_a = len(question.a) == 1
        certain, gamble = sorted((question.a, question.b), key=len)
        if len(certain) > 1 or [self._diagram.index[name] for name in gamble] != [BEST, WORST]:
            raise InputError(
                "the method 'chajewska' takes only gambles between the best and the worst outcome"
            )
        outcome = self._diagram.index[next(iter(certain))]
        chance, _ = gamble.values()
        if exchange.answer == "same":
            odds = [chance / (1 - chance) * math.exp(sign * SAME_WITHIN) for sign in (-1, 1)]
            ends = [(1.0, odds[0] / (1 + odds[0])), (-1.0, odds[1] / (1 + odds[1]))]
        else:
            ends = [(1.0 if (exchange.answer == "a") == safe_is_a else -1.0, chance)]
        random = random_for(self.settings.seed, step, "belief")
        bounded = belief
        for sign, share in ends:
            bound = Bound(outcome, sign, self._low + share * (self._high - self._low))
            if not (found := self._bounded(bounded, bound, random)):
                return replace(belief, unused=(*belief.unused, (step, bound)))
            bounded = found
        return bounded

    def _bounded(self, belief: GaussianBelief, bound: Bound, random: Random) -> GaussianBelief | None:
        """An unlikely answer is reached in stages. None if the model and the other answers rule it out."""
        state, chain = belief.state, self.problem.space.chain
        for _ in range(MOST_SPLITTINGS):
            utility = self._diagram.model.features(chain.samples(state), np.array([bound.outcome]))[0]
            signed = bound.sign * utility
            reach = min(bound.sign * bound.level, float(np.quantile(signed, 0.9)))
            bounds = (*belief.bounds, replace(bound, level=bound.sign * reach))
            state = self._moved(state, signed >= reach, state.shape[1], bounds, random)
            if bounds[-1] == bound:
                ends = (bound.level, self._high) if bound.sign > 0 else (self._low, bound.level)
                matched = belief.matched.within(self._forms[bound.outcome], *ends)
                return replace(
                    belief, samples=chain.samples(state), state=state, bounds=bounds, matched=matched
                )
        return None

    def conflicts(self, belief: GaussianBelief, exchanges: Sequence[Exchange]) -> list[Conflict]:
        found: dict[str, list[int]] = {}
        numbers = [k for k, each in enumerate(exchanges, 1) if each.question.contrast(self._diagram)]
        for step, bound in belief.unused:
            found.setdefault(self._broken_statement(belief, bound), []).append(numbers[step - 1])
        return [Conflict(statement, tuple(numbers)) for statement, numbers in found.items()]

    def _broken_statement(self, belief: GaussianBelief, bound: Bound) -> str:
        """Empty if the answer would be ruled out even with no statements."""
        if not self.problem.statements:
            return ""
        free = Chajewska(self.problem.without_statements(), self.settings)
        fitting, random = free.start(), random_for(self.settings.seed, 0, "conflicts")
        for each in (*belief.bounds, bound):
            if not (narrower := free._bounded(fitting, each, random)):
                return ""
            fitting = narrower
        least_often_true = min(
            self.problem.statements,
            key=lambda each: (each.rows @ fitting.samples <= each.bounds[:, None]).all(axis=0).mean(),
        )
        return least_often_true.text

    def _moved(
        self, state: Array, weights: Array, size: int, bounds: Sequence[Bound], random: Random
    ) -> Array:
        rows, places = np.unique([bound.outcome for bound in bounds], return_inverse=True)
        signs, levels = np.array([(bound.sign, bound.level) for bound in bounds]).T[:, :, None]

        def allowed(samples: Array) -> Array:
            broken = signs * (self._diagram.model.features(samples, rows)[places] - levels) < 0
            return np.where(broken.any(axis=0), -1e9, 0.0)

        return self.problem.space.chain.move(
            state.take(resample(weights, size, random), axis=1), allowed, rows, random
        )

    def fresh_samples(self, belief: GaussianBelief, size: int, random: Random) -> Array:
        if not belief.bounds:
            return self.problem.draw(size, random)
        return self.problem.space.chain.samples(
            self._moved(belief.state, belief.weights, size, belief.bounds, random)
        )

    def lines(self, belief: GaussianBelief) -> dict[int, ConditionalMean]:
        """For each outcome whose utility is in doubt."""
        matched = belief.matched
        links = self._forms @ matched.covariance
        lines = {}
        for outcome, (form, link) in enumerate(zip(self._forms, links, strict=True)):
            if form[1:].any() and link @ form > 1e-18:
                slope = link / (link @ form)
                at_zero = matched.mean - slope * (form @ matched.mean)
                lines[outcome] = ConditionalMean(
                    at_zero, slope, matched.marginal(form, self._low, self._high)
                )
        return lines

    def candidates(self, belief: GaussianBelief, exchanges: Sequence[Exchange]) -> Candidates:
        outcomes = self._diagram.outcomes
        lines = {row: line for row, line in self.lines(belief).items() if is_possible(outcomes[row])}
        if not lines:
            return
        sampled = self._diagram.model.features(belief.samples, np.array(list(lines)))
        viable = viable_strategies(self._diagram, list(lines.values()))
        found = []
        for (outcome, line), strategies, utilities in zip(lines.items(), viable, sampled, strict=True):
            chances = self._open_chances(split_points(line.utility, strategies), utilities)
            points = self._low + chances * (self._high - self._low)
            gains = value_of_information(line.utility, strategies, points)
            found += [
                (gain, outcome, chance) for gain, chance in zip(gains, chances, strict=True) if gain > 0
            ]
        for gain, outcome, chance in sorted(found, reverse=True):
            yield Gamble.of(self._diagram, outcome, BEST, WORST, float(chance)), float(gain)
        yield from self._halvings(belief, list(lines), sampled)

    def _halvings(self, belief: GaussianBelief, outcomes: list[int], sampled: Array) -> Candidates:
        """No one of these answers could change the strategy, but the paper asks on while the loss is high.

        Among such equals, those that bear most on the loss come first.
        """
        regret = belief.appraisal.regret(int(belief.appraisal.means.argmax()))
        apart = sampled - sampled.mean(axis=1, keepdims=True)
        bearing = np.abs(apart @ regret) / (apart.std(axis=1) + 1e-300)
        for row in np.argsort(-bearing):
            for chance in self._open_chances(np.median(sampled[[row]], axis=1), sampled[row]).tolist():
                yield Gamble.of(self._diagram, outcomes[row], BEST, WORST, chance), 0.0

    def _open_chances(self, points: Array, utilities: Array) -> Array:
        """The gambles at these utilities whose answers are open. The Gaussians reach beyond the samples."""
        width = self._high - self._low
        chances = np.unique([_readable((point - self._low) / width) for point in points.tolist()])
        levels = self._low + chances * width
        is_open = (utilities.min() < levels) & (levels < utilities.max())
        return np.asarray(chances[is_open & (chances > 0) & (chances < 1)])

    def details(self, belief: GaussianBelief) -> dict[str, Any]:
        used, needed = len(belief.weights), min(math.ceil(self._samples_needed), 10**15)
        return {"samples": used, "samples_needed": needed, "samples_capped": used < needed}


def _readable(chance: float) -> float:
    """To 1 in 1,000, or 1 in 10,000 near the ends."""
    return round(chance, 3 if 0.01 < chance < 0.99 else 4)


def _as_gaussians(problem: DiagramProblem) -> Matched:
    """Over the diagram's monomials: the prior itself if it is Gaussian, or else the best fit to it."""
    from weighup.beliefs.utility_chain import with_broad_groups

    diagram, prior = problem.decision, problem.stated_prior
    count, monomials = len(diagram.unknowns), len(diagram.model.monomials)
    mixture, covariance_of = with_broad_groups(prior)
    if (
        monomials == count + 1
        and not prior.skewed
        and problem.allowed.is_whole_box
        and len(mixture.shares) <= 2 * MOST_GROUPS
    ):
        low, high = diagram.model.ranges
        mixture = replace(mixture, covariances=mixture.covariances[covariance_of])
        matched = Matched(
            mixture.mapped(np.vstack([np.zeros(count), np.diag(high - low)]), np.append(1, low))
        )
        for form, ends in zip(np.eye(monomials)[1:], diagram.model.ranges.T.tolist(), strict=True):
            matched = matched.within(form, ends[0], ends[1], reweight=False)
        return matched
    random = random_for(0, 0, "gaussians")
    values = diagram.model.expanded(problem.draw(4000, random))[1:, random.permutation(4000)].T
    rows, held_out, weights = GappedRows(values[:3000]), GappedRows(values[3000:]), np.ones(3000)
    best: tuple[float, Gaussians] | None = None
    for groups in range(1, MOST_GROUPS + 1 if monomials < 200 else 2):
        fit = fitted(first_guess(rows, weights, groups, random), rows, weights, shrinkage=0.0, most_steps=25)
        height = float(log_sum(held_out.log_densities(fit)).mean())
        if best and height <= best[0]:
            break
        best = height, fit
    assert best
    return Matched(best[1].mapped(np.eye(monomials)[:, 1:], np.eye(monomials)[0]))
