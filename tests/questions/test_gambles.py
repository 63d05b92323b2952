import numpy as np
import pytest
from support import core

import weighup
from weighup.methods import effort
from weighup.questions.gambles import PICTURABLE
from weighup.simulation.people import Stakes


@pytest.mark.parametrize("kind", ["chained_gamble", "standard_gamble"])
def test_a_gamble_is_scored_as_its_expected_utilities_say(kind):
    problem = core("prenatal")
    diagram, catalogue, people = (
        problem.decision,
        problem.catalogue(kind),
        problem.draw(3, np.random.default_rng(0)),
    )
    utilities = diagram.features(people, np.arange(len(diagram.outcomes)))[:, 0]
    families = np.arange(len(catalogue.levels))[::7]
    for family, position in zip(families, catalogue.placed(people)(families)[:, 0], strict=True):
        level = family % len(PICTURABLE)
        question = catalogue.question(family, level)
        a, b = (
            sum(chance * utilities[diagram.index[name]] for name, chance in side.items())
            for side in (question.a, question.b)
        )
        stakes, swapped = (Stakes.of(each, diagram, people[:, :1]) for each in (question, question.swapped()))
        assert stakes.lead[0] == pytest.approx(a - b) == -swapped.lead[0]
        assert abs(position) > 9 or position - catalogue.levels[family, level] == pytest.approx(
            stakes.log_ratio[0], abs=1e-3
        )


def test_no_outcome_is_impossible():
    names = [outcome.name for outcome in core("prenatal").decision.outcomes[2:]]
    assert len(names) > 20 and not any("no test" in name and "ended" in name for name in names)
    assert all(outcome.chance > 0 for outcome in core("prenatal").decision.outcomes[2:])


def test_effort_steers_towards_the_last_subject(monkeypatch):
    def repeats():
        count = 0
        for seed in range(4):
            interview = weighup.Interview("picnic", "measure", seed=seed)
            for _ in range(5):
                interview.answer(interview.ask(), "a")
                count += interview.ask()._core.topic == interview.answers[-1][0]._core.topic
        return count

    monkeypatch.setattr(effort, "NEW_SUBJECT", 0)
    without = repeats()
    monkeypatch.setattr(effort, "NEW_SUBJECT", 0.5)
    assert repeats() > without


def test_one_denominator_and_a_saved_record(folder):
    interview = weighup.Interview(weighup.load("prenatal", parameters={"age": 38}))
    for answer in "abb":
        wording = interview.ask().wording
        chances = [entry.text.split(" in ") for entry in max(wording.a, wording.b, key=len)]
        assert chances[0][1] == chances[1][1] == f"{int(chances[0][0]) + int(chances[1][0]):,}"
        interview.answer(interview.ask(), answer)
    interview.save("i.json")
    assert weighup.Interview.resume("i.json").result().to_dict() == interview.result().to_dict()
    assert weighup.Interview.resume("i.json", "prenatal").result().set_aside == 0
