import json

import numpy as np
import pytest
from support import finished, reply, scores

import weighup
from weighup import InputError, Interview


def shown(interview):
    return interview.ask().to_dict()


def test_looking_changes_nothing():
    quiet, curious = Interview("laptop", seed=5), Interview("laptop", seed=5)
    for answer in ["a", "same", "b", "skip", "a"]:
        curious.result().to_dict(), curious.candidates(3), weighup.analyze(curious).to_dict()
        assert curious.ask() == curious.ask() == quiet.ask() == quiet.candidates(1)[0][0]
        for interview in (quiet, curious):
            interview.answer(interview.ask(), answer)
    assert quiet.result().losses == curious.result().losses


def test_undo_retraces_every_step():
    interview, steps = Interview("laptop", max_loss=0), []
    for answer in "abba":
        steps.append((shown(interview), interview.result().expected_loss))
        interview.answer(interview.ask(), answer)
    for step in [*reversed(steps), steps[0]]:
        interview.undo()
        assert (shown(interview), interview.result().expected_loss) == step


def test_a_skip_teaches_nothing_and_changes_the_subject():
    interview = Interview("laptop")
    before = shown(interview)
    interview.answer(interview.ask(), "skip")
    assert shown(interview)["a"].keys() != before["a"].keys()
    assert len(set(interview.result().losses)) == 1


@pytest.mark.parametrize("answers", [["a"], ["same"], ["skip"], ["a", "b", "b"]])
def test_any_answers_end_within_the_limit(answers):
    interview, progress = Interview("laptop"), []
    while question := interview.ask():
        progress.append(interview.progress)
        interview.answer(question, answers[len(progress) % len(answers)])
    assert len(progress) <= 25 and progress == sorted(progress) and interview.progress == 1
    assert len(set(map(str, interview.answers))) == len(progress)


def test_settings_become_plain_data():
    state = Interview("thrombosis", checks=np.True_, questions=None).state()
    assert json.dumps(state) == json.dumps(Interview("thrombosis", checks=True).state())


@pytest.mark.parametrize("count", [-1, 1000.0, "many"])
def test_counts_must_be_whole_numbers(count):
    with pytest.raises(InputError, match="limit is"):
        Interview("thrombosis").candidates(count)
    with pytest.raises(InputError, match="samples is"):
        weighup.analyze("thrombosis", samples=count)


@pytest.mark.parametrize(("rating", "choice"), [(0.01, "a"), (100, "b"), (1, "same"), ((0.5, 2), "skip")])
def test_the_default_method_takes_a_rating_as_the_choice_that_it_implies(folder, rating, choice):
    question = Interview("thrombosis", method="valkenhoef", questions="interval_swing").ask()
    rated, chosen = Interview("thrombosis"), Interview("thrombosis")
    rated.answer(question, rating)
    chosen.answer({side: question.to_dict()[side] for side in "ab"}, choice)
    rated.save("i.json")
    assert Interview.resume("i.json").result().values == pytest.approx(chosen.result().values)


def test_a_stated_loss_ends_it_at_once():
    result = finished(Interview(scores(100 * np.eye(3)), max_loss=0.05), lambda q: reply(q, [0.5, 0.3, 0.2]))
    assert result.reason == "max_loss" and result.losses[-1] <= 0.05 < min(result.losses[:-1])
    assert Interview("laptop", max_loss=1).ask() is None


def test_ties_are_too_close_to_call_and_fall_by_lot():
    results = [Interview(scores([[9, 9], [9, 9], [1, 1]]), seed=seed).result() for seed in range(40)]
    assert all(result.too_close_to_call and len(result.rivals) == 1 for result in results)
    assert 10 < sum(result.best == "option 1" for result in results) < 30


def test_an_indifferent_person_is_told_so():
    result = finished(Interview(scores([[100, 0], [0, 100]])), lambda question: "same")
    assert "Too close to call" in str(result)


def test_the_two_doubts_are_kept_apart():
    options = {"A": {"x": "normal(50, 10)"}, "B": {"x": 50 - 1e-3}}
    result = Interview(
        weighup.from_dict({"criteria": {"x": {"worst": 0, "best": 100}}, "options": options})
    ).result()
    assert result.expected_loss == 0 and result.chance_best == pytest.approx(1)
    assert result.evidence.chance_best == pytest.approx(0.5, abs=0.02)
    assert result.evidence.loss == pytest.approx(0.1 / np.sqrt(2 * np.pi), rel=0.06)


def test_a_wrong_or_repeated_answer_is_refused():
    interview = Interview("laptop")
    question = interview.ask()
    with pytest.raises(InputError, match="did you mean 'same'"):
        interview.answer(question, "sam")
    interview.answer(question, " A ")
    with pytest.raises(InputError, match="answered already"):
        interview.answer(question, "b")
    with pytest.raises(InputError, match="does not apply"):
        interview.answer(Interview("myeloma").ask(), "a")
    assert interview.answers == [(question, "a")]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"goal": "chose"}, "did you mean 'choose'"),
        ({"goal": "sort"}, "needs categories"),
        ({"method": "chajewska"}, "does not suit a table"),
        ({"max_loss": float("nan")}, "max_loss"),
        ({"max_questions": -1}, "max_questions"),
        ({"seed": 1.5}, "whole number"),
        ({"epsilon": 0.5}, "only to the method 'valkenhoef'"),
        ({"questions": ["exact_swing"]}, "kind of question for auto"),
        ({"questions": 5}, "expected the name of a kind"),
        ({"questions": [["options"]]}, "expected the name of a kind"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        Interview("thrombosis", **settings)
