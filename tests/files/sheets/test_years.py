"""A health model's output, from a spreadsheet or a DataFrame."""

import io
import json
import random

import pandas as pd
import pytest
from support import core, run
from workbooks import workbook

import weighup
from weighup.errors import InputError
from weighup.files.offers import variants
from weighup.files.sheets.years.fields import label_of

PSA = """draw,strategy,Full health,Stroke,Bleeding
1,Warfarin,9.1,0.4,0.25
1,None,8.7,0.9,0.1
2,Warfarin,9.3,0.3,0.35
2,None,8.2,1.2,0.1
10,Warfarin,8.9,0.5,0.15
10,None,8.5,0.8,0.1
"""
YEARS = {
    "Warfarin": {
        "Full health": {"draws": [9.1, 9.3, 8.9]},
        "Stroke": {"draws": [0.4, 0.3, 0.5]},
        "Bleeding": {"draws": [0.25, 0.35, 0.15]},
    },
    "None": {
        "Full health": {"draws": [8.7, 8.2, 8.5]},
        "Stroke": {"draws": [0.9, 1.2, 0.8]},
        "Bleeding": 0.1,
    },
}
MEANS = "Strategy,Well,Stroke\nWarfarin,9.1,0.4\nNone,8.7,0.9\n"


def frame():
    return pd.read_csv(io.StringIO(PSA), keep_default_na=False)


def long_form():
    return frame().melt(["draw", "strategy"], var_name="state", value_name="years")


@pytest.fixture
def load(folder):
    def loaded(table, overlay=None, **reading):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        (folder / "psa.csv").write_text(text, encoding="utf-8")
        (folder / "mine.yaml").write_text(overlay or "", encoding="utf-8")
        return weighup.load("mine.yaml" if overlay else "psa.csv", **reading)

    return loaded


def years(problem):
    return problem.to_dict()["years"]


def said(problem):
    return "\n".join(problem.notes)


def refusal(load, *arguments, **reading):
    with pytest.raises(InputError) as caught:
        load(*arguments, **reading)
    return str(caught.value)


def test_draws_are_recognised_and_the_guess_is_shown(load):
    problem = load(PSA)
    assert years(problem) == YEARS
    assert problem.unknowns == ("Stroke", "Bleeding")
    assert problem.reading["guesses"][0]["overrule"] == "To change that: --no-years"
    assert load(PSA, years=True).notes == ()
    assert "--years" not in refusal(load, PSA, years=False)


@pytest.mark.parametrize("table", [frame, long_form])
def test_draws_are_lined_up_by_their_ids(load, table):
    header, *rows = table().to_csv(index=False).splitlines()
    random.Random(1).shuffle(rows)
    assert years(load("\n".join([header, *rows]))) == YEARS


@pytest.mark.parametrize(
    "text",
    [
        PSA.replace(",", ";").replace(".", ","),
        PSA.replace(",", "\t"),
        "Model 3: results\n\n" + PSA.replace("\n2,W", "\n,,,,\n2,W") + "\nSource: our model\n",
        PSA.replace("draw,strategy,Full health", "Iteration,Treatment arm,Full.health"),
        PSA.replace("draw,strategy", ".index,.strategy_names").replace("Stroke", "Stroke (years)"),
        PSA.replace("0.25", "2.5e-1").replace("\n2,None", "\n2.0,None").replace("9.1", "9.1 years"),
        PSA.replace("\n2,W", f"\n{PSA.splitlines()[0]}\n2,W"),
        PSA + "Mean,Warfarin,9.1,0.4,0.25\nMean,None,8.47,0.97,0.1\n",
        frame().to_csv(),
        PSA.replace("Bleeding\n", "Bleeding\n,,years,years,years\n"),
    ],
)
def test_files_as_people_save_them(load, text):
    assert years(load(text)) == YEARS


