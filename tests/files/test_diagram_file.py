import json
from unittest.mock import patch

import pytest
from support import core, revised, run

import weighup
from weighup import InputError
from weighup.examples import paths
from weighup.files.faults import Faults
from weighup.files.problems import build_problem
from weighup.files.saving import save_interview
from weighup.files.yaml_text import parse_document
from weighup.interview import Interview
from weighup.methods import settings_for
from weighup.study.study import Study

PICNIC = paths()["picnic"].read_text(encoding="utf-8")
MEANS = {
    "porch in sun": 0.9,
    "porch in rain": 0.2,
    "house in sun": 0.4,
    "house in rain": 0.5,
    "after paying": 0.99,
}


def test_given_utilities_give_the_value_worked_by_hand():
    flags = [f"--set={name}={value}" for name, value in MEANS.items()]
    found = json.loads(run("solve", "picnic", *flags, "--set", "rain=40%", "--json").stdout)
    assert found["value"] == pytest.approx(
        0.99 * (0.42 + (0.12 * 0.9 + 0.12 * 0.2) + (0.06 * 0.4 + 0.22 * 0.5))
    )
    assert found["strategy"] == (
        "buy the forecast; if the forecast is mixed, then use the porch; "
        "if the forecast is poor, then use the house; otherwise use the garden"
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("chance: {wet: rain, dry: rest}", "given: Place\n    chance: {any: dry}", "cycle: .*Weather"),
        (
            "fine: 70%",
            "fine: 60%",
            "line 1\\d: nodes > Forecast: for 'buy the forecast, dry', the chances sum to 0.9",
        ),
        (
            "      any, wet: {fine: 15%, mixed: 30%, poor: 55%}\n",
            "",
            "for 'buy the forecast, wet', there is no row",
        ),
        ("      house, wet: house in rain\n", "", "Party: for 'house, wet', there is no row"),
        ("observes: [Forecast]", "observes: [Weather]", "'Buy' and 'Place' have no order"),
        ("observes: [Forecast]", "observes: [Forcast]", "did you mean 'Forecast'"),
        ("any, wet:", "any, wett:", "line 20.*did you mean 'wet'"),
        ("any, wet:", "any, wet, x:", "more states than there are parents"),
        ("skip the forecast: missing", "any: missing", "never used"),
        ("porch, dry: porch in sun", "porch, dry: porch in son", "did you mean 'porch in sun'"),
        (
            "observes: [Forecast]",
            "observes: [Forecast]\n    forbidden: {garden: Weather = wet}",
            "known by then",
        ),
        ("default: 35%", "default: 35", "covers 0 to 1"),
        ("mean: 0.8,", "mean: 80,", "needs a mean from 0 to 1"),
        ("garden, dry: 1", "garden, dry: 0.9", "gambles need a best outcome"),
        ("known:", "known:\n  - porch in rain > porch in sun", "cycle"),
        ("known:", "set: {rian: 0.2}\nknown:", "did you mean 'rain'"),
        (
            "known:",
            "prior: {correlations: [[porch in sun, house in sun, house in rain, -0.9]]}\nknown:",
            "semi-definite",
        ),
    ],
)
def test_a_fault_names_the_node_or_row(folder, old, new, message):
    assert old in PICNIC
    (folder / "d.yaml").write_text(PICNIC.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"d.yaml.*{message}"):
        weighup.load("d.yaml")


def test_a_row_that_cannot_be_reached_may_be_missing_or_wrong():
    nodes = {
        "A": {"states": ["x", "y", "z"], "is": "x"},
        "B": {
            "given": "A",
            "states": ["u", "v", "w"],
            "chance": {"x": [0.333, 0.333, 0.333], "y": [0, 0, 0]},
        },
    }
    content = {"nodes": nodes, "utilities": {"U": {"given": "B", "values": {"u or v": 3, "otherwise": 0}}}}
    assert weighup.solve(weighup.from_dict(content)).value == pytest.approx(2)


def test_ask_makes_an_unknown_for_each_possible_outcome():
    utilities = {"U": {"given": ["Forecast", "Buy"], "values": {"fine": 1, "poor": 0, "otherwise": "ask"}}}
    problem = revised("picnic", utilities=utilities, elicit=None, known=None)
    assert problem.unknowns == ("missing, skip the forecast", "mixed, buy the forecast")


