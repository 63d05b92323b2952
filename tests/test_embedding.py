import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import weighup
from weighup import InputError, Interview
from weighup.cli import main
from weighup.decisions.table import Table
from weighup.goals import Loss

STORED = Path(__file__).parent / "stored"
CLICK = {"a": "Feather 13", "b": "Arcade 17"}


def catalogue(options=300, seed=0, factor=1):
    levels = np.random.default_rng(seed).gamma(4, 1, (options, 6)).round(2)
    return weighup.from_arrays(factor * levels, better=["higher"] * 6)


def through_json(data):
    """As a database that sorts keys would give it back."""
    return json.loads(json.dumps(data, sort_keys=True))


def answered(problem, replies="abbab", **settings):
    interview = Interview(problem, **settings)
    for reply in replies:
        interview.answer(interview.ask(), reply)
    return interview


@pytest.fixture
def appraisals(monkeypatch):
    calls, appraise = [], Table.appraise
    monkeypatch.setattr(Table, "appraise", lambda *given: calls.append(1) or appraise(*given))
    return calls


@pytest.mark.parametrize("example", ["laptop", "prenatal", "thrombosis"])
@pytest.mark.parametrize("is_same_process", [True, False])
def test_an_interview_that_lives_in_its_state_is_the_same_interview(example, is_same_process):
    problem = weighup.load(example)
    whole, state = Interview(problem, goal="measure"), through_json(Interview(problem, "measure").state())
    for reply in ["a", "b", "skip", "b"]:
        served = Interview.resume(state, problem if is_same_process else weighup.load(example))
        assert served.ask() == whole.ask() and not served.carried_over
        served.answer(through_json(served.ask().to_dict()), reply)
        whole.answer(whole.ask(), reply)
        state = through_json(served.state())
    last = Interview.resume(state, problem if is_same_process else weighup.load(example))
    assert last.result().to_dict() == whole.result().to_dict()
    last.undo()
    whole.undo()
    assert last.ask() == whole.ask() and last.result().values == whole.result().values


def test_a_state_does_not_grow_with_the_catalogue():
    assert len(json.dumps(answered(catalogue(2000)).state())) < 6000


def test_resuming_weighs_the_options_only_at_the_start_and_the_end(appraisals):
    problem = catalogue()
    state = answered(problem).state()
    appraisals.clear()
    Interview.resume(state, problem)
    assert not appraisals
    Interview.resume(state, catalogue())
    assert len(appraisals) == 2


@pytest.mark.parametrize("place", [0, 2, -1])
def test_losses_that_do_not_fit_are_worked_out_again(place):
    problem = catalogue()
    interview = answered(problem)
    state = interview.state()
    state["losses"][2] = state["losses"][place] = [9.0, 9.0]
    assert Interview.resume(state, problem).result().losses == interview.result().losses


@pytest.mark.parametrize("place", [0, -1])
def test_losses_from_another_engine_are_worked_out_again(place):
    interview = answered(catalogue())
    stage = interview._core.stage
    losses = list(stage.losses)
    losses[2] = losses[place] = Loss(9.0, 9.0)
    interview._core.stage = replace(stage, losses=tuple(losses))
    resumed = Interview.resume(interview.state(), catalogue())
    assert resumed.result().losses == tuple(loss.stated for loss in stage.losses)


def test_a_state_whose_keys_were_sorted_still_resumes_at_once(appraisals):
    problem = weighup.load("laptop")
    state = through_json(answered(problem).state())
    appraisals.clear()
    Interview.resume(state, problem)
    assert not appraisals


def test_a_waiting_question_that_does_not_apply_is_not_asked():
    problem = catalogue()
    interview = answered(problem)
    state = interview.state()
    state["pending"]["b"], state["pending_scales"] = state["pending"]["a"], []
    assert Interview.resume(state, problem).ask() == interview.ask()


def test_a_candidate_gamble_means_the_same_after_its_keys_are_sorted():
    problem = weighup.load("prenatal")
    for question, _ in Interview(problem).candidates(4):
        direct, served = Interview(problem), Interview(problem)
        direct.answer(question, "a")
        served.answer(through_json(question.to_dict()), "a")
        assert served.result().values == direct.result().values
        assert str(served.answers) == str(direct.answers)


def test_a_question_that_was_on_screen_during_a_change_of_unit_is_refused():
    interview = Interview(catalogue())
    resumed = Interview.resume(interview.state(), catalogue(factor=100))
    with pytest.raises(InputError, match="rescaled"):
        resumed.answer(interview.ask().to_dict(), "a")


