"""Numbers as people read them."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache

import numpy as np
from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal, format_percent, get_currency_precision

from weighup.language import _, current
from weighup.presentation.plurals import unit_for
from weighup.questions.denominators import least_total
from weighup.questions.levels import question_step
from weighup.values.criteria import Criterion, Level
from weighup.values.rungs import round_step
from weighup.values.steps import Steps

# Each sign, with a currency that says how many decimals it takes.
CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"}
CURRENCY_CODES = (*CURRENCIES.values(), "AUD", "BRL", "CAD", "CHF", "CNY", "DKK", "NOK", "NZD", "PLN", "SEK")
# A currency, perhaps with more words, as in "€ per month".
MONEY_UNIT = re.compile(
    rf"([{''.join(CURRENCIES)}]|{'|'.join(CURRENCY_CODES)})(\s*/.+|\s+[^\W\d].*|)", re.DOTALL
)
REMEMBERED_NUMBERS = 4096  # Babel is slow, and a study shows the same few levels to everyone
LEAST_GROUPED = 10_000  # a smaller number may be a year
MOST_JOINED = 6  # names in one sentence


def number(value: float, digits: int = 15) -> str:
    """To so many significant digits, but never rounding a whole number."""
    if not _is_ordinary(value):
        mantissa, mark, exponent = f"{value:.{digits}g}".partition("e")
        return _written(Decimal(mantissa)) + mark + exponent if math.isfinite(value) else mantissa
    return _written(_significant(value, digits), grouped=abs(value) >= LEAST_GROUPED)


def _is_ordinary(value: float) -> bool:
    """Whether it can be written without an exponent."""
    return not value or 1e-7 <= abs(value) < 1e15


def _significant(value: float, digits: int = 15) -> Decimal:
    places = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    return Decimal(f"{value + 0.0:.{places}f}").normalize()


def _written(value: Decimal, grouped: bool = True) -> str:
    return _written_in(current.get().locale, value, grouped)


@lru_cache(maxsize=REMEMBERED_NUMBERS)
def _written_in(locale: Locale, value: Decimal, grouped: bool) -> str:
    # Left to itself, Babel rounds to three decimals.
    return format_decimal(value, locale=locale, decimal_quantization=False, group_separator=grouped)


def fixed(value: float, places: int = 0) -> str:
    """With exactly so many decimals, for a column of figures or a count."""
    pattern = "#,##0." + "0" * places if places else "#,##0"
    # Adding zero takes the sign off a small negative number that has been rounded away.
    return format_decimal(round(value, places) + 0.0, pattern, locale=current.get().locale)


def number_apart(value: float, others: Iterable[float]) -> str:
    """To three digits, or as many as show how far it is from each of the others: 0.9985 is not 1."""
    gaps = [abs(value - other) for other in others if abs(value - other) > 1e-7 * abs(value)]
    if not value or not gaps:
        return number(value, 3)
    return number(value, max(3, 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(min(gaps)))))


def percent(share: float) -> str:
    """A whole percentage, which is 0% or 100% only if the share is."""
    whole = round(100 * share)
    if whole == 0 and share > 1e-12:
        return _("under 1%")
    if whole == 100 and share < 1 - 1e-12:
        return _("over 99%")
    return _percentage(whole)


def _percentage(points: float) -> str:
    if not _is_ordinary(points):
        return f"{number(points, 12)}%"
    return format_percent(
        _significant(points, 12) / 100, locale=current.get().locale, decimal_quantization=False
    )


def rounded_percent(share: float, places: int = 0) -> str:
    """With up to so many decimals. Unlike `percent`, it may round to 0% or 100%."""
    return _percentage(round(100 * share, places))


def share(value: float) -> str:
    """A sampled share, which never claims certainty."""
    if value < 0.01:
        return _("under 1%")
    return _("over 99%") if value > 0.99 else percent(value)


def brief_share(value: float) -> str:
    """The same for a crowded table or figure."""
    if value < 0.01:
        return f"<{_percentage(1)}"
    return f">{_percentage(99)}" if value > 0.99 else percent(value)


def money(amount: float, currency: str) -> str:
    """A whole amount has no decimals, and any other has at least its currency's. A code stays a code."""
    exact = _significant(amount)
    places = max(0, -int(exact.as_tuple().exponent))
    if places:
        places = max(places, get_currency_precision(CURRENCIES.get(currency, currency)))
    if currency not in CURRENCIES:
        return f"{fixed(amount, places)} {currency}"
    locale = current.get().locale
    pattern = locale.currency_formats["standard"].pattern.replace(".00", "." + "0" * places if places else "")
    # The sign is the author's: Babel would turn every $ into US$.
    return format_decimal(exact, pattern, locale=locale).replace("¤", currency)