def test_workbooks_and_frames(folder):
    workbook(Sheet=[["PSA"], [], list(frame().columns), *frame().values.tolist()]).save(folder / "psa.xlsx")
    indexed = [frame().set_index(keys) for keys in ("draw", "strategy", ["draw", "strategy"])]
    categorical = long_form().astype({"state": "category", "strategy": "category"})
    for source in ("psa.xlsx", frame(), frame()[::-1], categorical, *indexed):
        assert years(weighup.load(source)) == YEARS


def test_hesim_numbers_everything_and_gives_qalys_beside_the_years(load):
    table = long_form().rename(columns={"draw": "sample", "years": "lys"})
    table["strategy_id"] = table.pop("strategy").map({"Warfarin": 1, "None": 2})
    table["state_id"] = table.pop("state").map({"Full health": 1, "Stroke": 2, "Bleeding": 3})
    table = table.assign(patient_id=1, grp_id=1, dr=0.03, category="qalys", qalys=0.7 * table.lys)
    problem = load(table)
    assert years(problem)["Strategy 2"]["State 2"] == YEARS["None"]["Stroke"]
    assert "left out 'qalys'" in said(problem)
    assert "no column of years, only 'qalys'" in refusal(load, table.drop(columns="lys"), years=True)


def test_a_state_that_a_strategy_never_has_counts_as_none(load):
    problem = load(long_form().query("state != 'Bleeding' or strategy != 'None'"))
    assert years(problem)["None"]["Bleeding"] == 0
    assert "Counted 0 for 'Bleeding' under 'None'" in said(problem)


def test_one_row_for_each_strategy_needs_the_flag_and_may_be_uncertain(load):
    assert "give --years" in refusal(load, MEANS)
    assert "--years" in refusal(load, MEANS.replace("Well", "Full health"))
    problem = load(MEANS.replace("0.9", "0.8 to 1"), years=True)
    assert years(problem)["None"] == {"Well": 8.7, "Stroke": "0.8 to 1"}
    assert "row 3, column C" in refusal(load, MEANS.replace("0.9", "-1 to 3"), years=True)
    turned = "State,Warfarin,None\nWell,9.1,8.7\nStroke,0.4,0.9\n"
    assert years(load(turned, years=True, transpose=True)) == years(load(MEANS, years=True))
    assert "--transpose" in refusal(load, turned, years=True)


def test_a_table_of_options_stays_one(load):
    table = MEANS.replace("Well", "Full health")
    assert "options" in load(table, maximize="Full health", minimize="Stroke").to_dict()
    assert "options" in load(table + "direction,max,min\n").to_dict()
    assert "--years does not apply" in refusal(load, "", "from: picnic", years=True)


def test_draws_of_anything_else_are_a_doubt(load):
    table = PSA.replace("Full health", "Well")
    assert "--no-years" in refusal(load, table)
    assert load(table, ask=lambda doubt: True).unknowns == ("Well", "Stroke", "Bleeding")


def test_it_says_when_nothing_is_full_health(load):
    assert "none is called 'Full health'" in said(load(MEANS, years=True))
    assert not said(load(MEANS, "from: psa.csv\nstates: {Well: {utility: 0.9}, Stroke: }"))
    assert not said(load(MEANS, years=True, parameters={"Well": 1}))


@pytest.mark.parametrize(
    ("heading", "formula"),
    [
        ("Cost", "4000 * Stroke + 300"),
        ("Total QALYs", "`Full health` + 0.4 * Stroke"),
        ("Effect", "0.8 * `Full health`"),
        ("Life years", "`Full health` + Stroke + Bleeding"),
        ("p_stroke", "0.01 * draw"),
    ],
)
def test_other_outputs_are_left_out_aloud(load, heading, formula):
    table = frame().assign(**{heading: frame().eval(formula)})
    melted = table.melt(["draw", "strategy"], var_name="state", value_name="years")
    for problem in (load(table), load(melted)):
        assert years(problem) == YEARS
        assert f"Left out {heading!r}" in said(problem)


