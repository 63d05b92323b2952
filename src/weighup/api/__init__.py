"""The public face: takes paths and plain data, and adds display."""

from weighup.api.groups import Group, group
from weighup.api.interviews import Analysis, Interview, Question, Result, analyze
from weighup.api.learning import learn
from weighup.api.pages import Report, publish, report
from weighup.api.populations import FitWarning, Population, population
from weighup.api.priors import Prior
from weighup.api.problems import Draft, Problem, draft, from_arrays, from_dict, load, sample_weights
from weighup.api.simulations import Simulation, simulate
from weighup.api.solutions import Solution, solve
from weighup.api.tradeoffs import Tradeoff
from weighup.decisions.diagrams.lookup import NextStep

__all__ = [
    "Analysis",
    "Draft",
    "FitWarning",
    "Group",
    "Interview",
    "NextStep",
    "Population",
    "Prior",
    "Problem",
    "Question",
    "Report",
    "Result",
    "Simulation",
    "Solution",
    "Tradeoff",
    "analyze",
    "draft",
    "from_arrays",
    "from_dict",
    "group",
    "learn",
    "load",
    "population",
    "publish",
    "report",
    "sample_weights",
    "simulate",
    "solve",
]
