"""Seeded problems and timers that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time

import numpy as np

import weighup


def random_levels(options, criteria, random):
    """Scores from 0 to 100 in which no option dominates another."""
    levels = np.abs(random.normal(size=(options, criteria)))
    return (100 * levels / np.linalg.norm(levels, axis=1, keepdims=True)).round(1)


def random_table(options, criteria, seed=0, uncertain=False):
    """The content of a problem file."""
    levels = random_levels(options, criteria, np.random.default_rng(seed))
    levels = (100 * (levels - levels.min(axis=0)) / np.ptp(levels, axis=0)).round(1)
    content = weighup.from_arrays(levels, worst=0, best=100).to_dict()
    if uncertain:
        for row in content["options"].values():
            row.update({name: f"normal({level}, 5)" for name, level in row.items()})
    return content | {"categories": {"low": 0, "middle": 0.25, "high": 0.35}}


def seconds(work, repeats=1):
    """The median over repeats."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def step_seconds(problem, steps=10, **settings):
    """Each step's time: take an answer, update, test for stopping and choose the next question."""
    interview = weighup.Interview(problem, max_loss=0, max_questions=steps + 1, **settings)
    random, times = np.random.default_rng(0), []
    while len(times) < steps and (question := interview.ask()):
        answer = (0.8, 1.25) if question.wording.rating else "ab"[random.integers(2)]
        times.append(seconds(lambda q=question, a=answer: (interview.answer(q, a), interview.ask())))
    return times


# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(*arguments, **environment):
    """Seconds and peak megabytes of one run of the command line."""
    line = [sys.executable, "-c", MEASURE, sys.executable, "-m", "weighup", *map(str, arguments)]
    return tuple(map(float, subprocess.check_output(line, env=os.environ | environment).split()))


def table(rows):
    """Dicts with the same keys, as Markdown."""
    rows = list(rows)
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
