"""Whole interviews with people whose values are not straight lines on flat weights."""

import json

import numpy as np
import pytest
from support import core, finished, run, scores, truthful, undominated

import weighup
from weighup import InputError, Interview

BIDS = {
    "criteria": {
        "Price": {"unit": "€", "worst": 60_000, "best": 30_000},
        "Delivery": {"unit": "weeks", "worst": 44, "best": 8},
    },
    "options": {
        "Fast": {"Price": 56_000, "Delivery": 10},
        "Middle": {"Price": 48_000, "Delivery": 25},
        "Slow": {"Price": 34_000, "Delivery": 40},
    },
}
DEADLINE = {"Price": lambda price: -price, "Delivery": lambda weeks: -40 * weeks - 60_000 * (weeks > 26)}
PHONES = {
    "criteria": {
        "Make": {"unordered": ["Ash", "Elm", "Fir"]},
        "Screen": {"peak_between": [5, 7], "unit": "in"},
        "Price": {"unit": "€", "worst": 900, "best": 300},
    },
    "options": {
        f"{make} {screen}": {"Make": make, "Screen": screen, "Price": 400 + 50 * (k % 4)}
        for k, (make, screen) in enumerate((m, s) for m in ("Ash", "Elm", "Fir") for s in (5.2, 6.0, 6.8))
    },
}


def results(content, worths, seeds=5, **settings):
    problem = weighup.from_dict(content)
    return [finished(Interview(problem, seed=seed, **settings), truthful(worths)) for seed in range(seeds)]


def test_a_deadline_selects_the_middle_bid_which_no_straight_lines_can():
    assert {result.best for result in results(BIDS, DEADLINE)} == {"Middle"}
    assert "Middle" not in {result.best for result in results(BIDS | {"classic": True}, DEADLINE)}


def test_a_deadline_between_two_close_bids_is_found():
    bids = {"Fast": (140_000, 8), "Middle": (130_000, 25), "Late": (110_000, 27), "Slow": (100_000, 40)}
    options = {name: dict(zip(DEADLINE, row, strict=True)) for name, row in bids.items()}
    content = {"criteria": {name: {"better": "lower"} for name in DEADLINE}, "options": options}
    found = results(content, DEADLINE, 10)
    assert sum(result.best == "Middle" for result in found) >= 8
    assert not any("\nPrice:" in str(result) for result in found)


def test_a_clear_curve_is_put_into_words_and_a_straight_one_is_not():
    (curved,) = results(BIDS, DEADLINE, 1, goal="measure", max_loss=0)
    (plain,) = results(
        BIDS, DEADLINE | {"Delivery": lambda weeks: -700 * weeks}, 1, goal="measure", max_loss=0
    )
    low, high = curved.curves["Delivery"].steep_stretch()
    assert low >= 27 >= high and "Delivery: most of what matters to you lies between" in str(curved)
    assert "Delivery:" not in str(plain) and "Price:" not in str(curved)


def test_a_flat_end_is_put_into_words():
    enough = DEADLINE | {"Delivery": lambda weeks: -1500 * max(weeks, 24) - 30 * weeks}
    (result,) = results(BIDS, enough, 1, goal="measure", max_loss=0)
    assert "Delivery: differences below" in str(result)
    assert {each["level"]: each["mean"] for each in result.to_dict()["curves"]["Delivery"]}[20] > 0.85


@pytest.mark.parametrize(("make", "screen"), [("Elm", 6.0), ("Fir", 5.2), ("Ash", 6.8)])
def test_a_favourite_make_and_size_are_found(make, screen):
    worths = {
        "Make": lambda m: 500 * (m == make),
        "Screen": lambda s: -500 * abs(s - screen),
        "Price": lambda p: -p,
    }
    assert sum(result.best == f"{make} {screen}" for result in results(PHONES, worths)) >= 4
    (measured,) = results(PHONES, worths, 1, goal="measure")
    assert f"Make: you probably like {make} best." in str(measured)
    assert min(peak := measured.curves["Screen"].favourite()) - 0.3 <= screen <= max(peak) + 0.3


def test_no_side_is_called_better_on_a_matter_of_taste():
    for question, _ in Interview(weighup.from_dict(PHONES)).candidates(100):
        assert not any(entry.better for entry in question.wording.a if entry.label != "Price")


