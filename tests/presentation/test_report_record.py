"""What an auditor checks: that a report agrees with the result, and holds the whole record."""

import json
from datetime import datetime, timedelta, timezone

import openpyxl
import pytest
from support import run, scores

import weighup
from weighup.files.workbook_output import as_workbook

NOON = datetime(2026, 3, 9, 12, 30, tzinfo=timezone(timedelta(hours=1)))
BIDS = {
    "cost": "Price",
    "criteria": {
        "Price": {"worst": 200_000, "best": 100_000, "unit": "EUR", "description": "For five years."},
        "Quality": {"parts": {"Staff": {"worst": 4, "best": 10}, "Cover": {"worst": 5, "best": 7}}},
    },
    "options": {
        "Northern": {"Price": 150_000, "Staff": 7, "Cover": 6.125},
        "=Inland": {"Price": 123_456.78, "Staff": "4 to 8", "Cover": 5},
        "Harbour": {"Price": 190_000, "Staff": 10, "Cover": 7},
    },
}


def answered(problem):
    interview = weighup.Interview(problem, name="Dana Okafor")
    interview.answer(interview.ask(), "a", on=NOON, reason="The budget is <fixed>")
    interview.answer(interview.ask(), "b", on=NOON + timedelta(days=1))
    return interview


def sections(report):
    return {section.title: section for section in report._page.sections}


@pytest.fixture(scope="module")
def bids():
    interview = answered(weighup.from_dict(BIDS))
    return interview, weighup.report(interview)


@pytest.mark.parametrize("example", ["myeloma", "anticoagulation", "picnic"])
def test_one_quantity_has_one_value(example):
    interview = answered(example)
    result, analysis = interview.result(), weighup.analyze(interview).to_dict()
    frames = weighup.report(interview).to_frames()
    assert frames["Values"]["Value"].tolist() == pytest.approx(list(map(result.values.get, result.ranking)))
    assert frames["Values"]["Chance of best fit"][0] == pytest.approx(result.chance_best)
    first_rank = analysis["rank_acceptability"][result.best][0]
    assert first_rank == pytest.approx((result.evidence or result).chance_best, abs=1e-4)
    assert first_rank == pytest.approx(frames["Rank acceptability"]["Rank 1"][0])
    last = frames["Loss and entropy by question"].iloc[-1]
    assert last["Expected loss"] == result.expected_loss == analysis["expected_loss"]
    assert last["Entropy"] == analysis["entropy"]
    assert frames["Worst-case regret"]["Regret"][0] == pytest.approx(result.expected_loss)


def test_a_long_course_skips_answers_without_changing_the_rest(monkeypatch):
    interview = weighup.Interview("laptop", max_loss=0)
    for answer in "ababb":
        interview.answer(interview.ask(), answer)
    title = "Loss and entropy by question"
    whole = weighup.report(interview).to_frames()[title]
    monkeypatch.setattr(
        "weighup.presentation.report.interviews.COURSE_OPTIONS", 3 * len(interview.result().ranking)
    )
    report = weighup.report(interview)
    assert report.to_frames()[title].to_numpy().tolist() == whole.iloc[[0, 2, 4, 5]].to_numpy().tolist()
    assert "only after every 2 answers" in " ".join(sections(report)[title].sentences)


def test_analyze_and_the_report_agree_on_a_tree(bids):
    interview, report = bids
    analysis, frames = weighup.analyze(interview).to_dict(), report.to_frames()
    weights = frames["Weights of the branches"].set_index("Branch")["Weight"]
    assert weights["Quality"] == analysis["subtotals"]["Quality"]["weight"]["mean"]
    points = frames["Benefit against cost"]
    assert list(points["Option"][points["On the frontier"] == "yes"]) == analysis["frontier"]["efficient"]


def test_exact_cells_print_exactly(bids):
    rows = {row[0]: list(row[1:]) for row in sections(bids[1])["Effects table"].grid.rows}
    assert rows["Northern"] == ["150,000 EUR", "7", "6.125"]
    assert rows["=Inland"] == ["123,456.78 EUR", "4 to 8", "5"]


def test_the_record_says_who_answered_what_when_and_why(bids):
    interview, report = bids
    record = dict(report.to_frames()["The record"].to_numpy())
    assert record["Answered by"] == "Dana Okafor"
    assert record["First answer"] == "March 9, 2026, 12:30 GMT+01:00"
    assert record["Version of the problem"] == interview.result().version.digest
    first, second = sections(report)["Questions and answers"].grid.rows
    assert first[3:] == ["A", "The budget is <fixed>", "March 9, 2026, 12:30 GMT+01:00"]
    assert second[3:] == ["B", "", "March 10, 2026, 12:30 GMT+01:00"]


