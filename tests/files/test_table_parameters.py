"""A table whose cells depend on the person."""

import copy
import re
from dataclasses import replace

import numpy as np
import pytest
from benches import User, words
from browsing import opened
from servers import answered, in_process
from support import core, finished, run, truthful

import weighup
from weighup.files.offers import open_offers
from weighup.files.records import open_record
from weighup.presentation.aid.advice import advice_on_offers
from weighup.presentation.patients.page import PatientPage
from weighup.workbench.sitting import resumed

TEXT = """\
title: Preventing a stroke
parameters:
  age: {default: 70, low: 50, high: 90, description: Your age, offer: {Younger: 50, Older: 90}}
  sex: {default: female, choices: [female, male]}
  untreated: {by: age, values: {50: 0.8%, 70: 7%, 90: 24%}}
criteria:
  Stroke: {worst: 25%, best: 0%, risk: true}
  Bleeding: {worst: 10%, best: 0%, risk: true}
options:
  Nothing:
    Stroke: untreated
    Bleeding: 1%
  Tablet:
    Stroke: 0.25 * untreated  # from the trial
    Bleeding: {by: sex, values: {female: 6%, male: 5%}}
"""
CAREFUL = truthful({"Stroke": lambda risk: -2 * risk, "Bleeding": lambda risk: -risk})


@pytest.fixture
def content(folder):
    (folder / "stroke.yaml").write_text(TEXT, encoding="utf-8")
    return copy.deepcopy(weighup.load("stroke.yaml").to_dict())


def test_thousands_with_commas_in_a_lookup_are_refused(folder):
    lookup = "Bleeding: {by: age, between: step, values: {50: 1,000, 75: 2,500}}"
    (folder / "commas.yaml").write_text(TEXT.replace("Bleeding: 1%", lookup), encoding="utf-8")
    with pytest.raises(weighup.InputError, match="no value for 000; write numbers without commas"):
        weighup.load("commas.yaml")


def test_looking_at_one_patient_in_the_workbench_does_not_fix_the_age_for_all(folder):
    user = User(folder)
    (folder / "stroke.yaml").write_text(TEXT, encoding="utf-8")
    user.edit("stroke.yaml", {"parameter-0": "76"})
    problem = core(weighup.load("stroke.yaml"))
    assert problem.parameters["age"].value == 76 and list(open_offers(problem)) == ["age"]


def table_of(content, **stated):
    return core(weighup.from_dict(content | {"set": stated})).decision


@pytest.mark.parametrize(
    ("cell", "stated", "expected"),
    [
        ("0.25 * untreated", {}, 0.0175),
        ("0.25 * untreated", {"age": 80}, 0.03875),
        ("0.25 * Untreated", {"untreated": "12%"}, 0.03),
        ("min(untreated, 1% + (age - 50) * 0.1%)", {"age": 90}, 0.05),
        ({"by": "age", "values": {"50": "1%", "90": "5%"}}, {"age": 60}, 0.02),
        ({"by": "age", "values": {"50": "1%", "90": "4%"}, "between": "log"}, {}, 0.02),
        ({"by": "age", "values": {"50": "3/100", "75": "9/100"}, "between": "step"}, {"age": 75}, 0.09),
        (
            {
                "by": "sex",
                "values": {"female": "1%", "male": {"by": "age", "values": {"50": 0, "90": "untreated"}}},
            },
            {"sex": "Male"},
            0.035,
        ),
    ],
)
def test_a_cell_follows_the_parameters(content, cell, stated, expected):
    content["options"]["Tablet"]["Stroke"] = cell
    assert table_of(content, **stated).figures[1, 0] == pytest.approx(expected)


def test_labels_are_looked_up_and_never_read_as_formulas(content):
    content["criteria"] |= {"Checks": {"labels": ["age", "none"]}, "Driving": {"better": "higher"}}
    content["options"]["Nothing"] |= {"Checks": "age", "Driving": "yes"}
    content["options"]["Tablet"] |= {
        "Checks": {"by": "age", "values": {"50": "none", "80": "age"}, "between": "step"},
        "Driving": {"by": "sex", "values": {"female": "no", "male": "yes"}},
    }
    assert table_of(content).figures[:, 2:].tolist() == [[0, 1], [1, 0]]
    assert table_of(content, age=80, sex="male").figures[:, 2:].tolist() == [[0, 1], [0, 1]]


def test_a_baseline_of_effects_follows_them_and_keeps_the_doubt(content):
    for row in content["options"].values():
        del row["Stroke"]
    means, covariance = {"Nothing": 0, "Tablet": -1}, [[0, 0], [0, 0.04]]
    content["effects"] = {
        "Stroke": {"baseline": "untreated", "link": "log", "means": means, "covariance": covariance}
    }
    treated = table_of(content, age=90).columns[0][1]
    assert treated.interval == pytest.approx(0.24 * np.exp([-1.392, -0.608]), rel=0.02)
    content["criteria"]["Stroke"]["worst"] = "20%"
    with pytest.raises(weighup.InputError, match="comes to 24% when age is 90"):
        table_of(content)