@pytest.mark.parametrize(
    ("heading", "formula"), [("Cost", "Stroke / 2"), ("Gesamt", "`Full health` + Stroke + Bleeding")]
)
def test_a_heading_alone_or_the_cells_alone_are_a_doubt(load, heading, formula):
    table = frame().assign(**{heading: frame().eval(formula)})
    assert f"row 1, column F: is {heading!r} a health state?" in refusal(load, table)
    assert years(load(table, ignore=[heading])) == YEARS
    assert heading in load(table, read={heading: "state"}).unknowns


def test_states_whose_names_only_sound_like_results(load):
    table = PSA.replace("Stroke", "Total knee replacement").replace("Bleeding", "Side effects")
    assert load(table).unknowns == ("Total knee replacement", "Side effects")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1.2", "-1.2", "row 5, column D: Stroke: is -1.2, but years cannot be negative"),
        ("1.2", "", "row 5, column D: Stroke: is blank"),
        ("1.2", "NA", "row 5, column D: Stroke: is blank"),
        ("1.2", "inf", "row 5, column D: Stroke: expected a number"),
        ("1.2", "14 months", "row 5, column D: Stroke: is in 'months'"),
        ("1.2", "1200", "row 5, column D: Stroke: is 1200, which is over 150"),
        ("1.2,0.1", "1.2", "row 5, column E: Bleeding: is blank"),
        ("2,None", "1,None", "row 5, column A: draw 1, 'None' is also in row 3"),
        ("2,None", ",None", "row 5, column A: draw: is blank"),
        ("2,None", "2,Nonne", "row 5, column B: unknown strategy 'Nonne'; did you mean 'None'?"),
        ("2,None,8.2,1.2,0.1\n", "", "row 4, column A: draw 2 has no row for 'None', which has 2 of the 3"),
        ("1.2,0.1", "1.2,0.1,7", "row 5, column F: is under no heading"),
        ("8.2,1.2", "98,60", "row 5: the states add up to 158.1, which is over 150"),
        ("Bleeding", "Stroke SD", "row 1, column E: is 'Stroke SD' a health state?"),
        ("Bleeding", "c_drug", "row 1, column E: is 'c_drug' a health state?"),
        ("2,None", "2,Aspirin", "row 5, column B: 'Aspirin' has only 1 of the 3 draws"),
        ("Bleeding\n", "Bleeding\n,,years,months,years\n", "row 2, column D: the column is in months"),
        ("Bleeding", "stroke", "row 1, column E: 'stroke' is also in row 1, column D"),
        ("Stroke", "Stroke (months)", "row 1, column D: 'Stroke (months)' is in months"),
        ("draw", "markov_cycle", "row 1, column A: 'markov_cycle' gives a row for each cycle"),
        ("draw", "Lauf", "row 1, column A: each strategy has several rows, which 'Lauf' tells apart"),
    ],
)
def test_faults_have_their_place_and_cause(load, old, new, expected):
    assert refusal(load, PSA.replace(old, new), years=True).startswith(f"psa.csv, {expected}")


def test_a_misspelt_state_in_the_long_form(load):
    text = long_form().to_csv(index=False).replace("2,None,Stroke", "2,None,Strok")
    assert "row 11, column C: unknown state 'Strok'; did you mean 'Stroke'?" in refusal(load, text)


def test_a_row_of_differences_is_no_strategy_unless_said(load):
    table = MEANS + "Difference,0.4,0.5\n"
    assert "row 4, column A: is 'Difference' a strategy" in refusal(load, table, years=True)
    assert list(years(load(table, years=True, rows={"Difference": "ignore"}))) == ["Warfarin", "None"]


