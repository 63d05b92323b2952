import numpy as np
import pytest
from support import core, finished, reply, revised, scores, undominated

import weighup
from weighup.simulation.people import crowd_for

PROBLEM = scores(undominated(6, 4, np.random.default_rng(0)))


def test_random_answers_are_mostly_flagged_and_honest_errors_rarely():
    random, erring = (
        weighup.simulate(PROBLEM, 60, style, checks=True, workers=1).to_dict()
        for style in ("random", "erring")
    )
    assert random["flagged"] > 0.65 and erring["flagged"] < 0.05


def test_a_flagged_person_gets_no_result():
    def contrary(question):
        right = reply(question, [0.4, 0.3, 0.2, 0.1])
        return "ab"[right == "a"] if "check" in question.to_dict() else right

    result = finished(weighup.Interview(PROBLEM, checks=True), contrary)
    assert result.flagged and result.too_close_to_call and result.expected_loss > result.losses[0] / 2
    assert str(result).startswith("No clear result") and result.best not in str(result)


def test_both_kinds_are_asked_saved_and_counted(folder):
    interview = weighup.Interview(PROBLEM, checks=True, max_loss=0, max_questions=8)
    result = finished(interview, lambda question: reply(question, [0.7, 0.1, 0.1, 0.1]))
    kinds = [question.to_dict().get("check") for question, _ in interview.answers]
    assert len(kinds) == 8 and {"dominated", "repeat"} <= set(kinds)
    interview.save("i.json")
    assert weighup.Interview.resume("i.json").result().losses == result.losses


@pytest.mark.parametrize("example", ["laptop", "prenatal"])
def test_a_dominated_pair_is_better_for_everyone(example):
    problem = core(example)
    people = crowd_for(problem, "mixed", 50, np.random.default_rng(0))
    for question, _ in weighup.Interview(example).candidates(40):
        if check := question._core.dominated(problem.decision):
            assert all(person.stakes(check).loss == 0 for person in people)


def test_a_dominated_pair_is_never_impossible():
    table = core(
        revised("myeloma", impossible=["Progression-free survival > 50% and Severe toxicity < 80%"])
    ).decision
    assert weighup.Interview("myeloma").ask()._core.dominated(table) is None