def test_everyone_has_the_same_criteria(content):
    content["criteria"]["Bleeding"] = {"worst": "10%", "best": "0%"}
    content["options"]["Tablet"]["Bleeding"]["values"]["male"] = "5/100"
    assert table_of(content, age=50).criteria == table_of(content, age=90, sex="male").criteria


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (
            "2 * untreated",
            "comes to 48% when age is 90 and sex is female, which is outside the range 0% to 25%",
        ),
        ("0.3 * untreatd", "did you mean 'untreated'"),
        ("2% * sex", "'sex' is a choice and not a number"),
        ("normal(untreated, 1%)", "a formula gives one exact level"),
        ("15% to 10%", "starts above its end"),
        ("1% / (age - 50)", "when age is 50 and sex is female: .* has no value"),
        ({"by": "sex", "values": {"female": "1%"}}, "needs one value for each of female, male"),
        ({"by": "sex", "values": {"female": "1%", "male": 2}}, "did you mean 2%"),
        ({"by": "sex", "values": {"female": "1%", "male": "40/100"}}, "comes to 40% when .* sex is male"),
        ({"by": "age", "values": {"50": "9/100", "90": "2%"}}, "only exact levels are interpolated"),
        ({"by": "age", "values": {"50": "1%", "90": 2}}, "some of its values have % and some do not"),
        ({"by": "age", "values": {"50": "1%", "61": "30%", "90": "2%"}}, "comes to 30% when age is 61"),
        ({"by": "age", "values": {"60": "1%", "90": "2%"}}, "has figures for age 60 to 90, but age is 50"),
        ({"by": "age"}, "values: is missing"),
    ],
)
def test_a_cell_that_is_faulty_for_anyone_is_refused_for_everyone(content, cell, message):
    content["options"]["Tablet"]["Stroke"] = cell
    with pytest.raises(weighup.InputError, match=f"options > Tablet > Stroke: .*{message}"):
        table_of(content)


def test_a_value_that_is_set_is_checked_too_and_the_fault_has_its_line(content):
    assert "set > age: is 95, but" in run("analyze", "stroke.yaml", "--set", "age=95").stderr
    refusal = run("analyze", "stroke.yaml", "--set", "untreated=40%").stderr
    assert "stroke.yaml, line 11" in refusal and "untreated is 40%, which is outside" in refusal


def test_a_range_must_be_stated_and_the_one_offered_will_do(content):
    content["criteria"]["Stroke"] = {"better": "lower"}
    with pytest.raises(weighup.InputError, match=r"criteria > Stroke: .* the same for everyone") as refusal:
        table_of(content)
    content["criteria"]["Stroke"] = dict(re.findall(r"(worst|best): ([\d.%]+)", str(refusal.value)))
    assert table_of(content, age=90).criteria[0].knots == (0.25, 0)


def test_a_statement_cannot_take_its_range_from_one_persons_options(content):
    content["criteria"]["Cost"] = {"better": "lower"}
    content["options"]["Nothing"]["Cost"], content["options"]["Tablet"]["Cost"] = 0, 50
    with pytest.raises(weighup.InputError, match="needs each worst and best to be stated"):
        table_of(content | {"known": ["Stroke > Cost"]})


def test_a_saved_interview_keeps_them_and_its_answers_outlive_a_correction(content):
    interview = weighup.Interview(weighup.load("stroke.yaml", parameters={"age": 88}))
    finished(interview, CAREFUL)
    interview.save("me.json")
    same = weighup.Interview.resume("me.json", "stroke.yaml").result()
    corrected = weighup.Interview.resume("me.json", parameters={"age": 50}).result()
    assert (same.best, corrected.best, corrected.set_aside) == ("Tablet", "Nothing", 0)
    # The tablet's risk is 5.575%, and nobody typed those digits.
    page = str(PatientPage(same).blocks())
    assert "Your age: 88." in page and "56 in 1,000" in page


def test_an_aid_asks_for_them_and_keeps_one_denominator(content, folder, browser, monkeypatch):
    monkeypatch.setattr("weighup.presentation.aid.page.STEPS", 24)
    content["parameters"]["age"]["offer"] = {"Older": "90", "Younger": "50"}
    weighup.publish(weighup.from_dict(content), "aid.html")
    totals = re.findall(
        r'Stroke\\">[\d,]+ in ([\d,]+)', (folder / "aid.html").read_text("utf-8").replace("\\u003e", ">")
    )
    assert len(totals) > 20 and len(set(totals)) == 1
    page, trouble = opened(browser, (folder / "aid.html").as_uri(), 360)
    page.select_option("#start select", label="Older")
    page.locator("#start").dispatch_event("submit")
    for screen, value in (("practice", "a"), ("practised", "begin"), ("asking", "a"), ("asking", "stop")):
        page.locator(f"#{screen} button[value={value}]").dispatch_event("click")
    total = int(totals[0].replace(",", ""))
    assert f"{round(0.24 * total):,} in {total:,}" in page.inner_text("#result table")
    page.select_option("#correct select", label="Younger")
    page.locator("#correct").dispatch_event("submit")
    assert f"{round(0.008 * total):,} in {total:,}" in page.inner_text("#result table")
    assert "1. You chose" in page.text_content("#result") and not trouble


