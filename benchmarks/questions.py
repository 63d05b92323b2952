"""How many questions each method needs, and whether its stated confidence is true.

    python benchmarks/questions.py [SECTION ...] [--weights FILE] [--plot FILE]

Prints Markdown tables. FILE for --weights is a CSV of real people's swing ratings, in columns swing_*.
"""

import argparse
import csv
from pathlib import Path

import courses
import joblib
import matching
import numpy as np
from common import random_table, table
from courses import with_interval

import weighup
from weighup.simulation.people import STYLES, Stakes

POOL, TABLES = 4000, 50
FIRST_SEED = 5000  # these tables were not used in tuning


def tables(options, criteria, concentration=1.0):
    pool = np.random.default_rng(1).dirichlet(np.full(criteria, concentration), POOL).T.astype("f4") + 1e-9
    return [
        (weighup.from_dict(random_table(options, criteria, FIRST_SEED + k))._core, pool)
        for k in range(TABLES)
    ]


def real_tables(path):
    """Ten splits of the people, each learning from two thirds and interviewing the rest."""
    with path.open() as file:
        ratings = np.array(
            [[float(v) for k, v in row.items() if k.startswith("swing_")] for row in csv.DictReader(file)]
        )
    people, cases = (ratings + 1) / (ratings + 1).sum(axis=1, keepdims=True), []
    for split in range(10):
        earlier, later = np.split(
            np.random.default_rng(100 + split).permutation(people), [2 * len(people) // 3]
        )
        problems = [
            weighup.from_dict(random_table(12, people.shape[1], FIRST_SEED + 5 * split + k)) for k in range(5)
        ]
        prior = weighup.learn(problems[0], earlier)
        cases += [
            (weighup.Interview(problem, prior=prior)._core.problem, later.T.astype("f4"))
            for problem in problems
        ]
    return cases


def diagram(name, **parameters):
    problem = weighup.load(
        Path(__file__).with_name("screening.yaml") if name == "screening" else name, parameters=parameters
    )._core
    return [(problem, problem.draw(2 * POOL, np.random.default_rng(1)))]


def _matched(cases, style, seed):
    random = np.random.default_rng(seed)
    pool = cases[seed % len(cases)][1]
    truth = pool[:, random.integers(pool.shape[1])].astype(float)

    def says_first(gain, loss):
        return (
            random.random() < STYLES[style](Stakes(np.array([gain - loss]), np.log([gain / loss]), 0, 0))[0]
        )

    # Matching ignores the options, so one interview serves every table.
    values = np.array([problem.decision.partial_values for problem, _ in cases])
    chosen = (values @ matching.estimates(truth, says_first, random).T).argmax(axis=1)
    return ((values @ truth).max(axis=1)[:, None] - np.take_along_axis(values @ truth, chosen, axis=1)).mean(
        axis=0
    )


def matching_courses(cases, style, people=600):
    losses = np.array(
        joblib.Parallel(-1, batch_size=50)(joblib.delayed(_matched)(cases, style, k) for k in range(people))
    )
    return courses.Courses(losses, losses, np.full(people, losses.shape[1] - 1), losses[:, -1])


def drugis(arguments):
    small, large = tables(8, 5), tables(12, 7)
    rows = [
        (f"{style}, flat prior", cases, style) for style in ("careful", "erring") for cases in (small, large)
    ]
    rows += (
        [("real weights, erring, learned prior", real_tables(arguments.weights), "erring")]
        if arguments.weights
        else []
    )
    for label, cases, style in rows:
        theirs, shape = matching_courses(cases, style), cases[0][0].decision.levels.shape
        length, loss = matching.length(shape[1]), theirs.true[:, -1].mean()
        ours = courses.run(cases, 600, style, max_loss=loss / 2, max_questions=length)
        saving = with_interval(
            lambda a, b, n=length: n / a.questions_for(b.true[:, -1].mean()), ours, theirs, digits=1
        )
        yield {
            "People": label,
            "Table": "{} × {}".format(*shape),
            "True loss": f"{loss:.4f}",
            "drugis": length,
            "weighup": f"{ours.questions_for(loss):.1f}",
            "Times fewer": saving,
        }


def chajewska(arguments):
    for name, parameters in (("prenatal", {"age": 38}), ("picnic", {}), ("screening", {})):
        for style in ("careful", "erring"):
            ours, theirs = (
                courses.run(
                    diagram(name, **parameters), 120, style, method=method, max_loss=0, max_questions=10
                )
                for method in ("auto", "chajewska")
            )
            # The paper's method may stop wherever it does best, which for erring people is early.
            best = theirs.true.mean(axis=0).argmin()
            loss = theirs.true[:, best].mean()
            yield {
                "Diagram": name,
                "People": style,
                "No questions": f"{ours.true[:, 0].mean():.5f}",
                "auto after 5": with_interval(lambda a: a.true[:, 5].mean(), ours, digits=5),
                "chajewska after 10": with_interval(lambda a: a.true[:, 10].mean(), theirs, digits=5),
                "Its least loss": f"{loss:.5f}",
                "Its questions for that": f"{theirs.questions_for(1.05 * loss):.1f}",
                "auto's": f"{ours.questions_for(1.05 * loss):.1f}",
            }


def curves(cases, style):
    fixed = {"max_loss": 0, "max_questions": 12}
    slides = {"method": "valkenhoef", **fixed}
    return {
        "weighup (auto)": courses.run(cases, 500, style, **fixed),
        "valkenhoef, pairwise": courses.run(cases, 300, style, questions="tradeoff", **slides),
        "valkenhoef, pairwise, weighted": courses.run(
            cases, 300, style, questions="tradeoff", answer_weights="probability", **slides
        ),
        "valkenhoef, swing order": courses.run(cases, 200, style, **slides),
        "random trade-offs": courses.run(cases, 300, style, at_random=True, **fixed),
        "drugis's matching": matching_courses(cases, style),
    }


def valkenhoef(arguments):
    found = curves(tables(8, 5), "erring")
    for name, run in found.items():
        yield {
            "Method": name,
            **{
                f"After {k}": with_interval(lambda a, k=k: a.true[:, k].mean(), run, digits=4)
                for k in (4, 12)
            },
        }
    if arguments.plot:
        fixed, cases = {"max_loss": 0, "max_questions": 12}, diagram("prenatal", age=38)
        gambles = {
            name: courses.run(cases, 150, "erring", method=name.strip(")").split("(")[-1], **fixed)
            for name in ("weighup (auto)", "chajewska")
        }
        plot({"Tables of 8 options × 5 criteria": found, "The prenatal diagram": gambles}, arguments.plot)


def plot(panels, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.9), layout="constrained")
    looks = list(
        zip(["#0072B2", "#D55E00", "#E69F00", "#CC79A7", "#777777", "#009E73"], "osD^vx", strict=True)
    )
    for axes, (title, runs) in zip(figure.subplots(1, 2, width_ratios=[3, 2]), panels.items(), strict=True):
        for (name, run), (colour, marker) in zip(runs.items(), looks, strict=False):
            mean, error = run.true.mean(axis=0), 1.96 * run.true.std(axis=0) / np.sqrt(len(run.true))
            axes.plot(
                mean,
                color=colour,
                marker=marker,
                markersize=4,
                label=name,
                linewidth=2.5 if "auto" in name else 1.2,
            )
            axes.fill_between(
                range(len(mean)), mean - error, mean + error, color=colour, alpha=0.12, linewidth=0
            )
        axes.set(
            title=title,
            xlabel="Questions, to simulated people who err",
            ylabel="Mean true loss",
            ylim=(0, None),
            xlim=(0, 12),
        )
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize=8, loc="upper right", bbox_to_anchor=(1, 0.85))
    figure.savefig(path, dpi=130)


