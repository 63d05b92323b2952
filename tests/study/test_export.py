"""Both forms of the export, and the panel ids in them."""

import csv
import io
import re
from threading import Thread

import pandas as pd
import pytest
import sqlalchemy as sa
from servers import answered, in_process
from support import run

import weighup
from weighup.files.choice_data.reader import read_experiment
from weighup.study.export import LongExport, WideExport
from weighup.study.web.priority import Priority

CRITERIA = {
    "Seconds": {"worst": 60, "best": 10},
    "Risk": {"worst": "20%", "best": "0%"},
    "Change": {"labels": ["-10% sleep", "none", "+ a nap"]},
}
PROBLEM = {"title": "Pills", "criteria": CRITERIA}


@pytest.fixture(autouse=True)
def one_seed(monkeypatch):
    monkeypatch.setattr("weighup.study.respondents.SEEDS", 1)  # so that respondents share their stages


def interviewed(client, answers, **body):
    """Returns the last state, and the questions that were answered."""
    state, questions = client.post("/api/interviews", json=body).json, []
    for answer in answers:
        if not state["question"]:
            break
        questions.append(state["question"])
        state = answered(client, state, answer).json
    return state, questions


def rows_of(export):
    return list(csv.DictReader(io.StringIO("".join(export.pieces()).removeprefix("\ufeff"))))


def test_the_long_form_has_one_choice_in_each_task_and_reads_back(folder):
    covariates = {"Person": {"from_link": "P"}, "age": {"from_link": "A"}}
    study, client = in_process(
        "s.db", weighup.from_dict(PROBLEM), max_questions=10, max_loss=0, covariates=covariates
    )
    answers = ["a", "same", "b", "skip", *"abbaab"]
    expected, asked = [], 0
    for person in (1, 2):
        state, questions = interviewed(client, answers, covariates={"age": 30 + person})
        asked += len(questions)
        expected += [
            (person, task, question, answer)
            for task, (question, answer) in enumerate(zip(questions, answers, strict=False), 1)
            if answer in ("a", "b") and "check" not in question
        ]
    recheck = client.post(f"/api/interviews/{state['id']}/recheck", json={"token": state["token"]}).json
    answered(client, recheck)

    done = run("export", "--database", "s.db", "--long", "-o", "c.csv")
    assert all(kind in done.stdout for kind in ("2 skipped", "1 in rechecks", "to check questions"))
    frame = pd.read_csv("c.csv")
    assert list(frame) == list(pd.read_csv("c.codebook.csv")["column"])
    assert list(frame)[:8] == ["person", "task", "option", "chosen", "task_id", *CRITERIA]
    assert {"weighup_seconds", "covariate_Person", "age"} <= set(frame)
    assert not frame[list(CRITERIA)].isna().any(axis=None)
    tasks = dict(list(frame.groupby("task_id")))
    assert list(tasks) == list(range(1, len(expected) + 1))
    for rows, (person, task, question, answer) in zip(tasks.values(), expected, strict=True):
        assert rows[["person", "task", "age"]].values.tolist() == [[person, task, 30 + person]] * 2
        assert list(rows["option"][rows["chosen"] == 1]) == [answer]
        for name, worst in (("Seconds", 60), ("Risk", 0.2)):
            assert list(rows[name]) == [question[side].get(name, worst) for side in "ab"]
    read_back = read_experiment("c.csv", study.problem.decision.criteria, by=["age"])
    assert read_back.chosen.tolist() == ["ab".index(answer) for *_, answer in expected]
    assert read_back.covariates == {"age": ("31", "32")}
    labels = CRITERIA["Change"]["labels"]
    for levels, (_, _, question, _) in zip(read_back.levels, expected, strict=True):
        for place, name in enumerate(CRITERIA):
            if name in question["a"]:
                shown = [question[side][name] for side in "ab"]
                numbers = [labels.index(level) if name == "Change" else level for level in shown]
                assert list(levels[:, place]) == pytest.approx(numbers)

    assert run("export", "--database", "s.db", "--long", "--every-answer", "-o", "c.csv").exit_code == 0
    whole = pd.read_csv("c.csv")
    assert len(whole) == 2 * (asked + 1) and not whole["chosen"][whole["answer"].isin(["same", "skip"])].any()
    assert "needs --long" in run("export", "--every-answer", "-o", "c.csv").stderr


def test_each_side_of_a_gamble_adds_up_and_a_late_outcome_keeps_the_columns(folder):
    study, client = in_process("s.db", "prenatal", max_questions=3)
    early = LongExport(study)
    interviewed(client, "aba", covariates={"age": "Under 30"})
    assert not rows_of(early)
    rows = rows_of(LongExport(study, every_answer=True))
    names = list(rows[0])
    outcomes = names[names.index("task_id") + 1 : names.index("answer")]
    assert [sum(float(row[name]) for name in outcomes) for row in rows] == pytest.approx([1] * 6)
    assert (rows[0]["age"], rows[0]["parameter_age"]) == ("Under 30", "26")


