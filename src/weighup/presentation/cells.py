"""A table's cells as their author entered them, never as smoothed means. A formula's result is rounded."""

from collections.abc import Sequence
from dataclasses import replace

from weighup.decisions.measurements import (
    Cell,
    Counts,
    Discrete,
    Measurement,
    Missing,
    Normal,
    SkewedEstimate,
    Uniform,
)
from weighup.language import _
from weighup.presentation.numbers import denominator, fixed, level_text, quantity, rounded, span
from weighup.questions.denominators import TOTALS
from weighup.values.criteria import Criterion, Level, WorkedOut
from weighup.values.steps import Steps

RATE_ERROR = 0.04  # a counted rate is rounded by no more than this share of itself
MOST_EXTRA_DIGITS = 8  # for a formula's result, which has 12 in all


def cell_texts(steps: Steps, cells: Sequence[Cell], also: Sequence[float] = ()) -> tuple[list[str], int]:
    """A text for each cell, and the denominator that risks share with each other and with `also`."""
    texts, out_of = _texts(steps, cells, also)
    # Nobody entered the level of a missing cell, so it must not pass for a fact.
    marked = [
        _("{level} [assumed]").format(level=text) if isinstance(cell, Missing) else text
        for cell, text in zip(cells, texts, strict=True)
    ]
    return marked, out_of


def _texts(steps: Steps, cells: Sequence[Cell], also: Sequence[float]) -> tuple[list[str], int]:
    criterion = steps.criterion
    if criterion.labels:
        return [_labels_text(criterion, cell) for cell in cells], 1
    levels = {
        row: _levels(steps, cell)
        for row, cell in enumerate(cells)
        if not isinstance(cell, Counts | WorkedOut)
    }
    others = [float(level) for own in levels.values() for level in own]
    for row, cell in enumerate(cells):
        if isinstance(cell, WorkedOut):
            levels[row] = [_rounded_in_order(steps, cell, others)]
    shown = [float(level) for own in levels.values() for level in own]
    out_of = max(denominator([*shown, *also]), _rate_denominator(cells))
    texts = []
    for row, cell in enumerate(cells):
        if isinstance(cell, Counts):
            texts.append(_counts_text(criterion, cell, out_of))
        else:
            texts.append(range_text(criterion, levels[row], out_of))
    return texts, out_of


def _rounded_in_order(steps: Steps, level: float, others: Sequence[float]) -> float:
    """With more digits if rounding would carry it past another level, so that the worse looked the better."""
    shown = float(rounded(steps.criterion, level, steps.width))
    for digits in range(1, MOST_EXTRA_DIGITS + 1):
        low, high = sorted((level, shown))
        if shown == level or not any(low < other < high or other == level for other in others):
            break
        shown = float(rounded(replace(steps.criterion, step=None), level, steps.width / 10**digits))
    return shown


def _levels(steps: Steps, cell: Cell) -> list[Level]:
    if not isinstance(cell, Measurement):
        return [cell]
    if isinstance(cell, Uniform):
        return [cell.low, cell.high]
    typed = float(f"{cell.figure:.13g}")
    if isinstance(cell, Normal | SkewedEstimate) and float(f"{typed:.9g}") == typed:
        return [typed]
    return [rounded(steps.criterion, cell.figure, steps.width)]


def range_text(criterion: Criterion, ends: Sequence[Level], out_of: int) -> str:
    """One level, or two with their unit or denominator said once."""
    low, *high = (level_text(criterion, end, out_of) for end in ends)
    return span(low.split(" ")[0], *high) if high else low


def _rate_denominator(cells: Sequence[Cell]) -> int:
    """The smallest that is close to every counted rate, and keeps the lowest and the highest apart."""
    rates = [cell.figure for cell in cells if isinstance(cell, Counts)]
    for total in TOTALS[:-1]:
        counts = [rate * total for rate in rates]
        is_close = all(
            abs(round(count) - count) <= RATE_ERROR * min(count, total - count) for count in counts
        )
        if is_close and (len(set(rates)) < 2 or round(min(counts)) < round(max(counts))):
            return total
    return TOTALS[-1]


def _counts_text(criterion: Criterion, cell: Counts, out_of: int) -> str:
    counts = _("{events} of {people}").format(events=fixed(cell.events), people=fixed(cell.people))
    # No events among a few people is no sign that the risk is nil.
    if cell.events in (0, cell.people):
        return counts
    rate = level_text(criterion, max(round(cell.figure * out_of), 1) / out_of, out_of)
    return rate if criterion.risk and cell.people == out_of else f"{rate} [{counts}]"


def _labels_text(criterion: Criterion, cell: Cell) -> str:
    if not isinstance(cell, Measurement):
        return str(criterion.shown(cell))
    assert isinstance(cell, Discrete)
    pairs = zip(cell.levels, cell.chances, strict=True)
    return _(" or ").join(
        f"{criterion.shown(level)} [{quantity(float(f'{100 * chance:.4g}'), '%')}]" for level, chance in pairs
    )
