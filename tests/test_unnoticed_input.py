"""Input that cannot all be used is refused or mentioned, and never passed over."""

import numpy as np
import pytest
from support import core, run

import weighup
from weighup.presentation.learned import MOST_ROWS
from weighup.presentation.numbers import change_text


def table_of(*names):
    return weighup.from_dict({"criteria": {name: {"worst": "0%", "best": "100%"} for name in names}})


def test_a_table_of_people_may_not_have_a_heading_twice(folder):
    (folder / "people.csv").write_text("Cure,Ease,cure\n1,2,3\n2,3,1\n3,1,2\n", "utf-8")
    with pytest.raises(weighup.InputError, match="'Cure' heads an earlier column too"):
        weighup.learn(table_of("Cure", "Ease"), "people.csv")


@pytest.mark.parametrize("fit", [weighup.learn, weighup.population])
def test_a_damaged_interview_in_a_folder_is_refused(folder, fit):
    weighup.Interview("laptop").save("ann.json")
    (folder / "bob.json").write_text("", "utf-8")
    with pytest.raises(weighup.InputError, match=r"bob\.json: is empty, damaged"):
        fit("laptop", folder)


@pytest.mark.parametrize("keyword", ["answers", "crowd"])
def test_a_list_is_no_way_to_simulate(keyword):
    with pytest.raises(weighup.InputError):
        weighup.simulate("laptop", 2, **{keyword: ["x"]})


def test_a_simulations_report_takes_no_settings(folder):
    (folder / "s.json").write_text('{"format": "weighup simulation"}', "utf-8")
    assert "give them to simulate" in run("report", "s.json", "-o", "r.html", "--seed", "0").output


def test_a_prior_says_that_its_table_is_cut():
    count = MOST_ROWS + 1
    people = np.random.default_rng(0).uniform(1, 2, (20, count))
    prior = weighup.learn(table_of(*(f"C{k}" for k in range(count))), people, family="gaussian")
    assert f"the first {MOST_ROWS} of {count}" in str(prior)


def test_one_percentage_point_is_singular():
    criterion = core(table_of("Cure", "Ease")).decision.model.criteria[0]
    assert change_text(criterion, 0.01002) == "1 percentage point"
    assert change_text(criterion, 0.011) == "1.1 percentage points"