def test_awkward_panel_ids_join(folder):
    study, client = in_process("s.db", "thrombosis", panel_id="PID")
    # Each id, as a careless panel puts it in a link.
    ids = ["+4915112345", "007", "7", "1e5", "=x", "'=x", "NA", "ab+cd/e+", "two words", "+49 151"]
    for panel_id in ids:
        action = client.get(f"/?PID={panel_id}").text.partition('action="')[2].partition('"')[0]
        ticket = client.post("/" + action.replace("&#39;", "'")).location.split("/")[2]
        answered(client, {"id": ticket, "step": 0})
    for export in (WideExport(study), LongExport(study)):
        frame = pd.read_csv(io.BytesIO("".join(export.pieces()).encode()))
        assert list(frame["panel_key"].unique()) == ["id:" + each.replace(" ", "+") for each in ids]
    shown = [row["panel_id"] for row in rows_of(WideExport(study))]
    assert shown[:5] == ["+4915112345", "007", "7", "1e5", "'=x"] and shown[-1] == "'+49 151"
    # The same person escaped properly, a stray space, and an id whose sign an earlier release dropped.
    for link in ("%2B4915112345", "%20007", "+7"):
        assert client.get(f"/?PID={link}").status_code == 303


def test_an_export_reads_as_it_goes_and_holds_nothing(database, monkeypatch):
    monkeypatch.setattr("weighup.study.store.BATCH", 2)
    monkeypatch.setattr("weighup.files.spreadsheet_output.PIECE_CHARACTERS", 1)
    study, client = in_process(database, "thrombosis")
    states = [interviewed(client, "a")[0] for _ in range(5)]
    owner = {"Authorization": f"Bearer {study.store.heading().owner_key}"}
    first, second = (client.get(f"/admin/{name}.csv", headers=owner) for name in ("answers", "choices"))
    assert not study.store.engine.pool.checkedout()
    assert client.get("/admin/answers.csv", headers=owner).status_code == 429
    second.close()
    assert client.get("/admin/choices.csv", headers=owner, buffered=True).status_code == 200
    # Both downloads have begun, yet a withdrawal goes through, and the rest of the file respects it.
    assert client.delete(f"/api/interviews/{states[2]['id']}").status_code == 200
    interviewed(client, "a")
    assert [line.split(",")[0] for line in first.text.splitlines()[1:]] == ["1", "2", "4", "5"]


def test_a_failed_export_keeps_the_earlier_file(folder, monkeypatch):
    _, client = in_process("s.db", "thrombosis")
    interviewed(client, "a")
    run("export", "--database", "s.db", "-o", "a.csv")
    before = (folder / "a.csv").read_bytes()

    def fail(*_arguments, **_values):
        raise sa.exc.OperationalError("SELECT", {}, OSError("disk I/O error"))

    monkeypatch.setattr("weighup.study.store.Store._read", fail)
    assert "s.db: cannot be read to its end" in run("export", "--database", "s.db", "-o", "a.csv").stderr
    assert (folder / "a.csv").read_bytes() == before


def test_an_export_pauses_for_a_respondent(monkeypatch):
    monkeypatch.setattr("weighup.study.web.priority.LONGEST_PAUSE_SECONDS", 30)
    priority, sent = Priority(), []
    priority.enter()
    export = Thread(target=lambda: sent.extend(priority.giving_way("abc")), daemon=True)
    export.start()
    export.join(0.1)
    assert len(sent) <= 1
    priority.leave()
    export.join(20)
    assert sent == list("abc")


def test_risks_are_worded_as_each_respondent_saw_them(folder):
    age = {"default": 90, "low": 50, "high": 90, "offer": {"Younger": 50, "Older": 90}}
    untreated = {"by": "age", "values": {"50": "0.08%", "90": "24%"}}
    risk = {"worst": "25%", "best": "0%", "risk": True}
    content = {
        "parameters": {"age": age, "untreated": untreated},
        "criteria": {"Stroke": risk, "Bleeding": risk},
        "options": {
            "Nothing": {"Stroke": "untreated", "Bleeding": "1%"},
            "Tablet": {"Stroke": "0.25 * untreated", "Bleeding": "6%"},
        },
    }
    study, client = in_process("s.db", weighup.from_dict(content), max_questions=3, max_loss=0)
    seen = [
        each for label in age["offer"] for each in interviewed(client, "aba", covariates={"age": label})[1]
    ]

    def strokes(text):
        return re.findall(r"Stroke: ([\d,]+ in [\d,]+)", text)

    exported = [strokes(f"{row['a']} {row['b']}") for row in rows_of(WideExport(study))]
    assert all(exported) and exported == [strokes(question["text"]) for question in seen]