def test_a_state_that_is_still_text_is_refused():
    with pytest.raises(InputError, match="JSON text"):
        Interview.resume(json.dumps(Interview("laptop").state()), "laptop")


def test_people_who_answer_alike_do_not_get_each_others_reasons():
    problem, states = catalogue(), []
    for reason in ("mine", "theirs"):
        interview = Interview(problem, name=reason)
        interview.answer(interview.ask(), "a", reason=reason)
        states.append(interview.state())
    resumed = Interview.resume(states[0], problem)
    assert (resumed.name, resumed.reasons) == ("mine", ["mine"])


def test_a_state_follows_a_new_catalogue_and_notices_a_new_unit():
    state = answered(catalogue()).state()
    longer = Interview.resume(state, catalogue(400))
    assert longer.result().answered == 5 and "has changed" in longer.carried_over[0]
    assert len(Interview.resume(state, catalogue(factor=100)).result().set_aside_answers) == 5


def test_a_state_keeps_the_persons_own_facts():
    older = answered(weighup.load("prenatal", parameters={"age": 41}), "a")
    assert Interview.resume(older.state(), "prenatal").result().values == older.result().values


def test_a_stored_state_opens():
    interview = Interview.resume(json.loads((STORED / "state-1.json").read_text()), "laptop")
    assert [answer for _, answer in interview.answers] == ["a", "b", "a"]
    assert not interview.result().set_aside_answers


@pytest.mark.parametrize(
    ("change", "problem", "cause"),
    [
        ({}, None, "holds no problem"),
        ({}, "thrombosis", "about another problem"),
        ({"version": 9}, "laptop", "upgrade"),
        ({"format": "other"}, "laptop", "not a weighup state"),
        ({"answers": [{"answer": "a"}]}, "laptop", "answers"),
        ({"losses": [[-1, "x"]]}, "laptop", "losses"),
    ],
)
def test_a_bad_state_is_refused(change, problem, cause):
    with pytest.raises(InputError, match=cause):
        Interview.resume(answered("laptop", "ab").state() | change, problem)


def test_a_problem_with_paused_interviews_can_be_simulated_in_other_processes():
    problem = catalogue(10)
    answered(problem, "a").state()
    assert weighup.simulate(problem, people=2, workers=2, max_questions=1).to_dict()["people"] == 2


def test_clicks_alone_find_a_shoppers_best_product():
    random = np.random.default_rng(1)
    levels, weights = random.uniform(0, 10, (200, 4)).round(1), np.array([0.7, 0.02, 0.25, 0.03])
    values, names = levels @ weights, [f"p{number}" for number in range(200)]
    interview = Interview(weighup.from_arrays(levels, better=["higher"] * 4, options=names))
    before = values[names.index(interview.result().best)]
    for a, b in random.permutation(200)[:80].reshape(-1, 2):
        interview.answer({"a": names[a], "b": names[b]}, "a" if values[a] > values[b] else "b")
    shortfall = values.max() - values[names.index(interview.result().best)]
    assert shortfall < 0.1 < values.max() - before


def test_own_levels_count_as_the_same_question_would():
    asked, own = Interview("laptop"), Interview("laptop")
    sides = {side: asked.ask().to_dict()[side] for side in "ab"}
    asked.answer(asked.ask(), "b")
    own.answer(sides, "b")
    assert own.result().values == pytest.approx(asked.result().values)


def test_a_repeated_click_counts_once_and_a_pair_of_twins_not_at_all():
    interview = Interview("laptop")
    for pair in (CLICK, CLICK, {"a": "Feather 13", "b": "Feather 13"}):
        interview.answer(pair, "a")
    interview.answer({"a": CLICK["b"], "b": CLICK["a"]}, "b")
    assert len(Interview.resume(through_json(interview.state()), "laptop").answers) == 1


def test_clicks_on_a_dominated_pair_use_up_no_question():
    interview = Interview("laptop", checks=True)
    interview.answer({"a": "Office 15", "b": "Everyday 15"}, "a")
    interview.answer({"a": {"Price": 900}, "b": {"Price": 1200}}, "b")
    assert not interview.answers
    # The interview's own checks still count when they come back as bare sides.
    for _ in range(6):
        shown = interview.ask().to_dict()
        interview.answer({side: shown[side] for side in "ab"}, "a")
    checks = [question.to_dict().get("check") for question, _ in interview.answers]
    assert len(checks) == 6 and "dominated" in checks


