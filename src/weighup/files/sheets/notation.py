"""Rewrites a spreadsheet's numbers as a problem file writes them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from weighup.errors import InputError
from weighup.files.cells import PLAIN, read_number
from weighup.files.sheets.grids import Measured, Percent, SheetCell
from weighup.numerics import Array

CURRENCY = re.compile(
    r"(?:US|[ACR])?\$|[€£¥₹₩₽₺]|\b(?:EUR|USD|GBP|CHF|JPY|SEK|NOK|DKK|PLN|CAD|AUD|kr|zł)\b\.?"
)
SPACED_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[ '’]\d{3})+(?!\d)")
DIGITS = re.compile(r"\d+(?:[.,]\d+)+")
EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # a decimal, or thousands
GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ".,"}
SIMPLE = re.compile(r"-?\d+(?:\.\d+)?")
UNIT = re.compile(r"(?<=[\d)])\s*((?![eE][-+]?\d)(?:[^\W\d]|°)(?:[^\W\d]|[/°.])*[23]?)$")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?!\d)(?![.,]\d)")
LEVEL_WORDS = re.compile(r"^[a-z]+(?=\()|\b(?:to|in|out of|of|Cr?I)\b|(?<=\d)e(?=[-+]?\d)", re.IGNORECASE)
COLUMN_OF_NUMBERS = {mark: re.compile(rf"(?:-?\d{{1,15}}(?:\{mark}\d{{1,30}})?\n)+") for mark in ".,"}
CELLS_TO_JUDGE = 200  # unless they show no decimal mark
OTHER = {".": ",", ",": "."}
MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "–", "—", "?", ".", "#n/a", "n.a.", "<na>"}


class WrittenNumber(NamedTuple):
    """A plain number as it is written. Both parts are NaN for a cell that holds anything else."""

    number: float
    rounding: float  # half of its last digit

    def is_rounding_of(self, value: float) -> bool:
        return abs(value - self.number) <= self.rounding + 1e-9 * abs(self.number)

    def is_result(self, value: float) -> bool:
        """As a rounding, but a small whole number must be exact, since too much would round to it."""
        if self.rounding >= 0.05 * abs(self.number) and self.number.is_integer():
            return math.isclose(self.number, value, abs_tol=1e-9)
        return self.is_rounding_of(value)


def is_percentage(cell: SheetCell) -> bool:
    """Whether it stands for a hundredth of what it shows."""
    return isinstance(cell, Percent) or (isinstance(cell, str) and "%" in cell)


def is_blank(cell: SheetCell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def is_gap(cell: SheetCell) -> bool:
    """Whether it says that a level is not known. "None" is as likely to mean zero, as of a fee or a risk."""
    return is_blank(cell) and text_of(cell).lower() != "none"


def text_of(cell: SheetCell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def as_number(number: float) -> float:
    """Whole numbers are written with no point, and none with a float's noise."""
    return int(number) if number.is_integer() and abs(number) < 1e15 else float(f"{number:.15g}")


def _as_numbers(numbers: Array) -> list[float]:
    """As `as_number`, but quicker where all are short, and so have no noise to remove."""
    if np.abs(numbers).max() < 1e9 and (np.round(numbers, 6) == numbers).all():
        return [int(number) if number.is_integer() else number for number in numbers.tolist()]
    return [as_number(number) for number in numbers.tolist()]


def rough_figure(cell: SheetCell) -> WrittenNumber:
    """For judging a layout, before the file's decimal mark is known."""
    figure = Notation(None).figure(cell)
    return Notation(".").figure(cell) if math.isnan(figure.number) else figure


def rough_number(cell: SheetCell) -> float:
    return rough_figure(cell).number


def looks_like_level(cell: SheetCell) -> bool:
    """Whether it is a number, a range or the like, perhaps with a unit. A date is none."""
    if isinstance(cell, float) or SIMPLE.fullmatch(cell):
        return True
    text = UNIT.sub("", CURRENCY.sub("", cell[:200]).strip())
    return (
        bool(re.search(r"\d", text))
        and not DATE.match(cell)
        and not re.search(r"[^\W\d]", LEVEL_WORDS.sub("", text))
    )


