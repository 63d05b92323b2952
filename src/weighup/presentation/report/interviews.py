"""The report on one interview, and the sections that it has for every kind of problem."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from weighup.analysis.overview import Overview, overview_of
from weighup.analysis.sensitivity import Regrets
from weighup.interview import Stage
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.certainty import particulars
from weighup.presentation.numbers import brief_share, fixed, number, share
from weighup.presentation.overview import by_first_rank
from weighup.presentation.patients.page import PatientPage
from weighup.presentation.reasons import Reasons, reasons_for
from weighup.presentation.report import figures, tables
from weighup.presentation.report.curves import curve_sections
from weighup.presentation.report.estimates import estimate_sections
from weighup.presentation.report.frontier import frontier_sections
from weighup.presentation.report.kinds import parts_for
from weighup.presentation.report.opening import opening
from weighup.presentation.report.page import Page
from weighup.presentation.report.record import answers_section, record_section, settings_section
from weighup.presentation.report.sections import (
    MOST_DRAWN,
    MOST_ROWS,
    NumberColumn,
    ReportSection,
    as_columns,
    rows_left_out,
    rows_not_drawn,
)
from weighup.presentation.report.value_tree import subtotal_sections
from weighup.presentation.standings import ranks_left_out
from weighup.result import Result

MOST_RANKS_SHOWN = 8  # fit across a page
MOST_RANKS_EXPORTED = 100  # all ranks of all options would grow by the square
COURSE_OPTIONS = 50_000  # weighed on the way to the last answer, in about 3 s; more skips some answers
COURSE_DRAWS = 2000  # of uncertain figures, for each entropy on the way to the last


def interview_page(stage: Stage, name: str = "") -> Page:
    """In the current language. `name` is who answered."""
    result = stage.result()
    first = Stage.first(stage.policy.problem, stage.policy.settings)
    reasons, page = reasons_for(result), PatientPage(result)
    if result.has_options:
        sections = list(_findings(first, stage, reasons, page))
    else:
        sections = list(_measurements(first, reasons))
    sections.append(record_section(result, name))
    if result.exchanges:
        sections.append(answers_section(result))
    sections.append(settings_section(result))
    return Page(result.problem.title, opening(reasons, page, sections), sections)


def _findings(first: Stage, last: Stage, reasons: Reasons, page: PatientPage) -> Iterator[ReportSection]:
    result = reasons.result
    overview = result.overview()
    parts = parts_for(reasons)
    # These come later, but may name strategies, which the key must then explain.
    description = list(parts.described())
    switches = [] if result.flagged else list(parts.sensitivity())
    ranks = [_ranks(reasons, overview)] if result.problem.decision.model.names else []
    if not result.flagged:
        yield _values_section(reasons)
    yield from parts.after_values()
    yield from description
    yield from subtotal_sections(result)
    yield from frontier_sections(result)
    yield from switches
    yield from ranks
    if result.problem.decision.model.names:
        yield from estimate_sections(first.result(), reasons)
        yield from curve_sections(result)
    if not result.flagged:
        yield _regret(reasons)
    for block in page.why():
        yield ReportSection(_("The answers that counted most"), block.sentences)
    if result.exchanges:
        yield _course(first, last, result, overview)
    elif sentences := list(particulars(result)):
        yield ReportSection(_("The interview"), sentences)


def _measurements(first: Stage, reasons: Reasons) -> Iterator[ReportSection]:
    """For a problem with no options, which has nothing to rank or to regret."""
    result = reasons.result
    yield tables.levels_section(result.problem)
    yield from estimate_sections(first.result(), reasons)
    yield from subtotal_sections(result)
    yield from curve_sections(result)
    if result.exchanges:
        yield _losses(result)


def _values_section(reasons: Reasons) -> ReportSection:
    """Each option's mean value and its chance of being best, from the first to the last."""
    result = reasons.result
    header = [_("Option"), _("Value"), _("Chance of best fit")]
    numbers: list[list[Any]] = []
    rows: list[list[str]] = []
    for strategy in result.order.tolist():
        label, mean, chance = reasons.label(strategy), result.means[strategy], result.chances[strategy]
        group = [result.categories[label]] if result.categories else []
        numbers.append([label, float(mean), float(chance), *group])
        if len(rows) < MOST_ROWS:
            rows.append([label, reasons.value(mean), share(chance), *group])
    if result.categories:
        header.append(_("Group"))
    sentences = [_("Each one's value on average, and the chance that it is the best fit.")]
    if result.evidence:
        sentences.append(_("These chances leave out the doubt about the uncertain figures."))
    sentences += parts_for(reasons).values_notes()
    sentences += rows_left_out(len(numbers))
    return ReportSection(_("Values"), sentences, as_columns(header, numbers), grid=Grid(header, rows))


