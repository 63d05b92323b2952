"""A diagram's plans in a patient's words, and first steps that only tie."""

import pytest
from browsing import opened
from clots import clot

import weighup
from weighup.presentation.blocks import plain
from weighup.presentation.results import summary


def page_of(content):
    return plain(summary(weighup.Interview(weighup.from_dict(content)).result(), technical=False))


def test_a_first_step_that_only_ties_is_named_as_being_as_good():
    page = page_of(clot(0.9))
    assert page.splitlines()[0] in ("Best fit: scan or no scan", "Best fit: no scan or scan")
    assert "is just as good as" in page and "Too close" not in page
    assert "With “scan”, the plan that fits best is: treat, whatever is found." in page
    assert "With “no scan”, the plan that fits best is: treat." in page


def test_it_is_not_where_the_result_is_used_or_the_test_has_a_cost():
    used, costly = page_of(clot(0.3)), page_of(clot(0.9, scan_harm=1e-6))
    assert used.splitlines()[0].endswith(": scan") and costly.splitlines()[0].endswith(": no scan")
    assert "just as good" not in used + costly


def test_a_tie_counts_towards_the_chance_of_both():
    """With a clot in 50%, a negative scan leaves 2 in 11, so those with tablets above 9/11 ignore it."""
    result = weighup.Interview(weighup.from_dict(clot(0.5))).result()
    chances = sorted(choice.chance for choice in result.choices.ranked)
    assert chances == pytest.approx([(0.99 - 9 / 11) / 0.29, 1], abs=0.04)


def test_an_aid_names_it_too(browser, folder):
    weighup.publish(weighup.from_dict(clot(0.9)), "aid.html")
    page, trouble = opened(browser, (folder / "aid.html").as_uri(), 360)
    page.locator("#start").dispatch_event("submit")
    assert page.inner_text("#result h1") == page_of(clot(0.9)).splitlines()[0]
    assert "is just as good as" in page.inner_text("#result .lead") and not trouble


@pytest.mark.parametrize(
    ("decision", "options", "treated", "untreated"),
    [
        ("Treat", ("yes", "no"), "treat", "do not treat"),
        ("Take_tablets", ("true", "false"), "take tablets", "do not take tablets"),
        ("Surgery?", ("Yes", "No"), "surgery", "no surgery"),
        ("DOAC", ("yes", "no"), "DOAC", "no DOAC"),
        ("Dose", ("high", "none"), "high dose", "no dose"),
        ("Operate", ("now", "late"), "operate now", "operate late"),
        ("Plan", ("A", "B"), "plan A", "plan B"),
        ("Care", ("tablets", "scan"), "tablets", "scan (Care)"),
    ],
)
def test_an_unnamed_plan_is_in_plain_words(decision, options, treated, untreated):
    page = page_of(clot(0.2, 0, decision, options))
    assert (
        f"if Result is positive, then {treated}; otherwise {untreated}." in page
        or f"if Result is negative, then {untreated}; otherwise {treated}." in page
    )
    assert "Test:" not in page


def test_the_authors_own_words_come_first_and_a_program_keeps_the_names():
    content = clot(0.2)
    content["nodes"]["Treat"]["says"] = "say {} to tablets"
    assert "say yes to tablets" in page_of(content)
    assert weighup.Interview(weighup.from_dict(content)).result().best.startswith("Test: scan; ")