def test_answers_about_another_version_are_marked(bids, folder):
    bids[0].save("dana.json")
    options = BIDS["options"] | {"Harbour": {"Price": 180_000, "Staff": 10, "Cover": 7}}
    resumed = weighup.Interview.resume("dana.json", weighup.from_dict(BIDS | {"options": options}))
    found, old = sections(weighup.report(resumed)), bids[0].result().version.digest
    assert old != resumed.result().version.digest
    assert old in found["The record"].sentences[-1]
    assert all(row[-1].endswith(old) for row in found["Questions and answers"].grid.rows)


def test_the_workbook_holds_every_table_as_numbers_and_text(bids, folder):
    report = bids[1]
    report.save("bids.xlsx")
    report.save("bids.xlsx")  # it knows its own
    book, frames = openpyxl.load_workbook("bids.xlsx"), report.to_frames()
    assert book.sheetnames == ["Summary", *frames]
    assert "draws level" in " ".join(text for _section, text in book["Summary"].values)
    _header, *rows = book["Values"].values
    assert [row[1] for row in rows] == pytest.approx(frames["Values"]["Value"].tolist())
    assert list(book["The criteria"].values)[1] == ("Price", 200_000, 100_000, "EUR", "For five years.")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_an_edited_workbook_is_not_replaced(bids, folder):
    bids[1].save("bids.xlsx")
    openpyxl.load_workbook("bids.xlsx").save("bids.xlsx")
    with pytest.raises(weighup.InputError, match=r"bids\.xlsx"):
        bids[1].save("bids.xlsx")


def test_any_title_and_table_makes_a_sheet(folder):
    tables = {"a/b: " + "c" * 40: [{"x": float("nan")}], "A/B: " + "C" * 40: [{"x": "\x00y"}], "Empty": []}
    (folder / "b.xlsx").write_bytes(as_workbook(tables))
    book = openpyxl.load_workbook("b.xlsx")
    assert [len(name) for name in book.sheetnames] == [31, 31, 5]
    assert book.worksheets[1]["A2"].value == "y"


def test_a_report_follows_the_language(bids, folder):
    bids[0].save("dana.json")
    assert run("report", "dana.json", "-o", "r.xlsx", "--language", "de").exit_code == 0
    book = openpyxl.load_workbook("r.xlsx")
    english = {text for section in bids[1]._page.sections for text in (section.title, *section.sentences)}
    texts = [text for row in book.worksheets[0].values for text in row]
    assert "zieht gleich" in " ".join(texts) and "190.000 EUR" in " ".join(texts)
    assert english & {*texts, *book.sheetnames} == {"Price: For five years."}  # the author's own words


def test_a_strategy_has_one_name_and_a_first_step_its_chance():
    interview = answered("picnic")
    report = weighup.report(interview)
    frames, key = report.to_frames(), report.to_frames()["The strategies by name"]
    assert key["Strategy"].is_unique and key["What it does"].is_unique
    named = {
        *frames["Values"]["Option"],
        *frames["Rank acceptability"]["Option"],
        *frames["The chance of each outcome"].columns[1:],
        *frames["Switching points"][["Best below", "Best above"]].stack().dropna(),
    }
    assert named <= set(key["Strategy"])
    assert "The porch, with no forecast" in named
    assert "The porch, with no forecast" in str(weighup.analyze(interview))
    values, steps = frames["Values"], frames["First steps"].set_index("First step")
    bought = values["Chance of best fit"][values["Option"].str.startswith("buy")].sum()
    assert steps["Chance of best fit"]["buy the forecast"] == pytest.approx(bought)
    why = next(block for block in report._page.lead if block.title == "Why").sentences[0]
    assert all(f"“{name}”" in why for name in steps["Its best strategy"])


def test_a_list_that_is_cut_says_so():
    report = weighup.report(scores([[count, 70 - count] for count in range(70)], classic=True))
    frames = report.to_frames()
    for title in ("Values", "Effects table", "Rank acceptability"):
        section = sections(report)[title]
        assert (len(section.grid.rows), len(frames[title])) == (60, 70)
        assert any("the first 60 of 70 rows" in sentence for sentence in section.sentences)


def test_ask_takes_a_name(folder):
    run("ask", "myeloma", "--name", "Dana Okafor", "--save", "i.json", answers="a\n")
    assert json.loads(run("analyze", "i.json", "--json").stdout)["name"] == "Dana Okafor"


def test_a_first_step_with_cases_keeps_the_headlines_words():
    nodes = {
        "Scan of the spine": {"states": ["negative", "positive"], "chance": [0.5, 0.5]},
        "Treatment": {"decision": ["wait", "operate"], "observes": "Scan of the spine"},
    }
    values = {"negative, wait": 1, "positive, operate": 1, "otherwise": 0}
    utility = {"given": ["Scan of the spine", "Treatment"], "values": values}
    report = weighup.report(weighup.from_dict({"nodes": nodes, "utilities": {"U": utility}}))
    (name,) = report.to_frames()["Values"]["Option"]
    headline = report._page.lead[0]
    assert len(name) > 60 and name in " ".join([headline.title, *headline.sentences])
