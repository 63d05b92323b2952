import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from workbooks import workbook

from weighup.errors import InputError
from weighup.files.choice_data import tables, tasks
from weighup.files.choice_data.reader import joined, read_experiment
from weighup.populations.experiment import ABSENT
from weighup.values.criteria import Criterion

pytestmark = pytest.mark.usefixtures("folder")

COST = Criterion("cost", (1.0, 0.0), floats=True)
WIFI = Criterion("wifi", (0.0, 1.0), labels=("no", "yes"))
RISK = Criterion("risk", (0.2, 0.0), percent=True)
HEADER = "person,task,option,chosen,cost,wifi"
# person, task, the side chosen, and each side's cost and wifi
TASKS = [
    (p, t, (p + t) % 2, [(10 * p + t, t % 2), (50 - p * t, 1 - t % 2)]) for p in (1, 2, 3) for t in (1, 2)
]
WORDS = ("no", "yes")


def long(header=HEADER, lead=lambda p, t, a, c: f"{p},{t},{'ab'[a]},{int(a == c)}"):
    rows = [
        f"{lead(p, t, a, c)},{cost},{WORDS[wifi]}"
        for p, t, c, sides in TASKS
        for a, (cost, wifi) in enumerate(sides)
    ]
    return [header, *rows]


def wide(columns="cost_a,wifi_a,cost_b,wifi_b", choices="ab"):
    rows = [f"{p},{choices[c]},{a[0]},{a[1]},{b[0]},{b[1]}" for p, _, c, (a, b) in TASKS]
    return [f"ID,choice,{columns}", *rows]


def changed(lines, rows):
    return [rows.get(number, line) for number, line in enumerate(lines, 1)]


def read(lines, criteria=(COST, WIFI), name="t.csv", **settings):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return read_experiment(name, criteria, **settings)


def assert_is_the_experiment(found):
    assert found.people == ("1", "2", "3")
    assert found.person.tolist() == [p - 1 for p, *_ in TASKS]
    assert found.chosen.tolist() == [c for _, _, c, _ in TASKS]
    np.testing.assert_array_equal(found.levels, [sides for *_, sides in TASKS])
    assert found.criteria[0].knots == (49, 11)
    assert not found.is_opt_out.any()


LAYOUTS = {
    "ours": long(),
    "logitr": long("id,obsID,alt,choice,cost,wifi", lambda p, t, a, c: f"{p},{2 * p + t},{a},{int(a == c)}"),
    "dfidx": long("id,chid,alt,choice,cost,wifi", lambda p, t, a, c: f"{p},{t},{a},{str(a == c).upper()}"),
    "two task ids": long(
        "respID,qID,obsID,y,cost,wifi", lambda p, t, a, c: f"{p},{t},{2 * p + t},{WORDS[a == c]}"
    ),
    "sawtooth": long(
        "CaseID,Task,Concept,Response,Cost (€),WiFi",
        lambda p, t, a, c: f"{p},{t},{a + 1},{0 if a else c + 1}",
    ),
    "name repeated": long(HEADER, lambda p, t, a, c: f"{p},{t},{'ab'[a]},{'AB'[c]}"),
    "names 0 and 1": long(HEADER, lambda p, t, a, c: f"{p},{t},{a},{c}"),
    "no task": long("id,alt,chosen,cost,wifi", lambda p, t, a, c: f"{p}.0,{a},{'x' if a == c else ''}"),
    "untidy": ["My study", "", *long()[:5], "", *long()[:1], *long()[5:], "", "Source: a survey"],
    "semicolons": [re.sub(r";(\d\d);", r";\1,0 €;", line.replace(",", ";")) for line in long()],
    "row names": [
        '"' + HEADER.replace(",", '","') + '"',
        *(f'"{k}",{row}' for k, row in enumerate(long()[1:])),
    ],
    "suffix": wide(),
    "prefix": wide("A_cost,A_wifi,B_cost,B_wifi", "12"),
    "digits": wide("cost1,wifi1,cost2,wifi2", ["choice1", "choice2"]),
    "alt": wide("alt1.cost,alt1.wifi,alt2.cost,alt2.wifi", "AB"),
    "words": wide("cost.car,wifi.car,cost.bus,wifi.bus", ["Car", "bus"]),
    "words by number": wide("cost (car),wifi (car),cost (bus),wifi (bus)", "12"),
    "marks": changed(wide(choices=["1,0", "0,1"]), {1: "id,chosenA,chosenB,costA,wifiA,costB,wifiB"}),
}


