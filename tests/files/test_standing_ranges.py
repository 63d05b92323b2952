import pytest

import weighup
from weighup.study.database import connect
from weighup.study.store import Store
from weighup.study.study import Study

BIDS = {"A": (100, 70), "B": (120, 90)}
INEQUALITIES = ["Price > Quality", "Price >= 60%", "Price / Quality = 1.5 to 2"]


def bids(more=(), **rest):
    options = {
        name: {"Price": price, "Quality": quality} for name, (price, quality) in (BIDS | dict(more)).items()
    }
    criteria = {"Price": {"better": "lower"}, "Quality": {"better": "higher"}}
    return weighup.from_dict({"criteria": criteria, "options": options} | rest)


@pytest.mark.parametrize(
    "stated",
    [
        {"known": ["Price = 60%"]},
        {"known": ["Price / Quality = 1.5"]},
        {"known": ["Price = Quality"]},
        {"prior": {"mean": {"Price": 0.6, "Quality": 0.4}, "sd": {"Price": 0.05, "Quality": 0.05}}},
    ],
)
def test_an_exact_weight_needs_stated_ranges(stated):
    with pytest.raises(weighup.InputError) as refusal:
        bids({"Late": (200, 70)}, **stated)
    assert "Price: {worst: 120, best: 100}\n  Quality: {worst: 70, best: 90}" in str(refusal.value)
    ranges = {"Price": {"worst": 120, "best": 100}, "Quality": {"worst": 70, "best": 90}}
    assert weighup.Interview(bids({"Late": (200, 70)}, criteria=ranges, **stated)).result().best != "Late"


@pytest.mark.parametrize("classic", [False, True])
@pytest.mark.parametrize("loser", [(200, 70), (125, 20), (130, 89)])
@pytest.mark.parametrize("known", INEQUALITIES)
def test_an_inequality_means_the_same_beside_a_dominated_option(known, loser, classic):
    problem = bids({"Late": loser}, known=[known], classic=classic)
    result = weighup.Interview(problem).result()
    assert (result.best, result.reason) == ("A", "settled")
    assert "Price from 120 to 100; Quality from 70 to 90" in problem.notes[0]
    assert weighup.from_dict(problem.to_dict()).notes == problem.notes


@pytest.mark.parametrize("known", INEQUALITIES)
def test_a_loser_that_would_upset_an_inequality_is_named(known):
    with pytest.raises(weighup.InputError, match="'Late' can hardly win"):
        bids({"Late": (400, 91)}, known=[known])
    with pytest.raises(weighup.InputError, match="'Late', 'Later' can hardly win"):
        bids({"Late": (400, 92), "Later": (390, 91)}, known=[known])
    with pytest.raises(weighup.InputError, match="'Junk' can hardly win"):
        bids({"Junk": (5000, 70)}, known=[known])
    assert bids({"Dear": (125, 95)}, known=["Price > Quality"]).notes


@pytest.mark.parametrize("known", ["Price = 60%", "Price > Quality"])
def test_what_was_stored_with_floating_ranges_goes_on(folder, known):
    (folder / "bids.csv").write_text(
        "Bid,Price,Quality,Size\n,min,max,max\nA,100,70,2\nB,120,90,1\nC,200,70,1"
    )
    (folder / "bids.yaml").write_text(f"from: bids.csv\nknown: [{known}]")
    floating = weighup.load("bids.yaml", holds_ranges=False)
    weighup.Interview(floating).save("me.json")
    assert weighup.Interview.resume("me.json").problem.to_dict() == floating.to_dict()
    store = Store(connect("study.db", create=True))
    store.create_heading({"problem": floating.to_dict(), "settings": {"checks": True}})
    assert Study.start("study.db", floating._core, {}).problem.document == floating.to_dict()


def test_a_new_study_holds_its_ranges(folder):
    (folder / "bids.csv").write_text("Bid,Price,Quality\n,min,max\nA,100,70\nB,120,90\nC,200,70")
    (folder / "bids.yaml").write_text("from: bids.csv\nknown: [Quality > Price]")
    for _ in ("begun", "gone on with"):
        study = Study.start("study.db", weighup.load("bids.yaml", holds_ranges=False)._core, {})
        assert study.problem.decision.criteria[0].worst == 120
