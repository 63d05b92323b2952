"""Options that several commands share."""

import pytest
from support import run

import weighup
from weighup.cli.options import split_pair

FLATS = "Flat,Rent,Area\nCanal,950,54\nPark,1105,78\n"


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("age = 38", ("age", "38")),
        ("age=", ("age", "")),
        ("Size=<=5,>5", ("Size", "<=5,>5")),
        ("Grade >=3 events=5% to 1%", ("Grade >=3 events", "5% to 1%")),
        ("Pain (0=none)=ignore", ("Pain (0=none)", "ignore")),
        ("<blank>=ignore", ("<blank>", "ignore")),
    ],
)
def test_names_and_values_may_hold_signs(text, pair):
    assert split_pair(text) == pair


def test_a_subgroup_is_set_as_its_note_advises(folder):
    rows = "Strategy,Age,Full health,Stroke\nA,<65,9,1\nB,<65,8.5,2\nA,>=65,5,1\nB,>=65,4.2,2\n"
    (folder / "y.csv").write_text(rows)
    assert "--set 'Age=>=65'" in " ".join(str(weighup.load("y.csv", years=True)).split())
    assert run("convert", "y.csv", "--years", "--set", "Age=>=65", "-o", "y.yaml").exit_code == 0
    assert weighup.load("y.yaml").to_dict()["set"] == {"Age": ">=65"}


def test_advice_to_convert_keeps_the_other_options(folder):
    (folder / "f.csv").write_text(FLATS)
    others = "what you already said about the file"
    assert others in run("analyze", "f.csv", "--minimize", "Rent").output
    assert others not in run("analyze", "f.csv").output


def test_convert_does_not_advise_itself(folder):
    (folder / "f.csv").write_text(FLATS)
    said = run("convert", "f.csv", "-o", "f.yaml").output
    assert "--minimize NAME" in said and "weighup convert" not in said
