"""What users get from a population: through Python, the command and the page."""

import json
import math

import numpy as np
import openpyxl
import pandas
import pytest
from browsing import assert_accessible, opened
from support import reply, run, scores

import weighup
from weighup.populations.convergence import Convergence
from weighup.populations.fit import Fit
from weighup.presentation.numbers import end_cells

pytestmark = pytest.mark.filterwarnings("ignore::weighup.FitWarning")

RELIEF = {"1 to 2 days": 0.0, "3 to 4 days": 0.3, "a week": 1.5}
RISK = {0.0: 0.0, 0.01: -0.3, 0.05: -0.6, 0.1: -0.8}
CRITERIA = {"Relief": {"labels": list(RELIEF)}, "Risk": {"better": "lower"}, "Cost": {"better": "lower"}}
FIRST_STEP = {"Relief": ("1 to 2 days", "3 to 4 days")}


def choices(people, cost=-0.006):
    random, rows = np.random.default_rng(0), []
    for person, task in np.ndindex(people, 16):
        shown = [[random.choice(list(each)).item() for each in (RELIEF, RISK, [20, 70, 120])] for _ in "ab"]
        worths = [RELIEF[relief] + RISK[risk] + cost * price for relief, risk, price in shown]
        taken = np.argmax(worths + random.gumbel(0, 0.08, 2))
        for option, (relief, risk, price) in enumerate(shown):
            rows.append(
                [person, task, option, option == taken, relief, f"{risk:.0%}", price, "xy"[person % 2]]
            )
    return pandas.DataFrame(rows, columns=["person", "task", "option", "chosen", *CRITERIA, "=site"])


@pytest.fixture(scope="module")
def fitted():
    return weighup.population(weighup.from_dict({"criteria": CRITERIA}), choices(40), by="=site", effort=0.2)


def test_tradeoffs_follow_the_curves(fitted):
    risk = fitted.max_acceptable_risk("risk", FIRST_STEP)
    worths = fitted.worths()
    gain, heights = worths["Relief"]["3 to 4 days"].value, [each.value for each in worths["Risk"].values()]
    along_the_mean_curve = np.interp(heights[-1] - gain, heights, list(worths["Risk"]))
    along_a_line = 0.1 * gain / heights[-1]
    assert risk.start == 0 and risk.level.value == pytest.approx(along_the_mean_curve, abs=0.007)
    assert along_a_line > along_the_mean_curve + 0.014, "or this could not tell them apart"
    assert risk.percentiles[10].value < risk.level.value < risk.percentiles[90].value
    later = fitted.max_acceptable_risk("Risk", {"Relief": "1 to 2 days to 3 to 4 days"}, start="1%")
    assert later.amount.value == pytest.approx(later.level.value - 0.01) and later.amount.value > 0.02
    pay = fitted.willingness_to_pay("Cost", FIRST_STEP).of("=site: x")
    assert pay.start == 20 and pay.amount.value == pytest.approx(0.3 / 0.006, rel=0.3)
    saving = fitted.min_required_benefit("Cost", {"Risk": ("0%", "1%")})
    assert saving.start == 120 and saving.amount.low == pytest.approx(120 - saving.level.high)


def test_nothing_is_extrapolated(fitted):
    risk = fitted.max_acceptable_risk("Risk", {"Relief": ("1 to 2 days", "a week")})
    assert risk.level.value == math.inf and risk.beyond.value > 0.9
    found = json.loads(json.dumps(fitted.including(risk).to_dict(), allow_nan=False))
    assert found["tradeoffs"][0]["groups"]["Everyone"]["level"]["value"] == "more than 10%"
    assert found["reading"]["studied"]["Cost"] == [120, 20]
    for change, start, cause in (
        (FIRST_STEP, "12%", "nothing is known of 12%"),
        (FIRST_STEP, 5, "did you mean 5%"),
        ({"Cost": (20, 70)}, None, "swap its levels"),
        ({"Cost": 20}, None, "expected two levels"),
        ({"Coast": (70, 20)}, None, "did you mean 'Cost'"),
    ):
        with pytest.raises(weighup.InputError, match=cause):
            fitted.max_acceptable_risk("Risk", change, start=start)


def test_profiles_give_the_same_shares_however_they_come(fitted, folder):
    profiles = {
        "Strong": {"Relief": "a week", "Risk": "5%", "Cost": 70.5},
        "Weak": {"Relief": "1 to 2 days", "Risk": "0%", "Cost": 20},
    }
    (folder / "p.csv").write_text("Name;cost;Risk;Relief\nStrong;70,5;5%;A week\nWeak;20;0%;1 to 2 days\n")
    (folder / "p.yaml").write_text(json.dumps({"options": profiles}))
    shares = fitted.shares(profiles)
    assert shares["Strong"].value > 0.9
    assert all(fitted.shares(each) == shares for each in ("p.csv", "p.yaml", pandas.DataFrame(profiles).T))
    with pytest.raises(weighup.InputError, match="'Weak' has no level for 'Risk', 'Cost'"):
        fitted.shares(profiles | {"Weak": {"Relief": "a week"}})
    with pytest.raises(weighup.InputError, match="has no options"):
        fitted.shares()


