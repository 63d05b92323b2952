import json
from pathlib import Path

import numpy as np
import pytest
from samples import workspace
from support import core

import weighup
from weighup import InputError

ONE = {"type": "exact", "value": 1}


def opened(content, **reading):
    Path("w.json").write_text(json.dumps(content))
    problem = weighup.load("w.json", **reading)
    problem.save("w.yaml")
    assert (core("w.yaml").decision.partial_values == core(problem).decision.partial_values).all()
    return core(problem)


@pytest.mark.parametrize(
    ("kind", "parameters", "mean"),
    [
        ("dnorm", {"mu": 4, "sigma": 1}, 4),
        ("dt", {"mu": 4, "stdErr": 1, "dof": 9}, 4),
        ("dgamma", {"alpha": 6, "beta": 2}, 3),
        ("range", {"lowerBound": 2, "upperBound": 5}, 3.5),
        ("dsurv", {"alpha": 21, "beta": 100, "summaryMeasure": "mean"}, 5),
        ("dsurv", {"alpha": 21, "beta": 100, "summaryMeasure": "median"}, 5 * np.log(2)),
    ],
)
def test_measurements(folder, kind, parameters, mean):
    values = opened(workspace({"type": kind, "parameters": parameters}, ONE)).decision.partial_values
    assert np.allclose(values, [[mean / 10, 0.25], [0.1, 0.75]], atol=0.003)


@pytest.mark.parametrize(
    ("kind", "baseline", "ends", "means"),
    [
        ("relative-normal", {"type": "dt", "mu": 3, "stdErr": 0.1, "dof": 50}, (0, 10), [3, 3.5]),
        ("relative-log-normal", {"type": "dnorm", "mu": 1, "sigma": 0.01}, (0, 10), np.exp([1, 1.5])),
        ("relative-logit-normal", {"type": "dbeta-logit", "alpha": 9e3, "beta": 9e3}, (0, 1), [0.5, 0.6225]),
        (
            "relative-cloglog-normal",
            {"type": "dbeta-cloglog", "alpha": 9e3, "beta": 9e3},
            (0, 1),
            [0.5, 0.6811],
        ),
        (
            "relative-survival",
            {"type": "dsurv", "alpha": 1e4, "beta": 1e5, "summaryMeasure": "survivalAtTime", "time": 5},
            (0, 1),
            np.exp([-0.5, -0.5 * np.exp(0.5)]),
        ),
    ],
)
def test_relative_effects(folder, kind, baseline, ends, means):
    covariance = {"rownames": ["b", "a"], "colnames": ["b", "a"], "data": [[1e-4, 0], [0, 0]]}
    relative = {"type": "dmnorm", "mu": {"a": 0, "b": 0.5}, "cov": covariance}
    content = workspace({"type": kind, "parameters": {"baseline": baseline, "relative": relative}}, ends=ends)
    assert opened(content).decision.levels[:, 0] == pytest.approx(means, rel=0.003)


@pytest.mark.parametrize(
    ("unit", "value", "ends"),
    [
        ({"type": "percentage", "label": "%"}, 0.3, (0, 0.5)),
        ("%", 30, (0, 50)),
        ("%", 0.3, (0, 50)),
        ("%", 0.6, (0, 1)),
    ],
)
def test_proportions_and_percentages(folder, unit, value, ends):
    cell = {"type": "exact", "value": value}
    assert opened(workspace(cell, cell, unit, ends)).decision.partial_values[0, 0] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("preference", "low", "high"),
    [
        ({"type": "ordinal"}, 0.5, 1),
        ({"type": "exact swing", "ratio": 3}, 0.75, 0.75),
        ({"type": "ratio bound", "bounds": [1, 4]}, 0.5, 0.8),
    ],
)
def test_stored_preferences(folder, preference, low, high):
    problem = opened(workspace(ONE, ONE) | {"preferences": [preference | {"criteria": ["y", "x"]}]})
    weights = problem.in_classic().draw(2000, np.random.default_rng(0))[1]
    assert (weights.min(), weights.max()) == pytest.approx((low, high), abs=0.005)


def test_several_data_sources_need_a_choice(folder):
    content, other = workspace(ONE, ONE), workspace({"type": "exact", "value": 7}, ONE)
    content["criteria"]["x"]["dataSources"].append(
        other["criteria"]["x"]["dataSources"][0] | {"id": "x2", "source": "Trial 2"}
    )
    content["performanceTable"] += [entry | {"dataSource": "x2"} for entry in other["performanceTable"][:2]]
    with pytest.raises(InputError, match=r"X: has several.*'Trial 2'.*--data-source"):
        opened(content)
    assert opened(content, data_sources={"X": "trial 2"}).decision.levels[0, 0] == 7


@pytest.mark.parametrize(
    ("cell", "message"), [({"type": "empty"}, "no level for 'X'"), ({"type": "dweird"}, "'dweird'")]
)
def test_nothing_is_skipped(folder, cell, message):
    with pytest.raises(InputError, match=message):
        opened(workspace(cell, ONE))
