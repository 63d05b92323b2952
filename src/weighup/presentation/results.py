"""A result in words: the best fit, how sure that is, and why."""

from collections.abc import Iterator, Sequence
from gettext import gettext as _
from gettext import ngettext

import numpy as np

from weighup.analysis.explanation import gap_shares
from weighup.decisions.measurements import Measurement
from weighup.decisions.table import Table
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import denominator, level_text, number, rounded, share
from weighup.result import Result

MOST_ROWS = 20
MOST_REASONS = 3


def joined(names: Sequence[str]) -> str:
    if len(names) > 6:
        names = [*names[:5], _("{count} more").format(count=len(names) - 5)]
    return (
        _("{some} and {last}").format(some=", ".join(names[:-1]), last=names[-1]) if names[1:] else names[0]
    )


def headline(result: Result) -> str:
    match result.method.settings.goal:
        case "rank":
            return _("The order that fits your answers")
        case "sort":
            return _("The groups that fit your answers")
        case "measure":
            return _("What matters to you")
    if result.too_close_to_call:
        return _("Too close to call: {options}").format(options=joined([result.best, *result.rivals]))
    if result.reason == "settled":
        return _("Best fit: {option}").format(option=result.best)
    if not result.answered:
        return _("Best on average, before any answers: {option}").format(option=result.best)
    return _("Best fit with your answers: {option}").format(option=result.best)


def summary(result: Result) -> list[Block]:
    table, goal = result.problem.decision, result.method.settings.goal
    assert isinstance(table, Table)
    weights = _weights(result, table)
    lead = {"choose": None, "measure": weights}.get(goal, _standings(result))
    blocks = [Block(headline(result), (), lead), Block(_("How sure"), list(_certainty(result)))]
    if goal == "choose" and (reasons := list(_reasons(result, table))):
        blocks.append(Block(_("Why"), reasons))
    if goal == "choose" and len(table.options) > 2:
        blocks.append(Block(_("The options"), (), _standings(result)))
    if goal != "measure" and len(table.criteria) > 1 and result.answered:
        blocks.append(Block(_("What matters to you"), (), weights))
    return blocks


def _certainty(result: Result) -> Iterator[str]:
    if result.method.settings.goal == "choose" and result.reason != "settled":
        sentence = _("Doubt about your values: the chance that {option} fits you best is {chance}.")
        yield sentence.format(option=result.best, chance=share(result.chance_best))
        for rival in result.rivals[:3]:
            yield _("For {option} it is {chance}.").format(option=rival, chance=share(result.chances[rival]))
    if result.method.settings.goal == "choose" and result.evidence:
        sentence = _(
            "Doubt about the evidence: the figures are estimates. Counting that too, "
            "the chance that {option} is best for you is {chance}. No answer can remove this doubt."
        )
        yield sentence.format(option=result.best, chance=share(result.evidence.chance_best))
    yield stopping(result)
    if result.answered:
        sentence = _("Expected loss: {now}, from {before} before any answers.")
        yield sentence.format(now=number(result.expected_loss, 2), before=number(result.losses[0], 2))
    if "entropy" in result.details:
        yield _("Decision entropy: {bits} bits.").format(bits=f"{result.details['entropy']:.3f}")
    if "entropy_range" in result.details:
        low, high = (f"{bits:.3f}" for bits in result.details["entropy_range"])
        yield _("With the weights known exactly, it would be {low} to {high} bits.").format(
            low=low, high=high
        )
    if result.details.get("sample_too_small"):
        yield too_small()
    if result.set_aside:
        yield ngettext(
            "{count} earlier answer no longer applies to this problem. It is kept but not used.",
            "{count} earlier answers no longer apply to this problem. They are kept but not used.",
            result.set_aside,
        ).format(count=result.set_aside)


def too_small() -> str:
    return _("There are too many possible outcomes for the sample, so the true entropy is higher.")


def stopping(result: Result) -> str:
    if result.reason == "settled":
        return _("No questions were needed: no answer could change this.")
    count = len(result.exchanges)
    reason = {
        "confident": _("more answers would hardly matter"),
        "max_loss": _("the expected loss reached the level that was set"),
        "max_questions": _("that is the most allowed, though some doubt is left"),
        "no_questions": _("no useful question is left"),
        "relative": _("no answer to any question would lower the entropy enough"),
        "absolute": _("not even exact weights would lower the entropy enough"),
        None: _("the interview is not finished, and more answers could change this"),
    }[result.reason]
    sentence = ngettext(
        "Stopped after {count} question: {reason}.", "Stopped after {count} questions: {reason}.", count
    )
    return sentence.format(count=count, reason=reason)


def _reasons(result: Result, table: Table) -> Iterator[str]:
    if len(table.options) == 1:
        yield _("It is the only option.")
        return
    best, rival = int(result.order[0]), table.options.index((result.rivals or result.ranking[1:])[0])
    shares = gap_shares(table, result.belief, best, rival)
    ahead = [j for j in np.argsort(-shares)[:MOST_REASONS] if shares[j] > 1e-9]
    behind = [j for j in np.argsort(shares)[:MOST_REASONS] if shares[j] < -1e-9]
    for criteria, one, other in ((ahead, best, rival), (behind, rival, best)):
        if criteria:
            yield _("{one} does better than {other} on {criteria}.").format(
                one=table.options[one],
                other=table.options[other],
                criteria=joined([_compared(table, j, one, other) for j in criteria]),
            )
    if not ahead and not behind:
        yield _("They are the same on every criterion that counts.")
    elif behind and result.answered and not result.too_close_to_call:
        yield _("By your answers, the first of these differences counts for more.")


def _compared(table: Table, column: int, *options: int) -> str:
    criterion = table.criteria[column]
    cells = [table.columns[column][option] for option in options]
    levels = [rounded(criterion, c.mean) if isinstance(c, Measurement) else criterion.shown(c) for c in cells]
    out_of = denominator(map(float, levels)) if criterion.risk else None
    one, other = (level_text(criterion, level, out_of) for level in levels)
    return _("{criterion} ({one} against {other})").format(criterion=criterion.name, one=one, other=other)


def _standings(result: Result) -> Grid:
    header = [_("Option"), _("Value"), _("Chance of best fit")]
    values, sort = result.values, result.method.settings.goal == "sort"
    shown = result.ranking[: MOST_ROWS if result.method.settings.goal == "choose" else None]
    rows = [[name, f"{values[name]:.3f}", share(result.chances[name])] for name in shown]
    if sort:
        return Grid([*header[:2], _("Group")], [[*row[:2], result.categories[row[0]]] for row in rows])
    return Grid(header, rows)


def _weights(result: Result, table: Table) -> Grid:
    rows = []
    for criterion in sorted(table.criteria, key=lambda each: -result.estimates[each.name].mean):
        mean, low, high = result.estimates[criterion.name]
        worst, best = (rounded(criterion, level) for level in (criterion.worst, criterion.best))
        out_of = denominator([float(worst), float(best)]) if criterion.risk else None
        swing = span(level_text(criterion, worst, out_of), level_text(criterion, best, out_of))
        rows.append([criterion.name, swing, f"{mean:.0%}", span(f"{low:.0%}", f"{high:.0%}")])
    return Grid([_("Criterion"), _("Change"), _("Weight"), _("Likely range")], rows)


def span(low: str, high: str) -> str:
    return _("{low} to {high}").format(low=low, high=high)
