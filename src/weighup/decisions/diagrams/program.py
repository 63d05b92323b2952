"""A compiled diagram: weighted sums and maxima, run for many samples of the utilities at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from weighup.decisions.diagrams.factors import Scope
from weighup.decisions.diagrams.network import Node
from weighup.numerics import Array, kernel

TIE = 1e-12  # relative; without it, rounding would split one strategy into many
BLOCK_BYTES = 2**19  # so that a block of samples stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Turn:
    """One decision's part of a program."""

    decision: Node
    context: Scope  # the history that matters to it
    situations: Array  # those of the context that can arise, as flat indices
    options: Array  # the option behind each of its sums


class Trace(NamedTuple):
    sums: Array  # the value of each
    chosen: Array  # each situation's best sum
    # Each slot's weight. A situation's is its chance, and the features' give the strategy's value for anyone.
    flows: Array


@dataclass(frozen=True, eq=False)
class Program:
    """Slots hold the features, and then each situation's value: the highest of its options' sums.

    The last decision's situations come first, and the last slot is the value of the whole diagram.
    """

    features: int
    first_sums: Array  # (situations + 1,)
    first_terms: Array  # (sums + 1,)
    slots: Array  # (terms,)
    weights: Array  # (terms,)
    turns: tuple[Turn, ...]  # in the order taken

    def solve(self, features: Array) -> tuple[Array, Array]:
        """Each sample's best value, and a code that is the same for samples with the same best strategy."""
        size = features.shape[1]
        block = int(np.clip(BLOCK_BYTES // (12 * (self.features + len(self.first_sums))), 16, 256))
        values, codes = np.empty(size), np.empty(size, dtype=np.uint64)
        arrays = self.first_sums, self.first_terms, self.slots, self.weights
        _solve(*arrays, np.ascontiguousarray(features, dtype=np.float64), min(block, size), values, codes)
        return values, codes

    def trace(self, features: Array) -> Trace:
        """How it is solved for one sample."""
        arrays = self.first_sums, self.first_terms, self.slots, self.weights
        return Trace(*_trace(*arrays, np.ascontiguousarray(features, dtype=np.float64)))


@kernel
def _solve(
    first_sums: Array,
    first_terms: Array,
    slots: Array,
    weights: Array,
    features: Array,
    block: int,
    values: Array,
    codes: Array,
) -> None:
    count, situations = len(features), len(first_sums) - 1
    held, marks = np.empty((count + situations, block)), np.empty((situations, block), np.uint64)
    total, mark = np.empty(block), np.empty(block, np.uint64)
    for first in range(0, len(values), block):
        size = min(block, len(values) - first)
        for feature in range(count):
            for lane in range(size):
                held[feature, lane] = features[feature, first + lane]
        for situation in range(situations):
            best, best_mark = held[count + situation], marks[situation]
            for option in range(first_sums[situation], first_sums[situation + 1]):
                # A strategy's code adds up a scrambled number for each choice that it can come to.
                salt = np.uint64(option + 1) * np.uint64(0x9E3779B97F4A7C15)
                salt = (salt ^ (salt >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
                for lane in range(size):
                    total[lane], mark[lane] = 0, salt ^ (salt >> np.uint64(32))
                for term in range(first_terms[option], first_terms[option + 1]):
                    weight, source = weights[term], held[slots[term]]
                    for lane in range(size):
                        total[lane] += weight * source[lane]
                    if slots[term] >= count:
                        later = marks[slots[term] - count]
                        for lane in range(size):
                            mark[lane] += later[lane]
                if option == first_sums[situation]:
                    for lane in range(size):
                        best[lane], best_mark[lane] = total[lane], mark[lane]
                else:
                    for lane in range(size):
                        better = total[lane] > best[lane] + TIE * abs(best[lane])
                        best[lane] = total[lane] if better else best[lane]
                        best_mark[lane] = mark[lane] if better else best_mark[lane]
        for lane in range(size):
            values[first + lane], codes[first + lane] = held[-1, lane], marks[-1, lane]


@kernel
def _trace(
    first_sums: Array, first_terms: Array, slots: Array, weights: Array, features: Array
) -> tuple[Array, Array, Array]:
    count, situations = len(features), len(first_sums) - 1
    held, flows = np.zeros(count + situations), np.zeros(count + situations)
    sums, chosen = np.zeros(len(first_terms) - 1), np.zeros(situations, np.int64)
    for feature in range(count):
        held[feature] = features[feature]
    for situation in range(situations):
        best = first_sums[situation]
        for option in range(best, first_sums[situation + 1]):
            for term in range(first_terms[option], first_terms[option + 1]):
                sums[option] += weights[term] * held[slots[term]]
            if sums[option] > sums[best] + TIE * abs(sums[best]):
                best = option
        held[count + situation], chosen[situation] = sums[best], best
    flows[-1] = 1
    for situation in range(situations - 1, -1, -1):
        for term in range(first_terms[chosen[situation]], first_terms[chosen[situation] + 1]):
            flows[slots[term]] += weights[term] * flows[count + situation]
    return sums, chosen, flows
