"""Decision entropy, in bits (van Valkenhoef and Tervonen 2013)."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from weighup.decisions.evidence import Evidence
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, Random

Problematic = Literal["choose", "rank", "sort"]

MOST_UNSEEN = 0.02  # the chance of outcomes that the sample missed, above which entropy is understated
POINT_DRAWS = 4000
POINT_WORK = 2 * 10**10  # weights × draws × cells


def outcomes(table: Table, problematic: Problematic, values: Array, samples: Array) -> Array:
    """A code for each sample's winner, ranking or sorting. A set of tied options is one outcome."""
    if problematic == "choose":
        marks = values >= values.max(axis=0) - TIE
    elif problematic == "sort":
        marks = categories(table, values, samples)
    else:
        order = np.argsort(values, axis=0)
        rises = np.diff(np.take_along_axis(values, order, axis=0), axis=0) > TIE
        marks = np.zeros(values.shape, dtype=np.int32)
        np.put_along_axis(marks, order[1:], rises.cumsum(axis=0), axis=0)
    codes = np.zeros(values.shape[1], dtype=np.int64)
    for mark, code in zip(marks, np.random.default_rng(0).integers(2**63, size=len(values)), strict=True):
        codes += mark * code
    return codes


def categories(table: Table, values: Array, samples: Array) -> Array:
    """(options, samples): the number of each option's category, from 0 for the worst."""
    assert table.categories
    passed = np.zeros(values.shape, dtype=np.int16)
    for boundary in table.categories.profiles @ samples:
        passed += values >= boundary - TIE
    return passed


def entropy(counts: Array) -> Array:
    """Over the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return np.asarray(np.abs((shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)))


@dataclass(frozen=True)
class Entropy:
    bits: float
    unseen: float  # Good and Turing's estimate of the chance of outcomes that the sample missed

    @classmethod
    def of(cls, codes: Array) -> "Entropy":
        counts = np.unique(codes, return_counts=True)[1]
        return cls(float(entropy(counts)), float((counts == 1).sum() / len(codes)))

    @property
    def sample_too_small(self) -> bool:
        return self.unseen > MOST_UNSEEN


def point_entropies(
    table: Table, problematic: Problematic, evidence: Evidence, points: Array, random: Random
) -> Array:
    """The entropy that the measurements would leave if each of (criteria, points) were the true weights."""
    if evidence.exact:
        return np.zeros(points.shape[1])
    cells = table.levels.size
    size = int(np.clip(POINT_WORK / (cells * points.shape[1]), 100, POINT_DRAWS))
    draws = evidence.draws(size, random)
    entropies: list[float] = []
    for batch in np.array_split(points, math.ceil(points.shape[1] * size * len(draws) / 2**21), axis=1):
        values = (batch.T.astype(np.float32) @ draws).reshape(len(draws), -1)
        codes = outcomes(table, problematic, values, np.repeat(batch, size, axis=1))
        entropies += [Entropy.of(row).bits for row in codes.reshape(-1, size)]
    return np.array(entropies)
