"""Decision entropy, in bits (van Valkenhoef and Tervonen 2013)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, kernel

Problematic = Literal["choose", "rank", "sort"]

SAMPLES_AT_ONCE = 256  # that are sorted; a long table's then stay in the processor's cache
MOST_UNSEEN = 0.02  # the chance of outcomes that the sample missed, above which entropy is understated


def outcomes(table: Table, problematic: Problematic, values: Array, samples: Array) -> Array:
    """A code for each sample's winner, ranking or sorting. A set of tied options is one outcome."""
    return coded(places(table, problematic, values, samples))


def places(table: Table, problematic: Problematic, values: Array, samples: Array) -> Array:
    """(options, samples): whether each option wins, or its category, or its rank counted from the last."""
    if problematic == "choose":
        return np.asarray(values >= values.max(axis=0) - TIE)
    if problematic == "sort":
        return categories(values, table.boundaries(samples))
    ranks = np.empty(values.shape, dtype=np.int32)
    for first in range(0, values.shape[1], SAMPLES_AT_ONCE):
        batch = slice(first, first + SAMPLES_AT_ONCE)
        by_sample = np.ascontiguousarray(values[:, batch].T)
        ranks[:, batch] = _ranks(by_sample, np.argsort(by_sample, axis=1)).T
    return ranks


@kernel
def _ranks(values: Array, orders: Array) -> Array:
    """All three are (samples, options). Tied options share a rank, and leave no gap after it."""
    ranks = np.zeros(values.shape, np.int32)
    for sample in range(len(values)):
        value, order, rank = values[sample], orders[sample], 0
        for place in range(1, len(order)):
            rank += value[order[place]] - value[order[place - 1]] > TIE
            ranks[sample, order[place]] = rank
    return ranks


def coded(marks: Array) -> Array:
    """A number for each column, which is the same for equal columns."""
    codes = np.zeros(marks.shape[1], dtype=np.int64)
    for mark, code in zip(marks, np.random.default_rng(0).integers(2**63, size=len(marks)), strict=True):
        if mark.any():  # most of a long table's options never win
            codes += mark * code
    return codes


def categories(values: Array, boundaries: Array) -> Array:
    """(options, samples): the number of each option's category, from 0 for the worst."""
    passed = np.zeros(values.shape, dtype=np.int16)
    for boundary in boundaries:
        passed += values >= boundary - TIE
    return passed


def entropy(counts: Array) -> Array:
    """Of whole-number counts, over the last axis."""
    totals = np.maximum(counts.sum(axis=-1), 1)
    numbers = np.arange(1, counts.max(initial=1) + 1)
    weighted_logs = np.append(0, numbers * np.log2(numbers))  # looking them up is quicker
    return np.asarray(np.maximum(np.log2(totals) - weighted_logs[counts].sum(axis=-1) / totals, 0).round(12))


@dataclass(frozen=True)
class Entropy:
    bits: float
    unseen: float  # Good and Turing's estimate of the chance of outcomes that the sample missed

    @classmethod
    def of(cls, codes: Array, weights: Array | None = None) -> "Entropy":
        """Of each sample's outcome. Without `weights`, the samples are equally likely."""
        _, numbers, counts = np.unique(codes, return_inverse=True, return_counts=True)
        if weights is None:
            return cls(float(entropy(counts)), float((counts == 1).sum() / len(codes)))
        chances = np.bincount(numbers, weights)
        possible = chances[chances > 0]
        bits = round(float(possible @ -np.log2(possible)), 12)
        return cls(max(0.0, bits), float(chances[counts == 1].sum()))

    @property
    def sample_too_small(self) -> bool:
        return self.unseen > MOST_UNSEEN