@pytest.mark.parametrize("dear", [4000, 400_000])
def test_an_outlier_changes_neither_the_result_nor_the_length(dear):
    flats = {"A": [900, 40], "B": [1000, 58], "C": [1150, 62], "D": [1300, 66], "E": [1400, 80]}
    worths = {"Rent": lambda rent: -rent, "Area": lambda area: 9 * area}

    def content(rows):
        options = {name: dict(zip(worths, row, strict=True)) for name, row in rows.items()}
        return {"criteria": {"Rent": {"better": "lower"}, "Area": {"better": "higher"}}, "options": options}

    plain, beside = (results(content(rows), worths) for rows in (flats, flats | {"Dear": [dear, 70]}))
    assert {result.best for result in plain + beside} == {"B"}
    lengths = [np.mean([len(result.exchanges) for result in each]) for each in (plain, beside)]
    assert abs(lengths[0] - lengths[1]) < 3


@pytest.mark.parametrize(("per_death", "best"), [(1e3, "Strong"), (1e7, "Mild")])
def test_one_in_ten_thousand_is_asked_about_at_that_scale(per_death, best):
    content = {
        "criteria": {
            "Death": {"worst": "100%", "best": "0%", "risk": True},
            "Pain": {"worst": 100, "best": 0},
        },
        "options": {
            "Strong": {"Death": "2 in 10000", "Pain": 10},
            "Mild": {"Death": "1 in 10000", "Pain": 50},
        },
    }
    for result in results(content, {"Death": lambda risk: -per_death * risk, "Pain": lambda pain: -pain}):
        first = result.exchanges[0].question
        assert result.best == best and abs(first.a["Death"] - first.b["Death"]) < 1e-3


def test_one_criterion_that_dominates_fifteen_is_found():
    levels, right = undominated(12, 15, np.random.default_rng(0)), []
    for heavy in range(0, 15, 2):
        weights = np.where(np.arange(15) == heavy, 0.62, 0.38 / 14)
        worths = {f"criterion {j + 1}": lambda level, w=w: w * level for j, w in enumerate(weights)}
        result = finished(Interview(scores(levels), seed=heavy), truthful(worths))
        right.append(result.best == f"option {(levels @ weights).argmax() + 1}")
        assert f"criterion {heavy + 1}" not in result.unasked
    assert sum(right) >= 6


def test_stated_values_stay_as_stated():
    stated = {
        "Days": {"values": {14: 0, 4: 0.6, 0: 1}},
        "Build": {"labels": {"a": 0, "b": 0.9, "c": 1}},
        "Cost": {"better": "lower"},
    }
    options = {
        "A": {"Days": 4, "Build": "a", "Cost": 5},
        "B": {"Days": 14, "Build": "b", "Cost": 9},
        "C": {"Days": 0, "Build": "a", "Cost": 20},
    }
    problem = weighup.from_dict({"criteria": stated, "options": options})
    assert list(Interview(problem).result().curves) == ["Cost"]
    table = core(problem).decision
    assert table.shares[:, :2].tolist() == [[0.6, 0], [0, 0.9], [1, 0]]


def test_fixing_every_weight_gives_a_scoring_rule():
    result = Interview(weighup.from_dict(BIDS | {"known": ["Price = 40%"]})).result()
    assert (result.reason, result.curves) == ("settled", {})
    assert result.values["Fast"] == pytest.approx(0.4 * 4 / 30 + 0.6 * 34 / 36, abs=1e-5)


def test_a_scoring_rule_still_asks_about_tastes():
    rule = PHONES | {"known": ["Make = 50%", "Price = 25%"]}
    worths = {
        "Make": lambda m: 0.5 * (m == "Fir"),
        "Screen": lambda s: -abs(s - 6) / 4,
        "Price": lambda p: -p / 2400,
    }
    (result,) = results(rule, worths, 1)
    assert result.best == "Fir 6.0" and set(result.curves) == {"Make", "Screen"}


def test_known_weights_do_not_settle_what_a_curve_could_change():
    levels, known = [[100, 40], [90, 50]], ["criterion 1 > 2 * criterion 2"]
    assert Interview(scores(levels, known=known)).ask()
    assert Interview(scores(levels, known=known, classic=True)).result().reason == "settled"


def test_values_and_losses_are_on_the_stated_scale():
    wide, narrow = (
        Interview(scores(50 + shrink * np.array([[50, -50], [-50, 50]]))).result() for shrink in (1, 0.1)
    )
    assert all(0.3 < value < 0.7 for value in narrow.values.values())
    assert 4 < wide.expected_loss / narrow.expected_loss < 14


def test_the_loss_is_given_in_a_criterions_own_units():
    result = Interview(weighup.from_dict(BIDS | {"classic": True})).result()
    per_euro = result.estimates["Price"].mean / 30_000
    assert result.to_dict()["loss_in_units"]["Price"] == pytest.approx(
        result.expected_loss / per_euro, rel=1e-3
    )
    assert "a change of €" in str(result)


