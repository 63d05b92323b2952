"""Problems of health states: their files, their prior and their two doubts."""

import numpy as np
import pytest
from health_problems import STROKE, counting, health
from scipy.stats import norm
from support import core, finished, run

import weighup


def people_of(problem, size=20_000):
    drawn = core(problem).draw(size, np.random.default_rng(0))
    return dict(zip(core(problem).decision.unknowns, drawn, strict=True))


def test_the_prior_piles_up_and_is_correlated_within_a_person():
    people = people_of(health())
    stroke = people["Stroke"]
    for pile in (-1, 0, 1):
        at, beside = (
            np.mean(np.abs(stroke - level) < 0.015) for level in (pile, pile - 0.3 * np.sign(pile - 0.5))
        )
        assert at > 0.04 and at > 3 * beside
    assert 0.1 < np.mean(stroke < -0.02) < 0.3
    assert 0.3 < np.corrcoef(stroke, people["Mild stroke"])[0, 1] < 0.6


@pytest.mark.parametrize(("mean", "deviation"), [(0.987, 0.01), (0.76, 0.2), (0.1, 0.4), (-0.5, 0.3)])
def test_stated_moments_hold_for_the_usual_people(mean, deviation):
    states = STROKE["states"] | {"Stroke": {"mean": mean, "sd": deviation}}
    problem = core(health(states=states))
    state = problem.space.start(20_000, np.random.default_rng(0))
    stroke, is_usual = problem.space.samples(state)[0], state[-1] < state[-1].max()
    assert stroke[is_usual].mean() == pytest.approx(mean, abs=0.1 * deviation)
    assert stroke[is_usual].std() == pytest.approx(deviation, rel=0.25)


@pytest.mark.parametrize("seed", range(4))
def test_someone_far_from_a_stated_mean_is_not_overruled(seed):
    states = STROKE["states"] | {"On tablets": {"mean": 0.995, "sd": 0.005}}
    interview = weighup.Interview(health(states=states), seed=seed)
    assert interview.result().best == "Tablets"
    utilities = {"Stroke": 0.4, "Mild stroke": 0.7, "On tablets": 0.8, "Bleed": -0.1}
    assert finished(interview, counting(utilities)).best == "No treatment"


def test_orderings_and_ranges_hold_before_and_after_answers():
    interview = weighup.Interview(health(known=["Mild stroke > Stroke", "Mild stroke > Dead"]))
    before = interview._core.stage.belief.samples
    finished(interview, counting({"Stroke": 0.4, "Mild stroke": 0.5, "On tablets": 0.97, "Bleed": -0.1}))
    for stroke, mild, tablets, bleed in (before, interview._core.stage.belief.samples):
        assert (mild >= stroke - 1e-5).all() and mild.min() >= -1e-5 and stroke.min() < 0
        assert tablets.max() <= 1 and -5 <= bleed.min() <= bleed.max() <= 0


def test_dominance_is_proved_only_if_it_holds_for_people_who_prefer_death():
    years = {"Longer": {"Full health": 5, "Pain": 1}, "Shorter": {"Full health": 5}}
    assert weighup.Interview(weighup.from_dict({"states": {"Pain": None}, "years": years})).ask()
    settled = weighup.Interview(
        weighup.from_dict({"states": {"Pain": None}, "known": ["Pain > Dead"], "years": years})
    )
    assert (settled.ask(), settled.result().reason, settled.result().best) == (None, "settled", "Longer")


def test_parameters_and_set_utilities_give_the_qalys(folder):
    (folder / "p.yaml").write_text(
        "parameters:\n  age: {default: 60, low: 50, high: 90}\n  left: {by: age, values: {50: 30, 90: 2}}\n"
        "states:\n  Pain:\nburdens:\n  Operation: {utility: -0.1}\n"
        "years:\n  Wait: {pain: left}\n"
        "  Operate: {FULL HEALTH: 'normal(0.9 * left, 1)', Operation: 1, Death: 3}\n"
    )
    problem = weighup.load("p.yaml", parameters={"age": 70, "Pain": 0.5})
    assert weighup.Interview(problem).result().values == pytest.approx({"Operate": 14.3, "Wait": 8})


def test_the_evidences_doubt_has_its_closed_form():
    years = {"A": {"Full health": "normal(10.3, 0.5)"}, "B": {"Full health": 10}}
    result = weighup.Interview(weighup.from_dict({"years": years})).result().to_dict()
    assert result["expected_loss"] == 0
    assert result["evidence"]["chance_best"] == pytest.approx(norm.cdf(0.6), abs=0.02)
    assert result["evidence"]["loss"] == pytest.approx(0.5 * norm.pdf(0.6) - 0.3 * norm.sf(0.6), rel=0.1)


