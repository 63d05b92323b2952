import json

import pytest
from benches import FLATS, User, answered, value_of, words

import weighup

UMBRELLA = """\
nodes:
  Weather: {chance: {dry: 0.7, wet: 0.3}}
  Forecast: {given: [Weather], chance: {dry: {fine: 0.8, poor: 0.2}, wet: {fine: 0.2, poor: 0.8}}}
  Umbrella: {decision: [take, leave], observes: [Forecast]}
utilities:
  Comfort:
    given: [Weather, Umbrella]
    values: {"dry, take": 60, "dry, leave": 100, "wet, take": 70, "wet, leave": 0}
"""


def text_of(user, name="flats.yaml"):
    return (user.root / name).read_text(encoding="utf-8")


def content_of(user, name="flats.yaml"):
    return weighup.load(user.root / name).to_dict()


def test_a_cell_is_saved_at_once_and_the_outlook_follows(user):
    reply = user.edit("flats.yaml", {"cell-2-0": "800", "cell-2-2": "bright"}).json
    assert text_of(user) == FLATS.replace(
        "Rent: 1105, Area: 78, Light: dim", "Rent: 800, Area: 78, Light: bright"
    )
    assert "No answer could change this" in reply["outlook"] and "by Parkside" in reply["outlook"]


def test_undo_and_redo_restore_the_very_bytes_after_a_restart(user):
    user.edit("flats.yaml", {"cell-0-0": "1"})
    user.edit("flats.yaml", action="remove-option-0")
    last, again = text_of(user), User(user.root)
    assert again.edit("flats.yaml", action="undo").json["can_undo"]
    assert not again.edit("flats.yaml", action="undo").json["can_undo"]
    assert text_of(user) == FLATS
    again.edit("flats.yaml", action="redo")
    assert not again.edit("flats.yaml", action="redo").json["can_redo"]
    assert text_of(user) == last


def test_a_file_that_changed_meanwhile_is_neither_overwritten_nor_undone(user):
    user.edit("flats.yaml", title="Mine")
    seen = value_of(user.get("/d/flats.yaml"), "seen")
    (user.root / "flats.yaml").write_text(theirs := text_of(user) + "# from an editor\n", encoding="utf-8")
    for change in ({"cell-0-0": "1"}, {"action": "undo"}):
        refused = user.post("/d/flats.yaml", change, seen=seen)
        assert refused.status_code == 409 and "changed in another tab or program" in words(refused)
    assert not user.edit("flats.yaml", action="undo").json["can_undo"]
    assert text_of(user) == theirs


def test_renaming_a_criterion_follows_it_everywhere(user):
    user.edit("flats.yaml", {"criterion-1-name": "Rent per room", "cost": "Rent"})
    user.edit("flats.yaml", {"-first": "Rent per room", "-second": "Light"}, action="add-known")
    user.edit("flats.yaml", {"-criterion": "Rent", "-test": ">", "-level": "1200"}, action="add-deal-breaker")
    assert "since Cost &gt; 1200" in user.edit("flats.yaml", {"criterion-0-name": "Cost"}).json["outlook"]
    content = content_of(user)
    assert content["known"] == ["Cost > Light", "Rent per room > Light"]
    assert (content["cost"], content["options"]["Canal"]["Cost"]) == ("Cost", "950")
    assert all(
        comment in text_of(user) for comment in ("# each month", "# ground floor", "# agreed with Sam")
    )


def test_turning_a_criterion_round_swaps_its_range(user):
    user.edit("flats.yaml", {"criterion-0-scale": "higher"})
    assert weighup.load(user.root / "flats.yaml").reading["directions"]["Rent"] == "higher"
    assert [content_of(user)["criteria"]["Rent"][end] for end in ("worst", "best")] == ["800", "1500"]
    user.edit("flats.yaml", {"criterion-0-worst": "", "criterion-0-best": ""})
    assert weighup.load(user.root / "flats.yaml").reading["directions"]["Rent"] == "higher"


def test_a_tree_is_built_and_taken_apart(user):
    user.edit("flats.yaml", {"criterion-1-branch": "Home / Inside"})
    user.edit("flats.yaml", {"criterion-2-branch": "home"})
    user.edit("flats.yaml", {"branch-0-name": "Comfort", "branch-0-description": "All but money"})
    parts = weighup.Interview(user.root / "flats.yaml").result().subtotals
    assert (parts["Comfort"].criteria, parts["Inside"].criteria) == (("Area", "Light"), ("Area",))
    assert parts["Comfort"].description == "All but money"
    user.edit("flats.yaml", {"criterion-1-branch": "", "criterion-2-branch": ""})
    assert list(content_of(user)["criteria"]) == ["Rent", "Area", "Light"]
    assert "# The agent's own figures." in text_of(user)


