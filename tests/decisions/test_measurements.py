import numpy as np
import pytest
from scipy import stats
from scipy.special import logit
from support import assert_same_distribution, core

import weighup
from weighup.decisions.evidence import Evidence
from weighup.files.cells import read_cell
from weighup.values.criteria import Criterion


def draws(problem):
    return Evidence(core(problem).decision, 0).draws(20_000, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("text", "distribution"),
    [
        ("10 to 15", stats.uniform(10, 5)),
        ("5–10%", stats.uniform(0.05, 0.05)),
        ("-3 - -1", stats.uniform(-3, 2)),
        ("20/136", stats.beta(21, 117)),
        ("Beta(20, 116)", stats.beta(20, 116)),
        ("normal(12, 3)", stats.norm(12, 3)),
        ("5 (95% CI 3.04 to 6.96)", stats.norm(5, 1)),
        ("1 (0.5, 2)", stats.lognorm(np.log(2) / 1.96)),
        ("lognormal(1, 0.5)", stats.lognorm(0.5, scale=np.e)),
        ("gamma(3, 2)", stats.gamma(3, scale=0.5)),
        ("t(5, 2, 6)", stats.t(6, 5, 2)),
    ],
)
def test_cells_follow_their_distributions(text, distribution):
    cell = read_cell(text).cell
    assert stats.kstest(cell.draw(20_000, np.random.default_rng(0)), distribution.cdf).pvalue > 0.001
    assert cell.mean == pytest.approx(distribution.mean(), rel=1e-4)


@pytest.mark.parametrize("ends", [(0.6, 0.8, 1.1), (70, 90, 95)])
def test_a_lopsided_interval_is_matched_at_all_three_points(ends):
    cell = read_cell("{1} ({0}, {2})".format(*ends)).cell
    assert np.allclose(np.quantile(cell.reference(), [0.025, 0.5, 0.975]), ends, rtol=0.01)
    assert np.allclose(cell.interval, ends[::2])


def test_values_extend_beyond_the_ends():
    assert Criterion("x", (10, 0)).value(np.array([15, 5, -5])).tolist() == [-0.5, 0.5, 1.5]
    bent = Criterion("x", (10, 8, 0), (0, 0.6, 1))
    assert np.allclose(bent.value(np.array([11, 9, 4, -2])), [-0.3, 0.3, 0.8, 1.1])


def test_a_bent_value_function_averages_values_not_levels():
    criteria = {"x": {"values": {0: 0, 2: 0.8, 10: 1}}, "y": {"labels": {"bad": 0, "fair": 9, "good": 10}}}
    cells = {"x": "0 to 10", "y": {"discrete": {"bad": "50%", "good": 0.5}}}
    table = core(weighup.from_dict({"criteria": criteria, "options": {"A": cells}})).decision
    assert np.allclose(table.partial_values, [[0.8, 0.5]], atol=0.005)


def test_own_draws_stay_joint_and_other_cells_independent():
    shared = np.random.default_rng(0).normal(50, 5, 300)
    options = {"A": {"x": shared, "y": "0 to 100"}, "B": {"x": "0 to 100", "y": 100 - shared}}
    found = draws(
        weighup.from_dict(
            {"criteria": {k: {"worst": 0, "best": 100} for k in "xy"}, "options": options, "classic": True}
        )
    )
    correlation = np.corrcoef(found.reshape(4, -1))
    assert correlation[0, 3] < -0.9999
    assert abs(correlation[1, 2]) < 0.03 and abs(correlation[0, 1]) < 0.03


def test_effects_share_their_baseline_and_covariance():
    covariance = [[0, 0, 0], [0, 0.04, 0.02], [0, 0.02, 0.09]]
    effects = {
        "baseline": "30/100",
        "link": "logit",
        "means": {"A": 0, "B": -0.5, "C": 0.3},
        "covariance": covariance,
    }
    content = {"criteria": {"x": {"worst": "0%", "best": "100%"}}, "effects": {"x": effects}}
    odds = logit(draws(weighup.from_dict(content | {"options": dict.fromkeys("ABC")}))[:, 0].astype(float))
    assert np.allclose((odds - odds[0]).mean(axis=1), [0, -0.5, 0.3], atol=0.01)
    assert np.allclose(np.cov(odds - odds[0]), covariance, atol=0.004)


def test_drawn_values_follow_each_persons_curves():
    options = {
        "A": {"x": "normal(50, 20)", "y": 10},
        "B": {"x": "20 to 45", "y": "gamma(9, 0.2)"},
        "C": {"x": 90, "y": 0},
    }
    problem = core(
        weighup.from_dict({"criteria": {k: {"worst": 0, "best": 100} for k in "xy"}, "options": options})
    )
    table, random = problem.decision, np.random.default_rng(0)
    for person in problem.draw(4, random).T:
        levels = [
            [cell if isinstance(cell, float) else cell.draw(20_000, random) for cell in column]
            for column in table.columns
        ]
        places = [np.array(np.broadcast_arrays(*column)) / 100 for column in levels]
        expected = sum(
            steps.shares(own) @ worths
            for own, (steps, worths) in zip(places, table.model.parts(person), strict=True)
        )
        found = problem.evidence.values(np.repeat(person[:, None], 20_000, axis=1), random)
        by_shares = person @ problem.evidence.draws(20_000, random)
        for each in (found, by_shares):
            assert_same_distribution(each[:2], expected[:2], 10_000)
            assert np.allclose(each[2], expected[2], atol=1e-5)
        for_each_option = np.repeat(person[:, None], 3, axis=1)
        first = problem.evidence.chances_first(for_each_option, np.array([2, 0, 1]), 20_000, random)
        shares = np.bincount(expected.argmax(axis=0), minlength=3) / 20_000
        assert first == pytest.approx(shares[[2, 0, 1]], abs=0.02)  # four standard errors


@pytest.mark.parametrize("others", [0, 5000])
@pytest.mark.parametrize(
    ("cell", "median"),
    [
        ("1 (0.6, 40)", 1),
        ("49 (10, 49.4)", 49),
        ("lognormal(0, 2)", 1),
        ("gamma(0.2, 0.1)", stats.gamma(0.2, scale=10).median()),
        ("beta(0.2, 9)", stats.beta(0.2, 9).median()),
    ],
)
def test_a_skewed_cell_keeps_its_median_and_its_mean(cell, median, others):
    """Many other uncertain cells leave each only a small pool."""
    best = "100%" if cell.startswith("beta") else 50
    filler = "1 to 2%" if cell.startswith("beta") else "1 to 2"
    options = {"A": {"x": cell}, **{f"B{k}": {"x": filler} for k in range(others)}}
    content = {"criteria": {"x": {"worst": 0, "best": best}}, "options": options, "classic": True}
    table = core(weighup.from_dict(content)).decision
    pool = Evidence(table, 0)._pools[: Evidence(table, 0)._starts[1]]
    assert np.mean(pool > table.criteria[0].value(median)) == pytest.approx(0.5, abs=0.03)
    assert pool.mean() == pytest.approx(table.partial_values[0, 0], rel=0.04)
