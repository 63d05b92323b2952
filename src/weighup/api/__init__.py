"""The public face: takes paths, adds display, and holds no logic."""

from weighup.api.interviews import Analysis, Interview, Question, Result, analyze
from weighup.api.problems import Problem, from_arrays, from_dict, load, sample_weights

__all__ = [
    "Analysis",
    "Interview",
    "Problem",
    "Question",
    "Result",
    "analyze",
    "from_arrays",
    "from_dict",
    "load",
    "sample_weights",
]
