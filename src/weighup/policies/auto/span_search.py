"""Searches the pairs of spans: many at random, and then the best, improved one side at a time."""

from collections.abc import Sequence

import numpy as np

from weighup.answers.model import Sides, chance_of
from weighup.numerics import Array, kernel, resample
from weighup.policies.auto.scoring import Scorer
from weighup.policies.base import Candidates
from weighup.questions.base import Exchange
from weighup.questions.margins import net, ratio
from weighup.questions.span_pairs import SpanPairs

FIRST_PAIRS = 600  # drawn at random, since there are far too many to list
ROUNDS = 2  # of finding the leading spans new partners; two let both ends of a pair change
IMPROVED = 6  # spans that each round keeps
PARTNERS = 100  # that each of those is tried against
FINALISTS = 32  # pairs that are scored on every sample, with the whole answer model
UNEVENNESS = 0.4  # how far the typical log worths of a pair's spans differ
SIZING_SAMPLES = 32  # that give each span's typical worth, which only guides the pairing
SKIPPED_EASE = 1e-3  # of its score that a skipped topic keeps, so that any other comes first
OUTSIDE = 0.05  # how often a span that no option reaches is tried, beside one that covers them all
SCREENING_DOUBLINGS, SCREENING_SLIP = 3, 0.04  # one kind of respondent stands for all


def best_span_pairs(catalogue: SpanPairs, scorer: Scorer, exchanges: Sequence[Exchange]) -> Candidates:
    search = _Search(catalogue, scorer, exchanges)
    search.try_against(search.some_spans(FIRST_PAIRS))
    for _ in range(ROUNDS):
        search.try_against(np.repeat(search.leading_spans(IMPROVED), PARTNERS))
    order = np.argsort(-search.scores, kind="stable")
    finalists, others = search.pairs[order[:FINALISTS]], order[FINALISTS:]
    if not len(finalists):
        return
    sides = _sides(catalogue.heights(scorer.belief.samples), search.rungs(finalists))
    scores = scorer.of_sides(Sides(*sides, np.zeros((len(finalists), 2), np.float32)))
    scores = scores * catalogue.ease[finalists].prod(axis=1)
    for finalist in np.argsort(-scores, kind="stable"):
        yield catalogue.question(finalists[finalist]), float(scores[finalist])
    for other in others:
        yield catalogue.question(search.pairs[other]), float(min(search.scores[other], scores.min()))


