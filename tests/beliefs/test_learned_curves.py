import json

import numpy as np
import pandas as pd
import pytest
from support import finished, run, truthful

import weighup
from weighup import InputError

CONTENT = {
    "criteria": {
        "Pain": {"worst": 100, "best": 0},
        "Sleep": {"labels": ["poor", "fair", "good", "sound"]},
        "Clinic": {"unordered": ["East", "West", "North"]},
    },
    "options": {
        "A": {"Pain": 100, "Sleep": "sound", "Clinic": "East"},
        "B": {"Pain": 50, "Sleep": "fair", "Clinic": "West"},
        "C": {"Pain": 0, "Sleep": "poor", "Clinic": "North"},
    },
}
PROBLEM = weighup.from_dict(CONTENT)


def people(count=60, **means):
    random = np.random.default_rng(0)
    swings = {f"swing_{name}": random.uniform(30, 100, count) for name in CONTENT["criteria"]}
    return pd.DataFrame(
        swings | {key: random.normal(mean, 5, count).clip(0, 100).round() for key, mean in means.items()}
    )


def mean_curve(prior, name, problem=PROBLEM):
    curve = weighup.Interview(problem, "measure", prior=prior).result().to_dict()["curves"][name]
    return {point["level"]: point["mean"] for point in curve}


@pytest.mark.parametrize(
    "columns",
    [
        {"Pain_2": 8, "Pain_3": 20, "Pain_4": 50},
        {"pain 1": 2, "pain 2": 8, "pain 3": 20, "pain 4": 50, "pain 5": 98},
        {"Pain at 25": 92, "Pain at 50": 80, "Pain at 75": 50},
        {"Pain_75": 50, "Pain_50": 20, "Pain_25": 8, "Pain_notes": 1},
    ],
    ids=["how bad", "with its ends", "how good", "by level"],
)
def test_ratings_of_levels_become_the_curve_that_interviews_start_from(columns):
    found = mean_curve(weighup.learn(PROBLEM, people(**columns)), "Pain")
    assert [found[level] for level in (80, 50, 20)] == pytest.approx([0.4, 0.8, 0.935], abs=0.06)


def test_labels_and_likings_are_learned_and_saved(folder):
    (folder / "p.yaml").write_text(json.dumps(CONTENT))
    people(Sleep_fair=75, Sleep_good=90, Clinic_East=30, Clinic_West=90, Clinic_North=50).to_csv("people.csv")
    assert "Ratings were read as how good" in run("learn", "p.yaml", "people.csv", "-o", "prior.json").stdout
    assert mean_curve("prior.json", "Sleep")["fair"] == pytest.approx(0.74, abs=0.06)
    liking = mean_curve("prior.json", "Clinic")
    assert liking["West"] > 0.85 and liking["East"] < 0.2


def test_a_learned_curve_follows_its_levels_to_another_range():
    prior = weighup.learn(PROBLEM, people(Pain_2=5, Pain_3=10, Pain_4=50))
    options = {name: row | {"Pain": 25 + row["Pain"] / 2} for name, row in CONTENT["options"].items()}
    narrower = {"criteria": CONTENT["criteria"] | {"Pain": {"worst": 75, "best": 25}}, "options": options}
    assert mean_curve(prior, "Pain", weighup.from_dict(narrower))[50] > 0.7


def test_a_learned_curve_does_not_overrule_an_unusual_person():
    prior = weighup.learn(PROBLEM, people(Pain_2=3, Pain_3=6, Pain_4=10))
    worths = {
        "Pain": lambda pain: 3 * (1 - pain / 100) ** 2.5,
        "Sleep": ["poor", "fair", "good", "sound"].index,
    }
    worths |= {"Sleep": lambda label, rank=worths["Sleep"]: rank(label) / 3, "Clinic": lambda clinic: 0}
    interview = weighup.Interview(PROBLEM, prior=prior)
    assert interview.result().best == "B" and finished(interview, truthful(worths)).best == "C"


def test_curves_are_learned_from_saved_interviews(folder):
    problem, random = weighup.from_arrays(100 * np.eye(2), worst=0, best=100), np.random.default_rng(0)
    for number in range(50):
        weight = random.uniform(0.3, 0.7)
        worths = {
            "criterion 1": lambda level, w=weight: w * (1 - (1 - level / 100) ** 2.5),
            "criterion 2": lambda level, w=weight: (1 - w) * (level / 100) ** 2,
        }
        interview = weighup.Interview(problem, "measure", max_loss=0, max_questions=8, seed=number)
        finished(interview, truthful(worths))
        interview.save(f"{number}.json")
    prior = weighup.learn(problem, folder)
    midway = [mean_curve(prior, name, problem)[50] for name in problem.unknowns]
    assert midway == pytest.approx([0.82, 0.25], abs=0.1)


@pytest.mark.parametrize(
    ("columns", "scale", "message"),
    [
        ({"Pain_2": 40}, 1, "how good or how bad"),
        ({"Pain_2": 20, "Pain_3": 50}, 0.1, "give them from 0 to 100"),
        ({"Sleep_2": 20, "Sleep_3": 50, "Sleep_4": 70, "Sleep_5": 90}, 1, "it has 4 levels"),
        ({"Clinic_1": 20, "Clinic_2": 50}, 1, "no order"),
        ({"Sleep at grand": 20}, 1, "unknown label"),
    ],
)
def test_ratings_that_cannot_be_read_are_refused(columns, scale, message):
    with pytest.raises(InputError, match=message):
        weighup.learn(PROBLEM, scale * people(**columns))


def test_numbers_that_could_be_levels_or_ranks_are_refused():
    stars = weighup.from_arrays([[1, 5], [5, 1]], worst=1, best=5, criteria=["Food", "View"])
    with pytest.raises(InputError, match="Food at 2"):
        weighup.learn(
            stars, pd.DataFrame({"Food": [3] * 6, "View": 2, "Food_2": 60, "Food_3": 80, "Food_4": 90})
        )
