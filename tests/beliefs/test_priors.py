import numpy as np
import pytest
from scipy import stats
from support import ELICIT, LOTTERIES, assert_same_distribution, core, one_decision, straight

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import AnswerModel
from weighup.beliefs.belief import FallibleBelief
from weighup.beliefs.gaussians import cut_normal
from weighup.numerics import resample
from weighup.questions.gambles import Gamble

RANDOM = np.random.default_rng


@pytest.mark.parametrize("ends", [(0, 1), (0.9, 1), (3, 3.5), (-9, -8)])
def test_cut_normal_moments(ends):
    mass, mean, variance = cut_normal(np.array(0.4), np.array(0.3), *ends)
    expected = stats.truncnorm(*((np.array(ends) - 0.4) / 0.3), 0.4, 0.3)
    assert (mean, variance) == pytest.approx(expected.stats(), rel=1e-5)
    assert mass == pytest.approx(np.diff(stats.norm(0.4, 0.3).cdf(ends))[0], abs=1e-12)


@pytest.mark.parametrize(("correlation", "known"), [(0, []), (0.7, []), (0.5, ["w > v", "u > v"])])
def test_a_cut_gaussian_matches_rejection(correlation, known):
    problem = core(
        one_decision(
            LOTTERIES, ELICIT, prior={"correlations": [["u", "v", correlation]]}, known=known, classic=True
        )
    )
    covariance = np.diag([0.04, 0.0625, 0.04]) + 0.05 * correlation * np.array(
        [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    )
    free = RANDOM(0).multivariate_normal([0.8, 0.6, 0.4], covariance, 300_000).T
    kept = (free.min(axis=0) > 0) & (free.max(axis=0) < 1) & ((free[1] == free.min(axis=0)) | (not known))
    assert_same_distribution(problem.draw(8000, RANDOM(1)), free[:, kept], 7000)


def test_a_skewed_prior_has_the_stated_moments():
    elicit = ELICIT | {"u": {"mean": 0.99, "sd": 0.02}, "w": {"low": -1, "high": 5, "mean": 3, "sd": 1}}
    people = core(one_decision(LOTTERIES, elicit, prior={"skewed": True}, classic=True)).draw(
        200_000, RANDOM(0)
    )
    assert people.mean(axis=1) == pytest.approx([0.99, 0.6, 3], rel=0.003)
    assert people.std(axis=1) == pytest.approx([0.02, 0.25, 1], rel=0.04)
    assert np.median(people[0]) > 0.995


@pytest.mark.parametrize("skewed", [False, True])
@pytest.mark.parametrize("known", [[], ["u > w"]])
def test_utilities_given_answers_match_brute_force(skewed, known):
    groups = {"a": {"share": 0.7}, "b": {"share": 0.3, "mean": {"u": 0.3}}}
    prior = {"skewed": skewed, "broad": 0.05, "correlations": [["u", "v", 0.6]], "groups": groups}
    problem, random = core(one_decision(LOTTERIES, ELICIT, prior=prior, known=known)), RANDOM(0)
    diagram = problem.decision
    u, w = diagram.index["u"], diagram.index["w"]
    asked = [((u, 0, 1, 0.5), "b"), ((u, 0, 1, 0.3), "a"), ((w, u, 1, 0.5), "a"), ((w, 0, 1, 0.4), "b")]
    answers = [(Gamble.of(diagram, *gamble).contrast(diagram), answer) for gamble, answer in asked]
    belief = FallibleBelief.before_answers(diagram, problem.space, AnswerModel(), 4096, random)
    for contrast, answer in answers:
        belief = belief.given(contrast, answer, random)
    pool = problem.draw(100_000, random)
    chances = AnswerModel().shares @ Likelihood.of(answers).by_kind(AnswerModel(), diagram.model, pool)
    expected = pool[:, resample(chances, 20_000, random)]
    assert_same_distribution(belief.unweighted(4096, random), expected, 1000)


@pytest.mark.parametrize("skewed", [False, True])
def test_a_prior_over_weights_draws_as_its_density_says(skewed):
    names = [f"criterion {k}" for k in (1, 2, 3)]
    groups = {
        name: {"share": 0.5, "mean": dict(zip(names, mean, strict=True)), "sd": dict.fromkeys(names, 0.12)}
        for name, mean in (("a", [0.7, 0.2, 0.1]), ("b", [0.1, 0.5, 0.4]))
    }
    prior = {"skewed": skewed, "broad": 0.1, "groups": groups}
    flat = RANDOM(0).dirichlet(np.ones(3), 400_000).T
    for known in ([], ["criterion 2 > criterion 3"]):
        problem = core(straight(100 * np.eye(3), prior=prior, known=known))
        density = np.exp(problem.prior.log_density_of_weights(flat))
        assert density.mean() == pytest.approx(1, abs=0.02)
        expected = flat[:, resample(density * ((flat[1] > flat[2]) | (not known)), 30_000, RANDOM(1))]
        assert_same_distribution(problem.draw(8000, RANDOM(2)), expected, 2000)