def hotels():
    criteria = {
        "Price": {"better": "lower"},
        "Rooms": {"labels": ["poor", "fair", "good"]},
        "Beds": {"better": "higher"},
    }
    cells = {
        "Gamble": (100, {"discrete": {"poor": 0.5, "good": 0.5}}),
        "Cheap": (80, "fair"),
        "Dear": (120, "fair"),
        "Nearly sure": (130, {"discrete": {"fair": 0.05, "good": 0.95}}),
    }
    options = {name: {"Price": price, "Rooms": rooms, "Beds": 2} for name, (price, rooms) in cells.items()}
    return weighup.from_dict({"criteria": criteria, "options": options})


@pytest.mark.parametrize(
    ("a", "b", "choice", "rooms"),
    [
        ("Gamble", "Cheap", "a", [("good", "fair")]),
        ("Gamble", "Dear", "b", [("poor", "fair")]),
        ("Gamble", "Cheap", "b", []),  # the risk of poor rooms may be the whole reason
        ("Nearly sure", "Cheap", "b", [("good", "fair")]),
    ],
)
def test_a_click_on_an_uncertain_label_claims_no_more_than_it_shows(a, b, choice, rooms):
    interview = Interview(hotels())
    interview.answer({"a": a, "b": b}, choice)
    shown = [question.to_dict() for question, _ in interview.answers]
    assert [(each["a"]["Rooms"], each["b"]["Rooms"]) for each in shown] == rooms


def test_a_side_may_name_a_criterion_that_is_the_same_for_every_option():
    interview = Interview(hotels())
    a, b = {"Price": 80, "Rooms": "poor", "Beds": 2}, {"Price": 120, "Rooms": "good", "Beds": 2}
    interview.answer({"a": a, "b": b}, "a")
    assert interview.result().answered == 1
    with pytest.raises(InputError, match="'Beds', which is left out"):
        interview.answer({"a": a, "b": b | {"Beds": 3}}, "a")


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ({"a": "Feather", "b": "Arcade 17"}, "did you mean 'Feather 13'"),
        ({"a": {"Price": 900}, "b": {"Weight": 1}}, "different criteria"),
        ({"a": {"Prize": 900}, "b": {"Prize": 1}}, "did you mean 'Price'"),
        ({"a": {"Price": 90_000}, "b": {"Price": 900}}, "check its unit"),
        ({"a": {"Price": float("nan")}, "b": {"Price": 900}}, "far outside"),
        ({"a": {"Screen": "shiny"}, "b": {"Screen": "dim"}}, "shiny"),
        ({"a": 3, "b": 4}, "an option's name"),
        ({"kind": "tradeoff"}, "the question"),
    ],
)
def test_a_bad_comparison_is_refused(pair, cause):
    with pytest.raises(InputError, match=cause):
        Interview("laptop").answer(pair, "a")


def test_a_diagram_takes_no_comparisons_of_the_callers_own():
    with pytest.raises(InputError, match="need a table"):
        Interview("prenatal").answer(CLICK, "a")


def with_gaps(**more):
    criteria = {"Price": {"better": "lower"}, "Finish": {"labels": ["none", "fair", "good"]}}
    options = {
        "A": {"Price": 10, "Finish": "none"},
        "B": {"Price": 20, "Finish": "good"},
        "C": {"Price": 60, "Finish": "n/a"},
        "D": {"Finish": "good"},
    }
    return {"criteria": criteria, "options": options, "missing": "uncertain"} | more


def test_a_missing_cell_is_like_the_others_in_its_column():
    stated = with_gaps(missing=None)
    stated["options"]["D"]["Price"] = {"discrete": {10: "1/3", 20: "1/3", 60: "1/3"}}
    stated["options"]["C"]["Finish"] = {"discrete": {"none": "1/3", "good": "2/3"}}
    problem = weighup.from_dict(with_gaps())
    expected = Interview(weighup.from_dict(stated)).result().values
    assert Interview(problem).result().values == pytest.approx(expected)
    assert "'Price' is missing for 'D'" in problem.notes[0]


def test_a_missing_cell_rules_nothing_out_and_that_is_said():
    problem = weighup.from_dict(with_gaps(deal_breakers=["Price > 25"]))
    assert set(Interview(problem).result().values) == {"A", "B", "D"}
    assert any("could not be checked for 'D'" in note for note in problem.notes)


def test_a_missing_cell_is_no_reason_for_a_click():
    interview = Interview(weighup.from_dict(with_gaps()))
    interview.answer({"a": "D", "b": "A"}, "a")
    assert not interview.answers  # D has the better finish, and no price to set against it


