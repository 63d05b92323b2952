import numpy as np
import pytest
from support import run

import weighup

PROBLEM = "criteria: {Price: {worst: 200, best: 100}, Time: {worst: 30, best: 10}}\noptions: {Slow: {Price: 100, Time: 30}, Fast: {Price: 200, Time: 10}}"
TASKS = [(person, task) for person in range(1, 9) for task in (1, 2)]


def long(header, line):
    return [header] + [
        line(p, t, a, a == 1 + (p + t) % 2) + f",{100 + 40 * a + p},{30 - 9 * a + t}"
        for p, t in TASKS
        for a in (1, 2)
    ]


def wide(header, tasks=TASKS):
    return [header] + [f"{p},{110 + p},{28 - t},{180 + p},{12 + t},{'ab'[p % 2]}" for p, t in tasks]


TABLES = {
    "long": long("person,task,option,chosen,Price,Time", lambda p, t, a, c: f"{p},{t},{a},{c:d}"),
    "number of the chosen": long("respID,Choice,Price,Time", lambda p, t, a, c: f"{p},{1 + (p + t) % 2}"),
    "unknown headings": long("Nr,Aufgabe,Wahl,Price,Time", lambda p, t, a, c: f"{p},{t},{c}"),
    "ranks": long("id,set,alt,rank,Price,Time", lambda p, t, a, c: f"{p},{t},{a},{2 - c}"),
    "other names": long("id,task,selected,cost,minutes", lambda p, t, a, c: f"{p},{t},{c:d}"),
    "wide": wide("person,a_Price,a_Time,b_Price,b_Time,choice"),
    "wide, one each": ["Survey", *wide("ID,Price1,Time1,Price2,Time2,Picked", TASKS[::2])],
}


@pytest.mark.parametrize("lines", TABLES.values(), ids=TABLES)
def test_choices_are_not_taken_for_peoples_weights(folder, lines):
    (folder / "p.yaml").write_text(PROBLEM)
    (folder / "t.csv").write_text("\n".join(lines))
    done = run("simulate", "p.yaml", "--from", "t.csv")
    assert done.exit_code == 2 and "a table of choices" in done.stderr


def test_learn_takes_choices_as_choices(folder):
    (folder / "p.yaml").write_text(PROBLEM)
    (folder / "t.csv").write_text("\n".join(TABLES["long"]))
    assert "learned from 8 people" in run("learn", "p.yaml", "t.csv", "-o", "prior.json").stdout
    (folder / "t.csv").write_text("\n".join(TABLES["unknown headings"]))
    assert "--column chosen=HEADING" in run("learn", "p.yaml", "t.csv", "-o", "prior.json").stderr


@pytest.mark.parametrize("header", ["id,Choice,Sex", "Response ID,Question 1,Preferred", "Nr,Choice,Sex"])
def test_people_may_have_a_choice_among_their_facts(folder, header):
    (folder / "p.yaml").write_text(PROBLEM)
    weights = np.random.default_rng(0).integers(1, 100, (20, 2))
    rows = [f"{k},{k % 3},{k % 2},{price},{time}" for k, (price, time) in enumerate(weights)]
    (folder / "t.csv").write_text("\n".join([f"{header},Price,Time", *rows]))
    assert "20 people" in str(weighup.learn("p.yaml", "t.csv", family="independent"))


def test_a_long_table_with_no_value_for_this_problem_is_refused(folder):
    (folder / "p.yaml").write_text(PROBLEM)
    (folder / "people.csv").write_text("id,criterion,value\n1,Price,\n1,Other,3\n2,Time,\n2,Other,4\n")
    said = run("learn", "p.yaml", "people.csv", "-o", "prior.json").output
    assert "people.csv: holds no people, since 'value' is blank" in said