@pytest.mark.parametrize("lines", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_experiment(lines):
    found = read(lines)
    assert_is_the_experiment(found)
    assert bool(found.notes) == (lines != LAYOUTS["ours"] and lines != LAYOUTS["semicolons"])


def test_frames_and_workbooks_read_as_text_does():
    read(long())
    frame = pd.read_csv("t.csv")
    assert_is_the_experiment(read_experiment(frame, (COST, WIFI)))
    typed = frame.astype({"chosen": bool, "wifi": "category"}).set_index(["person", "task"])
    assert_is_the_experiment(read_experiment(typed, (COST, WIFI)))
    with pd.ExcelWriter("t.xlsx") as book:
        pd.DataFrame({"About": ["a survey"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2)
    assert_is_the_experiment(read_experiment("t.xlsx", (COST, WIFI)))


def test_long_ids_in_a_frame_stay_apart():
    read(long())
    frame = pd.read_csv("t.csv")
    frame["person"] += 10**17
    assert len(read_experiment(frame, (COST, WIFI)).people) == 3


def test_columns_point_to_other_headings():
    names = {"person": "Nr", "task": "Aufgabe", "option": "Seite", "chosen": "Wahl", "cost": "Preis"}
    assert_is_the_experiment(read(long("Nr,Aufgabe,Seite,Wahl,Preis,wifi"), columns=names))
    assert_is_the_experiment(read(wide("Preis1,wifi1,Preis2,wifi2"), columns={"cost": "Preis"}))


def test_shuffled_rows_keep_their_places():
    header, *rows = long()
    rows = [rows[k] for k in np.random.default_rng(0).permutation(len(rows))]
    found = read([header, *rows])
    assert found.in_file_order(found.levels[:, :, 0]).tolist() == [int(row.split(",")[4]) for row in rows]
    assert found.person.tolist() == [0, 0, 1, 1, 2, 2]
    assert (found.levels[:, :, 0].min(axis=1) % 10).tolist() == [1, 2] * 3


@pytest.mark.parametrize(
    "row", ["none,{},,", "Opt-out,{},NA,NA", "3,{},,", "3,{},0,0", "neither,{},0,0", ",{},,"]
)
def test_an_opt_out_is_known_by_its_name_or_its_levels(row):
    lines = changed(long(), {2: "1,1,a,0,11,yes"})
    found = read([*lines, *(f"{p},{t},{row.format(int(p == t == 1))}" for p, t, *_ in TASKS)])
    assert found.is_opt_out.tolist() == [[False, False, True]] * 6
    assert np.isnan(found.levels[:, 2]).all() and found.chosen[0] == 2
    assert found.criteria[0].knots == (49, 11)


def test_a_flag_marks_an_opt_out_in_only_some_tasks():
    found = read([f"{HEADER},no.choice", *(f"{row},0" for row in long()[1:]), "1,1,c,0,0,0,1"])
    assert found.is_opt_out[:, 2].tolist() == [True] + [False] * 5
    assert found.option[1, 2] == found.order[1, 2] == ABSENT


def test_a_status_quo_with_levels_keeps_them():
    found = read([*long(), "1,1,status quo,0,20,no"])
    assert not found.is_opt_out.any() and found.levels[0, 2].tolist() == [20, 0]


@pytest.mark.parametrize("choice", ["none", "3"])
def test_a_wide_choice_may_name_an_opt_out_with_no_columns(choice):
    fitted = read(changed(wide(choices="12"), {2: f"1,{choice},11,1,49,0"}))
    assert fitted.options == ("a", "b", "none") and fitted.chosen[0] == 2 and fitted.is_opt_out[:, 2].all()
    later = read(["id,cost_a,wifi_a,cost_b,wifi_b", "9,20,1,30,1", "1,20,1,25,0"], fitted=fitted)
    assert later.order.tolist() == [[0, 1, 2], [3, 4, 5]] and later.is_opt_out[:, 2].all()


def test_a_long_choice_may_name_an_opt_out_with_no_rows():
    fitted = read(long(HEADER, lambda p, t, a, c: f"{p},{t},{'ab'[a]},{'none' if p == 1 else 'ab'[c]}"))
    assert fitted.chosen.tolist() == [2, 2, 1, 0, 0, 1]
    later = read(long(), fitted=fitted)
    assert later.is_opt_out[:, 2].all() and len(later.in_file_order(np.ones((6, 3)))) == 12


def test_unavailable_and_blank_alternatives_are_not_shown():
    header, *rows = wide()
    ends = ["1,30,1", "0,999,1", "1,,", "1,31,0", "1,32,0", "0,0,0"]
    found = read([f"{header},av_c,cost_c,wifi_c", *map(",".join, zip(rows, ends, strict=True))])
    assert found.in_file_order(np.ones((6, 3)))[2::3].tolist() == [1, 0, 0, 1, 1, 0]
    assert found.criteria[0].knots == (49, 11)


def test_a_study_export_has_blank_criteria_and_undecided_tasks():
    rows = ["1,3,a,0,5,,same", "1,3,b,0,6,,same", "1,4,a,1,,yes,a", "1,4,b,0,,no,a"]
    found = read([f"{HEADER},answer", *long()[1:], *rows])
    np.testing.assert_array_equal(found.levels[2], [[np.nan, 1], [np.nan, 0]])
    assert len(found.chosen) == 7 and found.notes == (
        "Left out 1 task answered 'same' or 'skip', at row 14.",
    )


def test_none_may_be_a_label():
    found = read(
        [line.replace(",no", ",None") for line in long()], (COST, replace(WIFI, labels=("none", "yes")))
    )
    assert_is_the_experiment(found)


def test_covariates_belong_to_people():
    ages = {2: "old", 3: "Old", 7: "young"}
    lines = [f"{line},{ages.get(number, '')}" for number, line in enumerate(long(), 1)]
    lines[0] += "Age"
    assert read(lines, by=["age"]).covariates == {"age": ("old", "young", "")}
    with pytest.raises(InputError, match=r"row 4, column G: Age: is 'young', but 'old' .* in row 2"):
        read(changed(lines, {4: lines[3] + "young"}), by=["age"])


def test_tasks_to_predict_take_what_was_fitted():
    fitted = replace(read(long()), covariates={"age": ("old",) * 3})
    later = read(["person,task,option,cost,wifi", "7,1,b,60,no", "7,1,a,60,no"], (), fitted=fitted)
    assert later.criteria == fitted.criteria and later.people == ("7",) and later.covariates == {"age": ("",)}
    assert later.chosen.tolist() == [ABSENT] and later.option.tolist() == [[1, 0]]


def risks(low, high, criterion=RISK, heading="risk"):
    return read([f"person,task,chosen,{heading}", f"1,1,1,{low}", f"1,1,0,{high}"], [criterion])


@pytest.mark.parametrize("cells", [("5%", "10 %"), (5, 10), (0.05, 0.1), ("5 in 100", "10 in 100")])
def test_percentages_are_read_on_the_criterion_s_scale(cells):
    found = risks(*cells)
    assert found.levels.ravel().tolist() == [0.05, 0.1]
    assert bool(found.notes) != isinstance(cells[0], str)
    assert risks(*cells, Criterion("risk", (20.0, 0.0), unit="%")).levels.ravel().tolist() == [5, 10]


def test_small_percentages_are_not_proportions():
    assert risks(0.1, 0.5, replace(RISK, knots=(0.01, 0.0))).levels.ravel().tolist() == [0.001, 0.005]


def test_a_criterion_with_no_range_takes_percent_and_direction():
    (criterion,) = risks("5%", "10%", Criterion("risk", (0.0, 1.0), floats=True)).criteria
    assert criterion.percent and criterion.knots == (0.05, 0.1)


def test_a_workbook_s_percent_format_counts():
    book = workbook(Sheet=[["task", "chosen", "risk"], [1, 1, 0.005], [1, 0, 0.01]])
    book.active["C2"].number_format = book.active["C3"].number_format = "0.0%"
    book.save("t.xlsx")
    assert read_experiment("t.xlsx", [RISK]).levels.ravel().tolist() == [0.005, 0.01]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("5%", 10), "row 3, column D: risk: has no %"),
        ((0.005, 0.01), "could be 0.01% or 1%"),
        ((0.05, 0.1, RISK, "risk (%)"), "could be 0.1% or 10%"),
        (
            (0.1, 0.5, Criterion("risk", (1.0, 0.0), percent=True, risk=True, floats=True)),
            "could be 0.5% or 50%",
        ),
        (
            ("5%", "10%", Criterion("risk", (20.0, 0.0))),
            "is a percentage, but the criterion runs from 0 to 20",
        ),
        ((5, 99), "row 3, column D: risk: 99 is far outside the range from 0% to 20%"),
    ],
)
def test_doubtful_percentages_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        risks(*arguments)


