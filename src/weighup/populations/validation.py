"""How well the model predicts answers that it has not seen, beside a logit that pools everyone."""

from typing import Any, NamedTuple

import numpy as np

from weighup.numerics import Array, Random
from weighup.populations.likelihood import PopulationLikelihood
from weighup.populations.panel import Panel
from weighup.populations.posterior import Posterior, sampled
from weighup.populations.tasks import SAME, Tasks
from weighup.progress import FitProgress

MOST_PEOPLE = 1000  # more would take long, and add little precision
HELD_OUT = 4  # each person's last task in this many, rounded down
RIDGE = 0.01  # keeps the pooled logit finite where everyone agrees


class Score(NamedTuple):
    log_loss: float
    hit_rate: float


class Validation(NamedTuple):
    people: int
    answers: int  # that were held out, and took a side
    model: Score
    pooled_logit: Score
    guessing: Score
    standard_error: float  # of the difference in log loss between the model and the pooled logit


def validated(panel: Panel, posterior: Posterior, random: Random, progress: FitProgress) -> Validation | None:
    """Fits again without each person's last answers. None if nobody gave enough."""
    people = np.sort(random.permutation(len(panel.people))[:MOST_PEOPLE])
    tasks = panel.tasks.only(np.isin(panel.tasks.person, people))
    is_later = tasks.place >= (tasks.counts - tasks.counts // HELD_OUT)[tasks.person]
    is_scored = is_later & (tasks.answer != SAME)
    if not is_scored.any():
        return None
    classes = len(posterior.hierarchies[0].shares)
    earlier = PopulationLikelihood(posterior.model, tasks.only(~is_later))
    refitted = sampled(
        earlier, panel.design[:, people], classes, min(panel.usual_effort, 2.0), random, progress
    )
    everything = PopulationLikelihood(posterior.model, tasks)
    draws = range(len(refitted.hierarchies))
    own = sum(everything.chances(refitted.points(draw)) for draw in draws)
    pooled = _pooled_logit(tasks, ~is_later & (tasks.answer != SAME))
    model, model_losses = _scored(own, tasks, is_scored)
    pooled_logit, pooled_losses = _scored(pooled, tasks, is_scored)
    guessing, _ = _scored(tasks.is_shown.astype(float), tasks, is_scored)
    gaps = model_losses - pooled_losses
    # One person's answers are not independent, so the error is clustered by person.
    by_person = np.bincount(tasks.person[is_scored], gaps - gaps.mean())
    standard_error = float(np.linalg.norm(by_person) / len(gaps))
    return Validation(len(people), len(gaps), model, pooled_logit, guessing, standard_error)


def _scored(chances: Any, tasks: Tasks, is_scored: Array) -> tuple[Score, Array]:
    """With each task's log loss, given that a side was taken. Ties share a hit."""
    chances = chances[: len(tasks.is_shown), is_scored]
    chances = chances / chances.sum(axis=0)
    taken = chances[tasks.answer[is_scored], np.arange(chances.shape[1])]
    losses = -np.log(taken)
    hits = (taken == chances.max(axis=0)) / (chances == taken).sum(axis=0)
    return Score(float(losses.mean()), float(hits.mean())), losses


def _pooled_logit(tasks: Tasks, is_used: Array) -> Array:
    """(alternatives, tasks) chances, with one free coefficient for each feature."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    design: Any = sum(tasks.forms[part.ravel()] for part in tasks.parts)
    sizes = np.maximum(abs(design).max(axis=0).toarray().ravel(), 1e-12)
    is_taken = np.equal.outer(np.arange(len(tasks.is_shown)), tasks.answer) & is_used

    def log_chances(coefficients: Array) -> Array:
        utilities = (design @ (coefficients / sizes)).reshape(tasks.is_shown.shape)
        return np.asarray(log_softmax(np.where(tasks.is_shown, utilities, -np.inf), axis=0))

    def cost(coefficients: Array) -> tuple[float, Array]:
        logs = log_chances(coefficients)
        slopes = design.T @ (np.exp(logs) * is_used - is_taken).ravel() / sizes
        return RIDGE * coefficients @ coefficients / 2 - logs[is_taken].sum(), slopes + RIDGE * coefficients

    return np.exp(log_chances(minimize(cost, np.zeros(len(sizes)), jac=True, method="L-BFGS-B").x))
