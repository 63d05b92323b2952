"""The aid's script repeats the engine's logic, so it is held to Python on the same samples."""

from dataclasses import replace

import numpy as np
import pytest
from browsing import opened
from clots import clot
from health_problems import STROKE
from support import core, revised

import weighup
from weighup.files.translations import open_language
from weighup.interview import Stage
from weighup.methods import settings_from
from weighup.policies.auto.scoring import Scorer
from weighup.presentation.aid import kit as kits
from weighup.presentation.aid import page as pages
from weighup.presentation.aid.contents import CAUTION
from weighup.presentation.results import summary
from weighup.questions.base import Exchange

CATEGORIES = {"poor": 0, "fair": 0.45, "good": 0.6}
ANSWERS = ("a", "b", "same", "a", "skip", "b", "b")

STATE = """(questions) => {
  const { engine, stage } = screens[place];
  const { atStake, stated } = stage.history.at(-1);
  return {
    weights: [...stage.weights.slice(0, 500)],
    loss: [stated, atStake],
    target: engine.target(stage),
    scores: engine.scores(stage, questions, 0, false),
    question: engine.question(stage),
    isSwapped: content.swaps[stage.answers.length],
  };
}"""
BLOCKS = """() => [...document.querySelectorAll("#result section")].map((section) =>
  [...section.querySelectorAll("h1, h2, p, th, td")].map((each) => each.textContent))"""


def before_answers(kit):
    """Python's own stage, on the page's samples."""
    carried, live = kit.belief, kit.first.belief
    kinds = np.broadcast_to(live.answering.shares[:, None], (len(live.kinds), len(carried.weights)))
    belief = replace(live, samples=carried.samples, weights=carried.weights, kinds=kinds, among=carried.among)
    policy = kit.first.policy
    return Stage(policy, belief, (), (policy.goal.loss(belief),), (belief.appraisal.centre,))


def words(blocks):
    cells = [
        [*b.grid.header, *(cell for row in b.grid.rows for cell in row)] if b.grid else [] for b in blocks
    ]
    return [[block.title, *block.sentences, *more] for block, more in zip(blocks, cells, strict=True)]


@pytest.mark.parametrize(
    ("example", "goal"),
    [
        ("laptop", "choose"),
        ("laptop", "rank"),
        ("laptop", "sort"),
        ("myeloma", "measure"),
        ("arthritis", "measure"),
        ("thrombosis", "choose"),
        ("picnic", "choose"),
        ("picnic", "measure"),
        ("prenatal", "choose"),
        ("tested", "choose"),
        ("tied", "choose"),
        ("stroke", "choose"),
        ("stroke", "measure"),
    ],
)
def test_its_numbers_and_sentences_are_the_engines(browser, tmp_path, monkeypatch, example, goal):
    monkeypatch.setattr(pages, "STEPS", 15)
    monkeypatch.setattr(kits, "MOST_SAMPLES", 8000)
    monkeypatch.setattr(kits, "FEWEST_LEFT", 0)
    monkeypatch.setattr("weighup.beliefs.belief.THINNEST", 0)  # the page never renews its samples
    if example == "stroke":
        problem = core(weighup.from_dict(STROKE))
    elif example == "tied":
        problem = core(weighup.from_dict(clot(0.5)))
    elif example == "tested":
        problem = core(weighup.load("prenatal", given={"Test": "CVS", "Result": "Down syndrome"}))
    else:
        problem = core(revised(example, categories=CATEGORIES) if goal == "sort" else example)
    settings = settings_from({"goal": goal, "max_loss": 0, "max_questions": len(ANSWERS)})
    aid = pages.build_aid([problem], {}, settings, open_language("en"))
    (tmp_path / "aid.html").write_text(aid.html, encoding="utf-8")
    page, trouble = opened(browser, (tmp_path / "aid.html").as_uri(), 360)

    def click(screen, value):
        page.locator(f"#{screen} button[value={value}]").dispatch_event("click")

    assert ("Already known" in page.inner_text("#welcome")) == (example == "tested")
    page.locator("#start").dispatch_event("submit")
    click("practice", "a")
    click("practised", "begin")
    stage, scored = before_answers(aid.kits[0]), list(range(0, len(aid.questions), 10))
    for answer in ANSWERS:
        found, belief, own_goal = page.evaluate(STATE, scored), stage.belief, stage.policy.goal
        assert found["weights"] == pytest.approx(belief.weights[:500], rel=0.01)
        assert found["loss"][1] == pytest.approx(stage.losses[-1].at_stake, rel=0.005)
        if goal != "measure":  # for which it scores by absolute error, and states no loss
            assert found["loss"][0] == pytest.approx(stage.losses[-1].stated, rel=0.005)
            scorer = Scorer(belief, own_goal, np.random.default_rng(0))
            assert found["scores"] == pytest.approx(
                scorer.of_questions([aid.questions[k] for k in scored]), abs=0.002
            )
        stake = max(loss.at_stake for loss in stage.losses)
        assert found["target"] == pytest.approx(CAUTION * own_goal.target(stake), rel=0.03)
        question = aid.questions[found["question"]]
        stage = stage.after(Exchange(question.swapped() if found["isSwapped"] else question, answer))
        click("asking", answer)
    expected, shown = words(summary(stage.result(), technical=False)), page.evaluate(BLOCKS)
    if goal == "choose" and stage.result().evidence:  # each side draws the measurements for itself
        own, other = (blocks[1].pop() for blocks in (expected, shown))
        assert int(own.split("%")[0][-2:]) == pytest.approx(int(other.split("%")[0][-2:]), abs=4)
    assert shown == expected and not trouble
