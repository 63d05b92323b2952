"""Arithmetic over names, such as `0.5 * (risk + 1%)`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from weighup.errors import InputError, unknown
from weighup.files.cells import NUMBER, ONE_IN, PLAIN, read_number
from weighup.files.limits import MOST_DEPTH
from weighup.values.polynomials import Polynomial, add, constant, is_constant, multiply

MOST_CHARACTERS = 200_000
UNSIGNED = rf"{NUMBER.removeprefix('[-+]?')}(?:\s*%)?"

Token = Polynomial | str


def name_pattern(names: Iterable[str]) -> str:
    """Names may hold signs and spaces, so they are matched whole, longest first."""
    return "(?:" + ("|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)") + r")(?!\w)"


def position_of(name: str, names: Sequence[str]) -> int:
    return names.index(name) if name in names else [each.casefold() for each in names].index(name.casefold())


class Formulas:
    """Reads text in which `names` stay symbols, and `meanings` stand for something known."""

    def __init__(
        self, names: Iterable[str], what: str, meanings: Mapping[str, Polynomial] | None = None
    ) -> None:
        self._meanings: dict[str, Polynomial] = {name: {(name,): 1.0} for name in names}
        self._meanings.update(meanings or {})
        self._what = what

    @cached_property
    def _operand(self) -> re.Pattern[str]:
        return re.compile(rf"({name_pattern(self._meanings)})|{UNSIGNED}", re.IGNORECASE)

    def read(self, value: Any) -> Polynomial:
        if isinstance(value, str) and value in self._meanings:
            return self._meanings[value]
        if not isinstance(value, str) or not value or PLAIN.fullmatch(value) or ONE_IN.fullmatch(value):
            return constant(read_number(value))
        return evaluated(self.tokens(value))

    def named(self, text: str) -> set[str]:
        return {
            name
            for token in self.tokens(text)
            if not isinstance(token, str)
            for term in token
            for name in term
        }

    def tokens(self, text: str, more_signs: str = "(?!)") -> list[Token]:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"longer than the limit of {MOST_CHARACTERS:,} characters")
        signs, names = re.compile(rf"{more_signs}|[-+*/()×−]|\s+", re.IGNORECASE), list(self._meanings)
        tokens: list[Token] = []
        position = 0
        while position < len(text):
            if match := self._operand.match(text, position):
                name = match[1] and (
                    match[1] if match[1] in self._meanings else names[position_of(match[1], names)]
                )
                tokens.append(self._meanings[name] if name else constant(read_number(match[0])))
            elif match := signs.match(text, position):
                tokens += match[0].replace("×", "*").replace("−", "-").split()
            else:
                raise InputError(
                    unknown(self._what, re.split(r"[<>=≤≥+*/()]| - ", text[position:])[0].strip(), names)
                )
            position = match.end()
        return tokens


def evaluated(tokens: list[Token]) -> Polynomial:
    rest = tokens[::-1]
    total = _sum(rest, 0)
    if rest:
        raise InputError("a bracket is closed that was never opened")
    return total


def _sum(rest: list[Token], depth: int) -> Polynomial:
    total = _product(rest, depth)
    while rest and rest[-1] in ("+", "-"):
        sign = 1 if rest.pop() == "+" else -1
        total = add(total, _product(rest, depth), sign)
    return total


def _product(rest: list[Token], depth: int) -> Polynomial:
    total = _operand(rest, depth)
    while rest and rest[-1] not in ("+", "-", ")"):
        sign = rest.pop() if rest[-1] in ("*", "/") else None
        factor = _operand(rest, depth)
        if sign is None and (is_constant(factor) or not is_constant(total)):
            raise InputError("a sign is missing between two terms")  # `2 A` may omit it
        if sign == "/" and not (factor and is_constant(factor)):
            raise InputError("it is possible to divide only by a number other than 0")
        total = multiply(total, constant(1 / factor[()]) if sign == "/" else factor)
    return total


def _operand(rest: list[Token], depth: int) -> Polynomial:
    if depth > MOST_DEPTH:
        raise InputError(f"nested deeper than the limit of {MOST_DEPTH} levels")
    token = rest.pop() if rest else ""
    if not isinstance(token, str):
        return token
    if token in ("+", "-"):
        return add({}, _operand(rest, depth + 1), 1 if token == "+" else -1)
    if token == "(":
        inner = _sum(rest, depth + 1)
        if not rest:
            raise InputError("a bracket is never closed")
        rest.pop()
        return inner
    raise InputError(
        f"expected a number or a name, found {token!r}" if token else "a number or a name is missing"
    )
