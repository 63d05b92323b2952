import json

import numpy as np
import openpyxl
import pytest
from support import (
    ELICIT,
    LOTTERIES,
    core,
    finished,
    one_decision,
    run,
    scores,
    straight,
    truthful,
    undominated,
)

import weighup
from weighup.groups import pooling

LEVELS = [[100, 0], [0, 100], [45, 45]]
SPECIALISTS = {"one": [0.9, 0.1], "two": [0.85, 0.15], "three": [0.1, 0.9]}


def person(weights):
    return truthful({f"criterion {k}": lambda level, w=w: w * level for k, w in enumerate(weights, 1)})


def interviewed(problem, weights, questions=8, **settings):
    interview = weighup.Interview(problem, goal="measure", max_questions=questions, max_loss=0, **settings)
    finished(interview, person(weights))
    return interview


@pytest.fixture(scope="module")
def specialists():
    problem = straight(LEVELS)
    return {name: interviewed(problem, weights) for name, weights in SPECIALISTS.items()}


def saved(interviews, folder):
    for name, interview in interviews.items():
        interview.save(folder / f"{name}.json")
    return [f"{name}.json" for name in interviews]


def test_the_mean_and_the_worst_off_pick_what_the_true_weights_do(specialists):
    team = weighup.group(specialists)
    assert (team.best, team.fairest) == ("option 1", "option 3")
    assert team.values["option 1"] == pytest.approx(np.mean([0.9, 0.85, 0.1]), abs=0.03)
    assert team.chance_best > 0.9
    assert {name: each["best"] for name, each in team.members.items()} == {
        "one": "option 1",
        "two": "option 1",
        "three": "option 2",
    }
    assert team.members["three"]["loss"] == pytest.approx(0.8, abs=0.06)
    assert team.members["one"]["loss"] == 0
    assert [each["verdict"] for each in team.members.values()] == ["agree", "agree", "disagree"]


def test_the_mean_can_be_checked_against_the_members_own_results(specialists):
    team = weighup.group(specialists, say={"THREE": 3})
    own = np.array([[each.result().values[name] for name in team.values] for each in specialists.values()])
    assert list(team.values.values()) == pytest.approx(np.average(own, axis=0, weights=[1, 1, 3]), abs=1e-5)
    assert team.best == "option 2"
    assert team.members["three"]["best_without"] == "option 1"


def test_the_order_of_members_changes_no_value(specialists):
    forwards, backwards = weighup.group(specialists), weighup.group(dict(reversed(specialists.items())))
    assert backwards.values == pytest.approx(forwards.values)
    assert backwards.chance_best == pytest.approx(forwards.chance_best, abs=0.02)


def test_disagreement_is_told_apart_from_not_being_asked(specialists):
    problem = specialists["one"].problem
    assert weighup.group(specialists).differences["criterion 1"]["verdict"] == "disagree"
    alike = weighup.group([specialists["one"], specialists["two"]])
    assert alike.differences["criterion 1"]["verdict"] == "agree"
    silent = weighup.group([specialists["one"], weighup.Interview(problem, name="late")])
    assert silent.differences["criterion 1"]["verdict"] == "not asked"
    assert silent.members["late"]["verdict"] == "not asked"
    assert silent.next_member == "late"
    assert "No answers yet from late" in repr(silent)


def test_a_large_group_is_not_sure_before_it_has_answered():
    problem = straight([[100, 0], [0, 80]])
    alone = weighup.Interview(problem).result().chance_best
    team = weighup.group([], problem=problem, waiting=[f"member {k}" for k in range(40)])
    assert alone < team.chance_best < 0.8  # forty independent people would give 90%
    assert "before any answers" in repr(team)


def test_pooling_matches_a_normal_model_worked_by_hand(monkeypatch):
    monkeypatch.setattr(pooling, "COMMON_SHARES", (0.5,))
    readings, noises, says = np.array([1.5, 0.3, -0.4]), np.array([0.2, 1.0, 4.0]), np.array([0.5, 0.3, 0.2])
    variances = noises / (1 + noises)
    means = readings / (1 + noises)
    members = [pooling.Moments(m[None], v[None], np.eye(1)) for m, v in zip(means, variances, strict=True)]
    random = np.random.default_rng(0)
    independent = says @ random.normal(means[:, None], np.sqrt(variances)[:, None], (3, 40_000))
    places = pooling.pooled(members, says, independent[None], random).places
    covariance = np.linalg.inv(np.linalg.inv(0.5 + 0.5 * np.eye(3)) + np.diag(1 / noises))
    assert places.mean() == pytest.approx(says @ covariance @ (readings / noises), abs=0.01)
    assert places.var() == pytest.approx(says @ covariance @ says, rel=0.03)


