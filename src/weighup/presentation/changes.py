"""What a recheck found, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from weighup.analysis.estimates import Estimate
from weighup.decisions.diagrams.strategies import NOTHING_TO_DECIDE
from weighup.interview import Stage
from weighup.language import _
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import joined, long_date, share, span
from weighup.presentation.reasons import Reasons, reasons_for
from weighup.questions.base import Exchange
from weighup.result import Change, Result


def change_blocks(result: Result) -> list[Block]:
    """For a patient: whether they have changed, in what, and what follows. Empty without a recheck."""
    change = result.change
    if not change:
        return []
    title, *finding = _finding(change)
    reasons = reasons_for(result)
    moves = [reasons.moved(move.name, is_up=move.is_up) for move in change.moved]
    return [Block(title, [*_dates(change), *finding, *moves, *_consequences(change)])]


def change_figures(result: Result) -> list[Block]:
    """The same for an analyst, with the figures."""
    change = result.change
    if not change:
        return []
    (block,) = change_blocks(result)
    sentences = list(block.sentences)
    if change.exchanges and not (result.flagged or change.before.flagged):
        sentences.append(_("The chance of a change is {chance}.").format(chance=share(change.chance)))
    reasons = reasons_for(result)
    rows = [[move.name, _figures(reasons, move.before), _figures(reasons, move.now)] for move in change.moved]
    header = [reasons.estimates_title, _("Before (90% interval)"), _("Now (90% interval)")]
    grid = Grid(header, rows) if rows else None
    return [replace(block, sentences=sentences, grid=grid)]


def unfinished_blocks(stage: Stage) -> list[Block]:
    """For an analyst, about a recheck that has more to ask. Empty if there is none."""
    if not stage.is_rechecking:
        return []
    if stage.recheck_is_unanswered:
        sentence = "It has no answer yet, so these figures come from the earlier answers alone."
    else:
        sentence = "These figures allow that the person has changed, and may move once it is finished."
    return [Block("A recheck is unfinished", [sentence])]


def answers_title(exchanges: Sequence[Exchange]) -> str:
    """For the answers of a first interview, or of one recheck, where there are both."""
    last = exchanges[-1]
    if last.recheck:
        dated, undated = (
            _("Your answers in recheck {number}, of {date}"),
            _("Your answers in recheck {number}"),
        )
    else:
        dated, undated = _("Your first answers, of {date}"), _("Your first answers")
    if last.day:
        return dated.format(number=last.recheck, date=long_date(last.day))
    return undated.format(number=last.recheck)


def _dates(change: Change) -> Iterator[str]:
    earlier, later = change.before.last_day, change.now.last_day
    if change.exchanges and earlier and later and earlier != later:
        sentence = _("This compares your answers of {later} with those of {earlier}.")
        yield sentence.format(later=long_date(later), earlier=long_date(earlier))


def _finding(change: Change) -> list[str]:
    """A title, and then sentences."""
    if change.verdict == "unchanged":
        return [
            _("No sign of a change"),
            _("Your new answers fit with your earlier ones."),
            _(
                "A few questions can miss a change, above all a change in just one thing. If you feel that "
                "you have changed, a whole new interview would tell more."
            ),
        ]
    if change.verdict == "changed":
        sentences = [_("Your new answers differ from your earlier ones. Where they do, the new ones count.")]
        if not change.moved:
            sentences.append(_("They do not show which one thing has changed."))
        return [_("What has changed"), *sentences]
    if change.before.flagged:
        why = _("Your earlier answers gave no clear result, so there is nothing to compare with.")
    elif change.now.flagged:
        why = _("Your new answers give no clear result, so there is nothing to compare.")
    elif change.now.reason is None:
        why = _("The recheck is not finished.")
    else:
        why = _(
            "Your new answers neither confirm your earlier ones nor clearly differ. "
            "The result allows for both."
        )
    return [_("It is not clear whether you have changed"), why]


def _consequences(change: Change) -> Iterator[str]:
    """The earlier answers are judged on today's problem, so the person may never have seen their result."""
    before, now = change.before, change.now
    goal = now.policy.settings.goal
    if now.reason is None or before.flagged or now.flagged or goal == "measure":
        return
    if now.best == NOTHING_TO_DECIDE:
        return
    if goal == "sort":
        moved = [name for name, group in now.categories.items() if before.categories[name] != group]
        if moved:
            yield _("Your new answers put these in another group: {options}.").format(options=joined(moved))
        else:
            yield _("Your new answers put no option in another group.")
    elif before.best == now.best:
        sentence = _("With today's details, “{option}” comes first with or without your new answers.")
        yield sentence.format(option=_first(now))
    else:
        sentence = _(
            "With your earlier answers and today's details, “{earlier}” would come first. "
            "With your new answers, “{option}” does."
        )
        yield sentence.format(earlier=_first(before), option=_first(now))


def _first(result: Result) -> str:
    reasons = reasons_for(result)
    return reasons.name(reasons.best)


def _figures(reasons: Reasons, estimate: Estimate) -> str:
    mean, low, high = map(reasons.rough_estimate, estimate)
    return f"{mean} ({span(low, high)})"
