"""What the owner sees: how the study is going, and what its people value."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from weighup.beliefs.belief import Belief, equally_weighted
from weighup.beliefs.learning import blank_prior
from weighup.beliefs.population import MOST_PEOPLE, fit_population
from weighup.numerics import Array, random_for
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import span
from weighup.presentation.report import figures
from weighup.presentation.report.sections import MOST_DRAWN
from weighup.study.quality import quality_of
from weighup.study.store import Stored
from weighup.study.study import Study, record_of

FEWEST_IN_A_GROUP = 10
MOST_GROUPS = 12
MOST_OPTIONS = 12

Findings = dict[
    str, tuple[int, Array, Array]
]  # by group: its people, then (rows, 3) for unknowns and options


def counts(study: Study, everyone: Sequence[Stored]) -> list[Block]:
    statuses = Counter(stored.status for stored in everyone)
    totals = {
        "Started": len(everyone),
        "Finished": statuses["finished"],
        "Stopped early": statuses["stopped"],
        "Still open, or left": statuses["open"],
        "Flagged": sum(quality_of(study, stored).flagged for stored in everyone),
        "Withdrew": study.store.heading().withdrawals,
        "Answers": sum(len(stored.answers) for stored in everyone),
    }
    blocks = [
        Block(
            "The study so far",
            (),
            Grid(["People", "Count"], [[name, f"{count:,}"] for name, count in totals.items()]),
        )
    ]
    if left := Counter(len(stored.answers) for stored in everyone if stored.status != "finished"):
        rows = [
            [str(step), str(count), str(sum(len(each.answers) >= step for each in everyone))]
            for step, count in sorted(left.items())
        ]
        blocks.append(
            Block("Drop-out", (), Grid(["Answers given", "Have not gone on", "Got this far"], rows))
        )
    return blocks


def population(study: Study, everyone: Sequence[Stored]) -> tuple[list[str], Findings]:
    """The leading options' names, and the findings for everyone and for each large enough group."""
    problem, decision, random = (
        study.problem,
        study.problem.decision,
        random_for(study.settings.seed, 0, "population"),
    )
    found = [
        (stored, answers) for stored in everyone if (answers := record_of(study, stored).likelihood(problem))
    ]
    found = [found[k] for k in np.sort(random.permutation(len(found))[:MOST_PEOPLE])]
    if len(found) < FEWEST_IN_A_GROUP:
        return [], {}
    blank = blank_prior(decision.model, len(found))
    fit = fit_population(blank, decision.model, problem.space, [answers for _, answers in found], random)
    samples = fit.pool.estimates
    appraisal = Belief(decision, fit.pool.samples, equally_weighted(samples.shape[1])).appraisal
    wins = appraisal.wins / np.maximum(appraisal.wins.sum(axis=0), 1)
    leaders = np.argsort(-wins @ fit.pool.odds(fit.mixture))[:MOST_OPTIONS]
    trusted = np.array([not quality_of(study, stored).flagged for stored, _ in found])
    groups = {"Everyone": np.ones(len(found), dtype=bool)}
    for name, covariate in study.covariates.items():
        levels, labels = (
            np.array([stored.covariates.get(name, "") for stored, _ in found]),
            {v: k for k, v in covariate.choices.items()},
        )
        groups |= {
            f"{name}: {labels.get(level, level)}": levels == level
            for level, _ in Counter(filter(None, levels.tolist())).most_common(MOST_GROUPS)
        }
    findings = {}
    for label, members in groups.items():
        for suffix, kept in (("", members), (", without flagged", members & trusted))[
            : 1 + (members & ~trusted).any()
        ]:
            if kept.sum() >= FEWEST_IN_A_GROUP:
                means, shares = np.split(
                    fit.estimate(np.vstack([samples, wins[leaders]]), kept), [len(samples)]
                )
                findings[label + suffix] = int(kept.sum()), means, shares
    return [appraisal.name(leader) for leader in leaders], findings


def population_blocks(study: Study, options: list[str], findings: Findings) -> list[Block]:
    names, what = study.problem.decision.model.names, study.problem.decision.model.ESTIMATES.capitalize()
    if not findings:
        return [
            Block("The population", [f"Estimates need answers from at least {FEWEST_IN_A_GROUP} people."])
        ]
    overall = {
        label: means[:MOST_DRAWN]
        for label, (_, means, _) in reversed(findings.items())
        if label.startswith("Everyone")
    }
    sentences = [
        "Mean values with 95% intervals, fitted to the raw answers with the error model.",
        f"Groups of fewer than {FEWEST_IN_A_GROUP} people are not shown, nor is a group again if nobody in "
        "it is flagged.",
    ]
    blocks = [
        Block(
            "The population",
            sentences,
            picture=figures.picture(figures.intervals(names[:MOST_DRAWN], overall, what)),
        )
    ]
    for label, (people, means, shares) in findings.items():
        rows = [
            [name, f"{mean:.3f}", span(f"{low:.3f}", f"{high:.3f}")]
            for name, (mean, low, high) in zip(names, means, strict=True)
        ]
        rows += [
            [f"Best fit: {name}", f"{share:.0%}", span(f"{low:.0%}", f"{high:.0%}")]
            for name, (share, low, high) in zip(options, shares, strict=True)
        ]
        blocks.append(
            Block(
                f"{label} ({people:,} people)",
                (),
                Grid([f"{what}, and shares of people", "Estimate", "95% interval"], rows),
            )
        )
    return blocks
