"""Van Valkenhoef and Tervonen (2013): answers are hard constraints, and questions minimise entropy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from weighup.analysis.entropy import Entropy, Problematic, entropy
from weighup.analysis.smaa import Smaa
from weighup.beliefs.belief import Belief, equally_weighted
from weighup.beliefs.region import Statement
from weighup.decisions.evidence import Evidence
from weighup.errors import InputError
from weighup.goals import Loss
from weighup.numerics import Array, Random, random_for
from weighup.papers.valkenhoef.points import point_gains
from weighup.papers.valkenhoef.settings import ValkenhoefSettings
from weighup.papers.valkenhoef.tallies import Tally
from weighup.policies.base import BestScore, Candidates, Policy, best_first
from weighup.policies.settings import Settings
from weighup.problem import Problem, TableProblem
from weighup.questions.base import Answer, Contrast, Exchange, Families
from weighup.questions.comparisons import RATING_KINDS

SAMPLES = 20_000  # an entropy needs many, since each answer leaves only a part of them
FEWER_SAMPLES = 5_000  # for a large table
LARGE = 5_000  # cells
FEWEST_BEHIND_AN_ANSWER = 50  # samples; with fewer, its entropy is mostly noise
POINTS = 10_000  # the most weight vectors that the range of the entropy is taken over
# A rating's representative answers are bands across its feasible range: narrow ones for an exact rating.
BANDS = {"exact_swing": 25, "interval_swing": 6}


class Counted(NamedTuple):
    now: Entropy
    tally: Tally
    outcomes: Array  # each sample's, numbered from 0
    # The same with the weights shuffled. What a question seems to tell about these is sampling error.
    control: Array | None


@dataclass(frozen=True, eq=False)
class ConstrainedBelief(Belief):
    statements: tuple[Statement, ...]
    step: int
    policy: "Valkenhoef"

    @cached_property
    def smaa(self) -> Smaa:
        return Smaa.of(self.policy.table, self.samples, self.policy.evidence, self.policy.settings.seed)

    @cached_property
    def counted(self) -> Counted:
        policy = self.policy
        tally = Tally(policy.table, policy.problematic)
        found = tally.places(self.smaa.values, self.samples)
        order = random_for(policy.settings.seed, self.step, "control").permutation(len(self.weights))
        shuffled = Smaa.of(policy.table, self.samples[:, order], policy.evidence, policy.settings.seed)
        control = tally.places(shuffled.values, shuffled.samples)
        now = Entropy.of(tally.codes_of(found))
        tally = tally.within_reach(found, control)
        numbered = [np.unique(tally.codes_of(each), return_inverse=True)[1] for each in (found, control)]
        is_exact = policy.evidence.exact and tally.options is None
        return Counted(now, tally, numbered[0], None if is_exact else numbered[1])

    @cached_property
    def entropies(self) -> list[tuple[Array, Array]]:
        """For each catalogue, (families, levels): each question's entropy, and its answers' least."""
        return [self.policy.entropies(self, kind, each) for kind, each in self.policy.catalogues.items()]

    @cached_property
    def entropy_range(self) -> tuple[float, float]:
        """Over single weight vectors."""
        policy, settings = self.policy, self.policy.settings
        if policy.evidence.exact:
            return 0.0, 0.0
        points = self.smaa.central_weights.T if settings.points == "central" else self.samples[:, :POINTS]
        random = random_for(settings.seed, self.step, "points")
        gains = point_gains(self.counted.tally, policy.evidence, points, self.samples, random)
        entropies = np.maximum(self.counted.now.bits - gains, 0)
        low, high = np.quantile(entropies, [settings.quantile, 1 - settings.quantile])
        return float(low), float(high)


class Valkenhoef(Policy[ConstrainedBelief]):
    SETTINGS = ValkenhoefSettings

    problem: TableProblem
    settings: ValkenhoefSettings

    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem.in_classic(), settings)
        if settings.goal == "measure":
            raise InputError("the method 'valkenhoef' has the goals choose, rank and sort, but not measure")
        self.table, self.problematic = self.problem.decision, cast(Problematic, settings.goal)
        self.catalogues = {
            kind: cast(Families, self.problem.catalogue(kind))
            for kind in self.kinds(["swing_order"], problem.question_kinds)
        }
        self.evidence = Evidence(self.table, settings.seed)
        self._rule = self.settings.stopping or ("relative" if settings.max_loss is None else None)

    def start(self) -> ConstrainedBelief:
        return self._belief(self.problem.statements, 0)

    def update(
        self, belief: ConstrainedBelief, exchange: Exchange, contrast: Contrast, step: int
    ) -> ConstrainedBelief:
        text = f"answer {step} ({' against '.join(exchange.question.a)})"
        rows = _constraints(contrast, exchange.answer, len(self.table.criteria))
        not_all_zero = ((-np.abs(rows).sum(axis=0), 0.0),)
        return self._belief(
            (*belief.statements, Statement(text, rows, np.zeros(len(rows)), not_all_zero)), step
        )

    def _belief(self, statements: tuple[Statement, ...], step: int) -> ConstrainedBelief:
        size = SAMPLES if self.table.levels.size <= LARGE else FEWER_SAMPLES
        samples = self.problem.weights_given(statements, size, random_for(self.settings.seed, step, "belief"))
        return ConstrainedBelief(self.table, samples, equally_weighted(size), statements, step, self)

    def fresh_samples(self, belief: ConstrainedBelief, size: int, random: Random) -> Array:
        return self.problem.weights_given(belief.statements, size, random)

    def candidates(self, belief: ConstrainedBelief, exchanges: Sequence[Exchange]) -> Candidates:
        return best_first(
            list(self.catalogues.values()), [mean for mean, _ in belief.entropies], highest=False
        )

    def entropies(self, belief: ConstrainedBelief, kind: str, catalogue: Families) -> tuple[Array, Array]:
        means, least = np.full((2, *catalogue.levels.shape), np.nan)
        placed = catalogue.placed(belief.samples)
        for family, padded in enumerate(catalogue.levels):
            positions = placed(np.array([family]))[0]
            if np.ptp(positions) < 1e-4:  # the ratio is known already
                continue
            counted = belief.counted
            counts = _counts_by_answer(kind, positions, padded, counted.outcomes)
            sizes, answers = counts.sum(axis=2), entropy(counts)
            if counted.control is not None:
                gains = entropy(_counts_by_answer(kind, positions, padded, counted.control)) - answers
                answers = np.maximum(counted.now.bits - gains, 0)
            possible = sizes >= FEWEST_BEHIND_AN_ANSWER
            chances = np.where(possible, sizes if self.settings.answer_weights == "probability" else 1, 0)
            live = np.flatnonzero(possible.sum(axis=1) > 1)
            means[family, live] = (chances * answers).sum(axis=1)[live] / chances.sum(axis=1)[live]
            least[family, live] = np.where(possible, answers, np.inf).min(axis=1)[live]
        return means, least

    def reason_to_stop(
        self, belief: ConstrainedBelief, losses: Sequence[Loss], best_score: BestScore
    ) -> str | None:
        gain = self._most_gain(belief)
        return self._rule if gain is not None and gain < self.settings.epsilon else None

    def _most_gain(self, belief: ConstrainedBelief) -> float | None:
        """The slides' IG_max; None if no rule is in force, or no question is left for the relative one."""
        if self._rule == "absolute":
            lowest = [belief.entropy_range[0]]
        elif self._rule == "relative":
            lowest = [np.nanmin(least) for _, least in belief.entropies if not np.isnan(least).all()]
        else:
            return None
        return belief.counted.now.bits - float(min(lowest)) if lowest else None

    def details(self, belief: ConstrainedBelief) -> dict[str, Any]:
        now = belief.counted.now
        details = {"entropy": now.bits, "sample_too_small": now.sample_too_small}
        ranges = {"entropy_range": list(belief.entropy_range)} if self._rule == "absolute" else {}
        return {**details, "most_information_gain": self._most_gain(belief), **ranges}


