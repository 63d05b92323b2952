"""Numbers and uncertain cells, as people write them."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from weighup.decisions import measurements
from weighup.decisions.measurements import Cell
from weighup.errors import InputError, unknown
from weighup.numerics import Array

LARGEST = 1e100  # squares and products of these still fit a float
MOST_LOPSIDED = 200  # one side of an interval over the other; more is taken for a slip
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
AMOUNT = rf"({NUMBER})\s*(%?)"
TO = r"(?:to|\.\.|[-–—])"
PLAIN = re.compile(AMOUNT)
RANGE = re.compile(rf"{AMOUNT}\s*{TO}\s*{AMOUNT}", re.IGNORECASE)
EVENTS = re.compile(rf"({NUMBER})\s*(?:/|out of|of)\s*({NUMBER})", re.IGNORECASE)
ONE_IN = re.compile(rf"({NUMBER}) in ({NUMBER})", re.IGNORECASE)
INTERVAL = re.compile(
    rf"{AMOUNT}\s*[(\[]\s*(?:95\s*%\s*Cr?I:?\s*)?{AMOUNT}\s*(?:[,;]|{TO})\s*{AMOUNT}\s*[)\]]", re.IGNORECASE
)
CALL = re.compile(r"([A-Za-z]+)\s*\((.*)\)")
WITH_COMMA = re.compile(r"[-+]?[\d. ]*\d,\d[\d,.]*\s*%?")
EXAMPLES = "12, 5%, 10 to 15, 20/136, 0.8 (0.6, 1.1) or normal(12, 3)"


class NoLevelError(InputError):
    """The text is in none of the ways of writing a level, as opposed to being faulty in one of them."""


class CellAsRead(NamedTuple):
    cell: Cell
    percent: bool = False  # it is plainly a proportion: written with %, or a chance
    risk: bool = False  # it is plainly a chance


def read_number(value: Any) -> float:
    """`5%` is 0.05, and `1/8` and `1 in 8` are 0.125."""
    text = _tidy(value)
    if match := PLAIN.fullmatch(text):
        return _amount(*match.groups())
    if (match := EVENTS.fullmatch(text) or ONE_IN.fullmatch(text)) and _amount(match[2]):
        return _amount(repr(_amount(match[1]) / _amount(match[2])))
    raise InputError(_not_a("a number", value, text))


def read_cell(value: Any, unit: str = "") -> CellAsRead:
    """An exact or uncertain level, in any of the ways of writing one."""
    if type(value) in (int, float) and abs(value) < LARGEST:
        return CellAsRead(float(value))
    if isinstance(value, dict):
        return _listed(value)
    text = _tidy(value)
    if unit and unit != "%":
        text = without_unit(text, unit)
    percent = "%" in text
    if match := PLAIN.fullmatch(text):
        return CellAsRead(_amount(*match.groups()), percent)
    if match := RANGE.fullmatch(text):
        low, high = _amounts(match)
        if low > high:
            raise InputError(f"the range {text!r} starts above its end")
        return CellAsRead(low if low == high else measurements.Uniform(low, high), percent)
    if match := EVENTS.fullmatch(text):
        events, people = _amount(match[1]), _amount(match[2])
        if not (0 <= events <= people and people > 0 and events.is_integer() and people.is_integer()):
            raise InputError(
                f"{text!r} is read as events out of people, so it needs whole numbers, the smaller first"
            )
        return CellAsRead(measurements.Counts.of(events, people), True, True)
    if ONE_IN.fullmatch(text):
        return CellAsRead(read_number(text), True, True)
    if match := INTERVAL.fullmatch(text):
        estimate, low, high = _amounts(match)
        shorter, longer = sorted((estimate - low, high - estimate))
        if shorter <= 0 or longer > MOST_LOPSIDED * shorter:
            raise InputError(f"in {text!r}, the estimate must lie well inside its 95% interval")
        return CellAsRead(measurements.from_interval(estimate, low, high), any(match.groups()[1::2]))
    if match := CALL.fullmatch(text):
        name = match[1].lower()
        return CellAsRead(_distribution(name, match[2]), percent or name == "beta", name == "beta")
    if "±" in text or "+/-" in text:
        raise InputError(f"{text!r} could be a deviation or a range; write normal(12, 3) or 9 to 15")
    error = InputError if WITH_COMMA.fullmatch(text) else NoLevelError
    raise error(_not_a(f"a level such as {EXAMPLES}", value, text))


def without_unit(text: str, unit: str) -> str:
    """It may stand before or after. `000` is no unit in `5000`, and neither is `g` in `gamma(2, 1)`."""
    if unit.isdigit():
        return text
    text = text.removesuffix(unit).strip()
    call = CALL.fullmatch(text)
    return text if call and call[1].lower() in DISTRIBUTIONS else text.removeprefix(unit).strip()


# name: (what makes it, its arguments, the least that each may be)
DISTRIBUTIONS: dict[str, tuple[Callable[..., Cell], str, tuple[float | None, ...]]] = {
    "beta": (measurements.Beta, "alpha, beta", (0, 0)),
    "normal": (measurements.Normal, "mean, sd", (None, 0)),
    "lognormal": (measurements.LogNormal, "mean of the log, sd of the log", (None, 0)),
    "gamma": (measurements.Gamma, "shape, rate", (0, 0)),
    "t": (measurements.StudentT, "mean, scale, degrees of freedom", (None, 0, 1)),
    "uniform": (measurements.Uniform, "low, high", (None, None)),
}


def _distribution(name: str, arguments: str) -> Cell:
    if name not in DISTRIBUTIONS:
        raise InputError(unknown("distribution", name, DISTRIBUTIONS))
    make, names, floors = DISTRIBUTIONS[name]
    numbers = [read_number(part) for part in re.split("[,;]", arguments)]
    if len(numbers) != len(floors):
        raise InputError(f"expected {name}({names}), found {len(numbers)} numbers")
    if name == "normal" and numbers[1] == 0:
        return numbers[0]
    for number, floor, argument in zip(numbers, floors, names.split(", "), strict=True):
        if floor is not None and number <= floor:
            raise InputError(f"in {name}({names}), {argument} must be above {floor}, found {number:g}")
    if name == "uniform" and numbers[0] > numbers[1]:
        raise InputError("in uniform(low, high), low is above high")
    if name == "lognormal" and abs(numbers[0]) + numbers[1] ** 2 > 100:
        raise InputError(f"lognormal takes the {names.replace(',', ' and')}; these are too large to be logs")
    return make(*numbers)


def read_chances(chances: Any, level_of: Callable[[Any], float]) -> measurements.Discrete:
    """From `level: chance` entries, rescaled if rounding keeps them from summing to 1."""
    if not isinstance(chances, dict) or not chances:
        raise InputError("expected 'level: chance' entries")
    shares = np.array([read_number(chance) for chance in chances.values()])
    if shares.min() < 0 or abs(shares.sum() - 1) > 0.011:
        raise InputError(f"chances must be at least 0 and sum to 1, but they sum to {shares.sum():g}")
    return measurements.Discrete(tuple(map(level_of, chances)), tuple((shares / shares.sum()).tolist()))


def _listed(value: dict[Any, Any]) -> CellAsRead:
    if list(value) == ["discrete"]:
        return CellAsRead(
            read_chances(value["discrete"], read_number), "%" in "".join(map(str, value["discrete"]))
        )
    if list(value) == ["draws"] and isinstance(draws := value["draws"], list) and draws:
        return CellAsRead(measurements.Draws(_numbers(draws)), "%" in str(draws[0]))
    if value.keys() == {"hazard", "survival"} and isinstance(value["hazard"], str):
        return read_survival(read_cell(value["hazard"]).cell, value["survival"])
    raise InputError(
        "expected {hazard: ..., survival: ...}, {discrete: {level: chance, ...}} or {draws: [1.2, 0.9, ...]}"
    )


def _numbers(values: list[Any]) -> Array:
    """A model's draws run to millions, and are nearly always plain."""
    if set(map(type, values)) <= {float} and (np.abs(found := np.array(values)) < LARGEST).all():
        return found
    return np.array([read_number(value) for value in values])