def test_a_close_call_has_a_shortlist_and_its_stakes():
    result = Interview(scores([[100, 0], [0, 100], [10, 10]], classic=True)).result()
    shortlist = result.to_dict()["shortlist"]
    assert set(shortlist["options"]) == {"option 1", "option 2"} and shortlist["chance"] == pytest.approx(1)
    assert shortlist["loss"] == pytest.approx(0.25, abs=0.02)
    assert "Whichever of them you take" in str(result)


def test_a_criterion_that_was_not_asked_about_is_not_credited_to_the_answers():
    interview = Interview("laptop")
    question = interview.ask()
    interview.answer(question, "a")
    interview.answer(interview.ask(), "skip")
    result = interview.result()
    assert set(result.unasked) == set(interview.problem.unknowns) - set(question.to_dict()["a"])
    assert str(result).count("(not asked)") == 4 and "By your answers" not in str(result)


@pytest.mark.parametrize("goal", ["choose", "rank", "sort", "measure"])
@pytest.mark.parametrize("kind", ["tradeoff", "options"])
def test_tastes_and_uncertain_cells_work_with_every_goal_and_in_a_report(goal, kind, folder):
    content = json.loads(json.dumps(PHONES)) | {"categories": {"no": 0, "yes": 0.6}}
    content["options"]["Elm 6.0"] = {
        "Make": {"discrete": {"Elm": 0.7, "Ash": 0.3}},
        "Screen": "5.8 to 6.2",
        "Price": "normal(500, 40)",
    }
    worths = {
        "Make": lambda m: 300 * (m == "Fir"),
        "Screen": lambda s: -200 * abs(s - 6),
        "Price": lambda p: -p,
    }
    interview = Interview(weighup.from_dict(content), goal, questions=kind, checks=True)
    result = finished(interview, truthful(worths))
    assert result.best.startswith("Fir") and not result.flagged
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["evidence"]["loss"] >= 0
    curves = weighup.report(interview).to_frames()["Value curves"].set_index(["Criterion", "Level"])
    assert curves.Mean["Make", "Fir"] > curves.Mean["Make", "Elm"]
    assert goal != "choose" or "<img" in result._repr_html_()


def test_classic_from_the_file_the_flag_and_python_agree(folder):
    (folder / "p.yaml").write_text(json.dumps(BIDS))
    (folder / "c.yaml").write_text("from: p.yaml\nclassic: true\n")
    default, flag, key = (
        json.loads(run("analyze", *words, "--json").stdout)
        for words in (["p.yaml"], ["p.yaml", "--classic"], ["c.yaml"])
    )
    assert flag == key == weighup.analyze(weighup.load("p.yaml", classic=True)).to_dict()
    assert flag["rank_acceptability"]["Middle"][0] == 0 < default["rank_acceptability"]["Middle"][0]
    assert (
        json.loads(run("analyze", "p.yaml", "--method", "valkenhoef", "--json").stdout)["rank_acceptability"][
            "Middle"
        ][0]
        == 0
    )


def test_a_saved_interview_keeps_its_model(folder):
    interview = Interview(weighup.from_dict(BIDS | {"classic": True}))
    interview.answer(interview.ask(), "a")
    interview.save("me.json")
    assert Interview.resume("me.json").result().to_dict() == interview.result().to_dict()


@pytest.mark.parametrize("more", [{"classic": True}, {}])
def test_the_classic_model_refuses_matters_of_taste(more):
    with pytest.raises(InputError, match="'Make', 'Screen'"):
        Interview(weighup.from_dict(PHONES | more), method="valkenhoef")


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ({"unordered": ["Ash"]}, "2 to 50 labels"),
        ({"unordered": {"Ash": 1, "Elm": 0}}, "a list"),
        ({"unordered": ["Ash", "Elm"], "better": "higher"}, "better must go"),
        ({"unordered": ["Ash", "Elm", "Ash"]}, "only once"),
        ({"peak_between": [5]}, "two different levels"),
        ({"peak_between": [5, 5]}, "two different levels"),
        ({"peak_between": [5, 7], "worst": 1, "best": 2}, "best and worst must go"),
    ],
)
def test_a_badly_stated_taste(criterion, message):
    with pytest.raises(InputError, match=f"criteria > x.*{message}"):
        weighup.from_dict({"criteria": {"x": criterion}, "options": {"A": {"x": 5}}})