def test_rows_that_are_no_strategy_and_a_strategy_with_no_years(load):
    assert "is 'Utility' a strategy" in refusal(load, MEANS + "Utility,1,0.4\n", years=True)
    assert "row 4, column B: Well: is blank" in refusal(load, MEANS + "Aspirin,,\n", years=True)
    assert "Left out row 4" in said(load(MEANS + "Source: our model\n", years=True))
    assert "cover one year" in said(load("Strategy,Well,Ill\nA,0.9,0.1\nB,0.7,0.3\n", years=True))


OVERLAY = """from: psa.csv
states:
  STROKE: You need help to wash.
burdens:
  bleeding: {description: A week in hospital.}
known: [stroke > dead]
"""


def test_a_problem_file_describes_the_columns_in_any_case(load):
    problem = load(PSA, OVERLAY)
    content = problem.to_dict()
    assert content["states"] == {"STROKE": "You need help to wash."}
    assert content["years"]["Warfarin"]["bleeding"] == YEARS["Warfarin"]["Bleeding"]
    assert core(problem).decision.model.ranges.tolist() == [[-3, -5], [1, 0]]
    assert len(core(problem).statements) == 1


def test_the_states_of_a_problem_file_and_of_its_sheet_must_agree(load):
    assert "psa.csv, row 1, column D: unknown state 'Stroke'; did you mean 'STROK'?" in refusal(
        load, PSA, OVERLAY.replace("STROKE", "STROK")
    )
    extra = OVERLAY.replace("states:", "states:\n  Gout: It hurts.")
    assert "mine.yaml, line 3: states > Gout: has no years in psa.csv" in refusal(load, PSA, extra)
    partial = "from: {file: psa.csv, years: true}\nstates: {Stroke: You need help.}"
    assert load(PSA, partial).unknowns == ("Stroke", "Bleeding")


def by_age():
    older = frame().assign(**{"Age band": "70-79", "Full health": frame()["Full health"] - 5})
    return pd.concat([frame().assign(**{"Age band": "60-69"}), older])


def test_a_subgroup_is_a_parameter_that_survives_conversion(load):
    problem = load(by_age())
    assert "'Age band' is a parameter, which is '60-69' unless it is set" in said(problem)
    problem.save("both.yaml")
    older = weighup.load("both.yaml", parameters={"Age band": "70-79"})
    assert core(older).decision.means[0, 0] == pytest.approx(4.1)
    offered, _ = variants(core(problem), {})
    assert [each.decision.means[0, 0] for each in offered] == pytest.approx([9.1, 4.1])
    assert "unknown choice '90'" in refusal(load, by_age(), parameters={"Age band": "90"})
    lacking = by_age().query("strategy != 'None' or `Age band` != '70-79'")
    assert "no row for '70-79', 'None'" in refusal(load, lacking)


def test_a_subgroup_under_any_other_heading_is_asked_about(load):
    table = by_age().rename(columns={"Age band": "Frailty"}).replace({"60-69": "fit", "70-79": "frail"})
    assert "--read Frailty=subgroup" in refusal(load, table)
    assert list(load(table, read={"Frailty": "subgroup"}).to_dict()["parameters"]) == ["Frailty"]


def test_too_many_figures_are_refused(load, monkeypatch):
    monkeypatch.setattr("weighup.files.sheets.years.lines.MOST_YEARS_FIGURES", 17)
    assert "make 18 figures, and the limit is 17" in refusal(load, PSA)


def test_the_command_line_gives_the_same_from_a_converted_file(load):
    load(PSA)
    assert run("convert", "psa.csv", "--years", "--output", "psa.yaml").exit_code == 0
    sheet, converted = (
        json.loads(run("analyze", *source, "--json").stdout)
        for source in (["psa.csv", "--years"], ["psa.yaml"])
    )
    assert sheet == converted


def test_a_label_keeps_its_thousands():
    cells = ("20,000", "20.000", "20.0", "20,00")
    assert [label_of(cell) for cell in cells] == ["20,000", "20.000", "20", "20"]