def test_a_mean_that_moved_without_narrowing_is_not_multiplied_by_the_members():
    random = np.random.default_rng(0)
    places = [random.normal(1.5, 1.0, (1, 4000)) for _ in range(15)]
    found = pooling.pooled(
        list(map(pooling.Moments.of, places)), np.full(15, 1 / 15), np.mean(places, 0), random
    )
    assert 1.5 <= found.places.mean() < 2.5


def test_asking_for_the_group_takes_fewer_questions_and_finds_its_best():
    random = np.random.default_rng(3)
    levels = undominated(8, 6, random)
    problem = scores(levels)
    weights = {f"member {k}": random.dirichlet([4, 3, 1, 1, 1, 1]) for k in range(5)}
    team, asked = weighup.group([], problem=problem, waiting=weights), 0
    while name := team.next_member:
        interview = team.interview(name)
        before = len(interview.answers)
        finished(interview, person(weights[name]))
        assert len(interview.answers) > before and interview.result().reason == "group"
        asked += len(interview.answers) - before
        team = team.including(interview)
    alone = [weighup.Interview(problem) for _ in weights]
    for interview, own in zip(alone, weights.values(), strict=True):
        finished(interview, person(own))
    assert asked < 0.7 * sum(len(each.answers) for each in alone)
    values = levels @ np.mean(list(weights.values()), axis=0)
    assert values[int(team.best.split()[1]) - 1] > values.max() - 2


def test_a_members_interview_can_be_undone_saved_and_finished_alone(specialists, folder):
    interview = weighup.group(specialists, waiting="four").interview("four")
    first = interview.ask()
    interview.answer(first, "a")
    interview.undo()
    assert interview.ask() == first
    finished(interview, person([0.5, 0.5]))
    interview.save("four.json")
    resumed = weighup.Interview.resume("four.json")
    assert (resumed.name, resumed.answers) == ("four", interview.answers)
    assert resumed.result().reason != "group"


def test_a_diagrams_group_is_solved_at_its_mean_utilities():
    problem = one_decision(LOTTERIES, ELICIT)
    members = {name: weighup.Interview(problem, seed=seed) for seed, name in enumerate("abc")}
    for interview, answer in zip(members.values(), "aba", strict=True):
        for _ in range(3):
            interview.answer(interview.ask() or interview.candidates(1)[0][0], answer)
    team = weighup.group(members)
    results = [each.result() for each in members.values()]
    means = {name: np.mean([each.estimates[name].mean for each in results]) for name in results[0].estimates}
    solved = [(means["u"] + means["v"]) / 2, means["w"]]
    assert list(team.values.values()) == pytest.approx(sorted(solved, reverse=True), abs=1e-4)
    assert [each["best"] for each in team.members.values()] == [each.best for each in results]
    assert "same best and worst outcomes" in repr(team)


def test_the_command_names_members_by_their_files(specialists, folder):
    found = json.loads(run("group", *saved(specialists, folder), "--json").stdout)
    assert found["best"] == "option 1"
    assert found["members"]["three"]["best"] == "option 2"
    assert found["members"] == json.loads(run("group", folder, "--json").stdout)["members"]


def test_asking_from_the_command_line_keeps_the_members_name_and_file(specialists, folder):
    saved(specialists, folder)
    specialists["one"].problem.save("problem.yaml")
    for _ in range(2):
        done = run("ask", "problem.yaml", "--save", "four.json", "--group", ".", "--json", answers="a\n" * 9)
        assert json.loads(done.stdout)["reason"] == "group"
    assert json.loads(run("group", ".", "--json").stdout)["members"]["four"]["answered"] >= 2


def test_other_versions_are_refused_by_name_until_the_problem_is_named(specialists, folder):
    files = saved(specialists, folder)
    interviewed(straight([*LEVELS, [90, 90]]), [0.5, 0.5], 2).save("late.json")
    refused = run("group", *files, "late.json")
    assert refused.exit_code == 2
    assert all(
        text in refused.stderr for text in ("different versions", "late.json", "one.json", "--problem")
    )
    found = json.loads(run("group", *files, "late.json", "--problem", "late.json", "--json").stdout)
    assert found["best"] == "option 4"
    assert found["members"]["one"]["answered"] == 8


def test_another_problem_is_refused_by_name(specialists, folder):
    other = weighup.Interview("laptop")
    other.answer(other.ask(), "a")
    other.save("stray.json")
    refused = run("group", *saved(specialists, folder), "stray.json")
    assert refused.exit_code == 2 and "stray.json: is about another problem" in refused.stderr


