"""The result that a patient reads."""

import re

import numpy as np
import pytest
from support import core, finished, revised

import weighup
from weighup.presentation.blocks import plain
from weighup.presentation.results import summary


def blocks_of(interview):
    return {block.title: block for block in summary(interview._core.stage.result(), technical=False)}


def text_of(interview):
    return plain(list(blocks_of(interview).values()))


def answered_at_random(problem, seed):
    interview, random = weighup.Interview(problem, seed=seed, max_questions=6), np.random.default_rng(seed)
    finished(interview, lambda question: "ab"[random.integers(2)])
    return interview


@pytest.mark.parametrize("seed", range(4))
def test_the_headline_names_each_of_todays_choices_at_most_once(seed):
    headline = next(iter(blocks_of(answered_at_random("prenatal", seed))))
    named = re.split(", | or ", headline.split(": ")[1])
    assert len(set(named)) == len(named) and set(named) <= {"no test", "CVS", "amniocentesis"}


def test_a_choices_chance_is_that_of_all_the_plans_that_begin_with_it():
    result = weighup.Interview("prenatal")._core.stage.result()
    plans, sums = result.belief.appraisal.plans, {}
    for plan, chance in zip(plans, result.chances, strict=True):
        sums[plan.first_rules] = sums.get(plan.first_rules, 0) + chance
    choices = result.choices
    found = {choices.appraisal.plans[each.strategy].first_rules: each.chance for each in choices.ranked}
    assert len(found) == 3 < len(plans) and found == pytest.approx(sums, abs=0.01)


def test_outcomes_are_counted_out_of_one_number_of_people():
    problem = weighup.load("prenatal", parameters={"age": 38})
    table = blocks_of(weighup.Interview(problem))["What could happen"]
    rows = {name: dict(zip(table.grid.header[1:], cells, strict=True)) for name, *cells in table.grid.rows}
    assert "Out of 10,000" in table.sentences[-1]
    # 1 in 88 at ten weeks, of which 43% are lost.
    assert rows["A baby with Down syndrome"]["no test"] == f"{10_000 / 88 * 0.57:.0f}"
    assert rows["A miscarriage caused by the test"] == {"no test": "0", "CVS": "22", "amniocentesis": "11"}
    losses = rows["The pregnancy is lost or ended, for any reason"]
    assert min(losses, key=lambda choice: int(losses[choice])) == "no test", "a test never looks safer"


def test_the_reasons_are_the_persons_own_answers():
    options = {"Cheap": {"Price": 100, "Quality": 2}, "Good": {"Price": 200, "Quality": 8}}
    problem = weighup.from_dict(
        {"criteria": {"Price": {"better": "lower"}, "Quality": {"better": "higher"}}, "options": options}
    )
    for best, pick in (("Cheap", min), ("Good", max)):
        interview = weighup.Interview(problem)
        finished(interview, lambda asked, pick=pick: pick("ab", key=lambda s: asked.to_dict()[s]["Price"]))
        blocks = blocks_of(interview)
        answers = [line.split(". ", 1)[1] for line in blocks["Your answers"].sentences[:-1]]
        assert f"Best fit with your answers: {best}" in blocks and blocks["Why"].sentences[:-1]
        for reason in blocks["Why"].sentences[:-1]:
            assert reason.split(f" That points to {best} more than to ")[0] in answers


def test_a_first_choice_that_is_less_likely_than_the_second_is_explained():
    """x wins a little for most people, and loses much for the rest."""
    problem = weighup.from_dict(
        {
            "nodes": {"Pick": {"decision": ["x", "y"]}},
            "utilities": {"U": {"given": ["Pick"], "values": {"x": "u", "y": 0.85}}},
            "outcomes": {"best": "All is well.", "worst": "All is lost."},
            "elicit": {"u": {"mean": 0.82, "sd": 0.22}},
            "prior": {"skewed": True},
        }
    )
    assert re.search("Even so, “[^”]*y” comes first", text_of(weighup.Interview(problem)))


@pytest.mark.parametrize("example", ["prenatal", "thrombosis", "laptop"])
def test_it_has_no_analysts_words_or_internal_names(example):
    text = text_of(answered_at_random(example, 0)).split("About this page")[0]
    hidden = ["ending in error", "unprepared", "having CVS"] if example == "prenatal" else []
    assert set(hidden) <= set(core(example).decision.unknowns)
    for word in ("Doubt about", "Likely range", "Expected loss", "interval", "utility", "Value", *hidden):
        assert word not in text


