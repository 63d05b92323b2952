import numpy as np
import pytest
from scipy import stats
from support import revised, straight, undominated

import weighup


def analysis(problem, **settings):
    return weighup.analyze(weighup.Interview(problem, **settings), samples=40_000).to_dict()


def test_the_slides_example():
    found = analysis(weighup.load("thrombosis", classic=True))
    assert found["rank_acceptability"]["Enoxaparin"][0] == pytest.approx(0.657, abs=0.01)
    assert found["entropy"] == pytest.approx(0.927, abs=0.01)
    assert found["monte_carlo_error"] == pytest.approx(0.0049)


def test_every_figure_matches_brute_force():
    random = np.random.default_rng(0)
    means = undominated(4, 3, random)
    content = straight(means, categories={"low": 0, "mid": 0.45, "high": 0.6}).to_dict()
    content["options"] = {
        o: {c: f"normal({x}, 8)" for c, x in row.items()} for o, row in content["options"].items()
    }
    found = analysis(weighup.from_dict(content), goal="rank")
    weights, cells = random.dirichlet(np.ones(3), 200_000), random.normal(means, 8, (200_000, 4, 3)) / 100
    values = np.einsum("soc,sc->so", cells, weights)
    ranks = (-values).argsort(axis=1).argsort(axis=1)

    def close(found, expected):
        return np.allclose(list(found.values()) if isinstance(found, dict) else found, expected, atol=0.02)

    for row, option in enumerate(content["options"]):
        central = weights[ranks[:, row] == 0].mean(axis=0)
        assert close(found["rank_acceptability"][option], np.bincount(ranks[:, row]) / len(ranks))
        assert close(found["central_weights"][option], central)
        assert close(found["confidence_factors"][option], ((cells @ central).argmax(axis=1) == row).mean())
        beats = (values[:, [row]] > values).mean(axis=0) + np.eye(4)[row] / 2
        assert close(found["pairwise_winning"][option], beats)
        classes = np.bincount(np.digitize(values[:, row], [0.45, 0.6]), minlength=3)
        assert close(found["category_acceptability"][option], classes / len(ranks))
    assert close(
        found["entropy"], stats.entropy(np.unique(ranks @ 4 ** np.arange(4), return_counts=True)[1], base=2)
    )


def test_identical_options_share_their_ranks():
    found = analysis(straight([[100, 0], [0, 100], [100, 0]]))
    first, other, twin = found["rank_acceptability"].values()
    assert first == twin and np.allclose(first, [0.25, 0.5, 0.25], atol=0.01)
    assert np.allclose(other, [0.5, 0, 0.5], atol=0.01)
    assert found["entropy"] == pytest.approx(1, abs=0.01)
    assert not found["dominated"]


def test_dominated_and_ruled_out_options():
    found = analysis(revised("laptop", deal_breakers=["Price > 1900", "Screen = dim"]))
    assert found["dominated"] == {"Office 15": "Everyday 15"}
    assert found["ruled_out"] == {"Campus 14": "Screen = dim", "Studio 16": "Price > 1900"}
    assert len(found["rank_acceptability"]) == 8 and not any(found["rank_acceptability"]["Studio 16"])


def test_it_says_when_rankings_outnumber_the_sample():
    levels = undominated(15, 8, np.random.default_rng(0))
    assert analysis(straight(levels), goal="rank")["sample_too_small"]
    assert not analysis(straight(levels[:4]), goal="rank")["sample_too_small"]


def test_sorting_against_a_profile():
    problem = straight(
        [[60, 40], [70, 70]], categories={"no": None, "yes": {"criterion 1": 50, "criterion 2": 50}}
    )
    found = analysis(problem, goal="sort")
    assert found["category_acceptability"]["option 1"]["yes"] == pytest.approx(0.5, abs=0.01)
    assert found["category_acceptability"]["option 2"]["yes"] == 1
    assert found["entropy"] == pytest.approx(1, abs=0.01)
