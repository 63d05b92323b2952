"""Signs that a row holds words, directions, ranges, weights or weighted scores, and is no option."""

from itertools import pairwise

import numpy as np

from weighup.files.sheets.candidates import SuspectRows, Suspicions
from weighup.files.sheets.evidence import Strength, Suspicion, strength
from weighup.files.sheets.notation import WrittenNumber, text_of
from weighup.files.sheets.numbers import is_a_whole
from weighup.files.sheets.words import Label, is_direction_row, is_value

SMALL_SCORES = 5  # among signed scores no larger than this, 1 and -1 are ordinary
UNLIKE = 2  # how many times larger or smaller than every other level a weight must be to stand out
MOST_WEIGHT_ROWS = 2  # a word in more labels than this is only part of the options' names


def rows_of_words(table: SuspectRows) -> Suspicions:
    """The header again, directions, units, and rows with no levels."""
    columns = table.numbers.columns
    is_before_options = True
    for row in table.rows:
        cells, label = table.grid.rows[row], table.labels[row]
        has_values = not columns or any(is_value(cells[column]) for column in columns)
        if has_values and label.text and label.role not in ("direction", "unit"):
            is_before_options = False
            continue
        filled = [text_of(cells[column]) for column in columns if cells[column] != ""]
        is_words = 2 * sum(any(map(str.isdigit, text)) for text in filled) < len(filled)
        if cells == table.grid.rows[0]:
            yield row, _certain("ignore", "it repeats the header")
        elif is_direction_row(cells) or (is_words and label.role == "direction"):
            yield row, _certain("direction", "")
        elif is_words and label.role == "unit":
            yield row, _certain("unit", "")
        elif is_words and is_before_options and not has_values and label.is_missing:
            yield row, _certain("unit", "it has words under the headings, and no name")
        elif not has_values:
            # A name with words beside it may be an option whose levels are yet to be put as numbers.
            is_aside = not filled or label.is_of_notes or not label.text
            yield row, Suspicion("ignore", "it has no levels", strength(strong=is_aside), Strength.STRONG)


def _certain(role: str, finding: str) -> Suspicion:
    return Suspicion(role, finding, Strength.STRONG, Strength.STRONG)


def rows_of_signs(table: SuspectRows) -> Suspicions:
    """Directions written as 1 and -1."""
    for row in table.rows:
        label = table.labels[row]
        is_named_so = label.role == "direction"
        if not is_named_so and row not in table.near_the_ends:
            continue
        numbers = [figure.number for figure in table.numbers.of_row(row).values()]
        if not numbers or not set(numbers) <= {1, -1}:
            continue
        stands_out = len(numbers) > 1 and -1 in numbers and not _has_signed_scores(table, row)
        cells = strength(strong=is_named_so or label.is_missing or stands_out)
        yield row, Suspicion("direction", "it holds only 1 and -1", strength(strong=is_named_so), cells)


def _has_signed_scores(table: SuspectRows, row: int) -> bool:
    others = table.besides(row)
    has_negative = False
    for column in table.numbers.columns:
        numbers = table.numbers.of_column(column, others)
        if (np.abs(numbers) > SMALL_SCORES).any():
            return False
        has_negative |= bool((numbers < 0).any())
    return has_negative


def rows_of_ends(table: SuspectRows) -> Suspicions:
    """The worst and best levels. Either alone may be an option's name."""
    ends = {row: role for row in table.rows if (role := table.labels[row].role) in ("worst", "best")}
    if {"worst", "best"} <= {*ends.values(), *table.special}:
        for row, role in ends.items():
            yield row, _certain(role, "there are rows for both ends")


def rows_of_weights(table: SuspectRows) -> Suspicions:
    mentions = {row for row in table.rows if table.labels[row].mentions_weights}
    if len(mentions) > MOST_WEIGHT_ROWS:
        mentions = {row for row in mentions if table.labels[row].is_of_weights}
    for row in sorted(mentions | table.near_the_ends):
        label = table.labels[row]
        figures = table.numbers.of_row(row)
        numbers = [figure.number for figure in figures.values()]
        could_be = bool(numbers) and min(numbers) >= 0 and sum(numbers) > 0
        is_whole = could_be and len(numbers) > 1 and is_a_whole(list(figures.values()))
        is_at_an_end = table.is_at_an_end(row)
        if row in mentions:
            is_usual = label.is_of_weights and (is_whole or not label.is_also_a_name)
            cells = strength(strong=is_whole or (could_be and is_at_an_end), weak=True)
            finding = "it is named like a row of weights"
            yield row, Suspicion("weights", finding, strength(strong=is_usual, weak=True), cells)
        elif is_whole and is_at_an_end and (label.is_missing or _is_unlike_the_others(table, row, figures)):
            finding = f"unlike the others, it sums to {sum(numbers):g}, as weights do"
            yield row, Suspicion("weights", finding, Strength.NONE, Strength.STRONG)


def _is_unlike_the_others(table: SuspectRows, row: int, figures: dict[int, WrittenNumber]) -> bool:
    """A 0 marks an option such as doing nothing, and shares of a whole may be what every option holds."""
    others = table.besides(row)
    if len(others) < 2 or not all(figure.number for figure in figures.values()):
        return False
    if is_a_whole(list(table.numbers.of_row(others[0]).values())):
        return False
    for column, (number, _) in figures.items():
        ratios = np.abs(table.numbers.of_column(column, others)) / number
        if len(ratios) and (ratios.min() >= UNLIKE or ratios.max() <= 1 / UNLIKE):
            return True
    return False


def rows_of_weighted_scores(table: SuspectRows) -> Suspicions:
    """Tenders often put each bidder's weighted scores beside the scores themselves."""
    weights = _weights_of_criteria(table)
    for before, row in pairwise(table.rows):
        is_named_so = table.labels[row].is_weighted
        sources = [other for other in table.rows[:100] if other < row] if is_named_so else [before]
        source = next((each for each in sources if _is_weighted(table, row, each, weights)), None)
        if source is not None:
            finding = f"it holds the weights times {table.grid.at(source)}"
            yield row, Suspicion("ignore", finding, strength(strong=is_named_so), Strength.STRONG)
        elif is_named_so and weights:
            yield row, Suspicion("ignore", "it is named like weighted scores", Strength.WEAK, Strength.WEAK)


def _weights_of_criteria(table: SuspectRows) -> dict[int, float]:
    if "weights" not in table.special:
        return {}
    figures = table.numbers.of_row(table.special["weights"])
    headings = table.grid.rows[0]
    return {
        column: figure.number
        for column, figure in figures.items()
        if Label(text_of(headings[column])).statistic != "sum"
    }


def _is_weighted(table: SuspectRows, row: int, source: int, weights: dict[int, float]) -> bool:
    """By the weights as they are written, or as shares."""
    total = sum(weights.values())
    if len(weights) < 2 or total <= 0 or set(weights.values()) == {1}:
        return False
    at = table.numbers.at

    def fits(whole: float) -> bool:
        return all(
            at(row, column).is_result(at(source, column).number * weight / whole)
            for column, weight in weights.items()
        )

    return (fits(1) or fits(total)) and any(at(row, column).number for column in weights)