def test_members_may_differ_in_their_prior_but_not_in_their_parameters():
    young, old = (weighup.Interview(weighup.load("prenatal", parameters={"age": age})) for age in (25, 40))
    with pytest.raises(weighup.InputError, match="different versions"):
        weighup.group([young, old])
    assert len(weighup.group([young, old], parameters={"age": 30}).members) == 2
    problem = scores(LEVELS)
    prior = weighup.learn(problem, np.random.default_rng(0).dirichlet([20, 2], 40))
    team = weighup.group(
        {"led": weighup.Interview(problem, prior=prior), "plain": weighup.Interview(problem)}
    )
    assert team.members["led"]["values"]["option 1"] > team.members["plain"]["values"]["option 1"] + 0.2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one.json", "one.json"], "give each member once"),
        (["one.json", "--say", "on=2"], "did you mean 'one'"),
        (["one.json", "--say", "one=0"], "above 0"),
        (["one.json", "--say", "one=nan"], "above 0"),
        (["one.json", "--say", "one=1e308"], "up to"),
        (["one.json", "--classic"], "--problem"),
        (["missing.json"], "missing.json"),
        (["one.json", "-o", "two.json"], "holds answers"),
    ],
)
def test_bad_input_is_named(specialists, folder, arguments, message):
    saved(specialists, folder)
    done = run("group", *arguments)
    assert done.exit_code == 2 and message in done.stderr


def test_the_report_holds_everyones_answers_and_the_same_numbers(folder):
    parts = {"A": {"better": "higher"}, "B": {"better": "higher"}}
    levels = {"x": [2, 1, 5], "y": [5, 4, 3], "z": [8, 5, 6]}
    content = {
        "cost": "Price",
        "criteria": {"Price": {"worst": 9, "best": 1}, "Quality": {"parts": parts}},
        "options": {name: dict(zip(["Price", "A", "B"], row, strict=True)) for name, row in levels.items()},
    }
    members = [weighup.Interview(weighup.from_dict(content), name=name) for name in ("<b>Ann</b>", "=Ben")]
    for interview, answer in zip(members, "ab", strict=True):
        interview.answer(interview.ask(), answer, reason=f"because of {answer}")
    team = weighup.group(members)
    found = team.to_dict()
    for option, value in team.values.items():
        assert sum(part["options"][option] for part in found["subtotals"].values()) == pytest.approx(
            value, abs=1e-5
        )
    assert found["frontier"]["x"]["on_frontier"]
    report = weighup.report(team, language="de")
    report.save("team.html")
    page = (folder / "team.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Antworten von &lt;b&gt;Ann", "because of b", "Die Mitglieder"))
    weighup.report(team).save("team.xlsx")
    book = openpyxl.load_workbook("team.xlsx")
    rows = list(book["The options"].values)[1:]
    assert {row[0]: row[1] for row in rows} == pytest.approx(team.values)
    assert all(cell.data_type != "f" for row in book["The members"] for cell in row)


def test_members_who_list_the_criteria_in_another_order_keep_their_own_values(specialists):
    content = core(specialists["one"].problem).document
    turned = weighup.from_dict({**content, "criteria": dict(reversed(content["criteria"].items()))})
    two = interviewed(turned, SPECIALISTS["two"])
    team = weighup.group({"one": specialists["one"], "two": two})
    assert team.members["two"]["values"] == pytest.approx(two.result().values, abs=0.02)
    assert team.best == "option 1"


def test_a_members_own_prior_is_not_taken_for_everyones():
    problem = scores(LEVELS)
    prior = weighup.learn(problem, np.random.default_rng(0).dirichlet([80, 30], 400))
    members = {"led": weighup.Interview(problem, prior=prior), "plain": weighup.Interview(problem)}
    first, last = (weighup.group(each, waiting="late") for each in (members, dict(reversed(members.items()))))
    assert first.chance_best == pytest.approx(last.chance_best, abs=0.02)
    assert first.members["late"]["values"] == pytest.approx(first.members["plain"]["values"], abs=0.01)
    assert weighup.report(first).to_frames()["Each member's own settings"]["prior"].tolist() == [
        "learned",
        "broad",
        "broad",
    ]


def test_parameters_count_before_anyone_has_answered():
    team = weighup.group([], problem="prenatal", parameters={"age": 44}, waiting=["Ann", "ANN"])
    assert core(team.problem).parameters["age"].value == 44
    assert list(team.members) == ["Ann"]


def test_a_folder_neither_loses_nor_doubles_a_member_unnoticed(specialists, folder):
    saved(specialists, folder)
    assert "very same answers" not in repr(weighup.group(folder))
    (folder / "one again.JSON").write_bytes((folder / "one.json").read_bytes())
    assert "one again and one have the very same answers" in repr(weighup.group(folder))
    (folder / "two.json").write_text("")
    with pytest.raises(weighup.InputError, match=r"two\.json: is empty"):
        weighup.group(folder)


