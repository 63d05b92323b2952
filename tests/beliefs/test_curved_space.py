import numpy as np
import pytest
from support import assert_same_distribution, core, scores

import weighup
from weighup.answers.likelihood import Likelihood
from weighup.answers.model import AnswerModel
from weighup.numerics import resample
from weighup.questions.comparisons import Comparison

CRITERIA = {
    "x": {"worst": 0, "best": 100},
    "y": {"labels": ["low", "middle", "high"]},
    "make": {"unordered": ["p", "q", "r"]},
    "size": {"peak_between": [0, 10]},
}
OPTIONS = {
    "A": {"x": 20, "y": "high", "make": "p", "size": 2},
    "B": {"x": 35, "y": "middle", "make": "q", "size": 5},
    "C": {"x": 60, "y": "low", "make": "r", "size": 9},
}
ANSWERS = [
    ({"x": (35, 20), "y": ("low", "high")}, "a"),
    ({"x": (60, 35), "y": ("middle", "high")}, "b"),
    ({"make": ("q", "p"), "y": ("low", "middle")}, "a"),
    ({"size": (5, 9), "x": (20, 60)}, "same"),
]
PRIOR = {
    "skewed": True,
    "mean": {"x": 0.4, "y": 0.3, "make": 0.2, "size": 0.1},
    "sd": dict.fromkeys(CRITERIA, 0.15),
}


def likelihood_on(table):
    sides = [[{name: pair[side] for name, pair in shown.items()} for side in (0, 1)] for shown, _ in ANSWERS]
    questions = [Comparison("tradeoff", a, b, dict.fromkeys(a, "")) for a, b in sides]
    return Likelihood.of(
        [(each.contrast(table), answer) for each, (_, answer) in zip(questions, ANSWERS, strict=True)]
    )


@pytest.mark.parametrize("more", [{}, {"known": ["x > y"]}, {"known": ["x = 2 * make"]}, {"prior": PRIOR}])
def test_moves_alone_lead_from_the_prior_to_the_posterior(more):
    problem, random = (
        core(weighup.from_dict({"criteria": CRITERIA, "options": OPTIONS, **more})),
        np.random.default_rng(0),
    )
    table, space, answering = problem.decision, problem.space, AnswerModel()
    likelihood, pool = likelihood_on(table), problem.draw(120_000, random)
    expected = pool[
        :, resample(answering.shares @ likelihood.by_kind(answering, table.model, pool), 30_000, random)
    ]
    state = space.start(3000, random)
    for _ in range(40):
        state = space.move(state, likelihood, answering, random)

    def figures(samples):
        return np.vstack([table.model.measures(samples), np.tanh(table.values(samples))])

    assert_same_distribution(figures(space.samples(state)), figures(expected), 1500)
    with pytest.raises(AssertionError):
        assert_same_distribution(figures(pool), figures(expected), 1500)


def test_an_ordering_only_cuts_the_prior():
    free, cut = (core(scores(100 * np.eye(4), known=known)) for known in ([], ["criterion 1 > criterion 2"]))
    weights, found = (
        each.decision.model.estimates(each.draw(8000, np.random.default_rng(0))) for each in (free, cut)
    )
    assert_same_distribution(found, weights[:, weights[0] > weights[1]], 2000)


@pytest.mark.parametrize(
    ("known", "holds"),
    [
        ("x > y > make", lambda w: (w[0] >= w[1]) & (w[1] >= w[2])),
        ("x / y = 1.5 to 1.6", lambda w: (w[0] >= 1.4999 * w[1]) & (w[0] <= 1.6001 * w[1])),
        ("x = 60%", lambda w: np.abs(w[0] - 0.6) < 1e-4),
        ("x + y = make", lambda w: np.abs(w[0] + w[1] - w[2]) < 1e-4),
        ("size = 0", lambda w: w[3] < 1e-6),
    ],
)
def test_what_is_known_holds_of_the_whole_swings_through_an_interview(known, holds):
    interview = weighup.Interview(
        weighup.from_dict({"criteria": CRITERIA, "options": OPTIONS, "known": [known]}), max_loss=0
    )
    for answer in "abbaab":
        interview.answer(interview.ask(), answer)
    belief = interview._core.stage.belief
    weights = belief.decision.model.estimates(belief.samples)
    assert holds(weights).all() and weights[1].std() > 0.01


def test_the_prior_is_as_curved_and_as_lopsided_as_real_people():
    problem = core(
        scores(np.random.default_rng(0).permuted(np.tile(np.linspace(0, 100, 9), (7, 1)), axis=1).T)
    )
    people, model = problem.draw(8000, np.random.default_rng(0)), problem.decision.model
    midway = np.array(
        [s.curve(worths, np.array([0.5]))[0] / s.swing(worths) for s, worths in model.parts(people)]
    )
    assert 0.14 < midway.std() < 0.24 and 0.1 < np.corrcoef(midway)[0, 1] < 0.45
    heaviest = model.estimates(people).max(axis=0)
    assert np.mean(heaviest < 0.25) > 0.05 and np.mean(heaviest > 0.7) > 0.05
