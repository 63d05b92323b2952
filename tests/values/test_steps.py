import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import core

import weighup
from weighup.values.steps import outliers


def steps_of(levels, **criterion):
    options = {f"o{k}": {"x": level, "y": k} for k, level in enumerate(levels)}
    problem = weighup.from_dict({"criteria": {"x": criterion, "y": {"better": "lower"}}, "options": options})
    return core(problem).decision.model.steps[0], core(problem).decision


@pytest.mark.parametrize(
    ("levels", "far"),
    [
        ([900, 950, 1100, 1250, 1400, 9000], [9000]),
        ([900, 950, 1100, 1250, 1400, 8000, 9000], [8000, 9000]),
        ([-5000, 900, 950, 1100, 1250, 1400, 9000], [-5000, 9000]),
        ([12, 24, 40], []),
        ([12, 14, 40], []),
        ([1, 2, 3, 11, 12, 13], []),
        ([5, 5, 5, 900], []),
    ],
)
def test_outliers(levels, far):
    assert np.array(levels)[outliers(np.array(levels, dtype=float))].tolist() == far


def test_evenly_spread_levels_seldom_have_an_outlier():
    random = np.random.default_rng(0)
    assert (
        np.mean([outliers(random.random(count)).any() for count in range(3, 13) for _ in range(100)]) < 0.08
    )


def test_a_threshold_can_fall_between_any_two_of_a_few_options():
    steps, _ = steps_of([10, 25, 27, 40], worst=52, best=0)
    assert {10, 25, 27, 40} <= set(steps.criterion.levels_at(steps.knots).round(6).tolist())


@given(st.lists(st.integers(-300, 1000), min_size=2, max_size=40), st.sampled_from([1e-6, 1, 1e5]))
def test_steps_of_equal_slope_make_the_straight_line(levels, unit):
    steps, table = steps_of([level * unit for level in levels], worst=0, best=100 * unit)
    worths = np.diff(steps.knots)[:, None]
    assert (worths > 0).all() and steps.count <= 40
    assert steps.curve(worths, table.partial_values[:, 0])[:, 0] == pytest.approx(
        np.array(levels) / 100, abs=1e-6
    )


@pytest.mark.parametrize(
    "cell", ["10 to 70", "normal(40, 15)", "gamma(4, 0.1)", "20 (15, 90)", {"discrete": {5: 0.3, 80: 0.7}}]
)
def test_an_uncertain_cell_is_worth_its_mean_over_the_curve(cell):
    steps, table = steps_of([cell, 0, 30, 100], worst=0, best=100)
    worths = np.random.default_rng(0).exponential(size=(steps.count, 5)) * np.diff(steps.knots)[:, None]
    draws = table.columns[0][0].draw(200_000, np.random.default_rng(1)) / 100
    expected = (steps.shares(draws) @ worths).mean(axis=0)
    assert table.shares[0, : steps.count] @ worths == pytest.approx(expected, abs=0.008)