def test_a_blank_decision_is_filled_in_and_its_faults_point_at_their_cells(user):
    name = user.post("/new", way="blank").request.path.split("/")[2]
    assert "Not ready yet" in words(user.get(f"/d/{name}/questions"))
    reply = user.edit(name, {"cell-0-0": "3", "cell-0-1": "cheap", "cell-1-0": "5", "cell-1-1": "2"}).json
    assert reply["faulty"] == ["cell-0-1"] and "cheap" in text_of(user, name)
    user.edit(name, {"cell-1-1": "dear", "option-0": "Bus"})
    user.edit(name, {"criterion-1-scale": "labels"})
    assert "Worth asking" in user.edit(name, {"criterion-1-labels": "dear\ncheap"}).json["outlook"]


@pytest.mark.parametrize(
    "change",
    [
        {"option-0": "old TOWN"},
        {"option-0": " "},
        {"criterion-0-name": "Area"},
        {"criterion-0-branch": "Area"},
        {"cell-9-0": "1"},
        {"cell-0-0": "{oops"},
        {"criterion-0-scale": "x"},
        {"action": "remove-option-7"},
    ],
)
def test_what_cannot_be_written_is_refused(user, change):
    assert user.edit("flats.yaml", change).status_code == 400
    assert text_of(user) == FLATS


def test_the_whole_form_saves_without_a_script(user):
    page = user.get("/d/flats.yaml")
    fields = {name: value_of(page, name) for name in ("seen", "title", "option-0", "cell-0-0", "cell-1-1")}
    user.post("/d/flats.yaml", fields | {"option-0": "Dock", "cell-0-0": "900", "action": "add-option"})
    assert "Dock: {Rent: 900" in text_of(user) and "Option 4" in text_of(user)
    assert "Area: 61 (58, 66)" in text_of(user)


def test_a_file_laid_over_a_sheet_is_edited_only_once_it_stands_alone(user):
    sheet = "Name,A,B\n,max,max\nx,1,4\ny,3,2\n"
    (user.root / "data.csv").write_text(sheet)
    (user.root / "top.yaml").write_text("# Mine.\nfrom: data.csv\nknown: [A > B]  # sure\n")
    assert user.edit("top.yaml", {"cell-0-0": "2"}).status_code == 400
    (user.root / "data.csv").write_text(sheet := sheet.replace("y,", "zebra,"))
    assert "zebra" in words(user.get("/d/top.yaml"))
    user.edit("top.yaml", action="stand-alone")
    user.edit("top.yaml", {"cell-0-0": "2"})
    assert content_of(user, "top.yaml")["options"]["x"]["A"] == "2"
    assert "# Mine." in text_of(user, "top.yaml") and "# sure" in text_of(user, "top.yaml")
    assert (user.root / "data.csv").read_text() == sheet


def test_a_diagram_is_solved_ticked_worded_and_given_findings(user):
    (user.root / "u.yaml").write_text(UMBRELLA)
    page = user.get("/d/u.yaml")
    assert "The best strategy" in words(page) and "data:image/svg" in page.text
    assert "Nothing is left to ask about" in words(page)
    assert "Worth asking" in user.edit("u.yaml", {"ask-0": "yes"}).json["outlook"]
    user.edit("u.yaml", {"phrase-2-0": "You carry an umbrella."})
    assert weighup.load(user.root / "u.yaml").unknowns == ("Comfort: dry, take",)
    assert "You carry an umbrella." in words(user.get("/d/u.yaml/questions"))
    answered(user.client, "/d/u.yaml/questions", most=1)
    user.edit("u.yaml", {"finding-1": "poor"})
    answered(user.client, "/d/u.yaml/questions", most=1)
    assert "Already known: Forecast is poor" in words(user.get("/d/u.yaml/result"))
    user.edit("u.yaml", {"finding-1": ""})
    assert "Already known" not in words(user.get("/d/u.yaml/result"))
    user.edit("u.yaml", {"utility-0-asked": ""})
    assert weighup.solve(user.root / "u.yaml").value == pytest.approx(0.56 * 100 + 0.14 * 60 + 0.24 * 70)
    assert weighup.load(user.root / "u.yaml").unknowns == ()