@pytest.mark.parametrize(("order", "chance"), [(1, 1.0), (-1, 0.55)])
def test_a_models_draws_stay_in_step(order, chance):
    draws = np.linspace(8, 12, 500)
    years = {
        "A": {"Full health": {"draws": (draws + 0.4).tolist()}},
        "B": {"Full health": {"draws": draws[::order].tolist()}},
    }
    problem = weighup.from_dict({"years": years})
    assert weighup.Interview(problem).result().to_dict()["evidence"]["chance_best"] == pytest.approx(
        chance, abs=0.02
    )
    assert weighup.analyze(problem).to_dict()["rank_acceptability"]["A"][0] == pytest.approx(chance, abs=0.02)


def test_a_switching_point_is_where_the_qalys_are_equal():
    years = {"Long": {"Pain": 10}, "Short": {"Full health": 1}}
    problem = weighup.from_dict({"states": {"Pain": None}, "years": years})
    (row,) = weighup.report(problem).to_frames()["Switching points"].to_dict("records")
    assert row["Switches below"] == pytest.approx(0.1) and row["Switches above"] is None


def test_a_diagram_of_qalys_asks_as_the_same_years_would():
    states = {"Pain": "It hurts to walk."}
    diagram = {
        "states": states,
        "nodes": {
            "Treatment": {"decision": ["wait", "operate"], "says": "{}"},
            "Outcome": {
                "given": ["Treatment"],
                "chance": {"wait": "same", "operate": {"cured": 0.8, "died": 0.2}},
            },
        },
        "utilities": {
            "QALYs": {"given": ["Outcome"], "values": {"same": "12 * Pain", "cured": 12, "died": 0}}
        },
    }
    table = {"states": states, "years": {"wait": {"Pain": 12}, "operate": {"Full health": 9.6}}}
    one, other = (weighup.Interview(weighup.from_dict(content)) for content in (diagram, table))
    assert one.ask().to_dict() == other.ask().to_dict() and one.ask().to_dict()["kind"] == "time_tradeoff"
    first, second = (finished(each, counting({"Pain": 0.62})) for each in (one, other))
    assert first.best == second.best == "operate"
    assert first.expected_loss == pytest.approx(second.expected_loss, rel=1e-4)


def test_a_prior_learned_from_people_shortens_the_interview(folder):
    random = np.random.default_rng(0)
    means = {"Stroke": 0.1, "Mild stroke": 0.6, "On tablets": 0.995, "Bleed": -0.05}
    rows = (np.array(list(means.values())) + random.normal(0, [0.1, 0.1, 0.001, 0.01], (80, 4))).round(4)
    np.savetxt("people.csv", rows, delimiter=",", header=",".join(means), comments="")
    problem = health()
    learned = weighup.Interview(problem, prior=weighup.learn(problem, "people.csv")).result()
    assert learned.estimates["Stroke"].mean == pytest.approx(0.1, abs=0.05)
    assert learned.chance_best > 0.9 > weighup.Interview(problem).result().chance_best
    unusual = weighup.Interview(problem, prior=weighup.learn(problem, "people.csv"))
    assert finished(unusual, counting(means | {"On tablets": 0.7})).best == "No treatment"


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("years:\n  A: {Pain: -2}", "line 4", "years cannot be negative"),
        ("years:\n  A: {Pain: -1 to 3}", "line 4", "years cannot be negative"),
        ("years:\n  A: {Pain: 3650}", "line 4", "give years, for one person"),
        ("years:\n  A: {Pian: 2}", "line 4", "did you mean 'Pain'"),
        ("years:\n  A: {Pain: 140, Full health: 120}", "line 4", "total is 260"),
        ("years:\n  A: {Pain: 30%}", "line 4", "not a share"),
        ("years:\n  A: {Pain: 'normal(0.1, 3)'}", "line 4", "often goes below 0"),
        ("  CV death:\nyears:\n  A: {Pain: 1}", "line 3", "a way of being dead"),
        ("  Full health: {mean: 0.8}\nyears:\n  A: {Pain: 1}", "line 3", "always a state with utility 1"),
        ("set: {Full health: '0.8'}\nyears:\n  A: {Pain: 1}", "line 3", "always a state with utility 1"),
        ("known: [Pain > Cut]\nburdens:\n  Cut:\nyears:\n  A: {Pain: 1}", "line 3", "against a burden"),
        ("years:\n  A: 5", "line 4", "expected years in some states"),
        ("years:\n  A: {Pain: {draws: [1, -1]}}", "line 4", "draw 2 is -1"),
        (
            "years:\n  A: {Pain: {draws: [1, 2]}, Dead: {draws: [1, 2]}}\n  B: {Pain: {draws: [1]}}",
            "line 5",
            "has 1 draws, where other cells have 2",
        ),
        ("  Dead: {utility: 0.1}\nyears:\n  A: {Pain: 1}", "line 3", "always a state with utility 0"),
        ("  Well: {utility: 85}\nyears:\n  A: {Pain: 1}", "line 3", "full health is 1"),
        ("  Well: {mean: 0.99, sd: 0.5}\nyears:\n  A: {Pain: 1}", "line 3", "no utilities"),
        ("burdens:\n  Cut: {utility: 0.1}\nyears:\n  A: {Pain: 1}", "line 4", "write it as -0.05"),
        ("horizon: 0\nyears:\n  A: {Pain: 1}", "line 3", "expected 1 to 80 years"),
        (
            "known: [Pain > Full health, Dead > Pain]\nyears:\n  A: {Pain: 1}",
            "line 3",
            "at least 1, and at most 0",
        ),
    ],
)
def test_a_fault_has_its_file_place_and_cause(folder, text, place, cause):
    (folder / "p.yaml").write_text(f"states:\n  Pain:\n{text}\n")
    done = run("ask", "p.yaml")
    said = " ".join(done.stderr.split())
    assert done.exit_code == 2 and "p.yaml" in said and place in said and cause in said


