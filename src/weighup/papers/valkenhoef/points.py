"""The entropy that the measurements would leave if the weights were known exactly."""

import math

import numpy as np

from weighup.analysis.entropy import Entropy, entropy
from weighup.decisions.evidence import Evidence
from weighup.decisions.table import TIE
from weighup.numerics import Array, Random, kernel
from weighup.papers.valkenhoef.tallies import Tally

POINT_DRAWS = 4000  # of the evidence for each point; a chance is then within two points
POINT_WORK = 2 * 10**9  # weights × draws × cells


def point_gains(tally: Tally, evidence: Evidence, points: Array, samples: Array, random: Random) -> Array:
    """The bits gained by learning that each of (criteria, points) is the true weights, among these samples.

    Both entropies come from the same draws, so their errors cancel. A large table gets fewer draws, and only
    the first of the points.
    """
    work = POINT_WORK // tally.table.levels.size // (1 if tally.problematic == "choose" else 10)
    points = np.ascontiguousarray(points[:, : max(50, work // POINT_DRAWS)].T, dtype=np.float32)
    size = int(np.clip(work / len(points), 100, POINT_DRAWS))
    draws, people = evidence.draws(size, random), samples[:, :size]
    values = np.einsum("ocs,cs->os", draws, people)
    if tally.problematic == "choose":
        return np.asarray(Entropy.of(values.argmax(axis=0)).bits - entropy(_count_winners(points, draws)))
    before = Entropy.of(tally.codes(values, people)).bits
    entropies: list[float] = []
    for batch in np.array_split(points, min(len(points), math.ceil(len(points) * size * len(draws) / 2**21))):
        codes = tally.codes((batch @ draws).reshape(len(draws), -1), np.repeat(batch.T, size, axis=1))
        entropies += [Entropy.of(row).bits for row in codes.reshape(-1, size)]
    return np.asarray(before - np.array(entropies))


@kernel
def _count_winners(points: Array, draws: Array) -> Array:
    """(points, options). A tie goes to its first option, so that twins are one outcome."""
    options, criteria, size = draws.shape
    counts = np.zeros((len(points), options), np.int64)
    block = 512
    value = np.empty(block, np.float32)
    best = np.empty(block, np.float32)
    winner = np.zeros(block, np.float32)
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
                    # Arithmetic in place of a branch: the winner becomes this option if it is better.
                    winner[lane] += (number - winner[lane]) * np.float32(here > before + np.float32(TIE))
                    best[lane] = max(before, here)
            for option in range(options):
                number, wins = np.float32(option), np.float32(0)
                for lane in range(lanes):
                    wins += np.float32(winner[lane] == number)
                counts[point, option] += int(wins)
    return counts
