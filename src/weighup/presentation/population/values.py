"""Sections on what people value: importances or utilities, levels, classes and shares."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from weighup.errors import InputError
from weighup.populations.account import Account, Shares
from weighup.populations.averages import PopulationEstimate
from weighup.populations.classes import MOST_CLASSES, PEOPLE_PER_CLASS
from weighup.populations.fit import EVERYONE, FEWEST_IN_A_GROUP, Fit
from weighup.presentation.blocks import Grid
from weighup.presentation.numbers import fixed, share
from weighup.presentation.population import drawings, wording
from weighup.presentation.population.kinds import view_of
from weighup.presentation.report.sections import MOST_DRAWN, MOST_ROWS, ReportSection

MOST_BESIDE = 5  # subgroups in one figure, beside everyone
MOST_COMPARISONS = 6  # figures of each kind; the exported tables have every group
SURE_MEMBER = 0.8  # the chance at which a person counts as clearly of one class


def comparisons(fit: Fit) -> list[tuple[str, list[str]]]:
    """The groups of each figure, with what its title adds. They share one figure if they fit."""
    names = [group.name for group in fit.groups]
    everyone = [name for name in (EVERYONE, f"{EVERYONE}, without flagged") if name in names]
    subgroups = [group for group in fit.groups if group.covariate]
    if len(subgroups) <= MOST_BESIDE:
        return [("", everyone + [group.name for group in subgroups])]
    found = []
    for covariate in dict.fromkeys(group.covariate for group in subgroups):
        own = [group.name for group in subgroups if group.covariate == covariate]
        for first in range(0, len(own), MOST_BESIDE):
            title = f", by {covariate}" + (f", from group {first + 1}" if first else "")
            found.append((title, everyone + own[first : first + MOST_BESIDE]))
    return found[:MOST_COMPARISONS]


def estimate_sections(fit: Fit) -> Iterator[ReportSection]:
    meaning = view_of(fit).ESTIMATES_MEANING
    for suffix, groups in comparisons(fit):
        yield _estimates(fit, fit.ESTIMATES.capitalize() + suffix, [meaning], groups)


def _estimates(fit: Fit, title: str, sentences: list[str], groups: Sequence[str]) -> ReportSection:
    estimates = fit.estimates
    view = view_of(fit)
    return _compared(
        title,
        sentences,
        {group: estimates[group] for group in groups},
        heading=view.ESTIMATE_HEADING,
        axis=view.ESTIMATE_AXIS,
        written=view.written,
        are_shares=view.ESTIMATES_ARE_SHARES,
    )


def _compared(
    title: str,
    sentences: list[str],
    groups: Mapping[str, Mapping[str, PopulationEstimate]],
    *,
    heading: str,
    axis: str,
    written: Callable[[float], str],
    are_shares: bool,
) -> ReportSection:
    names = list(next(iter(groups.values())))
    if len(names) > MOST_DRAWN:
        sentences = [*sentences, f"The figure has the first {MOST_DRAWN}; the exported tables have all."]
    rows = [
        [name, *(wording.with_interval(own[name], written) for own in groups.values())]
        for name in names[:MOST_ROWS]
    ]
    drawn = {group: dict(islice(own.items(), MOST_DRAWN)) for group, own in groups.items()}
    drawing = drawings.side_by_side(drawn, axis, are_shares=are_shares)
    return ReportSection(title, sentences, drawing=drawing, grid=Grid([heading, *groups], rows))


def worth_sections(fit: Fit) -> Iterator[ReportSection]:
    view = view_of(fit)
    worths, criteria = view.level_worths, view.criteria
    if not criteria:
        return
    sentences = [
        "The mean worth of each level above its criterion's first, with 95% intervals. For each person, "
        "going from the worst level of every criterion to the best is worth 1."
    ]
    if len(criteria) > MOST_DRAWN:
        sentences.append(f"The figure has the first {MOST_DRAWN} criteria.")
    for suffix, groups in comparisons(fit):
        rows = []
        for criterion in criteria:
            first, *others = worths[EVERYONE][criterion.name]
            rows.append([f"{criterion.name}: {wording.level(criterion, first)}", *["0"] * len(groups)])
            for level in others:
                own = [worths[group][criterion.name][level] for group in groups]
                cells = [wording.with_interval(each, wording.decimals) for each in own]
                rows.append([f"{criterion.name}: {wording.level(criterion, level)}", *cells])
        drawing = drawings.worth_curves({group: worths[group] for group in groups}, criteria[:MOST_DRAWN])
        grid = Grid(["Level", *groups], rows)
        yield ReportSection(f"The worth of each level{suffix}", sentences, drawing=drawing, grid=grid)


def group_sections(fit: Fit) -> Iterator[ReportSection]:
    """The groups' sizes, unless everyone is one group."""
    classes = {each.name for each in fit.classes}
    groups = [group for group in fit.groups if group.name not in classes]
    if not fit.panel.covariates and len(groups) == 1:
        return
    sentences = [
        f"A group of fewer than {FEWEST_IN_A_GROUP} people is not shown, though its people count in "
        "everyone's figures. Groups lean on each other in the model, so small ones seem more alike than they "
        "may be. The exported tables have every figure for each group here."
    ]
    shown = {group.covariate for group in groups}
    sentences += [
        f"No level of {each.name!r} has {FEWEST_IN_A_GROUP} people."
        for each in fit.panel.covariates
        if each.name not in shown
    ]
    rows = [[group.name, fixed(group.size)] for group in groups]
    yield ReportSection("Groups", sentences, grid=Grid(["Group", "People"], rows))


