import numpy as np
import pytest
from support import ELICIT, LOTTERIES, assert_same_distribution, core, one_decision, straight

from weighup.numerics import resample

PROBLEMS = {
    "flat": lambda: straight(100 * np.eye(3)),
    "stated": lambda: straight(100 * np.eye(3), known=["criterion 1 > criterion 3"]),
    "cut": lambda: one_decision(LOTTERIES, ELICIT, prior={"correlations": [["u", "v", 0.6]]}),
    "skewed": lambda: one_decision(LOTTERIES, ELICIT, prior={"skewed": True}),
}


def log_likelihood(samples):
    return -0.5 * ((samples[0] - samples[1] - 0.3) / 0.12) ** 2


@pytest.mark.parametrize("name", PROBLEMS)
def test_moves_alone_lead_from_the_prior_to_the_posterior(name):
    problem, random = core(PROBLEMS[name]()), np.random.default_rng(0)
    pool, state = problem.draw(200_000, random), problem.space.chain.start(20_000, random)
    rows = np.arange(len(getattr(problem.decision, "outcomes", range(3))))
    for _ in range(25):
        state = problem.space.chain.move(state, log_likelihood, rows, random)
    found, expected = (
        problem.space.chain.samples(state),
        pool[:, resample(np.exp(log_likelihood(pool)), 50_000, random)],
    )
    assert_same_distribution(*(np.vstack([each, each[0] - each[1]]) for each in (found, expected)), 12_000)
