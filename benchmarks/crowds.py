"""Simulated people for the benchmarks, each with a problem of their own.

Real people's weights and curves come from two public files, whose paths the caller gives.
"""

import csv
from dataclasses import dataclass, replace

import numpy as np
from common import random_table

import weighup
from weighup.simulation.people import TablePerson, crowd_for
from weighup.simulation.tastes import STRAIGHT, Taste

FIRST_SEED = 5000  # tables from here on were not used in tuning


@dataclass(frozen=True)
class MadeUp:
    """One of simulate's crowds, on random tables."""

    crowd: str
    options: int
    criteria: int
    classic: bool = False

    def __call__(self, number, random):
        problem = weighup.from_dict(
            random_table(self.options, self.criteria, number) | {"classic": self.classic}
        )
        return problem, crowd_for(problem._core, self.crowd, 1, random)[0]


@dataclass(frozen=True, eq=False)
class Real:
    """Real people's weights and curves, on random tables. `priors` has one for each person, if any."""

    steps: np.ndarray  # (people, criteria, quarters): what each quarter of a range is worth, from the worst
    options: int
    classic: bool = False
    priors: tuple = ()

    def __call__(self, number, random):
        row = number % len(self.steps)
        content = random_table(self.options, self.steps.shape[1], number) | {"classic": self.classic}
        problem = weighup.from_dict(content | ({"prior": self.priors[row]} if self.priors else {}))
        heights = np.pad(self.steps[row].cumsum(axis=1), [(0, 0), (1, 0)])
        tastes = tuple(Taste.through(np.linspace(0, 1, len(each)), each) for each in heights)
        return problem, TablePerson(problem._core.decision, heights[:, -1] / heights[:, -1].sum(), tastes)

    def with_learned_priors(self, folds=3):
        """Each person meets a prior learned from the other folds."""
        import pandas

        problem, fold_of = self(0, None)[0], np.arange(len(self.steps)) % folds
        weights, columns = self.steps.sum(axis=2), {}
        for j, name in enumerate(problem.unknowns):
            badness = 100 * self.steps[:, j, ::-1].cumsum(axis=1)[:, :-1] / weights[:, j, None]
            columns[name] = weights[:, j]
            columns |= {f"{name}_{level}": each for level, each in enumerate(badness.T, 2)}
        frame = pandas.DataFrame(columns)
        learned = [weighup.learn(problem, frame[fold_of != fold]).to_dict() for fold in range(folds)]
        return replace(self, priors=tuple(learned[fold] for fold in fold_of))


def adults(path):
    """From ratings of 7 swings and of how bad 3 middle levels are. A point is added, so that none is nil."""
    with path.open() as file:
        rows = list(csv.DictReader(file))
    names = [key.removeprefix("swing_") for key in rows[0] if key.startswith("swing_")]
    swings = np.array([[float(row[f"swing_{name}"]) + 1 for name in names] for row in rows])
    badness = np.sort([[[float(row[f"{name}_{k}"]) for k in "234"] for name in names] for row in rows])
    steps = np.diff(badness, prepend=0, append=100)[..., ::-1] + 1
    return swings[..., None] * steps / steps.sum(axis=2, keepdims=True)


def patients(path):
    """The worth of four steps on each of three criteria."""
    with path.open() as file:
        rows = list(csv.DictReader(file))
    steps = [[float(row[key]) for key in row if key[-1].isdigit()] for row in rows]
    return np.reshape(steps, (len(rows), 3, 4))


def _at_rates(criteria, levels, rates):
    """Someone whose values are straight, at so much for each unit."""
    options = {f"option {k}": dict(zip(criteria, row, strict=True)) for k, row in enumerate(levels.tolist())}
    problem = weighup.from_dict({"criteria": criteria, "options": options})
    table = problem._core.decision
    swings = rates * np.array([abs(criterion.best - criterion.worst) for criterion in table.criteria])
    return problem, TablePerson(table, swings / swings.sum(), (STRAIGHT,) * len(rates))


def _levels(number, options, worst, best):
    scores = [list(row.values()) for row in random_table(options, len(worst), number)["options"].values()]
    return np.add(worst, np.array(scores) / 100 * np.subtract(best, worst))


def outlier(number, random):
    """Six used cars, and one that costs 3 to 15 times as much and is no better than the best of them."""
    levels = _levels(number, 6, [14_000, 120_000, 9], [8_000, 40_000, 5]).round(1)
    levels = np.vstack([levels, [round(14_000 * random.uniform(3, 15), -3), 45_000, 6]])
    criteria = {name: {"better": "lower"} for name in ("Price", "Distance driven", "Fuel")}
    return _at_rates(criteria, levels, np.array([1, 0.05, 900]) * random.lognormal(0, [0.1, 0.7, 0.7]))


def rare(number, random):
    """Five treatments whose risks of stroke differ by a few in 10,000, on a stated range of 0 to 50%."""
    levels = _levels(number, 5, [0.0012, 40, 20], [0.0004, 5, 2]).round(4)
    criteria = {
        "Stroke": {"worst": "50%", "best": "0%", "risk": True},
        "Pain": {"worst": 50, "best": 0},
        "Visits": {"worst": 24, "best": 0},
    }
    return _at_rates(criteria, levels, random.lognormal(0, [1.4, 1, 1]) / [0.0015, 35, 18])


def tastes(number, random):
    """Ten phones, with a make that has no order and a size whose best lies inside its range."""
    content, makes = random_table(10, 2, number), ["Alder", "Birch", "Cedar", "Larch", "Maple"]
    del content["categories"]
    content["criteria"] |= {"Make": {"unordered": makes}, "Size": {"peak_between": [5, 7]}}
    for row in content["options"].values():
        row |= {"Make": str(random.choice(makes)), "Size": round(random.uniform(5, 7), 1)}
    problem = weighup.from_dict(content)
    return problem, crowd_for(problem._core, "straight", 1, random)[0]