def test_it_says_what_it_is_based_on():
    text = text_of(weighup.Interview(weighup.load("prenatal", parameters={"age": 38.5})))
    assert "Your age: 38 or 39 (the figures are for 38.5)." in text
    assert "The chance of rain at this time of year: 35%." in text_of(weighup.Interview("picnic"))
    text = text_of(weighup.Interview(revised("laptop", deal_breakers=["Price > 1500"])))
    assert "Ruled out beforehand, because of “Price > 1500”: " in text


def test_only_a_stopped_interview_says_that_it_is_unfinished():
    interview = weighup.Interview("laptop")
    interview.answer(interview.ask(), "a")
    assert "The questions are not finished" in text_of(interview)
    finished(interview, lambda question: "a")
    assert "not finished" not in text_of(interview)


def operation(states, chances, values, **rest):
    return weighup.from_dict(
        {
            "nodes": {
                "Treatment": {"decision": ["tablets", "surgery"], "says": "{}"},
                "Outcome": {"states": states, "given": ["Treatment"], "chance": chances},
            },
            "utilities": {"Health": {"given": ["Outcome"], "values": values}},
            "elicit": {"minor": {"mean": 0.8, "sd": 0.15}},
        }
        | rest
    )


def counts_in(problem):
    grid = blocks_of(weighup.Interview(problem))["What could happen"].grid
    return {name: dict(zip(grid.header[1:], cells, strict=True)) for name, *cells in grid.rows}


def test_outcomes_that_are_valued_alike_are_counted_apart():
    states = {"well": "You stay well.", "minor": "A small stroke.", "major": "A stroke.", "dead": "You die."}
    chances = {"tablets": [0.83, 0.14, 0.03, 0], "surgery": [0.92, 0.03, 0.01, 0.04]}
    counts = counts_in(operation(states, chances, {"well": 1, "minor": "minor", "major": 0, "dead": 0}))
    assert counts["A stroke."] == {"tablets": "3", "surgery": "1"}
    assert counts["You die."] == {"tablets": "0", "surgery": "4"}


@pytest.mark.parametrize("count", [14, 60])
def test_a_rare_catastrophe_is_never_crowded_out(count):
    states = {f"harm {k}": f"Harm {k}." for k in range(count)} | {"dead": "You die.", "well": "You are well."}
    chances = {"tablets": [0.005] * count + [0, "rest"], "surgery": [0.003] * count + [0.001, "rest"]}
    problem = operation(states, chances, {"well": 1, "dead": 0, "otherwise": "minor"})
    assert counts_in(problem)["You die."] == {"tablets": "0", "surgery": "10"}
    assert ("no room here for 21 more" in text_of(weighup.Interview(problem))) == (count == 60)


def test_each_column_says_which_plan_it_is_for():
    interview = answered_at_random(weighup.load("prenatal", parameters={"age": 38}), 0)
    captions = " ".join(blocks_of(interview)["What could happen"].sentences)
    assert "for “CVS” are for this plan: CVS, " in captions
    assert "for “amniocentesis” are for this plan: Amniocentesis, " in captions


def test_names_that_could_run_together_are_listed_on_lines_of_their_own():
    options = {"Wait, then test": [0, 100], "Test, then wait": [100, 0]}
    problem = weighup.from_arrays(list(options.values()), options=list(options), worst=0, best=100)
    headline = next(iter(blocks_of(weighup.Interview(problem)).values()))
    assert headline.title == "Too close to call between these" and set(headline.sentences[:2]) == set(options)


def test_all_risks_share_the_questions_denominator():
    risk = {"worst": "6%", "best": "0%", "risk": True}
    options = {"None": {"Stroke": "6%", "Bleeding": "0%"}, "Low": {"Stroke": "0.5%", "Bleeding": "4%"}}
    interview = weighup.Interview(
        weighup.from_dict({"criteria": {"Stroke": risk, "Bleeding": risk}, "options": options})
    )
    cells = [cell for _, *own in blocks_of(interview)["Side by side"].grid.rows for cell in own]
    asked = [entry.text for entry in interview.ask().wording.a]
    assert {text.split(" in ")[1] for text in cells + asked} == {"1,000"}


def test_a_check_is_never_given_as_a_reason():
    for seed in range(3):
        interview = weighup.Interview("myeloma", checks=True, seed=seed)
        finished(interview, lambda question: "a")
        exchanges, blocks = interview._core.stage.exchanges, blocks_of(interview)
        checks = [
            line.split(". ", 1)[1]
            for line, each in zip(blocks["Your answers"].sentences, exchanges, strict=False)
            if each.question.check == "dominated"
        ]
        reasons = blocks["Why"].sentences if "Why" in blocks else []
        assert checks and not any(reason.startswith(tuple(checks)) for reason in reasons)
