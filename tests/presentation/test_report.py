import csv

import numpy as np
import pytest
from browsing import assert_accessible, opened
from support import finished, reply, revised, run, scores, truthful

import weighup
from weighup.presentation.numbers import level_text, rough_frequency, rounded, share
from weighup.presentation.report.interviews import interview_page

TITLES = {
    "thrombosis": [
        "Effects table",
        "The weight triangle",
        "The gap between the top two",
        "The doubt that is left",
    ],
    "prenatal": ["The diagram", "The strategy", "The chance of each outcome"],
}


@pytest.mark.parametrize("example", TITLES)
def test_a_saved_interviews_report(browser, folder, example):
    revised(example, title="<b>R&D</b> $1$").save("p.yaml")
    run("ask", "p.yaml", "--save", "i.json", answers="a\nskip\nb\n")
    assert run("report", "i.json", "-o", "r.html").exit_code == 0
    for width in (360, 1280):
        page, trouble = opened(browser, (folder / "r.html").as_uri(), width)
        assert_accessible(page)
    common = [
        "Rank acceptability",
        "Switching points",
        "Worst-case regret",
        "Loss and entropy by question",
        "Questions and answers",
    ]
    assert {*common, *TITLES[example]} <= set(page.locator("h2").all_inner_texts())
    assert page.inner_text("header") == "<b>R&D</b> $1$" and not trouble
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.locator("a[download]").count() == 2 * page.locator("img").count() >= 8


def test_a_simulations_report(folder):
    (folder / "s.json").write_text(run("simulate", "myeloma", "--people", "5", "--json").stdout)
    assert run("report", "s.json", "-o", "r.html").exit_code == 0
    assert "5 simulated people" in (folder / "r.html").read_text(encoding="utf-8")


def test_the_figures_mean_what_they_say():
    levels = np.array([[90, 40, 60], [50, 70, 55.0]])
    interview = weighup.Interview(scores(levels, classic=True))
    result = finished(interview, lambda question: reply(question, [0.6, 0.2, 0.2]))
    frames, weights = weighup.report(interview).to_frames(), result.belief.mean
    gap = frames["The gap between the top two"]["Adds to the lead"].sum()
    assert gap == pytest.approx(result.values["option 1"] - result.values["option 2"])
    switch = frames["Switching points"]["Switches at"][0]
    assert np.dot([switch, 40, 60], weights) == pytest.approx(levels[1] @ weights)
    assert frames["Worst-case regret"]["Regret"].iloc[-1] == pytest.approx(0.3)


def test_a_switching_point_follows_the_curve():
    interview = weighup.Interview(scores([[90, 10], [10, 60]]), "measure")
    worths = {"criterion 1": lambda level: level**3 / 1e4, "criterion 2": lambda level: 0.6 * level}
    assert finished(interview, truthful(worths)).best == "option 1"
    switch = weighup.report(interview).to_frames()["Switching points"]["Switches at"][0]
    assert switch == pytest.approx((0.6 * 50 * 1e4 + 10**3) ** (1 / 3), abs=9)


def test_better_evidence_is_valued_where_the_doubt_is():
    options = {"A": {"x": "normal(50, 10)", "y": "normal(50, 0.001)"}, "B": {"x": 50, "y": 50}}
    frames = weighup.report(
        weighup.from_dict(
            {"criteria": {k: {"worst": 0, "best": 100} for k in "xy"}, "options": options, "classic": True}
        )
    ).to_frames()
    gains = dict(frames["The doubt that is left"].to_numpy())
    assert gains["Perfect evidence on x"] == pytest.approx(0.05 / np.sqrt(2 * np.pi), rel=0.1)
    assert gains["Perfect evidence on y"] < 1e-5


def test_csv_never_starts_a_formula(folder):
    weighup.report(scores([[1, 2], [2, 1]], options=["=1+1", "@x"])).save_tables("tables")
    with (folder / "tables/effects-table.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["Option"] for row in csv.DictReader(file)) == ["'=1+1", "'@x"]


@pytest.mark.parametrize("problem", [scores([[1]]), scores([[1, 1], [1, 1]]), "laptop"])
def test_odd_problems_have_reports(folder, problem):
    weighup.report(problem).save("r.html")
    assert "Settings and sources" in (folder / "r.html").read_text(encoding="utf-8")


def test_a_small_risk_is_never_rounded_to_nothing():
    bleeding = weighup.load("thrombosis")._core.decision.criteria[2]
    assert level_text(bleeding, rounded(bleeding, 0.00004)) == "4 in 100,000"
    assert [rough_frequency(risk, 100) for risk in (0, 0.001, 0.999)] == [
        "0 in 100",
        "under 1 in 100",
        "99 in 100",
    ]
    assert (share(0.001), share(1.0)) == ("under 1%", "over 99%")


def with_formulas(**options):
    criteria = {
        "Survival": {"worst": "50%", "best": "100%", "risk": True},
        "Cost": {"worst": 10000, "best": 0},
    }
    options = {name: dict(zip(criteria, cells, strict=True)) for name, cells in options.items()}
    parameters = {"deaths": {"default": "0.4%"}, "days": {"default": 2}}
    return weighup.from_dict({"parameters": parameters, "criteria": criteria, "options": options})


def section_of(problem, title):
    page = interview_page(weighup.Interview(problem)._core.stage)
    return next(section for section in page.sections if section.title == title)


def test_a_computed_chance_is_never_rounded_to_certainty():
    problem = with_formulas(Operate=("1 - deaths", 9000), Wait=("80% (70%, 99.8%)", 100))
    cells = {row[0]: row[1] for row in section_of(problem, "Effects table").grid.rows}
    assert cells == {"Operate": "996 in 1,000", "Wait": "800 in 1,000 (700 to 998 in 1,000)"}


def test_computed_cells_do_not_pass_for_entered_ones():
    problem = with_formulas(Operate=("90%", "617 * days"), Wait=("80% (70%, 90%)", 100))
    said = " ".join(section_of(problem, "Effects table").sentences)
    assert "as entered" not in said and "worked out from the parameters are rounded" in said


@pytest.mark.parametrize(("other", "expected"), [(1232, "1234"), (1234, "1234"), (1300, "1230")])
def test_a_computed_cell_is_not_rounded_past_another(other, expected):
    problem = with_formulas(
        Operate=("90%", "617 * days"), Rival=("89%", other), Wait=("60%", 100), Drug=("99%", 9000)
    )
    assert {row[0]: row[2] for row in section_of(problem, "Effects table").grid.rows}["Operate"] == expected


def test_a_computed_cell_is_told_from_its_switching_point():
    problem = with_formulas(
        Operate=("98%", "618 * days"), Rival=("98%", 1240), Wait=("60%", 100), Drug=("99%", 9000)
    )
    assert ["Cost", "1236", "1240"] in section_of(problem, "Switching points").grid.rows
