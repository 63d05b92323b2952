"""The figures of a simulation: the table and Figure 2 of Chajewska, Koller and Parr."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from weighup.numerics import Array
from weighup.simulation.experiment import Course


def by_question(paths: Sequence[Sequence[float]]) -> Array:
    """(people, most questions + 1). Someone who has stopped keeps their last figure."""
    longest = max(map(len, paths))
    return np.array([[*path, *[path[-1]] * (longest - len(path))] for path in paths])


def summarise(courses: Sequence[Course]) -> dict[str, Any]:
    true, predicted = by_question([c.true for c in courses]), by_question([c.predicted for c in courses])
    distances = [[c.distances[k] for c in courses if len(c.distances) > k] for k in range(true.shape[1] - 1)]
    everywhere = [distance for course in courses for distance in course.distances]
    return {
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


def _spread(values: Array) -> dict[str, float]:
    return {
        "mean": float(values.mean()),
        "error": float(1.96 * values.std() / np.sqrt(len(values))),
        "best": float(values.min()),
        "worst": float(values.max()),
        "sd": float(values.std()),
        "percentile_95": float(np.quantile(values, 0.95)),
    }
