"""A question that looks like the one before says what has changed."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest
from browsing import assert_accessible, opened
from servers import clicked, in_process
from support import run

import weighup
from weighup.presentation.wording import CardLine, Wording

NOTE = "As before, with changes marked."
TWO_CRITERIA = {
    "criteria": {"Pain": {"worst": 10, "best": 0}, "Clot": {"worst": "20%", "best": "0%", "risk": True}},
    "options": {"Wait": {"Pain": 9, "Clot": "2%"}, "Operate": {"Pain": 1, "Clot": "18%"}},
}


def wording(a, b):
    return Wording("Which?", *(tuple(CardLine(*line) for line in side.items()) for side in (a, b)))


def marked(found):
    return [(line.label, line.text) for line in (*found.a, *found.b) if line.is_new]


def test_only_new_figures_of_a_look_alike_are_marked():
    before = wording({"Pain": "2", "Days": "5"}, {"Pain": "7", "Days": "1"})
    swapped = wording({"Pain": "5", "Days": "1"}, {"Pain": "2", "Days": "5"})
    assert len(marked(swapped.after(before))) == 4
    assert marked(replace(swapped, a=swapped.b, b=swapped.a).after(before)) == [("Pain", "5")]
    assert not marked(replace(before, a=before.b, b=before.a).after(before))
    assert not marked(wording({"Pain": "3", "Cost": "5"}, {"Pain": "7", "Cost": "1"}).after(before))


def test_figures_that_are_only_paired_up_anew_are_marked_where_they_moved():
    before = wording({"Pain": "2", "Days": "1"}, {"Pain": "7", "Days": "5"})
    now = wording({"Pain": "7", "Days": "1"}, {"Pain": "2", "Days": "5"})
    assert marked(now.after(before)) == [("Pain", "7"), ("Pain", "2")]


def test_the_same_states_in_other_lives_are_another_question():
    before = wording({"Ill": "10 years"}, {"Well": "7 years", "Weak": "5 years"})
    assert not marked(wording({"Well": "8 years", "Ill": "5 years"}, {"Weak": "10 years"}).after(before))


def figures(html):
    """Each figure with its side and label, and whether it is marked."""
    found = re.findall(r'data-side="(\w)" data-of="([^"]*)">(<mark[^>]*>)?([^<]*)', html)
    return {(side, label, text): bool(mark) for side, label, mark, text in found}


def assert_marked_in_turn(screens):
    assert NOTE not in screens[0] and not any(figures(screens[0]).values())
    for before, now in pairwise(screens):
        assert figures(now) == {figure: figure not in figures(before) for figure in figures(now)}
        assert (NOTE in now) == any(figures(now).values())
    assert any(NOTE in screen for screen in screens)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_aid_marks_them(browser, folder, monkeypatch, scheme):
    monkeypatch.setattr("weighup.presentation.aid.page.STEPS", 12)
    weighup.publish(weighup.from_dict(TWO_CRITERIA), "aid.html", checks=True, max_loss=0, max_questions=5)
    page, trouble = opened(browser, (folder / "aid.html").as_uri(), 360, color_scheme=scheme)
    page.locator("#start").dispatch_event("submit")
    page.locator("#practice button[value=a]").dispatch_event("click")
    page.locator("#practised button").dispatch_event("click")
    screens = [page.inner_html("#question")]
    for answer in "aba":
        page.locator(f"#asking button[value={answer}]").dispatch_event("click")
        screens.append(page.inner_html("#question"))
    assert_marked_in_turn(screens)
    assert_accessible(page)
    assert not trouble


def test_a_study_marks_them(folder):
    settings = {"max_loss": 0, "max_questions": 5}
    _, client = in_process("study.db", weighup.from_dict(TWO_CRITERIA), settings)
    address = "/i/" + client.post("/api/interviews", json={}).json["id"]
    assert_marked_in_turn([client.get(address).text, *(clicked(client, address, each) for each in "aba")])


def test_the_terminal_marks_them(folder):
    (folder / "pain.json").write_text(json.dumps(TWO_CRITERIA), encoding="utf-8")
    output = run("ask", "pain.json", "--max-loss", "0", answers="a\nb\nquit\n").output
    first, second, _third = re.split(r"Question \d", output)[1:]
    assert "*" not in first
    before, now = (re.findall(r"(\d+(?: in [\d,]+)?\*?) │", screen) for screen in (first, second))
    has_changed = [old != new.rstrip("*") for old, new in zip(before, now, strict=True)]
    assert any(has_changed) and [figure.endswith("*") for figure in now] == has_changed
    assert "As before, with changes marked *" in second
