"""A population as one page, or as text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from weighup.populations.account import Account
from weighup.populations.averages import PopulationEstimate
from weighup.populations.fit import EVERYONE
from weighup.presentation.blocks import Block
from weighup.presentation.html import render
from weighup.presentation.numbers import joined, share
from weighup.presentation.population import checks, tradeoffs, values, wording
from weighup.presentation.population.cautions import caution_blocks, cautions
from weighup.presentation.population.kinds import view_of
from weighup.presentation.report.sections import ReportSection


def summary(account: Account) -> Block:
    """The findings in a few sentences."""
    fit = account.fit
    people = len(fit.panel.people)
    sentences = [
        f"{people:,} people made {int(fit.panel.tasks.counts.sum()):,} choices. Figures in brackets are 95% "
        "intervals.",
        f"The highest of the mean {fit.ESTIMATES} is that of "
        f"{_leader(fit.estimates[EVERYONE], view_of(fit).written)}.",
    ]
    if shares := values.option_shares(fit)[0]:
        sentences.append(f"The best fit for the largest share is {_leader(shares[EVERYONE], share)}.")
    if len(fit.classes) > 1:
        sizes = ", ".join(share(each.value) for each in fit.class_shares.values())
        sentences.append(f"People are fitted in {len(fit.classes)} classes, with the sizes {sizes}.")
    if account.validation:
        sentences.append(checks.verdict(account.validation))
    sentences.append(checks.convergence_sentence(account))
    return Block(f"What {people:,} people value", sentences)


def _leader(estimates: Mapping[str, PopulationEstimate], written: Callable[[float], str]) -> str:
    """The highest, with any that may as well be."""
    name = max(estimates, key=lambda each: estimates[each].value)
    text = f"{name}, at {wording.with_interval(estimates[name], written)}"
    close = [other for other, each in estimates.items() if other != name and each.high >= estimates[name].low]
    return f"{text}. Its interval overlaps with that of {joined(close)}" if close else text


def added_sections(account: Account) -> list[ReportSection]:
    """On the trade-offs and profiles that the user stated."""
    return [
        *map(tradeoffs.stated_section, account.tradeoffs),
        *values.compared_shares(account.fit, "Who would prefer each added profile", account.added_shares),
    ]


def sections(account: Account) -> list[ReportSection]:
    """All that a page and a terminal both show."""
    fit = account.fit
    return [
        *values.estimate_sections(fit),
        *values.worth_sections(fit),
        *values.group_sections(fit),
        *added_sections(account),
        *tradeoffs.usual_sections(fit),
        *values.share_sections(fit),
        *values.class_sections(account),
        checks.prediction_section(account),
        checks.reliability_section(fit),
        checks.convergence_section(account),
        checks.reading_section(fit),
    ]


def without_figures(shown: Sequence[ReportSection]) -> list[Block]:
    return [replace(section, drawing=None).block() for section in shown]


def text_blocks(account: Account) -> list[Block]:
    return [*caution_blocks(account), summary(account), *without_figures(sections(account))]


def page_blocks(account: Account) -> list[Block]:
    """With figures, and without the cautions, which a page sets apart."""
    shown = [*sections(account), checks.method_section(account.fit)]
    return [summary(account), *(section.block() for section in shown)]


def page_html(account: Account) -> str:
    title = account.fit.panel.problem.title
    return render("population.html", title=title, cautions=cautions(account), content=page_blocks(account))
