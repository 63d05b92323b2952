"""The figures of a simulation: the table and Figure 2 of Chajewska, Koller and Parr."""

from collections.abc import Sequence
from typing import Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict

from weighup.numerics import Array
from weighup.policies.settings import Settings
from weighup.simulation.experiment import Course

FORMAT, VERSION = "weighup simulation", 1
NO_LOSS = 1e-12  # a smaller one is rounding error

FigureKind = Literal["importances", "utilities", "worths", "shares"]


class Spread(TypedDict):
    mean: float
    error: float
    best: float
    worst: float
    sd: float
    percentile_95: float


class Chances(TypedDict):
    stated: float
    true: float


class Distances(TypedDict):
    mean: float | None
    by_question: list[float]


class ByQuestion(TypedDict):
    loss: list[float]
    predicted_loss: list[float]
    still_asked: list[float]


class Figure(TypedDict):
    name: str
    level: str | None
    estimate: float
    low: float
    high: float
    truth: float | None
    margin: float  # half the 95% interval's width, for the study's size


class Needed(TypedDict):
    margin: float
    fewest: int | None  # people, or None if a million are too few
    most: int | None


class Margins(TypedDict):
    narrowest: float
    widest: float


class FigureSet(TypedDict):
    kind: FigureKind
    figures: list[Figure]
    margins: list[Margins]  # of the least precise figure, at each of the sizes
    needed: list[Needed]


class Precision(TypedDict):
    people: int
    fitted: int
    converged: bool
    sizes: list[int]
    sets: list[FigureSet]


class Figures(TypedDict):
    format: str
    version: int
    title: str
    crowd: NotRequired[str]
    answers: str
    method: str
    goal: str
    seed: int
    people: int
    questions: Spread
    loss: Spread
    predicted_loss: Spread
    flagged: float
    interval_coverage: float
    chance_best: NotRequired[Chances]
    distance_from_indifference: Distances
    by_question: ByQuestion
    precision: NotRequired[Precision]
    why_no_precision: NotRequired[str]


def by_question(paths: Sequence[Sequence[float]]) -> Array:
    """(people, most questions + 1). Someone who has stopped keeps their last figure."""
    longest = max(map(len, paths))
    return np.array([[*path, *[path[-1]] * (longest - len(path))] for path in paths])


def summarise(title: str, courses: Sequence[Course], crowd: str, style: str, settings: Settings) -> Figures:
    """The figures as they are stored. `style` is the way in which the people answered."""
    true = by_question([course.true for course in courses])
    predicted = by_question([course.predicted for course in courses])
    distances = [
        [course.distances[step] for course in courses if len(course.distances) > step]
        for step in range(true.shape[1] - 1)
    ]
    everywhere = [distance for course in courses for distance in course.distances]
    figures: Figures = {
        "format": FORMAT,
        "version": VERSION,
        "title": title,
        "crowd": crowd,
        "answers": style,
        "method": settings.method,
        "goal": settings.goal,
        "seed": settings.seed,
        "people": len(courses),
        "questions": _spread(np.array([len(course.distances) for course in courses])),
        "loss": _spread(true[:, -1]),
        "predicted_loss": _spread(predicted[:, -1]),
        "flagged": float(np.mean([course.flagged for course in courses])),
        "interval_coverage": float(np.mean([course.covered for course in courses])),
        "distance_from_indifference": {
            "mean": float(np.mean(everywhere)) if everywhere else None,
            "by_question": [float(np.mean(each)) for each in distances],
        },
        "by_question": {
            "loss": true.mean(axis=0).tolist(),
            "predicted_loss": predicted.mean(axis=0).tolist(),
            "still_asked": [len(each) / len(courses) for each in [courses, *distances]],
        },
    }
    if settings.goal == "choose":
        stated = float(np.mean([course.chance_best or 0.0 for course in courses]))
        figures["chance_best"] = {"stated": stated, "true": float(np.mean(true[:, -1] < NO_LOSS))}
    return figures


def _spread(values: Array) -> Spread:
    return {
        "mean": float(values.mean()),
        "error": float(1.96 * values.std() / np.sqrt(len(values))),
        "best": float(values.min()),
        "worst": float(values.max()),
        "sd": float(values.std()),
        "percentile_95": float(np.quantile(values, 0.95)),
    }
