import numpy as np
import pytest
from support import assert_same_distribution, core, straight

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import CAREFUL, AnswerModel
from weighup.beliefs.belief import FallibleBelief
from weighup.beliefs.polytope import uniform_weights
from weighup.numerics import effective_size, resample
from weighup.questions.base import Contrast


def random_answers(count, truth, random):
    for _ in range(count):
        first, second = random.choice(len(truth), 2, replace=False)
        ratio = truth[first] / truth[second] * np.exp(random.normal(scale=0.7))
        contrast = Contrast(({first: min(1, 1 / ratio)}, {second: -min(1, ratio)}))
        yield contrast, "a" if truth[first] > ratio * truth[second] else "b"


def after(problem, answers, random):
    belief = FallibleBelief.before_answers(problem.decision, problem.space, AnswerModel(), 4096, random)
    for contrast, answer in answers:
        belief = belief.given(contrast, answer, random)
    return belief


@pytest.mark.parametrize("known", [[], ["criterion 1 > criterion 2"], ["criterion 1 = 2 * criterion 3"]])
def test_samples_match_brute_force(known):
    random, problem = np.random.default_rng(0), core(straight(100 * np.eye(4), known=known))
    answers = [*random_answers(11, [0.4, 0.3, 0.2, 0.1], random), (Contrast(({1: 1}, {2: -1})), "same")]
    pool = uniform_weights(problem.statements, 4, 500_000, random)
    chances = AnswerModel().shares @ Likelihood.of(answers).by_kind(
        AnswerModel(), problem.decision.model, pool
    )
    expected = pool[:, resample(chances, 20_000, random)]
    assert_same_distribution(after(problem, answers, random).unweighted(4096, random), expected, 1000)


def test_a_long_interview_neither_thins_out_nor_loses_the_truth():
    random = np.random.default_rng(1)
    truth = random.dirichlet(np.ones(10) * 3)
    belief = after(core(straight(100 * np.eye(10))), random_answers(200, truth, random), random)
    assert effective_size(belief.weights) > 2000
    assert len(np.unique(belief.samples[0])) > 3000
    assert (np.abs(belief.mean - truth) < 4 * belief.samples.std(axis=1)).all()
    assert np.abs(belief.mean / truth - 1).max() < 0.25
    assert belief.answering.marks(CAREFUL) @ belief.average(belief.kinds) > 0.9, (
        "two hundred right answers show a careful person"
    )
