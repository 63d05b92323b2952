import json

import pytest
from support import core, revised, run

import weighup
from weighup import InputError
from weighup.examples import paths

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


def test_an_unknown_from_0_to_1_among_larger_utilities_is_pointed_out():
    def notes(fixed, elicit, cell="dry"):
        utilities = {"U": {"given": "Take", "values": {"yes": cell, "no": fixed}}}
        outcomes = {"best": {"description": "Best", "utility": 100}, "worst": "Worst"}
        content = {"nodes": {"Take": {"decision": ["yes", "no"]}}, "utilities": utilities}
        return " ".join(weighup.from_dict(content | {"elicit": {"dry": elicit}, "outcomes": outcomes}).notes)

    assert "Only utilities from 0 to 1 are allowed for 'dry'" in notes(70, {})
    assert not notes(70, {"low": 0, "high": 100}) and not notes(0.7, {}) and not notes(70, {}, "100 * dry")