def test_a_missing_cell_is_never_shown_as_a_fact():
    page = weighup.report(Interview(weighup.from_dict(with_gaps())))._repr_html_()
    assert "30 [assumed]" in page and "10 [assumed]" not in page


def sheet_with(tmp_path, cells, **reading):
    rows = (f"{name},{price},{cell}" for name, price, cell in zip("ABCD", "5349", cells, strict=True))
    path = tmp_path / "gaps.csv"
    path.write_text("\n".join(["Name,Price,Extra", *rows]), encoding="utf-8")
    return weighup.load(path, missing="uncertain", minimize=["Price"], **reading)


@pytest.mark.parametrize(
    ("cells", "reading"),
    [
        (["yes", "no", "n/a", "yes"], {"maximize": ["Extra"]}),
        (["★★★", "★★", "?", "★"], {}),
        (["1:30", "2:10", "n/a", "0:50"], {"maximize": ["Extra"]}),
        (["red", "blue", "n/a", "red"], {"read": {"Extra": "unordered"}}),
        (["-", "ok", "n/a", "ok"], {"labels": {"Extra": ["-", "ok"]}}),
    ],
)
def test_a_word_for_a_gap_is_one_in_any_kind_of_column(tmp_path, cells, reading):
    assert any("'Extra' is missing for 'C'." in note for note in sheet_with(tmp_path, cells, **reading).notes)


def test_none_among_numbers_is_not_taken_for_a_gap(tmp_path):
    with pytest.raises(InputError, match="could mean 0"):
        sheet_with(tmp_path, ["10%", "20%", "none", "35%"], maximize=["Extra"])
    content = with_gaps()
    content["options"]["D"]["Price"] = "none"
    with pytest.raises(InputError, match="found 'none'"):
        weighup.from_dict(content)


@pytest.mark.parametrize("gap", [pd.NA, np.float32("nan")])
def test_the_gaps_of_pandas_and_numpy_are_missing_cells(gap):
    content = with_gaps()
    content["options"]["D"]["Price"] = gap
    problem = weighup.from_dict(content)
    assert "'Price' is missing for 'D'" in problem.notes[0] and json.dumps(problem.to_dict(), allow_nan=False)


def test_a_column_with_one_known_cell_is_refused():
    with pytest.raises(InputError, match="needs 2 of them"):
        weighup.from_arrays([[1, 2], [np.nan, 1]], worst=0, best=5, missing="uncertain")


def test_a_frame_a_sheet_and_arrays_agree_about_gaps_and_refuse_them_unless_asked(tmp_path):
    levels = np.array([[1, 5], [np.nan, 4], [3, np.nan], [7, 1.5]])
    frame = pd.DataFrame(levels, index=list("pqrs"), columns=["Speed", "Range"])
    frame.to_csv(tmp_path / "cars.csv")
    higher = {"maximize": ["Speed", "Range"]}
    with pytest.raises(InputError, match="Speed"):
        weighup.load(frame, **higher)
    arrays = weighup.from_arrays(levels, better=["higher"] * 2, options="pqrs", missing="uncertain")
    arrays.save(tmp_path / "cars.yaml")
    expected = Interview(arrays).result().values
    assert Interview(tmp_path / "cars.yaml").result().values == expected
    assert Interview(weighup.load(frame, missing="uncertain", **higher)).result().values == expected
    flags = ["--maximize", "Speed", "--maximize", "Range", "--missing", "uncertain"]
    printed = CliRunner().invoke(main, ["analyze", str(tmp_path / "cars.csv"), *flags])
    assert printed.exit_code == 0 and "'Speed' is missing for 'q'" in printed.output


def test_another_choice_on_the_same_pair_counts_either_way_round():
    results = []
    for sides, choice in ((("Feather 13", "Arcade 17"), "b"), (("Arcade 17", "Feather 13"), "a")):
        interview = weighup.Interview("laptop")
        interview.answer({"a": "Feather 13", "b": "Arcade 17"}, "a")
        for _ in range(2):
            interview.answer(dict(zip("ab", sides, strict=True)), choice)
        results.append(weighup.Interview.resume(interview.state(), "laptop").result())
    assert [each.answered for each in results] == [2, 2]
    assert results[0].values == pytest.approx(results[1].values)
    assert results[0].flagged == results[1].flagged


def test_a_number_too_large_for_a_float_is_refused():
    with pytest.raises(weighup.InputError, match="max_loss is 1000"):
        weighup.Interview("laptop", max_loss=10**400)
    with pytest.raises(weighup.InputError, match="far outside its range"):
        weighup.Interview("laptop").answer({"a": {"Price": 10**400}, "b": {"Price": 900}}, "a")
