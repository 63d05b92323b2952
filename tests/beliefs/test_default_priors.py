"""The priors' draws, against their symmetries and what the manual says of them."""

import numpy as np
import pytest
from scipy.stats import skew
from support import core, one_decision, scores

from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.health_prior import BROAD_GROUP, USUAL_GROUPS, health_groups, health_link
from weighup.beliefs.lopsided import HOW_DOMINANT, LopsidedChain, Reach
from weighup.beliefs.priors import Prior
from weighup.beliefs.unusual import CAUTIOUS, with_unusual_weights

SIZE = 20_000


def default_weights(criteria):
    chain = LopsidedChain([Reach(1.0, 1.0, 1.0)] * criteria)
    return chain.samples(chain.start(SIZE, np.random.default_rng(0)))


@pytest.mark.parametrize("criteria", [3, 15])
def test_a_criterions_place_in_the_list_does_not_change_its_weight(criteria):
    weights = default_weights(criteria)
    error = weights.std() / np.sqrt(SIZE)
    assert weights.mean(axis=1) == pytest.approx(1 / criteria, abs=4 * error)


@pytest.mark.parametrize(("criteria", "chance"), [(3, 0.03), (15, 0.7), (30, 0.7)])
def test_one_criterion_dominates_as_often_as_the_manual_says(criteria, chance):
    chain = LopsidedChain([Reach(1.0, 1.0, 1.0)] * criteria)
    state = chain.start(SIZE, np.random.default_rng(0))
    state[HOW_DOMINANT] = 30  # so that a dominant criterion takes all the weight
    has_one = chain.samples(state).max(axis=0) > 1 - 1e-6
    assert has_one.mean() == pytest.approx(chance, abs=4 * np.sqrt(chance * (1 - chance) / SIZE))


def test_people_ignore_a_criterion_more_readily_than_they_dwell_on_one():
    logs = np.log(default_weights(4))
    apart = logs - logs.mean(axis=0)
    # Log-normal weights would have no skew.
    assert skew((apart / apart.std(axis=0)).ravel()) < -0.05


def test_diminishing_returns_are_likelier_than_the_reverse():
    problem = core(scores([[0, 100], [50, 50], [100, 0]]))
    people = problem.draw(SIZE, np.random.default_rng(0))
    steps, worths = next(problem.decision.model.parts(people))
    midway = steps.curve(worths, np.array([0.5]))[0] / steps.swing(worths)
    assert np.mean(midway > 0.55) > 1.5 * np.mean(midway < 0.45) > 0


def test_health_groups_have_their_deviations_and_correlations():
    groups = health_groups(health_link([(-1, 1)] * 2, [False] * 2), {})
    for number, (_, mean, deviation, correlation) in enumerate((*USUAL_GROUPS, BROAD_GROUP)):
        drawn = groups.draw(np.full(SIZE, number), np.random.default_rng(0))
        error = 4 / np.sqrt(SIZE)
        assert drawn.mean(axis=1) == pytest.approx(mean, abs=error * deviation)
        assert drawn.std(axis=1) == pytest.approx(deviation, rel=error)
        assert np.corrcoef(drawn)[0, 1] == pytest.approx(correlation, abs=error)


def test_the_broad_share_has_people_for_whom_a_wide_range_dilutes_nothing():
    """The options cover a ten-thousandth of the first range, and all of the second."""
    even = Gaussians(np.ones(1), np.zeros((1, 2)), 0.01 * np.eye(2)[None])
    prior = Prior("weights", ("x", "y"), np.array([[0, 0], [1, 1]]), True, even, broad=0.2)
    widths = np.array([1e-4, 1])
    weights = with_unusual_weights(prior, widths).draw_weights(SIZE, np.random.default_rng(0))
    first, second = weights * widths[:, None]
    # Of uniform weights, only one in ten thousand would let the first criterion decide.
    assert np.mean(first > second) > 0.01


@pytest.mark.parametrize("skewed", [False, True])
def test_some_people_refuse_even_the_least_risk(skewed):
    risk = 1e-4
    options = {"Operate": {"good": 1 - risk, "bad": risk}, "Wait": {"u": 1}, "Pills": {"v": 1}}
    stated = {"mean": 0.6, "sd": 0.1}
    problem = core(one_decision(options, {"u": stated, "v": stated}, prior={"skewed": skewed}))
    utilities = problem.draw(SIZE, np.random.default_rng(0))
    # The stated prior has next to nobody who is so near the top in both.
    assert CAUTIOUS / 10 < np.mean((utilities > 1 - 10 * risk).all(axis=0)) < CAUTIOUS
