"""Sections on how far the figures can be trusted, and how they were made."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from weighup.populations.account import USUAL_EFFORT, Account
from weighup.populations.convergence import FEWEST_EFFECTIVE, MOST_R_HAT, STRETCHES
from weighup.populations.experiment import Experiment
from weighup.populations.fit import Fit
from weighup.populations.fitting import ExperimentPanel
from weighup.populations.validation import HELD_OUT, Score, Validation
from weighup.presentation.blocks import Grid
from weighup.presentation.levels import direction_text
from weighup.presentation.numbers import fixed, percent, share, span
from weighup.presentation.population import wording
from weighup.presentation.population.kinds import view_of
from weighup.presentation.problems import remarks
from weighup.presentation.report.sections import ReportSection
from weighup.values.criteria import Criterion, Level

LAPSE_BANDS = (0, 0.1, 0.25, 0.5, 1)  # narrow at first, where most people are
CLEAR = 1.96  # standard errors


def scores(validation: Validation) -> dict[str, Score]:
    """By the name that each model goes by."""
    return {
        "This model": validation.model,
        "Pooled logit": validation.pooled_logit,
        "Guessing": validation.guessing,
    }


def verdict(validation: Validation) -> str:
    """Whether the model predicts better than a pooled logit."""
    gap = validation.pooled_logit.log_loss - validation.model.log_loss
    if abs(gap) <= CLEAR * validation.standard_error:
        how = "neither clearly better nor worse than"
    else:
        how = "better than" if gap > 0 else "worse than"
    sentence = (
        f"The model predicts held-out answers {how} a pooled logit: its log loss is "
        f"{validation.model.log_loss:.3f} against {validation.pooled_logit.log_loss:.3f}, and the difference "
        f"has a standard error of {validation.standard_error:.3f}."
    )
    if validation.model.log_loss >= validation.guessing.log_loss:
        return f"{sentence} That is no better than guessing, so the answers may say little."
    return sentence


def prediction_section(account: Account) -> ReportSection:
    title, validation = "Prediction of held-out answers", account.validation
    if not account.is_validated:
        return ReportSection(
            title, ["This was not checked. It takes a second fit: ask for it with --validate."]
        )
    if not validation:
        return ReportSection(
            title, [f"This cannot be checked, since too few people made {HELD_OUT} choices or more."]
        )
    sentences = [
        verdict(validation),
        f"The model was fitted again to {validation.people:,} people without the last 1 in {HELD_OUT} of "
        f"each one's answers, and predicted the {validation.answers:,} of those that took a side. The pooled "
        "logit gives everyone the same values. A lower log loss is better.",
    ]
    if not isinstance(account.fit.panel, ExperimentPanel):
        sentences.append(
            "An interview's later questions are chosen to be close calls, so all models miss many."
        )
    rows = [
        [name, f"{each.log_loss:.3f}", f"{each.hit_rate:.1%}"] for name, each in scores(validation).items()
    ]
    return ReportSection(title, sentences, grid=Grid(["Model", "Log loss", "Answers predicted"], rows))


def reliability_section(fit: Fit) -> ReportSection:
    lapses = np.array([person.lapse for person in fit.people])
    sentences = [
        f"The model estimates that {share(float(lapses.mean()))} of a person's answers are at random, on "
        "average. Nobody is dropped for this: the less reliable a person seems, the less "
        "their answers count. Slips on close calls are allowed for apart, and are not in this share."
    ]
    if flagged := len(fit.panel.flagged):
        sentences.append(
            f"The study's checks flag {wording.counted(flagged, 'person', 'people')}. They are included, "
            "except in the groups that say otherwise."
        )
    counts = np.histogram(lapses, LAPSE_BANDS)[0]
    rows = [
        [span(percent(low), percent(high)), fixed(count), percent(count / len(lapses))]
        for (low, high), count in zip(pairwise(LAPSE_BANDS), counts, strict=True)
    ]
    return ReportSection("Reliability", sentences, grid=Grid(["Answers at random", "People", "Share"], rows))


def convergence_sentence(account: Account) -> str:
    state = "converged" if account.fit.convergence.has_converged else "has not converged"
    if account.was_repeated:
        return (
            f"The fit had not converged at an effort of {USUAL_EFFORT:g}, so it ran on to "
            f"{account.effort:g}, where it {state}."
        )
    return f"The fit {state} at an effort of {account.effort:g}."


def convergence_section(account: Account) -> ReportSection:
    fit = account.fit
    convergence = fit.convergence
    sentences = [
        convergence_sentence(account),
        f"The checks cover everyone's mean {fit.ESTIMATES} and the classes' sizes. They compare {STRETCHES} "
        f"stretches of one chain, which kept {len(fit.posterior.hierarchies):,} draws with the seed "
        f"{fit.seed}.",
    ]
    rows = [
        ["Largest R-hat", f"{convergence.r_hat:.3f}", f"at most {MOST_R_HAT:g}"],
        ["Fewest effective draws", fixed(convergence.effective_draws), f"at least {FEWEST_EFFECTIVE}"],
    ]
    return ReportSection("Convergence", sentences, grid=Grid(["Check", "Found", "Needed"], rows))


def _direction(criterion: Criterion) -> str:
    return "later in the list" if criterion.ordered and criterion.labels else direction_text(criterion)


def reading_section(fit: Fit) -> ReportSection:
    """The ranges are those that the answers are about, whatever the problem states."""
    sentences = [*remarks(fit.panel.problem), *fit.panel.notes]
    if isinstance(fit.panel, ExperimentPanel):
        sentences.insert(0, f"The source of the choices: {fit.panel.experiment.source}.")
        sentences += _opting_out(fit.panel.experiment)
    else:
        sentences.insert(0, "The choices are those of interviews. Skipped questions do not count.")
    view = view_of(fit)
    studied = view.studied()
    rows = [[each.name, _direction(each), _studied_text(each, studied[each.name])] for each in view.criteria]
    grid = Grid(["Criterion", "Better", "Studied"], rows) if rows else None
    return ReportSection("How the data were read", sentences, grid=grid)


def _studied_text(criterion: Criterion, levels: Sequence[Level]) -> str:
    if criterion.labels:
        return "; ".join(map(str, levels))
    return span(*(wording.level(criterion, end) for end in levels))


def _opting_out(experiment: Experiment) -> list[str]:
    if not (offered := int(experiment.is_opt_out.any(axis=1).sum())):
        return []
    taken = int(experiment.is_opt_out[np.arange(len(experiment.chosen)), experiment.chosen].sum())
    return [f"Tasks that offered an opt-out: {offered:,}. It was chosen in {taken:,}."]


def method_section(fit: Fit) -> ReportSection:
    values = view_of(fit).each_person_has
    return ReportSection(
        "Method",
        [
            f"One hierarchical Bayesian model is fitted to the raw answers. Each person has {values}. Each "
            "also has their own consistency, and their own share of answers at random.",
            "People are drawn from one or more classes, whose means shift with any covariates. The model is "
            "sampled by Markov chain Monte Carlo. Questions that adapt to earlier answers do not bias it.",
            "Each figure is worked out for every person in every draw, and then summarised over people. "
            "Intervals are 95% credible intervals, with a Bayesian bootstrap over people, so they count both "
            "how little each person's answers tell and who happened to be asked.",
            "They do not count bias in who took part, or any gap between stated and real choices.",
        ],
    )