@pytest.mark.parametrize(("age", "one_in"), [(35, 187), (39, (88 * 51) ** 0.5), (44, 16)])
def test_prenatal_follows_its_sources(age, one_in):
    network = core(weighup.load("prenatal", parameters={"age": age})).decision.network
    assert 1 / network.chances(("Baby",))[1] == pytest.approx(one_in)
    joint = network.chances(("Test", "Baby", "Pregnancy"))[0]
    assert joint[:, 1] / joint.sum(axis=1) == pytest.approx([0.0179, 0.43])
    assert network.chances(("Test done", "Baby", "Pregnancy", "Result", "Later birth")).size == 108


def test_a_parameter_selects_figures():
    network = core(weighup.load("prenatal", parameters={"figures": 1995})).decision.network
    assert network.nodes["Miscarriage from the test"].chances.table[1].min() == pytest.approx(0.0075)


def umbrella(values, elicit=None, **other_nodes):
    utilities = {"U": {"given": "Take", "values": dict(zip(("yes", "no"), values, strict=True))}}
    return {
        "nodes": {"Take": {"decision": ["yes", "no"]}},
        "utilities": utilities | other_nodes,
        "elicit": {"dry": elicit} if "dry" in str(values) else {},
        "outcomes": {"best": {"description": "Best", "utility": 100}, "worst": "Worst"},
    }


COST = {"given": "Take", "values": {"yes": -40, "no": 0}}


@pytest.mark.parametrize(
    "content",
    [
        umbrella(["dry", 70]),
        umbrella(["dry", 70], {"low": 0}),
        umbrella(["-dry", -70]),
        umbrella(["ask", 70]),
        umbrella(["dry", "wet"]) | {"elicit": {"dry": {}, "wet": {"high": 100}}},
        umbrella(["dry", "normal(70, 5)"]),
        umbrella(["dry", 0], Cost=COST),
        umbrella(["dry", 70], Total={"is": "U / 100"}),
    ],
)
def test_an_unknown_left_at_0_to_1_among_larger_utilities_is_refused(content):
    with pytest.raises(InputError, match=r"would run from 0 to 1, .*as in .*\{low: -?\d+, high: \d+\}"):
        weighup.from_dict(content)


@pytest.mark.parametrize(
    "content",
    [
        umbrella(["dry", 70], {"low": 0, "high": 100}),
        umbrella(["dry", 70], {"low": 0, "high": 1}),
        umbrella(["dry", 0.7]),
        umbrella(["100 * dry", 70]),
        umbrella(["dry", 0], Cost=COST, Total={"is": "100 * U + Cost"}),
        umbrella(["dry", 70]) | {"set": {"dry": 50}},
    ],
)
def test_a_range_that_is_stated_or_on_the_scale_is_taken(content):
    assert not weighup.from_dict(content).notes


def test_the_range_that_a_refusal_advises_mends_it():
    with pytest.raises(InputError) as refusal:
        weighup.from_dict(umbrella(["ask", 70]))
    advice = str(refusal.value).split("as in ")[1].split(". If")[0]
    assert weighup.from_dict(umbrella(["ask", 70]) | {"elicit": parse_document(advice, "")}).unknowns


def test_a_stored_problem_with_an_unknown_off_the_scale_goes_on_with_a_warning(tmp_path):
    content = umbrella(["dry", 70])
    stored = build_problem(content, Faults(""))
    save_interview(Interview(stored, settings_for(stored, {})), tmp_path / "old.json")
    assert "result may be wrong" in weighup.Interview.resume(tmp_path / "old.json").problem.notes[0]
    database = str(tmp_path / "study.db")
    with pytest.raises(InputError, match="would run from 0 to 1"):
        Study.start(database, stored, {})
    with patch("weighup.files.problems.refuse_unsettled"):  # as release 0.1.0 began it
        Study.start(database, stored, {})
    assert Study.start(database, stored, {}).problem.document == content


def test_rows_can_be_laid_over_those_of_a_node_whose_parents_list_no_states(tmp_path):
    (tmp_path / "base.yaml").write_text(
        "nodes: {Sky: {chance: {wet: 0.3, dry: 0.7}}, Go: {decision: [out, in]}}\n"
        "utilities: {U: {given: Sky, values: {wet: 1, dry: 2}}}\n"
    )
    (tmp_path / "top.yaml").write_text("from: base.yaml\nutilities: {U: {values: {dry: 5}}}\n")
    assert json.loads(run("solve", str(tmp_path / "top.yaml"), "--json").stdout)["value"] == pytest.approx(
        3.8
    )