def read_survival(hazard: Cell, summary: Any) -> CellAsRead:
    """`summary` is mean, median or a time."""
    uncertain = (
        hazard if isinstance(hazard, measurements.Measurement) else measurements.Uniform(hazard, hazard)
    )
    at_time = summary not in ("mean", "median")
    if uncertain.reference().min() < 0 or (at_time and read_number(summary) < 0):
        raise InputError("a hazard and a time must not be below 0")
    return CellAsRead(
        measurements.Survival(uncertain, read_number(summary) if at_time else summary), at_time, at_time
    )


def _tidy(value: Any) -> str:
    text = str(value).strip()[:500] if isinstance(value, str | int | float) else ""
    return text if text.isascii() else " ".join(text.replace("−", "-").split())


def _amount(digits: str, percent: str = "") -> float:
    number = float(digits)
    if not abs(number) < LARGEST:
        raise InputError(f"{digits:.30} is too large; the limit is {LARGEST:g}")
    return float(f"{number / 100:.15g}") if percent else number


def _amounts(match: re.Match[str]) -> list[float]:
    """One percent sign serves all, as in `5 to 10%`."""
    percent = "".join(match.groups()[1::2])
    return [_amount(digits, percent) for digits in match.groups()[::2]]


def _not_a(expected: str, value: Any, text: str) -> str:
    if value is None or (isinstance(value, str) and not text):
        return f"is blank; expected {expected}"
    if WITH_COMMA.fullmatch(text):
        return f"{text!r} is ambiguous; write numbers with a decimal point and no thousands separator"
    if isinstance(value, float) and not math.isfinite(value):
        value = str(value)
    return f"expected {expected}, found {value!r:.60}"