def test_a_health_model_takes_a_persons_age_and_fixed_states(user):
    user.post("/new", way="anticoagulation")
    name = "anticoagulation.yaml"
    user.edit(name, {"parameter-0": "62", "utility-0-asked": "", "utility-1-description": "A weak hand."})
    problem = weighup.load(user.root / name)
    assert "Daily medicine" not in problem.unknowns and problem._core.parameters["age"].value == 62
    assert "A weak hand." in text_of(user, name) and "# From benchmarks" in text_of(user, name)
    assert user.edit(name, {"parameter-0": "20"}).json["faulty"] == ["parameter-0"]


def test_deleting_a_decision_can_be_undone_with_its_answers_and_links(user):
    answered(user.client, "/d/flats.yaml/questions", most=2)
    link = value_of(user.post("/d/flats.yaml/committee", action="invite", names="Ann"), "link-2")
    answers = (user.root / "flats-answers" / "me.json").read_bytes()
    home = user.post("/d/flats.yaml/delete")
    assert "is in the bin" in words(home) and sorted(path.name for path in user.root.iterdir()) == [
        ".weighup"
    ]
    assert user.get(link).status_code == 404
    (key,) = user.bench.memory.read().bin
    (user.root / "flats.yaml").write_text("criteria: {}")
    assert user.post(f"/bin/{key}/restore").status_code == 400
    (user.root / "flats.yaml").unlink()
    user.post(f"/bin/{key}/restore")
    assert text_of(user) == FLATS and (user.root / "flats-answers" / "me.json").read_bytes() == answers
    assert user.get(link).status_code == 200


def test_a_deletion_is_restored_only_to_its_own_decision(user):
    user.post("/d/flats.yaml/committee", action="invite", names="Ann")
    user.post("/d/flats.yaml/committee", action="remove", file="Ann.json")
    user.post("/d/flats.yaml/delete")
    assert user.drop("flats.yaml", FLATS).request.path == "/d/flats-2.yaml"
    member, decision = user.bench.memory.read().bin
    assert "Restore that decision first" in words(user.post(f"/bin/{member}/restore"))
    user.post(f"/bin/{decision}/restore")
    user.post(f"/bin/{member}/restore")
    assert (user.root / "flats-answers" / "Ann.json").exists()


def test_a_file_that_is_not_yaml_is_explained_and_can_be_deleted(user):
    (user.root / "flats.yaml").write_text("criteria: [a\n")
    assert [user.get("/d/flats.yaml").status_code for _ in range(2)] == [200, 200]
    assert "is in the bin" in words(user.post("/d/flats.yaml/delete"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_in_any_encoding_is_listed_and_keeps_its_text_and_mode(user, encoding):
    path, text = user.root / "flats.yaml", FLATS.replace("Flats", "Wohnungen für Jörg")
    path.write_bytes(text.encode(encoding))
    path.chmod(0o640)
    assert "Wohnungen für Jörg" in words(user.get("/"))
    user.edit("flats.yaml", {"cell-0-0": "900"})
    assert text_of(user) == ("\ufeff" if encoding == "utf-8-sig" else "") + text.replace("950", "900")
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_file_on_one_line_is_listed(user):
    (user.root / "line.yaml").write_text(json.dumps(content_of(user)))
    assert "/d/line.yaml" in user.get("/").text


def test_undoing_a_parameter_takes_it_back_from_the_answers_too(user):
    user.post("/new", way="anticoagulation")
    name = "anticoagulation.yaml"
    content = weighup.load(user.root / name).to_dict()
    del content["parameters"]["age"]["offer"]  # or only its default would change
    (user.root / name).write_text(json.dumps(content))
    user.edit(name, {"parameter-0": "62"})
    assert weighup.load(user.root / name).to_dict()["set"] == {"age": "62"}
    answered(user.client, f"/d/{name}/questions", most=1)
    user.edit(name, action="undo")
    answered(user.client, f"/d/{name}/questions", most=1)
    saved = json.loads((user.root / "anticoagulation-answers" / "me.json").read_bytes())
    assert len(saved["answers"]) == 2 and not saved["problem"].get("set")


def test_clearing_one_statement_and_editing_a_later_one_changes_just_those(user):
    criteria = "criteria: {A: {worst: 0, best: 9}, B: {worst: 0, best: 9}, C: {worst: 0, best: 9}}\n"
    options = "options: {x: {A: 1, B: 5, C: 2}, y: {A: 5, B: 1, C: 7}}\n"
    (user.root / "three.yaml").write_text(f"{criteria}{options}known: [A > B, A > C, B > C]\n")
    user.edit("three.yaml", {"known-0": "", "known-1": "C < A"})
    assert weighup.load(user.root / "three.yaml").to_dict()["known"] == ["C < A", "B > C"]