FAULTS = {
    "row 2: this task has no choice": changed(long(), {2: "1,1,a,0,11,yes"}),
    "row 2: this task has more than one choice": changed(long(), {3: "1,1,b,1,49,no"}),
    "row 14: this task has only one alternative": [*long(), "4,1,a,1,20,no"],
    "row 14: repeats an option": [*long(), long()[1]],
    "row 3, column F: wifi: unknown level 'noo'; did you mean 'no'": changed(long(), {3: "1,1,b,0,49,noo"}),
    "row 3, column F: wifi: unknown level '2'; a code": changed(long(), {3: "1,1,b,0,49,2"}),
    "row 3, column E: cost: is blank": changed(long(), {3: "1,1,b,0,,"}),
    "row 3, column E: cost: expected a number": changed(long(), {3: "1,1,b,0,dear,no"}),
    "row 3, column E: cost: .* different units": changed(long(), {2: "1,1,a,1,$11,yes", 3: "1,1,b,0,€49,no"}),
    "row 3, column A: person: is blank": changed(long(), {3: ",1,b,0,49,no"}),
    "row 3: has 7 cells under 6 headings": changed(long(), {3: "1,1,b,0,1,049,no"}),
    "row 3, column D: chosen: expected 1 or 0": changed(
        long(HEADER, lambda p, t, a, c: f"{p},{t},{a + 1},{int(a == c)}"), {3: "1,1,2,2,49,no"}
    ),
    "row 2, column D: chosen: the rows of this task name different": changed(
        LAYOUTS["name repeated"], {3: "1,1,b,B,49,no"}
    ),
    "wifi: never varies: it is 'no' in all of rows 2 to 13": [line.replace("yes", "no") for line in long()],
    "wifi: never varies within a task": [
        line.replace(",yes", ",no") if line[0] == "1" else line.replace(",no", ",yes") for line in long()
    ],
    r"row 2: .* \(likewise in rows 4, 6, 8, 10 and 12\)$": long(
        HEADER, lambda p, t, a, c: f"{p},{t},{a + 1},0"
    ),
    "has no column for 'cost' among": long("person,task,option,chosen,price,wifi"),
    "2 columns could be 'cost'": long("person,task,cost,chosen,cost,wifi"),
    "any of 'subject', 'patient' could be the column 'person'": long("subject,task,patient,chosen,cost,wifi"),
    "has no column that says what was chosen": long("person,task,option,Wahl,cost,wifi"),
    "holds no rows of choices": [HEADER],
    "holds no table": [""],
    "1 could mean either 'a' or 'b'": wide(choices="01"),
    "1 could mean either '1' or '2'": wide("cost1,wifi1,cost2,wifi2", "01"),
    "row 2, column B: choice: '0' is none of the alternatives": changed(
        wide(choices="12"), {2: "1,0,11,1,49,0"}
    ),
    "row 2, column E: cost: is blank": changed(wide(), {2: "1,a,11,1,,0"}),
    "the alternative 'b' has no column for 'wifi'": wide("cost_a,wifi_a,cost_b,other"),
    "no column says whose they are": changed(wide(), {1: "task,choice,cost_a,wifi_a,cost_b,wifi_b"}),
    "row 3: the option that was chosen is not available": [
        f"{line},{'av_b' if number == 1 else int(number != 3)}" for number, line in enumerate(wide(), 1)
    ],
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_are_named_with_their_place(message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(FAULTS[message])


@pytest.mark.parametrize(
    ("module", "limit"),
    [(tables, "MOST_CHOICE_ROWS"), (tasks, "MOST_RESPONDENTS"), (tasks, "MOST_ALTERNATIVES")],
)
def test_limits_are_stated(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match=r"limit (of|is) 1\b"):
        read(long())


def test_files_are_joined_with_their_people_apart():
    first = read(long())
    second = read([HEADER, "1,1,B,0,5,no", "1,1,c,0,60,yes", "1,1,none,1,,"], name="u.csv")
    both = joined([first, second])
    assert both.people == ("1 (file 1)", "2", "3", "1 (file 2)") and both.person[-1] == 3
    assert both.options == ("a", "b", "c", "none") and both.option[-2:].tolist() == [
        [0, 1, ABSENT],
        [1, 2, 3],
    ]
    assert both.criteria[0].knots == (60, 5) and both.order[-1].tolist() == [12, 13, 14]
    with pytest.raises(InputError, match="the same choices"):
        joined([first, read(wide())])
    with pytest.raises(InputError, match="different units"):
        joined([first, read([HEADER, "1,1,a,0,500,no", "1,1,b,1,6000,yes"])])


def test_the_manual_s_two_forms_are_one_experiment():
    page = (Path(__file__).parents[3] / "docs/choice-data.md").read_text(encoding="utf-8")
    criteria = [
        Criterion("Relief", (0.0, 1.0, 2.0), (0.0, 0.5, 1.0), ("mild", "good", "full")),
        Criterion("Nausea", (0.3, 0.0), percent=True),
        replace(COST, name="Cost"),
    ]
    one, other = (
        read(block.splitlines(), criteria) for block in re.findall(r"```csv\n#.*?\n(.*?)```", page, re.S)
    )
    np.testing.assert_array_equal(one.levels, other.levels)
    assert one.chosen.tolist() == other.chosen.tolist() == [0, 2]


def with_costs(costs):
    rows = [f"{n // 4},{n // 2},{'ab'[n % 2]},{n % 2},{cost},{WORDS[n % 2]}" for n, cost in enumerate(costs)]
    return [HEADER, *rows]


@pytest.mark.parametrize("stray", [4000, -99])
def test_a_stray_level_is_warned_of(stray):
    (warning,) = read(changed(with_costs([20, 40, 60, 80] * 10), {5: f"0,1,b,1,{stray},yes"})).warnings
    assert f"is {stray} or the like in row 5" in warning and "from 20 to 80" in warning


def test_a_long_tail_or_a_designed_jump_is_no_stray():
    assert not read(with_costs([1, 2, 3, 4] * 20 + [7, 12, 20, 35])).warnings
    assert not read(with_costs([0, 10, 20, 1000] * 10)).warnings


def test_codes_are_not_taken_for_levels():
    codes = with_costs([1, 2, 3, 2] * 2)
    with pytest.raises(InputError, match="codes for the levels 40, 20, 0"):
        read(codes, [Criterion("cost", (40.0, 0.0), levels=(40.0, 20.0, 0.0))])
    with pytest.raises(InputError, match="no level lies in the range from 20 to 80"):
        read(codes, [Criterion("cost", (80.0, 20.0))])
    assert read(codes, [Criterion("cost", (3.0, 1.0), levels=(3.0, 2.0, 1.0))]).people


def test_a_covariate_is_not_taken_for_the_person():
    header = "id,household,task,option,chosen,cost,wifi"
    lines = long(header, lambda p, t, a, c: f"{p},{p % 2},{10 * p + t},{'ab'[a]},{int(a == c)}")
    with pytest.raises(InputError, match="either 'household' or 'id'"):
        read(lines)
    assert len(read(lines, columns={"person": "id"}).people) == 3
    # Here the id only numbers the tasks.
    assert len(read(long(header, lambda p, t, a, c: f"{p}{t},{p},{t},{'ab'[a]},{int(a == c)}")).people) == 3


def test_an_opt_out_is_predicted_only_if_one_was_fitted():
    with pytest.raises(InputError, match="row 14: is an opt-out"):
        read([*long(), "3,2,none,0,,"], fitted=read(long()))