def test_a_papers_method_does_not_make_another_version():
    interview = weighup.Interview("laptop", method="valkenhoef")
    interview.answer(interview.ask(), "a")
    digest = weighup.group([weighup.Interview("laptop")]).to_dict()["version"]["digest"]
    assert weighup.group([interview]).to_dict()["version"]["digest"] == digest
    assert "another version" not in repr(weighup.report(interview))


def test_the_lowest_value_is_never_above_a_members_own(specialists):
    found = weighup.group([specialists["one"]]).to_dict()
    assert found["fairest"]["values"] == pytest.approx(found["values"], abs=1e-6)


def test_a_tie_is_said_to_fall_by_lot():
    team = weighup.group([], problem=straight([[60, 50], [60, 50], [0, 70]]), waiting=["Ann", "Ben"])
    assert "drawn by lot" in repr(team)


def test_the_groups_choice_is_on_its_frontier():
    criteria = {"Price": {"worst": 100, "best": 0}, **{name: {"worst": 0, "best": 100} for name in "AB"}}
    levels = {"x": [50, 100, 0], "y": [50, 0, 100], "z": [40, 0, 0]}
    options = {name: dict(zip(criteria, row, strict=True)) for name, row in levels.items()}
    problem = weighup.from_dict({"classic": True, "cost": "Price", "criteria": criteria, "options": options})
    members = {}
    for name, (price, a, b) in {"thrifty": (0.8, 0.19, 0.01), "keen": (0.05, 0.28, 0.67)}.items():
        members[name] = weighup.Interview(problem, goal="measure", max_questions=16, max_loss=0)
        worths = {"Price": lambda x, w=price: -w * x, "A": lambda x, w=a: w * x, "B": lambda x, w=b: w * x}
        finished(members[name], truthful(worths))
    found = weighup.group(members).to_dict()
    assert found["best"] == "y"
    assert found["frontier"]["y"]["on_frontier"]


def test_the_report_says_how_far_the_mean_weights_can_move(specialists):
    team = weighup.group(specialists)
    report = weighup.report(team)
    frames = report.to_frames()
    row = frames["How far each weight can move"].set_index("Criterion").loc["criterion 1"]
    assert row["Weight"] == pytest.approx(team.differences["criterion 1"]["mean"])
    assert (row["Switches below"], row["Best below"]) == (pytest.approx(0.5, abs=1e-4), "option 2")
    assert "The criteria" in frames
    opening = next(block for block in report.blocks() if block.title == "What would change it")
    assert "option 2 comes first if the weight" in " ".join(opening.sentences)


def test_the_report_says_how_far_the_mean_utilities_can_move():
    problem = one_decision(LOTTERIES, ELICIT)
    members = {name: weighup.Interview(problem) for name in "ab"}
    for answer, interview in members.items():
        interview.answer(interview.ask(), answer)
    team = weighup.group(members, say={"a": 3})
    means = {name: each["mean"] for name, each in team.differences.items()}
    row = weighup.report(team).to_frames()["Switching points"].set_index("Utility").loc["w"]
    assert row["Mean"] == pytest.approx(means["w"])
    assert row["Switches above"] == pytest.approx((means["u"] + means["v"]) / 2, abs=1e-4)


def test_a_stated_weight_is_not_credited_to_the_members():
    problem = straight([[100, 0, 20], [0, 100, 30]], known=["criterion 3 = 20%"])
    team = weighup.group([interviewed(problem, [0.4, 0.4, 0.2], 2, seed=seed) for seed in (1, 2)])
    findings = weighup.report(team).to_frames()["Where they differ"].set_index("Name")["Finding"]
    assert findings["criterion 3"] == "stated"


def test_members_names_change_no_chance():
    problem = scores([[90, 10, 40], [10, 90, 40], [45, 45, 60]])
    members = [interviewed(problem, weights, 2) for weights in ([0.5, 0.3, 0.2], [0.3, 0.5, 0.2])]
    one, other = (weighup.group({name: members[0], "Bo": members[1]}) for name in ("me", "Organiser"))
    assert 0.1 < one.chance_best < 0.95
    assert one.chance_best == other.chance_best


def test_members_with_the_same_answers_have_independent_samples():
    problem = scores([[90, 10], [10, 90]])
    team = weighup.group({name: weighup.Interview(problem) for name in "ab"})
    first, second = (member.samples(2000)[0] for member in team._conclusions.group.members)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.1
