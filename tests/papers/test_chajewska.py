import numpy as np
import pytest
from scipy import stats
from support import ELICIT, LOTTERIES, core, finished, gambling, one_decision

import weighup
from weighup.beliefs.gaussians import Gaussians
from weighup.decisions.outcomes import BEST, WORST
from weighup.papers.chajewska.matched import Matched
from weighup.papers.chajewska.split_points import split_points, value_of_information, viable_strategies
from weighup.questions.gambles import Gamble

SIMPLE = one_decision({"sure": {"u": 1}, "risk": {"good": 0.7, "bad": 0.3}}, {"u": {"mean": 0.6, "sd": 0.3}})


def test_a_question_with_two_risks_is_refused():
    interview = weighup.Interview(SIMPLE, method="chajewska")
    question = Gamble.of_risks(core(SIMPLE).decision, BEST, (WORST, 0.1), (WORST, 0.2))
    with pytest.raises(weighup.InputError, match="only gambles between the best and the worst"):
        interview.answer(question.to_dict(), "a")


@pytest.mark.parametrize("example", ["picnic", "prenatal"])
def test_propositions_1_and_2_against_a_dense_grid(example):
    interview = weighup.Interview(example, method="chajewska")
    interview.answer(interview.ask(), "b")
    stage, diagram = interview._core.stage, core(example).decision
    lines, most = list(stage.policy.lines(stage.belief).values()), 0
    for line, strategies in zip(lines, viable_strategies(diagram, lines), strict=True):
        grid = np.linspace(line.utility.low, line.utility.high, 4001)[1:-1]
        solved, codes = diagram.program.solve(line.at_zero[:, None] + line.slope[:, None] * grid)
        assert np.allclose((strategies[:, :1] + strategies[:, 1:] * grid).max(axis=0), solved, atol=1e-10)
        assert len(set(codes)) <= len(strategies) <= len(diagram.program.first_terms)
        points = split_points(line.utility, strategies)
        assert len(points) <= 2 * len(strategies) - 1
        best = value_of_information(line.utility, strategies, points).max(initial=0)
        assert best >= value_of_information(line.utility, strategies, grid).max() - 1e-12
        most = max(most, len(strategies))
    assert most > 2


def test_the_first_question_and_its_value():
    question, value = weighup.Interview(SIMPLE, method="chajewska").candidates()[0]
    assert question.to_dict()["b"] == {"the best outcome": 0.7, "the worst outcome": 0.3}
    utility = stats.truncnorm(-2, 4 / 3, 0.6, 0.3)
    assert value == pytest.approx(utility.expect(lambda u: max(u, 0.7)) - 0.7, rel=1e-4)


def test_answers_are_taken_as_true():
    interview = weighup.Interview(SIMPLE, method="chajewska")
    interview.answer(interview.ask(), "a")
    result = interview.result()
    assert (result.best, result.expected_loss) == ("Do: sure", 0)
    assert result.estimates["u"].mean == pytest.approx(
        stats.truncnorm(1 / 3, 4 / 3, 0.6, 0.3).mean(), abs=0.005
    )


def test_moment_matching_and_bayes_rule():
    random = np.random.default_rng(0)
    covariances = np.array([[[1, 0.8], [0.8, 2]], [[0.5, -0.2], [-0.2, 1]]])
    mixture = Gaussians(np.array([0.3, 0.7]), np.array([[0.0, 1], [1.5, -1]]), covariances)
    form = np.array([1.0, 0])
    found = Matched(mixture).within(form, -9, 1).within(form, 0.2, 9)
    groups = random.choice(2, 2_000_000, p=mixture.shares)
    points = mixture.draw(groups, random)
    kept = (points[0] > 0.2) & (points[0] < 1)
    assert found.mixture.shares[1] == pytest.approx(groups[kept].mean(), abs=0.005)
    assert np.allclose(found.mean, points[:, kept].mean(axis=1), atol=0.01)
    assert np.allclose(found.covariance, np.cov(points[:, kept]), atol=0.02)
    chance, mean = found.marginal(form, -9, 9).part(0.2, 0.5)
    within = points[0, kept][points[0, kept] < 0.5]
    assert (chance, mean) == pytest.approx((len(within) / kept.sum(), within.mean()), abs=0.005)


def test_the_chebyshev_sample_size_is_capped_and_says_so():
    loose, tight = (
        weighup.Interview(SIMPLE, method="chajewska", max_loss=loss).result() for loss in (0.05, 0.001)
    )
    assert loose.details["samples"] == pytest.approx(1 / (2 * 0.05**2 * 0.05), abs=1)
    assert "Chebyshev" not in str(loose) and "asks for 10,000,00" in str(tight)


@pytest.mark.parametrize("means", [(0.6, 0.5), (0.5, 0.9), (0.52, 0.5)])
@pytest.mark.parametrize("deviations", [(0.02, 0.15), (0.005, 0.02)])
def test_no_question_is_worth_more_than_perfect_information(means, deviations):
    problem = one_decision({"x": {"u": 0.9, "v": 0.1}, "y": {"good": 0.55, "bad": 0.45}}, {"u": {}, "v": {}})
    people = np.random.default_rng(0).normal(means, deviations, (200, 2)).clip(0.01, 0.99)
    prior = weighup.learn(problem, people, family="independent")
    interview = weighup.Interview(problem, method="chajewska", prior=prior)
    # The loss comes from the 400 samples in the broad part, so its standard error is about 8%.
    assert 0 < interview.candidates()[0][1] <= 1.25 * interview.result().expected_loss


def test_it_asks_on_while_the_loss_is_high():
    """No one answer, but only several together, could change the choice."""
    elicit = {name: {} for name in "uvw"}
    problem = one_decision({"x": dict.fromkeys("uvw", "1/3"), "y": {"good": 0.7, "bad": 0.3}}, elicit)
    interview = weighup.Interview(problem, method="chajewska")
    assert interview.candidates()[0][1] < 1e-9 < interview.result().expected_loss
    utilities = {"u": 0.95, "v": 0.9, "w": 0.85, "the best outcome": 1, "the worst outcome": 0}
    result = finished(interview, gambling(utilities))
    assert (result.best, result.reason) == ("Do: x", "confident")


@pytest.mark.parametrize("known", [[], ["u > v"]])
def test_an_answer_that_cannot_be_used_is_named(known):
    problem = one_decision(LOTTERIES, ELICIT, known=known)
    interview = weighup.Interview(problem, method="chajewska")._core
    diagram = interview.problem.decision
    for name, chance, answer in [("u", 0.3, "b"), ("v" if known else "u", 0.6, "a")]:
        interview.answer(Gamble.of(diagram, diagram.index[name], BEST, WORST, chance), answer)
    assert interview.result().conflicts == [("".join(known), (2,))]
    assert interview.result().estimates["u"].high <= 0.3
