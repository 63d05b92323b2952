"""Does a health state's 90% interval hold the truth, where mild states settle the choice?

    python benchmarks/health_intervals.py [PEOPLE]

The simulated people's utilities are beta distributed, and none lies at 1, where the prior has a pile.
"""

import sys
from itertools import pairwise

import numpy as np
from common import table
from health import MANNERS

import weighup

STATES = ("Stoma", "Colitis")
YEARS = {
    "Operation": {"Stoma": 18.5, "Colitis": 0.5},
    "Drug": {"Full health": 11, "Stoma": 1.5, "Colitis": 7},
}
BANDS = (0, 0.8, 0.9, 0.97, 1)  # of true utilities
SEEDS = 8


def judged(problem, number, manner):
    """For each state: the true utility, and the ends of its interval."""
    random, (noise, slip) = np.random.default_rng([18, number]), MANNERS[manner]
    utilities = dict(zip(STATES, random.beta((5, 3), 1), strict=True))
    interview = weighup.Interview(problem, seed=number % SEEDS)
    while question := interview.ask():
        felt = {name: utility + random.normal(0, noise) for name, utility in utilities.items()}
        felt |= {"Full health": 1, "Dead": 0}
        a, b = (sum(felt[name] * years for name, years in question.to_dict()[side].items()) for side in "ab")
        interview.answer(question, "a" if (a > b) != (random.random() < slip) else "b")
    return [(utilities[name], low, high) for name, (_, low, high) in interview.result().estimates.items()]


def coverage(people=400):
    problem = weighup.from_dict({"states": dict.fromkeys(STATES), "years": YEARS})
    for manner in MANNERS:
        found = [each for number in range(int(people)) for each in judged(problem, number, manner)]
        truths, lows, highs = np.transpose(found)
        held = (lows <= truths) & (truths <= highs)
        bands = {
            f"{low} to {high}": f"{held[(low <= truths) & (truths < high)].mean():.0%}"
            for low, high in pairwise(BANDS)
        }
        yield {
            "Answers": manner,
            "All": f"{held.mean():.0%}",
            **bands,
            "Width": f"{(highs - lows).mean():.2f}",
        }


if __name__ == "__main__":
    print(table(coverage(*sys.argv[1:])))
