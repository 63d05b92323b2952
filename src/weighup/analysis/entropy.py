"""Decision entropy, in bits (van Valkenhoef and Tervonen 2013)."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from weighup.decisions.evidence import Evidence
from weighup.decisions.table import TIE, Table
from weighup.numerics import Array, Random, kernel

Problematic = Literal["choose", "rank", "sort"]

MOST_UNSEEN = 0.02  # the chance of outcomes that the sample missed, above which entropy is understated
POINT_DRAWS = 4000
POINT_WORK = 2 * 10**9  # weights × draws × cells


def outcomes(table: Table, problematic: Problematic, values: Array, samples: Array) -> Array:
    """A code for each sample's winner, ranking or sorting. A set of tied options is one outcome."""
    if problematic == "choose":
        marks = values >= values.max(axis=0) - TIE
    elif problematic == "sort":
        marks = categories(values, table.boundaries(samples))
    else:
        order = np.argsort(values, axis=0)
        rises = np.diff(np.take_along_axis(values, order, axis=0), axis=0) > TIE
        marks = np.zeros(values.shape, dtype=np.int32)
        np.put_along_axis(marks, order[1:], rises.cumsum(axis=0), axis=0)
    codes = np.zeros(values.shape[1], dtype=np.int64)
    for mark, code in zip(marks, np.random.default_rng(0).integers(2**63, size=len(values)), strict=True):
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
    totals, steps = np.maximum(counts.sum(axis=-1), 1), np.arange(1, counts.max(initial=1) + 1)
    weighted_logs = np.append(0, steps * np.log2(steps))
    return np.asarray(np.maximum(np.log2(totals) - weighted_logs[counts].sum(axis=-1) / totals, 0).round(12))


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
    """The entropy that the measurements would leave if each of (criteria, points) were the true weights.

    A large table gets fewer draws, and only the first of the points.
    """
    if evidence.exact:
        return np.zeros(1)
    work = POINT_WORK // table.levels.size // (1 if problematic == "choose" else 10)
    points = np.ascontiguousarray(points[:, : max(50, work // POINT_DRAWS)].T, dtype=np.float32)
    size = int(np.clip(work / len(points), 100, POINT_DRAWS))
    draws = evidence.draws(size, random)
    if problematic == "choose":
        return entropy(_count_winners(points, draws))
    entropies: list[float] = []
    for batch in np.array_split(points, min(len(points), math.ceil(len(points) * size * len(draws) / 2**21))):
        codes = outcomes(
            table, problematic, (batch @ draws).reshape(len(draws), -1), np.repeat(batch.T, size, axis=1)
        )
        entropies += [Entropy.of(row).bits for row in codes.reshape(-1, size)]
    return np.array(entropies)


@kernel
def _count_winners(points: Array, draws: Array) -> Array:
    """(points, options). A tie goes to its first option, so that twins are one outcome."""
    options, criteria, size = draws.shape
    counts, block = np.zeros((len(points), options), np.int64), 512
    value, best, winner = (
        np.empty(block, np.float32),
        np.empty(block, np.float32),
        np.zeros(block, np.float32),
    )
    for first in range(0, size, block):
        part = draws[:, :, first : first + block].copy()  # stays in the processor's cache for all points
        lanes = part.shape[2]
        for point in range(len(points)):
            for lane in range(lanes):
                best[lane] = -1e30
            for option in range(options):
                for lane in range(lanes):
                    value[lane] = 0
                for first_of_two in range(0, criteria, 2):
                    second = min(first_of_two + 1, criteria - 1)
                    one = points[point, first_of_two]
                    other = points[point, second] if second > first_of_two else np.float32(0)
                    for lane in range(lanes):
                        value[lane] += (
                            one * part[option, first_of_two, lane] + other * part[option, second, lane]
                        )
                number = np.float32(option)
                for lane in range(lanes):
                    here, before = value[lane], best[lane]
                    winner[lane] += (number - winner[lane]) * np.float32(here > before + np.float32(TIE))
                    best[lane] = max(before, here)
            for option in range(options):
                number, wins = np.float32(option), np.float32(0)
                for lane in range(lanes):
                    wins += np.float32(winner[lane] == number)
                counts[point, option] += int(wins)
    return counts