def _losses(result: Result) -> ReportSection:
    losses = list(result.losses)
    sentences = [_("The expected loss is the mean error of the weights and worths."), *particulars(result)]
    columns: dict[str, Sequence[Any]] = {_("Answers"): list(range(len(losses))), _("Expected loss"): losses}
    drawn = figures.by_question({_("Expected loss"): {"": losses}})
    return ReportSection(_("Loss by question"), sentences, columns, drawn, lambda loss: number(loss, 2))


def _ranks(reasons: Reasons, overview: Overview) -> ReportSection:
    standings, order = overview.standings, by_first_rank(overview).tolist()
    names = reasons.labels_in(overview, order)
    shares = standings.rank_acceptability[order, :MOST_RANKS_EXPORTED]
    shown = shares[:MOST_ROWS, :MOST_RANKS_SHOWN]
    if reasons.result.evidence:
        sentences = [_("The chance of each rank, with the doubt about the uncertain figures counted too.")]
    else:
        sentences = [_("The chance of each rank.")]
    sentences += [
        _("Most often first: {option} ({chance}).").format(option=names[0], chance=share(shares[0, 0])),
        _("From {samples} samples: each share is within {error} points, 19 times in 20.").format(
            samples=fixed(standings.size), error=number(100 * overview.error, 2)
        ),
        *ranks_left_out(standings),
    ]
    if (standings.wins.sum(axis=0) > 1) @ standings.chances > 0.001:
        sentences.append(_("Options that tie share their ranks here, though each counts as a best fit."))
    if len(names) > MOST_RANKS_SHOWN:
        sentence = _("The first {shown} of {total} ranks are shown.")
        sentences.append(sentence.format(shown=MOST_RANKS_SHOWN, total=fixed(len(names))))
    sentences += [*rows_not_drawn(len(names)), *rows_left_out(len(names))]
    header = [_("Option"), *(_("Rank {rank}").format(rank=rank + 1) for rank in range(shares.shape[1]))]
    columns = dict(zip(header, [names, *map(NumberColumn, shares.T)], strict=True))
    rows = [[name, *map(brief_share, row)] for name, row in zip(names, shown, strict=False)]
    drawing = figures.heat_map(names[:MOST_DRAWN], shown[:MOST_DRAWN])
    grid = Grid(header[: 1 + shown.shape[1]], rows)
    return ReportSection(_("Rank acceptability"), sentences, columns, drawing, grid=grid)


def _regret(reasons: Reasons) -> ReportSection:
    regrets = Regrets.of(reasons.result.belief, reasons.best)
    scale, bounds = parts_for(reasons).regret_bounds()
    rows = {
        _("On average"): regrets.mean,
        _("Exceeded 1 time in 20"): regrets.one_in_twenty,
        _("Exceeded 1 time in 1,000"): regrets.one_in_a_thousand,
        **bounds,
    }
    sentence = _("How much better than the best fit the truly best choice could be, {scale}.")
    columns = as_columns([_("Case"), _("Regret")], list(rows.items()))
    return ReportSection(
        _("Worst-case regret"), [sentence.format(scale=scale)], columns, written=lambda loss: number(loss, 2)
    )


def _course(first: Stage, last: Stage, result: Result, overview: Overview) -> ReportSection:
    answers = len(result.exchanges)
    stride = math.ceil(answers * len(result.order) / COURSE_OPTIONS)
    settings = first.policy.settings
    stage = first
    losses, entropies = [], []
    for count, exchange in enumerate(result.exchanges):
        if count % stride == 0:
            belief = stage.belief
            losses.append(stage.policy.goal.expected_loss(belief))
            earlier = overview_of(belief.decision, belief, settings.goal, settings.seed, COURSE_DRAWS)
            entropies.append(earlier.entropy.bits)
        stage = stage.after(exchange, last.losses[count + 1])
    counts = [*range(0, answers, stride), answers]
    losses.append(result.expected_loss)
    entropies.append(result.details.get("entropy", overview.entropy.bits))
    sentences = [
        *particulars(result),
        _("The decision entropy went from {first} to {last} bits.").format(
            first=fixed(entropies[0], 3), last=fixed(entropies[-1], 3)
        ),
        _("Entropy includes doubt about the evidence. Loss and entropy can rise after a surprising answer."),
    ]
    if stride > 1:
        sentence = _("With so many options, they are worked out only after every {count} answers.")
        sentences.append(sentence.format(count=fixed(stride)))
    if 0 < last.begun_at < answers:
        sentence = _("The last recheck began after answer {number}, by loosening the belief.")
        sentences.append(sentence.format(number=last.begun_at))
    header = [_("Answers"), _("Expected loss"), _("Entropy")]
    numbers = list(zip(counts, losses, entropies, strict=True))
    grid = Grid(header, [[fixed(count), number(loss, 2), fixed(bits, 3)] for count, loss, bits in numbers])
    drawn = figures.by_question(
        {_("Expected loss"): {"": losses}, _("Entropy (bits)"): {"": entropies}}, counts
    )
    return ReportSection(
        _("Loss and entropy by question"), sentences, as_columns(header, numbers), drawn, grid=grid
    )
