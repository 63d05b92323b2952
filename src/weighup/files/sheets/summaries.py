"""Signs that a row sums up the others, as a total, a mean or an ideal does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from weighup.files.sheets.candidates import END_ROWS, SuspectRows, Suspicions
from weighup.files.sheets.evidence import Suspicion, strength
from weighup.files.sheets.notation import WrittenNumber
from weighup.numerics import Array

UNLIKELY = 0.002  # the chance of a match below which a row with any name may be a summary
# A row of these would win or lose whatever the weights, so even a likely match is worth a question.
DECISIVE = {"sum", "min", "max", "best", "worst"}
BOUNDS = ("min", "max", "ideal")  # labels that may also mark the end of a scale, beyond every option


class Match(NamedTuple):
    statistics: list[str]  # of the other rows, each of which this one gives in every column
    is_decisive: bool
    is_unlikely: bool  # for an option


def rows_of_summaries(table: SuspectRows) -> Suspicions:
    def is_set_aside(row: int) -> bool:
        label = table.labels[row]
        return label.is_statistic and (table.is_at_an_end(row) or label.statistic == "sum")

    body = [row for row in table.rows if not is_set_aside(row)]
    body, closing = _without_last_summaries(table, body, trusts_chance=True)
    # In a rising table, the first row is too often the range or the deviation of the rest.
    body, opening = _without_last_summaries(table, body[::-1], trusts_chance=False)
    found = closing | opening
    # One row that is named like a summary must not hide another.
    plain = [row for row in body if not (table.labels[row].statistic and table.is_at_an_end(row))]
    body = plain if len(plain) > 1 else body
    for row in table.rows:
        if row in found:
            yield row, _evidence(table, row, body, found[row], is_conclusive=True)
        elif table.labels[row].statistic:
            others = [each for each in body if each != row]
            if len(others) > 1:
                yield row, _evidence(table, row, others, _match(table, row, others), is_conclusive=False)


def _evidence(
    table: SuspectRows, row: int, others: Sequence[int], match: Match | None, is_conclusive: bool
) -> Suspicion:
    label = table.labels[row]
    is_at_an_end = table.is_at_an_end(row)
    if match:
        agrees = label.is_statistic and label.statistic in match.statistics
        statistic = label.statistic if agrees else match.statistics[0]
        finding = f"it holds each column's {'extreme' if statistic in ('best', 'worst') else statistic}"
        cells = strength(strong=is_conclusive or (agrees and is_at_an_end), weak=True)
        return Suspicion("ignore", finding, strength(strong=agrees, weak=label.statistic), cells)
    if label.statistic in BOUNDS:  # Max is also a name
        finding = "its numbers lie beyond all the others, as the end of a scale does"
        fits = is_at_an_end and _is_outside(table, row, others)
    else:
        finding = f"it is named like a {label.statistic}, but its numbers are not that"
        is_subtotal = label.is_statistic and label.statistic == "sum"
        fits = is_subtotal or (is_at_an_end and label.statistic not in ("best", "worst"))
    return Suspicion("ignore", finding, strength(weak=True), strength(weak=fits))


def _without_last_summaries(
    table: SuspectRows, rows: list[int], trusts_chance: bool
) -> tuple[list[int], dict[int, Match]]:
    """Takes off the fewest last rows that sum up those before them, for as long as there are any."""
    found: dict[int, Match] = {}
    for start in reversed(range(max(2, len(rows) - END_ROWS), len(rows))):
        body, block = rows[:start], rows[start:]
        if not (first := _match(table, block[0], body)):
            continue
        matches = {row: match for row in block if (match := _match(table, row, body))}
        if len(matches) == len(block):
            is_conclusive = any(m.is_decisive or (trusts_chance and m.is_unlikely) for m in matches.values())
        else:  # such as a total with some other sum below it
            is_conclusive = trusts_chance and first.is_decisive and first.is_unlikely and len(body) > 2
        if is_conclusive:
            rows = body
            found |= matches
    return rows, found


def _match(table: SuspectRows, row: int, others: Sequence[int]) -> Match | None:
    fitting: list[str] | None = None
    chances: dict[bytes, float] = {}
    two_valued: set[bytes] = set()
    is_copy = np.ones(len(others), dtype=bool)
    for column, figure in table.numbers.of_row(row).items():
        if len(numbers := table.numbers.of_column(column, others)) < 2:
            continue
        own = _statistics_giving(figure, numbers, table.directions[column])
        fitting = own if fitting is None else [name for name in fitting if name in own]
        if not fitting:
            return None
        is_copy &= np.isclose(table.numbers.aligned(column, others), figure.number, rtol=1e-9, atol=0)
        if numbers.any():
            # Columns in proportion, as in tiers of 10 for 100 and 20 for 200, are one piece of evidence.
            shape = np.round(numbers / np.abs(numbers).max(), 9).tobytes()
            chances.setdefault(shape, _chance_of(figure, numbers))
            if not table.directions[column] and _is_two_valued(table, column):
                two_valued.add(shape)
    if not fitting:
        return None
    if DECISIVE.intersection(fitting) <= {"best", "worst"}:
        # In a column of 0 and 1, every option is at one end or the other.
        chances = {shape: chance for shape, chance in chances.items() if shape not in two_valued}
    # A copy of one option sums up no others, and one column can match by design, as a running number does.
    # A count is matched by any option with one score throughout.
    is_notable = len(chances) > 1 and not is_copy.any() and fitting != ["count"]
    return Match(
        fitting,
        is_decisive=is_notable and not DECISIVE.isdisjoint(fitting),
        is_unlikely=is_notable and bool(np.prod(list(chances.values())) < UNLIKELY),
    )


def _is_two_valued(table: SuspectRows, column: int) -> bool:
    """Two options with their best and worst below them are too few to tell."""
    numbers = table.numbers.of_column(column, table.rows)
    return len(numbers) > 4 and len(np.unique(numbers)) <= 2


def _statistics_giving(figure: WrittenNumber, numbers: Array, direction: str | None) -> list[str]:
    low, high = numbers.min(), numbers.max()
    best = {"higher": [high], "lower": [low], None: [low, high]}[direction]
    worst = {"higher": [low], "lower": [high], None: [low, high]}[direction]
    copied = {"min": [low], "max": [high], "best": best, "worst": worst, "count": [len(numbers)]}
    computed = {
        "sum": [numbers.sum()],
        "mean": [numbers.mean()],
        "median": [np.median(numbers)],
        "deviation": [numbers.std(), numbers.std(ddof=1)],
        "variance": [numbers.var(), numbers.var(ddof=1)],
        "range": [high - low],
    }
    names = []
    for name, values in copied.items():
        if any(math.isclose(figure.number, each) for each in values):
            names.append(name)
    for name, values in computed.items():
        if any(map(figure.is_rounding_of, values)):
            names.append(name)
    return names


def _chance_of(figure: WrittenNumber, numbers: Array) -> float:
    """Roughly how often an option would have just this number."""
    width = 2 * figure.rounding + 1e-9 * abs(figure.number)
    chance = width / (np.ptp([numbers.min(), numbers.max(), figure.number]) + width)
    is_within = numbers.min() <= figure.number <= numbers.max()
    return float(chance if is_within else chance / len(numbers))


def _is_outside(table: SuspectRows, row: int, others: Sequence[int]) -> bool:
    """Whether each of its numbers lies at or beyond the others' extremes."""
    for column, (number, _) in table.numbers.of_row(row).items():
        numbers = table.numbers.of_column(column, others)
        if len(numbers) and numbers.min() < number < numbers.max():
            return False
    return True
