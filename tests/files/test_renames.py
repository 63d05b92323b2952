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
    moved = {name: now for name, now in new_names(before, after).items() if "removed" not in name + now}
    assert moved == expected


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


def with_a_view(**names):
    """Each name maps to the one that its criterion began with."""
    columns = {"Rent": (1, 5, 9), "Area": (9, 4, 1), "View": (2, 9, 1), "Other": (8, 1, 3)}
    criteria = {
        name: {"worst": 0, "best": 10} | ({"formerly": first} if first != name else {})
        for name, first in names.items()
    }
    options = {
        option: {name: columns[first][row] for name, first in names.items()}
        for row, option in enumerate("ABC")
    }
    return weighup.from_dict({"criteria": criteria, "options": options})


@pytest.mark.parametrize("heir", ["View", "Other"])
@pytest.mark.parametrize("saved_between", [False, True])
def test_a_lost_criterions_answers_do_not_pass_to_one_that_takes_its_name(folder, heir, saved_between):
    original = with_a_view(Rent="Rent", Area="Area", View="View")
    first = weighup.Interview(original)
    first.answer({"a": {"Rent": 8, "Area": 2}, "b": {"Rent": 2, "Area": 8}}, "a")
    first.save("i.json")
    if saved_between:
        weighup.Interview.resume("i.json", with_a_view(Area="Area", View="View")).save("i.json")
    revised = weighup.Interview.resume("i.json", with_a_view(Rent=heir, Area="Area"))
    assert (revised.result().answered, revised.result().set_aside) == (0, 1)
    revised.save("i.json")
    assert weighup.Interview.resume("i.json").result().set_aside == 1
    assert weighup.Interview.resume("i.json", original).result().answered == 1