def class_rule(account: Account) -> str:
    """How the number of classes was settled."""
    if account.has_stated_classes:
        return "The number of classes was stated, and not chosen from the answers."
    return (
        "The number with the lowest ICL is used. That is the Bayesian information criterion (BIC) plus a "
        "penalty for classes that overlap, so only distinct classes are found. Where the BIC alone favours "
        f"more, that number can be stated. At most {MOST_CLASSES} are tried, and at most one for every "
        f"{PEOPLE_PER_CLASS} people."
    )


def class_sections(account: Account) -> Iterator[ReportSection]:
    fit = account.fit
    used = len(fit.posterior.hierarchies[0].shares)
    if len(fit.classes) > 1:
        yield from _classes(fit)
        sentences = [class_rule(account)]
    else:
        sentences = ["People are fitted as one class, within which they still differ.", class_rule(account)]
    rows = [
        [
            str(each.classes),
            fixed(each.bic, 1),
            fixed(each.icl, 1),
            "used" if each.classes == used else "",
        ]
        for each in fit.posterior.candidates
    ]
    header = ["Classes", "BIC, less that of one class", "ICL, likewise", "Outcome"]
    yield ReportSection("The number of classes", sentences, grid=Grid(header, rows))


def _classes(fit: Fit) -> Iterator[ReportSection]:
    rows = []
    for number, (name, size) in enumerate(fit.class_shares.items()):
        members = [each for each in fit.people if each.classes.index(max(each.classes)) == number]
        sure = sum(each.classes[number] >= SURE_MEMBER for each in members)
        rows.append([name, wording.with_interval(size, share), fixed(len(members)), fixed(sure)])
    header = [
        "Class",
        "Share (95% interval)",
        "Likeliest class of",
        f"Of those, at least {SURE_MEMBER:.0%} sure",
    ]
    sentences = [
        "A class is a cluster of people with like values. It describes these answers, and does not prove "
        "that there are kinds of people. The exported table of people has each one's chance of each class."
    ]
    yield ReportSection("Classes", sentences, grid=Grid(header, rows))
    meaning = [f"The mean {fit.ESTIMATES} in each class, with 95% intervals."]
    yield _estimates(fit, "What each class values", meaning, list(fit.class_shares))


def option_shares(fit: Fit) -> tuple[Shares, str]:
    """The shares of the problem's own options, or else why there are none."""
    try:
        return fit.option_shares, ""
    except InputError as error:
        return {}, f"No shares are given, since an option lies outside the levels that were studied. {error}."


def share_sections(fit: Fit) -> Iterator[ReportSection]:
    shares, why_not = option_shares(fit)
    title = view_of(fit).SHARES_TITLE
    if why_not:
        yield ReportSection(title, [why_not])
    yield from compared_shares(fit, title, shares)


def compared_shares(fit: Fit, title: str, shares: Shares) -> Iterator[ReportSection]:
    """A section for each figure's worth of groups."""
    if not shares:
        return
    view = view_of(fit)
    sentences = ["The share of people whose values each fits best, with 95% intervals.", view.SHARES_NOTE]
    for suffix, groups in comparisons(fit):
        own = {group: shares[group] for group in groups}
        yield _compared(
            title + suffix,
            sentences,
            own,
            heading=view.OPTION_HEADING,
            axis="Share of people",
            written=share,
            are_shares=True,
        )
