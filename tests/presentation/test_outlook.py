"""What is said of a problem before any question."""

import weighup
from weighup.presentation.outlook import Outlook


def test_an_option_that_is_ruled_out_is_listed_once_and_the_authors_notes_stay():
    own = "Last year's winner is ruled out by the deal-breaker on rent."
    problem = weighup.from_dict(
        {
            "criteria": {"Rent": {"worst": 1500, "best": 800}, "Size": {"worst": 40, "best": 90}},
            "options": {
                "Ash": {"Rent": 900, "Size": 50},
                "Elm": {"Rent": 1100, "Size": 70},
                "Fir": {"Rent": 1400, "Size": 90},
            },
            "deal_breakers": ["Rent > 1200"],
            "notes": [own],
        }
    )
    outlook = Outlook.of(problem._core)
    assert len(problem.notes) == 2
    assert outlook.ruled_out == {"Fir": "Rent > 1200"}
    assert outlook.notes == [own]