def test_the_page_and_the_workbook(fitted, folder, browser):
    fitted.save("page.html")
    page, trouble = opened(browser, (folder / "page.html").as_uri(), 900)
    assert_accessible(page)
    text = page.inner_text("main")
    assert not trouble and "120 to 20" in text
    found = fitted.validation()
    assert f"{found['model']['log_loss']:.3f} against {found['pooled_logit']['log_loss']:.3f}" in text
    assert "Maximum acceptable risk in Risk" in text and "Willingness to pay in Cost" in text
    fitted.save_tables("tables.xlsx")
    cells = [cell for row in openpyxl.load_workbook("tables.xlsx")["groups"] for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=site: x"} == {"s"}


def test_the_command_says_what_is_wrong_in_every_output(folder, monkeypatch):
    monkeypatch.setattr(Fit, "convergence", Convergence(1.5, 4.0, "Cost"))
    monkeypatch.setattr("weighup.populations.account.USUAL_EFFORT", 0.2)
    monkeypatch.setattr("weighup.populations.account.DOUBLINGS", 1)
    options = {"Old": ["a week", "2%", 50], "New": ["1 to 2 days", "1%", 130]}
    options = {name: dict(zip(CRITERIA, levels, strict=True)) for name, levels in options.items()}
    weighup.from_dict({"criteria": CRITERIA, "options": options}).save("p.yaml")
    choices(24, cost=0.01).to_csv("c.csv", index=False)
    outputs = ["-o", "page.html", "--tables", "tables", "--save-prior", "prior.json", "--prior-by", "=site"]
    done = run("population", "p.yaml", "c.csv", "--json", "--no-validate", *outputs)
    found = json.loads(done.stdout)
    assert found["convergence"]["was_repeated"] and found["convergence"]["effort"] == 0.4
    assert next(iter(found)) == "warnings" and "has not converged" in found["warnings"][0]
    assert found["against_direction"] == ["Cost"] and "turn it round" in done.stderr
    assert not found["shares"] and "nothing is known of 130" in found["why_no_shares"]
    page = (folder / "page.html").read_text(encoding="utf-8")
    assert page.index("has not converged") < page.index("<h1")
    assert set(pandas.read_csv("tables/worths.csv")["warning"]) == {"not converged"}
    assert weighup.Prior.load("prior.json").given("x")
    assert "needs both --change" in run("population", "p.yaml", "c.csv", "--pay", "Cost").stderr


def test_interviews_count_the_same_saved_or_not(folder):
    problem, random = scores(100 * np.eye(3)), np.random.default_rng(0)
    interviews = [weighup.Interview(problem, goal="measure", max_questions=2) for _ in range(5)]
    for number, interview in enumerate(interviews):
        while question := interview.ask():
            interview.answer(question, reply(question.to_dict(), np.array([0.6, 0.3, 0.1]), random))
        interview.save(f"{number}.json")
    unsaved, saved = (weighup.population(problem, data, effort=0.2) for data in (interviews, folder))
    assert unsaved.importances() == saved.importances()


def test_a_fit_runs_on_until_it_converges_and_says_so(monkeypatch, capsys):
    verdicts = iter([Convergence(1.5, 4.0, "Cost")] * 2)
    lengths = []

    def judged(names, draws):
        lengths.append(len(np.unique(draws, axis=0)))
        return next(verdicts, Convergence(1.0, 99.0, "Cost"))

    monkeypatch.setattr("weighup.populations.fit.convergence_of", judged)
    monkeypatch.setattr("weighup.populations.account.USUAL_EFFORT", 0.2)
    problem, data = weighup.from_dict({"criteria": CRITERIA}), choices(20)
    longer = weighup.population(problem, data, classes=1)
    assert longer.convergence["effort"] == 0.8 and not longer.warnings
    assert capsys.readouterr().err.count("running on") == 2
    assert lengths == [120] * 3
    # The chain is the same one, and its first stretch now holds a quarter of the draws.
    first = weighup.population(problem, data, classes=1, effort=0.2)._fit.posterior.personal
    kept = longer._fit.posterior.personal
    assert np.array_equal(kept[:30], first[::4]) and len(np.unique(kept, axis=0)) == 120


def test_people_who_all_answer_alike_bring_a_warning():
    problem = scores(100 * np.eye(3))

    def warned(everyones_weights):
        interviews = []
        for weights in everyones_weights:
            interview = weighup.Interview(problem, goal="measure", max_questions=3)
            while question := interview.ask():
                a, b = (question.to_dict()[side] for side in "ab")
                gain = sum(weights[problem.unknowns.index(name)] * (a[name] - b[name]) for name in a)
                interview.answer(question, "a" if gain > 0 else "b")
            interviews.append(interview)
        return "answered alike" in "".join(weighup.population(problem, interviews, effort=0.3).warnings)

    assert warned([[0.6, 0.3, 0.1]] * 10)
    assert not warned(np.random.default_rng(0).dirichlet([2, 2, 2], 10))


def test_a_matter_of_taste_has_a_least_and_a_most_liked_level():
    content = {"criteria": {"Make": {"unordered": ["Ash", "Elm"]}, "Cost": {"better": "lower"}}}
    options = {"A": {"Make": "Ash", "Cost": 1}, "B": {"Make": "Elm", "Cost": 2}}
    table = weighup.from_dict(content | {"options": options})._core.decision
    assert end_cells(table.criteria[0]) == ("the least liked of Ash and Elm", "the most liked")
