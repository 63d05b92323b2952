"""What someone who has read no manual must be told, or kept from."""

import html
import re

import pytest
from benches import FLATS, answered, value_of, words
from workbooks import workbook_bytes

import weighup

DECISION = "/d/flats.yaml"
MEALS = [
    ["Criterion", "Direction", "Weight", "Fresh", "Greens", "Hearty"],
    ["Price", "min", 0.5, 2.85, 3.2, 2.6],
    ["Local", "max", 0.4, 40, 75, 20],
    ["Allergens", "max", 0.1, "basic", "certified", "audited"],
]


@pytest.mark.parametrize("in_columns", [True, False])
def test_only_the_options_words_are_offered_as_labels(user, in_columns):
    rows = [list(row) for row in (MEALS if in_columns else zip(*MEALS, strict=True))]
    rows[3 if in_columns else 1][1 if in_columns else 3] = None  # words with a direction are not left out
    review = user.drop("meals.xlsx", workbook_bytes(Bids=rows))
    if in_columns:
        review = user.press(review, "The options are the columns")
    assert re.findall(r"<textarea[^>]*>(.*?)</textarea>", review.text, re.DOTALL) == [
        "basic\ncertified\naudited"
    ]


def test_one_click_cannot_make_a_higher_price_better(user):
    review = user.drop("vans.csv", "Van,Price,Load,Range\nAlto,30,5,410\nBasso,25,7,300\nCorno,20,4,350\n")
    assert "Which way is better?" in words(review) and "Higher is better for these" not in words(review)
    assert "Higher is better for these 2" in words(user.press(review, "Lower: Price"))


def test_the_editor_says_when_a_change_sets_answers_aside(user):
    answered(user.client, f"{DECISION}/questions", most=3)
    assert "no longer count" not in words(user.get(DECISION))
    outlook = html.unescape(user.edit("flats.yaml", {"criterion-0-scale": "higher"}).json["outlook"])
    saved = weighup.Interview.resume(user.root / "flats-answers" / "me.json", user.root / "flats.yaml")
    assert f"<li>{saved.result().set_aside}, since" in outlook and "Rent" in outlook
    assert "no longer count" not in user.edit("flats.yaml", action="undo").json["outlook"]


def test_renaming_a_criterion_keeps_the_answers(user):
    def result():
        return weighup.Interview.resume(
            user.root / "flats-answers/me.json", user.root / "flats.yaml"
        ).result()

    def text():
        return (user.root / "flats.yaml").read_text(encoding="utf-8")

    user.edit("flats.yaml", {"criterion-1-name": "Size"})
    assert "formerly" not in text()
    answered(user.client, f"{DECISION}/questions", most=1)
    before = result()
    for name in ("Pri", "Price"):
        assert "no longer count" not in user.edit("flats.yaml", {"criterion-0-name": name}).json["outlook"]
    assert "Answers about “Rent” count for “Price”" in words(user.get(DECISION))
    assert "formerly: Rent" in text() and result().values == pytest.approx(before.values)
    answered(user.client, f"{DECISION}/questions", most=1)
    page = user.get(f"{DECISION}/result")
    assert "Rent" not in words(page)
    bars = re.findall(r'(\d+)%[^<]*<progress max="100" value="([\d.]+)"', page.text)
    assert bars and all(abs(float(shown) - float(length)) <= 3 for shown, length in bars)
    user.edit("flats.yaml", {"criterion-0-name": "Rent"})
    assert "formerly" not in text() and (result().answered, result().set_aside) == (2, 0)


def test_the_editor_says_when_regrouping_changes_the_best_fit(user):
    criteria = {name: {"worst": 0, "best": 10} for name in "PQRST"}
    levels = {"Broad": (0, 6, 6, 6, 6), "Narrow": (10, 2, 2, 2, 2)}
    options = {name: dict(zip(criteria, row, strict=True)) for name, row in levels.items()}
    problem = weighup.from_dict({"criteria": criteria, "options": options})
    problem.save(user.root / "bids.yaml")
    assert (
        "best fit"
        not in user.edit("bids.yaml", {f"criterion-{k}-branch": "X" for k in (1, 2)}).json["outlook"]
    )
    user.edit("bids.yaml", action="undo")
    interview = weighup.Interview(problem)
    interview.answer({"a": {"Q": 10, "R": 0}, "b": {"Q": 0, "R": 10}}, "a")
    (user.root / "bids-answers").mkdir()
    interview.save(user.root / "bids-answers/me.json")
    user.edit("bids.yaml", {f"criterion-{k}-branch": "Rest" for k in (1, 2, 3, 4)})
    assert "it was Broad, and is now Narrow" in words(user.get("/d/bids.yaml"))
    assert "best fit" not in user.edit("bids.yaml", {"branch-0-name": "Others"}).json["outlook"]


def test_a_report_has_a_way_back_which_its_download_lacks(user):
    assert f'href="{DECISION}/result">Back to your result' in user.get(f"{DECISION}/view/report").text
    assert "Back to your result" not in user.get(f"{DECISION}/download?kind=report").text


def test_the_owner_is_the_organiser_until_they_give_their_name(user):
    answered(user.client, f"{DECISION}/questions", most=2)
    page = user.post(f"{DECISION}/committee", action="invite", names="Ann")
    answered(user.client, value_of(page, "link-2") + "/questions", reply="b", most=2)
    report = words(user.get(f"{DECISION}/view/group-report"))
    assert "Answers of Organiser" in report and not re.search(r"\bme\b", report)
    assert user.post(f"{DECISION}/committee", action="invite", names="organiser").status_code == 400
    user.post(f"{DECISION}/committee", action="name", file="me.json", own_name="Sam")
    report = words(user.get(f"{DECISION}/view/group-report"))
    assert "Answers of Sam" in report and "Organiser" not in report


def test_the_owner_sees_the_description_with_the_first_question(user):
    (user.root / "flats.yaml").write_text(FLATS + "description: For <two> years.", encoding="utf-8")
    assert "For <two> years." in words(user.get(f"{DECISION}/questions"))
    assert "For <two> years." not in words(answered(user.client, f"{DECISION}/questions", most=1))


def test_a_percentage_can_be_marked_as_a_risk_and_back(user):
    path = user.root / "flats.yaml"
    path.write_text(
        "criteria: {Flood: {worst: 10%, best: 0%}, Rent: {better: lower}}\n"
        "options: {Canal: {Flood: 8%, Rent: 900}, Hill: {Flood: 1%, Rent: 1200}}\n",
        encoding="utf-8",
    )
    assert words(user.get(f"{DECISION}?view=criteria")).count("It is a risk") == 1
    user.edit("flats.yaml", {"criterion-0-risk": "yes"})
    assert "in 100" in words(user.get(f"{DECISION}/questions"))
    user.edit("flats.yaml", {"criterion-0-risk": ""})
    assert "in 100" not in words(user.get(f"{DECISION}/questions"))
