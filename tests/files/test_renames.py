"""Answers follow a criterion that says what it was called."""

import random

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


def test_resuming_says_what_was_renamed():
    state = answered(flats()).state()
    resumed = weighup.Interview.resume(state, flats("Price", Price="Rent"))
    assert "Renamed: answers about Rent now count for Price." in resumed.carried_over
    assert not weighup.Interview.resume(resumed.state(), resumed.problem).carried_over


def test_a_swap_of_names_that_was_saved_can_be_undone():
    original = with_a_view(Rent="Rent", Area="Area", View="View")
    first = answered(original)
    swapped = weighup.Interview.resume(first.state(), with_a_view(Area="Rent", Rent="Area", View="View"))
    undone = weighup.Interview.resume(swapped.state(), original)
    assert undone.result().values == pytest.approx(first.result().values)


def test_a_renamed_criterion_that_was_removed_gets_its_answers_back():
    renamed = with_a_view(Price="Rent", Area="Area", View="View")
    first = weighup.Interview(renamed)
    first.answer({"a": {"Price": 8, "Area": 2}, "b": {"Price": 2, "Area": 8}}, "a")
    without = weighup.Interview.resume(first.state(), with_a_view(Area="Area", View="View"))
    assert without.result().set_aside == 1
    assert weighup.Interview.resume(without.state(), renamed).result().answered == 1


def edited(names, unused, chance):
    """After a rename, a swap, a removal or an addition. A first name stands for its criterion."""
    one, other = chance.sample("ABCDEFG", 2)
    if chance.random() < 0.6:
        return {{one: other, other: one}.get(name, name): first for name, first in names.items()}
    if one in names:
        return {name: first for name, first in names.items() if name != one}
    if one in unused:
        return names | {one: one}
    return names


def test_answers_stay_with_their_criterion_through_any_edits():
    for seed in range(1000):
        chance = random.Random(seed)
        saved = {name: name for name in "ABC"}
        history, unused, answers = [saved], set("DEFG"), dict(saved)
        for _ in range(20):
            if len(history) > 1 and chance.random() < 0.3:
                history.pop()
            else:
                history.append(edited(history[-1], unused, chance))
            now = history[-1]
            unused -= now.keys()  # to add a name again is to bring its criterion back
            names = new_names(saved, now, answers)
            moved = {names.get(name, name): first for name, first in answers.items()}
            assert len(moved) == len(answers), seed
            counted = {name: first for name, first in moved.items() if name in now}
            assert counted == {name: first for name, first in now.items() if first in answers.values()}, seed
            # A newcomer that no save has seen cannot be told from a `formerly` that was deleted.
            if chance.random() < 0.4 or set(now.values()) - set(answers.values()):
                saved, answers = now, moved | now
