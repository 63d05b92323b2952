"""Questions as interviews and studies store them."""

import json

import pytest

from weighup.files.faults import Faults
from weighup.files.stored_questions import read_question

TRADEOFF = {"kind": "tradeoff", "a": {"Rent": 800.0}, "b": {"Rent": "high"}, "units": {"Rent": ""}}
GAMBLE = {
    "kind": "gamble",
    "a": {"Ill": 1.0},
    "b": {"Well": 0.9, "Dead": 0.1},
    "phrases": {"Ill": ["You are ill."], "Well": ["You are well."], "Dead": ["You die."]},
}
LIVES = {
    "kind": "time_tradeoff",
    "a": {"Jab": 2.0, "Full health": 10.0},
    "b": {"Full health": 9.5},
    "phrases": {"Jab": ["An injection"]},
    "burdens": ["Jab"],
    "check": "repeat",
}


@pytest.mark.parametrize("stored", [TRADEOFF, GAMBLE, LIVES])
def test_one_is_written_as_it_was_read_in_the_same_order(stored):
    faults = Faults("")
    assert json.dumps(read_question(stored, faults).to_dict()) == json.dumps(stored)
    assert not faults


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (None, "expected a question"),
        ({"a": {}}, "kind: is missing"),
        (TRADEOFF | {"kind": "tradeof"}, "did you mean 'tradeoff'"),
        (TRADEOFF | {"kind": ["gamble"]}, "unknown value"),
        (TRADEOFF | {"units": {}}, "different criteria"),
        (TRADEOFF | {"scales": []}, "unknown key 'scales'"),
        (TRADEOFF | {"check": "trick"}, "unknown value 'trick'"),
        (TRADEOFF | {"a": 3}, "expected 'name: value' entries"),
        (GAMBLE | {"b": {"Well": 1.0, "Dead": 0.0}}, "chances above 0 and up to 1, found 0"),
        (GAMBLE | {"b": {"Well": float("nan"), "Dead": 0.1}}, "finite"),
        (GAMBLE | {"a": {"Ill": 0.5, "Dead": 0.5}}, "one outcome against two others"),
        (GAMBLE | {"phrases": {}}, "each with its phrases"),
        (LIVES | {"b": {"Full health": -1}}, "above 0 and up to 1,000,000, found -1"),
        (LIVES | {"b": {}}, "two different lives"),
        (LIVES | {"b": LIVES["a"]}, "two different lives"),
        (LIVES | {"a": {"Full health": 1}, "phrases": {}}, "one or two states"),
    ],
)
def test_a_damaged_one_is_refused(stored, message):
    faults = Faults("")
    read_question(stored, faults)
    assert message in "\n".join(map(str, faults.found))
