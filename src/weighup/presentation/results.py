"""A result in words: what a patient reads, and the figures that an analyst wants beside it."""

from dataclasses import replace

from weighup.language import _
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.certainty import particulars, stakes
from weighup.presentation.changes import change_figures
from weighup.presentation.curves import curve_sentences
from weighup.presentation.numbers import share
from weighup.presentation.patients.page import PatientPage
from weighup.presentation.reasons import Reasons, reasons_for
from weighup.presentation.subtotals import patient_blocks, subtotal_blocks
from weighup.result import Result

MOST_ESTIMATES = 60  # about a printed page; more would bury the verdict


def summary(result: Result, technical: bool = True) -> list[Block]:
    """Without `technical`, it holds only what a patient needs, with their answers and the sources."""
    if not technical:
        headline, *rest = PatientPage(result).blocks()
        return [headline, *patient_blocks(result), *rest]
    return [*_lead(result), *figures_beside(result)]


def figures_beside(result: Result) -> list[Block]:
    """The options, the weights and the subtotals, where the headline does not hold them."""
    reasons, goal = reasons_for(result), result.policy.settings.goal
    if result.flagged:
        return []
    blocks = []
    if goal == "choose" and len(result.order) > 2:
        blocks.append(Block(_("The options"), _options_left_out(reasons), _options_grid(reasons)))
    is_listable = reasons.lists_estimates and 1 < len(result.estimates) <= MOST_ESTIMATES
    if goal != "measure" and is_listable and result.answered:
        blocks.append(_preferences(reasons, _("What matters to you")))
    return [*blocks, *subtotal_blocks(result)]


def _lead(result: Result) -> list[Block]:
    """The verdict, how sure it is, and why."""
    page, reasons, goal = PatientPage(result), reasons_for(result), result.policy.settings.goal
    headline = verdict(page, reasons)
    if result.flagged:
        return [headline, *change_figures(result)]
    sure = [
        *(line for block in page.how_sure() for line in block.sentences),
        *stakes(result),
        *particulars(result),
    ]
    why = list(reasons.why()) if goal == "choose" else []
    why += [line for block in page.why() for line in block.sentences]
    blocks = [
        *change_figures(result),
        *page.follows(),
        Block(_("How sure"), sure),
        Block(_("Why"), why),
    ]
    if reasons.SHOWS_OUTCOMES:
        blocks += page.outcomes()
    return [headline, *(block for block in blocks if block.sentences)]


def verdict(page: PatientPage, reasons: Reasons) -> Block:
    """A patient's headline. Where the result is a list, it has an analyst's figures."""
    headline, goal = page.headline(), reasons.result.policy.settings.goal
    if reasons.result.flagged or goal == "choose":
        return headline
    if goal != "measure":
        return replace(headline, grid=_options_grid(reasons))
    figures = _preferences(reasons, headline.title)
    return replace(figures, sentences=list(dict.fromkeys([*headline.sentences, *figures.sentences])))


def _preferences(reasons: Reasons, title: str) -> Block:
    result = reasons.result
    sentences = curve_sentences(result)
    if result.undiluted_estimates != result.estimates:
        sentences.append(
            _("Each weight is for the change beside it, which can be less than the whole range.")
        )
    return Block(title, sentences, reasons.preferences())


def _options_left_out(reasons: Reasons) -> list[str]:
    total = len(reasons.result.order)
    if total <= reasons.MOST_STRATEGIES:
        return []
    return [
        _("The leading {shown} of {total} are listed.").format(shown=reasons.MOST_STRATEGIES, total=total)
    ]


def _options_grid(reasons: Reasons) -> Grid:
    result = reasons.result
    goal = result.policy.settings.goal
    most = reasons.MOST_STRATEGIES if goal == "choose" else None
    rows = []
    for strategy in result.order[:most]:
        name = reasons.name(strategy)
        outcome = result.categories[name] if goal == "sort" else share(result.chances[strategy])
        rows.append([name, reasons.value(result.means[strategy]), outcome])
    if goal == "sort":
        return Grid([_("Option"), _("Value"), _("Group")], rows)
    chances = [float(result.chances[strategy]) for strategy in result.order[:most]]
    return Grid([_("Option"), _("Value"), _("Chance of best fit")], rows, {2: chances})
