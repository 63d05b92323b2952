"""The one unit of a column. Units are never converted, so cells that disagree about it are refused."""

from collections import Counter
from collections.abc import Mapping

from weighup.files.cells import PLAIN, RANGE
from weighup.files.sheets.grids import Seconds, SheetCell
from weighup.files.sheets.notation import CURRENCY

SAME_UNITS = {
    "€": "eur",
    "euro": "eur",
    "£": "gbp",
    "$": "usd",
    "us$": "usd",
    "dollar": "usd",
    "¥": "jpy",
    "sec": "s",
    "second": "s",
    "minute": "min",
    "hr": "h",
    "hour": "h",
    "d": "day",
    "wk": "week",
    "mo": "month",
    "y": "year",
    "yr": "year",
}


def _key(unit: str) -> str:
    """Letter case tells MB from Mb, and mW from MW, but nothing in a word."""
    if (len(unit) <= 2 and unit[:1] in "mM") or unit[-1:] in "bB":
        return unit
    word = unit.casefold().rstrip(".")
    word = word.removesuffix("s") if len(word) > 2 else word
    return SAME_UNITS.get(word, word)


def mixed_kinds(cells: Mapping[int, SheetCell], texts: Mapping[int, str]) -> dict[int, str]:
    """What is wrong with each plain number among times or percentages. `texts` are the cells, rewritten."""
    if any(isinstance(cell, Seconds) for cell in cells.values()):
        others = [row for row, text in texts.items() if text and not isinstance(cells[row], Seconds)]
        return dict.fromkeys(others, "is not a time, as other cells are; write the whole column in one way")
    if not any(text.endswith("%") for text in texts.values()):
        return {}
    advice = "is a plain number among percentages; did you mean {}%? Write the whole column in one way"
    return {row: advice.format(text) for row, text in texts.items() if _is_bare_amount(text)}


def _is_bare_amount(text: str) -> bool:
    """Counts such as 20/136 are plainly proportions, and 0 is the same in any unit."""
    is_amount = PLAIN.fullmatch(text) or RANGE.fullmatch(text)
    return bool(is_amount and "%" not in text and text.strip("-0."))


def column_unit(stated: str, own: Mapping[int, str]) -> tuple[str, dict[int, str]]:
    """From the heading's unit, and each row's own. Also what is wrong with each row that does not fit."""
    written = Counter(filter(None, own.values()))
    if not written:
        return stated, {}
    usual = next((unit for unit in written if _key(unit) == _key(stated)), written.most_common(1)[0][0])
    is_stated = _key(usual) == _key(stated)
    # A currency sign is often written only once, and scales nothing.
    is_money = bool(CURRENCY.fullmatch(usual)) and not CURRENCY.search(stated)
    bare = [row for row, unit in own.items() if not unit]
    advice = "; write the whole column in one unit"
    if bare and not (is_stated or is_money):
        others = f"the column is in {stated!r}" if stated else "other cells have no unit"
        return stated, {row: f"is in {unit!r}, but {others}{advice}" for row, unit in own.items() if unit}
    misfits = {
        row: f"is in {unit!r}, but the column is in {usual!r}{advice}"
        for row, unit in own.items()
        if unit and _key(unit) != _key(usual)
    }
    if is_stated:
        return stated, misfits
    return (f"{usual} {stated}".strip() if is_money else usual), misfits