def goals(arguments):
    cases = tables(8, 5)
    for goal in ("rank", "sort", "measure"):
        for style in ("careful", "erring"):
            theirs = courses.run(cases, 200, style, at_random=True, goal=goal, max_loss=0, max_questions=20)
            ours = courses.run(cases, 200, style, goal=goal, max_loss=0, max_questions=14)

            def needed(a, b):
                means = np.minimum.accumulate(a.true.mean(axis=0))
                return np.interp(-b.true[:, -1].mean(), -means, range(len(means)), right=np.inf)

            yield {
                "Goal": goal,
                "People": style,
                "Loss after 20 random trade-offs": f"{theirs.true[:, -1].mean():.4f}",
                "Questions for that": with_interval(needed, ours, theirs, digits=1),
            }


def honesty(arguments):
    flat, lopsided, prenatal = tables(8, 5), tables(8, 5, 0.5), diagram("prenatal", age=38)
    rows = [
        ("table", style, flat, style, 600)
        for style in ("careful", "erring", "slipping", "blurred", "leaning")
    ]
    rows += [("table", "erring, Dirichlet(0.5)", lopsided, "erring", 600)]
    if arguments.weights:
        rows += [
            ("table", "erring, real weights, learned prior", real_tables(arguments.weights), "erring", 600)
        ]
    rows += [
        ("prenatal", style, prenatal, style, 120)
        for style in ("careful", "erring", "slipping", "blurred", "leaning", "fearful")
    ]
    for problem, label, cases, style, people in rows:
        run = courses.run(cases, people, style)
        yield {
            "Problem": problem,
            "People": label,
            "Questions": f"{run.lengths.mean():.1f}",
            "Loss at first": f"{run.true[:, 0].mean():.4f}",
            "True loss": f"{run.true[:, -1].mean():.5f}",
            "95th percentile": f"{np.quantile(run.own, 0.95):.4f}",
            "True / predicted": with_interval(
                lambda a: a.true[:, -1].mean() / a.predicted[:, -1].mean(), run
            ),
        }


