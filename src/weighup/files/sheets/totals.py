"""Signs that a column adds up the criteria, as the last line of a tender does, and is not one of them."""

import math
from collections.abc import Iterator, Sequence

from weighup.files.sheets.columns import Column
from weighup.files.sheets.evidence import Strength, Suspicion, strength
from weighup.files.sheets.numbers import Numbers, is_a_whole
from weighup.files.sheets.words import Label

OPTIONS_TO_JUDGE = 30  # a column that is the total in this many rows is no coincidence


def columns_of_totals(
    columns: Sequence[Column], numbers: Numbers, options: Sequence[int], weights_row: int | None
) -> Iterator[tuple[Column, Suspicion]]:
    """Those that are headed so are looked at, and the last one."""
    valued = [column for column in columns if column.number in numbers.columns]
    named = [column for column in valued if _is_named_so(column)]
    for column in named or valued[-1:]:
        parts = [each.number for each in valued if each is not column and each not in named]
        if len(parts) < 2:
            continue
        weights = [] if weights_row is None else [numbers.at(weights_row, part) for part in parts]
        finding = _sum_held(column.number, parts, [each.number for each in weights], numbers, options)
        if not finding and weights_row is not None and is_a_whole(weights):
            is_sum = numbers.at(weights_row, column.number).is_result(sum(each.number for each in weights))
            finding = "its weight is the sum of all the others" if is_sum else None
        if finding:
            yield column, Suspicion("ignore", finding, strength(strong=column in named), Strength.STRONG)


def _is_named_so(column: Column) -> bool:
    label = Label(column.heading)
    return label.statistic == "sum" or label.is_weighted


def _sum_held(
    column: int, parts: Sequence[int], weights: Sequence[float], numbers: Numbers, options: Sequence[int]
) -> str | None:
    totals = {row: numbers.at(row, column) for row in options[:OPTIONS_TO_JUDGE]}
    totals = {row: total for row, total in totals.items() if not math.isnan(total.number)}
    if len(totals) < 2:
        return None

    def is_sum_with(factors: Sequence[float]) -> bool:
        pairs = list(zip(parts, factors, strict=True))
        return all(
            total.is_result(sum(factor * numbers.at(row, part).number for part, factor in pairs))
            for row, total in totals.items()
        )

    if is_sum_with([1.0] * len(parts)):
        return "it holds the sum of the other criteria"
    whole = sum(weights)
    if whole > 0 and (is_sum_with(weights) or is_sum_with([weight / whole for weight in weights])):
        return "it holds the weighted sum of the other criteria"
    return None
