"""No fault that the editor can cause needs a text editor, and none is settled by a silent guess."""

import html
import re

import pytest
from benches import TENDER, words
from workbooks import workbook_bytes

import weighup

WELL = """\
nodes:
  Oil: {chance: {dry: 0.5, wet: 0.5}}
  Drill: {decision: [drill, leave]}
utilities:
  Reward:
    given: [Drill, Oil]
    values: {"drill, dry": -70, "drill, wet": 90, "leave, dry": 0, "leave, wet": 0}
"""


def buttons(reply):
    found = re.findall(r'<button form="editor" name="action" value="([^"]*)">(.*?)<', reply.json["outlook"])
    return {html.unescape(label): html.unescape(action) for action, label in found}


def mend(user, name, reply, label):
    return user.edit(name, action=buttons(reply)[label])


def is_sound(reply):
    return "Could win" in reply.json["outlook"]


def saved(user, name):
    return weighup.load(user.root / name).to_dict()


def blank(user, first=("3", "5"), second=("1", "2")):
    name = user.post("/new", way="blank").request.path.split("/")[2]
    cells = {f"cell-{row}-{column}": (first, second)[column][row] for row in (0, 1) for column in (0, 1)}
    return name, user.edit(name, cells)


def tender(user, weights):
    review = user.press(user.drop("t.xlsx", workbook_bytes(Bids=TENDER)), "The options are the columns")
    user.accept(user.press(review, weights))
    return "t.yaml"


def with_new_criterion(user, name):
    user.edit(name, action="add-criterion")
    return user.edit(name, {f"cell-{row}-4": str(row) for row in range(5)})


def test_a_blank_table_invites_and_does_not_scold(user):
    page = words(user.post("/new", way="blank"))
    assert "4 cells are empty" in page and "To put right" not in page


def test_naming_a_new_criterion_asks_which_way_is_better(user):
    name, _ = blank(user)
    reply = user.edit(name, {"criterion-0-name": "Price"})
    assert not is_sound(reply) and reply.json["faulty"] == ["criterion-0-scale"]
    assert is_sound(mend(user, name, reply, "Lower"))
    assert is_sound(user.edit(name, {"criterion-0-name": "Cost"}))
    assert saved(user, name)["criteria"]["Cost"] == {"better": "lower"}


def test_ratings_are_put_in_their_own_order(user):
    name, reply = blank(user, second=("Good", "Poor"))
    mend(user, name, reply, "Its words have an order")
    assert saved(user, name)["criteria"]["Criterion 2"]["labels"] == ["Poor", "Good"]


def test_numbers_that_become_labels_keep_their_direction(user):
    user.edit("flats.yaml", {"criterion-0-scale": "labels"})
    assert saved(user, "flats.yaml")["criteria"]["Rent"]["labels"] == ["1240", "1105", "950"]


@pytest.mark.parametrize("cells", [("cheap", "dear"), ("Low", "High")])
def test_other_words_are_given_no_order(user, cells):
    name, _ = blank(user, second=cells)
    reply = user.edit(name, {"criterion-1-scale": "labels"})
    assert not is_sound(reply)
    mend(user, name, reply, ", ".join(cells[::-1]))
    assert saved(user, name)["criteria"]["Criterion 2"]["labels"] == list(cells[::-1])


def test_numbers_as_a_spreadsheet_shows_them_are_tidied_down_the_column(user):
    name, reply = blank(user, first=("€41,000", "€38,500"))
    assert list(buttons(reply)) == ["It means 41000", "It means 41"]
    mend(user, name, reply, "It means 41000")
    content = saved(user, name)
    assert [row["Criterion 1"] for row in content["options"].values()] == ["41000", "38500"]
    assert content["criteria"]["Criterion 1"]["unit"] == "€"


@pytest.mark.parametrize("cell", ["95k", "$900", "1 TB"])
def test_another_unit_is_never_dropped(user, cell):
    reply = user.edit("flats.yaml", {"cell-0-0": cell})
    assert not is_sound(reply) and not buttons(reply)


def test_a_share_that_needs_ranges_gets_them_by_one_button(user):
    review = user.drop("a.csv", "Name,A,B\n,max,min\nx,1,2\ny,3,4\n")
    user.accept(review)
    reply = user.edit("a.yaml", {"-written": "A = 40%"}, action="add-written")
    assert "{worst" not in reply.json["outlook"]
    assert is_sound(mend(user, "a.yaml", reply, "Use the options' own extremes"))
    assert saved(user, "a.yaml")["criteria"]["B"] == {"better": "lower", "worst": "4", "best": "2"}


def test_certain_weights_show_what_they_leave(user):
    name = tender(user, "Take them as certain")
    assert saved(user, name)["known"] == ["Price = 40%", "Staff = 20%", "Audit = 25%"]
    assert "The remaining 15% goes to Response." in words(user.get(f"/d/{name}?view=rules"))
    reply = with_new_criterion(user, name)
    assert len(reply.json["faulty"]) == 1
    assert is_sound(mend(user, name, reply, "Use the options' own extremes"))
    assert "by Response, Criterion 5." in words(user.get(f"/d/{name}?view=rules"))


def test_starting_weights_are_shown_and_can_be_given_up(user):
    name = tender(user, "Start from them")
    assert "Price 40% Staff 20%" in words(user.get(f"/d/{name}?view=rules"))
    reply = with_new_criterion(user, name)
    assert is_sound(mend(user, name, reply, "Do without the starting weights"))
    assert user.edit(name, action=buttons(reply)["Do without the starting weights"]).status_code == 400


def test_a_diagrams_worst_cell_can_be_asked_about(user):
    (user.root / "w.yaml").write_text(WELL)
    assert "Choose what to ask about" in words(user.get("/d/w.yaml"))
    reply = user.edit("w.yaml", {"ask-0": "yes"})
    assert reply.json["faulty"] == ["worst-description"]
    assert is_sound(mend(user, "w.yaml", reply, "Call it “An outcome worth -110”"))


def test_a_diagram_is_drawn_before_it_is_accepted(user):
    net = """net { }
    node Oil { states = ("dry" "wet"); }
    decision Drill { states = ("drill" "leave"); }
    utility Reward { }
    potential (Oil) { data = (0.5 0.5); }
    potential (Drill) { }
    potential (Reward | Drill Oil) { data = ((-70 90) (0 0)); }
    """
    review = user.drop("well.net", net)
    assert "Yes, open it" in review.text and "data:image/svg" in review.text


def test_a_pasted_block_makes_room_for_itself_in_one_step(user):
    name, _ = blank(user)
    user.edit(name, {"-corner": "option-1", "-block": "Bus\t7\t8\t9\nTram\t4\t5\t6"}, action="paste")
    user.edit(name, {"cell-0-2": "0"})
    rows = {option: list(row.values()) for option, row in saved(user, name)["options"].items()}
    assert rows == {"Option 1": ["3", "1", "0"], "Bus": ["7", "8", "9"], "Tram": ["4", "5", "6"]}
    for _ in range(2):
        user.edit(name, action="undo")
    assert list(saved(user, name)["options"]) == ["Option 1", "Option 2"]