class _Search:
    """Holds the pairs that have been tried, with their rough scores."""

    def __init__(self, catalogue: SpanPairs, scorer: Scorer, exchanges: Sequence[Exchange]) -> None:
        self._catalogue, self._scorer, self._random = catalogue, scorer, scorer.random
        samples, self._targets = scorer.screening
        self._heights = catalogue.heights(samples)
        self.pairs, self.scores = np.zeros((0, 2), dtype=np.int64), np.zeros(0)
        few = np.ascontiguousarray(self._heights[:, :: self._heights.shape[1] // SIZING_SAMPLES])
        self._sizes = np.log(np.abs(few[catalogue.ends] - few[catalogue.starts]) + 1e-12).mean(axis=1)
        self._by_size = np.argsort(self._sizes)
        odds = (OUTSIDE + catalogue.overlap) ** 2
        self._odds = odds / np.bincount(catalogue.owners, odds)[catalogue.owners]
        # For each criterion, the running odds of the other criteria's spans, by size.
        others = catalogue.owners[self._by_size] != np.arange(catalogue.owners.max(initial=0) + 1)[:, None]
        self._edges = np.pad(np.cumsum(self._odds[self._by_size] * others, axis=1), ((0, 0), (1, 0)))
        self._skipped = catalogue.topics([each.question for each in exchanges if each.answer == "skip"])

    def some_spans(self, count: int) -> Array:
        return resample(self._odds, count, self._random) if len(self._odds) else np.zeros(0, dtype=np.int64)

    def leading_spans(self, count: int) -> Array:
        spans = self.pairs[np.argsort(-self.scores, kind="stable")[: 10 * count]].ravel()
        return np.array(list(dict.fromkeys(spans.tolist()))[:count], dtype=np.int64)

    def try_against(self, spans: Array) -> None:
        """Pairs each span with one of about the same worth, since a lopsided question tells nothing."""
        if not len(spans):
            return
        pairs = np.sort(np.column_stack([spans, self._partners(spans)]), axis=1)
        # Each pair as one number, to drop those that repeat or were tried before.
        codes, known = (each @ [len(self._odds), 1] for each in (pairs, self.pairs))
        firsts = np.unique(np.append(known, codes), return_index=True)[1] - len(known)
        pairs = pairs[firsts[firsts >= 0]]
        pairs = pairs[self._catalogue.allowed(pairs)]
        if not len(pairs):
            return
        says_a = _says_a(self._heights, self.rungs(pairs))
        scores = self._scorer.removed(says_a @ self._targets, self._targets) * self._ease(pairs)
        self.pairs, self.scores = np.vstack([self.pairs, pairs]), np.append(self.scores, scores)

    def _partners(self, spans: Array) -> Array:
        """Spans of other criteria, picked by their odds from among those of about the wanted size."""
        sizes = self._sizes[self._by_size]
        partners = np.empty(len(spans), dtype=np.int64)
        wanted = self._sizes[spans] + UNEVENNESS * self._random.standard_normal(len(spans))
        windows = np.searchsorted(sizes, [wanted - UNEVENNESS, wanted + UNEVENNESS])
        along = self._random.random(len(spans))
        own = self._catalogue.owners[spans]
        for owner in set(own.tolist()):
            edges, mine = self._edges[owner], np.flatnonzero(own == owner)
            # A little slack reaches the nearest span where none is of the wanted size.
            low, high = edges[windows[:, mine]] + [[-1e-9], [1e-9]]
            drawn = (low + along[mine] * (high - low)).clip(1e-12, edges[-1] - 1e-12)
            partners[mine] = np.searchsorted(edges, drawn) - 1
        return np.asarray(self._by_size[partners])

    def _ease(self, pairs: Array) -> Array:
        """A topic that was skipped is searched only if there is no other."""
        owners = self._catalogue.owners[pairs]
        welcome = np.where(self._skipped[owners[:, 0], owners[:, 1]], SKIPPED_EASE, 1)
        return np.asarray(self._catalogue.ease[pairs].prod(axis=1) * welcome)

    def rungs(self, pairs: Array) -> Array:
        """(pairs, 2, 2): the start and end of each span."""
        return np.stack([self._catalogue.starts[pairs], self._catalogue.ends[pairs]], axis=2)


@kernel
def _says_a(heights: Array, rungs: Array) -> Array:
    chances = np.empty((len(rungs), heights.shape[1]), np.float32)
    doublings, slip = np.float32(SCREENING_DOUBLINGS), np.float32(SCREENING_SLIP)
    for pair in range(len(rungs)):
        gain_start, gain_end = heights[rungs[pair, 0, 0]], heights[rungs[pair, 0, 1]]
        loss_start, loss_end, chance = heights[rungs[pair, 1, 0]], heights[rungs[pair, 1, 1]], chances[pair]
        for sample in range(len(chance)):
            odds = ratio(loss_end[sample] - loss_start[sample], gain_end[sample] - gain_start[sample])
            chance[sample] = chance_of(odds, doublings, slip, False)
    return chances


@kernel
def _sides(heights: Array, rungs: Array) -> tuple[Array, Array]:
    gains = np.empty((len(rungs), heights.shape[1]), np.float32)
    losses = np.empty_like(gains)
    for pair in range(len(rungs)):
        gain = heights[rungs[pair, 0, 1]] - heights[rungs[pair, 0, 0]]
        loss = heights[rungs[pair, 1, 1]] - heights[rungs[pair, 1, 0]]
        for sample in range(len(gain)):
            gains[pair, sample] = net(gain[sample], loss[sample])
            losses[pair, sample] = net(loss[sample], gain[sample])
    return gains, losses
