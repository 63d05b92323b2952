"""Levels in deal-breakers, as people write amounts."""

from unittest.mock import patch

import pytest

import weighup


def ruled_out(test, unit, costs=(7800, 11_900, 12_500)):
    options = {
        name: {"Cost": cost, "Size": size} for size, (name, cost) in enumerate(zip("ABC", costs, strict=True))
    }
    criteria = {"Cost": {"better": "lower", "unit": unit}, "Size": {"better": "higher"}}
    problem = weighup.from_dict({"criteria": criteria, "options": options, "deal_breakers": [test]})
    return list(problem._core.decision.ruled_out)


@pytest.mark.parametrize(
    ("level", "unit"),
    [
        ("£12,000", "£"),
        ("£12,000", ""),
        ("£12000", "£/yr"),
        ("12,000", ""),
        ("12,000 €", "€"),
        ("11,900.50", ""),
    ],
)
def test_a_comma_that_can_only_mark_thousands_is_read(level, unit):
    assert ruled_out(f"Cost > {level}", unit) == ["C"]


@pytest.mark.parametrize(
    ("test", "unit", "cause"),
    [
        ("Cost > 12,000", "€", "ambiguous"),
        ("Cost > 12,5", "", "ambiguous"),
        ("Cost > £12,000", "£", "far outside"),
        ("Cost > $12", "€", "expected a level"),
        ("000", "", "put the test in quotes"),
    ],
)
def test_any_other_is_refused(test, unit, cause):
    with pytest.raises(weighup.InputError, match=cause):
        ruled_out(test, unit, costs=(7.8, 11.9, 12.5))


def test_a_point_that_may_mark_thousands_is_refused():
    with pytest.raises(weighup.InputError, match=r"write 12000, or 12\.0000 if"):
        ruled_out("Cost > 12.000 €", "€")
    with pytest.raises(weighup.InputError, match="write 1500"):
        ruled_out("Cost > 1.500", "", costs=(900, 1_400, 20_000))
    assert ruled_out("Cost > 12.000", "", costs=(7.8, 11.9, 12.5)) == ["C"]
    assert ruled_out("Cost > 12.0000", "", costs=(7, 11, 12_500)) == ["C"]


def test_an_interview_that_was_saved_with_such_a_point_still_opens(folder):
    content = {
        "criteria": {"Weight": {"worst": 200, "best": 0}, "Size": {"worst": 0, "best": 9}},
        "options": {
            "A": {"Weight": 1.2, "Size": 3},
            "B": {"Weight": 1.4, "Size": 5},
            "C": {"Weight": 90, "Size": 9},
        },
        "deal_breakers": ["Weight > 1.500"],
    }
    with pytest.raises(weighup.InputError, match=r"deal_breakers > item 1: 1\.500 is ambiguous"):
        weighup.from_dict(content)
    with patch("weighup.files.problems.refuse_unsettled"):  # as release 0.1.0 read it
        weighup.Interview(weighup.from_dict(content)).save("i.json")
    assert sorted(weighup.Interview.resume("i.json").result().ranking) == ["A", "B"]
