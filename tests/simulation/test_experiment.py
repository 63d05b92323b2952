import json

import numpy as np
import pytest
from distributed import LocalCluster
from support import run, scores

import weighup


def test_any_number_of_workers_and_a_cluster_agree():
    one, two = (weighup.simulate("myeloma", 12, workers=workers).to_dict() for workers in (1, 2))
    with LocalCluster(
        n_workers=2, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert one == two == weighup.simulate("myeloma", 12, scheduler=cluster.scheduler_address).to_dict()


def test_every_method_meets_the_same_people():
    auto, paper = (
        weighup.simulate("picnic", 10, method=m, max_questions=1).courses for m in ("auto", "chajewska")
    )
    assert [course.true[0] for course in auto] == pytest.approx([course.true[0] for course in paper])
    assert np.ptp([course.true[0] for course in auto]) > 0


def test_a_diagrams_predicted_loss_is_honest():
    found = json.loads(
        run("simulate", "picnic", "--people=120", "--max-questions=4", "--workers=1", "--json").stdout
    )
    assert abs(found["loss"]["mean"] - found["predicted_loss"]["mean"]) < 1.5 * found["loss"]["error"]
    assert found["loss"]["mean"] < found["by_question"]["loss"][0] / 2
    assert 0 < found["distance_from_indifference"]["mean"] < 0.5


def test_a_table_of_people_meets_priors_learned_without_them():
    people = np.random.default_rng(0).dirichlet([5, 30, 5], 30)
    flat, learned = (
        weighup.simulate(scores(100 * np.eye(3)), table=people, folds=k, workers=1).to_dict() for k in (1, 3)
    )
    assert learned["people"] == 30 and learned["by_question"]["loss"][0] == 0
    assert learned["by_question"]["predicted_loss"][0] < flat["by_question"]["predicted_loss"][0] / 4


@pytest.mark.parametrize("kind", ["swing_order", "exact_swing", "interval_swing"])
def test_the_slides_questions_can_be_simulated(kind):
    found = weighup.simulate("myeloma", 8, method="valkenhoef", questions=kind, workers=1).to_dict()
    assert 1 <= found["questions"]["mean"] <= 8


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"workers": "2"}, "workers is '2'"), ({"folds": 2.5, "table": np.ones((9, 3))}, "folds is 2.5")],
)
def test_a_count_that_is_no_whole_number_is_refused(keywords, message):
    with pytest.raises(weighup.InputError, match=message):
        weighup.simulate(scores(100 * np.eye(3)), **keywords)
