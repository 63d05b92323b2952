"""A report's switching points and tornado, against sums that are done here."""

import numpy as np
import pytest
from support import ELICIT, LOTTERIES, one_decision, straight

import weighup

# With straight lines on 0 to 100, a value is the weighted mean of a row.
LEVELS = np.array([[80, 55, 60, 50], [50, 70, 58, 62], [30, 95, 40, 45], [62, 20, 90, 55.0]])
NAMES = [f"criterion {number}" for number in (1, 2, 3, 4)]
GRID = np.linspace(0, 1, 20_001)


def reported(problem):
    interview = weighup.Interview(problem)
    interview.answer(interview.ask(), "a")
    report = weighup.report(interview)
    return interview.result(), report.to_frames(), report._page


def opening(page, title):
    return next(" ".join(block.sentences) for block in page.lead if block.title == title)


def mean_weights(result):
    return np.array([result.estimates[name].mean for name in NAMES])


def assert_bar(row, weights, moved):
    """By brute force: the winner at each weight, with the proportions kept on both sides."""
    inside = np.where(moved, weights, 0)
    outside = weights - inside
    tried = np.outer(GRID, inside / inside.sum()) + np.outer(1 - GRID, outside / outside.sum())
    winners = (tried @ LEVELS.T).argmax(axis=1)
    stays = np.flatnonzero(winners == (LEVELS @ weights).argmax())
    assert row["Weight"] == pytest.approx(inside.sum())
    for side, beyond in (("below", stays[0] - 1), ("above", stays[-1] + 1)):
        if 0 <= beyond < len(GRID):
            assert row[f"Switches {side}"] == pytest.approx(GRID[beyond], abs=1e-4)
            assert row[f"Best {side}"] == f"option {winners[beyond] + 1}"
        else:
            assert row.isna()[f"Switches {side}"]


def test_the_tornado_is_where_the_winner_changes():
    result, frames, page = reported(straight(LEVELS))
    tornado = frames["How far each weight can move"]
    assert sorted(tornado["Criterion"]) == NAMES
    for _place, row in tornado.iterrows():
        assert_bar(row, mean_weights(result), np.equal(NAMES, row["Criterion"]))
    leeways = tornado[["Switches below", "Switches above"]].sub(tornado["Weight"], axis=0).abs().min(axis=1)
    assert leeways.dropna().is_monotonic_increasing
    assert f"the weight of {tornado['Criterion'][0]} " in opening(page, "What would change it")


def test_a_branch_has_a_bar_and_every_option_a_subtotal():
    content = straight(LEVELS).to_dict()
    leaves = content["criteria"]
    branch = {"parts": {name: leaves.pop(name) for name in NAMES[1:3]}}
    result, frames, page = reported(weighup.from_dict(content | {"criteria": leaves | {"Middle": branch}}))
    bars = frames["How far each weight can move"].set_index("Criterion")
    assert_bar(bars.loc["Middle"], mean_weights(result), [False, True, True, False])
    subtotals = next(section for section in page.sections if section.title == "Subtotals")
    assert [row[0] for row in subtotals.grid.rows] == result.ranking


def test_the_opening_gives_the_least_change_in_a_cell():
    result, frames, page = reported(straight(LEVELS))
    weights = mean_weights(result)
    values = LEVELS @ weights
    best, second = np.argsort(-values)[:2]
    changes = (values[best] - values[second]) / weights
    assert frames["Switching points"]["Switches at"].tolist() == pytest.approx(LEVELS[best] - changes)
    rivals = frames["What a rival would need"]
    for criterion, option, now, level in rivals.to_numpy():
        row, column = int(option.split()[1]) - 1, NAMES.index(criterion)
        assert now == LEVELS[row, column]
        assert values[row] + (level - now) * weights[column] == pytest.approx(values[best])
    nearest = NAMES[(changes / np.ptp(LEVELS, axis=0)).argmin()]
    assert f"option {second + 1} draws level if {nearest} for " in opening(page, "What would change it")


def test_a_close_call_says_who_is_ahead():
    page = weighup.report(straight([[90, 10], [10, 80]]))._page
    assert page.lead[0].title.startswith("Too close to call")
    assert opening(page, "What would change it").startswith("option 1 is ahead on average. option 2 draws")


def test_a_utilitys_switch_makes_two_strategies_level():
    result, frames, _page = reported(one_decision(LOTTERIES, ELICIT))
    u, v = (result.estimates[name].mean for name in "uv")
    switches = frames["Switching points"].set_index("Utility")
    assert result.best == "Do: y"
    assert switches["Switches below"]["w"] == pytest.approx((u + v) / 2, abs=1e-5)
    assert switches["Best below"]["w"] == "do x"


def test_a_states_switch_makes_two_strategies_level():
    years = {"Treat": {"Full health": 8.6, "Stroke": 0.4}, "Wait": {"Full health": 7, "Stroke": 2.4}}
    _result, frames, _page = reported(weighup.from_dict({"states": {"Stroke": {}}, "years": years}))
    switches = frames["Switching points"][["Switches below", "Switches above"]]
    assert switches.iloc[0].dropna().tolist() == pytest.approx([1.6 / 2])