def coverage(arguments):
    problem = weighup.from_dict(random_table(8, 5, FIRST_SEED))
    lopsided = {"table": np.random.default_rng(2).dirichlet(np.full(5, 0.5), 300), "folds": 1}
    rows = [(style, style, {}) for style in ("careful", "erring", "slipping", "blurred", "leaning")]
    for label, style, more in [*rows, ("erring, Dirichlet(0.5)", "erring", lopsided)]:
        found = weighup.simulate(problem, 300, style, goal="measure", **more).to_dict()
        yield {
            "People": label,
            "Questions": f"{found['questions']['mean']:.1f}",
            "Weights within their 90% interval": f"{found['interval_coverage']:.0%}",
        }


def checks(arguments):
    problem = weighup.from_dict(random_table(8, 5, FIRST_SEED))
    for style in ("random", "careful", "erring", "slipping"):
        found = weighup.simulate(problem, 500, style, checks=True).to_dict()
        yield {
            "People": style,
            "Questions, with checks": f"{found['questions']['mean']:.1f}",
            "Flagged": f"{found['flagged']:.1%}",
        }


def ages(arguments):
    """The first paper's table. Its thresholds would ask nothing here, so these are a share of the stakes."""
    for method in ("chajewska", "auto"):
        for age in (25, 32, 38, 43):
            found = weighup.simulate(
                weighup.load("prenatal", parameters={"age": age}), 100, "careful", method=method
            ).to_dict()
            spreads = {
                name: " / ".join(f"{found[key][part]:.{digits}f}" for part in ("mean", "best", "worst", "sd"))
                for name, key, digits in (("Questions", "questions", 1), ("Loss", "loss", 4))
            }
            distances = found["distance_from_indifference"]
            yield {
                "Method": method,
                "Age": age,
                **spreads,
                "Distance": " / ".join(
                    f"{d:.2f}" for d in (*distances["by_question"][:3], distances["mean"])
                ),
            }


SECTIONS = {
    section.__name__: section
    for section in (drugis, valkenhoef, chajewska, goals, honesty, coverage, checks, ages)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="|".join(SECTIONS))
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--plot", type=Path)
    stated = parser.parse_args()
    for name in stated.sections or SECTIONS:
        print(f"\n{name}\n\n{table(SECTIONS[name](stated))}", flush=True)
