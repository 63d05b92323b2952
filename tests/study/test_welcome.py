"""Agreeing, declining, and what the link must hold."""

import re

import pytest
from browsing import control, opened
from servers import answered, in_process, serving
from support import revised

import weighup
from weighup.study.study import Study

AGE = {"age": {"ask": "Age", "choices": ["young", "old"]}}
RAIN = {"rain": {"from_link": "R"}, "wave": {"from_link": "W"}}


def form(client, link="/"):
    """The first page's own fields."""
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get(link).text))


def agreed(client, fields, age="old", link="/"):
    """The interview's id."""
    response = client.post(link, data=fields | {"consent": "yes", "covariate-age": age})
    return response.location.split("/")[2]


def declined(client, fields, link="/"):
    return client.post(link, data=fields | {"consent": "no"}, follow_redirects=True).text


@pytest.mark.parametrize("panel", [{}, {"panel_id": "PID"}])
def test_agreeing_then_back_then_declining_in_a_browser(browser, folder, panel):
    revised("thrombosis", study={"consent": "May we?", "covariates": AGE, **panel}).save("p.yaml")
    with serving("p.yaml", "s.db") as (_, root, _owner):
        page, _ = opened(browser, f"{root}/?PID=me", 360, java_script_enabled=False)
        page.select_option("select", "old")
        control(page, "I agree to").click()
        page.wait_for_url("**/practice")
        store = Study.open("s.db").store
        assert len(store.everyone()) == 1
        page.context.clear_cookies()  # the pages need none
        page.go_back()
        control(page, "I do not agree").click()
        assert "nothing about you was saved" in page.inner_text("main") and not store.everyone()


@pytest.mark.parametrize("reloaded", [False, True])
def test_declining_deletes_what_agreeing_stored(database, reloaded):
    study, client = in_process(database, consent="May we?", covariates=AGE)
    fields = form(client)
    agreed(client, fields)
    assert "nothing about you was saved" in declined(client, form(client) if reloaded else fields)
    assert not study.store.everyone()


@pytest.mark.parametrize("panel", [{}, {"panel_id": "PID"}])
def test_declining_after_answers_asks_before_deleting_them(folder, panel):
    study, client = in_process("s.db", consent="May we?", covariates=AGE, **panel)
    fields = form(client, "/?PID=me")
    answered(client, {"id": agreed(client, fields, link="/?PID=me"), "step": 0})
    assert "Delete my answers" in declined(client, fields, "/?PID=me") and study.store.everyone()


def test_the_next_person_on_a_browser_leaves_the_last_ones_answers_alone(folder):
    study, client = in_process("s.db", consent="May we?", covariates=AGE)
    ticket = agreed(client, form(client))
    answered(client, {"id": ticket, "step": 0})
    text = declined(client, form(client))
    assert "still saved" in text and ticket not in text
    assert agreed(client, form(client)) != ticket
    assert [len(each.answers) for each in study.store.everyone()] == [1, 0]


def test_agreeing_twice_makes_one_interview_with_the_later_covariates(database):
    study, client = in_process(database, consent="May we?", covariates=AGE)
    fields = form(client)
    assert len({agreed(client, fields, age) for age in ("old", "old", "young")}) == 1
    assert [each.covariates for each in study.store.everyone()] == [{"age": "young"}]


def test_a_blank_that_was_not_filled_in_is_no_id(folder):
    study, client = in_process("s.db", panel_id="PID")
    blanks = ["{{%PROLIFIC_PID%}}", "${e://Field/ResponseID}", "%7B%7B%25PID%25%7D%7D", "[%id%]", "%PID%"]
    for blank in [*blanks, "{panel_id}", "undefined", "PID", "ID"]:
        assert "real value for PID" in client.get("/", query_string={"PID": blank}).text
        assert client.post("/", query_string={"PID": blank}).status_code == 400
        assert "not filled in" in client.post("/api/interviews", json={"panel_id": blank}).json["error"]
    assert client.post("/?PID=one&PID=two").status_code == 400
    assert client.post("/?PID={{%PROLIFIC_PID%}}&PID=5f3a").status_code == 303
    real = ["R_2f9", "a@b.example", "{3F2504E0-4F89-11D3-9A0C-0305E82C3301}"]
    for panel_id in real:
        client.post("/", query_string={"PID": panel_id})
    assert [each.panel_id for each in study.store.everyone()] == ["5f3a", *real]


def test_a_parameter_is_never_left_to_its_default(folder):
    study, client = in_process("s.db", "picnic", covariates=RAIN, panel_id="PID")
    for link in ("/?PID=me", "/?PID=me&R=", "/?PID=me&R={{%RAIN%}}"):
        assert "real value for R" in client.get(link).text and client.post(link).status_code == 400
    assert "'rain'" in client.post("/api/interviews", json={"panel_id": "me"}).json["error"]
    client.post("/?PID=me&R=0.1&W={{%STUDY_ID%}}")
    assert [each.covariates for each in study.store.everyone()] == [{"rain": "0.1", "wave": ""}]
    assert client.get("/?PID=me").status_code == 303, "resuming needs only the id"
    assert client.post("/api/interviews", json={"panel_id": "me"}).status_code == 200
    client.get(f"/admin?key={study.store.heading().owner_key}")
    assert client.post("/?preview=1").status_code == 303


def test_an_offered_parameter_must_be_chosen(folder):
    rain = {"default": "35%", "offer": {"Dry": "5%", "Wet": "80%"}}
    study, client = in_process("s.db", revised("picnic", parameters={"rain": rain}))
    assert client.post("/").status_code == client.post("/api/interviews", json={}).status_code == 400
    assert not study.store.everyone()


@pytest.mark.parametrize(
    ("covariates", "link", "expected"),
    [
        ({}, "/", {"Rest", "Pill", "Surgery"}),
        ({"age": {"from_link": "A"}}, "/?A=55", {"Rest", "Pill", "Surgery"}),
        ({"age": {"from_link": "A"}}, "/?A=88", {"Rest", "Pill"}),
    ],
)
def test_the_first_page_lists_the_options_that_may_be_open_to_this_person(folder, covariates, link, expected):
    risks = {"Rest": "1%", "Pill": "5%", "Surgery": {"by": "age", "values": {"50": "6%", "90": "19%"}}}
    content = {
        "parameters": {"age": {"default": 90, "low": 50, "high": 90, "offer": {"Young": 50, "Old": 90}}},
        "criteria": {"Harm": {"worst": "20%", "best": "0%"}, "Gain": {"worst": 0, "best": 10}},
        "options": {
            name: {"Harm": risk, "Gain": gain}
            for gain, (name, risk) in enumerate({**risks, "Poison": "20%"}.items())
        },
        "deal_breakers": ["Harm > 15%"],
    }
    _, client = in_process("s.db", weighup.from_dict(content), covariates=covariates)
    assert set(re.findall(r"<li>(\w+)</li>", client.get(link).text)) == expected
