"""A value tree's subtotals, in words and tables."""

from collections.abc import Iterator

from weighup.analysis.estimates import Estimate
from weighup.analysis.subtotals import Subtotal
from weighup.language import _
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import fixed, rounded_percent, share, span
from weighup.result import Result

MOST_OPTIONS = 3  # side by side


def subtotal_blocks(result: Result) -> Iterator[Block]:
    """The branches' weights, and the leading options' subtotals. Nothing without a tree."""
    if result.subtotals:
        yield weights_block(result)
        if result.has_options:
            yield options_block(result)


def weights_block(result: Result) -> Block:
    """What each branch weighs."""
    parts = result.subtotals.values()
    sentences = [_("A branch weighs the sum of its criteria, each from its worst level to its best.")]
    if result.undiluted_estimates != result.estimates:
        sentences.append(_("These weights are for the whole ranges, which are wider than the options need."))
    sentences += [f"{part.name}: {part.description}" for part in parts if part.description]
    rows = [
        [
            _marked(part, result),
            rounded_percent(part.weight.mean),
            span(*map(rounded_percent, (part.weight.low, part.weight.high))),
        ]
        for part in parts
    ]
    weights = [part.weight.mean for part in parts]
    grid = Grid([_("Branch"), _("Weight"), _("90% interval")], rows, {1: weights})
    return Block(_("Weights of the branches"), sentences, grid)


def options_block(result: Result, most: int = MOST_OPTIONS) -> Block:
    """What each branch adds to the leading options."""
    names = result.ranking[:most]
    sentences = [
        _(
            "What each branch adds to an option's value, with a 90% interval. The branches at the top of "
            "the tree add up to the whole value."
        )
    ]
    if result.evidence:
        sentences.append(_("The intervals leave out the doubt about the uncertain figures."))
    if len(result.ranking) > len(names):
        sentence = _("The table has the leading {shown} of {count} options.")
        sentences.append(sentence.format(shown=fixed(len(names)), count=fixed(len(result.ranking))))
    rows = [
        [path_text(part), *(interval_text(part.options[name]) for name in names)]
        for part in result.subtotals.values()
    ]
    return Block(_("Subtotals"), sentences, Grid([_("Branch"), *names], rows))


def patient_blocks(result: Result) -> Iterator[Block]:
    """For a page that lists what matters: the same weights, added up for the top of the tree."""
    tops = [part for part in result.subtotals.values() if not part.above]
    if len(tops) < 2 or result.policy.settings.goal != "measure" or result.flagged or not result.answered:
        return
    estimates = result.undiluted_estimates
    weights = {part.name: sum(estimates[name].mean for name in part.criteria) for part in tops}
    rows = [[name, share(weights[name])] for name in sorted(weights, key=weights.__getitem__, reverse=True)]
    yield Block(_("Taken together"), (), Grid([_("Topic"), _("Weight")], rows))


def path_text(part: Subtotal) -> str:
    """With the branches above it."""
    return " / ".join([*part.above, part.name])


def value_text(value: float) -> str:
    """On a scale from 0 to 1."""
    return fixed(value, 3)


def interval_text(estimate: Estimate) -> str:
    """The mean, and the interval unless there is no doubt."""
    mean, low, high = map(value_text, estimate)
    return mean if low == high else f"{mean} ({span(low, high)})"


def _marked(part: Subtotal, result: Result) -> str:
    is_assumed = set(part.criteria) <= set(result.unasked) and result.answered
    return _("{name} (not asked)").format(name=path_text(part)) if is_assumed else path_text(part)