@pytest.mark.parametrize(("age", "best"), [("Younger", "Nothing"), ("Older", "Tablet")])
def test_a_study_asks_for_them_and_keeps_one_denominator(content, age, best):
    _, client = in_process("study.db", weighup.from_dict(content), {"max_loss": 0, "max_questions": 8})
    assert "Your age" in client.get("/", follow_redirects=True).text
    state, totals = client.post("/api/interviews", json={"covariates": {"age": age}}).json, set()
    while question := state["question"]:
        totals |= set(re.findall(r"Stroke: [\d,]+ in ([\d,]+)", question["text"]))
        a, b = (2 * question[side]["Stroke"] + question[side]["Bleeding"] for side in "ab")
        state = answered(client, state, "a" if a < b else "b").json
    assert state["result"]["best"] == best and len(totals) == 1


@pytest.mark.filterwarnings("ignore:Nearly everyone answered alike")
def test_a_population_pools_people_whose_tables_differ(content):
    content["parameters"]["untreated"]["values"]["50"] = "2%"
    interviews = []
    for seed in range(20):
        problem = weighup.from_dict(content | {"set": {"age": 50 if seed % 4 else 90}})
        interviews.append(weighup.Interview(problem, seed=seed, max_loss=0, max_questions=12))
        finished(interviews[-1], CAREFUL)
    by_default_old = content["parameters"] | {"age": content["parameters"]["age"] | {"default": 90}}
    fitted = weighup.population(
        weighup.from_dict(content | {"parameters": by_default_old}), interviews, classes=1, effort=0.2
    )
    # All have the same values. A stroke's range is worth five times the other, and only the old gain.
    assert fitted.importances()["Stroke"][0] == pytest.approx(5 / 6, abs=0.1)
    assert fitted.shares()["Tablet"][0] == pytest.approx(1 / 4, abs=0.1)


def test_the_workbench_keeps_formulas_and_sets_a_parameter(content, folder):
    user, path = User(folder), folder / "stroke.yaml"
    page = user.get("/d/stroke.yaml")
    assert "Your age" in words(page) and 'value="0.25 * untreated"' in page.text
    user.edit("stroke.yaml", {"cell-0-1": "2%", "cell-1-1": "{by: sex, values: {female: 6%, male: 5%}}"})
    assert path.read_text("utf-8") == TEXT.replace("Bleeding: 1%", "Bleeding: 2%")
    user.edit("stroke.yaml", {"parameter-0": "90", "cell-1-0": "untreated / 2", "criterion-0-name": "Clot"})
    assert core(weighup.load(path)).decision.figures[:, 0] == pytest.approx([0.24, 0.12])
    assert 'name="parameter-0"' in user.get("/d/stroke.yaml/result").text
    outlook = user.edit("stroke.yaml", {"cell-1-0": "untreated * 2"}).json["outlook"]
    assert "comes to 48%" in outlook and "Its words have an order" not in outlook


def test_publish_says_when_an_offer_is_not_asked(content, folder):
    problem = weighup.load("stroke.yaml", parameters={"age": 60})
    advice = weighup.publish(problem, "aid.html")["advice"]
    assert advice[0].startswith("Nobody will be asked for age")
    assert not advice_on_offers(core(problem), ["age"])
    assert not advice_on_offers(core(weighup.load("stroke.yaml")))


def test_answers_with_no_scales_are_ready_for_a_revision_of_a_table_with_parameters(content, folder):
    interview = weighup.Interview("stroke.yaml")
    interview.answer(interview.ask(), "a")
    interview.save("i.json")
    record = open_record(folder / "i.json")
    bare = [replace(each, question=replace(each.question, scales=())) for each in record.exchanges]
    (folder / "stroke.yaml").write_text(TEXT.replace("Bleeding: 1%", "Bleeding: 2%"), "utf-8")
    ready = replace(record, exchanges=tuple(bare)).ready_for(core(weighup.load("stroke.yaml")))
    assert ready.exchanges[0].question.scales


def test_an_emptied_parameter_lets_go_of_the_value_in_saved_answers(content, folder):
    user = User(folder)
    user.edit("stroke.yaml", {"parameter-0": "76", "parameter-1": "male"})
    interview = weighup.Interview("stroke.yaml")
    interview.answer(interview.ask(), "a")
    interview.save("i.json")
    user.edit("stroke.yaml", {"parameter-0": "60", "parameter-1": ""})
    problem = resumed(open_record(folder / "i.json"), core(weighup.load("stroke.yaml"))).problem
    assert {name: each.value for name, each in problem.parameters.items()} == {"age": 60, "sex": "female"}
    assert "age" in open_offers(problem)
    assert user.edit("stroke.yaml", {"parameter-0": "20"}).json["faulty"] == ["parameter-0"]
