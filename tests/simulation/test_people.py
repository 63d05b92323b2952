import numpy as np
import pytest
from scipy.special import ndtr
from support import core, scores, straight, undominated

import weighup
from weighup.beliefs.learning import Ratings
from weighup.beliefs.priors import LevelRatings
from weighup.simulation.answering import Manner, Stakes
from weighup.simulation.people import crowd_for

LEVELS = undominated(7, 4, np.random.default_rng(0))


def crowd(name, size=300, given=None, **rest):
    return crowd_for(core(scores(LEVELS, **rest)), name, size, np.random.default_rng(0), given)


def test_a_manner_slips_and_misjudges_as_often_as_it_says():
    manner, random = Manner(slips=0.1, misjudges=0.5), np.random.default_rng(0)
    share = np.mean([manner.answer("tradeoff", Stakes(0.3, 0.2, 1), random) == "a" for _ in range(5000)])
    assert share == pytest.approx(0.1 + 0.8 * ndtr(np.log(1.5) / 0.5), abs=0.025)


def test_each_crowd_is_what_its_name_says():
    def steepest(people):
        return np.array(
            [np.diff(taste(np.linspace(0, 1, 5))).max() for each in people for taste in each.tastes]
        )

    assert steepest(crowd("straight")) == pytest.approx(0.25)
    assert np.mean(steepest(crowd("curved")) > 0.3) > 0.85
    assert 0.25 < np.mean(steepest(crowd("thresholds")) > 0.45) < 0.5
    assert min(each.estimates.max() for each in crowd("lopsided")) > 0.4


def test_people_keep_to_what_is_known_and_to_their_own_ratings():
    assert all(
        each.estimates[0] > each.estimates[1] for each in crowd("mixed", known=["criterion 1 > criterion 2"])
    )
    curves = {"criterion 2": LevelRatings((0, 50, 100), np.array([[0, 0.9, 1]]))}
    (person,) = crowd("straight", 1, Ratings(np.array([[1.0, 2, 3, 4]]), curves=curves))
    assert person.estimates[3] == 0.4 and person.tastes[1](np.array(0.25)) == pytest.approx(0.45)


@pytest.mark.parametrize("goal", ["choose", "rank", "sort", "measure"])
def test_a_straight_persons_loss_is_the_one_that_the_engine_defines(goal):
    problem = straight(LEVELS, categories={"low": 0, "middle": 0.4, "high": 0.5})
    result = weighup.Interview(problem, goal).result()
    people = crowd_for(core(problem), "straight", 20, np.random.default_rng(0))
    facing = result.belief.facing(np.array([each.estimates for each in people], dtype=np.float32).T)
    expected = result.policy.goal.losses(result.belief, facing)
    assert [each.loss(result) for each in people] == pytest.approx(expected, abs=1e-5) and expected.any()


def test_the_default_is_calibrated_for_mixed_people_and_classic_is_not_for_thresholds():
    def overstatement(problem, name):
        found = weighup.simulate(problem, 200, crowd=name, workers=1).to_dict()["chance_best"]
        return found["stated"] - found["true"]

    assert abs(overstatement(scores(LEVELS), "mixed")) < 0.08  # about three standard errors
    assert overstatement(straight(LEVELS), "thresholds") > 0.12