def decimal_marks(cells: Iterable[SheetCell]) -> set[str]:
    """The marks that some cell shows to be the decimal one."""
    marks = set()
    for cell in cells:
        # Prose and brackets prove nothing.
        if isinstance(cell, str) and not cell.isdigit() and not re.search(r"[^\W\d_]{4}|[(\[]", cell):
            for digits in DIGITS.findall(cell):
                last = re.findall("[.,]", digits)[-1]
                if digits.count(last) > 1:
                    if GROUPED[last].fullmatch(digits):
                        marks.add(OTHER[last])
                elif not EITHER.fullmatch(digits):
                    marks.add(last)
    return marks


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


@dataclass(frozen=True)
class Notation:
    decimal: str | None  # None if the file does not show

    @classmethod
    def of_columns(
        cls, columns: Sequence[Sequence[SheetCell]], separator: str, stated: str | None
    ) -> list["Notation"]:
        """A column's own cells decide, then the other columns', and then the file's separator."""
        own = [decimal_marks(column[:CELLS_TO_JUDGE]) or decimal_marks(set(column)) for column in columns]
        # Where the decimal mark is a comma, spreadsheets do not separate with commas.
        shared = set().union(*own) or ({"."} if separator in (",", "") else set())
        return [cls(stated or _only(marks or shared)) for marks in own]

    def plain_numbers(self, cells: Sequence[SheetCell]) -> list[float] | None:
        """If nothing but those fills the column, which is the usual case and by far the quickest."""
        kinds = set(map(type, cells))
        if kinds == {str} and self.decimal:
            text = "\n".join(map(str, cells)) + "\n"
            if COLUMN_OF_NUMBERS[self.decimal].fullmatch(text) and text.count("\n") == len(cells):
                return [
                    int(each) if each.isdigit() else float(each) for each in text.replace(",", ".").split()
                ]
        return _as_numbers(np.array(cells, dtype=float)) if kinds in ({float}, {Measured}) else None

    def figure(self, cell: SheetCell) -> WrittenNumber:
        try:
            if match := PLAIN.fullmatch(self.plain(cell)[0]):
                decimals = len(match[1].partition(".")[2])
                return WrittenNumber(read_number(match[0]), read_number(f"5e-{decimals + 1}{match[2]}"))
        except InputError:
            pass
        return WrittenNumber(math.nan, math.nan)

    def plain(self, cell: SheetCell) -> tuple[str, str]:
        """The cell, and its currency or unit if it has one."""
        if isinstance(cell, Percent):
            return f"{100 * cell:.13g}%", ""
        if isinstance(cell, float):
            return f"{cell:.15g}", cell.unit if isinstance(cell, Measured) else ""
        if self.decimal == "." and SIMPLE.fullmatch(cell):
            return cell, ""
        text = " ".join(cell.replace("−", "-").removeprefix("'").split())
        currency = CURRENCY.search(text)
        unit = currency[0] if currency else ""
        text = re.sub(r"^([-+]) +", r"\1", CURRENCY.sub("", text).strip())
        if suffix := UNIT.search(text):
            text = text[: suffix.start()]
            unit += suffix[1]
        text = re.sub(r"(?<=\d)[.,][-–]$", "", text)  # a whole price, as in 12,-
        text = SPACED_THOUSANDS.sub(lambda match: re.sub(r"\D", "", match[0]), text)
        if accounting := re.fullmatch(r"\(([\d.,]+%?)\)|([\d.,]+)-", text):
            text = f"-{accounting[1] or accounting[2]}"
        if "(" in text and self.decimal != ",":
            return text, unit  # its commas separate arguments
        text = re.sub(r"^(-?),(?=\d+$)", r"\g<1>0,", text)
        return DIGITS.sub(lambda match: self._digits(match[0]), text), unit

    def _digits(self, digits: str) -> str:
        decimal = self.decimal or next(iter(decimal_marks([digits])), None)
        if decimal is None and EITHER.fullmatch(digits):
            raise InputError(
                f"{digits!r} could be a decimal or thousands; give the decimal mark with --decimal"
            )
        decimal = decimal or "."
        whole, has_mark, fraction = digits.partition(decimal)
        is_whole_valid = whole.isdigit() or GROUPED[OTHER[decimal]].fullmatch(whole)
        if not is_whole_valid or (has_mark and not fraction.isdigit()):
            raise InputError(f"{digits!r} is not a number with {decimal!r} as its decimal mark")
        whole = re.sub("[.,]", "", whole)
        fraction = fraction.rstrip("0")
        return f"{whole}.{fraction}" if fraction else whole
