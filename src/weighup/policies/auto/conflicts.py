"""Finds the statements that a person's answers go against."""

from collections.abc import Sequence

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.beliefs.belief import FallibleBelief
from weighup.numerics import Array, random_for
from weighup.policies.base import Conflict
from weighup.problem import Problem
from weighup.questions.base import Contrast, Exchange, choice_in

SAMPLES = 2048  # half the interview's, since only rough odds are needed
# How many times the answers must lower a statement's odds: if nobody who fits it could give them all, and if
# someone with unusual curves could.
EVIDENCE, STRONG_EVIDENCE = 4.0, 12.0
UNLIKELY = 0.25  # and the chance that they must bring it below
SAME = 1.3  # "about the same" fits anyone whose gain and loss are within this factor
AGAINST = 0.7  # an answer is at most this many times as likely from people who fit the statement


def conflicts_with_statements(
    problem: Problem, belief: FallibleBelief, exchanges: Sequence[Exchange], seed: int
) -> list[Conflict]:
    """Goes through the answers again, as if nothing had been stated."""
    choices = {
        number: (contrast, choice_in(exchange.answer))
        for number, exchange in enumerate(exchanges, 1)
        if choice_in(exchange.answer) != "skip" and (contrast := exchange.question.contrast(problem.decision))
    }
    if not problem.statements or not choices:
        return []
    random, space = random_for(seed, 0, "conflicts"), problem.without_statements().space
    before = after = FallibleBelief.before_answers(problem.decision, space, belief.answering, SAMPLES, random)
    for contrast, answer in choices.values():
        after = after.given(contrast, answer, random)
    is_impossible = _most_answers_kept(after) > _most_answers_kept(belief)
    evidence = EVIDENCE if is_impossible else STRONG_EVIDENCE
    is_asked = np.zeros(len(problem.decision.model.names), dtype=bool)
    is_asked[problem.decision.model.names_in(Likelihood.of(belief.answers).rows)] = True
    prior, posterior = (problem.decision.model.estimates(each.samples) for each in (before, after))
    conflicts = []
    for statement in problem.statements:
        answers: set[int] = set()
        for row, bound in zip(statement.rows, statement.bounds, strict=True):
            fits = row @ prior <= bound
            chance = float(after.average(row @ posterior <= bound))
            # A high first value is no sign that a second one, which nobody asked about, is lower.
            is_tested = is_impossible or is_asked[row != 0].all()
            if is_tested and chance < UNLIKELY and evidence * _odds(chance) < _odds(float(fits.mean())):
                answers |= _answers_against(before, fits, choices)
        if answers:
            conflicts.append(Conflict(statement.text, tuple(sorted(answers))))
    return conflicts


def _most_answers_kept(belief: FallibleBelief) -> int:
    """By any one sample. "About the same" is kept within a factor of SAME."""
    likelihood = Likelihood.of(belief.answers)
    gains, losses, _ = likelihood.sides(likelihood.gaps(belief.decision.model, belief.samples))
    is_same = np.array([[answer == "same"] for _, answer in belief.answers])
    kept = np.where(is_same, (gains < SAME * losses) & (losses < SAME * gains), gains > losses)
    return int(kept.sum(axis=0).max())


def _odds(chance: float) -> float:
    return (chance + 1 / SAMPLES) / (1 - chance + 1 / SAMPLES)


def _answers_against(
    prior: FallibleBelief, fits: Array, choices: dict[int, tuple[Contrast, str]]
) -> set[int]:
    """Those that are clearly less likely from people who fit, or else the one that is most so."""
    ratios = {}
    for number, (contrast, answer) in choices.items():
        chances = prior.joint_chances(contrast, answer).sum(axis=0)
        ratios[number] = np.mean(chances[fits]) / np.mean(chances)
    most = max(AGAINST, min(ratios.values()))
    return {number for number, ratio in ratios.items() if ratio <= most}
