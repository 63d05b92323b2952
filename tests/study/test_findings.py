"""What the owner gets: flags, the export and the population."""

import csv
import re

import numpy as np
import pytest
from servers import answered, in_process
from support import one_decision
from waiting import wait_until

import weighup
from weighup.study.export import WideExport

EXITS = {name: f"https://panel.example/{name}" for name in ("complete", "failed_checks")}


def interviewed(client, answering, **covariates):
    """Returns the last state."""
    state = client.post("/api/interviews", json={"covariates": covariates}).json
    while state["question"]:
        state = answered(client, state, answering(state)).json
    return state


def exported_rows(study):
    return list(csv.DictReader("".join(WideExport(study).pieces()).removeprefix("\ufeff").splitlines()))


@pytest.mark.parametrize(
    ("answers", "checks", "flag"),
    [
        (["skip"], {}, "mostly_skipped"),
        (["skip"] * 6, {}, "mostly_skipped"),
        (["a", *["skip"] * 5], {}, "mostly_skipped"),
        (["same", "skip"] * 3, {}, "no_side"),
        (["a", "skip"], {}, None),
        (["skip"] * 6, {"most_skipped": 1}, None),
    ],
)
def test_an_interview_with_hardly_any_choices_is_flagged(folder, answers, checks, flag):
    study, client = in_process(
        "s.db", max_questions=len(answers), max_loss=0, exits=EXITS, checks={"fastest_seconds": 0, **checks}
    )
    state = interviewed(client, lambda state: answers[state["step"]])
    assert state["exit"] == EXITS["failed_checks" if flag else "complete"]
    row = exported_rows(study)[0]
    assert [name for name in ("mostly_skipped", "no_side") if row[name] == "1"] == ([flag] if flag else [])


def test_the_export_has_what_was_chosen_and_all_that_was_shown(folder):
    study, client = in_process("s.db", "prenatal", goal="choose", max_questions=6)
    shown = []

    def answering(state):
        shown.append(state["question"]["text"].splitlines())
        return "a"

    interviewed(client, answering, age="Under 30")
    rows = exported_rows(study)
    assert {(row["covariate: age"], row["parameter: age"]) for row in rows} == {("Under 30", "26")}
    assert [row["note"] for row in rows] == [" ".join(lines[4:]) for lines in shown]
    assert any(row["note"].startswith("In both") for row in rows)


def careful(middle):
    """Answers by expected utility, where the outcome `w` is worth `middle`."""

    def utility(name):
        return 1 if "best" in name or "good" in name else 0 if "worst" in name or "bad" in name else middle

    def answering(state):
        a, b = (
            sum(chance * utility(name) for name, chance in state["question"][side].items()) for side in "ab"
        )
        return "a" if a > b else "b"

    return answering


def test_best_fit_uses_each_persons_own_parameters(folder):
    # At the default, the gamble is best for nobody. With no risk, it is best for everybody.
    options = {"gamble": {"bad": "risk", "good": "rest"}, "safe": {"w": 1}}
    problem = one_decision(options, {"w": {"mean": 0.5, "sd": 0.1}}, parameters={"risk": {"default": 0.99}})
    risk = {"risk": {"ask": "Risk", "choices": ["0.01", "0.99"]}}
    _, client = in_process("s.db", problem, covariates=risk, max_questions=2, checks={"fastest_seconds": 0})
    for level in ["0.01"] * 30 + ["0.99"] * 10:
        interviewed(client, careful(0.5), risk=level)
    fitted = weighup.population(problem, "s.db", effort=0.2)
    shares = {group: fitted.shares(group=group) for group in fitted.groups}
    assert shares["risk: 0.01"]["Do: gamble"][0] > 0.95 and shares["risk: 0.99"]["Do: safe"][0] > 0.95
    # Values do not matter here, so this is a count of 30 in 40, with its binomial error.
    margin = 1.96 * np.sqrt(0.75 * 0.25 / 40)
    assert shares["Everyone"]["Do: gamble"] == pytest.approx([0.75, 0.75 - margin, 0.75 + margin], abs=0.05)