def _counts_by_answer(kind: str, positions: Array, levels: Array, outcome: Array) -> Array:
    """(questions, answers, outcomes), for one family."""
    if kind in RATING_KINDS:
        share = 1 / (1 + np.exp(-positions.astype(np.float64)))
        edges = np.linspace(share.min(), share.max(), BANDS[kind] + 1)[1:-1]
        return _counts(share, edges, outcome)[None]
    bands = _counts(positions, levels[~np.isnan(levels)], outcome)
    below = bands.cumsum(axis=0)[:-1]
    return np.stack([bands.sum(axis=0) - below, below], axis=1)


def _counts(positions: Array, edges: Array, outcome: Array) -> Array:
    """(bands, outcomes)."""
    shape = len(edges) + 1, outcome.max() + 1
    cells = np.searchsorted(edges, positions) * shape[1] + outcome
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def _constraints(contrast: Contrast, answer: Answer, criteria: int) -> Array:
    """Rows r with r @ weights <= 0. Every answer bounds what B offers as a multiple of what A does."""
    leads = np.zeros(criteria)
    for gap in contrast.gaps:
        leads[list(gap)] = list(gap.values())
    a, b = leads.clip(0), (-leads).clip(0)
    if isinstance(answer, str):
        return np.array({"a": [b - a], "b": [a - b], "same": [b - a, a - b]}[answer])
    low, high = answer if isinstance(answer, tuple) else (answer, answer)
    return np.array([low * a - b, b - high * a])