@pytest.mark.parametrize(
    ("content", "utilities", "settings"),
    [
        (
            {"states": {"X": {"low": 0.6}}, "years": {"A": {"X": 10}, "B": {"Full health": 6.3}}},
            {"X": 0.1},
            {},
        ),
        (
            {"states": {"X": None}, "years": {"A": {"X": 1, "Full health": 6.2}, "B": {"Full health": 5}}},
            {"X": -2.5},
            {},
        ),
        (
            {
                "burdens": {"X": None},
                "years": {"A": {"X": 1, "Full health": 10.2}, "B": {"Full health": 9.1}},
            },
            {"X": -3},
            {},
        ),
        (
            {
                "burdens": {"X": None},
                "years": {"B": {"X": 520, "Full health": 10}, "A": {"Full health": 9.9}},
            },
            {"X": -2e-5},
            {},
        ),
        (
            {
                "states": {"Y": None},
                "burdens": {"X": None},
                "years": {"A": {"X": 1, "Y": 5, "Full health": 5.5}, "B": {"Y": 5.1, "Full health": 5}},
            },
            {"X": -0.95, "Y": 0.9},
            {"questions": ["standard_gamble"]},
        ),
    ],
    ids=[
        "below a stated low",
        "far below death",
        "a dreaded burden",
        "a frequent trifle",
        "a burden among gambles",
    ],
)
def test_an_unusual_person_gets_their_own_best(content, utilities, settings):
    for seed in range(3):
        interview = weighup.Interview(weighup.from_dict(content), seed=seed, **settings)
        assert finished(interview, counting(utilities)).best == "B"


@pytest.mark.parametrize(
    "heading", ["CV death", "Died of cancer", "start_age", "Number of strokes", "Sick (discounted)"]
)
def test_a_column_that_is_no_state_is_asked_about(folder, heading):
    (folder / "psa.csv").write_text(
        f"sim,strategy,Full health,Sick,Non-fatal MI,{heading}\n"
        "1,A,8,2,.2,1.5\n1,B,7,4,.3,3\n2,A,8,3,.1,1\n2,B,6,4,.5,2\n"
    )
    with pytest.raises(weighup.InputError, match="--ignore") as refusal:
        weighup.load("psa.csv")
    assert heading in str(refusal.value) and "Non-fatal" not in str(refusal.value)
    assert list(weighup.load("psa.csv", ignore=[heading]).to_dict()["states"]) == ["Sick", "Non-fatal MI"]


def test_an_interval_reaches_full_health_and_leaves_only_a_twentieth_below_it():
    problem = health()
    estimates = weighup.Interview(problem).result().estimates
    people = people_of(problem)
    for state in ("Mild stroke", "On tablets"):
        _, low, high = estimates[state]
        assert high > 0.999
        assert 0.03 < np.mean(people[state] < low) < 0.065  # the shortest interval leaves a tenth