def test_answers_are_read_with_each_persons_own_utilities(folder):
    content = one_decision(
        {"gamble": {"bad": 0.5, "good": 0.5}, "safe": {"w": 1}}, {"w": {"mean": 0.6, "sd": 0.2}}
    )
    content = content.to_dict() | {"parameters": {"years": {"default": 1}}}
    content["utilities"]["U"]["values"]["w"] = "w * years"
    years = {"years": {"ask": "Years", "choices": ["0.5"]}}
    _, client = in_process("s.db", weighup.from_dict(content), covariates=years, max_questions=6)
    for _ in range(20):
        interviewed(client, careful(0.8 * 0.5), years="0.5")
    ((mean, _low, _high),) = (
        weighup.population(weighup.from_dict(content), "s.db", effort=0.2).utilities().values()
    )
    assert mean == pytest.approx(0.8, abs=0.15), "read at the default, the same answers say 0.4"


def test_the_owner_sees_a_background_fit_until_someone_in_it_withdraws(folder, monkeypatch):
    monkeypatch.setattr("weighup.study.background_fits.EFFORT", 0.2)
    criteria = {"<b>Pain": {"levels": [8, 4, 0]}, "Bleeding": {"levels": ["10%", "5%", "0%"]}}
    study, client = in_process("s.db", weighup.from_dict({"criteria": criteria}), max_questions=3, max_loss=0)
    client.get("/admin", query_string={"key": study.store.heading().owner_key})

    def page(**fields):
        return client.get("/admin/population", query_string=fields)

    assert "at least 10 people" in page().text
    states = [interviewed(client, lambda state: "ab"[state["step"] % 2]) for _ in range(10)]
    first = page()
    assert "<progress" in first.text and "Refresh" in first.headers
    wait_until(lambda: "Refresh" not in page().headers)
    assert "<strong>10 people" in page().text and "<b>Pain" not in page().text

    asked = {"from0": "8", "to0": "4", "measure": "maximum acceptable risk", "in": "Bleeding"}
    asked |= {"name0": "Mild", "level0-0": "4", "level0-1": "0%", "level1-0": "0", "level1-1": "5%"}
    for text in (
        page(**asked).text,
        client.get("/admin/population/population.html", query_string=asked).text,
    ):
        assert "in Bleeding, for &lt;b&gt;Pain: 8 to 4" in text and '"row">Profile 2' in text
    refused = page(**asked | {"level1-1": "12%"})
    assert refused.status_code == 400 and "nothing is known of 12%" in refused.text
    (folder / "prior.json").write_bytes(client.get("/admin/population/prior.json").data)
    assert weighup.Prior.load("prior.json").to_dict()["names"] == list(criteria)

    newcomer = interviewed(client, lambda state: "a")
    assert "more from 1 interview" in page().text
    assert client.post("/admin/population").status_code == 403
    form_key = re.search(r'name="form_key" value="(\w+)"', page().text)[1]
    during = client.post("/admin/population", data={"form_key": form_key}, follow_redirects=True).text
    assert "A newer fit" in during and "<strong>10 people" in during
    client.delete(f"/api/interviews/{states[0]['id']}")
    client.delete(f"/api/interviews/{newcomer['id']}")
    assert "Importances" not in page().text
    assert client.get("/admin/population/population.xlsx").status_code == 404
    wait_until(lambda: "Refresh" not in page().headers)


@pytest.mark.filterwarnings("ignore::weighup.FitWarning")
def test_a_parameter_that_was_set_for_the_whole_study_holds_in_its_population(folder):
    by_age = {"by": "age", "values": {"50": "6%", "90": "19%"}}
    content = {
        "parameters": {"age": {"default": 50, "low": 50, "high": 90}},
        "criteria": {"Harm": {"worst": "20%", "best": "0%"}, "Gain": {"worst": 0, "best": 10}},
        "options": {
            "Rest": {"Harm": "1%", "Gain": 1},
            "Pill": {"Harm": "5%", "Gain": 5},
            "Surgery": {"Harm": by_age, "Gain": 10},
        },
        "deal_breakers": ["Harm > 15%"],
    }
    served = weighup.from_dict(content | {"set": {"age": 90}})
    _, client = in_process("s.db", served, max_questions=2, max_loss=0)
    for _ in range(6):
        interviewed(client, lambda state: "a")
    assert list(weighup.population(weighup.from_dict(content), "s.db", effort=0.2).shares()) == [
        "Rest",
        "Pill",
    ]
