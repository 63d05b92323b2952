"""A new kind of question is one file, and so is a new format. Each test adds one from `additions/`."""

import json
import shutil
import subprocess
import sys
import zlib
from importlib import import_module, invalidate_caches
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from servers import answered, in_process
from support import run

import weighup
from weighup.discovery import declared
from weighup.files.foreign.formats import read_suffixes
from weighup.questions.kinds import all_kinds
from weighup.study.export import LongExport, WideExport

SCORES = {"Ash": (9, 2, 4), "Elm": (3, 9, 3), "Fir": (3, 3, 9)}
CRITERIA = ("Shade", "Fruit", "Growth")
TREES = {
    "title": "Trees",
    "criteria": {name: {"worst": 0, "best": 10} for name in CRITERIA},
    "options": {name: dict(zip(CRITERIA, scores, strict=True)) for name, scores in SCORES.items()},
}
LINES = "\n".join(
    f"{option} {criterion} {score}"
    for option, scores in TREES["options"].items()
    for criterion, score in scores.items()
)
CARDS = {
    "trees.card": LINES.encode(),
    "trees.cardz": zlib.compress(LINES.encode()),
    "trees.jsmaa": f"<SMAA-2-model>{LINES}</SMAA-2-model>".encode(),
    "trees.json": json.dumps({"scoreCard": LINES}).encode(),
}


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Makes one more module part of a package, for this test alone."""
    added = []

    def add(name, package):
        (extra := tmp_path / name).mkdir()
        shutil.copy(Path(__file__).parent / "additions" / f"{name}.py", extra)
        parent = import_module(package)
        monkeypatch.setattr(parent, "__path__", [*parent.__path__, str(extra)])
        added.append(f"{package}.{name}")
        invalidate_caches()
        declared.cache_clear()

    yield add
    for name in added:
        sys.modules.pop(name, None)
    declared.cache_clear()


@pytest.fixture(params=[("halves", "halves"), ("raffles", "raffle")], ids=["old form", "new form"])
def kind(request, add):
    module, name = request.param
    with pytest.raises(weighup.InputError, match="unknown kind of question"):
        weighup.Interview(weighup.from_dict(TREES), questions=[name]).ask()
    add(module, "weighup.questions")
    return name


def test_a_new_kind_is_asked_saved_and_resumed(kind, folder):
    problem = weighup.from_dict(TREES)
    interview = weighup.Interview(problem, questions=[kind], max_loss=0, checks=True)
    for answer in "aba":
        question = interview.ask()
        assert question.kind == kind
        interview.answer(json.loads(json.dumps(question.to_dict())), answer)
    interview.save("trees.json")
    for resumed in (
        weighup.Interview.resume("trees.json"),
        weighup.Interview.resume(interview.state(), problem),
    ):
        assert resumed.answers == interview.answers
        assert resumed.ask() == interview.ask()
    run("report", "trees.json", "-o", "report.html")
    assert interview.answers[0][0].wording.a[0].text in Path("report.html").read_text()


def test_a_new_kind_is_worded_in_the_terminal(kind, folder):
    weighup.from_dict(TREES).save("trees.yaml")
    shown = run("ask", "trees.yaml", "--questions", kind, "--max-questions", 1, answers="a\n").stdout
    expected = {"halves": ["Which would you rather have?", "5"], "raffle": ["Which ticket", "0 in 100"]}
    assert all(words in shown for words in expected[kind])


def test_simulated_people_find_their_choice_with_a_new_kind(kind):
    figures = weighup.simulate(
        weighup.from_dict(TREES), 30, "careful", questions=[kind], max_questions=4, max_loss=0, workers=1
    ).to_dict()
    before, *_, after = figures["by_question"]["loss"]
    assert after < before / 2


def test_a_study_exports_a_new_kind(kind, folder):
    settings = {"questions": [kind], "max_questions": 2, "max_loss": 0, "checks": False}
    study, client = in_process("s.db", weighup.from_dict(TREES), settings)
    state = client.post("/api/interviews", json={}).json
    first = state["question"]
    answered(client, answered(client, state).json)
    wide, long = (pd.read_csv(StringIO("".join(form(study).pieces()))) for form in (WideExport, LongExport))
    assert list(wide["kind"]) == [kind, kind]
    for name, amount in first["a"].items():
        assert wide[f"a: {name}"][0] == long[name][0] == amount
        assert {"halves": "level", "raffle": "chance of this prize"}[kind] in LongExport(study).columns()[
            name
        ]


@pytest.mark.filterwarnings("ignore::weighup.FitWarning")  # so few people, who answer alike
def test_a_population_is_fitted_to_answers_of_a_new_kind(kind):
    problem, interviews = weighup.from_dict(TREES), []
    weights = {"Shade": 0.1, "Fruit": 0.7, "Growth": 0.2}
    for seed in range(6):
        interview = weighup.Interview(problem, "measure", questions=[kind], max_questions=5, seed=seed)
        while question := interview.ask():
            stakes = question._core.stakes(problem._core.decision, lambda name, level: weights[name] * level)
            interview.answer(question, "a" if stakes.gain > stakes.loss else "b")
        interviews.append(interview)
    importances = weighup.population(problem, interviews, effort=0.2).importances()
    assert importances["Fruit"].value > 2 * importances["Shade"].value


def test_an_aid_carries_a_new_kind(kind, folder, monkeypatch):
    monkeypatch.setattr("weighup.presentation.aid.page.STEPS", 24)
    weighup.publish(weighup.from_dict(TREES), "aid.html", questions=[kind])
    assert ("Which ticket" in Path("aid.html").read_text(encoding="utf-8")) == (kind == "raffle")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"prizes": {}}, "a prize is not named"), ({"a": {"x": "many"}}, "a > x: expected a number")],
)
def test_a_new_form_is_checked_when_it_is_read(add, change, message):
    add("raffles", "weighup.questions")
    interview = weighup.Interview(weighup.from_dict(TREES), questions=["raffle"])
    with pytest.raises(weighup.InputError, match=message):
        interview.answer(interview.ask().to_dict() | change, "a")


def test_a_new_kind_is_only_for_the_problems_that_it_suits(kind):
    with pytest.raises(weighup.InputError, match="unknown kind of question"):
        weighup.Interview("picnic", questions=[kind]).ask()


@pytest.mark.parametrize("example", ["laptop", "picnic", "anticoagulation"])
def test_no_two_kinds_for_one_problem_share_a_name(example):
    decision = weighup.load(example)._core.decision
    names = [kind.name for kind in all_kinds() if kind.suits(decision)]
    assert names and len(set(names)) == len(names)


@pytest.mark.parametrize("name", CARDS)
def test_a_new_format_is_loaded_converted_and_asked_about(add, folder, name):
    Path(name).write_bytes(CARDS[name])
    with pytest.raises(weighup.InputError):
        weighup.load(name)
    add("scorecards", "weighup.files.foreign")
    assert weighup.load(name).to_dict()["options"] == TREES["options"]
    assert run("convert", name, "-o", "trees.yaml").exit_code == 0
    assert weighup.Interview("trees.yaml").ask() == weighup.Interview(weighup.from_dict(TREES)).ask()


def test_a_new_format_names_its_file_in_a_fault_and_is_not_written_to(add, folder):
    add("scorecards", "weighup.files.foreign")
    assert {".card", ".jsmaa"} <= read_suffixes()
    Path("bad.card").write_text("Ash Shade 9\nElm 3")
    with pytest.raises(weighup.InputError, match=r"bad\.card: line 2: expected an option"):
        weighup.load("bad.card")
    with pytest.raises(weighup.InputError, match=r"would be opened as a \.card file"):
        weighup.from_dict(TREES).save("trees.card")


def test_a_problem_file_loads_no_other_tools_reader():
    code = "import sys, weighup; weighup.load('laptop'); print([m for m in sys.modules if '.foreign' in m])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"
