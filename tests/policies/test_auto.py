from itertools import combinations

import numpy as np
import pytest
from support import core, finished, reply, scores, straight, undominated

import weighup
from weighup.beliefs import belief as beliefs
from weighup.beliefs.belief import Belief
from weighup.goals import GOALS
from weighup.policies.auto import scoring
from weighup.policies.auto.families import binned_scores
from weighup.policies.auto.scoring import Scorer
from weighup.questions.base import Exchange


def test_predicted_loss_is_honest_for_erring_people():
    random, rows = np.random.default_rng(0), []
    for person in range(250):
        levels, truth = undominated(6, 4, random), random.dirichlet(np.ones(4))
        interview = weighup.Interview(scores(levels), seed=person)
        result = finished(interview, lambda question, truth=truth: reply(question, truth, random))
        values = levels @ truth / 100
        lost = values.max() - values[int(result.best.split()[1]) - 1]
        rows.append([lost, result.expected_loss, result.losses[0], len(result.exchanges)])
    (true, predicted, before, questions), error = np.mean(rows, axis=0), np.std(rows, axis=0)[0] / 250**0.5
    # These people's lines are straight, and they lose about 0.7 of what is predicted.
    assert 0.5 * predicted - 2 * error < true < predicted + 2 * error
    assert true < before / 6 and questions < 12


@pytest.mark.parametrize("name", GOALS)
def test_binned_scores_match_direct_ones(name):
    interview = weighup.Interview(weighup.load("laptop", classic=True), goal=name)
    stage = interview._core.stage
    catalogue = stage.policy.problem.catalogue("tradeoff")
    scorer = Scorer(stage.belief, stage.policy.goal, np.random.default_rng(0))
    found = binned_scores(catalogue, scorer)
    some = np.argwhere(~np.isnan(found))[::37]
    direct = scorer.of_questions([catalogue.question(*each) for each in some])
    assert found[tuple(some.T)] == pytest.approx(direct, abs=0.004)


@pytest.mark.parametrize("example", ["laptop", "prenatal"])
def test_a_score_is_what_the_update_then_does(example, monkeypatch):
    monkeypatch.setattr(scoring, "OPTIMISM", 1.0)
    monkeypatch.setattr(beliefs, "THINNEST", 0.0)
    stage = weighup.Interview(example)._core.stage
    stage = stage.after(Exchange(stage.question, "a"))
    belief, question = stage.belief, stage.question
    focus = stage.policy.goal.focus(belief, belief.weights.astype(np.float32))
    chance = belief.chance_of_a(question.contrast(belief.decision))
    left = sum(
        share * focus.doubt(stage.after(Exchange(question, answer)).belief.average(focus.targets))
        for answer, share in (("a", chance), ("b", 1 - chance))
    )
    (score,) = Scorer(belief, stage.policy.goal, np.random.default_rng(0)).of_questions([question])
    assert score == pytest.approx(1 - left / focus.doubt(belief.average(focus.targets)), abs=1e-3)


def test_the_search_nearly_matches_scoring_every_pair_of_spans():
    problem = weighup.from_arrays([[0, 9, 4], [5, 5, 9], [9, 2, 0], [7, 0, 7]], worst=0, best=9)
    stage = weighup.Interview(problem)._core.stage
    stage = stage.after(Exchange(stage.question, "b"))
    catalogue = stage.policy.problem.catalogue("tradeoff")
    pairs = np.transpose(np.triu_indices(len(catalogue.owners), 1))
    questions = [catalogue.question(pair) for pair in pairs[catalogue.allowed(pairs)]]
    scorer = Scorer(stage.belief, stage.policy.goal, np.random.default_rng(0))
    assert scorer.of_questions([stage.question])[0] > 0.88 * scorer.of_questions(questions).max()


def test_each_loss_matches_its_definition():
    random = np.random.default_rng(0)
    levels = undominated(5, 3, random)
    problem = core(straight(levels, categories={"low": 0, "mid": 0.5, "high": 0.55}))
    weights = random.dirichlet(np.ones(3), 200).T
    belief = Belief(problem.decision, weights.astype(np.float32), np.full(200, 1 / 200))
    values = levels @ weights / 100
    order = np.argsort(-values.mean(axis=1))
    edges, classes = np.array([-9, 0.5, 0.55, 9]), np.digitize(values.mean(axis=1), [0.5, 0.55])
    expected = {
        "choose": values.max(axis=0) - values[order[0]],
        "rank": [(values[lower] - values[upper]).clip(0) for upper, lower in combinations(order, 2)],
        "sort": np.abs(values - values.clip(edges[classes, None], edges[classes + 1, None])),
        "measure": np.abs(weights - weights.mean(axis=1, keepdims=True)),
    }
    for name, losses in expected.items():
        assert GOALS[name](problem).expected_loss(belief) == pytest.approx(np.mean(losses), rel=1e-4)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("kinds", [(), ("tradeoff", "options")])
def test_each_goal_finds_a_careful_persons_truth(goal, kinds):
    problem = scores([[100, 0, 0], [0, 100, 0], [0, 0, 100]], categories={"low": 0, "high": 0.45})
    result = finished(
        weighup.Interview(problem, goal, questions=kinds), lambda q: reply(q, [0.1, 0.65, 0.25])
    )
    assert result.reason == "confident" and result.best == "option 2"
    assert goal != "rank" or result.ranking == ["option 2", "option 3", "option 1"]
    assert goal != "sort" or list(result.categories.values()) == ["low", "high", "low"]
    assert (
        goal != "measure" or result.estimates["criterion 2"].low < 0.65 < result.estimates["criterion 2"].high
    )


def test_sides_are_shuffled():
    firsts = [weighup.Interview("myeloma", seed=seed).ask().wording.a[0].better for seed in range(30)]
    assert 7 < sum(firsts) < 23


def test_it_asks_nothing_only_when_one_option_always_wins():
    nearly = [[100, 100, 100, 100, 99], [0, 0, 0, 0, 100]]
    assert weighup.Interview(scores(nearly)).ask()
    for problem in (
        straight(nearly, known=["criterion 1 > criterion 5"]),
        scores([[5, 5], [5, 4]]),
        scores([[1, 2]]),
    ):
        result = weighup.Interview(problem).result()
        assert (result.reason, result.best, result.expected_loss) == ("settled", "option 1", 0)


def test_the_threshold_is_a_share_of_what_is_at_stake():
    levels = undominated(5, 3, np.random.default_rng(2))
    wide, narrow = (
        finished(
            weighup.Interview(straight(50 + shrink * (levels - 50))), lambda q: reply(q, [0.3, 0.3, 0.4])
        )
        for shrink in (1, 0.1)
    )
    assert len(wide.exchanges) == len(narrow.exchanges) > 2
    assert wide.expected_loss == pytest.approx(10 * narrow.expected_loss, rel=0.01)
