"""Uncertain figures, as a diagram's parameters and cells state them."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from weighup.decisions.diagrams.quantities import MOST_INPUTS, Quantities
from weighup.decisions.measurements import Beta, Cell, Measurement
from weighup.errors import InputError, listed
from weighup.files.cells import CALL, DISTRIBUTIONS, EVENTS, INTERVAL, read_cell, read_number
from weighup.files.formulas import Formulas
from weighup.files.functions import MOST_EXPONENT, RECIPROCAL, Ranges, applied
from weighup.numerics import Array, Random, random_for
from weighup.values.polynomials import Polynomial, constant

CHECKED_DRAWS = 2000  # a fault in 1 draw in 400 is then nearly always seen
DIVISOR_DRAWS = 50_000  # they reach further into a tail than the points of an average do
FEWEST_PEOPLE = 20  # a fraction with a smaller denominator is a share such as 2/3, and not a count
UNSEEN = 0.5  # added to each count if one is 0, since none so far does not prove that none can be
DISTRIBUTION = re.compile(rf"\b(?:{'|'.join([*DISTRIBUTIONS, 'triangular'])})\s*\(", re.IGNORECASE)
SEPARATOR = re.compile(r"(?<=\d)[,'’\s](?=\d)|(?<=\d)\.(?=000\b)")  # 1.000 would be read as 1
ON_ARRAYS: dict[str, Callable[..., Array]] = {
    RECIPROCAL: np.reciprocal,
    "exp": np.exp,
    "log": lambda number, base=math.e: np.log(number) / np.log(base),
    "ln": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "pow": np.power,
    "min": lambda *numbers: reduce(np.minimum, numbers),
    "max": lambda *numbers: reduce(np.maximum, numbers),
}


@dataclass(frozen=True)
class Triangular(Measurement):
    low: float
    mode: float
    high: float

    def draw(self, size: int, random: Random) -> Array:
        return random.triangular(self.low, self.mode, self.high, size)

    @property
    def mean(self) -> float:
        return (self.low + self.mode + self.high) / 3


@dataclass(frozen=True)
class EventCount:
    """Events out of people: `12 of 150`, or a fraction of whole numbers, which may or may not mean that."""

    events: float
    people: float
    is_fraction: bool

    @property
    def looks_counted(self) -> bool:
        """`1/804` says "1 in 804", `803/804` is its rest, and `2/3` is a share."""
        return self.people >= FEWEST_PEOPLE and 1 < self.events < self.people - 1


def read_tally(value: Any) -> EventCount | None:
    """None if it is written in another way."""
    if not isinstance(value, str):
        return None
    text = value.strip()
    if SEPARATOR.search(text) and EVENTS.fullmatch(SEPARATOR.sub("", text)):
        raise InputError(f"{value!r} is ambiguous; write whole counts with no thousands separator")
    if not (match := EVENTS.fullmatch(text)):
        return None
    events, people = float(match[1]), float(match[2])
    if 0 <= events <= people and people > 0 and events.is_integer() and people.is_integer():
        return EventCount(events, people, "/" in value)
    if "/" in value:
        return None
    raise InputError(
        f"{value!r} is read as events out of people, so it needs whole numbers, the smaller first"
    )


def with_unseen(counts: Sequence[float]) -> list[float]:
    """The parameters of a Dirichlet whose means are the counted shares, unless a count is 0."""
    return [count + UNSEEN for count in counts] if 0 in counts else list(counts)


def read_figure(value: Any) -> Cell | None:
    """A distribution, an estimate with its interval, or `12 of 150`. None for anything else."""
    if not isinstance(value, str):
        return None
    text = value.strip()
    if tally := read_tally(text):
        return None if tally.is_fraction else Beta(*with_unseen([tally.events, tally.people - tally.events]))
    if INTERVAL.fullmatch(text):
        return read_cell(text).cell
    call = CALL.fullmatch(text)
    if not call or not DISTRIBUTION.match(text) or "(" in call[2]:
        return None
    if call[1].lower() != "triangular":
        return read_cell(text).cell
    numbers = [read_number(part) for part in re.split("[,;]", call[2])]
    if len(numbers) != 3 or numbers != sorted(numbers) or numbers[0] == numbers[2]:
        raise InputError(f"expected triangular(low, mode, high), in rising order, found {text!r}")
    return Triangular(*numbers)


def is_name(value: Any, formulas: Formulas) -> bool:
    """Whether it is just one name, which may look like a figure, as `beta (male)` does."""
    if not isinstance(value, str) or not (DISTRIBUTION.match(value) or " of " in value):
        return False
    try:
        return len(formulas.tokens(value)) == 1
    except InputError:
        return False


class FigureReader:
    """Reads values that may be uncertain. With no `quantities`, it refuses those that are."""

    def __init__(self, quantities: Quantities | None) -> None:
        self._quantities = quantities

    def read(self, value: Any, name: str, formulas: Formulas, ranges: Ranges | None = None) -> Polynomial:
        """`name` is what a report calls it, if it is uncertain in itself."""
        figure = None if is_name(value, formulas) else read_figure(value)
        if figure is None:
            return self.formula(value, formulas, ranges)
        if not isinstance(figure, Measurement):
            return constant(figure)
        if self._quantities is None:
            raise InputError("only a diagram's parameter can be uncertain; write this in the cell itself")
        return self._quantities.add(name, [figure])[0]

    def formula(self, value: Any, formulas: Formulas, ranges: Ranges | None = None) -> Polynomial:
        """It may name uncertain parameters."""
        try:
            return formulas.read(value, lambda function, arguments: self.applied(function, arguments, ranges))
        except InputError:
            if isinstance(value, str) and DISTRIBUTION.search(value):
                raise InputError(
                    "a distribution cannot be part of a formula; name it under 'parameters', and use the name"
                ) from None
            raise

    def applied(self, function: str, arguments: Sequence[Polynomial], ranges: Ranges | None) -> Polynomial:
        """A function of uncertain figures is one more uncertain figure."""
        quantities = self._quantities
        if quantities is None or not (inputs := quantities.inputs(arguments)):
            return applied(function, arguments, ranges)
        if function == "pow" and arguments[1] in map(constant, range(MOST_EXPONENT + 1)):
            return applied(function, arguments)
        names = {name for argument in arguments for monomial in argument for name in monomial}
        what = {RECIPROCAL: "a division", "pow": "this power"}.get(function, function)
        if unknowns := sorted(name for name in names if name not in quantities):
            raise InputError(
                f"{what} cannot be solved exactly for an uncertain figure together with {listed(unknowns)}; "
                "give one of them a value, or let an unknown stand for the result"
            )
        if len(inputs) > MOST_INPUTS:
            raise InputError(f"{what} holds more than the limit of {MOST_INPUTS} uncertain figures")
        if _divides_across_zero(quantities, function, arguments):
            raise InputError(
                f"{what} has no mean, since it divides by something whose draws fall on both sides of 0; "
                "use a distribution that stays above 0, such as lognormal or gamma"
            )
        result = quantities.add_result(ON_ARRAYS[function], arguments)
        if not np.isfinite(sampled(quantities, [result])).all():
            raise InputError(f"{what} has no value for some draws of its uncertain figures")
        return result


def _divides_across_zero(quantities: Quantities, function: str, arguments: Sequence[Polynomial]) -> bool:
    if function not in (RECIPROCAL, "pow"):
        return False
    base, *exponent = sampled(quantities, arguments, DIVISOR_DRAWS)
    divides = function == RECIPROCAL or np.min(exponent) < 0
    return bool(divides and base.min() < 0 < base.max())


def sampled(quantities: Quantities, cells: Sequence[Polynomial], size: int = CHECKED_DRAWS) -> Array:
    """(cells, draws), the same every time, for checking what they can come to."""
    draws = quantities.draw(quantities.inputs(cells), size, random_for(0, 0, "figures"))
    return np.array([np.broadcast_to(quantities.value(cell, draws), size) for cell in cells])