def quantity(value: float, unit: str) -> str:
    """A number with an author's unit, which may be money, a percentage or a plural."""
    if not unit or not _is_ordinary(value):
        return f"{number(value)} {unit}".strip()
    if found := MONEY_UNIT.fullmatch(unit):
        return money(value, found[1]) + found[2]
    if unit.startswith("%"):
        return _percentage(value) + unit.removeprefix("%")
    return f"{number(value)} {unit_for(_significant(value), unit, current.get().locale)}"


def long_date(day: date) -> str:
    """With the month's name, which no reader can take for the day."""
    return format_date(day, "long", locale=current.get().locale)


def denominator(risks: Iterable[float]) -> int:
    """The smallest of 100, 1,000 and so on in which every risk is a whole number."""
    return least_total(np.fromiter(risks, dtype=float))


def frequency(risk: float, out_of: int) -> str:
    """As in "3 in 100", never rounded."""
    count = _significant(risk * out_of, 11)
    return _("{count} in {total}").format(count=_written(count), total=_written(Decimal(out_of)))


def level_text(criterion: Criterion, level: Level, out_of: int | None = None) -> str:
    """In the criterion's own terms. A risk is `out_of` so many, or else of as few as show it exactly."""
    if isinstance(level, str):
        return level
    if criterion.risk:
        return frequency(level, out_of or denominator([level]))
    if criterion.percent:
        return f"{_percentage(100 * level)} {criterion.unit}".strip()
    return quantity(level, criterion.unit)


def rounded(criterion: Criterion, level: float, width: float = 1.0) -> Level:
    """A computed level, as precise as matters across this share of the range.

    It is never rounded to zero, nor a share to 100%, since "nearly" must not read as "for certain".
    """
    if criterion.labels:
        return criterion.shown(min(max(level, 0), len(criterion.labels) - 1))
    step = 10 ** math.floor(math.log10(round_step(question_step(criterion, width) / 2)))
    nearest = float(f"{round(level / step) * step:.14g}")
    if nearest == 0:
        return float(f"{level:.1g}")
    if nearest == 1 and level < 1 and (criterion.risk or criterion.percent):
        return round(1 - float(f"{1 - level:.1g}"), 12)
    return nearest


def change_text(criterion: Criterion, change: float) -> str:
    """A rough difference between two levels."""
    change = float(f"{change:.1g}" if criterion.risk else f"{change:.2g}")
    if criterion.unit in CURRENCIES:
        return money(max(round(change, 2), 0.01), criterion.unit)
    if criterion.percent and not criterion.risk:
        if change == 0.01:
            return _("1 percentage point")
        return _("{count} percentage points").format(count=number(100 * change, 2))
    return level_text(criterion, max(change, 1e-6) if criterion.risk else change)


def joined(names: Sequence[str]) -> str:
    """As in "A, B and C". A long list ends with how many more there are."""
    if len(names) > MOST_JOINED:
        named = names[: MOST_JOINED - 1]
        names = [*named, _("{count} more").format(count=len(names) - len(named))]
    *some, last = names
    return _("{some} and {last}").format(some=", ".join(some), last=last) if some else last


def span(low: str, high: str) -> str:
    """As in "3 to 5"."""
    return _("{low} to {high}").format(low=low, high=high)


def rough_frequency(risk: float, out_of: int) -> str:
    """A computed risk, never rounded to none or to all."""
    count = round(risk * out_of)
    if count == 0 and risk > 0:
        return _("under {risk}").format(risk=frequency(1 / out_of, out_of))
    if count == out_of and risk < 1 - 1e-12:
        count -= 1
    return frequency(count / out_of, out_of)


def is_as_typed(level: float) -> bool:
    """Whether it has no more digits than people type, apart from the noise of reading a percentage."""
    return math.isclose(float(f"{level:.11g}"), level, rel_tol=1e-15)


def end_texts(criterion: Criterion) -> tuple[str, str]:
    """Its worst and best levels: as they were typed, or rounded if they were computed."""
    worst, best = (
        criterion.shown(level) if is_as_typed(level) else rounded(criterion, level)
        for level in (criterion.worst, criterion.best)
    )
    out_of = denominator([float(worst), float(best)]) if criterion.risk else None
    return level_text(criterion, worst, out_of), level_text(criterion, best, out_of)


def swing_text(steps: Steps) -> str:
    """The change that a criterion's undiluted weight stands for."""
    criterion = steps.criterion
    if not criterion.ordered:
        return _("your least to your most liked")
    if steps.extent == (0, 1):
        return span(*end_texts(criterion))
    ends = [rounded(criterion, level, steps.width) for level in criterion.levels_at(np.array(steps.extent))]
    out_of = denominator(map(float, ends)) if criterion.risk else None
    return span(*(level_text(criterion, end, out_of) for end in ends))


def end_cells(criterion: Criterion) -> tuple[str, str]:
    """For columns headed worst and best."""
    if criterion.ordered:
        return end_texts(criterion)
    if criterion.labels:
        worst = _("the least liked of {levels}").format(levels=joined(criterion.labels))
    else:
        worst = _("the least liked from {levels}").format(levels=span(*end_texts(criterion)))
    return worst, _("the most liked")
