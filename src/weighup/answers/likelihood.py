"""Some answers, as a function of a person's values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weighup.answers.model import AnswerModel, Sides, chance_of
from weighup.numerics import Array, Random, kernel
from weighup.questions.base import Contrast
from weighup.questions.margins import NOTHING
from weighup.values.base import ValueModel

LEAST_CHANCE = 1e-300  # has a logarithm


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Each answer is held as the contrast of the side that was taken."""

    rows: Array  # the features that they involve
    forms: Array  # (gaps, rows)
    starts: Array  # (answers + 1,): where each answer's gaps begin
    same: Array  # (answers,): whether the answer was "about the same"
    framings: Array  # (answers, 2): each contrast's `risk` and `scale`

    @classmethod
    def of(cls, answers: Sequence[tuple[Contrast, str]]) -> "Likelihood":
        taken = [contrast.reversed() if answer == "b" else contrast for contrast, answer in answers]
        gaps = [gap for contrast in taken for gap in contrast.gaps]
        rows = sorted({row for gap in gaps for row in gap})
        columns = {row: column for column, row in enumerate(rows)}
        forms = np.zeros((len(gaps), len(rows)))
        for form, gap in zip(forms, gaps, strict=True):
            form[[columns[row] for row in gap]] = list(gap.values())
        return cls(
            np.array(rows, dtype=np.int64),
            forms,
            np.cumsum([0, *(len(contrast.gaps) for contrast in taken)]),
            np.array([answer == "same" for _, answer in answers], dtype=np.bool_),
            np.array([(contrast.risk, contrast.scale) for contrast in taken], dtype=np.float32),
        )

    def gaps(self, values: ValueModel, samples: Array) -> Array:
        """(gaps, samples)."""
        return self.gaps_of(values.features(samples, self.rows))

    def gaps_of(self, features: Array) -> Array:
        return np.asarray(_sparse_product(self.forms.astype(features.dtype), features), dtype=np.float32)

    def sides(self, gaps: Array) -> Sides:
        return Sides(*_sides(gaps, self.starts), self.framings)

    def by_kind(self, model: AnswerModel, values: ValueModel, samples: Array) -> Array:
        """(kinds, samples): the chance of these answers from each kind of respondent."""
        return model.chances(self.sides(self.gaps(values, samples)), self.same)

    def with_kinds_drawn(
        self, model: AnswerModel, gaps: Array, weights: Array, owners: Array, random: Random
    ) -> "KnownKinds":
        """Draws each sample's kind of respondent, given the answers. The rest is as KnownKinds takes it."""
        chances = model.chances(self.sides(gaps * weights[owners]), self.same)
        edges = np.cumsum(model.shares[:, None] * chances, axis=0)
        kinds = (edges[:-1] < random.random(gaps.shape[1]) * edges[-1]).sum(axis=0)
        return KnownKinds(self, owners, model.table[kinds, 0], model.table[kinds, 1])


@dataclass(frozen=True, eq=False)
class KnownKinds:
    """A table's likelihood with one kind of respondent for each sample, which is far quicker."""

    likelihood: Likelihood
    owners: Array  # the criterion of each gap
    doublings: Array  # (samples,)
    slips: Array

    def chance(self, gaps: Array, weights: Array, about: int | None = None) -> Array:
        """(samples,): of all the answers, or those about one criterion. `gaps` are per unit of weight."""
        starts, same = self.likelihood.starts, self.likelihood.same
        answers = np.arange(len(same))
        if about is not None:
            answers = np.searchsorted(starts, np.flatnonzero(self.owners == about), side="right") - 1
        return _chance(gaps, weights, self.owners, answers, starts, same, self.doublings, self.slips)


@kernel
def _sparse_product(forms: Array, features: Array) -> Array:
    """`forms @ features`. A gap reads only a few features, so nearly all of its form is zero."""
    gaps = np.zeros((len(forms), features.shape[1]), features.dtype)
    for row in range(len(forms)):
        gap = gaps[row]
        for column in range(len(features)):
            amount, feature = forms[row, column], features[column]
            if amount != 0:
                for sample in range(len(gap)):
                    gap[sample] += amount * feature[sample]
    return gaps


@kernel
def _sides(gaps: Array, starts: Array) -> tuple[Array, Array]:
    gains = np.full((len(starts) - 1, gaps.shape[1]), NOTHING, np.float32)
    losses = gains.copy()
    for answer in range(len(gains)):
        gain, loss = gains[answer], losses[answer]
        for row in range(starts[answer], starts[answer + 1]):
            gap = gaps[row]
            for sample in range(len(gain)):
                gain[sample] += max(gap[sample], np.float32(0))
                loss[sample] -= min(gap[sample], np.float32(0))
    return gains, losses


@kernel
def _chance(
    gaps: Array,
    weights: Array,
    owners: Array,
    answers: Array,
    starts: Array,
    same: Array,
    doublings: Array,
    slips: Array,
) -> Array:
    size = gaps.shape[1]
    chance, gain, loss = np.ones(size), np.empty(size, np.float32), np.empty(size, np.float32)
    for answer in answers:
        for sample in range(size):
            gain[sample], loss[sample] = NOTHING, NOTHING
        for row in range(starts[answer], starts[answer + 1]):
            gap, weight = gaps[row], weights[owners[row]]
            for sample in range(size):
                gain[sample] += max(gap[sample] * weight[sample], np.float32(0))
                loss[sample] -= min(gap[sample] * weight[sample], np.float32(0))
        is_same = same[answer]
        for sample in range(size):
            taken = chance_of(loss[sample] / gain[sample], doublings[sample], slips[sample], is_same)
            chance[sample] = max(chance[sample] * taken, LEAST_CHANCE)
    return chance
