import json

import pytest
from benches import TENDER, User, words
from workbooks import workbook_bytes

import weighup

WORDS = "Van,Price,Build,Colour\nAlto,30,High,red\nBasso,25,Medium,blue\nCorno,20,Low,red\n"


def loaded(user, response):
    return weighup.load(user.root / response.request.path.split("/")[2])


def test_a_tender_is_settled_by_one_button_and_says_what_was_left_out(user):
    content = workbook_bytes(Bids=TENDER)
    review = user.drop("Tender 1.xlsx", content)
    assert "Are the options in columns?" in words(review) and "Yes," not in words(review)
    problem = loaded(user, user.accept(user.press(review, "The options are the columns")))
    assert problem.title == "Tender 1"
    assert problem.reading["directions"] == {
        "Price": "lower",
        "Staff": "higher",
        "Audit": "Excellent",
        "Response": "lower",
    }
    assert any("holds weights" in note for note in problem.notes)
    assert (user.root / "originals" / "Tender 1.xlsx").read_bytes() == content


def test_each_guess_can_be_overruled_and_the_choices_outlive_a_restart(user):
    review = user.press(user.drop("t.xlsx", workbook_bytes(Bids=TENDER)), "The options are the columns")
    for label in ("Lower: Staff", "Reverse: Audit", "Leave out: Budget", "Leave out: Response"):
        review = user.press(review, label)
    unit = json.dumps({"name": "unit", "value": "", "subject": "Staff"})
    user.post(review.request.path, choice=unit, typed="people")
    again = User(user.root)
    content = loaded(user, again.accept(again.get(review.request.path))).to_dict()
    assert content["criteria"]["Staff"] == {"better": "lower", "unit": "people"}
    assert content["criteria"]["Audit"]["labels"] == ["Excellent", "Good", "Fair", "Poor"]
    assert "Budget" not in content["options"] and "Response" not in content["criteria"]


def test_a_choice_can_be_taken_back(user):
    review = user.press(user.drop("t.xlsx", workbook_bytes(Bids=TENDER)), "The options are the columns")
    assert "Are the options in columns?" in words(user.post(review.request.path, undo=0))


def test_no_direction_is_ever_assumed(user):
    review = user.post("/new", way="paste", cells=WORDS.replace(",", "\t"))
    assert "Which way is better?" in words(review) and 'name="seen"' not in review.text
    review = user.press(review, "Lower: Price")
    assert (
        user.post(review.request.path.replace("/read/", "/accept/"), seen="").request.path
        == review.request.path
    )
    problem = loaded(user, user.accept(user.press(review, "Higher: Build")))
    assert problem.reading["directions"] == {"Price": "lower", "Build": "High"}


def test_a_column_of_words_can_be_given_an_order(user):
    review = user.press(user.press(user.drop("vans.csv", WORDS), "Lower: Price"), "Higher: Build")
    assert "red\nblue</textarea>" in review.text and "--" not in words(review)
    order = json.dumps({"name": "labels", "value": [], "subject": "Colour"})
    review = user.post(review.request.path, choice=order, typed="blue\r\nred")
    assert loaded(user, user.accept(review)).reading["directions"]["Colour"] == "red"


def test_another_sheet_forgets_what_was_said_of_the_first(user):
    first, second = ([["Name", name, "B"], ["", "max", "max"], ["x", 1, 4], ["y", 3, 2]] for name in "AC")
    review = user.press(user.drop("two.xlsx", workbook_bytes(One=first, Two=second)), "One:")
    review = user.press(user.press(review, "Lower: A"), "Sheet “Two”")
    assert loaded(user, user.accept(review)).unknowns == ("C", "B")


def test_a_fault_points_at_its_cell_and_is_corrected_there(user):
    text = "Disk,Size,Price\n,max,min\nA,512 GB,90\nB,1 TB,100\nC,256 GB,80\n"
    review = user.drop("disks.csv", text)
    assert '<td class="fault" id="place-1">1 TB' in review.text and 'name="seen"' not in review.text
    review = user.post(
        review.request.path, choice=json.dumps({"name": "cell", "value": "1000 GB", "subject": "3 1 "})
    )
    problem = loaded(user, user.accept(review))
    assert float(problem.to_dict()["options"]["B"]["Size"]) == 1000
    assert any("'1 TB'" in note and "corrected" in note for note in problem.notes)
    assert (user.root / "originals" / "disks.csv").read_text() == text


def test_a_second_click_or_drop_makes_nothing_twice(user):
    text = "Name,A,B\n,max,max\nx,1,4\ny,3,2\n"
    review = user.drop("a.csv", text)
    user.drop("a.csv", text)
    assert user.accept(review).request.path == user.accept(review).request.path == "/d/a.yaml"
    assert user.drop("a.csv", text.replace("4", "5")).request.path == "/read/originals/a-2.csv"


def test_a_problem_file_keeps_its_text_and_a_saved_interview_its_answers(user, tmp_path):
    text = (user.root / "flats.yaml").read_text(encoding="utf-8")
    assert user.drop("flats.yaml", text).request.path == "/d/flats-2.yaml"
    assert (user.root / "flats-2.yaml").read_text(encoding="utf-8") == text
    interview = weighup.Interview("laptop")
    interview.answer(interview.ask(), "a")
    interview.save(tmp_path / "mine.json")
    assert "not finished" in words(user.drop("mine.json", (tmp_path / "mine.json").read_bytes()))
    assert len(weighup.Interview.resume(user.root / "Choosing-a-laptop-answers" / "me.json").answers) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF", "not a kind of file"),
        ("a.csv", b"", "is empty"),
        ("a.xlsx", b"not a workbook", "ot a workbook that can be read"),
        ("a.yaml", b"criteria: [", "not valid YAML"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained(user, name, content, message):
    page = words(user.drop(name, content))
    assert message in page and str(user.root / "originals") not in page
