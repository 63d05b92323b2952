"""Answers follow a criterion that says what it was called."""

import pytest

import weighup
from weighup.files.renames import new_names


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"P": "P"}, {"C": "P"}, {"P": "C"}),
        ({"P": "P"}, {"C": "C"}, {}),
        ({"C": "P"}, {"P": "P"}, {"C": "P"}),  # undone
        ({"C": "P"}, {"F": "P"}, {"C": "F"}),
        ({"C": "P"}, {"F": "C"}, {"C": "F"}),
        ({"A": "A", "B": "B"}, {"B": "A", "A": "B"}, {"A": "B", "B": "A"}),
        ({"P": "P"}, {"P": "P", "C": "P"}, {"P": "C"}),  # a newcomer has taken the old name
        ({"P": "P", "C": "P"}, {"P": "P", "C": "P"}, {}),
        ({"P": "P", "C": "P"}, {"P": "P", "F": "P"}, {"C": "F"}),
        ({"P": "P", "C": "P"}, {"Q": "P", "C": "P"}, {"P": "Q"}),
        ({"P": "P"}, {"C": "P", "Q": "P"}, {}),
    ],
)
def test_which_criterion_is_which(before, after, expected):
    assert new_names(before, after) == expected


def flats(rent="Rent", area="Area", factor=1, **formerly):
    criteria = {rent: {"better": "lower"}, area: {"better": "higher"}}
    for name, first in formerly.items():
        criteria[name]["formerly"] = first
    levels = {"A": (900, 50), "B": (1200, 70), "C": (1500, 80)}
    options = {name: {rent: factor * cost, area: size} for name, (cost, size) in levels.items()}
    return weighup.from_dict({"criteria": criteria, "options": options})


def answered(problem):
    interview = weighup.Interview(problem, goal="measure")
    for reply in "ab":
        interview.answer(interview.ask(), reply)
    return interview


def test_answers_survive_a_renaming_of_every_criterion_and_its_undoing(folder):
    first = answered(flats())
    first.save("i.json")
    renamed = weighup.Interview.resume("i.json", flats("Price", "Size", Price="Rent", Size="Area"))
    assert renamed.result().values == pytest.approx(first.result().values)
    assert renamed.ask().to_dict()["a"].keys() == {"Price", "Size"}
    renamed.answer(renamed.ask(), "a")
    renamed.save("i.json")
    for saved in ("i.json", renamed.state()):
        assert weighup.Interview.resume(saved, flats()).result().answered == 3


def test_a_new_name_does_not_excuse_a_new_meaning(folder):
    answered(flats()).save("i.json")
    yearly = flats("Yearly rent", factor=12, **{"Yearly rent": "Rent"})
    assert weighup.Interview.resume("i.json", yearly).result().set_aside == 2