def test_a_huge_range_neither_ends_measuring_nor_hides_what_matters():
    content = {
        "criteria": {"Death": {"worst": "100%", "best": "0%", "risk": True}}
        | {name: {"worst": 100, "best": 0} for name in "xy"},
        "options": {"A": {"Death": "0.03%", "x": 0, "y": 100}, "B": {"Death": "0.01%", "x": 100, "y": 0}},
    }
    worths = {"Death": lambda risk: -risk / 2e-4, "x": lambda x: -0.07 * x, "y": lambda y: -0.02 * y}
    (result,) = results(content, worths, 1, goal="measure")
    assert not result.unasked and result.estimates["Death"].mean > 0.6
    assert result.undiluted_estimates["x"].mean == pytest.approx(0.7, abs=0.15)
    assert "3 in 10,000 to 1 in 10,000" in str(result)


@pytest.mark.parametrize("tablet", ["19%", "19.19%", "19.3%"])
def test_a_useless_drug_beside_a_placebo_does_not_make_the_useful_one_seem_sure(tablet):
    """With the tablet at 18.5% or 19.2%, the injection is no outlier, and has a chance of about 30%."""
    criteria = {
        "Fracture": {"worst": "30%", "best": "0%"},
        "Harm": {"worst": "20%", "best": "0%"},
        "Cost": {"worst": 15_000, "best": 0},
    }
    rows = {"Nothing": ["19.2%", "0%", 0], "Tablet": [tablet, "4%", 300], "Injection": ["6.7%", "7.8%", 2500]}
    options = {name: dict(zip(criteria, row, strict=True)) for name, row in rows.items()}
    result = Interview(weighup.from_dict({"criteria": criteria, "options": options})).result()
    assert result.chance_best < 0.65


def test_an_outlier_does_not_cut_a_ranking_short():
    rows, worths = (
        [[900, 40], [1000, 55], [1100, 60], [950, 48], [9000, 300]],
        {"Rent": lambda r: -r, "Area": lambda a: 12 * a},
    )
    content = weighup.from_arrays(rows, better=["lower", "higher"], criteria=list(worths)).to_dict()
    for result in results(content, worths, 3, goal="rank"):
        assert result.ranking[0] == "option 2" and result.ranking[-1] == "option 5"


def test_a_level_beyond_the_range_has_a_bounded_worth_and_is_not_proved_harmless():
    levels = [[100, -200], [0, 100]]
    assert -5 < Interview(scores(levels)).result().values["option 1"] < 0
    assert Interview(scores(levels, known=["criterion 1 >= 5 * criterion 2"])).result().reason != "settled"
    assert Interview(scores([[100, -200], [100, -300]])).result().reason == "settled"


def test_noise_in_the_last_digit_changes_nothing():
    exact, noisy = (Interview(scores([[30, 50], [x, 80], [90, 20]])).result() for x in (30, 30 + 1e-14))
    assert noisy.values == pytest.approx(exact.values, abs=0.01)


@pytest.mark.parametrize(
    ("levels", "goal", "settled"),
    [
        ([[100, 100, 100, 99], [0, 0, 0, 100]], "rank", False),
        ([[9, 9], [5, 9], [5, 1]], "rank", True),
        ([[99, 100], [100, 99]], "sort", False),
        ([[100, 100], [0, 0]], "sort", True),
    ],
)
def test_settled_is_a_proof_for_rankings_and_sortings(levels, goal, settled):
    problem = scores(levels, categories={"no": 0, "yes": 0.02})
    assert (Interview(problem, goal).result().reason == "settled") == settled


def test_an_uncertain_make_is_not_averaged_into_another():
    options = {"A": {"Make": {"discrete": {"Ash": 0.5, "Fir": 0.5}}}, "B": {"Make": "Elm"}}
    content = {"criteria": {"Make": PHONES["criteria"]["Make"]}, "options": options}
    assert Interview(weighup.from_dict(content)).ask()
    assert Interview(weighup.from_dict(content | {"deal_breakers": ["Make = Elm"]})).result().ranking == ["A"]


@pytest.mark.parametrize("goal", ["choose", "rank", "measure"])
def test_a_search_that_runs_out_of_new_pairs_still_asks(goal):
    criteria = {name: {"labels": ["none", "one"]} for name in ("Garden", "Garage")}
    options = {"A": {"Garden": "one", "Garage": "none"}, "B": {"Garden": "none", "Garage": "one"}}
    interview = weighup.Interview(weighup.from_dict({"criteria": criteria, "options": options}), goal=goal)
    assert "Garden" in str(interview.ask())
