"""Trade-offs in words."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from weighup.populations.fit import EVERYONE, Fit
from weighup.populations.stated_tradeoffs import StatedTradeoff, TradeoffMeasure
from weighup.presentation.blocks import Grid
from weighup.presentation.numbers import share, span
from weighup.presentation.population import drawings, wording
from weighup.presentation.population.kinds import view_of
from weighup.presentation.report.sections import ReportSection

HEADER = [
    "Median level (95% interval)",
    "Amount of change (95% interval)",
    "8 people in 10",
    "Beyond the range",
]


def usual_sections(fit: Fit) -> Iterator[ReportSection]:
    """One for each criterion that measures trade-offs unasked."""
    view = view_of(fit)
    by_criterion: dict[str, list[StatedTradeoff]] = {}
    for each in view.usual_tradeoffs():
        by_criterion.setdefault(each.criterion.name, []).append(each)
    if view.criteria and not by_criterion:
        advice = "State a change with --change, and what measures it with --max-risk, --min-benefit or --pay."
        yield ReportSection(
            "Trade-offs", ["No criterion is plainly a risk or a cost that could measure one.", advice]
        )
    for own in by_criterion.values():
        rows = [[wording.change_in_words(each), *_cells(each, EVERYONE)] for each in own]
        sentences = [*_explained(own, "each change"), "The exported tables have each group's figures."]
        yield ReportSection(
            _title(own[0]), sentences, drawing=drawings.spreads(own), grid=Grid(["Change", *HEADER], rows)
        )


def stated_section(tradeoff: StatedTradeoff) -> ReportSection:
    """A trade-off that the user asked for, in every group."""
    rows = [[group, *_cells(tradeoff, group)] for group in tradeoff.groups]
    return ReportSection(
        f"{_title(tradeoff)}, for {wording.change_in_words(tradeoff)}",
        _explained([tradeoff], "this change"),
        grid=Grid(["Group", *HEADER], rows),
    )


def _title(tradeoff: StatedTradeoff) -> str:
    return f"{tradeoff.measure.value.capitalize()} in {tradeoff.criterion.name}"


def _explained(tradeoffs: Sequence[StatedTradeoff], subject: str) -> list[str]:
    first = tradeoffs[0]
    start = wording.level(first.criterion, first.start)
    studied = span(*(wording.level(first.criterion, end) for end in first.studied))
    sentences = [
        f"The level of {first.criterion.name} that just cancels {subject}, starting from {start} and "
        "following each person's curves. The amount is that level's distance from the start.",
        f"It was studied from {studied}, and nothing is extrapolated. The last column is the share of people "
        "for whom no level in that range cancels the change, counting those past either end.",
    ]
    cells = [cell for each in tradeoffs for group in each.groups for cell in _cells(each, group)]
    if any(re.search(rf"\b{wording.NONE}\b", cell) for cell in cells):
        who = "like" if first.measure is TradeoffMeasure.BENEFIT else "dislike"
        sentences.append(f"“None” stands for people who {who} the change in itself.")
    return sentences


def _cells(tradeoff: StatedTradeoff, group: str) -> list[str]:
    found = tradeoff.groups[group]
    reached = partial(wording.level_reached, tradeoff)
    return [
        wording.with_interval(found.median, reached),
        wording.with_interval(tradeoff.amount(found.median), partial(wording.amount_of_change, tradeoff)),
        wording.between(reached(found.percentiles[0.1].value), reached(found.percentiles[0.9].value)),
        wording.with_interval(found.beyond, share),
    ]
